//! <https://drafts.csswg.org/css-easing/>

use std::fmt;

use cssparser::Parser;
use style::{
    parser::Parse,
    stylesheets::CssRuleType,
    values::{
        computed::TimingFunction,
        generics::easing::{BeforeFlag, TimingKeyword},
        specified,
    },
};
use style_traits::ToCss;

#[derive(Clone, PartialEq)]
pub struct Easing(pub(super) TimingFunction);

impl Easing {
    pub const LINEAR: Self = Self(TimingFunction::Keyword(TimingKeyword::Linear));

    pub fn parse(text: &str) -> Option<Self> {
        // Stylo needs an element to work out a `calc()` with lengths in it, and its parser recurses.
        if text.matches('(').count() > 1 {
            return None;
        }
        let context = crate::css::parser_context(&crate::css::BLANK_URL, CssRuleType::Style);
        let function =
            Parser::new(text).parse_entirely(|input| specified::TimingFunction::parse(&context, input));
        Some(Self(function.ok()?.to_computed_value_without_context()))
    }

    pub fn at(&self, progress: f64, is_before: bool) -> f64 {
        self.0.calculate_output(progress, if is_before { BeforeFlag::Set } else { BeforeFlag::Unset }, 1e-7)
    }
}

impl fmt::Display for Easing {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.to_css_string())
    }
}
