//! Where snapshots are kept, and writing those that a test file asks for.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use browser::{InputError, Site};
use protocol::{Diagnostic, DiagnosticKind};

use super::project::shown;

/// From a test file of this name to its snapshots.
pub fn reference(name: &str) -> String {
    format!("__snapshots__/{name}.snap")
}

pub fn file_of(test_file: &Path) -> PathBuf {
    test_file.with_file_name(reference(&test_file.file_name().unwrap_or_default().to_string_lossy()))
}

/// `None` if there is no such file.
pub fn read(site: &Site, path: &Path) -> Result<Option<String>, InputError> {
    match site.url_of(path) {
        Some(_) => browser::read_text(path).map(Some),
        None if path.exists() => {
            Err(InputError::Unusable(format!("{} leads out of the project", shown(path))))
        }
        None => Ok(None),
    }
}

/// Whether it is in the project once links are followed, and is neither a dotfile nor a package's.
fn is_users_own(path: &Path, root: &Path) -> bool {
    let real = path
        .ancestors()
        .find_map(|above| Some(fs::canonicalize(above).ok()?.join(path.strip_prefix(above).ok()?)));
    let is_plain =
        |name: &std::ffi::OsStr| name != "node_modules" && !name.as_encoded_bytes().starts_with(b".");
    real.is_some_and(|real| real.strip_prefix(root).is_ok_and(|inside| inside.iter().all(is_plain)))
}

/// Without a text, the file is removed. `read_at` is a time before the run read any file.
pub fn write(
    path: &Path,
    text: Option<&str>,
    root: &Path,
    read_at: SystemTime,
) -> Result<(), Box<Diagnostic>> {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    let outcome = match text {
        _ if !is_users_own(path, root) => Err(io::Error::other("it is not one of the project's own files")),
        _ if modified.is_ok_and(|time| (read_at..SystemTime::now()).contains(&time)) => {
            Err(io::Error::other("it changed while the tests ran, so run them again"))
        }
        Some(text) => test_runner::replace_file(path, text.as_bytes()),
        None => fs::remove_file(path),
    };
    outcome.map_err(|error| {
        Diagnostic::new(DiagnosticKind::BadInput, format!("cannot update {}: {error}", shown(path))).into()
    })
}
