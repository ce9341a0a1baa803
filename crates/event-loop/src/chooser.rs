//! The choices that the standards leave to the browser.

use std::time::Duration;

use crate::Task;

/// Makes every free choice, by holding tasks back. The loop also holds back whatever the standards order after
/// them, so no chooser can break a guarantee.
pub trait Chooser<T> {
    /// How much later than it could, a timer fires, outside work arrives, or a frame or idle callback comes.
    /// A task that is queued at once keeps its place for this long, while other sources go first.
    fn delay(&mut self, task: &Task<T>) -> Duration;
}

/// The default order: Chromium's, on an idle machine.
pub struct Chromium;

impl<T> Chooser<T> for Chromium {
    fn delay(&mut self, _: &Task<T>) -> Duration {
        Duration::ZERO
    }
}
