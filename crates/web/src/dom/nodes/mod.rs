//! Nodes: the bindings over the arena of the `dom` crate. <https://dom.spec.whatwg.org/#nodes>
//!
//! | to | use |
//! | --- | --- |
//! | read the tree | [`with_tree`]; [`with_tree_mut`] for what has no side effects, such as `set_state`. Run no script inside. |
//! | hand a node to script | [`wrap`], or [`find`] with a lookup that may give nothing |
//! | take `this` | `This<Node>`, [`ThisElement`], [`ThisDocument`], or your own `receiver!(ThisInput: html "input")` |
//! | take an argument | `Obj<Node>`, [`ElementArgument`]; [`NullAsEmpty`] for `[LegacyNullToEmptyString]` |
//! | keep data on a node | [`Node::state`], for any `Default + Trace` type, and [`Node::same_object`] |
//! | reach a document | [`Node::document`], [`Node::info`], [`Node::window`], [`Node::global`], [`document_of`] |
//! | change the tree | [`mutation`], [`attributes`], [`character_data`], [`cloning`]; end the binding's parameters with `_: CeReactions` |
//! | react to a change | a row in `html::elements::steps` |
//! | make a live list | `dom::collections::Collection` |
//! | throw a `DomError` | [`OrThrow::or_throw`] |
//!
//! **A bare `NodeId` is good only until script next runs.** Across script, or in a task, hold the wrapper (or a
//! [`Pinned`]). See [`store`] for how nodes are freed.

pub(super) mod attr;
pub mod attributes;
pub mod character_data;
mod child_node;
pub mod cloning;
mod document;
mod document_info;
mod element;
mod factories;
mod implementation;
mod leaves;
pub mod mutation;
mod node;
mod parameters;
mod parent_node;
mod selectors;
pub mod store;
mod wrapper;

pub use document::{DOCUMENT, body_of, head_of};
pub use document_info::{DocumentInfo, create_window_document, document_of};
pub use element::{Adjacent, ELEMENT};
use engine::{Interface, Key, Members, Value, WellKnown};
use factories::{construct, lowercase};
pub use implementation::create_document;
pub use node::NODE;
pub(crate) use parameters::receiver;
pub use parameters::{ElementArgument, NullAsEmpty, OrThrow, ThisDocument, ThisElement, receive};
pub use parent_node::DOCUMENT_FRAGMENT;
pub use store::{Pinned, with_tree, with_tree_mut};
pub use wrapper::{Node, existing_wrapper, find, wrap, wrap_all};

pub const EXPOSED: &[&Interface] = &[
    &DOCUMENT,
    &DOCUMENT_FRAGMENT,
    &ELEMENT,
    &NODE,
    &attr::ATTR,
    &document::HTML_DOCUMENT,
    &document::XML_DOCUMENT,
    &implementation::DOM_IMPLEMENTATION,
    &leaves::CDATA_SECTION,
    &leaves::CHARACTER_DATA,
    &leaves::COMMENT,
    &leaves::DOCUMENT_TYPE,
    &leaves::PROCESSING_INSTRUCTION,
    &leaves::TEXT,
    &super::shadow::SHADOW_ROOT,
];

/// Keeps names such as `remove` out of the scope of handlers in attributes. <https://webidl.spec.whatwg.org/#Unscopable>
fn define_unscopables(members: &mut Members, lists: &[&[&'static str]]) {
    members.customize(|prototype| {
        let names = Value::new_object_with_prototype(&Value::NULL)?;
        lists.concat().into_iter().try_for_each(|name| names.define(&Key::literal(name), true.into()))?;
        prototype.define_hidden(&WellKnown::Unscopables.into(), names)
    });
}
