//! <https://dom.spec.whatwg.org/#aborting-ongoing-activities>

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::BTreeMap,
    time::Duration,
};

use engine::{Enforced, Function, New, Obj, Opt, Result, This, Thrown, Trace, Value, interface, native};
use event_loop::{TaskId, TaskSource};

use super::events::{self, EVENT_TARGET, EventTarget};
use crate::{
    agent::{Task, agent},
    html::GlobalScope,
};

#[derive(Default)]
pub struct AbortSignal {
    target: EventTarget,
    reason: OnceCell<Value>,
    algorithms: RefCell<BTreeMap<u64, Function>>,
    added: Cell<u64>,
    /// The task of `AbortSignal.timeout`.
    timeout: Cell<Option<TaskId>>,
    /// The signals that this one follows, none of which follows another; `None` if it follows none.
    sources: RefCell<Option<Vec<Obj<AbortSignal>>>>,
    dependents: RefCell<Vec<Obj<AbortSignal>>>,
}

native!(AbortSignal: ABORT_SIGNAL, base target, trace { reason, algorithms, sources, dependents });

/// Names an algorithm that a signal holds.
#[derive(Clone, Copy)]
pub struct AbortHandle(u64);

impl AbortSignal {
    /// `None` until it is aborted.
    pub fn reason(&self) -> Option<Value> {
        self.reason.get().cloned()
    }

    pub fn throw_if_aborted(&self) -> Result<()> {
        self.reason().map_or(Ok(()), |reason| Err(Thrown(reason)))
    }

    /// Runs `steps` with the reason when the signal is aborted. <https://dom.spec.whatwg.org/#abortsignal-add>
    pub fn add_algorithm<D: Trace + 'static>(
        &self,
        data: D,
        steps: fn(&D, Value) -> Result<()>,
    ) -> Result<AbortHandle> {
        let algorithm = Function::closure(data, move |data, call| steps(data, call.argument(0)))?;
        self.added.update(|added| added + 1);
        self.algorithms.borrow_mut().insert(self.added.get(), algorithm);
        Ok(AbortHandle(self.added.get()))
    }

    /// The signal is a request's deadline. The request keeps the run going while it lasts, so the timeout need not.
    pub fn serve_as_deadline(&self) {
        let sources = self.sources.borrow();
        let timeouts = sources.iter().flatten().map(|source| &source.timeout).chain([&self.timeout]);
        timeouts.filter_map(Cell::take).for_each(|task| agent().event_loop().make_incidental(task));
    }

    pub fn remove_algorithm(&self, AbortHandle(key): AbortHandle) {
        self.algorithms.borrow_mut().remove(&key);
    }

    /// <https://dom.spec.whatwg.org/#abortsignal-signal-abort>
    pub fn signal_abort(signal: &Obj<Self>, reason: Option<Value>) -> Result<()> {
        if signal.reason.get().is_some() {
            return Ok(());
        }
        let reason = reason.unwrap_or_else(default_reason);
        let mut aborted = signal.dependents.take();
        aborted.insert(0, signal.clone());
        aborted.retain(|signal| signal.reason.set(reason.clone()).is_ok());
        for signal in aborted {
            let next = || signal.algorithms.borrow_mut().pop_first();
            while let Some((_, algorithm)) = next() {
                algorithm.call(&Value::UNDEFINED, std::slice::from_ref(&reason))?;
            }
            events::fire(&signal.upcast(), "abort")?;
        }
        Ok(())
    }

    /// Makes a new signal follow others. <https://dom.spec.whatwg.org/#create-a-dependent-abort-signal>
    pub fn follow(dependent: &Obj<Self>, signals: &[Obj<Self>]) {
        if let Some(reason) = signals.iter().find_map(|signal| signal.reason()) {
            dependent.reason.get_or_init(|| reason);
            return;
        }
        let mut sources = Vec::new();
        for source in signals
            .iter()
            .flat_map(|signal| signal.sources.borrow().clone().unwrap_or_else(|| vec![signal.clone()]))
        {
            if source.dependents.borrow().last() != Some(dependent) {
                source.dependents.borrow_mut().push(dependent.clone());
                sources.push(source);
            }
        }
        dependent.sources.replace(Some(sources));
    }
}

fn default_reason() -> Value {
    Thrown::dom("AbortError", "signal is aborted without reason").0
}

/// <https://dom.spec.whatwg.org/#dom-abortsignal-timeout>
fn timeout(Enforced(milliseconds): Enforced) -> Result<Obj<AbortSignal>> {
    let signal = Obj::new(AbortSignal::default())?;
    let timed = signal.clone();
    let abort =
        move || AbortSignal::signal_abort(&timed, Some(Thrown::dom("TimeoutError", "signal timed out").0));
    let task = Task::new(&GlobalScope::current(), "AbortSignal.timeout", abort);
    signal.timeout.set(Some(task.queue_after(Duration::from_millis(milliseconds), TaskSource::Timer)));
    Ok(signal)
}

interface!(pub ABORT_SIGNAL: "AbortSignal" extends EVENT_TARGET, |members| {
    members.static_method("abort", |Opt(reason): Opt<Value>| {
        Obj::new(AbortSignal { reason: reason.unwrap_or_else(default_reason).into(), ..Default::default() })
    });
    members.static_method("any", |signals: Vec<Obj<AbortSignal>>| {
        Obj::new(AbortSignal::default()).inspect(|signal| AbortSignal::follow(signal, &signals))
    });
    members.static_method("timeout", timeout);
    members.getter("aborted", |this: This<AbortSignal>| this.reason.get().is_some());
    members.getter("reason", |this: This<AbortSignal>| this.reason().unwrap_or_default());
    members.method("throwIfAborted", |this: This<AbortSignal>| this.throw_if_aborted());
    events::define_handlers(members, &["onabort"]);
});

pub struct AbortController {
    pub signal: Obj<AbortSignal>,
}

native!(AbortController: ABORT_CONTROLLER, trace { signal });

interface!(pub ABORT_CONTROLLER: "AbortController", |members| {
    members.constructor(|new: New<AbortController>| new.create(AbortController { signal: Obj::new(AbortSignal::default())? }));
    members.getter("signal", |this: This<AbortController>| this.signal.clone());
    members.method("abort", |this: This<AbortController>, Opt(reason)| AbortSignal::signal_abort(&this.signal, reason));
});
