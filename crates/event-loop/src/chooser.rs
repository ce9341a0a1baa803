//! The choices that the standards leave to the browser.

use std::time::Duration;

use crate::Task;

/// Makes every free choice. The loop offers only legal ones, so no chooser can break a guarantee.
/// The default methods choose as Chromium does on an idle machine.
pub trait Chooser<T> {
    /// Which source goes next. `heads` yields the first task of each, Chromium's pick first.
    /// Returns a position in it; one past the end counts as 0.
    fn pick(&mut self, _heads: &mut dyn Iterator<Item = &Task<T>>) -> usize {
        0
    }

    /// How much later than it could, a timer fires, outside work arrives, or a frame or idle callback comes.
    fn delay(&mut self, _task: &Task<T>) -> Duration {
        Duration::ZERO
    }
}

/// The default order.
pub struct Chromium;

impl<T> Chooser<T> for Chromium {}
