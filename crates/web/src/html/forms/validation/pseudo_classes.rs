//! `:invalid` and its kin, brought up to date only when a selector is about to ask for them.
//! <https://html.spec.whatwg.org/#selector-valid>

use std::cell::Cell;

use dom::{ElementState as State, NodeId, local_name};
use engine::Result;

use super::validity::{Faults, faults_of, will_validate};
use crate::{
    agent::agent,
    dom::nodes::{Node, with_tree, with_tree_mut, wrap_all},
    html::forms::{InputType, association, form_owner, input, is_text_control, shown_text, tag},
};

/// The root and the tree's version at the last refresh, unless a control has changed since.
#[derive(Default)]
struct Refreshed(Cell<Option<(NodeId, u64)>>);

/// <https://html.spec.whatwg.org/#user-validity>
#[derive(Default)]
struct HasInteracted(Cell<bool>);

engine::trace!(HasInteracted {});

/// Something about a control has changed that the tree doesn't hold, such as its value.
pub fn note_change(control: &Node) {
    with_tree_mut(|tree| tree.note(control.id, dom::Change::DATA));
    invalidate();
}

pub fn invalidate() {
    agent().state::<Refreshed>().0.take();
}

pub fn set_interacted(control: &Node, has_interacted: bool) {
    control.state::<HasInteracted>().0.set(has_interacted);
    note_change(control);
}

fn states_of(control: &Node) -> Result<State> {
    let mut states = State::empty();
    let has_placeholder = control.has_attribute(&local_name!("placeholder")) && is_text_control(control);
    states.set(State::PLACEHOLDER_SHOWN, has_placeholder && shown_text(control).is_empty());
    if !with_tree(|tree| will_validate(tree, control.id)) {
        return Ok(states);
    }
    let faults = faults_of(control)?;
    states |= if faults.is_empty() { State::VALID } else { State::INVALID };
    if control.existing_state::<HasInteracted>().is_some_and(|interacted| interacted.0.get()) {
        states |= if faults.is_empty() { State::USER_VALID } else { State::USER_INVALID };
    }
    let bounds =
        InputType::of_element(control).filter(|kind| kind.is_numeric()).map(|_| input::bounds_of(control));
    if bounds.is_some_and(|bounds| bounds.min.or(bounds.max).is_some()) {
        let is_out = faults.intersects(Faults::RANGE_UNDERFLOW | Faults::RANGE_OVERFLOW);
        states |= if is_out { State::OUT_OF_RANGE } else { State::IN_RANGE };
    }
    Ok(states)
}

#[inline]
fn asks_for_states(selector: &str) -> bool {
    let names_one = |selector: String| {
        ["valid", "-range", ":placeholder-shown"].iter().any(|name| selector.contains(name))
    };
    selector.contains(':') && names_one(selector.to_ascii_lowercase())
}

/// Comes before matching the selector in the tree of `scope`.
#[inline]
pub fn refresh_states(scope: NodeId, selector: &str) -> Result<()> {
    if asks_for_states(selector) { refresh_all_states(scope) } else { Ok(()) }
}

/// The same for matching one element. A page that asks each field whether it is `:invalid` must not validate all each time.
#[inline]
pub fn refresh_own_states(element: &Node, selector: &str) -> Result<()> {
    if !asks_for_states(selector) {
        return Ok(());
    }
    let looks_further =
        selector.contains(|character: char| character.is_whitespace() || ">+~(".contains(character));
    if looks_further || !with_tree(|tree| association::is_submittable(tree, element.id)) {
        return refresh_all_states(element.id);
    }
    states_of(element).map(|states| set(element.id, states))
}

fn set(node: NodeId, states: State) {
    let all = State::VALID | State::INVALID | State::USER_VALID | State::USER_INVALID;
    let all = all | State::IN_RANGE | State::OUT_OF_RANGE | State::PLACEHOLDER_SHOWN;
    with_tree_mut(|tree| {
        tree.set_state(node, all - states, false);
        tree.set_state(node, states, true);
    });
}

pub fn refresh_all_states(scope: NodeId) -> Result<()> {
    let now = with_tree(|tree| (tree.shadow_including_root(scope), tree.version()));
    if agent().state::<Refreshed>().0.replace(Some(now)) == Some(now) {
        return Ok(());
    }
    let is_group = |node| with_tree(|tree| matches!(tag(tree, node), "form" | "fieldset"));
    let elements = with_tree(|tree| {
        let nodes = tree.shadow_including_inclusive_descendants(now.0);
        wrap_all(nodes.filter(|&node| is_group(node) || association::is_submittable(tree, node)))
    })?;
    let mut invalid = Vec::new();
    for element in &elements {
        let states = if is_group(element.id) { State::VALID } else { states_of(element)? };
        set(element.id, states);
        invalid.extend(states.contains(State::INVALID).then_some(element.id));
    }
    for control in invalid {
        let groups: Vec<_> = with_tree(|tree| {
            let fieldsets = tree.inclusive_ancestors(control).filter(|&node| tag(tree, node) == "fieldset");
            fieldsets.chain(form_owner(tree, control)).collect()
        });
        groups.into_iter().for_each(|group| set(group, State::INVALID));
    }
    Ok(())
}
