//! Running the page's code, and reporting what goes wrong in it. <https://html.spec.whatwg.org/#scripting>

pub mod bundler;
mod callbacks;
mod classic;
mod code_cache;
mod errors;
mod file;
mod hints;
mod import_map;
mod module_graph;
mod module_script;
mod places;
mod rejections;
mod source_map;
mod source_text;

pub use callbacks::{
    Callback, as_script, call_user_operation, perform_microtask_checkpoint, queue_microtask,
};
pub use classic::{evaluate_classic_script, run_classic_script};
pub use code_cache::CodeCache;
use engine::Interface;
pub use errors::{ERROR_EVENT, ErrorInformation, explain_logged_errors, report_error, report_exception};
pub use import_map::ImportMap;
pub use module_graph::{
    Fetched, add_to_module_map, fetch_descendants, fetch_module_graph, fetch_single, import_dynamically,
};
pub use module_script::{ModuleScript, ModuleType};
pub use places::{
    code_at, original, parse_stack, place_of, point_at, point_at_tag, remember, stack_of, text_of,
};
pub use rejections::track_rejection;
pub use source_text::{LoadFailure, SourceText};

pub const EXPOSED: &[&Interface] = &[&ERROR_EVENT.interface, &rejections::PROMISE_REJECTION_EVENT.interface];
