//! What several commands print or write.

pub mod diagnostics;
pub mod pictures;
pub mod terminal;
pub mod trace_file;
