//! From places in the code that the engine ran to places in the user's own text.

use std::sync::Arc;

use engine::{Location, Site, Value};
use parking_lot::Mutex;
use protocol::{Diagnostic, Place, StackFrame};
use rustc_hash::FxHashMap;
use source::{Position, Text};

use super::{file::File, source_map::Original};
use crate::agent::agent;

enum Known {
    Document(Text),
    Script(Arc<File>),
}

/// By URL.
#[derive(Default)]
struct Files {
    served: Mutex<FxHashMap<String, Known>>,
    /// Those that a source map has led to.
    originals: Mutex<FxHashMap<String, Arc<Original>>>,
}

/// A document's markup.
pub fn remember(url: &str, text: Arc<str>) {
    agent().tab.state::<Files>().served.lock().insert(url.into(), Known::Document(Text::new(text)));
}

pub(super) fn remember_script(url: &str, file: Arc<File>) {
    agent().tab.state::<Files>().served.lock().insert(url.into(), Known::Script(file));
}

fn script(url: &str) -> Option<Arc<File>> {
    match agent().tab.state::<Files>().served.lock().get(url)? {
        Known::Script(file) => Some(file.clone()),
        Known::Document(_) => None,
    }
}

/// Where the code that the engine was given for a script first has this string in quotes.
pub(super) fn find_string(url: &str, string: &str) -> Option<Position> {
    let file = script(url)?;
    let is_quoted = |line: &str, at: usize| {
        line[..at].ends_with(['"', '\'']) && line[at + string.len()..].starts_with(['"', '\''])
    };
    (1..).zip(file.compiled_text().lines()).find_map(|(number, line)| {
        let (at, _) = line.match_indices(string).find(|(at, _)| is_quoted(line, *at))?;
        Some(Position { line: number, column: at as u32 })
    })
}

/// The place in the file that the page loaded, which is the one that a page may be told.
fn served(Location { script: url, line, column }: Location) -> Place {
    let compiled = Position { line, column };
    let Position { line, column } = script(&url).map_or(compiled, |file| file.position(compiled));
    Place { file: url, line, column }
}

/// Follows the source map of the place's script, if there is one.
pub fn original(served: Place) -> Place {
    let position = Position { line: served.line, column: served.column };
    let found = script(&served.file).and_then(|file| file.original(position));
    found.map_or(served, |(original, Position { line, column })| {
        let file = original.name.clone();
        agent().tab.state::<Files>().originals.lock().insert(file.clone(), original);
        Place { file, line, column }
    })
}

pub(super) fn served_place_of(site: &Site) -> Option<Place> {
    site.is_known().then(|| site.locate()).flatten().map(served)
}

pub fn place_of(site: &Site) -> Option<Place> {
    served_place_of(site).map(original)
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

fn with_text<R>(url: &str, read: impl FnOnce(&Text) -> Option<R>) -> Option<R> {
    let files = agent().tab.state::<Files>();
    if let Some(original) = files.originals.lock().get(url) {
        return read(original.text()?);
    }
    match files.served.lock().get(url)? {
        Known::Document(text) => read(text),
        Known::Script(file) => read(&file.text),
    }
}

fn with_line(place: &Place, read: impl FnOnce(&str) -> String) -> Option<String> {
    with_text(&place.file, |text| text.line(place.line).map(read))
}

/// All of the file that places name by this URL.
pub fn text_of(url: &str) -> Option<String> {
    with_text(url, |text| Some(text.as_str().into()))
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
    original_stack(served_stack_of(error))
}

pub(super) fn original_stack(served: Vec<StackFrame>) -> Vec<StackFrame> {
    served.into_iter().map(|frame| StackFrame { place: original(frame.place), ..frame }).collect()
}

pub(super) fn served_stack_of(error: &Value) -> Vec<StackFrame> {
    let stack = error.is_error().then(|| error.get("stack").ok()).flatten().filter(Value::is_string);
    parse_stack(&stack.and_then(|stack| stack.to_text().ok()).unwrap_or_default())
}

/// The script frames in the text of a `stack`, at their places in the files that the page loaded.
pub fn parse_stack(stack: &str) -> Vec<StackFrame> {
    stack.lines().filter_map(parse_frame).collect()
}

/// Reads `at name (url:1:2)` or `at url:1:2`.
fn parse_frame(line: &str) -> Option<StackFrame> {
    let line = line.strip_prefix("    at ")?;
    let (function, location) =
        line.strip_suffix(')').and_then(|line| line.split_once(" (")).unwrap_or(("", line));
    let (rest, column) = location.rsplit_once(':')?;
    let (script, line) =
        rest.rsplit_once(':').filter(|(script, _)| !script.starts_with(super::bundler::INTEROP))?;
    let place =
        served(Location { script: script.into(), line: line.parse().ok()?, column: column.parse().ok()? });
    Some(StackFrame {
        function: if function.starts_with('<') { String::new() } else { function.into() },
        place,
    })
}
