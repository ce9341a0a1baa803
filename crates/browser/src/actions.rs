//! The actions file: a verb and its words on each line.

use std::path::Path;

use protocol::{Action, Actions, Latency, Place, Step};

use crate::{InputError, input::read_text, parse_duration};

/// Each verb with what follows it.
const USAGE: &[(&str, &str)] = &[("latency", "URL-PART MS"), ("wait", "MS")];

pub fn read_actions(path: &Path) -> Result<Actions, InputError> {
    let mut actions = Actions::default();
    for (number, line) in (1..).zip(read_text(path)?.replace("\r\n", "\n").split(['\n', '\r'])) {
        let text = line.trim();
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        let place = Place { file: path.display().to_string(), line: number, column: 1 };
        let outcome = split_words(text).and_then(|words| add_line(&mut actions, &words, text, &place));
        outcome.map_err(|message| InputError::Malformed { message, place, line: text.into() })?;
    }
    Ok(actions)
}

/// Double quotes group words.
fn split_words(mut rest: &str) -> Result<Vec<&str>, String> {
    let mut words = Vec::new();
    while !rest.is_empty() {
        let (word, after) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').ok_or("the closing quote is missing")?,
            None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        words.push(word);
        rest = after.trim_start();
    }
    Ok(words)
}

fn add_line(actions: &mut Actions, words: &[&str], text: &str, place: &Place) -> Result<(), String> {
    let verb = words[0].to_lowercase();
    let action = match (verb.as_str(), &words[1..]) {
        ("latency", [url_part, delay]) => {
            actions.latencies.push(Latency { url_part: (*url_part).into(), delay: parse_duration(delay)? });
            return Ok(());
        }
        ("wait", [pause]) => Action::Wait(parse_duration(pause)?),
        _ => return Err(explain_usage(&verb)),
    };
    actions.steps.push(Step { action, place: place.clone(), text: text.into() });
    Ok(())
}

fn explain_usage(verb: &str) -> String {
    match USAGE.iter().find(|(known, _)| *known == verb) {
        Some((verb, words)) => format!("expected `{verb} {words}`"),
        None => {
            let verbs: Vec<_> = USAGE.iter().map(|(verb, _)| *verb).collect();
            format!("`{verb}` is not an action; the actions are {}", verbs.join(", "))
        }
    }
}
