//! <https://dom.spec.whatwg.org/#interface-mutationrecord>

use std::cell::OnceCell;

use dom::QualName;
use engine::{IntoJs, Obj, Result, This, interface, native};

use crate::dom::{collections::Collection, nodes::Node};

#[derive(Default)]
pub(super) struct Change {
    pub record_type: &'static str,
    pub added: Vec<Obj<Node>>,
    pub removed: Vec<Obj<Node>>,
    pub previous: Option<Obj<Node>>,
    pub next: Option<Obj<Node>>,
    pub attribute: Option<QualName>,
    pub old_value: Option<Box<str>>,
}

engine::trace!(Change { added, removed, previous, next });

impl Change {
    pub fn of_type(record_type: &'static str) -> Self {
        Self { record_type, ..Self::default() }
    }
}

pub(super) struct Record {
    target: Obj<Node>,
    change: Change,
    added_list: OnceCell<Obj<Collection>>,
    removed_list: OnceCell<Obj<Collection>>,
}

native!(Record: MUTATION_RECORD, trace { target, change, added_list, removed_list });

impl Record {
    pub fn new(target: Obj<Node>, change: Change) -> Self {
        Self { target, change, added_list: OnceCell::new(), removed_list: OnceCell::new() }
    }
}

fn same_list(list: &OnceCell<Obj<Collection>>, nodes: &[Obj<Node>]) -> Result<Obj<Collection>> {
    match list.get() {
        Some(list) => Ok(list.clone()),
        None => Collection::fixed(nodes.to_vec()).map(|made| list.get_or_init(|| made).clone()),
    }
}

interface!(pub(super) MUTATION_RECORD: "MutationRecord", |members| {
    members.getter("type", |this: This<Record>| this.change.record_type);
    members.getter("target", |this: This<Record>| this.target.clone());
    members.getter("addedNodes", |this: This<Record>| same_list(&this.added_list, &this.change.added));
    members.getter("removedNodes", |this: This<Record>| same_list(&this.removed_list, &this.change.removed));
    members.getter("previousSibling", |this: This<Record>| this.change.previous.clone());
    members.getter("nextSibling", |this: This<Record>| this.change.next.clone());
    members.getter("attributeName", |this: This<Record>| this.change.attribute.as_ref().map(|name| &*name.local).into_js());
    members.getter("attributeNamespace", |this: This<Record>| {
        this.change.attribute.as_ref().map(|name| &*name.ns).filter(|namespace| !namespace.is_empty()).into_js()
    });
    members.getter("oldValue", |this: This<Record>| this.change.old_value.as_deref().into_js());
});
