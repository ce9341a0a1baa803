//! <https://tc39.es/ecma402/#datetimeformat-objects>

mod pattern;
mod render;
mod zone;

use std::rc::Rc;

use engine::{IntoJs, Result, Thrown, Value};
use icu_locale::{Locale, extensions::unicode::key};

pub use self::zone::read_system_zone;
use self::{pattern::Item, render::Renderer, zone::Zone};
use crate::{
    class::{BoundMethod, Entries, Method, Service},
    data::unsupported,
    negotiation::{Resolved, requested_locales},
    number::numbering_system,
    options::{Choice, Options, WIDTHS},
    parts::Parts,
};

pub const HOUR_CYCLES: &[Choice] = &["h11", "h12", "h23", "h24"];
const NUMERIC: &[Choice] = &["numeric", "2-digit"];
const MONTH_FORMS: &[Choice] = &["numeric", "2-digit", "short", "long", "narrow"];
const ZONE_FORMS: &[Choice] = &["short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"];
const STYLES: &[Choice] = &["full", "long", "medium", "short"];
const CALENDARS: &str = "buddhist chinese coptic dangi ethioaa ethiopic gregory hebrew indian islamic islamic-civil \
    islamic-rgsa islamic-tbla islamic-umalqura iso8601 japanese persian roc";

/// Who asks, which decides the fields that are shown by default.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Constructor,
    Both,
    Date,
    Time,
}

#[derive(Clone, Default, PartialEq)]
struct Components {
    weekday: Option<Choice>,
    era: Option<Choice>,
    year: Option<Choice>,
    month: Option<Choice>,
    day: Option<Choice>,
    day_period: Option<Choice>,
    hour: Option<Choice>,
    minute: Option<Choice>,
    second: Option<Choice>,
    fraction: Option<i16>,
    zone: Option<Choice>,
}

impl Components {
    fn read(options: &Options) -> Result<Self> {
        Ok(Self {
            weekday: options.choice("weekday", WIDTHS)?,
            era: options.choice("era", WIDTHS)?,
            year: options.choice("year", NUMERIC)?,
            month: options.choice("month", MONTH_FORMS)?,
            day: options.choice("day", NUMERIC)?,
            day_period: options.choice("dayPeriod", WIDTHS)?,
            hour: options.choice("hour", NUMERIC)?,
            minute: options.choice("minute", NUMERIC)?,
            second: options.choice("second", NUMERIC)?,
            fraction: options.integer("fractionalSecondDigits", 1..=3)?,
            zone: options.choice("timeZoneName", ZONE_FORMS)?,
        })
    }

    fn add_defaults(&mut self, purpose: Purpose) {
        let has_date =
            purpose != Purpose::Time && self.weekday.or(self.year).or(self.month).or(self.day).is_some();
        let has_time = self.day_period.or(self.hour).or(self.minute).or(self.second).is_some()
            || self.fraction.is_some();
        if has_date || (has_time && purpose != Purpose::Date) {
            return;
        }
        if purpose != Purpose::Time {
            [self.year, self.month, self.day] = [Some("numeric"); 3];
        }
        if matches!(purpose, Purpose::Time | Purpose::Both) {
            [self.hour, self.minute, self.second] = [Some("numeric"); 3];
        }
    }
}

#[derive(PartialEq)]
pub struct Settings {
    locale: Resolved,
    calendar: String,
    numbering_system: String,
    /// `None` is the system's.
    time_zone: Option<String>,
    hour_cycle: Choice,
    components: Components,
    date_style: Option<Choice>,
    time_style: Option<Choice>,
}

impl Settings {
    /// <https://tc39.es/ecma402/#sec-createdatetimeformat>
    fn read(locales: &[Locale], options: &Options, purpose: Purpose) -> Result<Self> {
        options.check_locale_matcher()?;
        let mut locale = Resolved::new(locales);
        let calendar = options.keyword("calendar")?;
        let calendar = locale
            .keyword(key!("ca"), calendar.as_deref(), |name| CALENDARS.split(' ').any(|known| known == name));
        let calendar = calendar.unwrap_or_else(|| locale.get("calendar").unwrap_or_default().to_owned());
        let numbering_system = numbering_system(&mut locale, options)?;
        let hour_cycle = match (options.flag("hour12")?, options.choice("hourCycle", HOUR_CYCLES)?) {
            (Some(true), _) => locale.get("cycle12"),
            (Some(false), _) => Some("h23"),
            (None, option) => {
                let chosen = locale.keyword(key!("hc"), option, |cycle| HOUR_CYCLES.contains(&cycle));
                HOUR_CYCLES
                    .iter()
                    .copied()
                    .find(|cycle| Some(*cycle) == chosen.as_deref())
                    .or_else(|| locale.get("cycle"))
            }
        };
        let time_zone = options.text("timeZone")?;
        let mut components = Components::read(options)?;
        options.choice("formatMatcher", &["basic", "best fit"])?;
        let (date_style, time_style) =
            (options.choice("dateStyle", STYLES)?, options.choice("timeStyle", STYLES)?);
        let invalid = |option| Err(Thrown::type_error(format!("Invalid option : {option}")));
        match (date_style, time_style, purpose) {
            (None, None, _) => components.add_defaults(purpose),
            _ if components != Components::default() => return invalid("option"),
            (_, Some(_), Purpose::Date) => return invalid("timeStyle"),
            (Some(_), _, Purpose::Time) => return invalid("dateStyle"),
            _ => {}
        }
        let hour_cycle = hour_cycle.unwrap_or_default();
        Ok(Self {
            locale,
            calendar,
            numbering_system,
            time_zone,
            hour_cycle,
            components,
            date_style,
            time_style,
        })
    }

    fn is_twelve_hour(&self) -> bool {
        matches!(self.hour_cycle, "h11" | "h12")
    }
}

pub struct DateTimeFormat {
    settings: Settings,
    zone: Zone,
    pattern: Vec<Item>,
    renderer: Renderer,
}

impl DateTimeFormat {
    pub fn for_purpose(locales: &Value, options: &Value, purpose: Purpose) -> Result<Rc<Self>> {
        let locales = requested_locales(locales)?;
        Self::cached(Settings::read(&locales, &Options::of_service::<Self>(options)?, purpose)?)
    }

    pub fn format(&self, date: &Value) -> Result<Parts> {
        let time: f64 = if date.is_undefined() { engine::date_now() } else { date.to()? };
        if time.is_nan() || time.abs() > 8.64e15 {
            return Err(Thrown::range_error("Invalid time value"));
        }
        Ok(self.renderer.render(&self.pattern, &self.zone.localize(time as i64)))
    }
}

impl Service for DateTimeFormat {
    const NAME: &str = "DateTimeFormat";
    const IS_LEGACY: bool = true;
    const METHODS: &[Method] =
        &[("formatToParts", 1, |call| Self::this(call)?.format(&call.argument(0))?.to_array(None))];
    const BOUND: Option<BoundMethod<Self>> =
        Some(("format", 1, |this, call| this.format(&call.argument(0))?.text.into_js()));

    type Settings = Settings;

    fn read(locales: &[Locale], options: &Options) -> Result<Settings> {
        Settings::read(locales, options, Purpose::Constructor)
    }

    fn build(settings: Settings) -> Result<Self> {
        let zone = settings.time_zone.as_deref().map_or_else(|| Ok(Zone::system()), Zone::named)?;
        let pattern = pattern::choose(&settings)
            .ok_or_else(|| unsupported("this combination of date and time fields"))?;
        if settings.calendar != "gregory" && pattern.iter().any(Item::depends_on_calendar) {
            return Err(unsupported(format_args!("the calendar {}", settings.calendar)));
        }
        Ok(Self { zone, renderer: Renderer::new(&settings, &pattern)?, pattern, settings })
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn resolved_options(&self, out: &Entries) -> Result<()> {
        let settings = &self.settings;
        out.add("locale", settings.locale.to_text())?;
        out.add("calendar", &settings.calendar)?;
        out.add("numberingSystem", &settings.numbering_system)?;
        out.add("timeZone", &self.zone.name)?;
        if settings.components.hour.or(settings.time_style).is_some() {
            out.add("hourCycle", settings.hour_cycle)?;
            out.add("hour12", settings.is_twelve_hour())?;
        }
        if settings.date_style.or(settings.time_style).is_some() {
            out.add_some("dateStyle", settings.date_style)?;
            return out.add_some("timeStyle", settings.time_style);
        }
        // The pattern may have other widths than were asked for.
        for name in ["weekday", "era", "year", "month", "day", "dayPeriod", "hour", "minute", "second"] {
            out.add_some(name, self.pattern.iter().find_map(|item| item.form_of(name)))?;
        }
        out.add_some("fractionalSecondDigits", settings.components.fraction)?;
        out.add_some("timeZoneName", settings.components.zone)
    }
}
