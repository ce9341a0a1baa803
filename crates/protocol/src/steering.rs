//! How a run departs from the default order. Every departure is one that the standards allow.

use std::time::Duration;

use event_loop::Patience;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Steering {
    pub departures: Vec<Departure>,
    /// The page has been edited since the departures were named, so only [`TaskName::nth`] and what it counts still hold.
    pub page_has_changed: bool,
    /// The departures come from a file, so the run says which of them did not fit.
    pub is_replay: bool,
    /// The user starts as soon as there is something to act on, and not at `load`.
    pub user_is_early: bool,
    /// Gives up on repeating work this soon, at a moment when nothing is under way.
    pub settle: Option<Patience>,
    /// The page reads this many times the true time. Text that changes with it tells the time.
    pub clock_factor: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Departure {
    pub task: TaskName,
    pub change: Change,
}

/// Names a task across runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TaskName {
    /// `page`, or such as `worker 2`, `tab 2` or `worker 1 of tab 2`.
    pub thread: String,
    /// Such as `fetch` or `setTimeout`.
    pub label: String,
    /// Such as the URL or the timeout.
    pub detail: String,
    /// Where the page asked for it, as `file:line:column`; empty if it did not.
    pub site: String,
    /// The label of the task that made it.
    pub cause: String,
    /// Counts from 1 among the tasks that agree in all of the above.
    pub occurrence: u32,
    /// Counts from 1 among the tasks that agree in thread, label and detail.
    pub nth: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Change {
    /// The task comes this much later. See [`event_loop::Chooser::delay`].
    Delay(Duration),
    /// A reply or the user's input comes this much sooner, or at once.
    Hasten(Duration),
    /// The thread stalls for this long just before the page asks for the task.
    Stall(Duration),
    /// The task takes this much longer to run.
    Slow(Duration),
}

impl Change {
    pub fn amount(self) -> Duration {
        let (Self::Delay(amount) | Self::Hasten(amount) | Self::Stall(amount) | Self::Slow(amount)) = self;
        amount
    }

    /// The sum of a task's changes of one kind, such as `Change::Delay`.
    pub fn total(departures: &[(u32, Self)], kind: fn(Duration) -> Self) -> Duration {
        let changes = departures.iter().map(|&(_, change)| change);
        changes
            .filter(|change| *change == kind(change.amount()))
            .map(Self::amount)
            .fold(Duration::ZERO, Duration::saturating_add)
    }

    pub fn with_amount(self, amount: Duration) -> Self {
        match self {
            Self::Delay(_) => Self::Delay(amount),
            Self::Hasten(_) => Self::Hasten(amount),
            Self::Stall(_) => Self::Stall(amount),
            Self::Slow(_) => Self::Slow(amount),
        }
    }
}
