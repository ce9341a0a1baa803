//! Changing attributes, with every side effect. <https://dom.spec.whatwg.org/#concept-element-attributes-change>

use std::time::Duration;

use dom::{LocalName, NodeId, QualName, local_name, names};
use engine::Result;

use super::{with_tree, with_tree_mut, wrapper};
use crate::{
    agent::spend,
    dom::{collections::upkeep, events, observers, shadow::slots},
    html::elements::{reactions, steps},
};

const CHANGE_COST: Duration = Duration::from_nanos(80);

pub struct AttributeChange<'a> {
    pub name: &'a QualName,
    pub old: Option<&'a str>,
    pub new: Option<&'a str>,
}

impl AttributeChange<'_> {
    /// Whether it is this attribute, in no namespace.
    pub fn is(&self, local: &LocalName) -> bool {
        self.name.local == *local && self.name.ns.is_empty()
    }
}

/// Sets an attribute in no namespace. <https://dom.spec.whatwg.org/#concept-element-attributes-set-value>
pub fn set(element: NodeId, name: LocalName, value: &str) -> Result<()> {
    set_qualified(element, names::plain(name), value)
}

pub fn set_qualified(element: NodeId, name: QualName, value: &str) -> Result<()> {
    let set = || with_tree_mut(|tree| tree.set_attribute(element, name.clone(), value.into()));
    let old = slots::around_attribute_change(element, &name, set)?;
    changed(element, &AttributeChange { name: &name, old: old.as_deref(), new: Some(value) })
}

/// Removes an attribute in no namespace, if it is there.
pub fn remove(element: NodeId, name: &LocalName) -> Result<()> {
    remove_at(element, with_tree(|tree| tree.find_attribute_ns(element, "", name)))
}

/// <https://dom.spec.whatwg.org/#concept-element-attributes-remove>
pub fn remove_at(element: NodeId, index: Option<usize>) -> Result<()> {
    let Some(name) = with_tree(|tree| Some(tree.attributes(element).get(index?)?.name.clone())) else {
        return Ok(());
    };
    let remove = || with_tree_mut(|tree| tree.remove_attribute(element, index?));
    let Some(removed) = slots::around_attribute_change(element, &name, remove)? else { return Ok(()) };
    removed.node.map_or(Ok(()), wrapper::moved)?;
    changed(element, &AttributeChange { name: &removed.name, old: Some(&removed.value), new: None })
}

/// <https://dom.spec.whatwg.org/#handle-attribute-changes>
pub(super) fn changed(element: NodeId, change: &AttributeChange) -> Result<()> {
    spend(CHANGE_COST);
    if change.is(&local_name!("class")) {
        with_tree(|tree| upkeep::class_changed(tree, element, change.old, change.new));
    }
    observers::attribute_changed(element, change)?;
    reactions::attribute_changed(element, change)?;
    run_steps(element, change)
}

fn run_steps(element: NodeId, change: &AttributeChange) -> Result<()> {
    events::attribute_changed(element, change)?;
    steps::attribute_changed(element, change)
}

/// Runs the attribute change steps for the attributes that a parser or a clone gave a new element.
pub fn announce_initial(element: NodeId) -> Result<()> {
    let attribute = |index: usize| {
        with_tree(|tree| tree.attributes(element).get(index).map(|a| (a.name.clone(), a.value.clone())))
    };
    (0..).map_while(attribute).try_for_each(|(name, value)| {
        run_steps(element, &AttributeChange { name: &name, old: None, new: Some(&value) })
    })
}
