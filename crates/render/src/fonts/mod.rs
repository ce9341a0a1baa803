//! Fonts: the bundled ones, the page's own, and the system's for other scripts. Nothing here runs until a page is laid out.
//!
//! What text needs is known only once it has style, so a layout may find that fonts are missing, get them from the
//! [`Supplier`], and run again. Which font a character gets never depends on what was laid out before.

mod bundled;
mod face;
mod file;
mod system;

use std::sync::Arc;

use blitz_dom::{BaseDocument, Node};
pub(crate) use bundled::{for_svg, is_bundled};
use bytes::Bytes;
pub use face::{Face, Query, Source};
pub use file::{Font, FontError};
use parley::{FontContext, fontique::SourceCache};
use rustc_hash::FxHashMap;
use url::Url;

use crate::Mirror;

pub trait Supplier {
    /// Takes no page time.
    fn font(&self, url: &Url) -> Option<Font>;

    /// For each character, the rank of the first of the system's font files that has it.
    fn find_on_system(&self, characters: &[char]) -> Vec<Option<u32>>;

    fn read_from_system(&self, rank: u32) -> Bytes;
}

#[derive(Default)]
pub(crate) struct Fonts {
    /// Those of the style sheets, and then those of the page's scripts.
    faces: Vec<Face>,
    from_scripts: Vec<Face>,
    /// By position in `faces`, once text has needed it. `None` if it has failed.
    loaded: FxHashMap<usize, Option<Font>>,
    system: system::Fallbacks,
    has_changed: bool,
}

pub(crate) fn context() -> FontContext {
    FontContext { collection: bundled::COLLECTION.clone(), source_cache: SourceCache::default() }
}

/// Each piece of text in the document, with the node that has its style.
fn texts(blitz: &BaseDocument) -> impl Iterator<Item = (&Node, &str)> {
    blitz.nodes.iter().filter_map(|(_, node)| match node.element_data() {
        Some(_) => Some((node, &*node.extras.control.as_ref()?.text)),
        None => Some((blitz.get_node(node.parent?)?, &*node.text_data()?.content)),
    })
}

impl Mirror {
    /// The `@font-face` rules that apply. Style must be up to date.
    pub fn font_face_rules(&self) -> Vec<Face> {
        let blitz = self.blitz();
        let guard = blitz.guard().read();
        let rules = blitz.stylist.iter_extra_data_origins().flat_map(|(data, _)| data.font_faces.iter());
        rules.filter_map(|(rule, _)| Face::of_rule(&rule.read_with(&guard).descriptors)).collect()
    }

    /// The faces that scripts have added to `document.fonts`.
    pub fn set_font_faces(&mut self, faces: Vec<Face>) {
        self.needs_layout |= faces != self.fonts.from_scripts;
        self.fonts.from_scripts = faces;
    }

    /// The positions of the faces that some text needs.
    pub fn faces_in_use(&self, faces: &[Face]) -> Vec<usize> {
        let (blitz, mut is_used) = (self.blitz(), vec![false; faces.len()]);
        // Most text has the same font as the text before it.
        let (mut font, mut candidates) = (None, Vec::new());
        for (node, text) in texts(&blitz).take_while(|_| !faces.is_empty()) {
            let Some(style) = node.primary_styles().filter(|style| !style.clone_display().is_none()) else {
                continue;
            };
            if font.replace(std::ptr::from_ref(style.get_font())) != Some(style.get_font()) {
                candidates = Query::of_style(style.get_font()).candidates(faces);
            }
            for &index in &candidates {
                is_used[index] = is_used[index] || faces[index].is_for(text);
            }
        }
        (0..faces.len()).filter(|&index| is_used[index]).collect()
    }

    /// Call it after a layout. If that lacked a font, another is then needed.
    pub fn supply_fonts(&mut self, supplier: &dyn Supplier) {
        let mut faces = self.font_face_rules();
        faces.extend_from_slice(&self.fonts.from_scripts);
        if faces != self.fonts.faces {
            let (old, loaded) =
                (std::mem::replace(&mut self.fonts.faces, faces), std::mem::take(&mut self.fonts.loaded));
            self.fonts.has_changed |= !loaded.is_empty();
            let moved =
                |(index, font)| Some((self.fonts.faces.iter().position(|face| *face == old[index])?, font));
            self.fonts.loaded = loaded.into_iter().filter_map(moved).collect();
        }
        for index in self.faces_in_use(&self.fonts.faces) {
            self.fonts.loaded.entry(index).or_insert_with(|| {
                self.fonts.has_changed = true;
                self.fonts.faces[index].sources.iter().find_map(|source| match source {
                    Source::Url(url) => supplier.font(url),
                    Source::Ready(font) => Some(font.clone()),
                })
            });
        }
        let blitz = std::rc::Rc::clone(&self.blitz);
        self.fonts.has_changed |=
            self.fonts.system.cover(texts(&blitz.borrow()).map(|(_, text)| text), supplier);
        if std::mem::take(&mut self.fonts.has_changed) {
            self.install_fonts();
        }
    }

    fn install_fonts(&mut self) {
        let mut collection = bundled::COLLECTION.clone();
        // Of two faces that match equally well, CSS takes the later and Parley the earlier.
        for (index, face) in self.fonts.faces.iter().enumerate().rev() {
            if let Some(Some(font)) = self.fonts.loaded.get(&index) {
                collection.register_fonts(font.0.clone(), Some(face.description()));
            }
        }
        self.fonts.system.install(&mut collection);
        let mut blitz = self.blitz.borrow_mut();
        Arc::clone(&blitz.font_ctx)
            .lock()
            .into_iter()
            .for_each(|mut context| context.collection = collection.clone());
        blitz.invalidate_inline_contexts();
        self.needs_layout = true;
    }
}
