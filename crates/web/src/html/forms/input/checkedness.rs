//! Checkboxes and radio buttons. <https://html.spec.whatwg.org/#concept-fe-checked>

use std::cell::{Cell, RefCell};

use dom::{ElementState, NodeId, Tree, local_name};
use engine::{Obj, Result, WeakObj};
use rustc_hash::FxHashMap;

use super::{InputType, type_of};
use crate::{
    agent::{agent, spend},
    dom::nodes::{Node, find, with_tree, with_tree_mut},
    html::forms::{VISIT_COST, form_owner, text_control::announce_change, validation::pseudo_classes},
};

#[derive(Default)]
struct Checkedness {
    /// <https://html.spec.whatwg.org/#concept-input-checked-dirty>
    is_dirty: Cell<bool>,
    /// What a click that is being dispatched found.
    before_click: RefCell<Option<BeforeClick>>,
}

struct BeforeClick {
    was_checked: bool,
    was_indeterminate: bool,
    checked_radio: Option<Obj<Node>>,
}

engine::trace!(Checkedness { before_click });
engine::trace!(BeforeClick { checked_radio });

/// The radio buttons of the last tree that was asked about, so that validating a form takes one walk.
#[derive(Default)]
struct Radios {
    /// Its root, and the version of its outline.
    of: Option<(NodeId, u64)>,
    by_name: FxHashMap<Box<str>, Vec<NodeId>>,
}

/// In tree order; empty unless `radio` is one. <https://html.spec.whatwg.org/#radio-button-group>
pub fn radio_group(tree: &Tree, radio: NodeId) -> Vec<NodeId> {
    let is_radio = |node| InputType::of(tree, node) == Some(InputType::Radio);
    let name_of = |node| tree.attribute(node, &local_name!("name")).filter(|name| !name.is_empty());
    let Some(name) = name_of(radio).filter(|_| is_radio(radio)) else {
        return Vec::from_iter(is_radio(radio).then_some(radio));
    };
    let (root, radios) = (tree.root(radio), agent().state::<RefCell<Radios>>());
    let Radios { of, by_name } = &mut *radios.borrow_mut();
    if of.replace((root, tree.outline_version())) != *of {
        by_name.clear();
        for node in tree.inclusive_descendants(root).inspect(|_| spend(VISIT_COST)) {
            if let Some(name) = name_of(node).filter(|_| is_radio(node)) {
                by_name.entry(name.into()).or_default().push(node);
            }
        }
    }
    let (owner, namesakes) = (form_owner(tree, radio), by_name.get(name).into_iter().flatten().copied());
    namesakes.inspect(|_| spend(VISIT_COST)).filter(|&node| form_owner(tree, node) == owner).collect()
}

/// An input of any type has a checkedness, which it keeps when its type changes.
pub fn is_checked(input: &Node) -> bool {
    with_tree(|tree| {
        tree.has_state(input.id, ElementState::CHECKED)
            || (!tree.has_state(input.id, ElementState::UNCHECKED)
                && tree.has_attribute(input.id, &local_name!("checked")))
    })
}

fn store(input: NodeId, checked: Option<bool>) {
    with_tree_mut(|tree| tree.set_checked(input, checked));
    pseudo_classes::invalidate();
}

/// The radio buttons that may be checked, by name, so that checking one needs no walk through the page.
#[derive(Default)]
struct CheckedRadios(RefCell<FxHashMap<String, Vec<WeakObj<Node>>>>);

/// Follows whatever may have brought a checked radio button into a group.
pub fn uncheck_others(input: &Obj<Node>) -> Result<()> {
    let is_checked_radio = |input: &Obj<Node>| type_of(input) == InputType::Radio && is_checked(input);
    let name_of = |input: &Obj<Node>| input.attribute(&local_name!("name")).filter(|name| !name.is_empty());
    let Some(name) = Some(input).filter(|input| is_checked_radio(input)).and_then(name_of) else {
        return Ok(());
    };
    let place_of = |radio: &Node| with_tree(|tree| (tree.root(radio.id), form_owner(tree, radio.id)));
    let (place, checked) = (place_of(input), agent().state::<CheckedRadios>());
    let mut checked = checked.0.borrow_mut();
    let namesakes = checked.entry(name.clone()).or_default();
    namesakes.retain(|other| {
        let is_rival = |other: &Obj<Node>| {
            other != input && is_checked_radio(other) && name_of(other).as_ref() == Some(&name)
        };
        match other.upgrade().filter(is_rival) {
            Some(rival) if place_of(&rival) == place => store(rival.id, Some(false)),
            rival => return rival.is_some(),
        }
        false
    });
    namesakes.push(input.downgrade());
    Ok(())
}

pub fn set_checked(input: &Obj<Node>, checked: bool) -> Result<()> {
    input.state::<Checkedness>().is_dirty.set(true);
    store(input.id, Some(checked));
    uncheck_others(input)
}

fn is_dirty(input: &Node) -> bool {
    input.existing_state::<Checkedness>().is_some_and(|state| state.is_dirty.get())
}

pub fn follow_attribute(input: &Obj<Node>) -> Result<()> {
    if is_dirty(input) { Ok(()) } else { reset(input) }
}

pub fn reset(input: &Obj<Node>) -> Result<()> {
    input.existing_state::<Checkedness>().into_iter().for_each(|state| state.is_dirty.set(false));
    store(input.id, None);
    uncheck_others(input)
}

fn is_indeterminate(input: &Node) -> bool {
    with_tree(|tree| tree.has_state(input.id, ElementState::INDETERMINATE))
}

fn set_indeterminate(input: &Node, on: bool) {
    with_tree_mut(|tree| tree.set_state(input.id, ElementState::INDETERMINATE, on));
}

pub fn copy(original: &Node, copy: &Obj<Node>) -> Result<()> {
    if is_dirty(original) {
        copy.state::<Checkedness>().is_dirty.set(true);
        store(copy.id, Some(is_checked(original)));
    }
    set_indeterminate(copy, is_indeterminate(original));
    uncheck_others(copy)
}

/// Listeners of the click see the new state. <https://html.spec.whatwg.org/#the-input-element:legacy-pre-activation-behavior>
pub fn pre_activate(input: &Obj<Node>) -> Result<()> {
    let kind = type_of(input);
    if !kind.is_checkable() {
        return Ok(());
    }
    let checked_radio =
        find(|tree| radio_group(tree, input.id).into_iter().find(|&radio| tree.is_checked(radio)))?;
    let before = BeforeClick {
        was_checked: is_checked(input),
        was_indeterminate: is_indeterminate(input),
        checked_radio,
    };
    set_checked(input, kind == InputType::Radio || !before.was_checked)?;
    set_indeterminate(input, kind == InputType::Radio && before.was_indeterminate);
    input.state::<Checkedness>().before_click.replace(Some(before));
    Ok(())
}

pub fn cancel_activation(input: &Obj<Node>) -> Result<()> {
    let Some(before) = input.state::<Checkedness>().before_click.take() else { return Ok(()) };
    set_indeterminate(input, before.was_indeterminate);
    match before
        .checked_radio
        .filter(|radio| with_tree(|tree| radio_group(tree, input.id)).contains(&radio.id))
    {
        Some(radio) => set_checked(&radio, true),
        None => set_checked(input, before.was_checked),
    }
}

/// Chromium fires nothing if a listener has put the old state back.
pub fn activate(input: &Obj<Node>) -> Result<()> {
    let before = input.state::<Checkedness>().before_click.take();
    let has_changed = before.is_some_and(|before| before.was_checked != is_checked(input));
    if has_changed && input.is_connected() { announce_change(input) } else { Ok(()) }
}
