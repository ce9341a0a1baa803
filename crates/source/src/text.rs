use std::sync::{Arc, OnceLock};

use crate::position::{Lines, Position, line_starts};

/// A line and a UTF-16 column, both from 0, as the source map format counts them.
pub(crate) type Utf16Position = (u32, u32);

/// A file's text. It is indexed on the first look-up, and later ones scan nothing.
pub struct Text {
    text: Arc<str>,
    lines: OnceLock<Lines>,
    utf16: OnceLock<Utf16Index>,
}

impl Text {
    pub fn new(text: impl Into<Arc<str>>) -> Text {
        Text { text: text.into(), lines: OnceLock::new(), utf16: OnceLock::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The line with that number, without its break.
    pub fn line(&self, number: u32) -> Option<&str> {
        let start = self.lines().start(number)?;
        let end = self.lines().start(number + 1).unwrap_or(self.text.len());
        Some(self.text[start..end].trim_end_matches(['\n', '\r']))
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.text))
    }

    fn utf16(&self) -> &Utf16Index {
        self.utf16.get_or_init(|| Utf16Index::new(&self.text))
    }

    /// `None` past the end of the line.
    pub(crate) fn position(&self, (line, column): Utf16Position) -> Option<Position> {
        let Utf16Index { line_starts, runs } = self.utf16();
        let units = line_starts.get(line as usize)? + column as usize;
        let (run_units, run_offset) = runs[runs.partition_point(|run| run.0 <= units) - 1];
        let offset = run_offset + (units - run_units);
        let is_inside =
            line_starts.get(line as usize + 1).map_or(offset <= self.text.len(), |&next| units < next);
        is_inside.then(|| self.lines().position(offset))
    }

    pub(crate) fn utf16_position(&self, Position { line, column }: Position) -> Option<Utf16Position> {
        let Utf16Index { line_starts, runs } = self.utf16();
        let units = to_units(runs, self.lines().start(line)? + column.checked_sub(1)? as usize);
        let line = line_starts.partition_point(|&start| start <= units) - 1;
        Some((line as u32, (units - line_starts[line]) as u32))
    }
}

/// Converts a [`Utf16Position`] without rescanning its line, which may be a whole minified file.
struct Utf16Index {
    /// In UTF-16 units. Source maps also break lines at U+2028 and U+2029.
    line_starts: Vec<usize>,
    /// The start of each run of ASCII, as a UTF-16 offset and a byte offset.
    runs: Vec<(usize, usize)>,
}

impl Utf16Index {
    fn new(text: &str) -> Utf16Index {
        let mut runs = vec![(0, 0)];
        let mut units = 0;
        for (offset, character) in text.char_indices() {
            units += character.len_utf16();
            if !character.is_ascii() {
                runs.push((units, offset + character.len_utf8()));
            }
        }
        let starts = line_starts(text, &['\n', '\r', '\u{2028}', '\u{2029}']);
        Utf16Index { line_starts: starts.map(|offset| to_units(&runs, offset)).collect(), runs }
    }
}

fn to_units(runs: &[(usize, usize)], offset: usize) -> usize {
    let (run_units, run_offset) = runs[runs.partition_point(|run| run.1 <= offset) - 1];
    run_units + (offset - run_offset)
}
