//! The style sheets of a document and its shadow trees. Parsed sheets outlive a run, for the next one to use.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use blitz_dom::{RestyleHint, UserAgentStylesheet};
use dom::{NodeId, Tree};
use rustc_hash::FxHashMap;
use selectors::matching::QuirksMode;
use style::{
    author_styles::AuthorStyles,
    media_queries::MediaList,
    servo_arc::Arc as ServoArc,
    shared_lock::SharedRwLock,
    stylesheets::{AllowImportRules, CustomMediaMap, DocumentStyleSheet, Origin, Stylesheet},
};
use url::Url;

use super::{containers, dialect, properties::stand_in_rules};
use crate::{Host, Mirror};

/// The cache starts again once it holds this much text.
const CACHE_BYTES: usize = 16 << 20;

/// Its `@import` rules are ignored.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StyleSheet {
    pub text: Arc<str>,
    pub base_url: Arc<Url>,
}

#[derive(Default)]
pub(crate) struct Sheets {
    pub are_stale: bool,
    /// By document or shadow root.
    applied: BTreeMap<NodeId, Vec<(StyleSheet, DocumentStyleSheet)>>,
    new_roots: Vec<NodeId>,
    ask_about_forms: bool,
}

impl Sheets {
    pub fn note_new_root(&mut self, root: NodeId) {
        self.new_roots.push(root);
    }

    pub fn forget_root(&mut self, root: NodeId) {
        self.applied.remove(&root);
    }
}

pub(crate) fn default_sheet() -> UserAgentStylesheet {
    static SHEET: LazyLock<UserAgentStylesheet> = LazyLock::new(|| {
        UserAgentStylesheet::parse(&(dialect::translate(include_str!("default.css")) + &*stand_in_rules()))
    });
    SHEET.clone()
}

#[derive(Default)]
struct Cache {
    sheets: FxHashMap<(StyleSheet, QuirksMode), DocumentStyleSheet>,
    bytes: usize,
}

fn parse(source: &StyleSheet, mode: QuirksMode) -> DocumentStyleSheet {
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (source.clone(), mode);
    if let Some(sheet) = cache.sheets.get(&key) {
        return sheet.clone();
    }
    let text = dialect::translate_for_rendering(&source.text);
    let has_containers = text.contains(containers::DISGUISE);
    let lock = if has_containers { SharedRwLock::new() } else { SharedRwLock::read_only() };
    let base = Url::clone(&source.base_url).into();
    let media = ServoArc::new(SharedRwLock::read_only().wrap(MediaList::empty()));
    let sheet = Stylesheet::from_str(
        &text,
        base,
        Origin::Author,
        media,
        lock,
        None,
        None,
        mode,
        AllowImportRules::No,
    );
    let sheet =
        DocumentStyleSheet(ServoArc::new(if has_containers { containers::unmask(sheet) } else { sheet }));
    if cache.bytes > CACHE_BYTES {
        *cache = Cache::default();
    }
    cache.bytes += source.text.len();
    cache.sheets.insert(key, sheet.clone());
    sheet
}

impl Mirror {
    /// Whether any sheet has had a selector such as `:invalid`, whose states are only set on request.
    pub fn needs_form_states(&self) -> bool {
        self.sheets.ask_about_forms
    }

    /// Returns the size of the sheets that are new.
    pub(crate) fn update_sheets(&mut self, tree: &Tree, host: &dyn Host) -> usize {
        let mut roots = std::mem::take(&mut self.sheets.new_roots);
        if std::mem::take(&mut self.sheets.are_stale) || self.sheets.applied.is_empty() {
            roots = self.shadow_roots.iter().copied().chain([self.document]).collect();
        }
        let mode = super::quirks_mode(tree, self.document);
        roots.into_iter().map(|root| self.apply(root, host.style_sheets(root), mode)).sum()
    }

    fn apply(&mut self, root: NodeId, mut sources: Vec<StyleSheet>, mode: QuirksMode) -> usize {
        let Some(id) = self.blitz_id(root) else { return 0 };
        // Stylo cannot hold a sheet twice, and the later copy wins anyway.
        let last: FxHashMap<_, _> = sources.iter().cloned().zip(0..).collect();
        let mut indexes = 0..;
        sources.retain(|source| indexes.next() == last.get(source).copied());

        let applied = self.sheets.applied.entry(root).or_default();
        let kept = applied.iter().zip(&sources).take_while(|((old, _), new)| old == *new).count();
        let removed = applied.split_off(kept);
        let added = sources.split_off(kept);
        if removed.is_empty() && added.is_empty() {
            return 0;
        }
        let is_new = |source: &&StyleSheet| !removed.iter().any(|(old, _)| old == *source);
        let bytes = added.iter().filter(is_new).map(|source| source.text.len()).sum();
        let asks = |source: &StyleSheet| {
            ["valid", "of-range", ":placeholder-shown"].iter().any(|word| source.text.contains(word))
        };
        self.sheets.ask_about_forms |= added.iter().any(asks);
        applied.extend(added.into_iter().map(|source| (source.clone(), parse(&source, mode))));

        let blitz = &mut *self.blitz.borrow_mut();
        let lock = blitz.guard().clone();
        let guard = lock.read();
        let Some(shadow_root) = &mut blitz.nodes[id].extras.shadow_root else {
            removed.into_iter().for_each(|(_, sheet)| blitz.stylist.remove_stylesheet(sheet, &guard));
            applied[kept..]
                .iter()
                .for_each(|(_, sheet)| blitz.stylist.append_stylesheet(sheet.clone(), &guard));
            return bytes;
        };
        let mut styles = AuthorStyles::new();
        for (_, sheet) in applied {
            styles.stylesheets.append_stylesheet(None, &CustomMediaMap::default(), sheet.clone(), &guard);
        }
        styles.flush(&mut blitz.stylist, &guard);
        shadow_root.rules = Some(styles.data);
        let host = shadow_root.host;
        blitz.nodes[host].set_restyle_hint(RestyleHint::restyle_subtree());
        bytes
    }
}
