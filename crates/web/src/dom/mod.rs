//! <https://dom.spec.whatwg.org/>

pub mod abort;
pub mod collections;
pub mod events;
pub mod nodes;
pub mod observers;
pub mod parsing;
pub mod ranges;
pub mod shadow;
pub mod traversal;
mod weak_list;
pub mod xpath;

use engine::Interface;
use weak_list::WeakList;

/// In windows and in workers.
pub const EXPOSED_EVERYWHERE: &[&Interface] = &[
    &abort::ABORT_CONTROLLER,
    &abort::ABORT_SIGNAL,
    &events::CUSTOM_EVENT.interface,
    &events::EVENT.interface,
    &events::EVENT_TARGET,
];
