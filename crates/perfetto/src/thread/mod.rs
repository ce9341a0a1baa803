//! From one thread's events to slices, instants and arrows.

mod remarks;
mod rendering;

use std::collections::VecDeque;

use event_loop::{Priority, TaskSource, Time, Wait};
use protocol::{
    Sender,
    trace::{Event, Mark, MarkKind, MicrotaskKind, NameId, Scheduled, SiteId},
};
use rustc_hash::FxHashMap;

use self::remarks::Remark;
use crate::{
    packets::{Flow, Phase, Sequence, TrackEvent},
    reactions::Reactions,
    requests::Requests,
    words::{Interned, Word},
};

struct Task {
    label: NameId,
    detail: Box<str>,
    site: SiteId,
    asked: Mark,
    source: TaskSource,
    due: Time,
    is_input: bool,
    /// From the slice of the reply that it brings.
    arrow: Option<Flow>,
}

struct Microtask {
    name: Word,
    site: SiteId,
    registered: Mark,
    /// It was queued later than it was registered, which takes an arrow of its own.
    has_waited: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Constant {
    Source(TaskSource),
    Priority(Priority),
}

pub struct Thread {
    pub sequence: Sequence,
    id: u32,
    /// Of the last event. It never goes back, since Perfetto would reorder the slices.
    time: Time,
    open_slices: u32,
    /// Those of rendering that are under way.
    phases: Vec<protocol::Phase>,
    names: NameId,
    sites: SiteId,
    marks: u32,
    constants: FxHashMap<Constant, u32>,
    tasks: FxHashMap<u64, Task>,
    requests: Requests,
    reactions: Reactions,
    microtasks: VecDeque<Microtask>,
    microtasks_started: u64,
    /// Lines come before the batch that holds their marks, and diagnostics before the next event.
    lines: VecDeque<(u32, Time, Remark)>,
    diagnostics: Vec<Remark>,
}

impl Thread {
    pub fn new(id: u32, tabs: u32) -> Self {
        Self {
            sequence: Sequence::new(id, tabs),
            id,
            time: Time::default(),
            open_slices: 0,
            phases: Vec::new(),
            names: 0,
            sites: 0,
            marks: 0,
            constants: FxHashMap::default(),
            tasks: FxHashMap::default(),
            requests: Requests::default(),
            reactions: Reactions::default(),
            microtasks: VecDeque::new(),
            microtasks_started: 0,
            lines: VecDeque::new(),
            diagnostics: Vec::new(),
        }
    }

    pub fn record(&mut self, events: &[(Time, Event)]) {
        if let Some((time, _)) = events.first().filter(|_| !self.diagnostics.is_empty()) {
            self.time = self.time.max(*time);
            self.show_diagnostics();
        }
        let mut events = events.iter().peekable();
        while let Some((time, event)) = events.next() {
            if self.define(event) {
                continue;
            }
            let since = self.time;
            self.time = since.max(*time);
            match event {
                &Event::Marked { kind, site } => {
                    self.marks = self.marks.saturating_add(1);
                    // One call often makes a mark and queues its work. The two share an instant.
                    while events.next_if(|(_, event)| self.define(event)).is_some() {}
                    let queued = events.next_if(|(_, next)| self.is_same_call(kind, site, next));
                    self.mark(kind, site, queued.map(|(_, event)| event));
                }
                Event::Scheduled(task) => self.schedule(task, Mark::default()),
                &Event::Queued { task } => self.requests.end(&mut self.sequence, self.time, task),
                Event::Throttled { .. } => {
                    self.instant(|instant| instant.name(Interned::Word(Word::Throttled)))
                }
                Event::Heard(heard) => {
                    let arrow = self.requests.pass_on(&mut self.sequence, heard, self.time);
                    self.instant(|instant| instant.name(Interned::Word(Word::MessageReceived)).ends(arrow))
                }
                &Event::Cancelled { task } => self.cancel(task),
                &Event::Started { task, priority } => self.start_task(task, priority),
                &Event::Received(posted) => self.instant(|instant| {
                    instant.name(Interned::Word(Word::MessageReceived)).ends(Flow::Mark(posted))
                }),
                Event::Requested { text, sender, site } => {
                    self.requests.send(&mut self.sequence, self.time, text, *sender, *site)
                }
                Event::Blocked { url, since: start, site } => {
                    self.sequence.event(Phase::Begin, since.max(*start).min(self.time), |slice| {
                        slice.name(Interned::Word(Word::Blocked)).text(Word::Url, url).site(*site);
                    });
                    self.sequence.event(Phase::End, self.time, |_| {});
                }
                Event::Finished(_) => self.end_all(),
                &Event::MicrotaskQueued { kind, registered, site } => {
                    self.queue_microtask(kind, registered, site)
                }
                Event::MicrotaskStarted => self.start_microtask(),
                Event::ScriptStarted { url } => {
                    self.begin(|slice| slice.name(Interned::Word(Word::Script)).text(Word::Url, url))
                }
                &Event::CallbackStarted { api, event, registered, site } => self.begin(|slice| {
                    slice.name(event.map_or(Interned::Name(api), Interned::Listener));
                    slice.interned(Word::Api, Interned::Name(api)).site(site).ends(Flow::Mark(registered))
                }),
                Event::Ended => self.end(),
                Event::Rendering(event) => self.render(event),
                Event::AnimationStep(_) | Event::FrameStep(_) => {}
                Event::Thread { .. } | Event::Name(_) | Event::Site(_) | Event::Detail(_) => {}
            }
        }
    }

    /// Returns whether the event does nothing but give something a name.
    fn define(&mut self, event: &Event) -> bool {
        match event {
            Event::Thread { name, .. } => self.sequence.name_thread(name),
            Event::Name(name) => {
                self.sequence.define(Interned::Name(self.names), name);
                self.sequence.define(Interned::Scheduled(self.names), &format!("{name} scheduled"));
                self.sequence.define(Interned::Cancelled(self.names), &format!("{name} cancelled"));
                self.sequence.define(Interned::Listener(self.names), &format!("{name} listener"));
                self.names += 1;
            }
            Event::Site(site) => {
                self.sites += 1;
                self.sequence.define(Interned::Place(self.sites), &site.place.to_string());
                self.sequence.define(Interned::Code(self.sites), &site.code);
            }
            _ => return false,
        }
        true
    }

    fn constant(&mut self, constant: Constant) -> Interned {
        let next = self.constants.len() as u32;
        Interned::Constant(*self.constants.entry(constant).or_insert_with(|| {
            let text = match constant {
                Constant::Source(source) => format!("{source:?}"),
                Constant::Priority(priority) => format!("{priority:?}"),
            };
            self.sequence.define(Interned::Constant(next), text.split('(').next().unwrap_or_default());
            next
        }))
    }

    #[inline]
    fn instant(&mut self, fill: impl for<'a, 'b> FnOnce(&'a mut TrackEvent<'b>) -> &'a mut TrackEvent<'b>) {
        self.sequence.event(Phase::Instant, self.time, |instant| _ = fill(instant));
    }

    #[inline]
    fn begin(&mut self, fill: impl for<'a, 'b> FnOnce(&'a mut TrackEvent<'b>) -> &'a mut TrackEvent<'b>) {
        self.sequence.event(Phase::Begin, self.time, |slice| _ = fill(slice));
        self.open_slices += 1;
    }

    fn end(&mut self) {
        if self.open_slices > 0 {
            self.sequence.event(Phase::End, self.time, |_| {});
            self.open_slices -= 1;
        }
    }

    fn end_all(&mut self) {
        (0..self.open_slices).for_each(|_| self.end());
    }

    fn last_mark(&self) -> Mark {
        Mark { thread: self.id, index: self.marks }
    }

    fn is_same_call(&self, kind: MarkKind, site: SiteId, next: &Event) -> bool {
        match (kind, next) {
            (MarkKind::Then | MarkKind::Await, Event::MicrotaskQueued { registered, .. }) => {
                *registered == self.last_mark()
            }
            (MarkKind::Request, Event::Scheduled(task)) => site != 0 && task.site == site,
            _ => false,
        }
    }

    fn mark(&mut self, kind: MarkKind, site: SiteId, queued: Option<&Event>) {
        let mark = self.last_mark();
        let name = match (kind, queued) {
            (MarkKind::Line { .. }, _) => return self.show_line(site),
            (_, Some(Event::Scheduled(task))) => return self.schedule(task, mark),
            (MarkKind::Request, _) => Word::Registered,
            (MarkKind::Message, _) => Word::MessagePosted,
            (MarkKind::Then, _) => Word::ThenCalled,
            (MarkKind::Await, _) => Word::AwaitBegins,
        };
        if let MarkKind::Then | MarkKind::Await = kind {
            let name = if kind == MarkKind::Then { Word::Then } else { Word::Await };
            match queued {
                Some(_) => {
                    self.microtasks.push_back(Microtask { name, site, registered: mark, has_waited: false })
                }
                None => self.reactions.insert(mark.index, name, site),
            }
        }
        self.instant(|instant| instant.name(Interned::Word(name)).site(site).starts(Flow::Mark(mark)));
    }

    /// `mark` is one that the same call made, if any.
    fn schedule(&mut self, task: &Scheduled, mark: Mark) {
        let &Scheduled { task: id, label, site, asked, source, due, .. } = task;
        // Mail is scheduled when its thread looks for it, which is not its cause.
        if self.open_slices > 0 || asked.index == 0 {
            self.instant(|instant| {
                instant.name(Interned::Scheduled(label)).text(Word::Detail, &task.detail).site(site);
                instant.starts(Flow::Task(id)).starts(Flow::Mark(mark))
            });
        }
        let is_input = task.sender == Some(Sender::User);
        let is_read =
            source == TaskSource::Networking && matches!(task.wait, Wait::Arrival { .. }) && due > self.time;
        let is_reply = is_read || task.sender.is_some() && !is_input;
        let arrow = is_reply.then(|| self.requests.begin(&mut self.sequence, self.time, task)).flatten();
        let asked = if asked == mark { Mark::default() } else { asked };
        self.tasks.insert(
            id,
            Task { label, detail: task.detail.as_str().into(), site, asked, source, due, is_input, arrow },
        );
    }

    fn cancel(&mut self, id: u64) {
        self.requests.end(&mut self.sequence, self.time, id);
        if let Some(task) = self.tasks.remove(&id) {
            self.instant(|instant| {
                instant.name(Interned::Cancelled(task.label)).text(Word::Detail, &task.detail);
                instant.site(task.site).ends(Flow::Task(id))
            });
        }
    }

    fn start_task(&mut self, id: u64, priority: Priority) {
        self.end_all();
        self.requests.end(&mut self.sequence, self.time, id);
        let Some(task) = self.tasks.remove(&id) else { return };
        // Each port is a source of its own, and there is no end to ports.
        let source = if let TaskSource::Port(_) = task.source { TaskSource::Port(0) } else { task.source };
        let (source, priority) =
            (self.constant(Constant::Source(source)), self.constant(Constant::Priority(priority)));
        // An idle callback is due at its timeout, or never, and may run sooner.
        let due = task.due.min(self.time);
        let waited = Time(self.time.0 - due.0);
        let input = || self.requests.give_input(&mut self.sequence, due, task.label, &task.detail);
        let arrow = task.is_input.then(input).or(task.arrow);
        self.begin(|slice| {
            slice.name(Interned::Name(task.label)).text(Word::Detail, &task.detail).site(task.site);
            slice.interned(Word::Source, source).interned(Word::Priority, priority);
            slice.milliseconds(Word::DueMs, due).milliseconds(Word::WaitedMs, waited);
            arrow.into_iter().fold(slice, TrackEvent::ends).ends(Flow::Task(id)).ends(Flow::Mark(task.asked))
        });
    }

    fn queue_microtask(&mut self, kind: MicrotaskKind, registered: Mark, queued_at: SiteId) {
        let (name, site) = match kind {
            MicrotaskKind::Reaction => self.reactions.take(registered.index).unwrap_or((Word::Reaction, 0)),
            MicrotaskKind::Thenable => (Word::Thenable, queued_at),
            MicrotaskKind::Callback => (Word::QueueMicrotask, queued_at),
            MicrotaskKind::Other => (Word::Microtask, queued_at),
        };
        self.microtasks.push_back(Microtask { name, site, registered, has_waited: true });
        let flow = Flow::Microtask(self.microtasks_started + self.microtasks.len() as u64);
        self.instant(|instant| {
            instant.name(Interned::Word(Word::MicrotaskQueued)).site(queued_at).starts(flow)
        });
    }

    fn start_microtask(&mut self) {
        let Some(Microtask { name, site, registered, has_waited }) = self.microtasks.pop_front() else {
            return self.begin(|slice| slice.name(Interned::Word(Word::Microtask)));
        };
        self.microtasks_started += 1;
        let flow = Flow::Microtask(self.microtasks_started);
        self.begin(|slice| {
            slice.name(Interned::Word(name)).site(site).ends(Flow::Mark(registered));
            if has_waited { slice.ends(flow) } else { slice }
        });
    }

    pub fn finish(&mut self, end: Time) {
        self.show_remaining();
        self.end_all();
        self.requests.end_all(&mut self.sequence, self.time.max(end));
    }
}
