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

use crate::{LATENCY, Mode, Thread};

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

pub(crate) struct Table<M> {
    pub entries: BTreeMap<ThreadId, Entry<M>>,
    /// On the virtual clock, the one thread that may run.
    pub turn: ThreadId,
    created: u32,
    is_over: bool,
}

impl<M> Table<M> {
    /// Gives the turn to the thread whose time is earliest.
    pub fn pass_turn(&mut self) {
        if let Some((&id, entry)) = self.entries.iter().min_by_key(|(_, entry)| entry.time) {
            self.turn = id;
            entry.signals.wake.notify_one();
        }
    }

    /// How far a thread can go before mail from another could reach it.
    pub fn horizon(&self, id: ThreadId) -> Time {
        let others = self.entries.iter().filter(|(other, _)| **other != id);
        others.map(|(_, entry)| entry.time + LATENCY).min().unwrap_or(Time::NEVER)
    }

    pub fn stop_if_unneeded(&mut self) {
        if !self.entries.values().any(|entry| entry.is_needed || entry.mail_is_needed) {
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
    pub(crate) started: Instant,
    pub(crate) until: Time,
    pub(crate) table: Mutex<Table<M>>,
}

impl<M> Driver<M> {
    /// The run ends when no thread is needed any more, or when the time passes `until`.
    pub fn new(mode: Mode, until: Time) -> Arc<Self> {
        let table = Table { entries: BTreeMap::new(), turn: ThreadId(0), created: 0, is_over: false };
        Arc::new(Self { mode, started: Instant::now(), until, table: Mutex::new(table) })
    }

    /// Adds the first thread. `work` gives the calling thread's count of work.
    pub fn first_thread(self: &Arc<Self>, work: fn() -> u64) -> Thread<M> {
        self.add(Time::default(), work)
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

    pub fn mode(&self) -> Mode {
        self.mode
    }
}
