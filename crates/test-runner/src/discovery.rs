//! Finding test files by Vitest's patterns, which are [picomatch's](https://github.com/micromatch/picomatch#globbing-features).

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
};

use globset::{GlobBuilder, GlobMatcher};
use oxc_resolver::PathUtil;
use walkdir::WalkDir;

use crate::Error;

struct Pattern {
    /// Where its literal start leads. Nothing outside can match.
    base: PathBuf,
    /// The rest, if there is any.
    glob: Option<GlobMatcher>,
    /// How far below the base a match can be.
    depth: usize,
}

/// Rewrites groups such as `?(a|b)` with braces.
fn with_braces(pattern: &str) -> Result<String, &'static str> {
    let (mut glob, mut endings) = (String::new(), Vec::new());
    let mut characters = pattern.chars().peekable();
    while let Some(character) = characters.next() {
        let starts_a_group = "?@+*!".contains(character) && characters.next_if_eq(&'(').is_some();
        match character {
            '\\' => glob.extend([character].into_iter().chain(characters.next())),
            '!' if starts_a_group => {
                return Err("!(...) is not supported; put what it leaves out in `exclude`");
            }
            _ if starts_a_group || character == '(' => {
                glob.push('{');
                // A repeated group is matched up to twice, which is more than a file's name ever needs.
                endings.push((character, glob.len()));
            }
            '|' if !endings.is_empty() => glob.push(','),
            ')' if let Some((kind, start)) = endings.pop() => {
                let optional = format!("{{{},}}", &glob[start..]);
                glob += if matches!(kind, '?' | '*') { ",}" } else { "}" };
                glob += if matches!(kind, '+' | '*') && endings.is_empty() { &optional } else { "" };
            }
            _ => glob.push(character),
        }
    }
    Ok(glob)
}

impl Pattern {
    fn new(folder: &Path, pattern: &str) -> Result<Self, Error> {
        let refuse = |reason: String| Error::Pattern { pattern: pattern.into(), reason };
        // An absolute pattern starts with the folder's own name, which is no glob whatever it holds.
        let inside = folder.to_str().and_then(|folder| pattern.strip_prefix(folder)?.strip_prefix('/'));
        let pattern = inside.unwrap_or(pattern).trim_end_matches('/');
        let Some(first) = pattern.find(['*', '?', '[', '{', '(', '\\']) else {
            return Ok(Self { base: folder.join(pattern).normalize(), glob: None, depth: 0 });
        };
        let (base, rest) = pattern.split_at(pattern[..first].rfind('/').map_or(0, |slash| slash + 1));
        let glob = with_braces(rest).map_err(|reason| refuse(reason.into()))?;
        let glob = GlobBuilder::new(&glob).literal_separator(true).empty_alternates(true).build();
        Ok(Self {
            base: folder.join(base).normalize(),
            glob: Some(glob.map_err(|error| refuse(error.kind().to_string()))?.compile_matcher()),
            depth: if rest.contains("**") { usize::MAX } else { rest.split('/').count() },
        })
    }

    fn matches(&self, path: &Path) -> bool {
        path.strip_prefix(&self.base).is_ok_and(|rest| {
            let is_base = rest.as_os_str().is_empty();
            self.glob.as_ref().map_or(is_base, |glob| !is_base && glob.is_match(rest))
        })
    }
}

#[derive(Default)]
pub struct Found {
    pub files: BTreeSet<PathBuf>,
    /// Those that match too.
    pub folders: BTreeSet<PathBuf>,
    /// The folders in which a new file could match.
    pub searched: BTreeSet<PathBuf>,
}

/// `include` and `exclude` are relative to `folder`. What an excluded folder holds is excluded.
pub fn find(folder: &Path, include: &[String], exclude: &[String]) -> Result<Found, Error> {
    let negated =
        include.iter().filter_map(|pattern| pattern.strip_prefix('!').filter(|_| !is_group(pattern)));
    let exclude: Vec<_> = (exclude.iter().map(String::as_str).chain(negated))
        .map(|pattern| Pattern::new(folder, pattern.strip_suffix("/**").unwrap_or(pattern)))
        .collect::<Result<_, _>>()?;
    let is_excluded = |path: &Path| exclude.iter().any(|pattern| pattern.matches(path));
    let mut found = Found::default();
    for pattern in include.iter().filter(|pattern| !pattern.starts_with('!') || is_group(pattern)) {
        let pattern = Pattern::new(folder, pattern)?;
        if pattern.base.ancestors().any(is_excluded) {
            continue;
        }
        let walk = WalkDir::new(&pattern.base).follow_links(true).max_depth(pattern.depth);
        for entry in walk.into_iter().filter_entry(|entry| !is_excluded(entry.path())) {
            let entry = match entry {
                Ok(entry) => entry,
                // A link that leads nowhere, or in a circle, hides no test.
                Err(error) if error.io_error().is_none_or(leads_nowhere) => continue,
                Err(error) if error.path().is_some_and(is_excluded) => continue,
                Err(error) => return Err(error.into()),
            };
            let (kind, is_match) = (entry.file_type(), pattern.matches(entry.path()));
            if kind.is_dir() {
                found.folders.extend(is_match.then(|| entry.path().into()));
                found.searched.insert(entry.into_path());
            } else if kind.is_file() && is_match {
                found.files.insert(entry.into_path());
            }
        }
    }
    Ok(found)
}

fn is_group(pattern: &str) -> bool {
    pattern.starts_with("!(")
}

fn leads_nowhere(error: &io::Error) -> bool {
    error.kind() != io::ErrorKind::PermissionDenied
}

/// Whether a filter of the command line picks the file: it is a part of its path below `folder`, in any case, or a path
/// from `here` that leads to it.
pub fn is_selected(file: &Path, folder: &Path, here: &Path, filters: &[String]) -> bool {
    let name = file.strip_prefix(folder).unwrap_or(file).to_string_lossy().to_lowercase();
    let picks = |filter: &String| {
        let path = here.join(filter).normalize();
        let is_start = filter.contains('/')
            && !filter.ends_with('/')
            && file.as_os_str().as_encoded_bytes().starts_with(path.as_os_str().as_encoded_bytes());
        name.contains(&filter.to_lowercase()) || file.starts_with(path) || is_start
    };
    filters.is_empty() || filters.iter().any(picks)
}
