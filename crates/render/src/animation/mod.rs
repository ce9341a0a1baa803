//! The style side of transitions and animations. Their timing is the caller's, and Stylo's own never run.
//!
//! Style is first calculated with no animation: the *base* styles. [`Mirror::take_style_changes`] compares those with the
//! last ones. Only when something is to be read does [`Mirror::animate`] put the animated values into the cascade.

mod cascade;
mod changes;
mod easing;
mod keyframes;
mod values;

use std::{collections::BTreeMap, rc::Rc};

pub use blitz_dom::animation::Part;
use blitz_dom::{
    NodeId as BlitzId, RestyleHint,
    animation::{Overlay, PartStyles},
};
use cascade::Cascade;
pub use changes::{AnimationRule, StyleChange};
use dom::NodeId;
pub use easing::Easing;
pub use keyframes::{Keyframe, Keyframes, Values, is_animatable};
pub use style::values::specified::{AnimationDirection as Direction, AnimationFillMode as Fill};
use style::{
    properties::{Importance, PropertyDeclarationBlock},
    servo_arc::Arc,
};
pub use values::{Composite, Property, Style, TransitionRule, Value};

use crate::Mirror;

/// One effect at one moment.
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

#[derive(Default, PartialEq)]
struct Shown {
    animations: Vec<Value>,
    transitions: Vec<Value>,
}

#[derive(Default)]
pub(crate) struct Animated {
    /// For each element whose base styles have changed since the last style change event, what they were then.
    before: BTreeMap<BlitzId, PartStyles>,
    shown: BTreeMap<(BlitzId, Part), Shown>,
    revision: u64,
}

impl Mirror {
    /// Shows these effects and no others. They are in composite order, and style is up to date.
    pub fn animate(&mut self, samples: &[Sample]) {
        let mut shown = BTreeMap::<_, Shown>::new();
        for sample in samples {
            self.with_cascade(sample.element, sample.part, |id, cascade| {
                let Shown { animations, transitions } = shown.entry((id, sample.part)).or_default();
                cascade.add(sample, if sample.is_transition { transitions } else { animations });
                transitions.retain(|value| !animations.iter().any(|other| other.0.id() == value.0.id()));
            });
        }
        if self.show(shown) {
            self.recalculate_style();
            self.blitz_mut().restyled.clear();
        }
    }

    /// Grows with each update of style, which takes the animated values out.
    pub fn base_style_revision(&self) -> u64 {
        self.animated.revision
    }

    /// Whether neither the element nor an ancestor has `display: none`.
    pub fn is_displayed(&self, element: NodeId) -> bool {
        self.with_element(element, |node| Some(!node.primary_styles()?.clone_display().is_none()))
            == Some(true)
    }

    /// Comes before base styles are calculated.
    pub(crate) fn withdraw_animations(&mut self) {
        self.animated.revision += 1;
        self.show(BTreeMap::new());
    }

    /// Returns whether anything is to be restyled.
    fn show(&mut self, shown: BTreeMap<(BlitzId, Part), Shown>) -> bool {
        let old = std::mem::replace(&mut self.animated.shown, shown);
        let (shown, mut blitz) = (&self.animated.shown, self.blitz.borrow_mut());
        let lock = blitz.guard().clone();
        let block = |values: &[Value]| {
            let mut block = PropertyDeclarationBlock::new();
            values.iter().for_each(|value| _ = block.push(value.0.uncompute(), Importance::Normal));
            (!values.is_empty()).then(|| Arc::new(lock.wrap(block)))
        };
        let gone = old.keys().filter(|key| !shown.contains_key(key)).map(|key| (key, Overlay::default()));
        let new = shown.iter().filter(|(key, values)| old.get(key) != Some(values)).map(|(key, values)| {
            (key, Overlay { animations: block(&values.animations), transitions: block(&values.transitions) })
        });
        let mut has_changed = false;
        for (&(id, part), overlay) in gone.chain(new) {
            let Some(node) = blitz.nodes.get_mut(id) else { continue };
            node.extras.animation.set_overlay(part, overlay);
            node.set_restyle_hint(RestyleHint::RESTYLE_SELF);
            has_changed = true;
        }
        has_changed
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
