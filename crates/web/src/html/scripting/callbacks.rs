//! The one way into the page's code, and the microtasks that follow. <https://html.spec.whatwg.org/#calling-scripts>

use std::time::Duration;

use engine::{FromJs, Function, Realm, Result, Thrown, Value};

use super::{rejections, report_exception};
use crate::{
    agent::{Agent, Origin, agent, spend},
    html::GlobalScope,
    recorder,
};

const MICROTASK_OVERHEAD: Duration = Duration::from_nanos(60);

/// Runs `body` as script, then the microtasks if no other script is on the stack.
/// <https://html.spec.whatwg.org/#clean-up-after-running-script>
#[inline]
pub fn as_script<R>(body: impl FnOnce() -> R) -> R {
    let agent = agent();
    agent.script_depth.update(|depth| depth + 1);
    let result = body();
    agent.script_depth.update(|depth| depth - 1);
    perform_microtask_checkpoint(&agent);
    result
}

/// Does nothing while script is on the stack. <https://html.spec.whatwg.org/#perform-a-microtask-checkpoint>
#[inline]
pub fn perform_microtask_checkpoint(agent: &Agent) {
    if agent.script_depth.get() > 0 {
        return;
    }
    agent.script_depth.set(1);
    while engine::has_microtasks() && !engine::is_halted() {
        spend(MICROTASK_OVERHEAD);
        agent.count_microtask();
        recorder::in_microtask(|| {
            if let Err(thrown) = engine::run_microtask() {
                report_exception(&GlobalScope::current(), &thrown);
            }
        });
    }
    agent.script_depth.set(0);
    rejections::notify_about_rejected_promises();
}

/// Such a callback is not called. Promises call it all the same, as Chromium's do after a frame's removal.
fn has_lost_its_window(callback: &Value) -> bool {
    let global = callback.is_function().then(|| Realm::of(callback).global());
    global.and_then(|global| global.downcast::<GlobalScope>()).is_some_and(|global| global.is_discarded.get())
}

/// <https://html.spec.whatwg.org/#dom-queuemicrotask>
#[inline]
pub fn queue_microtask(callback: Function) -> Result<()> {
    if !agent().has_had_several_globals() {
        return engine::queue_microtask(&callback);
    }
    engine::queue_microtask(&Function::closure(callback, |callback, _| {
        if has_lost_its_window(callback) { Ok(()) } else { callback.call(&Value::UNDEFINED, &[]).map(drop) }
    })?)
}

/// A function, or an object with a method, that the page gave us to call later.
#[derive(Clone)]
pub struct Callback {
    pub value: Value,
    pub origin: Origin,
}

engine::trace!(Callback { value, origin });

/// <https://webidl.spec.whatwg.org/#js-callback-function>
impl FromJs for Callback {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        recorder::look_at_page();
        Function::from_js(value).map(|_| Self::new(value.clone()))
    }
}

impl Callback {
    #[inline]
    pub fn new(value: Value) -> Self {
        Self { value, origin: Origin::here() }
    }

    /// Calls the function and reports what it throws. `name` is the API that the page gave it to.
    #[inline]
    pub fn invoke(&self, name: &'static str, this: &Value, arguments: &[Value]) {
        self.invoke_with(name, |function| function.call(this, arguments));
    }

    /// Like [`Callback::invoke`], where `call` does the calling. `None` if it threw, or if its window is
    /// gone. <https://html.spec.whatwg.org/#check-if-we-can-run-script>
    #[inline]
    pub fn invoke_with<R>(&self, name: &'static str, call: impl FnOnce(&Value) -> Result<R>) -> Option<R> {
        if agent().has_had_several_globals() && has_lost_its_window(&self.value) {
            return None;
        }
        // WebIDL would run the microtasks before the report. Chromium reports first.
        self.enter(name, |value| call(value).map_err(|thrown| self.report(&thrown)).ok())
    }

    /// For a caller that handles the exception itself.
    #[inline]
    pub fn enter<R>(&self, name: &'static str, call: impl FnOnce(&Value) -> R) -> R {
        as_script(|| recorder::in_callback(name, &self.origin, || call(&self.value)))
    }

    /// Reports an exception to the function's own global.
    #[cold]
    pub fn report(&self, thrown: &Thrown) {
        let realm = Realm::of(&self.value);
        let _entered = realm.enter();
        report_exception(&GlobalScope::current(), thrown);
    }
}

/// Calls a function with `this`, or else an object's `method`. For use inside [`Callback::enter`] and its kin.
/// <https://webidl.spec.whatwg.org/#call-a-user-objects-operation>
#[inline]
pub fn call_user_operation(
    object: &Value,
    method: &'static str,
    this: &Value,
    arguments: &[Value],
) -> Result<Value> {
    if object.is_function() {
        return object.call(this, arguments);
    }
    let method = object.get(method)?;
    if method.is_function() {
        method.call(object, arguments)
    } else {
        Err(Thrown::type_error("The provided callback is not callable."))
    }
}
