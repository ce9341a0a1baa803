//! The system's fonts, for the characters that the bundled ones lack.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use parley::fontique::{Blob, Collection, FontInfoOverride};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Supplier, bundled, file};

/// What this process has learnt of the system, so that later runs need not ask.
#[derive(Default)]
struct Known {
    ranks: FxHashMap<char, Option<u32>>,
    files: FxHashMap<u32, Blob<u8>>,
}

#[derive(Default)]
pub(super) struct Fallbacks {
    seen: FxHashSet<char>,
    /// By rank.
    files: BTreeMap<u32, Blob<u8>>,
}

/// Icon fonts put their glyphs in the private use area, where a system's font would show something else.
fn needs_no_font(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{e000}'..='\u{f8ff}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

impl Fallbacks {
    /// Returns whether the texts need a further font.
    pub fn cover<'a>(&mut self, texts: impl Iterator<Item = &'a str>, supplier: &dyn Supplier) -> bool {
        static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
        let characters = texts.filter(|text| !text.is_ascii()).flat_map(str::chars);
        let mut lacking: BTreeSet<_> = characters
            .filter(|&next| !next.is_ascii() && !needs_no_font(next) && self.seen.insert(next))
            .collect();
        let Some(standard) = (!lacking.is_empty()).then(|| bundled::local(bundled::STANDARD)).flatten()
        else {
            return false;
        };
        let charmap = file::inspect(&standard).and_then(|info| info.charmap_index().charmap(standard.data()));
        lacking.retain(|&character| {
            charmap.as_ref().and_then(|charmap| charmap.map(character)).is_none_or(|glyph| glyph == 0)
        });

        let Known { ranks, files } = &mut *KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let unknown: Vec<_> =
            lacking.iter().copied().filter(|character| !ranks.contains_key(character)).collect();
        if !unknown.is_empty() {
            ranks.extend(unknown.iter().copied().zip(supplier.find_on_system(&unknown)));
        }
        let had = self.files.len();
        for rank in lacking.iter().filter_map(|character| *ranks.get(character)?) {
            let file =
                files.entry(rank).or_insert_with(|| Blob::new(Arc::new(supplier.read_from_system(rank))));
            self.files.entry(rank).or_insert_with(|| file.clone());
        }
        self.files.len() > had
    }

    pub fn install(&self, collection: &mut Collection) {
        for (rank, file) in &self.files {
            // Under its own name, a page could ask for it, and get it only once some other text had needed it.
            let name = format!("\0{rank}");
            let unnamed = FontInfoOverride { family_name: Some(&name), ..FontInfoOverride::default() };
            let families = collection.register_fonts(file.clone(), Some(unnamed));
            collection.append_fallbacks(bundled::ANY_SCRIPT, families.into_iter().map(|(family, _)| family));
        }
    }
}
