//! What passes between a thread and the other processes. It is drawn on lanes in the process that it comes from.
//!
//! Replies that are under way overlap without nesting, so each takes a lane of its own.

use std::collections::{BTreeMap, BTreeSet};

use event_loop::{Time, Wait};
use protocol::{
    Change, Sender,
    trace::{Heard, NameId, Scheduled, SiteId, TOGETHER},
};

use crate::{
    packets::{Flow, Phase, Process, Sequence, TrackEvent},
    words::{Interned, Word},
};

/// The process that a lane is in, and the start of its name.
type Group = (Process, &'static str);

#[derive(Default)]
pub struct Requests {
    /// By the task that delivers the reply, with the time at which the reply comes.
    busy_lanes: BTreeMap<u64, (Group, u32, Time)>,
    free_lanes: BTreeMap<Group, BTreeSet<u32>>,
    lanes: u32,
    arrows: u64,
    /// The parts of a reply that come together share a slice.
    last_part: Option<(Wait, Time)>,
    /// Of the lanes for input and notices, on which time must not go back.
    latest: BTreeMap<Group, Time>,
}

/// Without a sender it is a `blob:` or `data:` URL, or a body that has come already.
fn group_of(sequence: &Sequence, sender: Option<Sender>) -> Group {
    match sender {
        None => (sequence.renderer(), "reads of"),
        Some(Sender::Routes) => (Process::Renderer(sequence.tabs), "routes for"),
        Some(Sender::Server) => (Process::Network, "requests of"),
        Some(Sender::Browser | Sender::Folder | Sender::Recording) => (Process::Browser, "requests of"),
        Some(Sender::User) => (Process::Browser, "input for"),
    }
}

impl Requests {
    fn take_lane(&mut self, sequence: &mut Sequence, group: Group) -> u32 {
        self.free_lanes.entry(group).or_default().pop_first().unwrap_or_else(|| {
            self.lanes += 1;
            sequence.add_lane(self.lanes, group.0, group.1);
            self.lanes
        })
    }

    fn free_lane(&mut self, group: Group, lane: u32) {
        self.free_lanes.entry(group).or_default().insert(lane);
    }

    fn new_arrow(&mut self) -> Flow {
        self.arrows += 1;
        Flow::Hop(self.arrows)
    }

    /// The request leaves the thread, and passes each process on its way.
    pub fn send(&mut self, sequence: &mut Sequence, time: Time, text: &str, sender: Sender, site: SiteId) {
        let mut arrow = self.new_arrow();
        sequence.event(Phase::Instant, time, |instant| _ = instant.name_once(text).site(site).starts(arrow));
        let is_relayed = sender == Sender::Server || sender == Sender::Routes && sequence.tabs > 0;
        for process in
            is_relayed.then_some(Process::Browser).into_iter().chain([group_of(sequence, Some(sender)).0])
        {
            arrow = self.pass(sequence, (process, "asked by"), time, |instant| {
                instant.name_once(text).text(Word::AnsweredBy, &format!("{sender:?}")).ends(arrow);
            });
        }
    }

    /// An instant that something passes. Returns the arrow that leaves it.
    fn pass(
        &mut self,
        sequence: &mut Sequence,
        group: Group,
        time: Time,
        fill: impl FnOnce(&mut TrackEvent),
    ) -> Flow {
        let (lane, arrow) = (self.take_lane(sequence, group), self.new_arrow());
        let time = *self.latest.entry(group).and_modify(|latest| *latest = time.max(*latest)).or_insert(time);
        sequence.event(Phase::Instant, time, |instant| fill(instant.on_lane(lane).starts(arrow)));
        self.free_lane(group, lane);
        arrow
    }

    /// Returns the arrow to the task.
    pub fn give_input(&mut self, sequence: &mut Sequence, time: Time, label: NameId, action: &str) -> Flow {
        self.pass(sequence, group_of(sequence, Some(Sender::User)), time, |instant| {
            instant.name(Interned::Name(label)).text(Word::Detail, action);
        })
    }

    /// A mark has only one arrow, and a notice may go to many tabs. So each gets a lane in the sender's renderer.
    pub fn pass_on(&mut self, sequence: &mut Sequence, heard: &Heard, now: Time) -> Flow {
        let stops = [(Process::Renderer(heard.tab), "sent to"), (Process::Browser, "passed on to")];
        stops.into_iter().fold(Flow::Mark(heard.mark), |arrow, group| {
            self.pass(sequence, group, heard.sent.min(now), |instant| {
                _ = instant.name(Interned::Word(Word::Notice)).ends(arrow)
            })
        })
    }

    /// Returns the arrow to the task, if it is the first to bring this part of the reply.
    pub fn begin(&mut self, sequence: &mut Sequence, time: Time, task: &Scheduled) -> Option<Flow> {
        let arrival = (task.due + Change::total(&task.departures, Change::Delay)).max(time);
        let last = self.last_part.replace((task.wait, arrival));
        if last.is_some_and(|(wait, last)| wait == task.wait && arrival - last <= TOGETHER) {
            return None;
        }
        let group = group_of(sequence, task.sender);
        let (lane, arrow) = (self.take_lane(sequence, group), self.new_arrow());
        self.busy_lanes.insert(task.task, (group, lane, arrival));
        sequence.event(Phase::Begin, time, |slice| {
            match task.detail.as_str() {
                "" => slice.name(Interned::Name(task.label)),
                url => slice.name_once(url),
            };
            slice.on_lane(lane).interned(Word::Api, Interned::Name(task.label)).site(task.site).starts(arrow);
        });
        Some(arrow)
    }

    /// Does nothing for a task that is no request's.
    pub fn end(&mut self, sequence: &mut Sequence, time: Time, task: u64) {
        if let Some((group, lane, arrival)) = self.busy_lanes.remove(&task) {
            // A busy thread notices a reply late.
            sequence.event(Phase::End, time.min(arrival), |slice| _ = slice.on_lane(lane));
            self.free_lane(group, lane);
        }
    }

    pub fn end_all(&mut self, sequence: &mut Sequence, time: Time) {
        while let Some((&task, _)) = self.busy_lanes.first_key_value() {
            self.end(sequence, time, task);
        }
    }
}
