//! Identities, by which a moment or a span is known again in another run.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::Builder;
use crate::graph::Point;

impl Builder {
    pub(super) fn identity_at(&self, point: Option<Point>) -> Option<u64> {
        point.map(|point| self.graph.spans[point.span].identity)
    }

    pub(super) fn identity_of(&self, moment: Option<usize>) -> Option<u64> {
        moment.map(|moment| self.graph.moments[moment].identity)
    }

    /// The identity of the next thing that fits the description.
    pub(super) fn next_identity(&mut self, description: impl Hash) -> u64 {
        let group = FxBuildHasher.hash_one(description);
        FxBuildHasher
            .hash_one((group, *self.occurrences.entry(group).and_modify(|count| *count += 1).or_default()))
    }
}
