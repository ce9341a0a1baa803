//! The `await`s in the user's code that have not resumed.

use std::cell::{Cell, RefCell};

use engine::{PromiseState, Site, Value};
use protocol::StackFrame;

use super::owners::Owner;
use crate::{agent::agent, html::scripting::place_of};

const MOST_LISTED: usize = 8;

/// Holding the promises keeps a function that nothing can resume from being collected.
#[derive(Default)]
struct Awaits {
    list: RefCell<Vec<(Value, Site)>>,
    tidy_at: Cell<usize>,
}

fn is_waiting((promise, _): &(Value, Site)) -> bool {
    matches!(promise.promise_state(), Some(PromiseState::Pending))
}

pub fn note_await(promise: Value, site: Site) {
    if Owner::of(&site) != Some(Owner::User) {
        return;
    }
    let awaits = agent().state::<Awaits>();
    let mut list = awaits.list.borrow_mut();
    list.push((promise, site));
    if list.len() > awaits.tidy_at.get() {
        list.retain(is_waiting);
        awaits.tidy_at.set(16 + 2 * list.len());
    }
}

pub(super) fn forget() {
    agent().state::<Awaits>().list.take();
}

/// A callee suspends before its caller does, and the test's own file calls the others.
pub(super) fn list() -> Vec<StackFrame> {
    let agent = agent();
    let waiting: Vec<_> =
        agent.state::<Awaits>().list.borrow().iter().filter(|it| is_waiting(it)).cloned().collect();
    let places: indexmap::IndexSet<_> = waiting.iter().filter_map(|(_, site)| place_of(site)).collect();
    let mut frames: Vec<_> =
        places.into_iter().map(|place| StackFrame { function: String::new(), place }).collect();
    frames.sort_by_key(|frame| frame.place.file == agent.tab.job.target.url().as_str());
    frames.split_off(frames.len().saturating_sub(MOST_LISTED))
}
