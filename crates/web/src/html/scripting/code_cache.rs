//! What a renderer keeps from one run for the next: bytecode, transforms and source maps. No page can tell.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use source::Recipe;
use url::Url;

use super::file::File;
use crate::agent::agent;

/// The cache is emptied at this size. A page's scripts come straight back, and what was used only once does not.
const MOST_BYTES: usize = 96 << 20;
const BYTES_PER_ENTRY: usize = 1024;

/// For runs of one site, whose files do not change meanwhile.
#[derive(Default)]
pub struct CodeCache(Mutex<Entries>);

#[derive(PartialEq, Eq)]
struct FileKey {
    url: Url,
    inline_at_line: Option<u32>,
    text: Arc<str>,
    recipe: Option<Recipe>,
}

impl Hash for FileKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Packages are megabytes in each run, and a file with a recipe has one text.
        (&self.url, self.inline_at_line, self.recipe.is_none().then_some(&self.text)).hash(state);
    }
}

#[derive(Default)]
struct Entries {
    files: FxHashMap<FileKey, Arc<File>>,
    bytes: usize,
}

impl Entries {
    fn count(&mut self, bytes: usize) {
        self.bytes += bytes;
        if self.bytes > MOST_BYTES {
            *self = Self::default();
        }
    }
}

/// The file as an earlier run left it, or else a new one.
pub(super) fn file(
    url: &Url,
    inline_at_line: Option<u32>,
    text: &Arc<str>,
    recipe: Option<Recipe>,
) -> Arc<File> {
    let (agent, mut bytes) = (agent(), 0);
    let mut make = || {
        // The text is indexed too, and a URL can be as long as the text.
        bytes = BYTES_PER_ENTRY + 2 * (url.as_str().len() + text.len());
        Arc::new(File::new(url.clone(), text.clone(), recipe.clone()))
    };
    let Some(cache) = &agent.tab.code_cache else { return make() };
    let mut entries = cache.0.lock();
    let file = entries
        .files
        .entry(FileKey { url: url.clone(), inline_at_line, text: text.clone(), recipe: recipe.clone() })
        .or_insert_with(make)
        .clone();
    entries.count(bytes);
    file
}

/// A file has grown by this much.
pub(super) fn count(bytes: usize) {
    agent().tab.code_cache.iter().for_each(|cache| cache.0.lock().count(bytes));
}
