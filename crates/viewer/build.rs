//! Embeds the page's files and the gallery's, each folder as a list of names and texts.

use std::{env, fs, io, path::Path};

fn list(folder: &Path, prefix: &str, rows: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (format!("{prefix}{}", entry.file_name().to_string_lossy()), entry.path());
        if path.is_dir() {
            list(&path, &format!("{name}/"), rows)?;
        } else if fs::read_to_string(&path).is_ok() {
            rows.push(format!("({name:?}, include_str!({:?})),", fs::canonicalize(path)?));
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    for (folder, file) in [("src/page", "page.rs"), ("../../examples", "examples.rs")] {
        println!("cargo::rerun-if-changed={folder}");
        let mut rows = Vec::new();
        list(Path::new(folder), "", &mut rows)?;
        rows.sort();
        fs::write(Path::new(&out).join(file), format!("&[{}]", rows.concat()))?;
    }
    Ok(())
}
