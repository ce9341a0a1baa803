//! The states of the `type` attribute. <https://html.spec.whatwg.org/#attr-input-type>

use dom::{NodeId, Tree, local_name};

use super::{Bounds, microsyntaxes};

engine::enumeration!(
    pub enum InputType {
        Hidden = "hidden",
        Text = "text",
        Search = "search",
        Tel = "tel",
        Url = "url",
        Email = "email",
        Password = "password",
        Date = "date",
        Month = "month",
        Week = "week",
        Time = "time",
        DateTime = "datetime-local",
        Number = "number",
        Range = "range",
        Color = "color",
        Checkbox = "checkbox",
        Radio = "radio",
        File = "file",
        Submit = "submit",
        Image = "image",
        Reset = "reset",
        Button = "button",
    }
);

use InputType::*;

/// <https://html.spec.whatwg.org/#dom-input-value>
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueMode {
    Value,
    Default,
    DefaultOn,
    Filename,
}

impl InputType {
    /// `None` for other elements.
    pub fn of(tree: &Tree, node: NodeId) -> Option<Self> {
        Self::parse(tree.input_type(node)?)
    }

    pub fn from_attribute(value: Option<&str>) -> Self {
        value.and_then(|value| Self::parse(&value.to_ascii_lowercase())).unwrap_or(Text)
    }

    pub fn mode(self) -> ValueMode {
        match self {
            Hidden | Submit | Image | Reset | Button => ValueMode::Default,
            Checkbox | Radio => ValueMode::DefaultOn,
            File => ValueMode::Filename,
            _ => ValueMode::Value,
        }
    }

    /// Whether `setSelectionRange` and its kin apply.
    pub fn exposes_selection(self) -> bool {
        matches!(self, Text | Search | Tel | Url | Password)
    }

    /// Whether `pattern`, `minlength` and `maxlength` apply.
    pub fn is_textual(self) -> bool {
        self.exposes_selection() || self == Email
    }

    /// Whether it has a caret.
    pub fn is_text_field(self) -> bool {
        self.is_textual() || self == Number
    }

    pub fn is_temporal(self) -> bool {
        matches!(self, Date | Month | Week | Time | DateTime)
    }

    /// Whether `min`, `max` and `step` apply.
    pub fn is_numeric(self) -> bool {
        self.is_temporal() || matches!(self, Number | Range)
    }

    pub fn is_button(self) -> bool {
        matches!(self, Submit | Image | Reset | Button)
    }

    pub fn is_checkable(self) -> bool {
        matches!(self, Checkbox | Radio)
    }

    /// <https://html.spec.whatwg.org/#value-sanitization-algorithm>
    pub fn sanitize(self, tree: &Tree, input: NodeId, value: &str) -> String {
        let one_line = || value.replace(['\r', '\n'], "");
        match self {
            Email if tree.has_attribute(input, &local_name!("multiple")) => {
                one_line().split(',').map(str::trim_ascii).collect::<Vec<_>>().join(",")
            }
            Email | Url => one_line().trim_ascii().into(),
            Text | Search | Tel | Password => one_line(),
            Range => self.format(Bounds::of(tree, input, self).settle(self.to_number(value))),
            DateTime => self.to_number(value).map(|number| self.format(number)).unwrap_or_default(),
            Color => microsyntaxes::simple_color(value).unwrap_or_else(|| "#000000".into()),
            _ if self.is_numeric() && self.to_number(value).is_none() => String::new(),
            _ => value.into(),
        }
    }
}
