//! <https://webidl.spec.whatwg.org/#js-promise-manipulation>

use engine::{Binding, Call, Deferred, PromiseState, Result, Thrown, Trace, Value};

/// An operation that returns a promise: what it throws, even for a bad receiver or argument, rejects instead.
pub struct Rejecting<B>(pub B);

impl<P, B: Binding<P>> Binding<P> for Rejecting<B> {
    const LENGTH: usize = B::LENGTH;

    fn invoke(&self, call: &Call) -> Result<Value> {
        Value::rejected_if_thrown(self.0.invoke(call))
    }

    fn refuse(&self, error: Thrown) -> Result<Value> {
        rejected(error)
    }
}

/// A promise that is already fulfilled with `undefined`.
pub fn resolved() -> Result<Value> {
    Value::settled_promise(())
}

pub fn rejected(reason: Thrown) -> Result<Value> {
    Value::settled_promise(Err::<(), _>(reason))
}

/// Runs `steps` in a microtask.
pub fn next_tick<D: Trace + Clone + 'static>(data: D, steps: fn(&D) -> Result<()>) -> Result<()> {
    resolved()?.react(Steps(data, steps), |Steps(data, steps), _| steps(data)).map(drop)
}

#[derive(Clone)]
struct Steps<D>(D, fn(&D) -> Result<()>);

impl<D: Trace> Trace for Steps<D> {
    fn trace(&self, tracer: &engine::Tracer) {
        self.0.trace(tracer);
    }
}

/// A promise that is kept together with the means to settle it.
#[derive(Clone)]
pub struct Promised {
    pub promise: Value,
    pub deferred: Deferred,
}

engine::trace!(Promised { promise, deferred });

impl Promised {
    pub fn new() -> Result<Self> {
        Deferred::promise().map(|(promise, deferred)| Self { promise, deferred })
    }

    pub fn resolve(&self) {
        self.deferred.settle(());
    }

    /// Rejects without an `unhandledrejection` event.
    pub fn reject_quietly(&self, reason: &Value) {
        self.promise.mark_as_handled();
        self.deferred.reject(reason.clone());
    }

    /// This promise, or a new one if it has settled, quietly rejected.
    pub fn or_new_rejected(self, reason: &Value) -> Result<Self> {
        let is_pending = matches!(self.promise.promise_state(), Some(PromiseState::Pending));
        if is_pending { Ok(self) } else { Self::new() }.inspect(|promised| promised.reject_quietly(reason))
    }
}
