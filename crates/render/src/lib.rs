//! Style, layout, layers and paint. This crate knows no JavaScript, no clock and no I/O.
//!
//! A [`Mirror`] is one document's flat tree, copied into Blitz once a page asks for something that needs it.
//!
//! | to | call |
//! | --- | --- |
//! | bring it up to date | [`Mirror::note_changes`], then [`Mirror::update_style`], then [`Mirror::update_layout`] |
//! | read style | [`Mirror::style`], [`Mirror::resolved_value`], [`Mirror::has_box`] |
//! | measure | [`Mirror::boxes`], [`Mirror::client_rects`], [`Mirror::text_rects`] |
//! | scroll | [`Mirror::scrollable_overflow`], [`Mirror::scroll_offset`], [`Mirror::set_scroll_offset`] |
//! | hit test | [`Mirror::elements_at`] |
//! | paint | [`Mirror::paint`], then [`Rasterizer::png`] |
//! | go below, inside this crate | `Mirror::blitz`, `Mirror::blitz_id`, `Mirror::dom_id`. `crates/blitz` can patch Blitz. |
//!
//! Nodes are named by their ids in the DOM, and lengths are CSS pixels.

pub mod animation;
mod boxes;
pub mod css;
pub mod fonts;
mod images;
mod mirror;
mod paint;
mod quarantine;
mod svg;

pub use boxes::Boxes;
pub use css::sheets::StyleSheet;
pub use images::{Image, ImageError};
pub use kurbo::{Affine, Insets, Point, Rect, Size, Vec2};
pub use mirror::{Host, MAX_DEPTH, Mirror, Work};
pub use paint::{Picture, Png, Rasterizer};
pub use style::{computed_values::position::T as Position, properties::ComputedValues};
