//! Comparing how a page ends with how it should, word by word, leaving out the words that vary anyway.

use std::{collections::BTreeSet, ops::Range};

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The undisturbed page.
pub struct Expected {
    text: String,
    /// For each word.
    varies: Vec<bool>,
    /// For the gap before each word and after the last: words come and go there.
    grows: Vec<bool>,
}

#[derive(Clone, Debug)]
pub struct Difference {
    /// The first lines that differ, as they should be and as they are.
    pub expected: Vec<String>,
    pub actual: Vec<String>,
    /// All the lines of the undisturbed page that differ.
    pub lines: Vec<usize>,
    /// What differs, as runs of letters and digits and as single other characters, in lower case.
    pub words: BTreeSet<String>,
}

/// The words, and the line of each.
fn split(text: &str) -> (Vec<&str>, Vec<usize>) {
    text.lines()
        .enumerate()
        .flat_map(|(line, text)| text.split_whitespace().map(move |word| (word, line)))
        .unzip()
}

fn tokens(word: &str) -> impl Iterator<Item = String> {
    let runs = word.split(|character: char| !character.is_alphanumeric()).filter(|run| !run.is_empty());
    runs.chain(word.matches(|character: char| !character.is_alphanumeric())).map(str::to_lowercase)
}

/// The word with each of its numbers as `0`.
fn shape(word: &&str) -> Vec<char> {
    let mut shape: Vec<_> =
        word.chars().map(|character| if character.is_numeric() { '0' } else { character }).collect();
    shape.dedup_by(|a, b| (*a, *b) == ('0', '0'));
    shape
}

/// Words are paired by their shape, or else a time or a count that recurs by chance would pair the wrong lines.
fn changes(old: &[&str], new: &[&str]) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + use<> {
    let [old_shapes, new_shapes] = [old, new].map(|words| words.iter().map(shape).collect::<Vec<_>>());
    let mut changes = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old_shapes, &new_shapes) {
        match operation.as_tag_tuple() {
            (DiffTag::Equal, was, is) => changes
                .extend(was.zip(is).filter(|&(a, b)| old[a] != new[b]).map(|(a, b)| (a..a + 1, b..b + 1))),
            (_, was, is) => changes.push((was, is)),
        }
    }
    changes.into_iter()
}

/// The lines that a range of words is on. An empty range takes the line that it splits, if any.
fn lines_of(lines: &[usize], words: &Range<usize>) -> Range<usize> {
    let (before, first) =
        (words.start.checked_sub(1).map(|word| lines[word]), lines.get(words.start).copied());
    match first {
        Some(first) if !words.is_empty() => first..lines[words.end - 1] + 1,
        Some(first) if before == Some(first) => first..first + 1,
        _ => before.map_or(0..0, |before| before + 1..before + 1),
    }
}

impl Expected {
    pub fn new(text: &str) -> Self {
        let count = text.split_whitespace().count();
        Self { text: text.into(), varies: vec![false; count], grows: vec![false; count + 1] }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Masks what differs in another undisturbed run; with `numbers_only`, just the words that have a digit.
    pub fn allow(&mut self, variant: &str, numbers_only: bool) {
        let (old, new) = (split(&self.text).0, split(variant).0);
        for (was, is) in changes(&old, &new) {
            let is_number = |word: &&str| word.contains(char::is_numeric);
            if !numbers_only
                || (old[was.clone()].iter().any(is_number) && new[is.clone()].iter().any(is_number))
            {
                self.varies[was.clone()].fill(true);
                if was.len() != is.len() {
                    self.grows[was.start..=was.end].fill(true);
                }
            }
        }
    }

    pub fn compare(&self, text: &str) -> Option<Difference> {
        if text == self.text {
            return None;
        }
        let ((old, old_lines), (new, new_lines)) = (split(&self.text), split(text));
        let is_allowed = |(was, is): &(Range<usize>, Range<usize>)| {
            let may_resize = was.len() == is.len() || self.grows[was.start..=was.end].contains(&true);
            may_resize && !self.varies[was.clone()].contains(&false)
        };
        let unexplained: Vec<_> = changes(&old, &new).filter(|change| !is_allowed(change)).collect();
        let (first, last) = (unexplained.first()?, unexplained.last()?);
        let show = |text: &str, lines: Range<usize>| {
            text.lines()
                .take(lines.end)
                .skip(lines.start)
                .filter(|line| !line.trim().is_empty())
                .map(|line| line.trim().to_owned())
                .collect()
        };
        let touched = |(was, _): &(Range<usize>, _)| {
            Some(lines_of(&old_lines, was)).map(|lines| lines.start..lines.end.max(lines.start + 1))
        };
        Some(Difference {
            expected: show(&self.text, lines_of(&old_lines, &(first.0.start..last.0.end))),
            actual: show(text, lines_of(&new_lines, &(first.1.start..last.1.end))),
            lines: unexplained.iter().filter_map(touched).flatten().collect(),
            words: unexplained
                .iter()
                .flat_map(|(was, is)| old[was.clone()].iter().chain(&new[is.clone()]))
                .flat_map(|word| tokens(word))
                .collect(),
        })
    }
}
