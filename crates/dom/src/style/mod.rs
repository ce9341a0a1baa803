//! Inline style, without any property's grammar: values stay as written and shorthands are not expanded.

mod declarations;
mod properties;

pub use declarations::{Declaration, DeclarationBlock};
pub use properties::{idl_attribute, is_supported, properties};
