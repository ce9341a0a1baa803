//! The few messages of Perfetto's format that we write.
//! <https://perfetto.dev/docs/reference/synthetic-track-event>

use event_loop::Time;
use protocol::trace::{Mark, SiteId, THREADS_PER_TAB, tab_of};

use crate::{
    field,
    protobuf::Message,
    words::{Interned, WORDS, Word},
};

const STATE_CLEARED: u64 = 1;
/// Workers' ids start here, above those of all processes.
const FIRST_WORKER_ID: u64 = 1000;

/// Threads of a tab that are this far apart share the ids of their arrows.
const THREADS_TOLD_APART: u32 = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Process {
    Browser,
    Network,
    /// Of that tab, counted from 0. Several tabs have their routes in the one after the last.
    Renderer(u32),
}

/// A thread's number in 22 bits.
fn shorten(thread: u64) -> u64 {
    u64::from(tab_of(thread as u32) * THREADS_TOLD_APART + thread as u32 % THREADS_TOLD_APART)
}

#[derive(Clone, Copy)]
pub enum Phase {
    Begin = 1,
    End = 2,
    Instant = 3,
}

/// An arrow. Perfetto draws it to the first event that ends it, and to no later one.
#[derive(Clone, Copy)]
pub enum Flow {
    Mark(Mark),
    /// With its serial number on this thread.
    Task(u64),
    Microtask(u64),
    /// To or from another process. Counts from 1.
    Hop(u64),
}

/// One thread's packets, which share its interned strings and go on its track.
pub struct Sequence {
    thread: u64,
    name: String,
    /// How many the run has, if it has several.
    pub tabs: u32,
    bytes: Vec<u8>,
}

impl Sequence {
    pub fn new(thread: u32, tabs: u32) -> Self {
        let mut sequence = Self { thread: thread.into(), name: String::new(), tabs, bytes: Vec::new() };
        let track = lane_track(sequence.thread, 0);
        sequence.packet(|packet| {
            packet.number(field::SEQUENCE_FLAGS, STATE_CLEARED);
            packet.nest(field::DEFAULTS, |all| {
                all.nest(field::TRACK_EVENT, |events| events.number(field::TRACK, track))
            });
        });
        // A renderer can die before its thread has said its name.
        sequence.name_thread(if thread == 0 { "page" } else { "" });
        for &(word, text) in WORDS {
            sequence.intern(&[field::EVENT_NAMES, field::ARGUMENT_NAMES], Interned::Word(word), text);
        }
        sequence
    }

    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    #[inline]
    fn packet(&mut self, fill: impl FnOnce(&mut Message)) {
        Message(&mut self.bytes).nest(field::PACKET, |packet| {
            packet.number(field::SEQUENCE, self.thread + 2);
            fill(packet);
        });
    }

    fn describe_track(&mut self, lane: u32, fill: impl FnOnce(&mut Message)) {
        let uuid = lane_track(self.thread, lane);
        self.packet(|packet| {
            packet.nest(field::TRACK_DESCRIPTOR, |track| {
                track.number(field::UUID, uuid);
                fill(track);
            })
        });
    }

    /// Returns its id, which is its track's too. The ids are ours, so that a run's trace is the same every time.
    fn describe_process(&mut self, process: Process) -> u64 {
        let (pid, name) = match process {
            Process::Browser => (1, "browser process"),
            Process::Network => (2, "network process"),
            Process::Renderer(_) if self.tabs == 0 => (3, "renderer"),
            Process::Renderer(tab) if tab == self.tabs => (3 + u64::from(tab), "renderer of the routes"),
            Process::Renderer(tab) => {
                (3 + u64::from(tab), &*format!("renderer of tab {}", u64::from(tab) + 1))
            }
        };
        self.packet(|packet| {
            packet.nest(field::TRACK_DESCRIPTOR, |track| {
                track.number(field::UUID, pid);
                track.nest(field::PROCESS, |process| {
                    process.number(field::PID, pid);
                    process.text(field::PROCESS_NAME, name);
                });
            });
        });
        pid
    }

    /// The thread's own.
    pub fn renderer(&self) -> Process {
        Process::Renderer(tab_of(self.thread as u32))
    }

    pub fn name_thread(&mut self, name: &str) {
        let pid = self.describe_process(self.renderer());
        let tid = if self.thread.is_multiple_of(THREADS_PER_TAB.into()) {
            pid
        } else {
            FIRST_WORKER_ID + shorten(self.thread)
        };
        self.name = name.into();
        self.describe_track(0, |track| {
            track.nest(field::THREAD, |thread| {
                thread.number(field::PID, pid);
                thread.number(field::TID, tid);
                thread.text(field::THREAD_NAME, name);
            })
        });
    }

    /// A further track, whose name ends in the thread's. Perfetto shows those of one name together.
    pub fn add_lane(&mut self, lane: u32, process: Process, name: &str) {
        let (parent, name) = (self.describe_process(process), format!("{name} {}", self.name));
        self.describe_track(lane, |track| {
            track.number(field::PARENT, parent);
            track.text(field::TRACK_NAME, &name);
        });
    }

    fn intern(&mut self, tables: &[u64], key: Interned, text: &str) {
        let entry = |entry: &mut Message| {
            entry.number(field::IID, key.number());
            entry.text(field::TEXT, text);
        };
        self.packet(|packet| {
            packet.nest(field::INTERNED_DATA, |data| tables.iter().for_each(|&table| data.nest(table, entry)))
        });
    }

    /// For use as an event's name or as an argument's value.
    pub fn define(&mut self, key: Interned, text: &str) {
        self.intern(&[field::EVENT_NAMES, field::ARGUMENT_VALUES], key, text);
    }

    #[inline]
    pub fn event(&mut self, phase: Phase, time: Time, fill: impl FnOnce(&mut TrackEvent)) {
        let thread = self.thread;
        self.packet(|packet| {
            // Perfetto's times are signed.
            packet.number(field::TIMESTAMP, time.0.min(i64::MAX as u64 / 2));
            packet.nest(field::TRACK_EVENT, |event| {
                event.number(field::TYPE, phase as u64);
                fill(&mut TrackEvent { message: Message(event.0), thread });
            });
        });
    }
}

/// Lane 0 is the thread itself.
fn lane_track(thread: u64, lane: u32) -> u64 {
    (thread + 1) << 32 | u64::from(lane)
}

pub struct TrackEvent<'a> {
    message: Message<'a>,
    thread: u64,
}

impl TrackEvent<'_> {
    #[inline]
    pub fn name(&mut self, name: Interned) -> &mut Self {
        self.message.number(field::NAME_IID, name.number());
        self
    }

    pub fn name_once(&mut self, name: &str) -> &mut Self {
        self.message.text(field::NAME, name);
        self
    }

    pub fn on_lane(&mut self, lane: u32) -> &mut Self {
        self.message.number(field::TRACK, lane_track(self.thread, lane));
        self
    }

    #[inline]
    fn argument(&mut self, name: Word, value: impl FnOnce(&mut Message)) -> &mut Self {
        self.message.nest(field::ARGUMENT, |argument| {
            argument.number(field::IID, Interned::Word(name).number());
            value(argument);
        });
        self
    }

    /// Left out if it is empty.
    #[inline]
    pub fn text(&mut self, name: Word, text: &str) -> &mut Self {
        if text.is_empty() { self } else { self.argument(name, |value| value.text(field::STRING, text)) }
    }

    #[inline]
    pub fn interned(&mut self, name: Word, text: Interned) -> &mut Self {
        self.argument(name, |value| value.number(field::STRING_IID, text.number()))
    }

    pub fn count(&mut self, name: Word, count: u32) -> &mut Self {
        self.argument(name, |value| value.number(field::UNSIGNED, count.into()))
    }

    #[inline]
    pub fn milliseconds(&mut self, name: Word, time: Time) -> &mut Self {
        self.argument(name, |value| value.fixed(field::DOUBLE, time.as_millis().to_bits()))
    }

    #[inline]
    pub fn site(&mut self, site: SiteId) -> &mut Self {
        if site == 0 {
            return self;
        }
        self.interned(Word::Site, Interned::Place(site)).interned(Word::Code, Interned::Code(site))
    }

    #[inline]
    fn flow(&mut self, field: u64, flow: Flow) -> &mut Self {
        let (thread, kind, serial) = match flow {
            Flow::Mark(Mark { index: 0, .. }) => return self,
            Flow::Mark(mark) => (mark.thread.into(), 1, mark.index.into()),
            Flow::Task(serial) => (self.thread, 2, serial),
            Flow::Microtask(serial) => (self.thread, 3, serial),
            Flow::Hop(serial) => (self.thread, 0, serial),
        };
        self.message.fixed(field, shorten(thread) << 42 | serial << 2 | kind);
        self
    }

    #[inline]
    pub fn starts(&mut self, flow: Flow) -> &mut Self {
        self.flow(field::FLOW, flow)
    }

    #[inline]
    pub fn ends(&mut self, flow: Flow) -> &mut Self {
        self.flow(field::TERMINATING_FLOW, flow)
    }
}
