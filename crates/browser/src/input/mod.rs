//! Reading the user's own files.

pub mod actions;
pub mod duration;
pub mod schedule;

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use protocol::Place;

const LARGEST_FILE_MIB: u64 = 256;

/// Something that the user gave us cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{message}")]
    Malformed { message: String, place: Place, line: String },
    #[error("{0}")]
    Unusable(String),
}

impl InputError {
    pub(crate) fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Unreadable { path: path.into(), cause }
    }
}

pub(crate) fn read_to_limit(source: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    let limit = LARGEST_FILE_MIB << 20;
    let mut bytes = Vec::with_capacity(expected_size.min(limit) as usize);
    if expected_size > limit || source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!("it is larger than the limit of {LARGEST_FILE_MIB} MiB")));
    }
    Ok(bytes)
}

pub(crate) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_to_limit(&file, file.metadata()?.len())
}

/// UTF-8, or UTF-16 with a byte order mark.
pub fn read_text(path: &Path) -> Result<String, InputError> {
    let bytes = read_file(path).map_err(InputError::unreadable(path))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed || text.contains('\0') {
        return Err(InputError::Unusable(format!("{} is not UTF-8 text; save it as UTF-8", path.display())));
    }
    Ok(text.into_owned())
}
