//! The values of properties that Stylo lacks, in Chromium's spelling, as far as that follows from their tokens.

use std::fmt::Write;

use cssparser::{ParseError, Parser, ToCss, Token, color::parse_hash_color};

type Parsed = Result<(), ParseError<()>>;

/// What a number without a unit is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unitless {
    Number,
    /// Only zero is valid.
    Length,
}

/// `None` if the value is certainly invalid. One with a substitution stays as written.
pub(super) fn tidy(value: &str, unitless: Unitless) -> Option<String> {
    if ["var(", "env(", "attr("].iter().any(|function| value.contains(function)) {
        return Some(value.into());
    }
    let mut text = String::with_capacity(value.len());
    write_tokens(&mut Parser::new(value), unitless, &mut text).ok().map(|()| text)
}

/// To six significant digits.
fn number(value: f32) -> f64 {
    let value = value.clamp(f32::MIN, f32::MAX);
    let scale = 10_f64.powi(5 - value.abs().log10().floor().clamp(-20.0, 5.0) as i32);
    (f64::from(value) * scale).round() / scale + 0.0
}

/// The parser bounds how deep blocks nest, and so this recursion.
fn write_tokens(input: &mut Parser, unitless: Unitless, text: &mut String) -> Parsed {
    let invalid = |_| ParseError::unexpected_token();
    let start = text.len();
    while let Ok(token) = input.next().cloned() {
        if text.len() > start && token != Token::Comma {
            text.push(' ');
        }
        let written = match &token {
            Token::Colon | Token::Delim(_) if start == 0 && token != Token::Delim('/') => {
                return Err(ParseError::unexpected_token());
            }
            // An `f32` would lose the last digits of a `z-index`.
            Token::Number { int_value: Some(integer), .. } if unitless == Unitless::Number => {
                write!(text, "{integer}")
            }
            Token::Number { value, .. } => match unitless {
                Unitless::Number => write!(text, "{}", number(*value)),
                Unitless::Length if *value != 0.0 => return Err(ParseError::unexpected_token()),
                _ => write!(text, "{}px", number(*value)),
            },
            Token::Percentage { unit_value, .. } => write!(text, "{}%", number(unit_value * 100.0)),
            Token::Dimension { value, unit, .. } if unit.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
                write!(text, "{}{}", number(*value), unit.to_ascii_lowercase())
            }
            Token::Hash(digits) | Token::IDHash(digits) => match parse_hash_color(digits.as_bytes()) {
                Ok((red, green, blue, 1.0)) => write!(text, "rgb({red}, {green}, {blue})"),
                Ok((red, green, blue, alpha)) => {
                    write!(text, "rgba({red}, {green}, {blue}, {})", rounded_alpha(alpha))
                }
                Err(()) => return Err(ParseError::unexpected_token()),
            },
            Token::UnquotedUrl(url) => {
                write!(text, "url({})", Token::QuotedString(url.clone()).to_css_string())
            }
            token => token.to_css(text),
        };
        written.map_err(invalid)?;
        let (inside, closer) = match &token {
            Token::Function(name) if name.starts_with("translate") => (Unitless::Length, ')'),
            Token::Function(_) | Token::ParenthesisBlock => (Unitless::Number, ')'),
            Token::SquareBracketBlock => (Unitless::Number, ']'),
            Token::CurlyBracketBlock => return Err(ParseError::unexpected_token()),
            _ => continue,
        };
        input.parse_nested_block(|input| write_tokens(input, inside, text))?;
        text.push(closer);
    }
    Ok(())
}

/// Two decimals, or three if two would not give the same byte. <https://drafts.csswg.org/css-color/#serializing-alpha-values>
fn rounded_alpha(alpha: f32) -> f32 {
    let [short, long] = [100.0, 1000.0].map(|scale| (alpha * scale).round() / scale);
    if (short * 255.0).round() == (alpha * 255.0).round() { short } else { long }
}
