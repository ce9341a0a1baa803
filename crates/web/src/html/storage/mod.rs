//! What a page can keep across navigations, and share with other tabs. It lasts for one run.

pub mod cookies;
mod stamps;
mod web_storage;

pub use web_storage::{Change, EXPOSED, STORAGE_EVENT, define};
