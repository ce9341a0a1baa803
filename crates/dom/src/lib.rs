//! The DOM's data and pure algorithms. This crate knows no JavaScript and does no I/O.
//!
//! # The tree
//!
//! One [`Tree`] per thread holds the nodes of every document, and nearly everything is a method on it.
//! A [`NodeId`] is dense, so side tables are vectors indexed by [`NodeId::index`]. Nothing recurses on
//! the tree's depth. Asking a node of the wrong kind gives `None` or does nothing.
//!
//! Algorithms with side effects (observers, custom elements, ranges, scripts) belong to the bindings,
//! which compose them from these parts:
//!
//! | to | call |
//! | --- | --- |
//! | create | [`Tree::create_document`], [`Tree::create_element`], [`Tree::create`], after checking [`names`] |
//! | insert | [`Tree::ensure_pre_insert_validity`], [`Tree::unlink`], [`Tree::adopt`], [`Tree::link`] |
//! | change an attribute | [`Tree::find_attribute`], [`Tree::set_attribute`], [`Tree::remove_attribute`] |
//! | change text | [`Tree::character_data_mut`] with [`utf16`] |
//! | clone | [`Tree::clone_single_node`], or [`Tree::clone_subtree`] and then upgrade |
//! | cache a live collection | [`Tree::version`] |
//! | keep a copy in step | [`Tree::take_changes`], [`Tree::revision`] |
//! | walk while mutating | [`Tree::following`] and [`Tree::preceding`], which hold no borrow |
//! | dispatch an event | [`Tree::find_slot`], [`Tree::host`], [`Tree::retarget`] |
//! | query | [`SelectorCache`], [`Tree::query_selector_all`], [`Tree::element_by_id`], [`xpath`] |
//! | read and write markup | [`parser`], [`Tree::inner_html`], [`Tree::serialize_xml`], [`Tree::visible_text`] |
//!
//! # Lifetime
//!
//! Nodes live until [`Tree::free_subtree`]. [`Tree::owned_nodes`] lists the unit that lives and dies
//! together: a tree with its shadow trees, template contents and `Attr` nodes. A document must outlive
//! the nodes whose node document it is. A freed id is soon given to another node.
//!
//! # Strings
//!
//! Names are interned atoms; "no namespace" is the empty one, `ns!()`. Text is UTF-8, so a lone
//! surrogate becomes U+FFFD, which keeps its length in UTF-16.
//!
//! ```
//! use loopglass_dom::{SelectorCache, parser};
//!
//! let mut tree = loopglass_dom::Tree::default();
//! let document = parser::parse_html_document(&mut tree, "<p class=a>one<p>two");
//! let selectors = SelectorCache::default().parse(".a + p")?;
//! let second = tree.query_selector(document, &selectors).unwrap();
//! assert_eq!(tree.outer_html(second), "<p>two</p>");
//! # Ok::<(), loopglass_dom::DomError>(())
//! ```

mod error;
mod html;
pub mod names;
pub mod parser;
mod select;
mod serialize;
pub mod style;
mod tree;
pub mod utf16;
pub mod xpath;

pub use error::DomError;
pub use html::{Case, Display, ElementState, Styles, TextStyle, WhiteSpace};
pub use html5ever::interface::QuirksMode;
pub use html5ever::{LocalName, Namespace, Prefix, QualName, local_name, namespace_prefix, ns};
pub use select::{SelectorCache, Selectors};
pub use serialize::ShadowRoots;
pub use tree::{
    Attr, Attribute, BoundaryPoint, Change, Doctype, Document, DocumentPosition, Element, NodeData, NodeId,
    ShadowRoot, ShadowRootInit, Tree,
};
