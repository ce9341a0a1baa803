//! <https://wicg.github.io/scheduling-apis/#sec-task-signal>

use std::cell::{Cell, RefCell};

use engine::{Dictionary, New, Obj, Result, This, Thrown, Value, enumeration, interface, native};
use event_loop::{Priority, TaskId};
use rustc_hash::FxHashSet;

use crate::{
    agent::agent,
    dom::{
        abort::{ABORT_CONTROLLER, ABORT_SIGNAL, AbortController, AbortSignal},
        events::{self, EVENT, Event, Required, event_kind},
    },
};

enumeration!(
    pub enum TaskPriority {
        UserBlocking = "user-blocking",
        UserVisible = "user-visible",
        Background = "background",
    }
);

impl TaskPriority {
    pub fn on_the_loop(self, is_continuation: bool) -> Priority {
        match (self, is_continuation) {
            (Self::UserBlocking, true) => Priority::HighContinuation,
            (Self::UserBlocking, false) => Priority::High,
            (Self::UserVisible, true) => Priority::NormalContinuation,
            (Self::UserVisible, false) => Priority::Normal,
            (Self::Background, true) => Priority::LowContinuation,
            (Self::Background, false) => Priority::Low,
        }
    }
}

event_kind!(pub TASK_PRIORITY_CHANGE_EVENT: "TaskPriorityChangeEvent" extends EVENT { previousPriority: Required<TaskPriority> });

pub struct TaskSignal {
    signal: AbortSignal,
    pub priority: Cell<TaskPriority>,
    is_changing: Cell<bool>,
    /// The waiting tasks that have its priority.
    tasks: RefCell<FxHashSet<TaskId>>,
    /// The controller's signal whose priority this one follows.
    source: Option<Obj<TaskSignal>>,
    dependents: RefCell<Vec<Obj<TaskSignal>>>,
}

native!(TaskSignal: TASK_SIGNAL, base signal, trace { source, dependents });

impl TaskSignal {
    fn create(priority: TaskPriority, source: Option<Obj<Self>>) -> Result<Obj<Self>> {
        Obj::new(Self {
            signal: AbortSignal::default(),
            priority: Cell::new(priority),
            is_changing: Cell::new(false),
            tasks: RefCell::default(),
            source,
            dependents: RefCell::default(),
        })
    }

    pub fn remember(&self, task: TaskId) {
        self.tasks.borrow_mut().insert(task);
    }

    pub fn forget(&self, task: TaskId) {
        self.tasks.borrow_mut().remove(&task);
    }
}

/// <https://wicg.github.io/scheduling-apis/#tasksignal-signal-priority-change>
fn change_priority(signal: &Obj<TaskSignal>, priority: TaskPriority) -> Result<()> {
    if signal.is_changing.get() {
        return Err(Thrown::dom(
            "NotAllowedError",
            "Cannot change priority when a prioritychange event is in progress.",
        ));
    }
    let previous = signal.priority.replace(priority);
    if previous == priority {
        return Ok(());
    }
    for is_continuation in [false, true] {
        let (from, to) = (previous.on_the_loop(is_continuation), priority.on_the_loop(is_continuation));
        agent().event_loop().set_priority(signal.tasks.borrow().iter().copied(), from, to);
    }
    signal.is_changing.set(true);
    let event =
        Event::trusted(&TASK_PRIORITY_CHANGE_EVENT, "prioritychange").with("previousPriority", previous);
    let outcome = event.and_then(|event| event.fire_at(&signal.upcast())).and_then(|_| {
        let dependents = signal.dependents.borrow().clone();
        dependents.iter().try_for_each(|dependent| change_priority(dependent, priority))
    });
    signal.is_changing.set(false);
    outcome
}

/// <https://wicg.github.io/scheduling-apis/#create-a-dependent-task-signal>
fn any(signals: Vec<Obj<AbortSignal>>, init: Dictionary) -> Result<Obj<TaskSignal>> {
    let given: Option<Value> = init.get("priority")?;
    let signal = match given.as_ref().and_then(Value::downcast::<TaskSignal>) {
        Some(leader) => {
            let source = leader.source.clone().unwrap_or(leader);
            let signal = TaskSignal::create(source.priority.get(), Some(source.clone()))?;
            source.dependents.borrow_mut().push(signal.clone());
            signal
        }
        None => TaskSignal::create(given.map_or(Ok(TaskPriority::UserVisible), |name| name.to())?, None)?,
    };
    AbortSignal::follow(&signal.upcast(), &signals);
    Ok(signal)
}

interface!(pub TASK_SIGNAL: "TaskSignal" extends ABORT_SIGNAL, |members| {
    members.static_method("any", any);
    members.getter("priority", |this: This<TaskSignal>| this.priority.get());
    events::define_handlers(members, &["onprioritychange"]);
});

struct TaskController {
    controller: AbortController,
}

native!(TaskController: TASK_CONTROLLER, base controller);

interface!(pub TASK_CONTROLLER: "TaskController" extends ABORT_CONTROLLER, |members| {
    members.constructor(|new: New<TaskController>, init: Dictionary| {
        let signal = TaskSignal::create(init.get("priority")?.unwrap_or(TaskPriority::UserVisible), None)?.upcast();
        new.create(TaskController { controller: AbortController { signal } })
    });
    members.method("setPriority", |this: This<TaskController>, priority: TaskPriority| {
        this.controller.signal.downcast().map_or(Ok(()), |signal| change_priority(&signal, priority))
    });
});
