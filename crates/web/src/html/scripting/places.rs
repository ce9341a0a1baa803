//! From places in the code that the engine ran to places in the user's own text.

use std::sync::Arc;

use engine::{Location, Site, Value};
use parking_lot::Mutex;
use protocol::{Diagnostic, Place, StackFrame};
use rustc_hash::FxHashMap;
use source::{Position, SourceMap};

use crate::agent::agent;

struct File {
    text: Arc<str>,
    map: Option<SourceMap>,
}

/// The tab's scripts and documents, by URL.
#[derive(Default)]
struct Files(Mutex<FxHashMap<String, File>>);

pub fn remember(url: &str, text: Arc<str>, map: Option<SourceMap>) {
    agent().tab.state::<Files>().0.lock().insert(url.to_owned(), File { text, map });
}

fn original(Location { script, line, column }: Location) -> Place {
    let (files, generated) = (agent().tab.state::<Files>(), Position { line, column });
    let mapped = files.0.lock().get(&script).and_then(|file| file.map.as_ref()?.original(generated));
    let Position { line, column } = mapped.unwrap_or(generated);
    Place { file: script, line, column }
}

pub fn place_of(site: &Site) -> Option<Place> {
    site.is_known().then(|| site.locate()).flatten().map(original)
}

/// Gives the diagnostic a place and the line that is there.
pub fn point_at(diagnostic: &mut Diagnostic, site: &Site) {
    point_at_place(diagnostic, place_of(site));
}

pub(super) fn point_at_place(diagnostic: &mut Diagnostic, place: Option<Place>) {
    diagnostic.source_line = place.as_ref().and_then(|place| with_line(place, str::to_owned));
    diagnostic.place = place;
}

/// For an element's start tag, of which only the line is known.
pub fn point_at_tag(diagnostic: &mut Diagnostic, mut place: Place, name: &str) {
    let line = with_line(&place, str::to_ascii_lowercase).unwrap_or_default();
    place.column += line.find(&format!("<{}", name.to_ascii_lowercase())).unwrap_or(0) as u32;
    point_at_place(diagnostic, Some(place));
}

fn with_line(place: &Place, read: impl FnOnce(&str) -> String) -> Option<String> {
    source::line(&agent().tab.state::<Files>().0.lock().get(&place.file)?.text, place.line).map(read)
}

/// The line at a place, or the part around it if the code is minified.
pub fn code_at(place: &Place) -> String {
    const LONGEST: usize = 100;
    let cut = |line: &str| {
        let start =
            if line.len() > 2 * LONGEST { (place.column as usize).saturating_sub(LONGEST / 5) } else { 0 };
        line[line.floor_char_boundary(start)..].trim().chars().take(LONGEST).collect()
    };
    with_line(place, cut).unwrap_or_default()
}

/// The script frames in an error's `stack`, innermost first.
pub fn stack_of(error: &Value) -> Vec<StackFrame> {
    let stack = error.is_error().then(|| error.get("stack").ok()).flatten().filter(Value::is_string);
    stack.and_then(|stack| stack.to_text().ok()).unwrap_or_default().lines().filter_map(parse_frame).collect()
}

/// Reads `at name (url:1:2)` or `at url:1:2`.
fn parse_frame(line: &str) -> Option<StackFrame> {
    let line = line.strip_prefix("    at ")?;
    let (function, location) =
        line.strip_suffix(')').and_then(|line| line.split_once(" (")).unwrap_or(("", line));
    let (rest, column) = location.rsplit_once(':')?;
    let (script, line) = rest.rsplit_once(':')?;
    let place =
        original(Location { script: script.into(), line: line.parse().ok()?, column: column.parse().ok()? });
    Some(StackFrame {
        function: if function.starts_with('<') { String::new() } else { function.into() },
        place,
    })
}
