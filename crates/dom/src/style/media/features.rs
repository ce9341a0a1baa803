//! [Media features](https://drafts.csswg.org/mediaqueries/#mq-features), and the tests of them.

use cssparser::{ParseError, Parser, Token};

use super::value::{Dimension, Quantity};
use super::{Parsed, Verdict, Viewport};

/// Each feature's keywords, with the one that holds first.
const DISCRETE: &[(&str, &[&str])] = &[
    ("any-hover", &["hover", "none"]),
    ("any-pointer", &["fine", "coarse", "none"]),
    ("color-gamut", &["srgb", "p3", "rec2020"]),
    ("display-mode", &["browser", "fullscreen", "standalone", "minimal-ui", "picture-in-picture"]),
    ("dynamic-range", &["standard", "high"]),
    ("forced-colors", &["none", "active"]),
    ("hover", &["hover", "none"]),
    ("overflow-block", &["scroll", "paged", "none"]),
    ("overflow-inline", &["scroll", "none"]),
    ("pointer", &["fine", "coarse", "none"]),
    ("prefers-color-scheme", &["light", "dark"]),
    ("prefers-contrast", &["no-preference", "more", "less", "custom"]),
    ("prefers-reduced-motion", &["no-preference", "reduce"]),
    ("prefers-reduced-transparency", &["no-preference", "reduce"]),
    ("scripting", &["enabled", "initial-only", "none"]),
    ("update", &["fast", "slow", "none"]),
];

fn keywords(name: &str, viewport: Viewport) -> Option<&'static [&'static str]> {
    match name {
        "orientation" if viewport.width > viewport.height => Some(&["landscape", "portrait"]),
        "orientation" => Some(&["portrait", "landscape"]),
        _ => DISCRETE.iter().find(|feature| feature.0 == name).map(|feature| feature.1),
    }
}

fn measure(name: &str, viewport: Viewport) -> Parsed<(Dimension, f32)> {
    let screen = Viewport::filling_screen(viewport.screen.0, viewport.screen.1);
    let (size_name, size) = name.strip_prefix("device-").map_or((name, viewport), |name| (name, screen));
    Ok(match (size_name, name) {
        ("width", _) => (Dimension::Length, size.width),
        ("height", _) => (Dimension::Length, size.height),
        ("aspect-ratio", _) => (Dimension::Ratio, size.width / size.height),
        (_, "resolution") => (Dimension::Resolution, 1.0),
        (_, "-webkit-device-pixel-ratio" | "-webkit-transform-3d") => (Dimension::Number, 1.0),
        (_, "color") => (Dimension::Number, 8.0),
        (_, "color-index" | "monochrome" | "grid") => (Dimension::Number, 0.0),
        _ => return Err(ParseError::unexpected_token()),
    })
}

fn compare(left: f32, operator: &str, right: f32) -> bool {
    left.partial_cmp(&right).is_some_and(|order| {
        operator.contains(if order.is_lt() {
            '<'
        } else if order.is_gt() {
            '>'
        } else {
            '='
        })
    })
}

fn operator(input: &mut Parser) -> Parsed<&'static str> {
    let (strict, inclusive) = match input.next()? {
        Token::Delim('=') => return Ok("="),
        Token::Delim('<') => ("<", "<="),
        Token::Delim('>') => (">", ">="),
        _ => return Err(ParseError::unexpected_token()),
    };
    let equals = input.try_parse(|input| match input.next_including_whitespace() {
        Ok(Token::Delim('=')) => Ok(()),
        _ => Err(()),
    });
    Ok(if equals.is_ok() { inclusive } else { strict })
}

/// What is between a feature's parentheses.
pub(super) fn evaluate(input: &mut Parser, viewport: Viewport) -> Parsed<Verdict> {
    let lower =
        input.try_parse(|input| Parsed::Ok((Quantity::parse(input, viewport)?, operator(input)?))).ok();
    let name = input.expect_ident()?.to_ascii_lowercase();
    if lower.is_none() && input.try_parse(Parser::expect_colon).is_ok() {
        return plain(input, &name, viewport);
    }
    if let Some([actual, ..]) = keywords(&name, viewport).filter(|_| lower.is_none()) {
        return Ok(Verdict { text: name, holds: Some(!matches!(*actual, "none" | "no-preference")) });
    }
    let (dimension, actual) = measure(&name, viewport)?;
    let upper =
        input.try_parse(|input| Parsed::Ok((operator(input)?, Quantity::parse(input, viewport)?))).ok();
    if let (Some((_, first)), Some((second, _))) = (&lower, &upper)
        && (*first == "=" || first[..1] != second[..1])
    {
        return Err(ParseError::unexpected_token());
    }
    let (mut text, mut holds) = (name, lower.is_some() || upper.is_some() || actual != 0.0);
    if let Some((bound, operator)) = lower {
        let bound = bound.of(dimension)?;
        holds &= compare(bound.amount, operator, actual);
        text = format!("{} {operator} {text}", bound.text);
    }
    if let Some((operator, bound)) = upper {
        let bound = bound.of(dimension)?;
        holds &= compare(actual, operator, bound.amount);
        text = format!("{text} {operator} {}", bound.text);
    }
    Ok(Verdict { text, holds: Some(holds) })
}

/// The value of `name: value`.
fn plain(input: &mut Parser, name: &str, viewport: Viewport) -> Parsed<Verdict> {
    if let Some(keywords) = keywords(name, viewport) {
        let given = input.expect_ident()?.to_ascii_lowercase();
        let index = keywords.iter().position(|&keyword| keyword == given);
        return Ok(Verdict { text: format!("{name}: {given}"), holds: index.map(|index| index == 0) });
    }
    let (vendor, rest) = name.strip_prefix("-webkit-").map_or(("", name), |rest| ("-webkit-", rest));
    let (operator, feature) = match rest.split_once('-') {
        Some(("min", feature)) => (">=", feature),
        Some(("max", feature)) => ("<=", feature),
        _ => ("=", rest),
    };
    let (dimension, actual) = measure(&format!("{vendor}{feature}"), viewport)?;
    let bound = Quantity::parse(input, viewport)?.of(dimension)?;
    Ok(Verdict {
        text: format!("{name}: {}", bound.text),
        holds: Some(compare(actual, operator, bound.amount)),
    })
}
