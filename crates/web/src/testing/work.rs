//! Which test, and which of the user's lines, each pending task goes back to.

use std::{cell::RefCell, rc::Rc};

use engine::{Class, Site, Value};
use indexmap::IndexMap;
use protocol::testing::{Leak, TestId, Work};
use rustc_hash::FxHashSet;

use super::{
    is_on,
    owners::{Owner, callers},
};
use crate::{
    agent::{Label, Task, agent},
    html::scripting::place_of,
};

const MOST_LISTED: usize = 8;

pub struct Starter {
    test: Option<Rc<str>>,
    /// The innermost line of the user's that led to the task.
    line: Site,
    /// Who asked for it, and for what.
    asker: Option<Owner>,
    asked_at: Site,
    name: &'static str,
    /// The stores of Node's `AsyncLocalStorage`, which go along with tasks too.
    context: Option<Value>,
}

impl Starter {
    /// Whether the task is one of the runner's own timers, which would mean nothing to the user.
    pub fn is_the_runners(&self) -> bool {
        self.asker == Some(Owner::Runner) && !self.line.is_known()
    }
}

#[derive(Default)]
struct Ledger {
    /// None between tests, and while several run at once.
    test: RefCell<Option<Rc<str>>>,
    running: RefCell<Option<Rc<Starter>>>,
    /// A line is reported once, however many tests run it.
    reported: RefCell<FxHashSet<(&'static str, Option<protocol::Place>)>>,
}

#[inline]
pub fn starter_of(task: &Task) -> Option<Rc<Starter>> {
    is_on().then(|| find_starter(task))
}

fn find_starter(task: &Task) -> Rc<Starter> {
    let (ledger, asked_at) = (agent().state::<Ledger>(), task.origin.site.clone());
    let asker = Owner::of(&asked_at);
    let line = callers().find(|(owner, _)| *owner == Owner::User).map(|(_, site)| site);
    // An interval's next beat, a timer that sets itself again, or the next step of a request.
    let goes_on = |running: &Rc<Starter>| {
        asker != Some(Owner::Runner)
            && (asker.is_none() || running.asked_at.identity() == asked_at.identity())
    };
    let (test, line) = match ledger.running.borrow().clone().filter(goes_on) {
        Some(running) => (running.test.clone(), line.unwrap_or_else(|| running.line.clone())),
        None => (ledger.test.borrow().clone(), line.unwrap_or_default()),
    };
    let context = Some(engine::continuation_data()).filter(|data| data.class() == Class::Map);
    Rc::new(Starter { test, line, asker, asked_at, name: task.label.name, context })
}

#[inline]
pub fn start_task(starter: Option<Rc<Starter>>) {
    if is_on() {
        engine::set_continuation_data(
            starter.as_ref().and_then(|starter| starter.context.clone()).unwrap_or_default(),
        );
        agent().state::<Ledger>().running.replace(starter);
        super::overtime::count_task();
    }
}

pub(super) fn is_in_timer() -> bool {
    let running = agent().state::<Ledger>().running.borrow().clone();
    running.is_some_and(|running| {
        matches!(running.name, "setImmediate" | protocol::labels::INTERVAL | protocol::labels::TIMEOUT)
    })
}

pub(super) fn set_test(test: Option<&str>) {
    agent().state::<Ledger>().test.replace(test.map(Rc::from));
}

/// The pending tasks that are `wanted`, with those of one kind and line together.
fn grouped(wanted: impl Fn(&Starter) -> bool) -> Vec<(Rc<Starter>, Work)> {
    let mut groups: IndexMap<_, (Rc<Starter>, Label, u32)> = IndexMap::new();
    for task in agent().event_loop().pending().into_iter().map(|task| &task.payload) {
        if let Some(starter) = task.starter.as_ref().filter(|starter| wanted(starter)) {
            let key = (starter.name, starter.line.identity(), starter.asked_at.identity());
            groups.entry(key).or_insert_with(|| (starter.clone(), task.label.clone(), 0)).2 += 1;
        }
    }
    let describe = |(starter, label, count): (Rc<Starter>, Label, u32)| {
        let label = format!("{} {}", label.name, label.stable_detail()).trim_end().to_owned();
        let place = place_of(&starter.line).or_else(|| place_of(&starter.asked_at));
        (starter, Work { label, place, count })
    };
    groups.into_values().map(describe).collect()
}

pub(super) fn pending() -> Vec<Work> {
    let groups = grouped(|starter| !starter.is_the_runners());
    groups.into_iter().take(MOST_LISTED).map(|(_, work)| work).collect()
}

/// What earlier tests have left pending as this one is about to start.
pub(super) fn leaks(into: &TestId) -> Vec<Leak> {
    let ledger = agent().state::<Ledger>();
    let has_leaked = |starter: &Starter| {
        starter.test.is_some()
            && starter.line.is_known()
            && matches!(starter.asker, Some(Owner::User | Owner::Library))
    };
    let mut groups = grouped(has_leaked);
    groups.retain(|(starter, work)| ledger.reported.borrow_mut().insert((starter.name, work.place.clone())));
    let leak = |(starter, work): (Rc<Starter>, Work)| {
        Some(Leak { from: starter.test.as_deref()?.into(), into: into.clone(), work })
    };
    groups.into_iter().filter_map(leak).collect()
}
