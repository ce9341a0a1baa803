//! Requests that are under way. They overlap without nesting, so each takes a lane beside its thread's track.

use std::collections::{BTreeMap, BTreeSet};

use event_loop::Time;
use protocol::{Change, trace::Scheduled};

use crate::{
    packets::{Phase, Sequence},
    words::{Interned, Word},
};

#[derive(Default)]
pub struct Requests {
    /// By the task that delivers the reply, with the time at which the reply comes.
    busy_lanes: BTreeMap<u64, (u32, Time)>,
    free_lanes: BTreeSet<u32>,
}

impl Requests {
    pub fn begin(&mut self, sequence: &mut Sequence, thread_name: &str, time: Time, task: &Scheduled) {
        let lane = self.free_lanes.pop_first().unwrap_or_else(|| {
            let lane = self.busy_lanes.len() as u32 + 1;
            sequence.add_lane(lane, &format!("requests of {thread_name}"));
            lane
        });
        let arrival = task.due + Change::total(&task.departures, Change::Delay);
        self.busy_lanes.insert(task.task, (lane, arrival));
        sequence.event(Phase::Begin, time, |slice| {
            match task.detail.as_str() {
                "" => slice.name(Interned::Name(task.label)),
                url => slice.name_once(url),
            };
            slice.on_lane(lane).interned(Word::Api, Interned::Name(task.label)).site(task.site);
        });
    }

    /// Does nothing for a task that is no request's.
    pub fn end(&mut self, sequence: &mut Sequence, time: Time, task: u64) {
        if let Some((lane, arrival)) = self.busy_lanes.remove(&task) {
            // A busy thread notices a reply late.
            sequence.event(Phase::End, time.min(arrival), |slice| _ = slice.on_lane(lane));
            self.free_lanes.insert(lane);
        }
    }

    pub fn end_all(&mut self, sequence: &mut Sequence, time: Time) {
        while let Some((&task, _)) = self.busy_lanes.first_key_value() {
            self.end(sequence, time, task);
        }
    }
}
