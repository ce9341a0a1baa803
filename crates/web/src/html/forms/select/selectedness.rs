//! Which options of a `select` are chosen. <https://html.spec.whatwg.org/#concept-option-selectedness>

use std::cell::Cell;

use dom::{NodeId, Tree, local_name};
use engine::{Obj, Result};

use crate::{
    agent::spend,
    dom::nodes::{Node, existing_wrapper, with_tree, with_tree_mut},
    html::{
        elements::{numbers::parse_integer, steps::Steps},
        forms::{VISIT_COST, tag, text_control::announce_change},
    },
};

/// <https://html.spec.whatwg.org/#concept-option-dirtiness>
#[derive(Default)]
struct IsDirty(Cell<bool>);

engine::trace!(IsDirty {});

pub static SELECT_STEPS: Steps = Steps {
    children_changed: Some(|select| {
        ensure_one_is_selected(select.id);
        Ok(())
    }),
    attribute_changed: Some(|select, change| {
        let was_redefined = change.is(&local_name!("multiple")) || change.is(&local_name!("size"));
        if was_redefined && change.old != change.new {
            normalize(select.id, true);
        }
        Ok(())
    }),
    cloned: Some(|_, copy| {
        normalize(copy.id, false);
        Ok(())
    }),
    ..Steps::NONE
};

pub static GROUP_STEPS: Steps = Steps {
    children_changed: Some(|group| {
        with_tree(|tree| select_of(tree, group.id)).into_iter().for_each(ensure_one_is_selected);
        Ok(())
    }),
    ..Steps::NONE
};

pub static OPTION_STEPS: Steps = Steps {
    inserted: Some(|option| {
        if with_tree(|tree| tree.is_checked(option.id)) {
            deselect_others(option.id);
        }
        Ok(())
    }),
    attribute_changed: Some(|option, change| {
        let is_dirty = option.existing_state::<IsDirty>().is_some_and(|dirty| dirty.0.get());
        let was_toggled = change.is(&local_name!("selected")) && change.old.is_some() != change.new.is_some();
        if was_toggled && !is_dirty {
            set_selectedness(option.id, change.new.is_some());
        }
        Ok(())
    }),
    ..Steps::NONE
};

/// <https://html.spec.whatwg.org/#concept-select-option-list>
pub fn options_of(tree: &Tree, select: NodeId) -> impl Iterator<Item = NodeId> {
    let next = move |&node: &NodeId| match tag(tree, node) {
        "select" | "datalist" | "hr" | "option" => tree.following_skipping_children(node, select),
        _ => tree.following(node, select),
    };
    std::iter::successors(tree.first_child(select), next)
        .inspect(|_| spend(VISIT_COST))
        .filter(|&node| tree.is_html(node, &local_name!("option")))
}

pub fn selected_options(tree: &Tree, select: NodeId) -> impl Iterator<Item = NodeId> {
    options_of(tree, select).filter(|&option| tree.is_checked(option))
}

/// <https://html.spec.whatwg.org/#option-element-nearest-ancestor-select>
pub fn select_of(tree: &Tree, node: NodeId) -> Option<NodeId> {
    let mut ancestors = tree.inclusive_ancestors(node).skip(1);
    let nearest = ancestors.find(|&node| matches!(tag(tree, node), "select" | "datalist" | "hr" | "option"));
    nearest.filter(|&node| tag(tree, node) == "select")
}

pub fn is_multiple(tree: &Tree, select: NodeId) -> bool {
    tree.has_attribute(select, &local_name!("multiple"))
}

pub fn is_drop_down(tree: &Tree, select: NodeId) -> bool {
    !is_multiple(tree, select)
        && tree.attribute(select, &local_name!("size")).and_then(parse_integer).is_none_or(|size| size <= 1)
}

pub fn store(option: NodeId, selected: bool) {
    with_tree_mut(|tree| tree.set_checked(option, Some(selected)));
}

/// Stops at the first selected option, so that filling a select one option at a time stays linear.
fn ensure_one_is_selected(select: NodeId) {
    let default = with_tree(|tree| {
        let lacks_one = is_drop_down(tree, select) && selected_options(tree, select).next().is_none();
        options_of(tree, select).take_while(|_| lacks_one).find(|&option| tree.disabled(option) != Some(true))
    });
    default.into_iter().for_each(|option| store(option, true));
}

fn deselect_others(option: NodeId) {
    let others: Vec<_> = with_tree(|tree| {
        let select = select_of(tree, option).filter(|&select| !is_multiple(tree, select));
        select
            .into_iter()
            .flat_map(|select| selected_options(tree, select))
            .filter(|&other| other != option)
            .collect()
    });
    others.into_iter().for_each(|other| store(other, false));
}

/// <https://html.spec.whatwg.org/#selectedness-setting-algorithm>
fn normalize(select: NodeId, keeps_first: bool) {
    let kept = with_tree(|tree| {
        selected_options(tree, select).reduce(|first, later| if keeps_first { first } else { later })
    });
    kept.map_or_else(|| ensure_one_is_selected(select), deselect_others);
}

fn set_selectedness(option: NodeId, selected: bool) {
    store(option, selected);
    if selected {
        deselect_others(option);
    } else if let Some(select) = with_tree(|tree| select_of(tree, option)) {
        ensure_one_is_selected(select);
    }
}

fn set_dirty(option: NodeId, is_dirty: bool) {
    existing_wrapper(option).into_iter().for_each(|option| option.state::<IsDirty>().0.set(is_dirty));
}

pub fn set_selected(option: &Node, selected: bool) {
    set_dirty(option.id, true);
    set_selectedness(option.id, selected);
}

/// Even a drop-down may be left with none.
pub fn select_only(select: NodeId, chosen: &[Obj<Node>]) {
    let selected: Vec<_> = with_tree(|tree| selected_options(tree, select).collect());
    selected.into_iter().for_each(|option| store(option, false));
    chosen.iter().for_each(|option| set_selected(option, true));
}

pub fn choose_as_user(select: &Obj<Node>, chosen: &[Obj<Node>]) -> Result<()> {
    select_only(select.id, chosen);
    announce_change(select)
}

pub fn reset(select: NodeId) {
    for option in with_tree(|tree| options_of(tree, select).collect::<Vec<_>>()) {
        set_dirty(option, false);
        with_tree_mut(|tree| tree.set_checked(option, None));
    }
    normalize(select, false);
}
