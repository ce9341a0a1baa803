//! A driver whose threads are not the only ones of the run, because there are other tabs.
//!
//! On the virtual clock its threads run only up to the time that has been granted, and then wait for the next grant.
//! On both clocks the run is ended from outside, since mail from there may yet give it something to do.

use std::time::Duration;

use event_loop::{Clock, Time};

use crate::{Driver, Mode, Thread, ThreadId, table::Table};

/// Whose turn it is while the threads wait for a grant.
const NOBODY: ThreadId = ThreadId(u32::MAX);

/// What the threads have left to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// On the virtual clock, when the next of them wants to run.
    pub next: Time,
    pub is_needed: bool,
    /// How many calls of [`Driver::admit`] it reflects.
    pub admitted: u64,
}

pub(crate) struct Joint {
    mode: Mode,
    pub granted: Time,
    admitted: u64,
    told: Option<Standing>,
    tell: Box<dyn Fn(Standing) + Send>,
}

/// Mail from outside.
pub struct Delivery<M> {
    pub to: ThreadId,
    pub at: Time,
    pub is_needed: bool,
    pub mail: M,
}

impl<M> Table<M> {
    /// Says where the threads stand, unless that is known. On the virtual clock none runs until the answer.
    pub(crate) fn tell(&mut self, next: Time) {
        let (is_needed, is_over) = (self.is_needed(), self.is_over());
        let Some(joint) = self.joint.as_mut().filter(|_| !is_over) else { return };
        let standing = Standing { next, is_needed, admitted: joint.admitted };
        if joint.told.replace(standing) != Some(standing) {
            (joint.tell)(standing);
        }
        self.turn = NOBODY;
    }

    pub(crate) fn tell_of_need(&mut self) {
        let is_needed = self.is_needed();
        match &mut self.joint {
            Some(joint) if joint.mode == Mode::Real => self.tell(Time::default()),
            // The next hand-over tells.
            Some(joint) if !is_needed => joint.granted = Time::default(),
            _ => {}
        }
    }
}

impl<M> Driver<M> {
    /// Call it before the first thread is added. `tell` must not call the driver.
    pub fn join(&self, tell: impl Fn(Standing) + Send + 'static) {
        let tell = Box::new(tell);
        self.table.lock().joint =
            Some(Joint { mode: self.mode, granted: Time::default(), admitted: 0, told: None, tell });
    }

    /// The answer to a [`Standing`]. It comes from a thread that is not one of the run's.
    pub fn admit(&self, granted: Time, deliveries: Vec<Delivery<M>>) {
        let (mut table, mut unwanted) = (self.table.lock(), Vec::new());
        for Delivery { to, at, is_needed, mail } in deliveries {
            let Some(entry) = table.entries.get_mut(&to) else {
                unwanted.push(mail);
                continue;
            };
            entry.receive(mail, is_needed);
            entry.wake(self.mode, at);
        }
        let Some(joint) = &mut table.joint else { return };
        (joint.granted, joint.admitted) = (granted, joint.admitted + 1);
        if self.mode == Mode::Real { table.tell_of_need() } else { table.pass_turn() }
    }
}

impl<M> Thread<M> {
    /// Lets the other tabs catch up entirely, though this one may usually be `lead` ahead of them.
    pub fn wait_for_other_tabs(&self, lead: Duration) {
        let granted = self.driver.table.lock().joint.as_ref().map_or(Time::NEVER, |joint| joint.granted);
        if self.now() + lead >= granted {
            self.expect_answer(Time::default());
            self.sync();
        }
    }

    /// This thread has sent something outside, to which an answer may come at that time.
    pub fn expect_answer(&self, at: Time) {
        self.driver.table.lock().joint.iter_mut().for_each(|joint| joint.granted = joint.granted.min(at));
        self.horizon.update(|horizon| horizon.min(at));
    }
}
