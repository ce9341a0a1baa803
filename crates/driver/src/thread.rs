//! One thread's side of the driver.

use std::{
    cell::Cell,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use event_loop::{Clock, Time};
use parking_lot::MutexGuard;

use crate::{
    Driver, LATENCY, Mode, ThreadId,
    stopwatch::Stopwatch,
    table::{Entry, Signals, Table},
};

/// Dropping it takes the thread out of the run.
pub struct Thread<M> {
    pub(crate) driver: Arc<Driver<M>>,
    id: ThreadId,
    signals: Arc<Signals>,
    work: fn() -> u64,
    stopwatch: Stopwatch,
    /// The last answer of [`Table::horizon`]. While we hold the turn, only we can bring it forward.
    pub(crate) horizon: Cell<Time>,
    is_needed: Cell<bool>,
}

impl<M> Thread<M> {
    pub(crate) fn new(
        driver: Arc<Driver<M>>,
        id: ThreadId,
        signals: Arc<Signals>,
        start: Time,
        work: fn() -> u64,
    ) -> Self {
        let stopwatch = Stopwatch::default();
        stopwatch.jump(start, 0);
        Self { driver, id, signals, work, stopwatch, horizon: Cell::default(), is_needed: Cell::new(true) }
    }

    pub fn id(&self) -> ThreadId {
        self.id
    }

    /// Adds a thread, which starts after `delay` on the virtual clock. It must first call [`Thread::wait_to_start`].
    pub fn spawn(&self, delay: Duration) -> Self {
        let start = self.now() + delay;
        self.horizon.set(self.horizon.get().min(start + LATENCY));
        self.driver.add(start, self.work)
    }

    pub fn wait_to_start(&self) {
        if self.is_virtual() {
            self.wait_for_turn(&mut self.driver.table.lock());
        }
    }

    #[inline]
    fn is_virtual(&self) -> bool {
        self.driver.mode == Mode::Virtual
    }

    /// The time as the page reads it. Reading moves the virtual clock, so that a busy-wait soon ends.
    #[inline]
    pub fn read(&self, place: impl FnOnce() -> u64) -> Time {
        if self.is_virtual() { self.stopwatch.read((self.work)(), place) } else { self.now() }
    }

    #[inline]
    pub fn start_task(&self) {
        self.stopwatch.start_task((self.work)());
    }

    /// Lets threads that have fallen behind catch up, and returns the time.
    /// Call it regularly, and before anything that another thread can see or has a say in.
    #[inline]
    pub fn sync(&self) -> Time {
        let now = self.now();
        if self.is_virtual() && now > self.horizon.get() {
            self.hand_over(&mut self.driver.table.lock(), now, false);
        }
        if now > self.driver.until {
            self.driver.stop();
        }
        now
    }

    /// Spends time without taking mail, as a synchronous request does.
    pub fn block_for(&self, duration: Duration) {
        let end = (self.now() + duration).min(self.driver.until + Duration::from_nanos(1));
        if self.is_virtual() {
            self.stopwatch.jump(end, (self.work)());
        } else {
            self.sleep_really(end, || false);
        }
        self.sync();
    }

    /// The run is over, or this thread was terminated.
    #[inline]
    pub fn must_stop(&self) -> bool {
        self.signals.must_stop.load(Ordering::Relaxed)
    }

    /// Says, between tasks, whether this thread's pending work is a reason to go on.
    #[inline]
    pub fn set_needed(&self, is_needed: bool) {
        if self.is_needed.replace(is_needed) != is_needed {
            let mut table = self.driver.table.lock();
            self.entry(&mut table).is_needed = is_needed;
            table.stop_if_unneeded();
            if table.joint.is_some() {
                self.horizon.set(table.horizon(self.id));
                drop(table);
                self.sync();
            }
        }
    }

    /// When mail that is sent now arrives.
    pub fn arrival_time(&self) -> Time {
        self.sync() + if self.is_virtual() { LATENCY } else { Duration::ZERO }
    }

    /// Mail to a thread that has ended is dropped.
    pub fn send(&self, to: ThreadId, mail: M, is_needed: bool) {
        self.disturb(to, |entry| entry.receive(mail, is_needed));
    }

    pub fn terminate(&self, other: ThreadId) {
        self.disturb(other, |entry| entry.signals.must_stop.store(true, Ordering::Relaxed));
    }

    fn disturb(&self, other: ThreadId, change: impl FnOnce(&mut Entry<M>)) {
        let arrival = self.arrival_time();
        let mut table = self.driver.table.lock();
        let Some(entry) = table.entries.get_mut(&other) else { return };
        change(entry);
        entry.wake(self.driver.mode, arrival);
        if entry.is_asleep {
            self.horizon.set(self.horizon.get().min(entry.time + LATENCY));
        }
    }

    #[inline]
    pub fn has_mail(&self) -> bool {
        self.signals.has_mail.load(Ordering::Relaxed)
    }

    pub fn take_mail(&self) -> Vec<M> {
        let mut table = self.driver.table.lock();
        let entry = self.entry(&mut table);
        self.signals.has_mail.store(false, Ordering::Relaxed);
        entry.is_needed |= std::mem::take(&mut entry.mail_is_needed);
        self.is_needed.set(entry.is_needed);
        std::mem::take(&mut entry.mail)
    }

    fn entry<'a>(&self, table: &'a mut Table<M>) -> &'a mut Entry<M> {
        table.entries.get_mut(&self.id).expect("a thread is in the table until it is dropped")
    }

    /// Returns the time at which the thread goes on, which mail can bring forward if it is asleep.
    fn hand_over(&self, table: &mut MutexGuard<Table<M>>, time: Time, is_asleep: bool) -> Time {
        let entry = self.entry(table);
        (entry.time, entry.is_asleep) = (time, is_asleep);
        table.pass_turn();
        self.wait_for_turn(table);
        let entry = self.entry(table);
        entry.is_asleep = false;
        entry.time
    }

    fn wait_for_turn(&self, table: &mut MutexGuard<Table<M>>) {
        while table.turn != self.id && !table.is_over() {
            self.signals.wake.wait(table);
        }
        self.horizon.set(table.horizon(self.id));
    }

    fn sleep_really(&self, time: Time, is_woken: impl Fn() -> bool) {
        let mut table = self.driver.table.lock();
        while self.now() < time && !self.must_stop() && !is_woken() {
            self.signals.wake.wait_for(&mut table, time - self.now());
        }
    }
}

impl<M> Clock for Thread<M> {
    #[inline]
    fn now(&self) -> Time {
        if self.is_virtual() { self.stopwatch.now((self.work)()) } else { self.driver.real_time() }
    }

    fn sleep_until(&self, time: Time) {
        // Just past the end of the run, so that `sync` ends it.
        let time = time.min(self.driver.until + Duration::from_nanos(1));
        if !self.is_virtual() {
            self.sleep_really(time, || self.has_mail());
        } else if self.has_mail() || self.must_stop() {
            // There is something to do first.
        } else if time < self.horizon.get() {
            self.stopwatch.jump(time, (self.work)());
        } else {
            let mut table = self.driver.table.lock();
            let woken = self.hand_over(&mut table, time, true);
            if woken == Time::NEVER {
                // The earliest thread sleeps for ever, so all do.
                drop(table);
                self.driver.stop();
            } else if !table.is_over() {
                self.stopwatch.jump(woken, (self.work)());
            }
        }
    }
}

impl<M> Drop for Thread<M> {
    fn drop(&mut self) {
        let mut table = self.driver.table.lock();
        let entry = table.entries.remove(&self.id);
        table.stop_if_unneeded();
        if self.is_virtual() && table.turn == self.id {
            table.pass_turn();
        }
        // Unread mail may own things whose drop needs the lock.
        drop(table);
        drop(entry);
    }
}
