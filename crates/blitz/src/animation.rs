//! Puts our animated values into the cascade, and keeps Stylo's own transitions and animations out of it.

use smallvec::SmallVec;
use style::{
    animation::AnimationState,
    context::{CascadeInputs, StyleContext},
    data::ElementData,
    properties::{ComputedValues, PropertyDeclarationBlock},
    rule_tree::{CascadeLevel, CascadeOrigin},
    selector_parser::PseudoElement,
    servo_arc::Arc,
    shared_lock::Locked,
    style_resolver::{PseudoElementResolution, StyleResolverForElement},
    stylesheets::layer_rule::LayerOrder,
    stylist::RuleInclusion,
    traversal::recalc_style_at,
};

use crate::{ALL_DAMAGE, Node, RestyleHint, stylo::RecalcStyle};

/// How often one element is styled in a row.
const MOST_PASSES: u32 = 4;

/// An element, or one of its pseudo-elements that can be animated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Element,
    Before,
    After,
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Element, Self::Before, Self::After];

    pub fn pseudo_element(self) -> Option<PseudoElement> {
        [None, Some(PseudoElement::Before), Some(PseudoElement::After)][self as usize]
    }

    pub fn selector(self) -> &'static str {
        ["", "::before", "::after"][self as usize]
    }
}

pub type PartStyles = [Option<Arc<ComputedValues>>; 3];

/// The declarations at two levels of the cascade.
#[derive(Default)]
pub struct Overlay {
    pub animations: Option<Arc<Locked<PropertyDeclarationBlock>>>,
    pub transitions: Option<Arc<Locked<PropertyDeclarationBlock>>>,
}

#[derive(Default)]
pub struct Animated {
    /// The styles as they were last calculated with no overlay anywhere.
    pub base: PartStyles,
    pub(crate) overlays: Option<Box<[Overlay; 3]>>,
}

impl Animated {
    pub fn set_overlay(&mut self, part: Part, overlay: Overlay) {
        self.overlays.get_or_insert_default()[part as usize] = overlay;
        self.overlays
            .take_if(|all| all.iter().all(|one| one.animations.is_none() && one.transitions.is_none()));
    }

    pub(crate) fn overlay(&self, part: Part) -> Option<&Overlay> {
        Some(&self.overlays.as_ref()?[part as usize])
    }
}

impl Node {
    pub fn part_styles(&self) -> PartStyles {
        let Some(data) = self.try_stylo_element_data().and_then(|data| data.get()) else {
            return Default::default();
        };
        Part::ALL.map(|part| match part.pseudo_element() {
            Some(pseudo) => data.styles.pseudos.get(&pseudo).cloned(),
            None => data.styles.primary.clone(),
        })
    }
}

/// Stylo has no switch for its animations. So whatever it starts is ended at once, and the element is styled again,
/// before its children can inherit anything. Returns whether it has a new style.
pub(crate) fn restyle<'dom>(
    traversal: &RecalcStyle,
    context: &mut StyleContext<&'dom Node>,
    element: &'dom Node,
    data: &mut ElementData,
    note_child: impl FnMut(&'dom Node),
) -> bool {
    let old = data.styles.primary.clone();
    let mut children = SmallVec::<[&Node; 16]>::new();
    for pass in 1..=MOST_PASSES {
        if pass == MOST_PASSES {
            replace_styles(context, element, data);
        }
        let mut noted = SmallVec::new();
        recalc_style_at(traversal, context, element, data, |child| noted.push(child));
        // A later pass notes either no child or all that are waiting.
        if !noted.is_empty() || data.styles.is_display_none() {
            children = noted;
        }
        if !end_stylos_animations(context) {
            break;
        }
        // The element must not find itself there.
        context.thread_local.sharing_cache.clear();
        data.hint.insert(RestyleHint::RESTYLE_SELF);
    }
    children.into_iter().for_each(note_child);
    [Part::Before, Part::After]
        .into_iter()
        .for_each(|part| _ = overlay_pseudo_element(context, element, data, part));
    old.as_ref().map(Arc::heap_ptr) != data.styles.primary.as_ref().map(Arc::heap_ptr)
}

/// Taking away Stylo's values is a change that can start it again, as when they include `display`. After this there is none.
fn replace_styles<'dom>(context: &mut StyleContext<&'dom Node>, element: &'dom Node, data: &mut ElementData) {
    let (rules, pseudos) = (RuleInclusion::All, PseudoElementResolution::IfApplicable);
    data.set_styles(
        StyleResolverForElement::new(element, context, rules, pseudos).resolve_style_with_default_parents(),
    );
    data.hint.insert(RestyleHint::restyle_subtree());
    data.damage |= ALL_DAMAGE;
}

/// Whether there were any. One that is still listed as ended is not started again.
fn end_stylos_animations(context: &StyleContext<&Node>) -> bool {
    let (mut sets, mut found) = (context.shared.animations.sets.write(), false);
    for set in sets.values_mut() {
        found |= set.animations.iter().any(|animation| animation.state != AnimationState::Canceled);
        found |= set.transitions.iter().any(|transition| transition.state != AnimationState::Finished);
        set.animations.iter_mut().for_each(|animation| animation.state = AnimationState::Canceled);
        set.transitions.iter_mut().for_each(|transition| transition.state = AnimationState::Finished);
    }
    if !found {
        sets.clear();
    }
    found
}

/// Stylo asks only elements for their overlays.
fn overlay_pseudo_element<'dom>(
    context: &mut StyleContext<&'dom Node>,
    element: &'dom Node,
    data: &mut ElementData,
    part: Part,
) -> Option<()> {
    let (overlay, pseudo) = (element.extras.animation.overlay(part)?, part.pseudo_element()?);
    let style = data.styles.pseudos.get(&pseudo)?;
    let (tree, mut rules) = (context.shared.stylist.rule_tree(), style.rules().clone());
    for (origin, block) in
        [(CascadeOrigin::Animations, &overlay.animations), (CascadeOrigin::Transitions, &overlay.transitions)]
    {
        let (level, block) = (CascadeLevel::new(origin), block.as_ref().map(Arc::borrow_arc));
        let updated = tree.update_rule_at_level(
            level,
            LayerOrder::root(),
            block,
            &rules,
            &context.shared.guards,
            &mut false,
        );
        rules = updated.unwrap_or(rules);
    }
    if rules != *style.rules() {
        let inputs = CascadeInputs { rules: Some(rules), ..CascadeInputs::new_from_style(style) };
        let style = StyleResolverForElement::new(
            element,
            context,
            RuleInclusion::All,
            PseudoElementResolution::IfApplicable,
        )
        .cascade_style_and_visited_for_pseudo_with_default_parents(
            inputs,
            &pseudo,
            &data.share_primary_style(),
        );
        data.styles.pseudos.set(&pseudo, style.0);
    }
    Some(())
}
