//! What several commands print or write.

pub mod diagnostics;
pub mod pictures;
pub mod terminal;
pub mod trace_file;

use std::{io, path::Path};

pub fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::other(format!("cannot write {}: {error}", path.display()))
}
