//! Turns the user's text into JavaScript that the engine can run, and maps positions back.
//!
//! ```
//! use loopglass_source::{Language, Position, transform};
//!
//! let output = transform("type Id = number;\nconst id: Id = 1;", Language::of_path("app.ts"))?;
//! assert_eq!(output.code, "const id = 1;\n");
//! assert_eq!(output.map.original(Position { line: 1, column: 12 }), Some(Position { line: 2, column: 16 }));
//! # Ok::<(), loopglass_source::SyntaxError>(())
//! ```
//!
//! # Limits
//!
//! Call this crate with 64 MB of stack to spare. It refuses text with more than 5,000 brackets open at once or
//! more than 2,000,000 words and punctuation marks, counting those in strings and comments too.
//!
//! Time is not bounded here: oxc backtracks exponentially on contrived TypeScript, such as `f<(a=` nested 30 deep.

mod decorators;
mod edits;
mod error;
mod jsx;
mod language;
mod limits;
mod linked_map;
mod mockable;
mod module_syntax;
mod position;
mod recipe;
mod source_map;
mod text;
mod transform;

pub use error::SyntaxError;
pub use language::Language;
pub use limits::observe_stacks;
pub use linked_map::{LinkedMap, MapSource, Origin, map_url};
pub use module_syntax::needs_module;
pub use position::Position;
pub use recipe::{Form, Recipe, needs_common_js};
pub use source_map::SourceMap;
pub use text::Text;
pub use transform::{Transformed, transform};
