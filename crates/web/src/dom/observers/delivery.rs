//! The microtask that observers and `slotchange` share. <https://dom.spec.whatwg.org/#notify-mutation-observers>

use std::cell::{Cell, RefCell};

use engine::{Function, IntoJs, Obj, Result};
use protocol::labels;

use super::observer::Observer;
use crate::{
    agent::agent,
    dom::{
        events::{EVENT, Event},
        nodes::Node,
    },
};

#[derive(Default)]
pub(super) struct Pending {
    pub observers_made: Cell<u64>,
    is_queued: Cell<bool>,
    observers: RefCell<Vec<Obj<Observer>>>,
    slots: RefCell<Vec<Obj<Node>>>,
}

#[derive(Default)]
struct IsSignalled(Cell<bool>);

engine::trace!(IsSignalled {});

impl Pending {
    fn schedule(&self) -> Result<()> {
        if self.is_queued.replace(true) {
            return Ok(());
        }
        engine::queue_microtask(&Function::new("notify mutation observers", notify)?)
    }
}

#[inline]
pub(super) fn activate(observer: &Obj<Observer>) -> Result<()> {
    if observer.is_pending.replace(true) {
        return Ok(());
    }
    let pending = agent().state::<Pending>();
    pending.observers.borrow_mut().push(observer.clone());
    pending.schedule()
}

/// <https://dom.spec.whatwg.org/#signal-a-slot-change>
pub fn signal_slot_change(slot: Obj<Node>) -> Result<()> {
    let pending = agent().state::<Pending>();
    if !slot.state::<IsSignalled>().0.replace(true) {
        pending.slots.borrow_mut().push(slot);
    }
    pending.schedule()
}

fn notify() -> Result<()> {
    let pending = agent().state::<Pending>();
    pending.is_queued.set(false);
    let (mut observers, slots) = (pending.observers.take(), pending.slots.take());
    observers.iter().for_each(|observer| observer.is_pending.set(false));
    slots.iter().for_each(|slot| slot.state::<IsSignalled>().0.set(false));
    observers.sort_by_key(|observer| observer.serial);
    for observer in observers {
        observer.forget_transients();
        let records = observer.take_records()?;
        if !records.is_empty() && !observer.global.is_discarded.get() {
            let this = observer.as_value();
            observer.callback.invoke(labels::MUTATION_OBSERVER, this, &[records.into_js()?, this.clone()]);
        }
    }
    for slot in slots {
        let event = Event::trusted(&EVENT, "slotchange");
        event.bubbles.set(true);
        event.fire_at(&slot.upcast())?;
    }
    Ok(())
}
