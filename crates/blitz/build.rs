//! Applies this package's `patches/` to the sources of the Blitz crate that it is named after.

use std::{
    collections::BTreeMap,
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
};

use cargo_metadata::MetadataCommand;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Contents, by path within the package.
type Files = BTreeMap<PathBuf, Vec<u8>>;

fn main() -> Result<()> {
    println!("cargo:rerun-if-changed=patches");
    let (stock, mut files) = (stock_sources()?, Files::new());
    read_folder(&stock, &stock, &mut files)?;
    let mut patches = fs::read_dir("patches")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    patches.sort();
    for path in patches {
        apply(&fs::read_to_string(&path)?, &mut files)
            .map_err(|error| format!("{}: {error}", path.display()))?;
    }
    // An included file can have no inner attributes. Line numbers stay as they are.
    edit(&mut files, "src/lib.rs", |text| Ok(text.replace("//!", "//").replace("#![", "// #![")))?;

    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (name, contents) in files {
        let path = out.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&out))?;
        fs::write(path, contents)?;
    }
    Ok(())
}

fn stock_sources() -> Result<PathBuf> {
    let name = env::var("CARGO_PKG_NAME")?.replace("loopglass-", "");
    let platform = ["--filter-platform".to_owned(), env::var("TARGET")?];
    let metadata = MetadataCommand::new().other_options(platform).exec()?;
    let package = metadata.packages.iter().find(|package| package.name.as_str() == name);
    Ok(package.ok_or(format!("{name} is not a dependency"))?.manifest_path.with_file_name("").into())
}

fn read_folder(root: &Path, folder: &Path, files: &mut Files) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            read_folder(root, &path, files)?;
        } else {
            files.insert(path.strip_prefix(root)?.into(), fs::read(&path)?);
        }
    }
    Ok(())
}

/// A patch is a description, and then a unified diff for each file.
fn apply(patch: &str, files: &mut Files) -> Result<()> {
    for diff in patch.split("--- a/").skip(1) {
        let (name, diff) = (diff.lines().next().unwrap_or_default(), format!("--- a/{diff}"));
        edit(files, name, |text| Ok(diffy::apply(text, &diffy::Patch::from_str(&diff)?)?))
            .map_err(|error| format!("{name}: {error}"))?;
    }
    Ok(())
}

fn edit(files: &mut Files, name: &str, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
    let contents = files.get_mut(Path::new(name)).ok_or("no such file")?;
    *contents = change(str::from_utf8(contents)?)?.into();
    Ok(())
}
