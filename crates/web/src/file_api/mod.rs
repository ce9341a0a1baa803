//! <https://w3c.github.io/FileAPI/>

mod blob;
mod file;
pub mod object_urls;

pub use blob::Blob;
use engine::Interface;
pub use file::File;

pub const EXPOSED: &[&Interface] = &[&blob::BLOB, &file::FILE];
