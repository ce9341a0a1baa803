//! The files of `import.meta.glob`. <https://vite.dev/guide/features#glob-import>

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use oxc_resolver::PathUtil;
use url::Url;
use walkdir::WalkDir;

use super::{Project, access::route, resolve::is_relative};

struct Pattern {
    /// The folder before the first wildcard.
    base: PathBuf,
    rest: GlobMatcher,
}

impl Pattern {
    fn matches(&self, path: &Path) -> bool {
        path.strip_prefix(&self.base).is_ok_and(|rest| self.rest.is_match(rest))
    }
}

impl Project {
    fn pattern(&self, folder: &Path, text: &str) -> Result<Pattern, String> {
        let wildcard = text.find(['*', '?', '[', '{']).unwrap_or(text.len());
        let (start, rest) = text.split_at(text[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
        let base = match self.config().alias(start) {
            Some(aliased) => folder.join(aliased),
            None if is_relative(start) => folder.join(start),
            None if start.starts_with('/') || text.starts_with("**") => {
                self.config().root.join(start.trim_start_matches('/'))
            }
            None => return Err(format!("the glob \"{text}\" must start with ./, ../, / or an alias")),
        };
        let rest =
            GlobBuilder::new(rest).literal_separator(true).build().map_err(|error| error.to_string())?;
        Ok(Pattern { base: base.normalize(), rest: rest.compile_matcher() })
    }

    /// Relative to the referrer if every pattern is, and otherwise to the root.
    pub(super) fn glob(&self, referrer: &Url, patterns: &[String]) -> Result<Vec<String>, String> {
        let importer = self.importer(referrer);
        let folder = importer.parent().unwrap_or(&importer);
        let (unwanted, wanted): (Vec<_>, Vec<_>) = patterns.iter().partition(|text| text.starts_with('!'));
        let parse = |texts: &[&String]| -> Result<Vec<_>, _> {
            texts.iter().map(|text| self.pattern(folder, text.trim_start_matches('!'))).collect()
        };
        let (mut files, unwanted) = (Vec::new(), parse(&unwanted)?);
        for pattern in parse(&wanted)?.iter().filter(|pattern| self.access.admit(&pattern.base).is_some()) {
            let is_searched =
                |name: &std::ffi::OsStr| name != "node_modules" && !name.as_encoded_bytes().starts_with(b".");
            let entries = WalkDir::new(&pattern.base)
                .min_depth(1)
                .into_iter()
                .filter_entry(|entry| is_searched(entry.file_name()));
            files.extend(
                entries.flatten().map(walkdir::DirEntry::into_path).filter(|path| pattern.matches(path)),
            );
        }
        files.retain(|path| {
            *path != importer
                && !unwanted.iter().any(|pattern| pattern.matches(path))
                && self.access.admit(path).is_some_and(|path| path.is_file())
        });
        let are_relative = wanted.iter().all(|text| is_relative(text));
        let name = |path: &PathBuf| match route(if are_relative { folder } else { &self.config().root }, path)
        {
            (0, rest) => format!("{}/{}", if are_relative { "." } else { "" }, rest.display()),
            (steps, rest) if are_relative => format!("{}{}", "../".repeat(steps), rest.display()),
            _ => path.display().to_string(),
        };
        let mut names: Vec<_> = files.iter().map(name).collect();
        names.sort();
        names.dedup();
        Ok(names)
    }
}
