//! What a run leaves on the disk.

use std::{
    collections::BTreeMap,
    fs::{self, Permissions},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

/// A reader, or a crash, finds the old file or the new one, and never a part. A link and the file's mode are kept.
pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let (folder, old) = (path.parent().unwrap_or(&path), fs::metadata(&path).ok());
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // Such as /dev/stdout, which must stay what it is.
        return fs::write(path, content);
    }
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
    file.write_all(content)?;
    file.as_file().sync_data()?;
    file.persist(&path)?;
    Ok(())
}

/// How long each file took last time. It decides only which starts first, so it may be lost or damaged.
pub struct Durations {
    path: Option<PathBuf>,
    seconds: BTreeMap<PathBuf, f64>,
}

impl Durations {
    pub fn read(cache: Option<PathBuf>, root: &Path) -> Self {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(root);
        let path = cache.map(|cache| cache.join(format!("durations-{hash:016x}.json")));
        let seconds = path.as_ref().and_then(|path| serde_json::from_slice(&fs::read(path).ok()?).ok());
        Self { path, seconds: seconds.unwrap_or_default() }
    }

    /// Greater for a file that should start sooner. New files come first, by their size.
    pub fn weight(&self, file: &Path) -> (bool, u64) {
        match self.seconds.get(file) {
            Some(seconds) => (false, (seconds * 1e6) as u64),
            None => (true, fs::metadata(file).map_or(0, |metadata| metadata.len())),
        }
    }

    pub fn save(mut self, news: impl IntoIterator<Item = (PathBuf, f64)>) {
        self.seconds.extend(news);
        self.seconds.retain(|file, _| file.exists());
        if let (Some(path), Ok(json)) = (self.path, serde_json::to_vec(&self.seconds)) {
            let _ = fs::write(path, json);
        }
    }
}
