//! Finding one run's console lines in another.

use std::hash::{BuildHasher, Hash};

use event_loop::Time;
use protocol::trace::MarkKind;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::Graph;

/// A line is the same line if it has the same call site, cause and occurrence. It also is if it is the only one with
/// its call site and its text, which is how a reader tells.
pub struct Matching<'a> {
    base: &'a Graph,
    other: &'a Graph,
    by_cause: Vec<Option<usize>>,
    by_text: Vec<Option<usize>>,
    /// The same, where the call printed the same texts in both runs. Otherwise an equal text may be a coincidence.
    reshuffled: Vec<Option<usize>>,
    /// When the callbacks that printed the base run's lines ran in the other.
    spans: FxHashMap<u64, Time>,
}

/// The lines that have a key to themselves.
fn index<'a, K: Hash + Eq>(
    graph: &'a Graph,
    key: impl Fn(&'a Graph, usize) -> Option<K>,
) -> FxHashMap<K, Option<usize>> {
    let mut lines = FxHashMap::default();
    for line in 0..graph.lines.len() {
        key(graph, line)
            .into_iter()
            .for_each(|key| _ = lines.entry(key).and_modify(|only| *only = None).or_insert(Some(line)));
    }
    lines
}

fn pair_up<'a, K: Hash + Eq>(
    base: &'a Graph,
    other: &'a Graph,
    key: impl Fn(&'a Graph, usize) -> Option<K>,
) -> Vec<Option<usize>> {
    let (ours, theirs) = (index(base, &key), index(other, &key));
    (0..base.lines.len())
        .map(|line| key(base, line).and_then(|key| ours[&key].and(*theirs.get(&key)?)))
        .collect()
}

fn text_of(graph: &Graph, line: usize) -> Option<(u64, &str)> {
    let MarkKind::Line { callers } = graph.moments[graph.lines[line].moment?].kind else { return None };
    Some((callers, &graph.lines[line].console.text))
}

/// For each call site, a hash of its texts that ignores their order.
fn texts_by_caller(graph: &Graph) -> FxHashMap<u64, u64> {
    let mut sums = FxHashMap::<u64, u64>::default();
    for (callers, text) in (0..graph.lines.len()).filter_map(|line| text_of(graph, line)) {
        let sum = sums.entry(callers).or_default();
        *sum = sum.wrapping_add(FxBuildHasher.hash_one(text));
    }
    sums
}

impl<'a> Matching<'a> {
    pub fn new(base: &'a Graph, other: &'a Graph) -> Self {
        let moment =
            |graph: &'a Graph, line: usize| graph.lines[line].moment.map(|moment| &graph.moments[moment]);
        let by_cause = pair_up(base, other, |graph, line| Some(moment(graph, line)?.identity));
        let by_text = pair_up(base, other, text_of);
        let (ours, theirs) = (texts_by_caller(base), texts_by_caller(other));
        let is_reshuffle =
            |line| text_of(base, line).is_some_and(|(callers, _)| ours.get(&callers) == theirs.get(&callers));
        let reshuffled =
            by_text.iter().enumerate().map(|(line, found)| found.filter(|_| is_reshuffle(line))).collect();
        let wanted: FxHashSet<_> = (0..base.lines.len())
            .filter_map(|line| Some(base.spans[base.point_of(line)?.span].identity))
            .collect();
        let spans = other
            .spans
            .iter()
            .filter(|span| wanted.contains(&span.identity))
            .map(|span| (span.identity, span.start))
            .collect();
        Self { base, other, by_cause, by_text, reshuffled, spans }
    }

    /// Where a line of the base run is in the other.
    pub fn find(&self, line: usize) -> Option<usize> {
        self.by_cause[line].or(self.by_text[line])
    }

    /// Whether the other run printed this line without having got to the one before it.
    pub fn flips(&self, line: usize) -> bool {
        let is_reversed = |lines: &[Option<usize>]| {
            lines[line - 1].zip(lines[line]).is_some_and(|(first, second)| first > second)
        };
        let is_skipped = || {
            let (second, first) = (self.find(line)?, self.base.point_of(line - 1)?);
            // The callback may have run, and have printed something else.
            let ran_at = self.spans.get(&self.base.spans[first.span].identity);
            Some(
                self.find(line - 1).is_none()
                    && ran_at.is_none_or(|time| time.as_millis() > self.other.lines[second].console.time_ms),
            )
        };
        is_reversed(&self.by_cause) || is_reversed(&self.reshuffled) || is_skipped() == Some(true)
    }
}
