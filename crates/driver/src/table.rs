//! What the threads share: who runs next, who has mail, and whether the run is over.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use event_loop::Time;
use parking_lot::{Condvar, Mutex};

use crate::{LATENCY, Mode, Thread, joint::Joint};

/// Counts from 0, in order of creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThreadId(pub u32);

/// What a thread checks without the lock.
#[derive(Default)]
pub(crate) struct Signals {
    pub has_mail: AtomicBool,
    pub must_stop: AtomicBool,
    pub wake: Condvar,
}

pub(crate) struct Entry<M> {
    pub signals: Arc<Signals>,
    pub mail: Vec<M>,
    /// On the virtual clock, when it next has something to do.
    pub time: Time,
    pub is_asleep: bool,
    /// Its own work keeps the run going.
    pub is_needed: bool,
    /// Some of its unread mail does.
    pub mail_is_needed: bool,
}

impl<M> Entry<M> {
    pub fn receive(&mut self, mail: M, is_needed: bool) {
        self.mail.push(mail);
        self.mail_is_needed |= is_needed;
        self.signals.has_mail.store(true, Ordering::Relaxed);
    }

    /// On the virtual clock it wakes at that time, if it is asleep.
    pub fn wake(&mut self, mode: Mode, at: Time) {
        if mode == Mode::Real {
            self.signals.wake.notify_one();
        } else if self.is_asleep {
            self.time = self.time.min(at);
        }
    }
}

pub(crate) struct Table<M> {
    pub entries: BTreeMap<ThreadId, Entry<M>>,
    /// On the virtual clock, the one thread that may run.
    pub turn: ThreadId,
    pub joint: Option<Joint>,
    created: u32,
    is_over: bool,
}

impl<M> Table<M> {
    /// Gives the turn to the thread whose time is earliest.
    pub fn pass_turn(&mut self) {
        let Some((&id, entry)) = self.entries.iter().min_by_key(|(_, entry)| entry.time) else { return };
        if self.joint.as_ref().is_some_and(|joint| entry.time >= joint.granted) {
            return self.tell(entry.time);
        }
        self.turn = id;
        entry.signals.wake.notify_one();
    }

    /// How far a thread can go before mail from another could reach it.
    pub fn horizon(&self, id: ThreadId) -> Time {
        let others = self.entries.iter().filter(|(other, _)| **other != id);
        let granted = self.joint.as_ref().map_or(Time::NEVER, |joint| joint.granted);
        others.map(|(_, entry)| entry.time + LATENCY).fold(granted, Time::min)
    }

    pub fn is_needed(&self) -> bool {
        self.entries.values().any(|entry| entry.is_needed || entry.mail_is_needed)
    }

    pub fn stop_if_unneeded(&mut self) {
        if self.joint.is_some() {
            self.tell_of_need();
        } else if !self.is_needed() {
            self.stop();
        }
    }

    fn stop(&mut self) {
        self.is_over = true;
        for entry in self.entries.values() {
            entry.signals.must_stop.store(true, Ordering::Relaxed);
            entry.signals.wake.notify_one();
        }
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }
}

/// One run. `M` is what its threads send each other.
pub struct Driver<M> {
    pub(crate) mode: Mode,
    started: Instant,
    pub(crate) until: Time,
    pub(crate) table: Mutex<Table<M>>,
}

impl<M> Driver<M> {
    /// The run ends when no thread is needed any more, or when the time passes `until`.
    pub fn new(mode: Mode, until: Time) -> Arc<Self> {
        let table =
            Table { entries: BTreeMap::new(), turn: ThreadId(0), joint: None, created: 0, is_over: false };
        Arc::new(Self { mode, started: Instant::now(), until, table: Mutex::new(table) })
    }

    /// Adds the first thread. `work` gives the calling thread's count of work.
    pub fn first_thread(self: &Arc<Self>, work: fn() -> u64) -> Thread<M> {
        let thread = self.add(Time::default(), work);
        self.table.lock().tell(Time::default());
        thread
    }

    pub(crate) fn add(self: &Arc<Self>, start: Time, work: fn() -> u64) -> Thread<M> {
        let mut table = self.table.lock();
        let (id, signals) = (ThreadId(table.created), Arc::new(Signals::default()));
        signals.must_stop.store(table.is_over, Ordering::Relaxed);
        let entry = Entry {
            signals: signals.clone(),
            mail: Vec::new(),
            time: start,
            is_asleep: false,
            is_needed: true,
            mail_is_needed: false,
        };
        table.created += 1;
        table.entries.insert(id, entry);
        Thread::new(self.clone(), id, signals, start, work)
    }

    /// Ends the run: every thread is woken and told to stop.
    pub fn stop(&self) {
        self.table.lock().stop();
    }

    pub fn is_over(&self) -> bool {
        self.table.lock().is_over
    }

    pub fn thread_count(&self) -> usize {
        self.table.lock().entries.len()
    }

    pub fn real_time(&self) -> Time {
        Time::default() + self.started.elapsed()
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }
}
