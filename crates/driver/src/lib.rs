//! Runs the threads of one tab, each with an event loop of its own, and carries mail between them.
//!
//! On the **real** clock threads run in parallel and sleep in the operating system. On the **virtual** clock each
//! has its own time, which follows its count of work and jumps when it sleeps. Only one runs at any moment, and it
//! hands over once it is [`LATENCY`] ahead of another. Mail takes that long to arrive, so no thread gets any too
//! late, and a run is the same every time.

mod joint;
mod stopwatch;
mod table;
mod thread;

use std::time::Duration;

pub use joint::{Delivery, Standing};
pub use table::{Driver, ThreadId};
pub use thread::Thread;

/// How long mail between threads takes on the virtual clock.
pub const LATENCY: Duration = Duration::from_micros(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Virtual,
    Real,
}

/// Units of work that Chromium does in this long. A turn of a tight loop is one unit, and a call is two.
pub const fn work_in(duration: Duration) -> u64 {
    (duration.as_nanos() * 2 / 3) as u64
}
