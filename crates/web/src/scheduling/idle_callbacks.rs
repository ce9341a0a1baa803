//! <https://w3c.github.io/requestidlecallback/>

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use engine::{Dictionary, Interface, Members, Obj, Result, This, Value, interface, native};
use event_loop::{TaskId, Time};
use rustc_hash::FxHashMap;

use super::{scheduler::SchedulingState, task_signal::TaskPriority};
use crate::{
    agent::{Task, agent, cancel},
    html::{GlobalScope, scripting::Callback},
    timing::coarsen,
};

pub const EXPOSED: &[&Interface] = &[&IDLE_DEADLINE];

#[derive(Default)]
struct IdleCallbacks {
    last_handle: Cell<u32>,
    tasks: RefCell<FxHashMap<u32, TaskId>>,
}

/// `None` if the callback timed out.
struct IdleDeadline {
    end: Option<Time>,
}

native!(IdleDeadline: IDLE_DEADLINE);

interface!(IDLE_DEADLINE: "IdleDeadline", |members| {
    members.getter("didTimeout", |this: This<IdleDeadline>| this.end.is_none());
    members.method("timeRemaining", |this: This<IdleDeadline>| coarsen(this.end.unwrap_or_default() - agent().read_clock()));
});

fn request(this: This<GlobalScope>, callback: Callback, options: Dictionary) -> Result<u32> {
    let timeout = options
        .get::<u32>("timeout")?
        .filter(|&timeout| timeout > 0)
        .map(|timeout| Duration::from_millis(timeout.into()));
    let state = this.state::<IdleCallbacks>();
    let handle = state.last_handle.get().wrapping_add(1);
    state.last_handle.set(handle);
    let task = Task::new(&this, "requestIdleCallback", move || {
        GlobalScope::current().state::<IdleCallbacks>().tasks.borrow_mut().remove(&handle);
        let deadline = IdleDeadline { end: agent().event_loop().idle_deadline() };
        let (arguments, background) = (
            [Obj::new(deadline)?.into_value()],
            SchedulingState::create(Some(TaskPriority::Background), None)?,
        );
        callback.invoke_with("requestIdleCallback", |function| {
            SchedulingState::apply(&background, || function.call(&Value::UNDEFINED, &arguments))
        });
        Ok(())
    });
    let task = task.put(|event_loop, now, task| event_loop.queue_when_idle(now, timeout, task));
    state.tasks.borrow_mut().insert(handle, task);
    Ok(handle)
}

pub fn define(members: &mut Members) {
    members.method("requestIdleCallback", request);
    members.method("cancelIdleCallback", |this: This<GlobalScope>, handle: u32| {
        let task = this.state::<IdleCallbacks>().tasks.borrow_mut().remove(&handle);
        task.into_iter().for_each(cancel);
    });
}
