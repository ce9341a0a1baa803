//! <https://wicg.github.io/scheduling-apis/#sec-scheduler>

use std::{cell::Cell, time::Duration};

use engine::{
    Deferred, Dictionary, Enforced, Native, Obj, Rest, Result, This, Thrown, Value, interface, native,
};
use event_loop::{TaskId, TaskSource};

use super::task_signal::{TaskPriority, TaskSignal};
use crate::{
    agent::{Task, cancel},
    dom::abort::{AbortHandle, AbortSignal},
    html::{GlobalScope, scripting::Callback},
};

pub struct Scheduler {
    pub global: Obj<GlobalScope>,
}

native!(Scheduler: SCHEDULER, trace { global });

/// What `yield` inherits from the task that it is in. <https://wicg.github.io/scheduling-apis/#scheduling-state>
pub(super) struct SchedulingState {
    abort_source: Option<Obj<AbortSignal>>,
    /// It decides the priority, if there is one.
    priority_source: Option<Obj<TaskSignal>>,
    fixed_priority: TaskPriority,
}

engine::trace!(SchedulingState { abort_source, priority_source });

impl Native for SchedulingState {
    engine::parts!();
}

impl SchedulingState {
    pub fn create(priority: Option<TaskPriority>, signal: Option<Obj<AbortSignal>>) -> Result<Obj<Self>> {
        let priority_source = signal.as_ref().filter(|_| priority.is_none()).and_then(Obj::downcast);
        let fixed_priority = priority.unwrap_or(TaskPriority::UserVisible);
        Obj::with_prototype(Self { abort_source: signal, priority_source, fixed_priority }, &Value::NULL)
    }

    /// The promise reactions and microtasks that `body` registers inherit the state.
    pub fn apply<R>(state: &Obj<Self>, body: impl FnOnce() -> R) -> R {
        let outer = engine::set_continuation_data(state.as_value().clone());
        let result = body();
        engine::set_continuation_data(outer);
        result
    }
}

/// <https://wicg.github.io/scheduling-apis/#task-handle>
struct TaskHandle {
    result: Deferred,
    state: Obj<SchedulingState>,
    task: Cell<Option<TaskId>>,
    abort: Cell<Option<AbortHandle>>,
}

engine::trace!(TaskHandle { result, state });

impl Native for TaskHandle {
    engine::parts!();
}

impl TaskHandle {
    fn forget_task(&self) -> Option<TaskId> {
        self.task
            .take()
            .inspect(|task| self.state.priority_source.iter().for_each(|signal| signal.forget(*task)))
    }
}

/// Without a callback, it is a continuation.
fn schedule(
    global: &Obj<GlobalScope>,
    state: Obj<SchedulingState>,
    callback: Option<Callback>,
    delay: Duration,
) -> Result<Value> {
    if global.is_discarded.get() {
        return Err(Thrown::dom("NotSupportedError", "Current window is detached"));
    }
    state.abort_source.as_ref().map_or(Ok(()), |signal| signal.throw_if_aborted())?;
    let (promise, result) = Deferred::promise()?;
    let handle = TaskHandle { result, state: state.clone(), task: Cell::new(None), abort: Cell::new(None) };
    let handle = Obj::with_prototype(handle, &Value::NULL)?;
    if let Some(signal) = &state.abort_source {
        handle.abort.set(Some(signal.add_algorithm(handle.clone(), |handle, reason| {
            handle.forget_task().into_iter().for_each(cancel);
            handle.result.reject(reason);
            Ok(())
        })?));
    }
    let priority =
        state.priority_source.as_ref().map_or(state.fixed_priority, |signal| signal.priority.get());
    let source = TaskSource::Scheduler(priority.on_the_loop(callback.is_none()));
    let label = if callback.is_some() { "scheduler.postTask" } else { "scheduler.yield" };
    let running = handle.clone();
    let task = Task::new(global, label, move || {
        run(&running, callback);
        Ok(())
    })
    .queue_after(delay, source);
    handle.task.set(Some(task));
    state.priority_source.iter().for_each(|signal| signal.remember(task));
    Ok(promise)
}

fn run(handle: &TaskHandle, callback: Option<Callback>) {
    handle.forget_task();
    let call =
        |function: &Value| SchedulingState::apply(&handle.state, || function.call(&Value::UNDEFINED, &[]));
    let outcome =
        callback.map_or(Ok(Value::UNDEFINED), |callback| callback.enter("scheduler.postTask", call));
    // A thenable that the callback returns inherits the state too.
    SchedulingState::apply(&handle.state, || handle.result.settle(outcome));
    if let (Some(signal), Some(abort)) = (&handle.state.abort_source, handle.abort.take()) {
        signal.remove_algorithm(abort);
    }
}

fn post_task(scheduler: &Scheduler, callback: &Value, options: &Value) -> Result<Value> {
    let (callback, options) = (callback.to()?, Dictionary::new(options)?);
    let Enforced(delay) = options.get_or_default("delay")?;
    let state = SchedulingState::create(options.get("priority")?, options.get("signal")?)?;
    schedule(&scheduler.global, state, Some(callback), Duration::from_millis(delay))
}

interface!(pub SCHEDULER: "Scheduler", |members| {
    members.method("postTask", |this: This<Scheduler>, callback: Value, Rest(rest): Rest<Value>| {
        Value::rejected_if_thrown(post_task(&this, &callback, rest.first().unwrap_or(&Value::UNDEFINED)))
    });
    members.method("yield", |this: This<Scheduler>| {
        let state = engine::continuation_data().downcast().map_or_else(|| SchedulingState::create(None, None), Ok)?;
        Value::rejected_if_thrown(schedule(&this.global, state, None, Duration::ZERO))
    });
});
