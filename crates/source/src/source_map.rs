use crate::position::{Lines, Position, line_starts};

/// Maps positions in generated code to the user's text.
#[derive(Clone, Debug)]
pub struct SourceMap {
    /// Sorted by the generated position.
    mappings: Vec<Mapping>,
}

#[derive(Clone, Copy, Debug)]
struct Mapping {
    generated: Position,
    original: Position,
}

/// A line and a UTF-16 column, both from 0, as the source map format counts them.
type Utf16Position = (u32, u32);

impl SourceMap {
    /// Each token is a position in `generated` and the matching one in `original`.
    pub(crate) fn new(
        generated: &str,
        original: &str,
        tokens: impl Iterator<Item = (Utf16Position, Utf16Position)>,
    ) -> SourceMap {
        let (generated, original) = (Utf16Index::new(generated), Utf16Index::new(original));
        let mut mappings: Vec<_> = tokens
            .filter_map(|(from, to)| {
                Some(Mapping { generated: generated.position(from)?, original: original.position(to)? })
            })
            .collect();
        mappings.sort_by_key(|mapping| mapping.generated);
        SourceMap { mappings }
    }

    /// Where the token at `position` starts in the original text. Columns are UTF-8 bytes, both in and out.
    ///
    /// Code that the transform made up maps to the token before it on its line, or else the one after.
    /// A line with nothing of the user's on it gives `None`.
    pub fn original(&self, position: Position) -> Option<Position> {
        let (before, after) =
            self.mappings.split_at(self.mappings.partition_point(|m| m.generated <= position));
        let mut nearest = before.last().into_iter().chain(after.first());
        nearest.find(|mapping| mapping.generated.line == position.line).map(|mapping| mapping.original)
    }
}

/// Converts a [`Utf16Position`] without rescanning its line, which may be a whole minified file.
struct Utf16Index {
    lines: Lines,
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
        let to_units = |offset| {
            let (run_units, run_offset) = runs[runs.partition_point(|run| run.1 <= offset) - 1];
            run_units + (offset - run_offset)
        };
        let line_starts = line_starts(text, &['\n', '\r', '\u{2028}', '\u{2029}']).map(to_units).collect();
        Utf16Index { lines: Lines::new(text), line_starts, runs }
    }

    fn position(&self, (line, column): Utf16Position) -> Option<Position> {
        let units = self.line_starts.get(line as usize)? + column as usize;
        let (run_units, run_offset) = self.runs[self.runs.partition_point(|run| run.0 <= units) - 1];
        Some(self.lines.position(run_offset + (units - run_units)))
    }
}
