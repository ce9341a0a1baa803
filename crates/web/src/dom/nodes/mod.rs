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

pub mod attributes;
pub mod character_data;
pub mod cloning;
mod document;
mod document_info;
mod element;
pub mod mutation;
mod node;
mod parameters;
mod parent_node;
pub mod store;
mod wrapper;

pub use character_data::{CDATA_SECTION, CHARACTER_DATA, COMMENT, PROCESSING_INSTRUCTION, TEXT};
pub use document::{DOCUMENT, HTML_DOCUMENT, XML_DOCUMENT, body_of, head_of};
pub use document_info::{DocumentInfo, create_window_document, document_of};
pub use element::ELEMENT;
use engine::Interface;
pub use node::{DOCUMENT_FRAGMENT, DOCUMENT_TYPE, NODE};
pub(crate) use parameters::receiver;
pub use parameters::{ElementArgument, NullAsEmpty, OrThrow, ThisDocument, ThisElement, receive};
pub use store::{Pinned, with_tree, with_tree_mut};
pub use wrapper::{Node, existing_wrapper, find, wrap, wrap_all};

pub const EXPOSED: &[&Interface] = &[
    &CDATA_SECTION,
    &CHARACTER_DATA,
    &COMMENT,
    &DOCUMENT,
    &DOCUMENT_FRAGMENT,
    &DOCUMENT_TYPE,
    &ELEMENT,
    &HTML_DOCUMENT,
    &NODE,
    &PROCESSING_INSTRUCTION,
    &TEXT,
    &XML_DOCUMENT,
];
