//! Numbers, dates, times and colours as text. <https://html.spec.whatwg.org/#common-microsyntaxes>

use engine::Value;
use jiff::{
    SignedDuration,
    civil::{Date, DateTime, ISOWeekDate, Time, Weekday},
};

use super::InputType;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
pub const DAY_MS: f64 = 86_400_000.0;

/// <https://html.spec.whatwg.org/#valid-floating-point-number>
pub fn parse_number(text: &str) -> Option<f64> {
    let mantissa = text.split(['e', 'E']).next()?;
    let is_valid = !text.starts_with('+') && mantissa.ends_with(|last: char| last.is_ascii_digit());
    text.parse::<f64>().ok().filter(|number| is_valid && number.is_finite()).map(|number| number + 0.0)
}

pub fn format_number(number: f64) -> String {
    Value::from(number).to_text().unwrap_or_default()
}

/// Chromium takes CSS's names and short forms too.
pub fn simple_color(text: &str) -> Option<String> {
    let text = text.trim_ascii();
    let (red, green, blue) = match text.strip_prefix('#') {
        Some(digits) => cssparser::color::parse_hash_color(digits.as_bytes()).map(|(r, g, b, _)| (r, g, b)),
        None => cssparser::color::parse_named_color(text),
    }
    .ok()?;
    Some(format!("#{red:02x}{green:02x}{blue:02x}"))
}

fn digits<T: std::str::FromStr>(text: &str, has_length: bool) -> Option<T> {
    text.parse().ok().filter(|_| has_length && text.bytes().all(|byte| byte.is_ascii_digit()))
}

fn two_digits(text: &str) -> Option<i8> {
    digits(text, text.len() == 2)
}

fn parse_year(text: &str) -> Option<i16> {
    digits(text, text.len() >= 4).filter(|&year| year > 0)
}

fn parse_month(text: &str) -> Option<Date> {
    let (year, month) = text.split_once('-')?;
    Date::new(parse_year(year)?, two_digits(month)?, 1).ok()
}

fn parse_date(text: &str) -> Option<Date> {
    let (month, day) = text.rsplit_once('-')?;
    parse_month(month)?.with().day(two_digits(day)?).build().ok()
}

fn parse_week(text: &str) -> Option<Date> {
    let (year, week) = text.split_once("-W")?;
    ISOWeekDate::new(parse_year(year)?, two_digits(week)?, Weekday::Monday).ok().map(ISOWeekDate::date)
}

fn parse_time(text: &str) -> Option<Time> {
    let (hour, rest) = text.split_once(':')?;
    let (minute, rest) = rest.split_once(':').unwrap_or((rest, "00"));
    let (second, fraction) = rest.split_once('.').unwrap_or((rest, "0"));
    let milliseconds: i32 = digits(&format!("{fraction:0<3}"), (1..=3).contains(&fraction.len()))?;
    Time::new(two_digits(hour)?, two_digits(minute)?, two_digits(second)?, milliseconds * 1_000_000).ok()
}

fn format_time(time: Time) -> String {
    let text = time.to_string();
    text.strip_suffix(":00").unwrap_or(&text).into()
}

fn moment_at(milliseconds: f64) -> Option<DateTime> {
    let moment = EPOCH.checked_add(SignedDuration::from_millis(milliseconds.floor() as i64)).ok();
    moment.filter(|moment| milliseconds.is_finite() && moment.year() > 0)
}

impl InputType {
    fn to_moment(self, text: &str) -> Option<DateTime> {
        match self {
            Self::Date => parse_date(text).map(Date::into),
            Self::Month => parse_month(text).map(Date::into),
            Self::Week => parse_week(text).map(Date::into),
            Self::Time => parse_time(text).map(|time| EPOCH.date().to_datetime(time)),
            Self::DateTime => {
                let (date, time) = text.split_once(['T', ' '])?;
                Some(parse_date(date)?.to_datetime(parse_time(time)?))
            }
            _ => None,
        }
    }

    /// Milliseconds since 1970. <https://html.spec.whatwg.org/#concept-input-value-string-date>
    pub fn to_time_value(self, text: &str) -> Option<f64> {
        self.to_moment(text).map(|moment| moment.duration_since(EPOCH).as_millis() as f64)
    }

    /// <https://html.spec.whatwg.org/#concept-input-value-string-number>
    pub fn to_number(self, text: &str) -> Option<f64> {
        match self {
            Self::Number | Self::Range => parse_number(text),
            Self::Month => parse_month(text)
                .map(|date| f64::from(date.year() - 1970) * 12.0 + f64::from(date.month() - 1)),
            _ => self.to_time_value(text),
        }
    }

    /// Empty if there is no such date. <https://html.spec.whatwg.org/#concept-input-value-date-string>
    pub fn format_time_value(self, milliseconds: f64) -> String {
        let milliseconds = if self == Self::Time { milliseconds.rem_euclid(DAY_MS) } else { milliseconds };
        let Some(moment) = moment_at(milliseconds) else { return String::new() };
        match self {
            Self::Date => moment.date().to_string(),
            Self::Month => moment.strftime("%Y-%m").to_string(),
            Self::Week => moment.strftime("%G-W%V").to_string(),
            Self::Time if moment.millisecond() != 0 => format!("{:.3}", moment.time()),
            Self::Time => format_time(moment.time()),
            _ => format!("{}T{}", moment.date(), format_time(moment.time())),
        }
    }

    /// <https://html.spec.whatwg.org/#concept-input-value-number-string>
    pub fn format(self, number: f64) -> String {
        match self {
            _ if !number.is_finite() => String::new(),
            Self::Number | Self::Range => format_number(number),
            Self::Month => {
                let months = number.round();
                let text =
                    format!("{:04}-{:02}", 1970.0 + months.div_euclid(12.0), months.rem_euclid(12.0) + 1.0);
                parse_month(&text).map(|_| text).unwrap_or_default()
            }
            _ => self.format_time_value(number),
        }
    }

    /// As Chromium shows a value to an American user.
    pub fn display(self, number: f64) -> String {
        let text = self.format(number);
        let Some(moment) = self.to_moment(&text) else { return text };
        let time = if moment.second() == 0 { "%-I:%M\u{202f}%p" } else { "%-I:%M:%S\u{202f}%p" };
        let pattern = match self {
            Self::Date => "%m/%d/%Y",
            Self::Month => "%B %Y",
            Self::Week => "Week %V, %G",
            Self::Time => time,
            _ => &format!("%m/%d/%Y, {time}"),
        };
        moment.strftime(pattern).to_string()
    }
}
