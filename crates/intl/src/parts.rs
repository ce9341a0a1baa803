//! Formatted text, with the type of each stretch of it.

use engine::{IntoJs, Result, Value};

use crate::class::Entries;

pub const LITERAL: &str = "literal";

#[derive(Default)]
pub struct Parts {
    pub text: String,
    /// Each part's type and end.
    ends: Vec<(&'static str, usize)>,
}

impl Parts {
    /// Text of the same type as the last part joins it.
    pub fn push(&mut self, kind: &'static str, text: &str) {
        if !text.is_empty() {
            self.ends.pop_if(|(last, _)| *last == kind);
            self.push_separate(kind, text);
        }
    }

    pub fn push_separate(&mut self, kind: &'static str, text: &str) {
        self.text.push_str(text);
        self.ends.push((kind, self.text.len()));
    }

    /// Spaces and direction marks around the text become literals.
    pub fn push_trimmed(&mut self, kind: &'static str, text: &str) {
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}' | '\u{61c}');
        let (before, rest) = text.split_at(text.len() - text.trim_start_matches(is_padding).len());
        let (core, after) = rest.split_at(rest.trim_end_matches(is_padding).len());
        self.push(LITERAL, before);
        self.push(kind, core);
        self.push(LITERAL, after);
    }

    pub fn append(&mut self, other: &Self) {
        other.iter().for_each(|(kind, text)| self.push(kind, text));
    }

    /// Puts these parts where the pattern has `{0}`. `affix` writes what comes before and after.
    pub fn wrapped(self, pattern: &str, affix: impl Fn(&mut Self, &str)) -> Self {
        let mut out = Self::default();
        match pattern.split_once("{0}") {
            Some(("", "")) => return self,
            Some((before, after)) => {
                affix(&mut out, before);
                out.append(&self);
                affix(&mut out, after);
            }
            None => affix(&mut out, pattern),
        }
        out
    }

    fn iter(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.ends
            .iter()
            .scan(0, |start, &(kind, end)| Some((kind, &self.text[std::mem::replace(start, end)..end])))
    }

    /// What `formatToParts` returns. A `unit` is given to all but the literals.
    pub fn to_array(&self, unit: Option<&str>) -> Result<Value> {
        let object = |(kind, text)| {
            let part = Entries::new()?;
            part.add("type", kind)?;
            part.add("value", text)?;
            part.add_some("unit", unit.filter(|_| kind != LITERAL))?;
            Ok(part.0)
        };
        self.iter().map(object).collect::<Vec<Result<_>>>().into_js()
    }
}
