//! Rewriting parts of a text, so that each place in the result can be traced back.

use oxc_span::Span;

use crate::position::{Lines, Position};

/// Replacements that do not overlap.
#[derive(Default)]
pub(crate) struct Edits(Vec<(Span, String)>);

impl Edits {
    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.0.push((span, text.into()));
    }

    /// It is a comment only at the very start of a text.
    pub fn remove_hashbang(&mut self, text: &str) {
        if text.starts_with("#!") {
            self.replace(Span::new(0, 2), "//");
        }
    }
}

/// Builds a text from pieces of `input`, in any order, and new text between them.
pub(crate) struct Writer<'a> {
    input: &'a str,
    edits: Vec<(Span, String)>,
    output: String,
    /// Offsets in the output and in the input, and whether the piece is a copy.
    pieces: Vec<(usize, usize, bool)>,
}

impl<'a> Writer<'a> {
    pub fn new(input: &'a str, Edits(mut edits): Edits) -> Self {
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        Self { input, edits, output: String::with_capacity(input.len() + 1024), pieces: Vec::new() }
    }

    /// New text, which stands for the input at `offset`.
    pub fn write(&mut self, offset: u32, text: &str) {
        self.pieces.push((self.output.len(), offset as usize, false));
        self.output.push_str(text);
    }

    /// A part of the input, with the edits that lie in it.
    pub fn copy(&mut self, part: Span) {
        let mut from = part.start;
        for index in self.edits.partition_point(|(span, _)| span.start < part.start)..self.edits.len() {
            let span = self.edits[index].0;
            if span.start >= part.end {
                break;
            }
            if span.start >= from && span.end <= part.end {
                self.copy_verbatim(from, span.start);
                let text = std::mem::take(&mut self.edits[index].1);
                self.write(span.start, &text);
                from = span.end;
            }
        }
        self.copy_verbatim(from, part.end);
    }

    fn copy_verbatim(&mut self, start: u32, end: u32) {
        self.pieces.push((self.output.len(), start as usize, true));
        self.output.push_str(&self.input[start as usize..end as usize]);
    }

    pub fn finish(self) -> (String, Moves) {
        let (to, from) = (Lines::new(&self.output), Lines::new(self.input));
        let place =
            |(output, input, is_copy)| Move { to: to.position(output), from: from.position(input), is_copy };
        let moves = self.pieces.into_iter().map(place).collect();
        (self.output, Moves(moves))
    }
}

/// Where each piece of a rewritten text came from, in the order of that text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Moves(Vec<Move>);

#[derive(Clone, Copy, Debug)]
struct Move {
    to: Position,
    from: Position,
    is_copy: bool,
}

impl Moves {
    pub fn undo(&self, position: Position) -> Position {
        match self.0[..self.0.partition_point(|piece| piece.to <= position)].last() {
            None => position,
            Some(Move { from, is_copy: false, .. }) => *from,
            Some(Move { to, from, .. }) if to.line == position.line => {
                Position { line: from.line, column: from.column + (position.column - to.column) }
            }
            Some(Move { to, from, .. }) => {
                Position { line: from.line + (position.line - to.line), ..position }
            }
        }
    }

    pub fn size(&self) -> usize {
        size_of_val(self.0.as_slice())
    }
}

/// As a JavaScript string literal.
pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
