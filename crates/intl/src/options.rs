//! Reading an options object. A page can see the order of the reads, so callers keep to the standard's.

use std::ops::RangeInclusive;

use engine::{Result, Thrown, Value};

use crate::class::Service;

/// One of an option's allowed strings.
pub type Choice = &'static str;

pub const WIDTHS: &[Choice] = &["long", "short", "narrow"];

pub struct Options {
    object: Value,
    class: &'static str,
}

impl Options {
    /// <https://tc39.es/ecma402/#sec-coerceoptionstoobject>
    pub fn coerce(value: &Value, class: &'static str) -> Result<Self> {
        if value.is_null() {
            return Err(Thrown::type_error(format!("Intl.{class} called on null or undefined")));
        }
        let object = if value.is_undefined() { Value::UNDEFINED } else { value.to_object()? };
        Ok(Self { object, class })
    }

    pub fn of_service<S: Service>(value: &Value) -> Result<Self> {
        if !S::IS_LEGACY && !value.is_undefined() && !value.is_object() {
            return Err(Thrown::type_error("invalid_argument"));
        }
        Self::coerce(value, S::NAME)
    }

    /// `None` for `undefined`.
    pub fn get(&self, name: &'static str) -> Result<Option<Value>> {
        if self.object.is_undefined() {
            return Ok(None);
        }
        Ok(Some(self.object.get(name)?).filter(|value| !value.is_undefined()))
    }

    pub fn flag(&self, name: &'static str) -> Result<Option<bool>> {
        Ok(self.get(name)?.map(|value| value.is_truthy()))
    }

    pub fn text(&self, name: &'static str) -> Result<Option<String>> {
        self.get(name)?.map(|value| value.to_text()).transpose()
    }

    pub fn choice(&self, name: &'static str, choices: &[Choice]) -> Result<Option<Choice>> {
        self.text(name)?.map(|text| self.choose(name, &text, choices)).transpose()
    }

    /// The first choice is the default.
    pub fn one_of(&self, name: &'static str, choices: &[Choice]) -> Result<Choice> {
        Ok(self.choice(name, choices)?.unwrap_or(choices[0]))
    }

    pub fn choose(&self, name: &str, text: &str, choices: &[Choice]) -> Result<Choice> {
        let class = self.class;
        let invalid = || {
            Thrown::range_error(format!("Value {text} out of range for Intl.{class} options property {name}"))
        };
        choices.iter().copied().find(|choice| *choice == text).ok_or_else(invalid)
    }

    /// Both matchers are the standard's lookup here, as they are in Chromium.
    pub fn check_locale_matcher(&self) -> Result<()> {
        self.choice("localeMatcher", &["lookup", "best fit"]).map(drop)
    }

    /// The value of a Unicode extension keyword, such as a calendar.
    pub fn keyword(&self, name: &'static str) -> Result<Option<String>> {
        let is_subtag = |part: &str| {
            (3..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        match self.text(name)? {
            Some(text) if !text.split('-').all(is_subtag) => {
                Err(Thrown::range_error(format!("Invalid {name} : {text}")))
            }
            text => Ok(text.map(|text| text.to_ascii_lowercase())),
        }
    }

    pub fn integer(&self, name: &'static str, range: RangeInclusive<i16>) -> Result<Option<i16>> {
        integer_in(self.get(name)?, name, range)
    }
}

/// <https://tc39.es/ecma402/#sec-defaultnumberoption>
pub fn integer_in(value: Option<Value>, name: &str, range: RangeInclusive<i16>) -> Result<Option<i16>> {
    let Some(value) = value else { return Ok(None) };
    let number: f64 = value.to()?;
    let fits = f64::from(*range.start()) <= number && number <= f64::from(*range.end());
    if fits { Ok(Some(number as i16)) } else { Err(out_of_range(name)) }
}

pub fn out_of_range(name: &str) -> Thrown {
    Thrown::range_error(format!("{name} value is out of range."))
}
