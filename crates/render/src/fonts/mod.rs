//! Fonts. Nothing here runs until a page is first laid out.

mod bundled;

use parley::{FontContext, fontique::SourceCache};

/// The bundled fonts, for a new document's `DocumentConfig::font_ctx`.
pub fn context() -> FontContext {
    FontContext { collection: bundled::COLLECTION.clone(), source_cache: SourceCache::default() }
}
