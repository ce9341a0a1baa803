//! For the build scripts of `engine` and `blitz`, which keep patches to a published crate and no copy of it.

use std::{
    collections::BTreeMap,
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
};

use cargo_metadata::MetadataCommand;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Where Cargo has unpacked a dependency.
pub fn stock_sources(name: &str) -> Result<PathBuf> {
    let platform = ["--filter-platform".to_owned(), env::var("TARGET")?];
    let metadata = MetadataCommand::new().other_options(platform).exec()?;
    let package = metadata.packages.iter().find(|package| package.name.as_str() == name);
    Ok(package.ok_or(format!("{name} is not a dependency"))?.manifest_path.with_file_name("").into())
}

/// The new text of each file that is changed, by its path within `stock`.
pub type Patched = BTreeMap<String, String>;

/// Applies the files in the building package's `patches/`, in the order of their names.
pub fn apply_patches(stock: &Path) -> Result<Patched> {
    println!("cargo:rerun-if-changed=patches");
    let mut paths = fs::read_dir("patches")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let mut patched = Patched::new();
    for path in paths {
        apply(&fs::read_to_string(&path)?, stock, &mut patched)
            .map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(patched)
}

/// A patch is a description, and then a unified diff for each file.
fn apply(patch: &str, stock: &Path, patched: &mut Patched) -> Result<()> {
    let (_, diffs) = patch.split_once("--- a/").ok_or("it has no line such as `--- a/FILE`")?;
    for diff in diffs.split("--- a/") {
        let name = diff.split(['\t', '\n']).next().unwrap_or_default();
        let mut change = || -> Result<String> {
            let text = patched.remove(name).map_or_else(|| fs::read_to_string(stock.join(name)), Ok)?;
            Ok(diffy::apply(&text, &diffy::Patch::from_str(&format!("--- a/{diff}"))?)?)
        };
        let text = change().map_err(|error| format!("{name}: {error}"))?;
        patched.insert(name.into(), text);
    }
    Ok(())
}
