//! <https://dom.spec.whatwg.org/#mutation-observers>

mod delivery;
mod observer;
mod record;

pub use delivery::signal_slot_change;
use dom::NodeId;
use engine::{Interface, Obj, Result};
use observer::{Observer, Options, Registrations};
use record::{Change, Record};

use super::nodes::{attributes::AttributeChange, existing_wrapper, with_tree, wrap, wrap_all};
use crate::{agent::agent, recorder::rendering};

pub const EXPOSED: &[&Interface] = &[&observer::MUTATION_OBSERVER, &record::MUTATION_RECORD];

pub struct ChildList<'a> {
    pub added: &'a [NodeId],
    pub removed: &'a [NodeId],
    pub previous: Option<NodeId>,
    pub next: Option<NodeId>,
}

/// Visits the registrations that cover `target`.
fn for_each_registration(target: NodeId, mut visit: impl FnMut(&observer::Registration)) {
    if agent().state::<delivery::Pending>().observers_made.get() == 0 {
        return;
    }
    with_tree(|tree| {
        for node in tree.inclusive_ancestors(target).filter_map(existing_wrapper) {
            let Some(Registrations(list)) = node.existing_state() else { continue };
            list.borrow()
                .iter()
                .filter(|entry| entry.options.subtree || node.id == target)
                .for_each(&mut visit);
        }
    });
}

/// `interest` says whether a registration wants the record, and if so whether with the old value.
/// <https://dom.spec.whatwg.org/#queue-a-mutation-record>
#[inline]
fn queue(
    target: NodeId,
    interest: impl Fn(&Options) -> Option<bool>,
    describe: impl Fn(bool) -> Result<Change>,
) -> Result<()> {
    let mut interested: Vec<(Obj<Observer>, bool)> = Vec::new();
    for_each_registration(target, |entry| {
        let Some(wants_old) = interest(&entry.options) else { return };
        match interested.iter_mut().find(|(observer, _)| *observer == entry.observer) {
            Some((_, already)) => *already |= wants_old,
            None => interested.push((entry.observer.clone(), wants_old)),
        }
    });
    for (observer, wants_old) in interested {
        let record = Record::new(wrap(target)?, describe(wants_old)?);
        observer.records.borrow_mut().push(record);
        delivery::activate(&observer)?;
    }
    Ok(())
}

pub fn children_changed(
    parent: NodeId,
    list @ ChildList { added, removed, previous, next }: ChildList,
) -> Result<()> {
    if added.is_empty() && removed.is_empty() {
        return Ok(());
    }
    rendering::children_changed(parent, &list);
    queue(
        parent,
        |options| options.child_list.then_some(false),
        |_| {
            Ok(Change {
                added: wrap_all(added.iter().copied())?,
                removed: wrap_all(removed.iter().copied())?,
                previous: previous.map(wrap).transpose()?,
                next: next.map(wrap).transpose()?,
                ..Change::of_type("childList")
            })
        },
    )
}

pub fn attribute_changed(element: NodeId, change: &AttributeChange) -> Result<()> {
    rendering::attribute_changed(element, change);
    let interest = |options: &Options| {
        let passes = options.filter.as_ref().is_none_or(|names| names.iter().any(|name| change.is(name)));
        (options.attributes && passes).then_some(options.attribute_old_value)
    };
    queue(element, interest, |wants_old| {
        let old_value = change.old.filter(|_| wants_old).map(Box::from);
        Ok(Change { attribute: Some(change.name.clone()), old_value, ..Change::of_type("attributes") })
    })
}

pub fn will_change_data(node: NodeId) -> Result<()> {
    queue(
        node,
        |options| options.character_data.then_some(options.character_data_old_value),
        |wants_old| {
            let old_value = with_tree(|tree| tree.character_data(node).filter(|_| wants_old).map(Box::from));
            Ok(Change { old_value, ..Change::of_type("characterData") })
        },
    )
}

/// Keeps a removed subtree observed until the next delivery. <https://dom.spec.whatwg.org/#transient-registered-observer>
pub fn removed(old_parent: NodeId, node: NodeId) -> Result<()> {
    let mut inherited = Vec::new();
    for_each_registration(old_parent, |entry| inherited.extend(entry.options.subtree.then(|| entry.clone())));
    inherited.into_iter().try_for_each(|entry| {
        // Unlike the standard, Chromium schedules a delivery for this alone.
        delivery::activate(&entry.observer)?;
        entry.add_transiently(wrap(node)?);
        Ok(())
    })
}
