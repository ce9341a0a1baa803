//! Node's `setImmediate`. Schedulers and fake timers prefer it, as it is never clamped.

use std::{cell::RefCell, rc::Rc};

use engine::{Members, Opt, Realm, Rest, Result, Value};
use event_loop::{TaskId, TaskSource};
use rustc_hash::FxHashMap;

use crate::{
    agent::{Task, agent, cancel},
    html::{GlobalScope, scripting::Callback},
};

/// The ids of a tab are never 0, so no port shares this source.
const SOURCE: TaskSource = TaskSource::Port(0);

/// By the id that the page was given.
#[derive(Default)]
struct Immediates(RefCell<FxHashMap<u32, TaskId>>);

fn immediates() -> Rc<Immediates> {
    agent().state()
}

fn set(callback: Callback, Rest(arguments): Rest<Value>) -> u32 {
    let id = agent().tab.new_id() as u32;
    let task = Task::new(&GlobalScope::current(), "setImmediate", move || {
        immediates().0.borrow_mut().remove(&id);
        callback.invoke("setImmediate", &Value::UNDEFINED, &arguments);
        Ok(())
    });
    let task = task.queue(SOURCE);
    immediates().0.borrow_mut().insert(id, task);
    id
}

fn clear(Opt(id): Opt<u32>) {
    let task = id.and_then(|id| immediates().0.borrow_mut().remove(&id));
    task.into_iter().for_each(cancel);
}

pub(super) fn install() -> Result<()> {
    let mut window = Members::on("Window", Realm::current_global());
    window.method("setImmediate", set);
    window.method("clearImmediate", clear);
    window.finish().map(drop)
}
