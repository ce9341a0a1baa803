//! Prioritized tasks and idle callbacks.

pub mod idle_callbacks;
mod scheduler;
mod task_signal;

use engine::{Interface, Members, Obj, This};

use crate::html::GlobalScope;

pub const EXPOSED: &[&Interface] = &[
    &scheduler::SCHEDULER,
    &task_signal::TASK_CONTROLLER,
    &task_signal::TASK_PRIORITY_CHANGE_EVENT.interface,
    &task_signal::TASK_SIGNAL,
];

pub fn define(members: &mut Members) {
    members.replaceable("scheduler", |this: This<GlobalScope>| {
        this.same_object("scheduler", || Obj::new(scheduler::Scheduler { global: this.0.clone() }))
    });
}
