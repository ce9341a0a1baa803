//! The operating system's threads that run pages, workers and routes. Each maps a large stack and touches little of it.

use std::{
    io,
    sync::OnceLock,
    thread::{Builder, JoinHandle},
};

use parking_lot::Mutex;

use crate::STACK_SIZE;

static STACKS: Mutex<usize> = Mutex::new(0);
static OBSERVER: OnceLock<fn(usize)> = OnceLock::new();

/// For a process whose memory is capped. `observer` is told the bytes of all stacks, before they grow and after they
/// have shrunk.
pub fn observe_stacks(observer: fn(usize)) {
    let _ = OBSERVER.set(observer);
    source::observe_stacks(count_stacks);
}

fn count_stacks(bytes: isize) {
    let mut stacks = STACKS.lock();
    *stacks = stacks.saturating_add_signed(bytes);
    OBSERVER.get().inspect(|observer| observer(*stacks));
}

/// Its stack counts until it is joined.
pub struct PageThread(JoinHandle<()>);

impl PageThread {
    pub fn spawn(name: &str, run: impl FnOnce() + Send + 'static) -> io::Result<Self> {
        count_stacks(STACK_SIZE as isize);
        let spawned = Builder::new().name(name.into()).stack_size(STACK_SIZE).spawn(run);
        spawned.map(Self).inspect_err(|_| count_stacks(-(STACK_SIZE as isize)))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// Passes on the thread's panic.
    pub fn join(self) {
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        count_stacks(-(STACK_SIZE as isize));
    }
}
