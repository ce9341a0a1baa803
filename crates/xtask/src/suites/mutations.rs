//! Breaking a project's source, to see that the same tests fail under both runners.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::Suite;
use crate::markdown::table;

/// Each still parses, and is unlikely to make a loop endless.
const SWAPS: [(&str, &str); 4] =
    [(" === ", " !== "), (" !== ", " === "), ("if (!", "if ("), (" + 1", " + 2")];

struct Mutation {
    file: PathBuf,
    line: usize,
    swap: (&'static str, &'static str),
}

/// Puts the file back, whatever happens in between.
struct Original<'a>(&'a Path, String);

impl Drop for Original<'_> {
    fn drop(&mut self) {
        if let Err(error) = fs::write(self.0, &self.1) {
            eprintln!("{} is still broken: {error}", self.0.display());
        }
    }
}

fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    matches!(name.split_once('.'), Some((_, "js" | "jsx" | "ts" | "tsx")))
}

fn candidates(folder: &Path) -> Result<Vec<Mutation>> {
    let mut all = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let file = entry?.into_path();
        let text = if is_source(&file) { fs::read_to_string(&file)? } else { continue };
        let is_code = |text: &str| !text.trim_start().starts_with(['/', '*']) && !text.contains("while");
        for (line, text) in text.lines().enumerate().filter(|(_, text)| is_code(text)) {
            let swap = SWAPS.into_iter().find(|(old, _)| text.contains(old));
            all.extend(swap.map(|swap| Mutation { file: file.clone(), line, swap }));
        }
    }
    Ok(all)
}

impl Mutation {
    fn apply(&self) -> Result<Original<'_>> {
        let original = Original(&self.file, fs::read_to_string(&self.file)?);
        let mut lines: Vec<_> = original.1.split_inclusive('\n').map(String::from).collect();
        lines[self.line] = lines[self.line].replacen(self.swap.0, self.swap.1, 1);
        fs::write(&self.file, lines.concat())?;
        Ok(original)
    }
}

/// The places are spread evenly over the source, so nobody picks them. Returns how many results differ.
pub fn compare(suites: &[Suite], count: usize, scratch: &Path) -> Result<usize> {
    let (mut rows, mut differences) = (Vec::new(), 0);
    for suite in suites {
        let folder = suite.shell.current_dir();
        let all = candidates(&folder.join("src"))?;
        ensure!(all.len() >= count, "{} has only {} places to break", suite.name, all.len());
        for mutation in (0..count).map(|index| &all[(2 * index + 1) * all.len() / (2 * count)]) {
            let Mutation { file, line, swap: (old, new) } = mutation;
            let place = format!("{}:{}", file.strip_prefix(&folder)?.display(), line + 1);
            let name = format!("{}, {place}, `{}` to `{}`", suite.name, old.trim(), new.trim());
            let _original = mutation.apply()?;
            let theirs = suite.theirs(&scratch.join(format!("broken-{}.json", rows.len())))?;
            let ours = suite.ours()?;
            let different = ours.print_differences(&theirs, &name);
            differences += different;
            rows.push((name, [theirs.count("failed"), ours.count("failed"), different]));
        }
    }
    let rows = rows.iter().map(|(name, counts)| (&**name, counts.map(|count| count.to_string()).into()));
    println!("\n{}\n", table("break", &["fail in Vitest", "fail here", "results that differ"], rows));
    Ok(differences)
}
