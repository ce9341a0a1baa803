//! <https://html.spec.whatwg.org/#timers>

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use engine::{FromJs, Members, Obj, Opt, Rest, Result, This, Value};
use event_loop::{EventLoop, TaskId};
use protocol::labels::{INTERVAL, TIMEOUT};

use super::{
    GlobalScope,
    scripting::{self, Callback, SourceText},
};
use crate::agent::{Label, Origin, Task, agent, cancel};

/// <https://html.spec.whatwg.org/#map-of-settimeout-and-setinterval-ids>
#[derive(Default)]
struct Timers {
    last_id: Cell<i32>,
    /// By id. A timer that has fired stays until the list is tidied, as cancelling its task does nothing.
    tasks: RefCell<Vec<(i32, TaskId)>>,
}

impl Timers {
    fn position(&self, id: i32) -> std::result::Result<usize, usize> {
        let tasks = self.tasks.borrow();
        let is_newest = tasks.last().is_none_or(|&(last, _)| last < id);
        if is_newest { Err(tasks.len()) } else { tasks.binary_search_by_key(&id, |&(id, _)| id) }
    }

    fn assign(&self, id: i32, task: TaskId) {
        let position = self.position(id);
        let mut tasks = self.tasks.borrow_mut();
        match position {
            Ok(position) => tasks[position].1 = task,
            Err(position) => tasks.insert(position, (id, task)),
        }
        let agent = agent();
        let event_loop = agent.event_loop();
        if tasks.len() > 16 + 2 * event_loop.len() {
            tasks.retain(|&(_, task)| event_loop.is_pending(task));
        }
    }
}

#[derive(Clone)]
enum Handler {
    Function(Callback),
    Code(Box<str>),
}

impl FromJs for Handler {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        if value.is_function() {
            value.to().map(Self::Function)
        } else {
            Ok(Self::Code(value.to_text()?.into()))
        }
    }
}

#[derive(Clone)]
struct Timer {
    id: i32,
    timeout_ms: u32,
    repeats: bool,
    handler: Handler,
    arguments: Box<[Value]>,
}

impl Timer {
    fn name(&self) -> &'static str {
        if self.repeats { INTERVAL } else { TIMEOUT }
    }

    fn into_task(self, global: &Obj<GlobalScope>) -> Task {
        Task::new(global, Label { timeout_ms: Some(self.timeout_ms), ..self.name().into() }, move || {
            self.fire();
            Ok(())
        })
    }

    fn fire(self) {
        let global = GlobalScope::current();
        let next_beat = self.repeats.then(|| {
            let origin = if let Handler::Function(callback) = &self.handler {
                &callback.origin
            } else {
                &Origin::default()
            };
            self.clone().into_task(&global).asked_for_at(origin).put(EventLoop::repeat_timer)
        });
        if let Some(task) = next_beat.flatten() {
            global.state::<Timers>().assign(self.id, task);
        }
        match &self.handler {
            Handler::Function(callback) => callback.invoke(self.name(), global.as_value(), &self.arguments),
            Handler::Code(code) => {
                scripting::run_classic_script(&global, &SourceText::evaluated(&global, code))
            }
        }
    }
}

/// <https://html.spec.whatwg.org/#timer-initialisation-steps>
fn set(
    global: &Obj<GlobalScope>,
    handler: Handler,
    timeout: Option<i32>,
    arguments: Vec<Value>,
    repeats: bool,
) -> i32 {
    let timers = global.state::<Timers>();
    let id = timers.last_id.get().checked_add(1).unwrap_or(1);
    timers.last_id.set(id);
    let timeout_ms = timeout.unwrap_or(0).max(0) as u32;
    let task = Timer { id, timeout_ms, repeats, handler, arguments: arguments.into() }.into_task(global);
    let task = task.put(|event_loop, now, task| {
        event_loop.set_timer(now, global.id, Duration::from_millis(timeout_ms.into()), task)
    });
    timers.assign(id, task);
    id
}

fn clear(global: This<GlobalScope>, Opt(id): Opt<i32>) {
    let timers = global.state::<Timers>();
    let task = timers.position(id.unwrap_or(0)).map(|position| timers.tasks.borrow()[position].1);
    task.into_iter().for_each(cancel);
}

pub(super) fn define(members: &mut Members) {
    for (name, repeats) in [(TIMEOUT, false), (INTERVAL, true)] {
        members.method(
            name,
            move |this: This<GlobalScope>, handler: Handler, Opt(timeout), Rest(arguments)| {
                set(&this, handler, timeout, arguments, repeats)
            },
        );
    }
    members.method("clearTimeout", clear);
    members.method("clearInterval", clear);
}
