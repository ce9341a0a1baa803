/// A place in a text. Both numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// A line ends at LF, CRLF or a lone CR.
    pub line: u32,
    /// Counted in UTF-8 bytes, as QuickJS-ng does, in generated and original text alike.
    pub column: u32,
}

/// Finds the [`Position`] of a byte offset.
pub(crate) struct Lines {
    starts: Vec<usize>,
}

impl Lines {
    pub(crate) fn new(text: &str) -> Lines {
        Lines { starts: line_starts(text, &['\n', '\r']).collect() }
    }

    pub(crate) fn start(&self, line: u32) -> Option<usize> {
        self.starts.get(line.checked_sub(1)? as usize).copied()
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset);
        Position { line: line as u32, column: (offset - self.starts[line - 1]) as u32 + 1 }
    }
}

/// The byte offset at which each line starts. CRLF is one break.
pub(crate) fn line_starts(text: &str, breaks: &[char]) -> impl Iterator<Item = usize> {
    let breaks = text.match_indices(breaks).filter(|&(offset, _)| !text[offset..].starts_with("\r\n"));
    std::iter::once(0).chain(breaks.map(|(offset, found)| offset + found.len()))
}
