//! The `await`s and `then`s whose promises are pending.

use protocol::trace::SiteId;
use rustc_hash::FxHashMap;

use crate::words::Word;

/// Nothing tells us that a promise was dropped unsettled, so old reactions are forgotten in two generations of
/// this size. One that does run after all keeps its arrow, and loses only its name and site.
const GENERATION: usize = 200_000;

/// By the index of their marks.
#[derive(Default)]
pub struct Reactions {
    young: FxHashMap<u32, (Word, SiteId)>,
    old: FxHashMap<u32, (Word, SiteId)>,
}

impl Reactions {
    pub fn insert(&mut self, mark: u32, kind: Word, site: SiteId) {
        if self.young.len() >= GENERATION {
            self.old = std::mem::take(&mut self.young);
        }
        self.young.insert(mark, (kind, site));
    }

    pub fn take(&mut self, mark: u32) -> Option<(Word, SiteId)> {
        self.young.remove(&mark).or_else(|| self.old.remove(&mark))
    }
}
