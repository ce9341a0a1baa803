//! Translates Chromium's CSS into Stylo's, which drops a whole rule or query for one word that it doesn't know.

use std::{borrow::Cow, ops::Range};

use cssparser::{Delimiter, ParseError, Parser, Token};
use dom::style::{Viewport, matches_media};

use super::{
    containers::DISGUISE,
    declarations::Declaration,
    properties::{STAND_IN, stylo_name},
};

/// Valid, and never rendered.
const IDLE_PSEUDO_ELEMENT: &str = "color-swatch";
const UNKNOWN_PSEUDO_ELEMENTS: &[&str] = &[
    "-webkit-",
    "checkmark",
    "cue",
    "grammar-error",
    "highlight",
    "picker",
    "scroll-",
    "spelling-error",
    "target-text",
    "view-transition",
];

const PSEUDO_CLASSES: &[(&str, &str)] = &[
    ("-webkit-any-link", "any-link"),
    ("-webkit-autofill", "autofill"),
    ("-webkit-full-screen", "fullscreen"),
    ("dir(ltr)", "not([dir=rtl], [dir=rtl] *)"),
    ("dir(rtl)", "is([dir=rtl], [dir=rtl] *)"),
    ("in-range", "is([min], [max]):enabled:not(:out-of-range)"),
];

/// The media features that change with the viewport, which Stylo has. The rest are constants.
const VIEWPORT_FEATURES: &[&str] = &["width", "height", "orientation", "aspect-ratio"];

type Edits = Vec<(Range<usize>, Cow<'static, str>)>;

/// Takes a sheet, a declaration block or a condition.
pub(super) fn translate(css: &str) -> Cow<'_, str> {
    rewrite(css, false)
}

/// The same, with changes that would show if the result were serialised.
pub(super) fn translate_for_rendering(css: &str) -> Cow<'_, str> {
    rewrite(css, true)
}

fn rewrite(css: &str, is_for_rendering: bool) -> Cow<'_, str> {
    let mut edits = Edits::new();
    scan(&mut Parser::new(css), false, is_for_rendering, &mut edits);
    if edits.is_empty() {
        return css.into();
    }
    let (mut text, mut done) = (String::with_capacity(css.len()), 0);
    for (range, replacement) in edits {
        text.extend([&css[done..range.start], &replacement]);
        done = range.end;
    }
    (text + &css[done..]).into()
}

/// The parser bounds how deep blocks nest, and so this recursion.
fn scan(input: &mut Parser, is_in_media_query: bool, is_for_rendering: bool, edits: &mut Edits) {
    let (mut is_first, mut in_media, mut colons) = (true, is_in_media_query, 0);
    let mut is_in_disguise = false;
    loop {
        input.skip_whitespace();
        let start = input.position();
        let Ok(token) = input.next().cloned() else { return };
        if matches!(token, Token::Semicolon | Token::CurlyBracketBlock) && std::mem::take(&mut is_in_disguise)
        {
            edits.push((start.byte_index()..start.byte_index(), ")".into()));
        }
        let edits_before = edits.len();
        if matches!(
            token,
            Token::Function(_)
                | Token::ParenthesisBlock
                | Token::CurlyBracketBlock
                | Token::SquareBracketBlock
        ) {
            _ = input.parse_nested_block(|input| {
                let is_for_rendering = is_for_rendering && token == Token::CurlyBracketBlock;
                scan(input, in_media && token == Token::ParenthesisBlock, is_for_rendering, edits);
                Ok::<_, ParseError<()>>(())
            });
        }
        let (text, range) = (input.slice_from(start), start.byte_index()..input.position().byte_index());
        let replacement = match &token {
            Token::ParenthesisBlock if in_media => constant_media_feature(text),
            Token::Ident(name) if is_first && !in_media && !name.starts_with("--") => {
                let state = input.state();
                let is_declaration = input.expect_colon().is_ok();
                let longhands =
                    (is_declaration && is_for_rendering).then(|| longhands(name, input)).flatten();
                input.reset(&state);
                let own = property(name, is_declaration);
                match longhands {
                    Some(longhands) => own.map(|own| (longhands + &own).into()),
                    None => own,
                }
            }
            Token::AtKeyword(name) if is_for_rendering && name.eq_ignore_ascii_case("container") => {
                is_in_disguise = true;
                Some(format!("@supports {DISGUISE}").into())
            }
            Token::Ident(_) | Token::Function(_) if colons > 0 => pseudo(text, colons),
            _ => None,
        };
        if let Some(replacement) = replacement {
            edits.truncate(edits_before);
            edits.push((range, replacement));
        }
        is_first = matches!(token, Token::Semicolon | Token::CurlyBracketBlock);
        in_media = (in_media && !is_first)
            || matches!(&token, Token::AtKeyword(name) if name.eq_ignore_ascii_case("media"));
        colons = if token == Token::Colon { colons + 1 } else { 0 };
    }
}

fn property(name: &str, is_declaration: bool) -> Option<Cow<'static, str>> {
    // `marker:hover` is a selector, and `size` is a descriptor too.
    let translated = is_declaration.then(|| stylo_name(name))??;
    (!translated.eq_ignore_ascii_case(name) && translated.strip_prefix(STAND_IN) != Some("marker"))
        .then(|| translated.into_owned().into())
}

/// Spells out a shorthand that Stylo has only for Gecko. `input` is at its value.
fn longhands(name: &str, input: &mut Parser) -> Option<String> {
    let expand: fn(&str, &str) -> String = cssparser::match_ignore_ascii_case! { name,
        "container" => |value, end| {
            let (name, kind) = value.split_once('/').unwrap_or((value, "normal"));
            format!("container-name:{name}{end}container-type:{kind}{end}")
        },
        "text-wrap" => |value, end| {
            let is_style = |word: &&str| matches!(*word, "auto" | "balance" | "pretty" | "stable");
            let mode = value.split_ascii_whitespace().find(|word| !is_style(word)).unwrap_or("wrap");
            format!("text-wrap-mode:{mode}{end}")
        },
        _ => return None,
    };
    let read = input.parse_until_before(Delimiter::Semicolon, |input| Declaration::read(name, input));
    // With a block, it is a selector after all. With a function, it may need substitution first.
    let Declaration { value, important, .. } = read.ok().filter(|read| !read.value.contains(['{', '(']))?;
    Some(expand(&value, if important { "!important;" } else { ";" }))
}

fn pseudo(text: &str, colons: usize) -> Option<Cow<'static, str>> {
    match (text, colons) {
        ("first-line", 1) => Some(format!(":{IDLE_PSEUDO_ELEMENT}").into()),
        // Layout reads its padding, which resets remove, under a name that Stylo has to spare.
        ("-webkit-datetime-edit-fields-wrapper", 2) => Some("slider-track".into()),
        (_, 1) => PSEUDO_CLASSES.iter().find(|(name, _)| *name == text).map(|&(_, same)| same.into()),
        _ => (text == "first-line" || UNKNOWN_PSEUDO_ELEMENTS.iter().any(|start| text.starts_with(start)))
            .then_some(IDLE_PSEUDO_ELEMENT.into()),
    }
}

fn constant_media_feature(query: &str) -> Option<Cow<'static, str>> {
    let lowercase = query.to_ascii_lowercase();
    if VIEWPORT_FEATURES.iter().any(|feature| lowercase.contains(feature)) {
        return None;
    }
    Some(
        if matches_media(query, Viewport::filling_screen(1.0, 1.0)) { "(width >= 0)" } else { "(width < 0)" }
            .into(),
    )
}
