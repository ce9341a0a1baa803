use crate::{Position, Text, edits::Moves, text::Utf16Position};

/// Maps positions in generated code to the user's text.
#[derive(Clone, Debug)]
pub struct SourceMap {
    /// Sorted by the generated position. `None` if the text was only edited.
    mappings: Option<Vec<Mapping>>,
    /// What edits then did to the generated code.
    moves: Moves,
}

#[derive(Clone, Copy, Debug)]
struct Mapping {
    generated: Position,
    original: Position,
}

impl SourceMap {
    /// Each token is a position in `generated` and the matching one in `original`.
    pub(crate) fn new(
        generated: &str,
        original: &str,
        tokens: impl Iterator<Item = (Utf16Position, Utf16Position)>,
    ) -> SourceMap {
        let (generated, original) = (Text::new(generated), Text::new(original));
        let mut mappings: Vec<_> = tokens
            .filter_map(|(from, to)| {
                Some(Mapping { generated: generated.position(from)?, original: original.position(to)? })
            })
            .collect();
        mappings.sort_by_key(|mapping| mapping.generated);
        SourceMap { mappings: Some(mappings), moves: Moves::default() }
    }

    pub(crate) fn after(earlier: Option<SourceMap>, moves: Moves) -> SourceMap {
        SourceMap { mappings: earlier.and_then(|map| map.mappings), moves }
    }

    /// Where the token at `position` starts in the original text. Columns are UTF-8 bytes, both in and out.
    ///
    /// Code that the transform made up maps to the token before it on its line, or else the one after.
    /// A line with nothing of the user's on it gives `None`.
    pub fn original(&self, position: Position) -> Option<Position> {
        let position = self.moves.undo(position);
        let Some(mappings) = &self.mappings else { return Some(position) };
        let (before, after) = mappings.split_at(mappings.partition_point(|m| m.generated <= position));
        let mut nearest = before.last().into_iter().chain(after.first());
        nearest.find(|mapping| mapping.generated.line == position.line).map(|mapping| mapping.original)
    }

    /// The memory that it takes, in bytes.
    pub fn size(&self) -> usize {
        self.mappings.as_deref().map_or(0, size_of_val) + self.moves.size()
    }
}
