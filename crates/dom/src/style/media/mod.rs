//! [Media queries](https://drafts.csswg.org/mediaqueries/), on a desktop screen with a mouse and no user preferences.

mod features;
mod value;

use cssparser::{ParseError, Parser, Token};

type Parsed<T> = Result<T, ParseError<()>>;

/// In CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub width: f32,
    pub height: f32,
    /// Its width and height.
    pub screen: (f32, f32),
}

impl Viewport {
    pub const fn filling_screen(width: f32, height: f32) -> Self {
        Self { width, height, screen: (width, height) }
    }
}

/// A query, or a part of one, serialised and evaluated.
struct Verdict {
    text: String,
    /// `None` is the standard's "unknown".
    holds: Option<bool>,
}

/// The serialisation of each query in a list.
pub fn parse_media_queries(list: &str) -> Vec<String> {
    queries(list, Viewport::filling_screen(1.0, 1.0)).into_iter().map(|query| query.text).collect()
}

/// Whether any query of the list holds. An empty list does.
pub fn matches_media(list: &str, viewport: Viewport) -> bool {
    let queries = queries(list, viewport);
    queries.is_empty() || queries.iter().any(|query| query.holds == Some(true))
}

fn queries(list: &str, viewport: Viewport) -> Vec<Verdict> {
    let mut input = Parser::new(list);
    if input.is_exhausted() {
        return Vec::new();
    }
    input.parse_comma_separated_ignoring_errors(|input| -> Parsed<Verdict> {
        let parsed = input.parse_entirely(|input| query(input, viewport));
        while input.next().is_ok() {}
        Ok(parsed.unwrap_or_else(|_| Verdict { text: "not all".into(), holds: Some(false) }))
    })
}

fn keyword(input: &mut Parser, word: &str) -> bool {
    input.try_parse(|input| input.expect_ident_matching(word)).is_ok()
}

fn query(input: &mut Parser, viewport: Viewport) -> Parsed<Verdict> {
    if let Ok(condition) = input.try_parse(|input| condition(input, viewport, &["and", "or"])) {
        return Ok(condition);
    }
    let modifier = ["not ", "only "].into_iter().find(|word| keyword(input, word.trim_end())).unwrap_or("");
    let media_type = input.expect_ident()?.to_ascii_lowercase();
    if matches!(&*media_type, "not" | "only" | "and" | "or" | "layer") {
        return Err(ParseError::unexpected_token());
    }
    let mut text = format!("{modifier}{media_type}");
    let mut holds = Some(matches!(&*media_type, "all" | "screen"));
    if keyword(input, "and") {
        let rest = condition(input, viewport, &["and"])?;
        text = if text == "all" { rest.text } else { format!("{text} and {}", rest.text) };
        holds = combine(holds, rest.holds, false);
    }
    Ok(Verdict { text, holds: holds.map(|holds| holds != (modifier == "not ")) })
}

/// Three-valued "or" if `decisive` is true, and otherwise "and".
fn combine(a: Option<bool>, b: Option<bool>, decisive: bool) -> Option<bool> {
    if a == Some(decisive) || b == Some(decisive) { Some(decisive) } else { a.and(b) }
}

fn condition(input: &mut Parser, viewport: Viewport, operators: &[&str]) -> Parsed<Verdict> {
    if keyword(input, "not") {
        let Verdict { text, holds } = in_parentheses(input, viewport)?;
        return Ok(Verdict { text: format!("not {text}"), holds: holds.map(|holds| !holds) });
    }
    let mut whole = in_parentheses(input, viewport)?;
    let Some(&operator) = operators.iter().find(|operator| keyword(input, operator)) else {
        return Ok(whole);
    };
    loop {
        let next = in_parentheses(input, viewport)?;
        whole.text.extend([" ", operator, " ", &next.text]);
        whole.holds = combine(whole.holds, next.holds, operator == "or");
        if !keyword(input, operator) {
            return Ok(whole);
        }
    }
}

/// The parser bounds how deep blocks nest, and so this recursion.
fn in_parentheses(input: &mut Parser, viewport: Viewport) -> Parsed<Verdict> {
    input.skip_whitespace();
    let start = input.position();
    let is_function = match input.next()? {
        Token::ParenthesisBlock => false,
        Token::Function(_) => true,
        _ => return Err(ParseError::unexpected_token()),
    };
    let known = input.parse_nested_block(|input| {
        let feature = |input: &mut Parser| input.parse_entirely(|input| features::evaluate(input, viewport));
        let nested =
            |input: &mut Parser| input.parse_entirely(|input| condition(input, viewport, &["and", "or"]));
        let known = input.try_parse(feature).or_else(|_| input.try_parse(nested)).ok();
        input.expect_no_error_token()?;
        Parsed::Ok(known.filter(|_| !is_function))
    })?;
    Ok(match known {
        Some(Verdict { text, holds }) => Verdict { text: format!("({text})"), holds },
        None => Verdict { text: input.slice_from(start).into(), holds: None },
    })
}
