//! What a page can keep across navigations. It lasts for one run.

pub mod cookies;
mod web_storage;

pub use web_storage::{EXPOSED, STORAGE_EVENT, define};
