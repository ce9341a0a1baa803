//! Putting animated values into the cascade, and taking them out where a base style is needed.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use blitz_dom::{NodeId as BlitzId, RestyleHint, animation::Overlay};
use dom::NodeId;
use style::{
    properties::{Importance, LonghandId, PropertyDeclarationBlock},
    servo_arc::Arc,
};

use super::{Part, Sample, Value};
use crate::Mirror;

/// What is in the cascade of one element or pseudo-element, and where it came from.
#[derive(Default)]
pub(super) struct Shown {
    samples: Vec<Sample>,
    animations: Vec<Value>,
    transitions: Vec<Value>,
    reaches_descendants: bool,
}

impl Shown {
    fn new(samples: Vec<Sample>, animations: Vec<Value>, transitions: Vec<Value>) -> Self {
        let mut longhands = animations.iter().chain(&transitions).map(|value| value.0.id().as_longhand());
        let reaches_descendants =
            longhands.any(|id| id.is_none_or(|id| id.inherited() || id == LonghandId::Display));
        Self { samples, animations, transitions, reaches_descendants }
    }
}

impl PartialEq for Sample {
    fn eq(&self, other: &Self) -> bool {
        let state = |one: &Self| (one.composite, one.progress, one.is_before, one.is_transition);
        Rc::ptr_eq(&self.keyframes, &other.keyframes) && state(self) == state(other)
    }
}

/// Each round of style and layout settles one more level of containers that are inside each other.
const MAX_CONTAINER_DEPTH: usize = 32;

impl Mirror {
    /// Shows these effects and no others, on `only` these elements or else on all. They are in composite order, and style
    /// is up to date.
    pub fn animate(&mut self, samples: Vec<Sample>, only: Option<&BTreeSet<NodeId>>) {
        let mut stacks = BTreeMap::<_, Vec<_>>::new();
        for sample in samples {
            self.blitz_id(sample.element)
                .inspect(|&id| stacks.entry((id, sample.part)).or_default().push(sample.clone()));
        }
        let mut ended = match only {
            Some(elements) => self.shown_on(elements.iter().filter_map(|&element| self.blitz_id(element))),
            None => self.animated.shown.keys().copied().collect(),
        };
        ended.retain(|target| !stacks.contains_key(target));
        let mut has_changed = self.withdraw(&ended);
        self.animated.bare = Some(BTreeSet::new());
        for (target, samples) in stacks {
            if self.animated.shown.get(&target).is_some_and(|old| old.samples == samples) {
                continue;
            }
            let (transitions, animations): (Vec<_>, Vec<_>) =
                samples.iter().cloned().partition(|one| one.is_transition);
            let (animations, mut transitions) = (self.combine(&animations), self.combine(&transitions));
            // In Chromium an animation hides a transition of the same property.
            transitions.retain(|value| !animations.iter().any(|other| other.0.id() == value.0.id()));
            let old = self.animated.shown.get(&target);
            let shown = Shown::new(samples, animations, transitions);
            if old
                .is_none_or(|old| old.animations != shown.animations || old.transitions != shown.transitions)
            {
                self.set_overlay(target, &shown);
                has_changed = true;
            }
            self.animated.shown.insert(target, shown);
        }
        if has_changed {
            self.recalculate_style();
            self.blitz_mut().restyled.clear();
        }
    }

    fn set_overlay(&self, (id, part): (BlitzId, Part), shown: &Shown) {
        let mut blitz = self.blitz_mut();
        let block = |values: &[Value]| {
            let mut block = PropertyDeclarationBlock::new();
            values.iter().for_each(|value| _ = block.push(value.0.uncompute(), Importance::Normal));
            (!values.is_empty()).then(|| Arc::new(blitz.guard().wrap(block)))
        };
        let overlay =
            Overlay { animations: block(&shown.animations), transitions: block(&shown.transitions) };
        if let Some(node) = blitz.nodes.get_mut(id) {
            node.extras.animation.set_overlay(part, overlay);
            node.set_restyle_hint(RestyleHint::RESTYLE_SELF);
        }
    }

    fn shown_on(&self, elements: impl Iterator<Item = BlitzId>) -> Vec<(BlitzId, Part)> {
        let targets = elements.flat_map(|id| Part::ALL.map(|part| (id, part)));
        targets.filter(|target| self.animated.shown.contains_key(target)).collect()
    }

    /// Returns whether there were any.
    fn withdraw(&mut self, targets: &[(BlitzId, Part)]) -> bool {
        for &target in targets {
            self.animated.shown.remove(&target);
            self.set_overlay(target, &Shown::default());
            self.dom_id(target.0).inspect(|&element| self.animated.note_bare(element));
        }
        !targets.is_empty()
    }

    /// Recalculates style, so that each element that is restyled has no animated value, of its own or inherited. The
    /// others keep theirs, or each read of style after a change would cost as much as all animations together.
    pub(crate) fn recalculate_base_styles(&mut self) {
        self.animated.revision += 1;
        let blitz = self.blitz.clone();
        let has_heirs = |id| {
            let nodes = &blitz.borrow().nodes;
            nodes.get(id).is_none_or(|node| node.children.iter().any(|&child| nodes[child].is_element()))
        };
        let inherited =
            self.animated.shown.iter().filter(|((id, _), shown)| shown.reaches_descendants && has_heirs(*id));
        self.withdraw(&inherited.map(|(&target, _)| target).collect::<Vec<_>>());
        let mut container_rounds = 0..MAX_CONTAINER_DEPTH;
        loop {
            self.recalculate_style();
            let restyled = self.shown_on(
                blitz.borrow().restyled.iter().copied().filter(|_| !self.animated.shown.is_empty()),
            );
            if !(self.withdraw(&restyled) || container_rounds.next().is_some() && self.follow_containers()) {
                return self.keep_base_styles();
            }
        }
    }
}
