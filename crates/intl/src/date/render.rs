//! Fills a pattern in. The names of eras, months, weekdays and zones are ICU4X's.

use engine::Result;
use icu_calendar::Gregorian;
use icu_datetime::{
    fieldsets::enums::CompositeFieldSet,
    pattern::{DateTimePattern, FixedCalendarDateTimeNames},
};
use icu_locale::Locale;
use icu_time::TimeZoneInfo;
use writeable::TryWriteable;

use super::{
    Settings,
    pattern::{Item, kind_of},
    zone::LocalTime,
};
use crate::{
    data::unsupported,
    negotiation::Resolved,
    number::Numerals,
    options::Choice,
    parts::{LITERAL, Parts},
};

pub struct Renderer {
    locale: Resolved,
    numerals: Numerals,
    hour_cycle: Choice,
    names: Box<FixedCalendarDateTimeNames<Gregorian, CompositeFieldSet>>,
    /// For each item that is a name, a pattern of that field alone.
    named: Vec<Option<DateTimePattern>>,
}

impl Renderer {
    pub fn new(settings: &Settings, pattern: &[Item]) -> Result<Self> {
        let locale: Locale = format!("{}-u-nu-{}", settings.locale.tag, settings.numbering_system)
            .parse()
            .map_err(unsupported)?;
        let mut names = Box::new(FixedCalendarDateTimeNames::try_new((&locale).into()).map_err(unsupported)?);
        let load = |item: &Item| match *item {
            Item::Literal(_)
            | Item::Field('y' | 'd' | 'h' | 'H' | 'm' | 's' | 'S' | 'a' | 'B', _)
            | Item::Field('M' | 'L', 1 | 2) => Ok(None),
            Item::Field(symbol, length) => {
                let field: DateTimePattern =
                    symbol.to_string().repeat(length).parse().map_err(unsupported)?;
                names.include_for_pattern(&field).map_err(unsupported)?;
                Ok(Some(field))
            }
        };
        let named = pattern.iter().map(load).collect::<Result<_>>()?;
        let numerals = Numerals::new(&settings.locale, &settings.numbering_system)?;
        Ok(Self { locale: settings.locale.clone(), numerals, hour_cycle: settings.hour_cycle, names, named })
    }

    pub fn render(&self, pattern: &[Item], local: &LocalTime) -> Parts {
        let mut out = Parts::default();
        for (item, named) in pattern.iter().zip(&self.named) {
            match (*item, named) {
                (Item::Literal(text), _) => out.push(LITERAL, text),
                (Item::Field(symbol @ ('z' | 'v' | 'O'), length), Some(field)) => {
                    self.write_zone(&mut out, symbol, length, &self.name(field, local), local);
                }
                (Item::Field(symbol, _), Some(field)) => out.push(kind_of(symbol), &self.name(field, local)),
                (Item::Field(symbol @ ('a' | 'B'), length), None) => {
                    let width = if symbol == 'a' {
                        "plain"
                    } else {
                        Item::Field(symbol, length).form_of("dayPeriod").unwrap_or_default()
                    };
                    out.push("dayPeriod", self.day_period(width, pattern, local).unwrap_or_default());
                }
                (Item::Field(symbol, length), None) => {
                    if symbol == 'S' && pattern.len() > 1 {
                        out.push(LITERAL, self.numerals.decimal_separator());
                    }
                    self.numerals.write_integer(
                        &mut out,
                        kind_of(symbol),
                        self.number(symbol, length, local),
                        length,
                    );
                }
            }
        }
        out
    }

    fn name(&self, field: &DateTimePattern, local: &LocalTime) -> String {
        let formatted = self.names.with_pattern_unchecked(field).format(local);
        let name = formatted.try_write_to_string().unwrap_or_else(|(_, fallback)| fallback);
        // Chromium has plain spaces where CLDR has narrow ones, which broke too many pages.
        name.replace('\u{202f}', " ")
    }

    /// ICU4X's newer CLDR has other words than Chromium for UTC and for offsets.
    fn write_zone(&self, out: &mut Parts, symbol: char, length: usize, name: &str, local: &LocalTime) {
        const KIND: &str = "timeZoneName";
        let is_utc = local.zone.id() == TimeZoneInfo::utc().id();
        if is_utc && (symbol, length) == ('z', 1) {
            return out.push(KIND, self.locale.get("utc").unwrap_or_default());
        }
        let is_offset = name.contains(char::is_numeric) || (is_utc && symbol == 'v');
        if !is_offset {
            return out.push(KIND, name);
        }
        let seconds = local.zone.offset().unwrap_or_default().to_seconds();
        let pattern = self.locale.get(if seconds < 0 { "west" } else { "east" }).unwrap_or_default();
        let (before, rest) = pattern.split_once("{h}").unwrap_or_default();
        let (separator, after) = rest.split_once("{m}").unwrap_or_default();
        let (seconds, is_long) = (seconds.unsigned_abs(), length == 4);
        out.push(KIND, before);
        self.numerals.write_integer(out, KIND, seconds / 3600, if is_long { 2 } else { 1 });
        for (is_shown, number) in
            [(is_long || seconds % 3600 != 0, seconds / 60 % 60), (seconds % 60 != 0, seconds % 60)]
        {
            if is_shown {
                out.push(KIND, separator);
                self.numerals.write_integer(out, KIND, number, 2);
            }
        }
        out.push(KIND, after);
    }

    fn day_period(&self, width: &str, pattern: &[Item], local: &LocalTime) -> Option<&'static str> {
        let shows_zero = |item: &Item| !matches!(*item, Item::Field(symbol @ ('m' | 's'), _) if self.number(symbol, 1, local) > 0);
        let hour = local.time.hour.number();
        let noon = (hour == 12 && pattern.iter().all(shows_zero))
            .then(|| self.locale.get(format_args!("noon-{width}")));
        noon.flatten().or_else(|| {
            let mut periods = self
                .locale
                .get(format_args!("periods-{width}"))?
                .rsplit('|')
                .filter_map(|period| period.split_once(':'));
            Some(periods.find(|(start, _)| start.parse().is_ok_and(|start: u8| start <= hour))?.1)
        })
    }

    fn number(&self, symbol: char, length: usize, LocalTime { date, time, .. }: &LocalTime) -> u32 {
        let hour = u32::from(time.hour.number());
        match (symbol, self.hour_cycle) {
            ('y', _) if length == 2 => date.era_year().year.unsigned_abs() % 100,
            ('y', _) => date.era_year().year.unsigned_abs(),
            ('M' | 'L', _) => date.month().ordinal.into(),
            ('d', _) => date.day_of_month().0.into(),
            ('m', _) => time.minute.number().into(),
            ('s', _) => time.second.number().into(),
            ('S', _) => time.subsecond.number() / 10_u32.pow(9 - length as u32),
            (_, "h11") => hour % 12,
            (_, "h12") => (hour + 11) % 12 + 1,
            (_, "h24") => (hour + 23) % 24 + 1,
            _ => hour,
        }
    }
}
