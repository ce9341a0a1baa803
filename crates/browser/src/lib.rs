//! The browser process, which reads files and reports, and its renderers, which run pages and do neither.

#[allow(unsafe_code)]
mod fork;
#[allow(unsafe_code)]
mod heap;
mod input;
mod interruption;
mod process;
mod project;
mod renderer;
mod routes;
mod site;
mod supervisor;
mod tabs;
mod verbose;

pub use input::{
    InputError,
    actions::{check_tabs, parse_selector, read_actions},
    duration::parse_duration,
    read_text,
    schedule::{SavedTest, Schedule},
};
pub use interruption::is_interrupted;
pub use net::{AllowedHost, har::Run as RecordedRun};
pub use project::{Config, cache_folder, route};
pub use routes::Routes;
pub use site::{Site, Source, checksum};
pub use supervisor::{Browser, Listener};
pub use tabs::MOST_TABS;
pub use verbose::be_verbose;
