//! Comparing how a page ends with how it should, word by word, leaving out the words that vary anyway.

use std::ops::Range;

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
}

/// The words, and the line of each.
fn split(text: &str) -> (Vec<&str>, Vec<usize>) {
    text.lines()
        .enumerate()
        .flat_map(|(line, text)| text.split_whitespace().map(move |word| (word, line)))
        .unzip()
}

fn changes(old: &[&str], new: &[&str]) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + use<> {
    let operations =
        capture_diff_slices(Algorithm::Myers, old, new).into_iter().map(|operation| operation.as_tag_tuple());
    operations.filter(|(tag, ..)| *tag != DiffTag::Equal).map(|(_, old, new)| (old, new))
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
        })
    }
}
