//! Between the site's URLs and the folder's files.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::project::climb;

const INDEX: &str = "index.html";

/// Splits `page.html?query#fragment` after the longest part that exists, since a name may hold `?` and `#` too.
pub(super) fn split_off_query(target: PathBuf) -> (PathBuf, String) {
    let text = target.to_str().filter(|_| !target.exists()).unwrap_or_default();
    let mut splits = text.rmatch_indices(['?', '#']).map(|(index, _)| text.split_at(index));
    match splits.find(|(path, _)| Path::new(path).exists()) {
        Some((path, suffix)) => (path.into(), suffix.into()),
        None => (target, String::new()),
    }
}

/// A package above `src` is shown as `node_modules/…`, and not as `src/../node_modules/…`.
pub(super) fn join(folder: &Path, path: &Path) -> PathBuf {
    match (folder.file_name().and(folder.parent()), path.strip_prefix("..")) {
        (Some(parent), Ok(rest)) if !folder.is_symlink() => join(parent, rest),
        _ => folder.join(path),
    }
}

pub(super) fn with_index(path: PathBuf) -> PathBuf {
    if path.is_dir() { path.join(INDEX) } else { path }
}

/// The file that a URL's path stands for. A query, or a line and column, may follow the path.
pub(super) fn file_path(text: &str) -> PathBuf {
    let (path, rest) = text.split_at(text.find(['?', '#', ':']).unwrap_or(text.len()));
    let index = if path.is_empty() || path.ends_with('/') { INDEX } else { "" };
    relative_path(&format!("{path}{index}{rest}"))
}

pub(crate) fn relative_path(url_path: &str) -> PathBuf {
    let path = percent_decode_str(url_path).decode_utf8_lossy();
    climb(path.trim_start_matches('/')).unwrap_or_else(|| path.trim_start_matches('/').into())
}

pub(super) fn content_type(path: &Path) -> &'static str {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    match extension.as_str() {
        // As a development server does, since the renderer compiles them.
        "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => "text/javascript",
        _ => mime_guess::from_ext(&extension).first_raw().unwrap_or("application/octet-stream"),
    }
}
