//! The style side of transitions and animations. Their timing is the caller's, and Stylo's own never run.
//!
//! Style is first calculated with no animation: the *base* styles. [`Mirror::take_style_changes`] compares those with the
//! last ones. Only when something is to be read does [`Mirror::animate`] put the animated values into the cascade.

mod cascade;
mod changes;
mod easing;
mod keyframes;
mod overlays;
mod values;

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

pub use blitz_dom::animation::Part;
use blitz_dom::{NodeId as BlitzId, animation::PartStyles};
use cascade::Cascade;
pub use changes::{AnimationRule, StyleChange};
use dom::NodeId;
pub use easing::Easing;
pub use keyframes::{Keyframe, Keyframes, Values, is_animatable};
pub use style::values::specified::{AnimationDirection as Direction, AnimationFillMode as Fill};
pub use values::{Composite, Property, Style, TransitionRule, Value};

use crate::Mirror;

/// One effect at one moment.
#[derive(Clone)]
pub struct Sample {
    pub element: NodeId,
    pub part: Part,
    pub keyframes: Rc<Keyframes>,
    pub composite: Composite,
    pub progress: f64,
    /// <https://drafts.csswg.org/css-easing/#before-flag>
    pub is_before: bool,
    /// Transitions override `!important`, and animations don't.
    pub is_transition: bool,
}

#[derive(Default)]
pub(crate) struct Animated {
    /// For each element whose base styles have changed since the last style change event, what they were then.
    before: BTreeMap<BlitzId, PartStyles>,
    shown: BTreeMap<(BlitzId, Part), overlays::Shown>,
    /// The nodes that are new, or whose values have been taken out, since they were last put in. `None` before that.
    bare: Option<BTreeSet<NodeId>>,
    revision: u64,
}

impl Animated {
    pub fn note_bare(&mut self, node: NodeId) {
        self.bare.iter_mut().for_each(|bare| _ = bare.insert(node));
    }
}

impl Mirror {
    /// The nodes that need [`animate`](Self::animate) again even if no animation has changed. `None` stands for all.
    pub fn take_bare_nodes(&mut self) -> Option<BTreeSet<NodeId>> {
        self.animated.bare.take()
    }

    /// Grows with each update of style, which may take animated values out.
    pub fn base_style_revision(&self) -> u64 {
        self.animated.revision
    }

    /// Whether neither the element nor an ancestor has `display: none` or is folded away.
    pub fn is_displayed(&self, element: NodeId) -> bool {
        self.with_element(element, |node| {
            Some(!node.primary_styles()?.clone_display().is_none() && !node.is_folded_away())
        }) == Some(true)
    }

    fn with_cascade<R>(
        &self,
        element: NodeId,
        part: Part,
        read: impl FnOnce(BlitzId, Cascade) -> R,
    ) -> Option<R> {
        let (blitz, id) = (self.blitz(), self.blitz_id(element)?);
        Some(read(id, Cascade::of(&blitz, id, part)?))
    }

    /// The values that effects on one target come to, lowest effect first.
    pub fn combine(&self, samples: &[Sample]) -> Vec<Value> {
        let mut stack = Vec::new();
        for sample in samples {
            self.with_cascade(sample.element, sample.part, |_, cascade| cascade.add(sample, &mut stack));
        }
        stack
    }

    /// What `getKeyframes` gives for a CSS animation.
    pub fn computed_keyframes(
        &self,
        element: NodeId,
        part: Part,
        keyframes: &Keyframes,
    ) -> Option<Vec<Keyframe>> {
        self.with_cascade(element, part, |_, cascade| cascade.computed(keyframes))
    }
}
