//! Time, and where it comes from.

use std::{
    cell::Cell,
    ops::{Add, Sub},
    time::Duration,
};

use serde::{Deserialize, Serialize};

/// Nanoseconds since the run began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(pub u64);

impl Time {
    pub const NEVER: Self = Self(u64::MAX);

    pub fn as_millis(self) -> f64 {
        self.0 as f64 / 1e6
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    #[inline]
    fn add(self, later: Duration) -> Self {
        Self(self.0.saturating_add(later.as_nanos().try_into().unwrap_or(u64::MAX)))
    }
}

/// Zero if the other time is later.
impl Sub for Time {
    type Output = Duration;

    #[inline]
    fn sub(self, earlier: Self) -> Duration {
        Duration::from_nanos(self.0.saturating_sub(earlier.0))
    }
}

pub trait Clock {
    fn now(&self) -> Time;

    /// May return early, when something outside the loop has work for it.
    fn sleep_until(&self, time: Time);
}

/// A clock that stands still until the loop sleeps, and then jumps.
#[derive(Default)]
pub struct VirtualClock(Cell<Time>);

impl Clock for VirtualClock {
    fn now(&self) -> Time {
        self.0.get()
    }

    fn sleep_until(&self, time: Time) {
        self.0.set(time.max(self.now()));
    }
}
