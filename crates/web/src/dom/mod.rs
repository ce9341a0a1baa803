//! <https://dom.spec.whatwg.org/>

pub mod abort;
pub mod collections;
pub mod events;
pub mod nodes;

use engine::Interface;

/// In windows and in workers.
pub const EXPOSED_EVERYWHERE: &[&Interface] = &[
    &abort::ABORT_CONTROLLER,
    &abort::ABORT_SIGNAL,
    &events::CUSTOM_EVENT.interface,
    &events::EVENT.interface,
    &events::EVENT_TARGET,
];
