//! The bookkeeping that the observers of layout share.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    time::Duration,
};

use dom::NodeId;
use engine::{Obj, Trace, Tracer};
use protocol::trace::Mark;
use rustc_hash::FxHashMap;

use super::{mark, request_layout, watch_for_changes};
use crate::{
    agent::{agent, spend},
    dom::nodes::Node,
    html::GlobalScope,
};

const MEASURING_COST: Duration = Duration::from_nanos(400);

#[derive(Clone)]
pub struct Observation<T> {
    pub target: Obj<Node>,
    /// Where the page began to observe.
    pub asked: Mark,
    pub state: T,
}

impl<T> Trace for Observation<T> {
    fn trace(&self, tracer: &Tracer) {
        self.target.trace(tracer);
    }
}

/// One observer's, in the order in which they began.
pub struct Observations<T> {
    by_age: RefCell<BTreeMap<u64, Observation<T>>>,
    ages: RefCell<FxHashMap<NodeId, u64>>,
    made: Cell<u64>,
}

impl<T> Default for Observations<T> {
    fn default() -> Self {
        Self { by_age: RefCell::default(), ages: RefCell::default(), made: Cell::new(0) }
    }
}

impl<T> Trace for Observations<T> {
    fn trace(&self, tracer: &Tracer) {
        self.by_age.trace(tracer);
    }
}

impl<T: Copy> Observations<T> {
    pub fn state_of(&self, target: &Node) -> Option<T> {
        Some(self.by_age.borrow().get(self.ages.borrow().get(&target.id)?)?.state)
    }

    pub fn set_state(&self, target: &Node, state: T) {
        let (ages, mut by_age) = (self.ages.borrow(), self.by_age.borrow_mut());
        if let Some(observation) = ages.get(&target.id).and_then(|age| by_age.get_mut(age)) {
            observation.state = state;
        }
    }

    /// Replaces any observation of the same target.
    pub fn add(&self, target: Obj<Node>, state: T) {
        self.remove(&target);
        self.made.update(|made| made + 1);
        self.ages.borrow_mut().insert(target.id, self.made.get());
        self.by_age.borrow_mut().insert(self.made.get(), Observation { target, asked: mark(), state });
        watch_for_changes();
        request_layout();
    }

    pub fn remove(&self, target: &Node) {
        let age = self.ages.borrow_mut().remove(&target.id);
        let _removed = age.map(|age| self.by_age.borrow_mut().remove(&age));
    }

    pub fn clear(&self) {
        self.ages.take();
        self.by_age.take();
    }

    pub fn is_empty(&self) -> bool {
        self.ages.borrow().is_empty()
    }

    pub fn has_target(&self, test: impl Fn(&Node) -> bool) -> bool {
        self.by_age.borrow().values().any(|observation| test(&observation.target))
    }

    pub fn to_measure(&self) -> Vec<Observation<T>> {
        let all: Vec<_> = self.by_age.borrow().values().cloned().collect();
        spend(MEASURING_COST.saturating_mul(all.len() as u32));
        all
    }
}

/// A window's observers of one kind, in the order of their making. It keeps them alive.
pub struct Observers<O>(RefCell<BTreeMap<u64, Obj<O>>>);

impl<O> Default for Observers<O> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

#[derive(Default)]
struct ObserversMade(Cell<u64>);

pub fn next_serial() -> u64 {
    let made = agent().state::<ObserversMade>();
    made.0.replace(made.0.get() + 1)
}

impl<O: 'static> Observers<O> {
    pub fn enrol(window: &GlobalScope, serial: u64, observer: &Obj<O>) {
        if !window.is_discarded.get() {
            window.state::<Self>().0.borrow_mut().insert(serial, observer.clone());
        }
    }

    /// Forgets the others.
    pub fn those_that(window: &GlobalScope, are_active: impl Fn(&Obj<O>) -> bool) -> Vec<Obj<O>> {
        let Some(observers) = window.states.existing::<Self>() else { return Vec::new() };
        let mut observers = observers.0.borrow_mut();
        observers.retain(|_, observer| are_active(observer));
        observers.values().cloned().collect()
    }
}
