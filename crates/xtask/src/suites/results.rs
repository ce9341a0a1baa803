//! Each test's result, from either runner's JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

#[derive(Deserialize)]
struct Report {
    #[serde(alias = "testResults")]
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    #[serde(alias = "name")]
    file: PathBuf,
    #[serde(alias = "assertionResults")]
    tests: Vec<Test>,
    #[serde(default)]
    errors: Vec<Error>,
}

#[derive(Deserialize)]
struct Test {
    status: String,
    /// Vitest has the names in two parts, and we in `path`.
    #[serde(alias = "ancestorTitles")]
    path: Vec<String>,
    title: Option<String>,
    #[serde(default)]
    errors: Vec<Error>,
}

#[derive(Deserialize)]
struct Error {
    message: String,
}

/// A file, a test's full name, and how many before it in the file have that name.
type Key = (PathBuf, String, usize);

#[derive(Default)]
pub struct Results {
    statuses: BTreeMap<Key, String>,
    /// The first error of each test and file that has one.
    test_errors: BTreeMap<Key, String>,
    file_errors: BTreeMap<PathBuf, String>,
}

impl Results {
    pub fn of_vitest(json: &str, folder: &Path) -> Result<Self> {
        Self::read(json, folder).context("cannot read Vitest's results")
    }

    pub fn of_loopglass(json: &str) -> Result<Self> {
        Self::read(json, Path::new("")).context("cannot read loopglass's results")
    }

    fn read(json: &str, folder: &Path) -> Result<Self> {
        let mut results = Self::default();
        let first_line = |errors: &[Error]| Some(errors.first()?.message.lines().next()?.to_owned());
        for File { file, tests, errors } in serde_json::from_str::<Report>(json)?.files {
            let file = file.strip_prefix(folder).unwrap_or(&file).to_owned();
            for Test { status, path, title, errors } in tests {
                // Vitest 1 puts an empty name first.
                let names: Vec<_> = path.into_iter().chain(title).filter(|name| !name.is_empty()).collect();
                let mut key = (file.clone(), names.join(" > "), 0);
                while results.statuses.contains_key(&key) {
                    key.2 += 1;
                }
                results.test_errors.extend(first_line(&errors).map(|line| (key.clone(), line)));
                results.statuses.insert(key, if status == "pending" { "skipped".into() } else { status });
            }
            results.file_errors.extend(first_line(&errors).map(|line| (file, line)));
        }
        Ok(results)
    }

    pub fn len(&self) -> usize {
        self.statuses.len()
    }

    pub fn count(&self, status: &str) -> usize {
        self.statuses.values().filter(|other| *other == status).count()
    }

    fn status(&self, key: &Key) -> &str {
        self.statuses.get(key).map_or("absent", String::as_str)
    }

    fn differences<'a>(&'a self, theirs: &'a Self) -> BTreeSet<&'a Key> {
        let keys = self.statuses.keys().chain(theirs.statuses.keys());
        keys.filter(|key| self.status(key) != theirs.status(key)).collect()
    }

    /// Groups them by cause, and returns their number.
    pub fn print_differences(&self, theirs: &Self, heading: &str) -> usize {
        let mut causes = BTreeMap::<_, Vec<_>>::new();
        for key in self.differences(theirs) {
            let error = self.test_errors.get(key).or(self.file_errors.get(&key.0));
            causes.entry((self.status(key), theirs.status(key), error)).or_default().push(key);
        }
        for ((ours, theirs, error), keys) in &causes {
            let error = error.map(|error| format!(": {error}")).unwrap_or_default();
            println!("{heading}: {} {ours} here and {theirs} in Vitest{error}", keys.len());
            keys.iter().take(3).for_each(|(file, name, _)| println!("    {} > {name}", file.display()));
        }
        causes.values().map(Vec::len).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twins_are_told_apart_and_a_missing_test_differs() {
        let test = |status| format!(r#"{{"ancestorTitles": ["", "s"], "title": "t", "status": "{status}"}}"#);
        let tests = ["pending", "passed", "passed"].map(test).join(",");
        let theirs = format!(r#"{{"testResults": [{{"name": "/p/a.js", "assertionResults": [{tests}]}}]}}"#);
        let ours = r#"{"files": [{"file": "a.js", "tests": [
            {"path": ["s", "t"], "status": "skipped"}, {"path": ["s", "t"], "status": "failed"}]}]}"#;
        let theirs = Results::of_vitest(&theirs, Path::new("/p")).unwrap();
        let ours = Results::of_loopglass(ours).unwrap();
        assert_eq!(ours.differences(&theirs).iter().map(|key| key.2).collect::<Vec<_>>(), [1, 2]);
    }
}
