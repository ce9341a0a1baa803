//! Which of two writes by different tabs is the later, so that all tabs come to hold the same.

use std::{hash::Hash, time::Duration};

use event_loop::Time;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::agent::agent;

/// The time of a write, and its tab.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Stamp(Time, usize);

/// The latest write of each key.
pub(super) struct Stamps<K> {
    by_key: FxHashMap<K, Stamp>,
    /// Of the keys that are not listed.
    cleared: Stamp,
    latest: Time,
}

impl<K> Default for Stamps<K> {
    fn default() -> Self {
        Self { by_key: FxHashMap::default(), cleared: Stamp::default(), latest: Time::default() }
    }
}

impl<K: Eq + Hash> Stamps<K> {
    /// For a write of this tab's. It is later than all that it has heard of, even if the tabs' real clocks differ.
    pub fn next(&self) -> Stamp {
        let agent = agent();
        Stamp(agent.now().max(self.latest + Duration::from_nanos(1)), agent.tab.job.tab)
    }

    pub fn is_outdated_by(&self, key: &K, stamp: Stamp) -> bool {
        *self.by_key.get(key).unwrap_or(&self.cleared) < stamp
    }

    /// Returns whether the write is the key's latest.
    pub fn write(&mut self, key: K, stamp: Stamp) -> bool {
        self.latest = self.latest.max(stamp.0);
        let is_latest = self.is_outdated_by(&key, stamp);
        self.by_key.extend(is_latest.then_some((key, stamp)));
        is_latest
    }

    pub fn write_here(&mut self, key: K) -> Stamp {
        let stamp = self.next();
        self.write(key, stamp);
        stamp
    }

    /// A write of every key.
    pub fn clear(&mut self, stamp: Stamp) {
        (self.latest, self.cleared) = (self.latest.max(stamp.0), self.cleared.max(stamp));
        self.by_key.retain(|_, written| *written > stamp);
    }
}
