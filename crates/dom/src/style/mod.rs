//! CSS as data, without any property's grammar: values are tidied but hardly checked, and shorthands are not expanded.

mod declarations;
mod media;
mod preludes;
mod properties;
mod rules;
mod values;

pub use cssparser::serialize_identifier;
pub use declarations::{Declaration, DeclarationBlock};
pub use media::{Viewport, matches_media, parse_media_queries};
pub use properties::{idl_attribute, is_supported, properties, property_for_idl_attribute};
pub use rules::{Rule, RuleContext, RuleKind, leading_imports};
