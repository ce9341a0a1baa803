//! The little CSS that needs no style engine.

mod inline;
mod media;

pub use inline::DeclarationBlock;
pub use media::{Viewport, matches_media, parse_media_queries};
