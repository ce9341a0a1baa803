//! The actions file: a verb and its words on each line.

use std::{num::NonZeroUsize, path::Path};

use protocol::{Action, Actions, Key, Latency, Place, Step, Verb};

use crate::{InputError, input::read_text, parse_duration};

/// Each verb with what follows it.
const USAGE: &[(&str, &str)] = &[
    ("click", "SELECTOR"),
    ("dblclick", "SELECTOR"),
    ("hover", "SELECTOR"),
    ("type", "SELECTOR \"TEXT\""),
    ("press", "KEY"),
    ("select", "SELECTOR OPTION..."),
    ("check", "SELECTOR"),
    ("uncheck", "SELECTOR"),
    ("scroll", "[SELECTOR] [[DX] DY]"),
    ("resize", "WIDTHxHEIGHT"),
    ("expect", "SELECTOR \"TEXT\""),
    ("switch", "TAB"),
    ("show", "[TAB]"),
    ("hide", ""),
    ("wait", "MS"),
    ("at", "MS ACTION"),
    ("latency", "URL-PART MS"),
];

pub fn read_actions(path: &Path) -> Result<Actions, InputError> {
    parse_actions(&read_text(path)?, &path.display().to_string())
}

/// `name` is what messages call the text.
pub(crate) fn parse_actions(text: &str, name: &str) -> Result<Actions, InputError> {
    let mut actions = Actions::default();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let text = line.trim();
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        let place = Place { file: name.into(), line: number, column: 1 };
        let outcome = split_words(text).and_then(|words| add_line(&mut actions, &words, text, &place));
        outcome.map_err(|message| InputError::Malformed { message, place, line: text.into() })?;
    }
    Ok(actions)
}

pub fn check_tabs(actions: &Actions, count: usize) -> Result<(), InputError> {
    actions.steps.iter().try_for_each(|step| match step.action {
        Action::Show { tab, .. } if tab >= count => Err(InputError::Malformed {
            message: format!("there is no tab {}; give a target for each tab", tab + 1),
            place: step.place.clone(),
            line: step.text.clone(),
        }),
        _ => Ok(()),
    })
}

/// Double quotes group words.
fn split_words(mut rest: &str) -> Result<Vec<String>, String> {
    let mut words = Vec::new();
    while !rest.is_empty() {
        let (word, after) = match rest.strip_prefix('"') {
            Some(quoted) => unquote(quoted).ok_or("the closing quote is missing")?,
            None => {
                let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
                (word.into(), after)
            }
        };
        words.push(word);
        rest = after.trim_start();
    }
    Ok(words)
}

/// The text up to the closing quote, and what follows it. Only `\"` and `\\` are escapes, which leaves CSS its own.
fn unquote(quoted: &str) -> Option<(String, &str)> {
    let (mut text, mut characters) = (String::new(), quoted.chars());
    loop {
        match characters.next()? {
            '"' => return Some((text, characters.as_str())),
            '\\' if characters.as_str().starts_with(['"', '\\']) => text.extend(characters.next()),
            character => text.push(character),
        }
    }
}

fn add_line(actions: &mut Actions, words: &[String], text: &str, place: &Place) -> Result<(), String> {
    let tab = actions
        .steps
        .last()
        .map_or(0, |last| if let Action::Show { tab, .. } = last.action { tab } else { last.tab });
    let (at, action) = match (words[0].to_lowercase().as_str(), &words[1..]) {
        ("latency", [url_part, delay]) => {
            actions.latencies.push(Latency { url_part: url_part.clone(), delay: parse_duration(delay)? });
            return Ok(());
        }
        ("at", [time, verb, rest @ ..]) => match (parse_duration(time)?, verb.to_lowercase().as_str()) {
            (_, verb @ ("at" | "latency" | "wait")) => return Err(format!("`{verb}` cannot follow `at`")),
            (_, "switch" | "show") if !rest.is_empty() => {
                return Err("a change of tab cannot follow `at`".into());
            }
            (time, verb) => (Some(time), parse_action(verb, rest, tab)?),
        },
        (verb, rest) => (None, parse_action(verb, rest, tab)?),
    };
    actions.steps.push(Step { action, tab, at, place: place.clone(), text: text.into() });
    Ok(())
}

/// `tab` is the one that the user is in.
fn parse_action(verb: &str, words: &[String], tab: usize) -> Result<Action, String> {
    let (selector, verb) = match (verb, words) {
        ("wait", [pause]) => return parse_duration(pause).map(Action::Wait),
        ("hide", []) => return Ok(Action::Hide),
        ("show", []) => return Ok(Action::Show { tab, hides_the_last: false }),
        ("show" | "switch", [number]) => {
            let tab = number
                .parse::<NonZeroUsize>()
                .map_err(|_| format!("`{number}` is not a tab's number; the first is 1"))?;
            return Ok(Action::Show { tab: tab.get() - 1, hides_the_last: verb == "switch" });
        }
        ("press", [keys]) => return parse_keys(keys).map(Action::Press),
        ("resize", [size]) => return size.parse().map(Action::Resize),
        ("resize", [width, height]) => return format!("{width}x{height}").parse().map(Action::Resize),
        ("scroll", [first, ..]) if is_distance(first) => {
            return parse_distances(words).map(|(x, y)| Action::Wheel(x, y));
        }
        ("scroll", [selector]) => (selector, Verb::ScrollIntoView),
        ("scroll", [selector, rest @ ..]) => {
            (selector, parse_distances(rest).map(|(x, y)| Verb::Wheel(x, y))?)
        }
        ("click", [selector]) => (selector, Verb::Click),
        ("dblclick", [selector]) => (selector, Verb::DoubleClick),
        ("hover", [selector]) => (selector, Verb::Hover),
        ("check" | "uncheck", [selector]) => (selector, Verb::Check(verb == "check")),
        ("type", [selector, text]) => (selector, Verb::Type(text.clone())),
        ("expect", [selector, text]) => (selector, Verb::Expect(text.clone())),
        ("select", [selector, options @ ..]) if !options.is_empty() => {
            (selector, Verb::Select(options.into()))
        }
        _ => return Err(explain_usage(verb, words.len())),
    };
    Ok(Action::On { selector: parse_selector(selector)?, verb })
}

/// No selector starts like a number.
fn is_distance(word: &str) -> bool {
    word.trim_start_matches(['-', '+']).starts_with(|first: char| first.is_ascii_digit())
}

fn parse_distances(words: &[String]) -> Result<(i32, i32), String> {
    let pixels = |word: &String| {
        let number = word.strip_suffix("px").unwrap_or(word).parse();
        number.map_err(|_| format!("`{word}` is not a whole number of pixels, up to {}", i32::MAX))
    };
    match words {
        [down] => Ok((0, pixels(down)?)),
        [right, down] => Ok((pixels(right)?, pixels(down)?)),
        _ => Err(explain_usage("scroll", words.len())),
    }
}

pub fn parse_selector(text: &str) -> Result<String, String> {
    dom::Selectors::parse(text)
        .map(|_| text.into())
        .map_err(|_| format!("`{text}` is not a valid CSS selector"))
}

/// Reads `Enter`, `Shift+Tab` or `Control++`.
fn parse_keys(mut rest: &str) -> Result<Vec<Key>, String> {
    let mut keys = Vec::new();
    loop {
        let split = rest.split_once('+').filter(|(name, after)| !name.is_empty() && !after.is_empty());
        let name = split.map_or(rest, |(name, _)| name);
        let key = Key::named(name)
            .ok_or_else(|| format!("`{name}` is not a key such as a, Enter, ArrowDown or Shift+Tab"))?;
        match split {
            None => return Ok(keys.into_iter().chain([key]).collect()),
            Some((_, after)) if key.is_modifier() => rest = after,
            Some(_) => return Err(format!("`{name}` cannot be held; Shift, Control, Alt and Meta can")),
        }
        keys.push(key);
    }
}

fn explain_usage(verb: &str, word_count: usize) -> String {
    match USAGE.iter().find(|(known, _)| *known == verb) {
        Some((verb, "")) => format!("expected `{verb}` alone"),
        Some((verb, words)) if word_count > words.split(' ').count() => {
            format!("expected `{verb} {words}`; put double quotes around words that belong together")
        }
        Some((verb, words)) => format!("expected `{verb} {words}`"),
        None => {
            let verbs: Vec<_> = USAGE.iter().map(|(verb, _)| *verb).collect();
            format!("`{verb}` is not an action; the actions are {}", verbs.join(", "))
        }
    }
}
