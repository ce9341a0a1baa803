//! Style, layout, layers and paint, on a lazy mirror of the DOM in Blitz.

pub mod fonts;
