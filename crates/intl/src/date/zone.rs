//! Time zones. The rules are compiled in.

use std::{env, fs, sync::OnceLock};

use engine::{Result, Thrown};
use icu_calendar::Gregorian;
use icu_time::{
    TimeZoneInfo, ZonedDateTime,
    zone::{UtcOffset, ZoneNameTimestamp, iana::IanaParserExtended, models::AtTime},
};
use jiff::{
    Timestamp,
    tz::{Offset, TimeZone},
};

pub type LocalTime = ZonedDateTime<Gregorian, TimeZoneInfo<AtTime>>;

/// The Gregorian calendar repeats after 400 years.
const CYCLE_SECONDS: i64 = 146_097 * 86_400;

/// The system's setting. It is read once, so a process can do that before it gives up its access to files.
pub fn read_system_zone() -> &'static str {
    static SETTING: OnceLock<String> = OnceLock::new();
    let linked = || fs::read_link("/etc/localtime").ok()?.into_os_string().into_string().ok();
    SETTING.get_or_init(|| env::var("TZ").ok().or_else(linked).unwrap_or_default())
}

pub struct Zone {
    pub name: String,
    id: icu_time::TimeZone,
    rules: TimeZone,
}

impl Zone {
    /// The zone that the C library, and so `Date`, uses.
    pub fn system() -> Self {
        let setting = read_system_zone();
        let name = setting.rsplit("zoneinfo/").next().unwrap_or_default().trim_start_matches(':');
        let unnamed = |rules| Self { name: "Etc/Unknown".to_owned(), id: icu_time::TimeZone::UNKNOWN, rules };
        let utc = || Self { name: "UTC".to_owned(), id: TimeZoneInfo::utc().id(), rules: TimeZone::UTC };
        Self::from_database(name).or_else(|| TimeZone::posix(name).ok().map(unnamed)).unwrap_or_else(utc)
    }

    pub fn named(name: &str) -> Result<Self> {
        let zone = Self::from_offset(name).or_else(|| Self::from_database(name));
        zone.ok_or_else(|| Thrown::range_error(format!("Invalid time zone specified: {name}")))
    }

    fn from_database(name: &str) -> Option<Self> {
        let found = IanaParserExtended::new().parse(name);
        let rules = TimeZone::get(name).ok().filter(|_| !found.time_zone.is_unknown())?;
        match found.canonical {
            "Etc/UTC" | "Etc/GMT" => {
                Some(Self { name: "UTC".to_owned(), id: TimeZoneInfo::utc().id(), rules })
            }
            canonical => {
                let former = FORMER_NAMES
                    .iter()
                    .find(|(name, _)| *name == canonical)
                    .map_or(canonical, |(_, former)| former);
                Some(Self { name: former.to_owned(), id: found.time_zone, rules })
            }
        }
    }

    fn from_offset(text: &str) -> Option<Self> {
        let (sign, digits) = text.split_at_checked(1).filter(|(sign, _)| matches!(*sign, "+" | "-"))?;
        let (hours, rest) = digits.split_at_checked(2)?;
        let minutes = if rest.is_empty() { "00" } else { rest.strip_prefix(':').unwrap_or(rest) };
        let below = |text: &str, limit| {
            text.parse::<i32>()
                .ok()
                .filter(|number| *number < limit && text.len() == 2 && !text.starts_with(['+', '-']))
        };
        let seconds = (below(hours, 24)? * 60 + below(minutes, 60)?) * if sign == "-" { -60 } else { 60 };
        let name = format!("{}{hours}:{minutes}", if seconds < 0 { '-' } else { '+' });
        Some(Self {
            name,
            id: icu_time::TimeZone::UNKNOWN,
            rules: TimeZone::fixed(Offset::from_seconds(seconds).ok()?),
        })
    }

    pub fn localize(&self, epoch_ms: i64) -> LocalTime {
        // The database's years have four digits, and a `Date`'s have six.
        let seconds = match epoch_ms.div_euclid(1000) {
            seconds if seconds.abs() < 10 * CYCLE_SECONDS => seconds,
            seconds => seconds % CYCLE_SECONDS + seconds.signum() * 2 * CYCLE_SECONDS,
        };
        let offset = self.rules.to_offset(Timestamp::from_second(seconds).unwrap_or_default());
        let offset = UtcOffset::from_seconds_unchecked(offset.seconds());
        let local = ZonedDateTime::from_epoch_milliseconds_and_utc_offset(epoch_ms, offset);
        let zone = self
            .id
            .with_offset(Some(offset))
            .with_zone_name_timestamp(ZoneNameTimestamp::from_epoch_seconds(seconds));
        ZonedDateTime { date: local.date.to_calendar(Gregorian), time: local.time, zone }
    }
}

/// Chromium reports these zones by the names that they first had in CLDR.
const FORMER_NAMES: [(&str, &str); 19] = [
    ("Africa/Asmara", "Africa/Asmera"),
    ("America/Argentina/Buenos_Aires", "America/Buenos_Aires"),
    ("America/Argentina/Catamarca", "America/Catamarca"),
    ("America/Argentina/Cordoba", "America/Cordoba"),
    ("America/Argentina/Jujuy", "America/Jujuy"),
    ("America/Argentina/Mendoza", "America/Mendoza"),
    ("America/Atikokan", "America/Coral_Harbour"),
    ("America/Indiana/Indianapolis", "America/Indianapolis"),
    ("America/Kentucky/Louisville", "America/Louisville"),
    ("America/Nuuk", "America/Godthab"),
    ("Asia/Ho_Chi_Minh", "Asia/Saigon"),
    ("Asia/Kathmandu", "Asia/Katmandu"),
    ("Asia/Kolkata", "Asia/Calcutta"),
    ("Asia/Yangon", "Asia/Rangoon"),
    ("Atlantic/Faroe", "Atlantic/Faeroe"),
    ("Europe/Kyiv", "Europe/Kiev"),
    ("Pacific/Chuuk", "Pacific/Truk"),
    ("Pacific/Kanton", "Pacific/Enderbury"),
    ("Pacific/Pohnpei", "Pacific/Ponape"),
];
