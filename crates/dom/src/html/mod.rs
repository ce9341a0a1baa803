//! What the HTML standard says about elements, as far as it follows from the tree alone.

mod states;
mod visible_text;

pub use states::ElementState;
