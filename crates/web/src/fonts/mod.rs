//! <https://drafts.csswg.org/css-font-loading/>
//!
//! Layout takes a font that it needs at once, as if from the cache, so that laying out starts no task. What a script
//! loads, or waits for with `ready`, takes as long as any request.

mod face;
mod set;
mod supplier;

use engine::Interface;
pub use set::{define_on_document, faces_for_layout};
pub use supplier::Supplier;

pub const EXPOSED: &[&Interface] = &[&face::FONT_FACE, &set::FONT_FACE_SET, &set::LOAD_EVENT.interface];
