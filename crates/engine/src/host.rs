//! What the engine asks of its embedder, and what it tells a tracer.

use crate::{Deferred, FromJs, ModuleRequest, Site, Value};

/// The engine's only way out. <https://tc39.es/ecma262/#sec-host-hooks-summary>
pub trait Host: 'static {
    /// Called about every [`TICK`](crate::TICK) units of work. It may block, or [`halt`](crate::halt) the engine.
    fn tick(&self) {}

    /// Milliseconds since 1970.
    fn date_now(&self) -> f64 {
        0.0
    }

    /// Seeds `Math.random` and the hash tables.
    fn random_bytes(&self, _buffer: &mut [u8]) {}

    /// The heap limit was reached, and the engine has halted.
    fn out_of_memory(&self) {}

    /// <https://tc39.es/ecma262/#sec-host-promise-rejection-tracker>
    fn track_rejection(&self, _promise: Value, _is_handled: bool) {}

    /// An `await` has met a promise that is pending. Only after [`watch_awaits`](crate::watch_awaits). It must not run script.
    fn suspended(&self, _promise: Value, _site: Site) {}

    /// `import()` was called. No module may be evaluated before this returns.
    fn import(&self, _import: Import) {}
}

/// A call of `import()`.
pub struct Import {
    /// The name of the calling script.
    pub referrer: Option<String>,
    pub request: ModuleRequest,
    pub result: Deferred,
}

impl Import {
    pub(crate) fn from_arguments([resolve, reject, referrer, specifier, attributes]: &[Value; 5]) -> Self {
        Self {
            referrer: Option::from_js(referrer).unwrap_or_default(),
            request: ModuleRequest::new(specifier, attributes),
            result: Deferred::from_functions([resolve.clone(), reject.clone()]),
        }
    }
}

/// How a promise came to have a reaction.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReactionKind {
    Then,
    Await,
    /// An `await`, `yield` or `return` in an async generator.
    GeneratorAwait,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MicrotaskKind {
    /// A promise's reaction; it comes with the tag that its registration was given.
    Reaction,
    /// A promise adopts the thenable that it was resolved with.
    Thenable,
    /// [`queue_microtask`](crate::queue_microtask).
    Callback,
    Other,
}

/// Watches the engine without changing its order or its count of work. It must not run script.
///
/// Microtasks run in the order they were queued, so an observer can mirror the queue.
pub trait Observer: 'static {
    /// Returns a tag that comes back when the reaction is queued.
    fn reaction_registered(&self, _kind: ReactionKind, _site: Site) -> u64 {
        0
    }

    fn microtask_queued(&self, _kind: MicrotaskKind, _tag: u64, _site: Site) {}

    /// A script function starts or resumes.
    fn entered(&self, _function: &Value, _site: Site) {}

    /// A script function returns, throws or suspends.
    fn left(&self, _function: &Value, _site: Site) {}
}
