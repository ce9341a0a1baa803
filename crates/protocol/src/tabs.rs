//! What passes between the tabs of a run, by way of the browser process.

use std::time::Duration;

use bytes::Bytes;
use event_loop::{Chain, Time};
use serde::{Deserialize, Serialize};

use crate::{Request, trace::Mark};

/// On the virtual clock, how long a notice takes from one tab to another.
pub const TRIP: Duration = Duration::from_micros(300);

/// Something that one tab tells others. Every tab hears notices in the same order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Notice {
    /// Counts from 0. The browser process fills it in.
    pub from: usize,
    pub sent: Time,
    pub audience: Audience,
    /// Of the task that sent it.
    pub chain: Chain,
    /// It keeps the run going.
    pub is_needed: bool,
    pub mark: Mark,
    /// Only renderers can read it. Without one, the notice says that its tab has ended.
    pub body: Option<Bytes>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Audience {
    /// The tabs of the sender's site, itself included.
    Site,
    RestOfSite,
    Tab(usize),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FromTab {
    Notice(Notice),
    /// The tab has had this many grants. On the virtual clock it waits for another, and has work at `next`.
    Standing {
        next: Time,
        is_needed: bool,
        grants: u64,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ToTab {
    /// On the virtual clock the tab may run up to this time, before which no further notice can reach it.
    Grant(Time, Vec<Notice>),
    /// For the renderer that runs the routes of all tabs.
    Route(Request),
    End,
}
