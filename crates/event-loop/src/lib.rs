//! The browser's event loop, with Chromium's policy in the places that the standards leave free.
//!
//! It runs no JavaScript and does no I/O. A task carries a payload of your choosing; given the time,
//! [`EventLoop::next`] answers "run this", "sleep until then" or "done". All time comes from one [`Clock`],
//! every free choice goes through one [`Chooser`], and every step can be watched by a [`Tracer`].
//!
//! ```
//! use std::time::Duration;
//! use loopglass_event_loop::{Clock, EventLoop, GlobalId, Priority, TaskSource, VirtualClock};
//!
//! let clock = VirtualClock::default();
//! let (now, window) = (clock.now(), GlobalId(0));
//! let mut event_loop = EventLoop::default();
//! event_loop.set_timer(now, window, Duration::from_secs(3600), "an hour later");
//! event_loop.request_frame(now, || "frame");
//! event_loop.set_timer(now, window, Duration::ZERO, "zero timer");
//! event_loop.queue(now, TaskSource::Scheduler(Priority::High), "user-blocking task");
//!
//! let mut order = Vec::new();
//! event_loop.run(&clock, |event_loop, name| {
//!     order.push(name);
//!     if name == "zero timer" {
//!         event_loop.queue(clock.now(), TaskSource::PostedMessage, "message");
//!     }
//! });
//! assert_eq!(order, ["user-blocking task", "zero timer", "message", "frame", "an hour later"]);
//! assert_eq!(clock.now().as_millis(), 3_600_000.0);
//! ```

mod chooser;
mod clock;
mod endless;
mod frames;
mod idle;
mod processing_model;
mod queues;
mod source;
mod task;
mod throttling;
mod timers;
mod trace;

pub use chooser::{Chooser, Chromium};
pub use clock::{Clock, Time, VirtualClock};
pub use frames::{FRAME_INTERVAL, last_vsync};
pub use processing_model::{Arrival, EventLoop, Step};
pub use source::{Priority, TaskSource};
pub use task::{Chain, Patience, Task, TaskId, Wait};
pub use timers::{GlobalId, Timeout};
pub use trace::{Event, Tracer};
