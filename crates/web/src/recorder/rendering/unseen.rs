//! Which changes were taken back or replaced before a frame, and were meant to be seen.
//!
//! Pages do much that nobody is meant to see, and none of this is reported: clearing or hiding before filling in,
//! building the same content twice, changing something to measure it, and saying "wait" for a reply that came at once.

use std::time::Duration;

use dom::NodeId;
use event_loop::{TaskSource, Time};
use protocol::Unseen;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Blame, changes::is_on_screen};
use crate::dom::nodes::with_tree;

/// With no frame for this long, the page was frozen with the change in it.
const LASTING: Duration = Duration::from_millis(50);

/// One thing about a node that a user can see.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Aspect {
    /// All that an element holds.
    Content,
    /// That the node is there, among others.
    Presence,
    Attribute(&'static str),
    Class(String),
    Property(String),
}

pub struct Change {
    pub node: NodeId,
    pub aspect: Aspect,
    /// The element that has gained or lost content.
    pub container: Option<NodeId>,
    /// Empty for nothing.
    pub old: String,
    pub new: String,
    /// Words for it, unless it only hides or clears.
    pub what: Option<String>,
    pub is_plain_text: bool,
}

struct Pending {
    /// Its `old` is what the last frame showed.
    change: Change,
    blame: Blame,
    time: Time,
    /// Since when the aspect has been other than it is shown.
    since: Time,
    tasks: u64,
    waits: u64,
    measurements: u64,
}

struct Lost {
    change: Change,
    callers: u64,
    unseen: Unseen,
    is_lasting: bool,
}

#[derive(Default)]
struct Record {
    /// A frame has shown some change that was made from here.
    was_seen: bool,
    has_lasted: bool,
    longest: Option<Unseen>,
}

#[derive(Default)]
pub struct Ledger {
    pending: FxHashMap<(NodeId, Aspect), Pending>,
    lost: Vec<Lost>,
    /// By [`Blame::callers`].
    records: FxHashMap<u64, Record>,
    has_shown: bool,
    tasks: u64,
    waits: u64,
    measurements: u64,
}

impl Ledger {
    /// A task that waited for the network, a worker or the user might have come after many frames.
    pub fn task_started(&mut self, source: TaskSource) {
        self.tasks += 1;
        self.waits += u64::from(!matches!(source, TaskSource::Timer | TaskSource::Rendering));
    }

    pub fn was_measured(&mut self) {
        self.measurements += 1;
    }

    pub fn is_pending(&self, node: NodeId, aspect: Aspect) -> bool {
        self.pending.contains_key(&(node, aspect))
    }

    pub fn add(&mut self, mut change: Change, blame: Blame, time: Time) {
        if change.old == change.new {
            return;
        }
        let (key, mut since) = ((change.node, change.aspect.clone()), time);
        if let Some(earlier) = self.pending.remove(&key) {
            change.old.clone_from(&earlier.change.old);
            since = if earlier.waits == self.waits { earlier.since } else { time };
            self.lose(earlier, &change, blame, time);
        }
        if change.old != change.new {
            let Self { tasks, waits, measurements, .. } = *self;
            self.pending.insert(key, Pending { change, blame, time, since, tasks, waits, measurements });
        }
    }

    fn lose(&mut self, mut earlier: Pending, by: &Change, blame: Blame, time: Time) {
        let hides = by.aspect == Aspect::Property("display".into()) && by.what.is_none();
        let (was_undone, is_lasting) = (by.new == by.old || hides, time - earlier.since >= LASTING);
        let is_next_tick = earlier.blame.site == blame.site && earlier.tasks != self.tasks;
        let is_new_text = earlier.change.is_plain_text && by.is_plain_text && self.has_shown && !is_next_tick;
        let is_plain = earlier.measurements == self.measurements && !earlier.blame.is_in_library;
        let is_meant = earlier.waits == self.waits && (is_lasting || is_plain && (was_undone || is_new_text));
        let place = || by.container.or_else(|| with_tree(|tree| tree.parent_element(by.node)));
        if let Some(what) =
            earlier.change.what.take().filter(|_| is_meant && place().is_none_or(is_on_screen))
        {
            let (made, ended) = ((earlier.blame.site, earlier.time), (blame.site, time));
            let unseen = Unseen { what, made, ended, was_undone, count: 1 };
            self.lost.push(Lost {
                change: earlier.change,
                callers: earlier.blame.callers,
                unseen,
                is_lasting,
            });
        }
    }

    /// A frame shows all that is pending.
    pub fn show(&mut self) {
        self.has_shown = true;
        let (mut contents, mut filled, mut values) =
            (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
        for (key, Pending { change, blame, .. }) in std::mem::take(&mut self.pending) {
            self.records.entry(blame.callers).or_default().was_seen = true;
            match change.container.filter(|_| !change.new.is_empty()) {
                Some(container) => _ = (filled.insert(container), contents.insert(change.new)),
                None => _ = values.insert((key, change.new)),
            }
        }
        for Lost { change, callers, mut unseen, is_lasting } in self.lost.drain(..) {
            let is_rebuilt = change.container.is_some_and(|container| {
                contents.contains(&change.new)
                    || !is_lasting && !change.is_plain_text && filled.contains(&container)
            });
            if is_rebuilt || values.contains(&((change.node, change.aspect), change.new)) {
                continue;
            }
            let record = self.records.entry(callers).or_default();
            record.has_lasted |= is_lasting;
            let life = |unseen: &Unseen| unseen.ended.1 - unseen.made.1;
            if let Some(other) = record.longest.take() {
                unseen = Unseen {
                    count: other.count + 1,
                    ..if life(&unseen) > life(&other) { unseen } else { other }
                };
            }
            record.longest = Some(unseen);
        }
    }

    /// In the order they were made.
    pub fn finish(self) -> Vec<Unseen> {
        let records = self.records.into_values().filter(|record| record.has_lasted || !record.was_seen);
        let mut list: Vec<_> = records.filter_map(|record| record.longest).collect();
        list.sort_by(|a, b| (a.made.1, a.made.0, &a.what).cmp(&(b.made.1, b.made.0, &b.what)));
        list
    }
}
