//! A test that has passed the default timeout goes on for as long as it is only waiting.
//!
//! Waiting costs nothing on the virtual clock, so time cannot tell a long wait from a hang. These can: nothing is left that
//! could wake the test, or it keeps waking up and getting nowhere.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use engine::{Function, Result, Value};
use event_loop::{TaskId, TaskSource};

use crate::{
    agent::{Task, agent, cancel},
    html::{GlobalScope, scripting::Callback},
};

const LABEL: &str = "test timeout";
const MOST_TASKS: u32 = 10_000;
/// Fewer tasks are too many if they are heavy, or a loop of slow queries would take minutes to fail.
const MOST_HEAVY_TASKS: u32 = 100;
const MOST_WORK: Duration = Duration::from_millis(100);
/// For when a worker or a server might still answer, which this thread cannot tell.
const LONGEST_WAIT: Duration = Duration::from_secs(7 * 24 * 3600);

struct Overtime {
    id: u32,
    expire: Callback,
    last_resort: TaskId,
    tasks_before: u32,
    work_before: u64,
}

#[derive(Default)]
struct Watch {
    tasks: Cell<u32>,
    /// Several only with concurrent tests.
    open: RefCell<Vec<Rc<Overtime>>>,
}

pub(super) fn count_task() {
    agent().state::<Watch>().tasks.update(|tasks| tasks.wrapping_add(1));
}

/// Calls `expire` once the page is stuck, unless the function that this returns is called first.
pub(super) fn begin(expire: Callback) -> Result<Function> {
    let agent = agent();
    let (watch, id) = (agent.state::<Watch>(), agent.tab.new_id() as u32);
    let last_resort = expiry(id).arrive_after(LONGEST_WAIT, id.into(), TaskSource::Timer);
    let overtime =
        Overtime { id, expire, last_resort, tasks_before: watch.tasks.get(), work_before: engine::work() };
    watch.open.borrow_mut().push(overtime.into());
    agent.after_task.set(Some(check));
    Function::new("end", move || drop(end(id)))
}

fn end(id: u32) -> Option<Rc<Overtime>> {
    let overtime = agent().state::<Watch>().open.borrow_mut().extract_if(.., |open| open.id == id).next()?;
    cancel(overtime.last_resort);
    Some(overtime)
}

fn expiry(id: u32) -> Task {
    Task::new(&GlobalScope::current(), LABEL, move || {
        end(id).inspect(|overtime| overtime.expire.invoke(LABEL, &Value::UNDEFINED, &[]));
        Ok(())
    })
}

fn check() {
    let agent = agent();
    let watch = agent.state::<Watch>();
    let open = watch.open.borrow().clone();
    let is_deserted = agent.event_loop().len() <= open.len()
        && !agent.network.get().is_awaited
        && agent.tab.driver.thread_count() == 1;
    let is_stuck = |overtime: &&Rc<Overtime>| {
        let tasks = watch.tasks.get().wrapping_sub(overtime.tasks_before);
        let is_heavy = engine::work() - overtime.work_before > driver::work_in(MOST_WORK);
        is_deserted || tasks > if is_heavy { MOST_HEAVY_TASKS } else { MOST_TASKS }
    };
    if let Some(overtime) = open.iter().find(is_stuck) {
        expiry(overtime.id).queue(TaskSource::Timer);
    }
}
