//! <https://dom.spec.whatwg.org/#traversal>

mod node_iterator;
mod tree_walker;

use std::{cell::Cell, slice};

use dom::DomError;
use engine::{Interface, Members, Native, Obj, Object, Opt, Result, This, interface};
pub use node_iterator::will_remove;

use super::nodes::{Node, OrThrow, ThisDocument};
use crate::html::scripting::{Callback, call_user_operation};

pub const EXPOSED: &[&Interface] = &[&NODE_FILTER, &node_iterator::NODE_ITERATOR, &tree_walker::TREE_WALKER];

const ACCEPT: u16 = 1;
const REJECT: u16 = 2;
const SKIP: u16 = 3;

/// What iterators and walkers share.
struct Traverser {
    root: Obj<Node>,
    what_to_show: u32,
    filter: Option<Callback>,
    is_active: Cell<bool>,
}

engine::trace!(Traverser { root, filter });

impl Native for Traverser {
    engine::parts!();
}

impl Traverser {
    fn new(root: Obj<Node>, what_to_show: Option<u32>, filter: Option<Option<Object>>) -> Self {
        let filter = filter.flatten().map(|Object(filter)| Callback::new(filter));
        Self { root, what_to_show: what_to_show.unwrap_or(u32::MAX), filter, is_active: Cell::new(false) }
    }

    /// <https://dom.spec.whatwg.org/#concept-node-filter>
    fn filter(&self, node: &Obj<Node>) -> Result<u16> {
        if self.is_active.get() {
            return Err(DomError::InvalidState("Filter function can't be recursive.")).or_throw();
        }
        if self.what_to_show & (1 << (node.node_type - 1)) == 0 {
            return Ok(SKIP);
        }
        let Some(filter) = &self.filter else { return Ok(ACCEPT) };
        self.is_active.set(true);
        let arguments = slice::from_ref(node.as_value());
        let verdict = filter.enter("NodeFilter", |filter| {
            call_user_operation(filter, "acceptNode", &engine::Value::UNDEFINED, arguments)?.to()
        });
        self.is_active.set(false);
        verdict
    }

    fn define(members: &mut Members) {
        members.getter("root", |this: This<Self>| this.root.clone());
        members.getter("whatToShow", |this: This<Self>| this.what_to_show);
        members.getter("filter", |this: This<Self>| this.filter.as_ref().map(|filter| filter.value.clone()));
    }
}

pub(super) fn define_on_document(members: &mut Members) {
    members.method("createNodeIterator", |_: ThisDocument, root, Opt(what_to_show), Opt(filter)| {
        node_iterator::create(Traverser::new(root, what_to_show, filter))
    });
    members.method("createTreeWalker", |_: ThisDocument, root, Opt(what_to_show), Opt(filter)| {
        tree_walker::create(Traverser::new(root, what_to_show, filter))
    });
}

interface!(NODE_FILTER: "NodeFilter", |members| {
    for (name, value) in [("FILTER_ACCEPT", ACCEPT), ("FILTER_REJECT", REJECT), ("FILTER_SKIP", SKIP)] {
        members.constant(name, value);
    }
    members.constant("SHOW_ALL", u32::MAX);
    let names = "SHOW_ELEMENT SHOW_ATTRIBUTE SHOW_TEXT SHOW_CDATA_SECTION SHOW_ENTITY_REFERENCE SHOW_ENTITY \
        SHOW_PROCESSING_INSTRUCTION SHOW_COMMENT SHOW_DOCUMENT SHOW_DOCUMENT_TYPE SHOW_DOCUMENT_FRAGMENT SHOW_NOTATION";
    names.split(' ').enumerate().for_each(|(bit, name)| members.constant(name, 1 << bit));
});
