//! The browser process, which reads files and reports, and its renderers, which run pages and do neither.

mod actions;
mod duration;
#[allow(unsafe_code)]
mod fork;
mod input;
mod interruption;
mod memory;
mod network;
mod process;
mod project;
mod renderer;
mod routes;
#[cfg_attr(not(target_os = "linux"), path = "no_sandbox.rs")]
mod sandbox;
mod schedule;
mod site;
mod supervisor;
mod system_fonts;
mod tabs;
mod verbose;

pub use actions::{check_tabs, parse_selector, read_actions};
pub use duration::parse_duration;
pub use input::{InputError, read_text};
pub use interruption::is_interrupted;
pub use net::{AllowedHost, har::Run as RecordedRun};
pub use project::{Config, cache_folder, route};
pub use routes::Routes;
pub use schedule::{SavedTest, Schedule};
pub use site::{Site, Source, checksum};
pub use supervisor::{Browser, Listener};
pub use tabs::MOST_TABS;
pub use verbose::be_verbose;
