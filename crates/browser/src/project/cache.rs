//! Compiled modules on disk, by a hash of everything that went into them.
//!
//! The engine trusts bytecode, and a renderer may have been taken over. So the cache is in the user's own folder, a
//! renderer can fill only the entry of a file that it was given, and no two projects share an entry: the worst that
//! it can do is to run again in the sandbox of the same project.

use std::{
    env,
    fs::{self, DirBuilder},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt},
    path::{Path, PathBuf},
};

use bytes::Bytes;
use protocol::modules::ModuleFile;
use ring::digest::{Context, Digest, SHA256, SHA256_OUTPUT_LEN};
use rustc_hash::FxHashMap;
use url::Url;

use super::{Project, Purpose};
use crate::{Site, input::read_file};

/// Entries are spread over this many folders, so that keeping to the limit never means listing them all.
const SHARDS: u8 = 16;
const SHARD_BYTES: u64 = (512 << 20) / SHARDS as u64;
const LARGEST_ENTRY: usize = SHARD_BYTES as usize / 2;

/// The entries that one renderer may fill, once each.
#[derive(Default)]
pub(crate) struct Tickets(FxHashMap<Url, Digest>);

pub(super) struct Cache {
    folder: PathBuf,
    /// Has taken in what all keys share.
    salt: Context,
    /// The size of each shard that has been written to.
    sizes: std::cell::RefCell<FxHashMap<PathBuf, u64>>,
}

/// `None` if the user has turned the cache off, or has no folder that is theirs alone.
pub fn cache_folder() -> Option<PathBuf> {
    if env::var_os("LOOPGLASS_NO_CACHE").is_some_and(|value| !value.is_empty()) {
        return None;
    }
    let stated = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let folder = stated.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("loopglass");
    DirBuilder::new().recursive(true).mode(0o700).create(&folder).ok()?;
    let found = fs::metadata(&folder).ok()?;
    (found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o022 == 0).then_some(folder)
}

pub(super) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn hash(mut context: Context, parts: &[&[u8]]) -> Context {
    for part in parts {
        context.update(&part.len().to_le_bytes());
        context.update(part);
    }
    context
}

/// It also ties the bytes to their name.
fn checksum(key: &Digest, compiled: &[u8]) -> Digest {
    hash(Context::new(&SHA256), &[key.as_ref(), compiled]).finish()
}

impl Cache {
    fn open(root: &Path, is_page: bool) -> Option<Self> {
        // Bytecode fits one build only, and builds share a version.
        let program = fs::metadata(env::current_exe().ok()?).ok()?;
        let build =
            (env!("CARGO_PKG_VERSION"), program.len(), program.mtime(), program.mtime_nsec(), is_page);
        let salt = hash(
            Context::new(&SHA256),
            &[format!("{build:?}").as_bytes(), root.as_os_str().as_encoded_bytes()],
        );
        Some(Self { folder: cache_folder()?.join("modules"), salt, sizes: Default::default() })
    }

    pub fn key(&self, parts: &[&[u8]]) -> Digest {
        hash(self.salt.clone(), parts).finish()
    }

    fn path(&self, key: &Digest) -> PathBuf {
        self.folder.join((key.as_ref()[0] % SHARDS).to_string()).join(hexadecimal(key.as_ref()))
    }

    pub fn read(&self, key: &Digest) -> Option<Bytes> {
        let mut entry = Bytes::from(read_file(&self.path(key)).ok()?);
        let compiled = (entry.len() > SHA256_OUTPUT_LEN).then(|| entry.split_off(SHA256_OUTPUT_LEN))?;
        (entry == checksum(key, &compiled).as_ref()).then_some(compiled)
    }

    pub fn write(&self, key: &Digest, compiled: &[u8]) -> io::Result<()> {
        let path = self.path(key);
        let (shard, mut sizes) = (path.parent().unwrap_or(&path), self.sizes.borrow_mut());
        let size = match sizes.get(shard) {
            Some(&size) if size <= SHARD_BYTES => size,
            _ => trim(shard)?,
        };
        sizes.insert(shard.into(), size + compiled.len() as u64);
        let mut file = tempfile::NamedTempFile::new_in(shard)?;
        file.write_all(&[checksum(key, compiled).as_ref(), compiled].concat())?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    }
}

/// Drops the oldest entries of a full shard. Returns the size of the rest.
fn trim(shard: &Path) -> io::Result<u64> {
    fs::create_dir_all(shard)?;
    let describe = |entry: fs::DirEntry| {
        let found = entry.metadata().ok()?;
        Some((found.atime().max(found.mtime()), found.blocks() * 512, entry.path()))
    };
    let mut entries: Vec<_> = fs::read_dir(shard)?.flatten().filter_map(describe).collect();
    let mut size: u64 = entries.iter().map(|(_, size, _)| size).sum();
    if size > SHARD_BYTES {
        entries.sort();
        for (_, freed, path) in entries {
            if size > SHARD_BYTES / 2 && fs::remove_file(path).is_ok() {
                size -= freed;
            }
        }
    }
    Ok(size)
}

impl Project {
    pub(super) fn cache(&self) -> Option<&Cache> {
        self.cache.get_or_init(|| Cache::open(self.root(), self.purpose == Purpose::Page)).as_ref()
    }

    /// If there is no entry, the renderer gets a ticket for it.
    pub(super) fn compiled(&self, url: Url, file: &ModuleFile, tickets: &mut Tickets) -> Option<Bytes> {
        // A page's own files are small and change often, and a page without packages then writes nothing.
        let is_worth_it = file.is_package || self.purpose != Purpose::Page;
        let holds_secrets = url.as_str() == "loopglass:environment";
        let cache = (is_worth_it && !holds_secrets).then(|| self.cache())??;
        let options = format!("{:?}", (file.format, &file.dialect, file.is_package));
        let key = cache.key(&[url.as_str().as_bytes(), options.as_bytes(), file.text.as_bytes()]);
        let compiled = cache.read(&key);
        if compiled.is_none() {
            tickets.0.insert(url, key);
        }
        compiled
    }
}

impl Site {
    /// A cache that cannot be written only costs time.
    pub(crate) fn keep(&self, url: &Url, compiled: &[u8], tickets: &mut Tickets) {
        if let Some(key) = tickets.0.remove(url).filter(|_| compiled.len() <= LARGEST_ENTRY)
            && let Some(cache) = self.project.as_ref().and_then(Project::cache)
        {
            let _ = cache.write(&key, compiled);
        }
    }
}
