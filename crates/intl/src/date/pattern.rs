//! From options to a pattern. <https://unicode.org/reports/tr35/tr35-dates.html#Matching_Skeletons>
//!
//! ICU4X has no patterns for ECMAScript's free combinations of fields, so these come from `data/locales.txt`.

use super::{Components, Settings};
use crate::{negotiation::Resolved, options::Choice};

#[derive(Clone, Copy)]
pub enum Item {
    Literal(&'static str),
    /// A symbol and how often it is repeated. <https://unicode.org/reports/tr35/tr35-dates.html#Date_Field_Symbol_Table>
    Field(char, usize),
}

/// A field's type in `formatToParts`.
pub fn kind_of(symbol: char) -> &'static str {
    match symbol {
        'G' => "era",
        'y' => "year",
        'M' | 'L' => "month",
        'E' | 'c' => "weekday",
        'd' => "day",
        'a' | 'B' => "dayPeriod",
        'h' | 'H' => "hour",
        'm' => "minute",
        's' => "second",
        'S' => "fractionalSecond",
        _ => "timeZoneName",
    }
}

impl Item {
    pub fn depends_on_calendar(&self) -> bool {
        matches!(self, Self::Field('G' | 'y' | 'M' | 'L' | 'd', _))
    }

    /// The value of the option `name` that asks for this field.
    pub fn form_of(&self, name: &str) -> Option<Choice> {
        match *self {
            Self::Field(symbol, _) if symbol == 'a' || kind_of(symbol) != name => None,
            Self::Field('G' | 'B', 1) | Self::Field(_, 3) => Some("short"),
            Self::Field(_, 1) => Some("numeric"),
            Self::Field(_, 2) => Some("2-digit"),
            Self::Field(_, 4) => Some("long"),
            Self::Field(..) => Some("narrow"),
            Self::Literal(_) => None,
        }
    }
}

fn parse(pattern: &'static str) -> Vec<Item> {
    let item = |(index, text): (usize, &'static str)| {
        let first = text.chars().next()?;
        Some(if index % 2 == 0 { Item::Literal(text) } else { Item::Field(first, text.len()) })
    };
    pattern.split(['{', '}']).enumerate().filter_map(item).collect()
}

/// A skeleton that has no pattern of its own widens that of the one whose first wide field is narrower.
fn find(locale: &Resolved, skeleton: &str) -> Option<Vec<Item>> {
    if let Some(pattern) = locale.get(skeleton) {
        return Some(parse(pattern));
    }
    let wide = skeleton.as_bytes().chunk_by(u8::eq).find(|field| field.len() % 2 == 0)?;
    let letter = char::from(wide[0]);
    let widen = |item| match item {
        Item::Field(symbol, length) if kind_of(symbol) == kind_of(letter) && length + 1 == wide.len() => {
            Item::Field(symbol, wide.len())
        }
        _ => item,
    };
    Some(find(locale, &skeleton.replacen(letter, "", 1))?.into_iter().map(widen).collect())
}

fn join(locale: &Resolved, style: Choice, date: Vec<Item>, time: Vec<Item>) -> Option<Vec<Item>> {
    if date.is_empty() || time.is_empty() {
        return Some([date, time].concat());
    }
    let fill = |item| match item {
        Item::Field('0', _) => time.clone(),
        Item::Field('1', _) => date.clone(),
        _ => vec![item],
    };
    Some(parse(locale.get(format_args!("join-{style}"))?).into_iter().flat_map(fill).collect())
}

/// `None` for a combination of fields that has no pattern.
pub fn choose(settings: &Settings) -> Option<Vec<Item>> {
    let Settings { locale, components, date_style, time_style, .. } = settings;
    let hour = if settings.is_twelve_hour() { "h" } else { "H" };
    let pattern = |key: String| if key.is_empty() { Some(Vec::new()) } else { find(locale, &key) };
    if let Some(style) = date_style.or(*time_style) {
        let styled = |kind, style: &Option<Choice>| {
            pattern(style.map(|style| format!("{kind}-{style}")).unwrap_or_default())
        };
        return join(locale, style, styled("date", date_style)?, styled(hour, time_style)?);
    }
    let (date, time) = (date_skeleton(components), time_skeleton(components, hour));
    let style = match components.month {
        Some("long") if components.weekday.is_some() => "full",
        Some("long") => "long",
        Some("short") => "medium",
        _ => "short",
    };
    let weekday_and_time = (date.starts_with('E') && components.day.is_none() && !time.is_empty())
        .then(|| find(locale, &format!("{date}{time}")));
    let items = weekday_and_time.flatten().or_else(|| {
        let time = match time.strip_suffix('z') {
            Some(rest) if find(locale, &time).is_none() => {
                let gap = (!rest.is_empty()).then_some(Item::Literal(" "));
                pattern(rest.to_owned())?.into_iter().chain(gap).chain([Item::Field('z', 1)]).collect()
            }
            _ => pattern(time)?,
        };
        join(locale, style, pattern(date)?, time)
    })?;
    let mut items: Vec<_> = items.into_iter().map(|item| adjust(item, components)).collect();
    if let Some(digits) = components.fraction {
        let position = items.iter().position(|item| matches!(item, Item::Field('s', _)));
        items.insert(
            position.map(|second| second + 1).or(items.is_empty().then_some(0))?,
            Item::Field('S', digits as usize),
        );
    }
    Some(items)
}

fn field(symbol: &str, form: Option<Choice>) -> String {
    symbol.repeat(match form {
        None => 0,
        Some(_) if matches!(symbol, "G" | "B" | "z") => 1,
        Some("numeric") => 1,
        Some("2-digit") => 2,
        Some("long") => 4,
        Some(_) => 3,
    })
}

fn date_skeleton(&Components { era, year, month, weekday, day, .. }: &Components) -> String {
    let year = if era.is_some() { year.and(Some("numeric")) } else { year };
    [field("G", era), field("y", year), field("M", month), field("E", weekday), field("d", day)].concat()
}

fn time_skeleton(
    &Components { day_period, hour, minute, second, zone, .. }: &Components,
    clock: &str,
) -> String {
    // A 24-hour clock has no use for a period of the day.
    let day_period = day_period.filter(|_| hour.is_none() || clock == "h");
    [field("B", day_period), field(clock, hour), field("m", minute), field("s", second), field("z", zone)]
        .concat()
}

/// Gives a field the width that was asked for, where the skeleton could not say it.
fn adjust(item: Item, components: &Components) -> Item {
    let Item::Field(symbol, length) = item else { return item };
    let form = match symbol {
        'G' => components.era,
        'y' => components.year,
        'M' | 'L' => components.month,
        'E' | 'c' => components.weekday,
        'B' => components.day_period,
        'z' => components.zone,
        _ => None,
    };
    match (symbol, form.unwrap_or_default()) {
        ('y', "2-digit") => Item::Field(symbol, 2),
        ('G' | 'B' | 'z', "long") => Item::Field(symbol, 4),
        ('M' | 'L', "narrow") if length < 3 => item,
        (_, "narrow") => Item::Field(symbol, 5),
        (_, "shortOffset") => Item::Field('O', 1),
        (_, "longOffset") => Item::Field('O', 4),
        (_, "shortGeneric") => Item::Field('v', 1),
        (_, "longGeneric") => Item::Field('v', 4),
        _ => item,
    }
}
