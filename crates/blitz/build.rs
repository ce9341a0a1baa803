//! Applies this package's `patches/` to the sources of the Blitz crate that it is named after.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use patching::Result;

fn main() -> Result<()> {
    let stock = patching::stock_sources(&env::var("CARGO_PKG_NAME")?.replace("loopglass-", ""))?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    copy_folder(&stock, &out)?;
    for (name, text) in patching::apply_patches(&stock)? {
        fs::write(out.join(name), text)?;
    }
    // An included file can have no inner attributes. Line numbers stay as they are.
    let root = out.join("src/lib.rs");
    Ok(fs::write(&root, fs::read_to_string(&root)?.replace("//!", "//").replace("#![", "// #!["))?)
}

/// Not by `fs::copy`, which would keep a read-only file so.
fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to)? } else { fs::write(to, fs::read(from)?)? }
    }
    Ok(())
}
