//! The inputs of a run. With the replies, they decide all of its output on the virtual clock.

use std::{ops::RangeInclusive, time::Duration};

use event_loop::Time;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Actions, Departure, Painting, SnapshotKind, Steering, Viewport, testing::TestFile, trace};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub target: Target,
    /// What each tab opens, if there are several.
    pub tabs: Vec<Target>,
    /// In a renderer, which of them it runs. One past the last runs their routes.
    pub tab: usize,
    pub actions: Actions,
    pub clock: Clock,
    /// The page time at which to stop.
    pub until: Option<Duration>,
    pub seed: u64,
    /// What `Date.now()` gives at page time zero.
    pub date_ms: i64,
    pub viewport: Viewport,
    pub limits: Limits,
    /// The output is passed on as it comes, and not held until the end, so there may be any amount of it.
    pub is_streamed: bool,
    pub steering: Steering,
    pub trace: Option<trace::Level>,
    /// What to report of the page as it ends.
    pub snapshot: Option<SnapshotKind>,
    /// Selectors of what the snapshot leaves out.
    pub ignored: Vec<String>,
    pub painting: Painting,
    /// The target is a test file.
    pub test: Option<Box<TestFile>>,
}

impl Job {
    /// What a `Date` can hold.
    pub const DATE_MS: RangeInclusive<i64> = -8_640_000_000_000_000..=8_640_000_000_000_000;

    /// With no actions, the default order and limits, and a seed and date of 0.
    pub fn new(target: Target, clock: Clock) -> Self {
        Self {
            target,
            tabs: Vec::new(),
            tab: 0,
            actions: Actions::default(),
            clock,
            until: None,
            seed: 0,
            date_ms: 0,
            viewport: Viewport::default(),
            limits: Limits::default(),
            is_streamed: false,
            steering: Steering::default(),
            trace: None,
            snapshot: None,
            ignored: Vec::new(),
            painting: Painting::default(),
            test: None,
        }
    }

    /// When the run is stopped, if it lasts that long.
    pub fn end(&self) -> Time {
        self.until.map_or(Time::NEVER, |until| Time::default() + until)
    }

    /// A thread's name in traces and schedules, from its name in this tab: `page`, or such as `worker 2`.
    pub fn thread_name(&self, name: &str) -> String {
        match name {
            _ if self.tabs.is_empty() => name.into(),
            "page" => format!("tab {}", self.tab + 1),
            worker => format!("{worker} of tab {}", self.tab + 1),
        }
    }

    /// The same job, with these departures added.
    pub fn departing(&self, departures: impl IntoIterator<Item = Departure>) -> Self {
        let mut job = self.clone();
        job.steering.departures.extend(departures);
        job
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Target {
    Page(Url),
    /// The only script of an empty page.
    Script(Url),
}

impl Target {
    pub fn url(&self) -> &Url {
        let (Self::Page(url) | Self::Script(url)) = self;
        url
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Clock {
    Virtual,
    Real,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// The most work that one task and its microtasks may do, as the time that Chromium would take.
    pub task: Duration,
    /// The most that the JavaScript heap of one thread may hold.
    pub memory_mib: u32,
    /// The most real time for which the clock waits for one resource, and for all late replies together.
    pub network: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { task: Duration::from_secs(2), memory_mib: 1024, network: Duration::from_secs(10) }
    }
}

impl Limits {
    pub const MEMORY_MIB: RangeInclusive<u32> = 8..=1 << 20;

    pub fn memory_bytes(&self) -> usize {
        (self.memory_mib as usize) << 20
    }
}
