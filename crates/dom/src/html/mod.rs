//! What the HTML standard says about elements, as far as it follows from the tree alone.

mod plain_style;
mod states;
mod visible_text;

pub use states::ElementState;
pub use visible_text::{Case, Display, Styles, TextStyle, WhiteSpace};
