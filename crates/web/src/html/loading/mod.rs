//! Loading a document and what it asks for. <https://html.spec.whatwg.org/#document-lifecycle>
//!
//! `parser` builds the tree, and `pacing` says when it yields. `script_element` decides when each script runs. Sheets,
//! images, scripts and frames each hold a [`Hold`] on their document's [`Loading`], which fires `load` after the last.
//!
//! HTML queues a task for nearly every step here. Chromium takes many of them in one, and we follow it.

pub mod document;
mod dynamic_markup;
mod encodings;
pub mod image;
mod image_source;
pub mod lazy_loading;
mod lifecycle;
pub mod link_element;
mod pacing;
mod parser;
mod parser_host;
pub mod resources;
pub mod script_element;
mod script_runner;
pub mod style_sheets;
mod syntax;
pub mod target;

pub use lifecycle::{Hold, Loading, PAGE_TRANSITION_EVENT, fire_page_transition};
pub use parser::{Content, load_document};
