//! The licences of all that is compiled or embedded into the binary.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
    fs,
};

use anyhow::{Result, ensure};
use cargo_metadata::{MetadataCommand, Package};
use walkdir::WalkDir;
use xshell::{Shell, cmd};

const INTRODUCTION: &str = "\
loopglass contains code, fonts and data from the packages below. The source of each is on crates.io, under the name and
version given. Our changes to any of them are the patch files in loopglass's own source.
";
const NOTICE_NAMES: [&str; 6] = ["licen", "copying", "copyright", "notice", "ofl", "unlicense"];

/// Also those of what a package bundles, such as a C library or a font.
fn notices_in(package: &Package) -> impl Iterator<Item = String> {
    let is_notice = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let stem = name.split('.').next().unwrap_or_default();
        !name.ends_with(".rs")
            && NOTICE_NAMES.iter().any(|word| stem.split(['-', '_']).any(|part| part.starts_with(word)))
    };
    let files =
        WalkDir::new(package.manifest_path.with_file_name("")).sort_by_file_name().into_iter().flatten();
    files.filter(is_notice).filter_map(|entry| fs::read_to_string(entry.path()).ok())
}

pub fn write(shell: &Shell) -> Result<String> {
    // Build dependencies count too: the engine's source and the fonts come in through build scripts.
    let tree = cmd!(shell, "cargo tree --locked --package loopglass --edges no-dev --prefix none").read()?;
    let used: BTreeSet<Vec<_>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();
    let mut packages = MetadataCommand::new().exec()?.packages;
    packages.retain(|package| {
        package.source.is_some()
            && used.contains(&vec![package.name.as_str(), &format!("v{}", package.version)])
    });

    let (mut text, mut users) = (format!("{INTRODUCTION}\n"), BTreeMap::<_, BTreeSet<_>>::new());
    for package @ Package { name, version, license, repository, authors, .. } in &packages {
        let notices: Vec<_> = notices_in(package).collect();
        ensure!(license.is_some() || !notices.is_empty(), "{name} {version} states no licence");
        let by = (notices.is_empty() && !authors.is_empty()).then(|| format!("by {}", authors.join(", ")));
        let facts: Vec<_> = [license, repository, &by].into_iter().flatten().map(String::as_str).collect();
        writeln!(text, "{name} {version}: {}", facts.join("; "))?;
        notices
            .iter()
            .for_each(|notice| _ = users.entry(notice.trim().to_owned()).or_default().insert(name.as_str()));
    }
    for (notice, names) in users {
        writeln!(text, "\n{}\n{}\n\n{notice}", "=".repeat(80), Vec::from_iter(names).join(", "))?;
    }
    Ok(text)
}
