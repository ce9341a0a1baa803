//! A renderer's memory: what its watching thread allows, and above that what the kernel does.
//!
//! The watching thread stops a page at its line, but only looks now and then. The kernel refuses the allocation itself.
//! Its limit, `RLIMIT_DATA`, counts all that is private and writable, touched or not. So the threads' stacks are added.

use std::sync::OnceLock;

use parking_lot::Mutex;
use protocol::Limits;

use super::sandbox;
use crate::{fork, heap, verbose};

/// The exit code of a renderer that was refused memory.
pub const EXHAUSTED: i32 = 3;
/// For code, caches, and what the renderer shares with the browser process.
const BASE: usize = 256 << 20;

struct Cap {
    /// What the process had mapped when it was forked.
    inherited: usize,
    stacks: usize,
    /// `None` before the first job.
    allowance: Option<usize>,
}

static CAP: Mutex<Cap> = Mutex::new(Cap { inherited: 0, stacks: 0, allowance: None });
static LAST_WORDS: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Past this the page is stopped. Memory outside the JavaScript heaps, such as nodes, may be as much as the limit again.
pub fn stopping_point(limits: Limits) -> usize {
    limits.memory_bytes() * 2 + BASE
}

/// Past this the process ends.
pub fn ceiling(limits: Limits) -> usize {
    stopping_point(limits) + limits.memory_bytes() + BASE
}

fn update(change: impl FnOnce(&mut Cap)) {
    let mut cap = CAP.lock();
    change(&mut cap);
    cap.allowance.inspect(|allowance| sandbox::limit_data(cap.inherited + cap.stacks + allowance));
}

/// Call it before the renderer's first page thread starts. `last_words` must not allocate.
pub fn prepare(last_words: impl Fn() + Send + Sync + 'static) {
    let _ = LAST_WORDS.set(Box::new(last_words));
    update(|cap| cap.inherited = sandbox::data_bytes().unwrap_or(0));
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::reserve(BASE / 2);
    web::observe_stacks(|bytes| update(|cap| cap.stacks = bytes));
}

/// Call it before each job.
pub fn allow(limits: Limits) {
    let allowance = ceiling(limits);
    if CAP.lock().allowance == Some(allowance) {
        return;
    }
    update(|cap| cap.allowance = Some(allowance));
    verbose::say(|| {
        let keeper = match sandbox::resident_bytes() {
            _ if heap::is_refused(allowance + BASE) => "the kernel refuses more",
            Some(_) => "the kernel ALLOWS more, so a thread watches it",
            None => "nothing keeps it to that but the JavaScript heaps' limits",
        };
        format!("process {} may take at most {} MiB of memory; {keeper}", std::process::id(), allowance >> 20)
    });
}

/// An allocation has failed. Rust would abort with a message that names neither the page nor the option.
#[cold]
pub fn ran_out() {
    if let Some(last_words) = LAST_WORDS.get() {
        last_words();
        fork::exit(EXHAUSTED);
    }
}
