//! The animations that may have an effect, by their targets, so that a change to one need not visit them all.

use std::collections::{BTreeMap, BTreeSet};

use dom::NodeId;
use engine::Obj;

use super::animation::Animation;

/// Past this many, the changes are no quicker to go through than everything.
const MOST_CHANGES: usize = 4096;

/// It may also hold some that have ceased to be relevant.
#[derive(Default)]
pub struct Relevant {
    /// By serial number, with the target that each is filed under.
    all: BTreeMap<u32, (Obj<Animation>, Option<NodeId>)>,
    by_target: BTreeSet<(NodeId, u32)>,
    /// The targets whose animations have changed of late, and how many came before them.
    changes: Vec<NodeId>,
    forgotten: usize,
}

impl Relevant {
    /// Call it after each change to the animation.
    pub fn insert(&mut self, animation: &Obj<Animation>) {
        self.remove(animation);
        let target = animation.effect().and_then(|effect| Some(effect.target.borrow().as_ref()?.id));
        self.all.insert(animation.serial, (animation.clone(), target));
        if let Some(target) = target {
            self.by_target.insert((target, animation.serial));
            self.note_change(target);
        }
    }

    pub fn remove(&mut self, animation: &Animation) {
        if let Some((_, Some(target))) = self.all.remove(&animation.serial) {
            self.by_target.remove(&(target, animation.serial));
            self.note_change(target);
        }
    }

    /// Oldest first.
    pub fn all(&self) -> Vec<Obj<Animation>> {
        self.all.values().map(|(animation, _)| animation.clone()).collect()
    }

    /// Those of each element and its pseudo-elements, oldest first.
    pub fn on(&self, elements: impl IntoIterator<Item = NodeId>) -> Vec<Obj<Animation>> {
        let filed = elements.into_iter().flat_map(|id| self.by_target.range((id, 0)..=(id, u32::MAX)));
        filed.map(|(_, serial)| self.all[serial].0.clone()).collect()
    }

    pub fn note_change(&mut self, target: NodeId) {
        if self.changes.len() == MOST_CHANGES {
            self.note_change_to_all();
        }
        self.changes.push(target);
    }

    pub fn note_change_to_all(&mut self) {
        self.forgotten = self.change_count() + 1;
        self.changes.clear();
    }

    pub fn change_count(&self) -> usize {
        self.forgotten + self.changes.len()
    }

    /// `None` stands for all targets.
    pub fn changed_since(&self, count: usize) -> Option<&[NodeId]> {
        self.changes.get(count.checked_sub(self.forgotten)?..)
    }
}
