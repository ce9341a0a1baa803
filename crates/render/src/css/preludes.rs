//! The selectors and keyframe offsets before a rule's block, tidied token by token.

use cssparser::{ParseError, Parser, ToCss, Token};

use super::rules::{Parsed, RuleContext};

/// Libraries write rules for other browsers too, and count on their being dropped.
const FOREIGN_PSEUDOS: [&str; 3] = [":-moz-", ":-ms-", ":-o-"];

pub(super) fn selectors(input: &mut Parser, context: RuleContext) -> Parsed<String> {
    let list = input.parse_comma_separated(|input| match context {
        RuleContext::Keyframes => keyframe_offset(input),
        _ => complex_selector(input, context == RuleContext::Nested),
    })?;
    Ok(list.join(", "))
}

fn keyframe_offset(input: &mut Parser) -> Parsed<String> {
    match input.next()? {
        Token::Ident(word) if word.eq_ignore_ascii_case("from") => Ok("0%".into()),
        Token::Ident(word) if word.eq_ignore_ascii_case("to") => Ok("100%".into()),
        token @ Token::Percentage { unit_value: 0.0..=1.0, .. } => {
            Ok(token.to_css_string().replace(".0%", "%"))
        }
        _ => Err(ParseError::unexpected_token()),
    }
}

fn complex_selector(input: &mut Parser, is_nested: bool) -> Parsed<String> {
    let (mut text, mut owes_space) = (String::new(), false);
    loop {
        let start = input.position();
        let Ok(token) = input.next_including_whitespace_and_comments().cloned() else { break };
        match token {
            Token::Comment(_) => continue,
            Token::WhiteSpace(_) => {
                owes_space = true;
                continue;
            }
            Token::Function(_) | Token::SquareBracketBlock => {
                input.parse_nested_block(|input| Parsed::Ok(input.expect_no_error_token()?))?;
            }
            Token::Ident(_) | Token::IDHash(_) | Token::Colon => {}
            Token::Delim('.' | '*' | '|' | '&' | '>' | '+' | '~') => {}
            _ => return Err(ParseError::unexpected_token()),
        }
        let is_combinator = matches!(token, Token::Delim('>' | '+' | '~'));
        if (owes_space || is_combinator) && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(input.slice_from(start));
        owes_space = is_combinator;
    }
    if text.is_empty() || FOREIGN_PSEUDOS.iter().any(|prefix| text.contains(prefix)) {
        return Err(ParseError::unexpected_token());
    }
    Ok(if is_nested && !text.contains('&') { format!("& {text}") } else { text })
}
