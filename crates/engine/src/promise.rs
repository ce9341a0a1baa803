//! Promises that the host makes, settles and waits for.

use crate::{
    Function, IntoJs, Result, Trace, Value,
    raw::{ctx, ffi},
};

pub enum PromiseState {
    Pending,
    Fulfilled(Value),
    Rejected(Value),
}

/// The right to settle a promise. Only the first use counts.
#[derive(Clone)]
pub struct Deferred {
    resolve: Value,
    reject: Value,
}

crate::trace!(Deferred { resolve, reject });

impl Deferred {
    /// A pending promise and the means to settle it.
    pub fn promise() -> Result<(Value, Self)> {
        let mut functions = [Value::UNDEFINED; 2];
        let promise = ffi::JS_NewPromiseCapability(ctx(), &mut functions).check();
        match promise {
            Ok(promise) => Ok((promise, Self::from_functions(functions))),
            Err(thrown) => {
                // The engine has already freed whatever it wrote there.
                std::mem::forget(functions);
                Err(thrown)
            }
        }
    }

    pub(crate) fn from_functions([resolve, reject]: [Value; 2]) -> Self {
        Self { resolve, reject }
    }

    /// Resolves with the value, or rejects if it is an `Err`.
    pub fn settle(&self, outcome: impl IntoJs) {
        let (function, value) = match outcome.into_js() {
            Ok(value) => (&self.resolve, value),
            Err(thrown) => (&self.reject, thrown.0),
        };
        // A resolving function fails only when the engine has halted or the stack is full.
        let _ = function.call(&Value::UNDEFINED, &[value]);
    }

    pub fn reject(&self, reason: Value) {
        self.settle(Err::<(), _>(crate::Thrown(reason)));
    }
}

impl Value {
    /// `Promise.resolve` of the value, or `Promise.reject` if it is an `Err`.
    pub fn settled_promise(outcome: impl IntoJs) -> Result<Self> {
        let outcome = outcome.into_js();
        let value = outcome.as_ref().unwrap_or_else(|thrown| &thrown.0);
        ffi::JS_NewSettledPromise(ctx(), outcome.is_err(), value.raw()).check()
    }

    /// For an operation that returns a promise, and so must not throw. <https://webidl.spec.whatwg.org/#dfn-create-operation-function>
    pub fn rejected_if_thrown(promise: Result<Self>) -> Result<Self> {
        promise.or_else(|thrown| {
            if thrown.is_halt() { Err(thrown) } else { Self::settled_promise(Err::<(), _>(thrown)) }
        })
    }

    /// `None` if this is no promise.
    pub fn promise_state(&self) -> Option<PromiseState> {
        let result = || ffi::JS_PromiseResult(ctx(), self.raw());
        match ffi::JS_PromiseState(ctx(), self.raw()) {
            0 => Some(PromiseState::Pending),
            1 => Some(PromiseState::Fulfilled(result())),
            2 => Some(PromiseState::Rejected(result())),
            _ => None,
        }
    }

    /// <https://webidl.spec.whatwg.org/#mark-a-promise-as-handled>
    pub fn mark_as_handled(&self) {
        ffi::JS_PromiseMarkAsHandled(ctx(), self.raw());
    }

    /// Runs `steps` in a microtask once this promise settles, and returns a promise of their result.
    /// They reach JavaScript values through `data`, which the collector sees.
    /// <https://webidl.spec.whatwg.org/#dfn-perform-steps-once-promise-is-settled>
    pub fn react<D: Trace + Clone + 'static, R: IntoJs + 'static>(
        &self,
        data: D,
        steps: fn(&D, Result<Value>) -> R,
    ) -> Result<Self> {
        let fulfilled = Function::closure(data.clone(), move |data, call| steps(data, Ok(call.argument(0))))?;
        let rejected =
            Function::closure(data, move |data, call| steps(data, Err(crate::Thrown(call.argument(0)))))?;
        ffi::JS_PromiseThen(ctx(), self.raw(), fulfilled.raw(), rejected.raw()).check()
    }
}
