//! The list of expected failures: a line for each file that has any, then an indented line for each failure.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::outcome::Outcome;

/// A file with more failing subtests than this is listed with their number only.
const MOST_NAMES: usize = 5;

pub struct Expectations {
    path: PathBuf,
    files: BTreeMap<String, Vec<String>>,
}

impl Expectations {
    pub fn read(path: PathBuf) -> Result<Self> {
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let (mut files, mut url) = (BTreeMap::<_, Vec<_>>::new(), "");
        for line in text.lines() {
            match line.strip_prefix("  ") {
                Some(failure) => files.entry(url.to_owned()).or_default().push(failure.to_owned()),
                None => url = line,
            }
        }
        Ok(Self { path, files })
    }

    /// Expects this outcome from now on, and describes the change, if it is one.
    pub fn replace(&mut self, url: &str, outcome: &Outcome) -> Option<String> {
        let mut new: Vec<_> = outcome.failures().map(|failure| failure.name.clone()).collect();
        if outcome.failed.len() > MOST_NAMES {
            new.truncate(outcome.fault.iter().len());
            new.push(format!("[{} subtests]", outcome.failed.len()));
        }
        new.sort();
        let old = self.files.insert(url.into(), new.clone()).unwrap_or_default();
        let only_in = |these: &[String], others: &[String], label: &str| {
            let names = these.iter().filter(|name| !others.contains(name));
            names.map(|name| format!("\n    {label}: {name}")).collect::<String>()
        };
        (old != new).then(|| {
            format!("{url}{}{}", only_in(&new, &old, "fails"), only_in(&old, &new, "no longer fails"))
        })
    }

    pub fn write(&self) -> Result<()> {
        let files = self.files.iter().filter(|(_, failures)| !failures.is_empty());
        let text: String =
            files.map(|(url, failures)| format!("{url}\n  {}\n", failures.join("\n  "))).collect();
        Ok(fs::write(&self.path, text)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_failures_and_new_passes_are_both_changes() -> Result<()> {
        let folder = xshell::Shell::new()?.create_temp_dir()?;
        let path = folder.path().join("list");
        fs::write(&path, "a.html\n  one\nb.html\n  [crash]\n")?;
        let outcome = Outcome::read(Some(0), r#"wpt-report [0,"",[["one",0,""],["t\nwo",1,""]]]"#, "");
        let mut list = Expectations::read(path.clone())?;
        assert_eq!(
            list.replace("a.html", &outcome).as_deref(),
            Some("a.html\n    fails: t wo\n    no longer fails: one")
        );
        list.write()?;
        assert_eq!(fs::read_to_string(&path)?, "a.html\n  t wo\nb.html\n  [crash]\n");
        assert_eq!(Expectations::read(path)?.replace("a.html", &outcome), None);
        Ok(())
    }
}
