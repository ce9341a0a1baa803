//! Style, layout, animation and paint.

mod animations;
mod geometry;
mod layout;
mod pictures;
