//! What a style change event did to the elements that may animate.
//! <https://drafts.csswg.org/css-transitions/#style-change-event>

use std::rc::Rc;

use blitz_dom::{BaseDocument, Node};
use style::{
    properties::ComputedValues,
    rule_tree::{RuleCascadeFlags, RuleTree},
    servo_arc::Arc,
    values::specified::AnimationPlayState,
};

use super::{
    Composite, Direction, Easing, Fill, Keyframes, Part, Style, cascade::Cascade, values::milliseconds,
};
use crate::Mirror;

pub struct StyleChange {
    pub element: dom::NodeId,
    pub part: Part,
    /// The starting style, if it was not rendered and has one.
    pub before: Option<Style>,
    /// `None` if it is inside something that is not displayed.
    pub after: Option<Style>,
    pub animations: Vec<AnimationRule>,
}

/// What the `animation-*` properties say of one name that has a `@keyframes` rule. Times are in milliseconds.
#[derive(Clone)]
pub struct AnimationRule {
    pub name: String,
    pub keyframes: Rc<Keyframes>,
    pub delay: f64,
    pub duration: f64,
    pub iterations: f64,
    pub direction: Direction,
    pub fill: Fill,
    pub composite: Composite,
    pub is_paused: bool,
}

fn animation_rules(document: &BaseDocument, node: &Node, style: &ComputedValues) -> Vec<AnimationRule> {
    let (ui, guard) = (style.get_ui(), document.guard().read());
    let rules = ui.animation_name_iter().enumerate().filter_map(|(index, name)| {
        let name = name.as_atom()?;
        let easing = Easing(ui.animation_timing_function_mod(index));
        let iterations = ui.animation_iteration_count_mod(index).0;
        Some(AnimationRule {
            keyframes: Keyframes::of_rule(document.stylist.lookup_keyframes(name, node)?, easing, &guard)
                .into(),
            name: name.to_string(),
            delay: milliseconds(ui.animation_delay_mod(index).seconds()),
            duration: milliseconds(ui.animation_duration_mod(index).seconds()),
            iterations: iterations.to_string().parse().unwrap_or(1.0),
            direction: ui.animation_direction_mod(index),
            fill: ui.animation_fill_mode_mod(index),
            composite: ui.animation_composition_mod(index).into(),
            is_paused: ui.animation_play_state_mod(index) == AnimationPlayState::Paused,
        })
    });
    rules.collect()
}

/// <https://drafts.csswg.org/css-transitions-2/#defining-before-change-style>
fn starting_style(
    document: &BaseDocument,
    node: &Node,
    part: Part,
    style: &ComputedValues,
) -> Option<Arc<ComputedValues>> {
    let rules = style.rules.as_ref().filter(|rules| RuleTree::has_starting_style(rules))?;
    let starting = Cascade::of(document, node.id, part)?.with_rules(rules, RuleCascadeFlags::STARTING_STYLE);
    Some(starting).filter(|starting| !starting.clone_display().is_none())
}

fn is_displayed(style: &Option<Arc<ComputedValues>>) -> bool {
    style.as_ref().is_some_and(|style| !style.clone_display().is_none())
}

impl Mirror {
    /// Keeps the styles that have just been calculated as the base styles.
    pub(super) fn keep_base_styles(&mut self) {
        let mut blitz = self.blitz.borrow_mut();
        let mut work = std::mem::take(&mut blitz.restyled);
        while let Some(id) = work.pop() {
            let Some(node) = blitz.nodes.get_mut(id) else { continue };
            // To animations, the content of a closed `details` has no style.
            let new = if node.is_folded_away() { Default::default() } else { node.part_styles() };
            let base = &mut node.extras.animation.base;
            let address = |style: &Option<Arc<ComputedValues>>| style.as_ref().map(Arc::heap_ptr);
            if new.iter().map(address).eq(base.iter().map(address)) {
                continue;
            }
            // Stylo drops the styles inside an element that is not displayed, without visiting them, and unfolding
            // restyles nothing.
            let has_flipped = is_displayed(&base[0]) != is_displayed(&new[0]);
            self.animated.before.entry(id).or_insert(std::mem::replace(base, new));
            let children = node.children.clone();
            work.extend(children.into_iter().filter(|&child| has_flipped && blitz.nodes[child].is_element()));
        }
        if self.animated.before.len() > 2 * self.size() {
            self.animated.before.retain(|&id, _| blitz.nodes.get(id).is_some());
        }
    }

    /// Takes the present base styles for those of the last style change event, in the elements that it `rendered`.
    pub fn assume_style_change_event(&mut self, rendered: impl Fn(dom::NodeId) -> bool) {
        let blitz = self.blitz.borrow();
        let styles = blitz.nodes.iter().filter(|(_, node)| node.is_element()).filter_map(|(id, node)| {
            Some((
                id,
                if rendered(self.dom_id(id)?) {
                    node.extras.animation.base.clone()
                } else {
                    Default::default()
                },
            ))
        });
        self.animated.before = styles.collect();
    }

    /// Makes this a style change event. It tells of the elements and pseudo-elements whose new style has a transition
    /// or an animation, and of those that `has_some` already.
    pub fn take_style_changes(&mut self, has_some: impl Fn(dom::NodeId, Part) -> bool) -> Vec<StyleChange> {
        let (changed, mut changes) = (std::mem::take(&mut self.animated.before), Vec::new());
        let blitz = self.blitz();
        for (id, styles) in changed {
            let Some((element, node)) = self.dom_id(id).zip(blitz.get_node(id)) else { continue };
            for ((part, before), after) in Part::ALL.into_iter().zip(styles).zip(&node.extras.animation.base)
            {
                let ui = after.as_ref().map(|style| style.get_ui());
                let (transitions, has_some) =
                    (ui.is_some_and(|ui| ui.specifies_transitions()), has_some(element, part));
                if !transitions && !has_some && !ui.is_some_and(|ui| ui.specifies_animations()) {
                    continue;
                }
                let appears = after.as_ref().filter(|_| transitions && !has_some && !is_displayed(&before));
                changes.push(StyleChange {
                    element,
                    part,
                    before: appears
                        .and_then(|style| starting_style(&blitz, node, part, style))
                        .or(before)
                        .map(Style),
                    after: after.clone().map(Style),
                    animations: after
                        .as_ref()
                        .map(|style| animation_rules(&blitz, node, style))
                        .unwrap_or_default(),
                });
            }
        }
        changes
    }
}
