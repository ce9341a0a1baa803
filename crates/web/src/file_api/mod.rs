//! <https://w3c.github.io/FileAPI/>

mod blob;
mod file;
mod file_list;
mod file_reader;
pub mod object_urls;

pub use blob::{Blob, READ_LATENCY};
use engine::Interface;
pub use file::File;
pub use file_list::FileList;
pub use file_reader::FILE_READER_SYNC;

pub const EXPOSED: &[&Interface] =
    &[&blob::BLOB, &file::FILE, &file_list::FILE_LIST, &file_reader::FILE_READER];
