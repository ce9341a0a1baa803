//! <https://w3c.github.io/IntersectionObserver/#parse-a-margin>

use std::fmt;

use cssparser::{Parser, Token};
use engine::{Dictionary, Result, Thrown};
use render::{Insets, Rect};

#[derive(Clone, Copy)]
enum Length {
    Pixels(f64),
    Percent(f32),
}

/// Top, right, bottom and left.
#[derive(Clone, Copy)]
pub struct Margin([Length; 4]);

impl Margin {
    pub const NONE: Self = Self::all_round(0.0);

    pub const fn all_round(pixels: f64) -> Self {
        Self([Length::Pixels(pixels); 4])
    }

    pub(super) fn read(options: &Dictionary, name: &'static str) -> Result<Self> {
        let text: String = options.get_or_default(name)?;
        let fault = |what| {
            Thrown::dom("SyntaxError", format!("Failed to construct 'IntersectionObserver': {name} {what}."))
        };
        let (mut input, mut lengths) = (Parser::new(&text), Vec::new());
        while let Ok(token) = input.next() {
            lengths.push(match *token {
                Token::Dimension { value, ref unit, .. } if unit.eq_ignore_ascii_case("px") => {
                    Length::Pixels(f64::from(value).floor())
                }
                Token::Percentage { unit_value, .. } => {
                    Length::Percent((f64::from(unit_value) * 100.0) as f32)
                }
                _ => return Err(fault("must be specified in pixels or percent")),
            });
        }
        Ok(Self(match lengths[..] {
            [] => Self::NONE.0,
            [all] => [all; 4],
            [down, across] => [down, across, down, across],
            [top, across, bottom] => [top, across, bottom, across],
            [top, right, bottom, left] => [top, right, bottom, left],
            _ => return Err(fault("has more than four values")),
        }))
    }

    pub(super) fn around(self, rect: Rect) -> Rect {
        let pixels = |length, whole: f64| match length {
            Length::Pixels(pixels) => pixels,
            Length::Percent(percent) => (whole * f64::from(percent) / 100.0).trunc(),
        };
        let ([top, right, bottom, left], width, height) = (self.0, rect.width(), rect.height());
        rect + Insets::new(
            pixels(left, width),
            pixels(top, height),
            pixels(right, width),
            pixels(bottom, height),
        )
    }
}

impl fmt::Display for Margin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sides = self.0.map(|length| match length {
            Length::Pixels(pixels) => format!("{}px", pixels + 0.0),
            Length::Percent(percent) => format!("{}%", (percent * 1e4).round() / 1e4),
        });
        out.write_str(&sides.join(" "))
    }
}
