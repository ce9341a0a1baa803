//! Dedicated workers. Each has a thread, a runtime and a loop of its own. <https://html.spec.whatwg.org/#workers>

mod scope;
mod threads;
mod worker;

use engine::Interface;
pub use scope::{WorkerScope, report_to_parent};
pub use threads::join_all;
pub use worker::terminate_orphans;

pub const EXPOSED: &[&Interface] = &[&worker::WORKER];
