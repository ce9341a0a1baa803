//! From a trace to steps, each with a sentence.
//!
//! Several events often make one step: a task starts, then its callback, then that callback's function. The first adds
//! the step, and each later one amends it while it is still [`Fresh`].

mod messages;
mod output;
mod screen;
mod stack;
mod waiting;

use std::collections::VecDeque;

use event_loop::Time;
use protocol::{
    Place,
    trace::{Detail, Event, MarkKind, NameId, SiteId, THREADS_PER_TAB, tab_of},
};
use rustc_hash::{FxHashMap, FxHashSet};
use trace::{Graph, Words};

use crate::{
    Run, Trace,
    model::{Id, Link, NONE, Step, StepKind},
    recording::Entry,
};

const MOST_STEPS: Id = 1_200_000;

/// What the latest step was, if a later event may belong to it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Fresh {
    #[default]
    Nothing,
    /// A task, microtask, script or callback has started, and no function of it yet.
    Opened,
    /// This frame has left the stack.
    Left(Id),
    /// This item has begun to wait.
    Born(Id),
}

#[derive(Default)]
struct Thread {
    names: Vec<String>,
    /// The place of each site.
    places: Vec<Option<Id>>,
    marks: u32,
    /// The items of reactions and kept callbacks, by their marks.
    registered: FxHashMap<u32, Id>,
    /// The items of the tasks that are shown and have not started, with their place in the graph.
    tasks: FxHashMap<u64, (Id, usize)>,
    microtasks: VecDeque<Id>,
    /// The running task's bar, if it is shown.
    bar: Option<Id>,
    open: Vec<stack::Open>,
    top: Option<Id>,
    /// How many of the page's functions are on the stack.
    depth: usize,
    place: Option<Id>,
    last_step: Option<Id>,
    /// When its last task ended, if nothing has been queued or started since.
    idle_since: Option<Time>,
    /// The frame that was last said to keep the thread busy.
    busy: Option<Id>,
    /// The engine enters each module once to link it. These have been linked and have not run.
    linked: FxHashSet<Option<String>>,
    is_linking: bool,
    /// The requests so far, each by the moment that made it or else by its channel.
    replies: FxHashSet<(usize, u64)>,
}

struct Narrator<'a> {
    graph: &'a Graph,
    words: &'a Words<'a>,
    pictures: &'a [protocol::Picture],
    run: Run,
    texts: FxHashMap<String, Id>,
    places: FxHashMap<Place, Id>,
    threads: Vec<Thread>,
    thread_positions: FxHashMap<u32, usize>,
    /// The thread and the time of the event at hand.
    current: usize,
    now: Time,
    fresh: Fresh,
    /// The console line of each moment that has one.
    lines: FxHashMap<usize, usize>,
    /// The tasks that bring the rest of a reply.
    sequels: FxHashSet<usize>,
    /// Whether each frame is a function of the page's.
    is_function: Vec<bool>,
    /// How a sentence calls the frames of each name.
    function_names: FxHashMap<Id, String>,
}

fn micros(time: Time) -> u64 {
    time.0 / 1000
}

/// With a capital and a full stop.
fn sentence(mut text: String) -> String {
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text + "."
}

/// `words` are for the trace's graph.
pub fn narrate(trace: &Trace, words: &Words) -> Run {
    let graph = &trace.graph;
    let mut narrator = Narrator {
        graph,
        words,
        pictures: &trace.pictures,
        run: Run {
            threads: vec!["page".into()],
            tabs: vec![0],
            screen: screen::of(&trace.pictures),
            ..Run::default()
        },
        texts: FxHashMap::default(),
        places: FxHashMap::default(),
        threads: vec![Thread::default()],
        thread_positions: FxHashMap::from_iter([(0, 0)]),
        current: 0,
        now: Time::default(),
        fresh: Fresh::Nothing,
        lines: graph
            .lines
            .iter()
            .enumerate()
            .filter_map(|(index, line)| Some((line.moment?, index)))
            .collect(),
        sequels: FxHashSet::default(),
        is_function: Vec::new(),
        function_names: FxHashMap::default(),
    };
    for span in 0..graph.spans.len() {
        let earlier = words.earlier_link(span).map_or(NONE, |span| span as Id);
        narrator.run.links.push(Link { text: NONE, route: NONE, earlier, step: NONE });
    }
    narrator.step(StepKind::Other, "Nothing has run yet. Press Play, or Next for one step at a time.".into());
    let mut is_whole = !graph.is_truncated;
    for entry in &trace.entries {
        if narrator.run.steps.len >= MOST_STEPS {
            is_whole = false;
            break;
        }
        narrator.apply(entry);
        narrator.show_problems(entry.diagnostics as usize);
    }
    narrator.finish(is_whole)
}

impl Narrator<'_> {
    fn thread(&mut self) -> &mut Thread {
        &mut self.threads[self.current]
    }

    fn text(&mut self, text: String) -> Id {
        let next = self.texts.len() as Id;
        *self.texts.entry(text).or_insert(next)
    }

    /// Code from a string, such as an `onclick` attribute, is in no file.
    fn place(&mut self, place: &Place) -> Option<Id> {
        if place.file.ends_with("#evaluated") {
            return None;
        }
        self.places.get(place).copied().or_else(|| {
            self.places.insert(place.clone(), self.run.places.len() as Id);
            self.run.places.push(place.clone());
            Some(self.run.places.len() as Id - 1)
        })
    }

    fn place_of(&self, site: SiteId) -> Option<Id> {
        self.threads[self.current].places.get(site.checked_sub(1)? as usize).copied().flatten()
    }

    fn name(&self, name: NameId) -> &str {
        self.threads[self.current].names.get(name as usize).map_or("", String::as_str)
    }

    /// Such as ` on line 3`, or nothing.
    fn located(&self, preposition: &str, place: Option<Id>) -> String {
        let name = |place: Id| self.words.place(&self.run.places[place as usize]);
        place.map(|place| format!(" {preposition} {}", name(place))).unwrap_or_default()
    }

    fn next_step(&self) -> Id {
        self.run.steps.len
    }

    fn step(&mut self, kind: StepKind, text: String) -> Id {
        let (time, thread) = (micros(self.now), self.current as Id);
        let step = self.run.steps.push(Step {
            time,
            thread,
            kind: kind as u8,
            frame: NONE,
            place: NONE,
            text: NONE,
        });
        self.thread().last_step = Some(step);
        self.amend(Some(text))
    }

    /// Brings the latest step up to date with its thread.
    fn amend(&mut self, text: Option<String>) -> Id {
        let (step, Thread { top, place, .. }) = (self.next_step() as usize - 1, &self.threads[self.current]);
        (self.run.steps.frame[step], self.run.steps.place[step]) =
            (top.unwrap_or(NONE), place.unwrap_or(NONE));
        if let Some(text) = text {
            self.run.steps.text[step] = self.text(text);
        }
        self.fresh = Fresh::Nothing;
        step as Id
    }

    /// Of the thread at hand.
    fn fresh(&self) -> Fresh {
        if self.threads[self.current].last_step == Some(self.next_step() - 1) {
            self.fresh
        } else {
            Fresh::Nothing
        }
    }

    fn apply(&mut self, Entry { time, thread, event, made, .. }: &Entry) {
        let (made, next) = (made.map(|made| made as usize), self.threads.len());
        (self.now, self.current) = (*time, *self.thread_positions.entry(*thread).or_insert(next));
        if self.current == next {
            self.threads.push(Thread::default());
            self.run.threads.push(String::new());
            let first = self.thread_positions.get(&(tab_of(*thread) * THREADS_PER_TAB));
            self.run.tabs.push(first.map_or(next, |&first| first) as Id);
        }
        match event {
            Event::Thread { name, .. } => self.run.threads[self.current].clone_from(name),
            Event::Name(name) => self.thread().names.push(name.clone()),
            Event::Site(site) => {
                let place = self.place(&site.place);
                self.thread().places.push(place);
            }
            &Event::Marked { kind, site } => {
                self.thread().marks += 1;
                match kind {
                    MarkKind::Then | MarkKind::Await => self.react(kind, site),
                    MarkKind::Line { .. } => self.print(made, site),
                    MarkKind::Message => self.post(site),
                    MarkKind::Request => {}
                }
            }
            Event::Scheduled(scheduled) => made.into_iter().for_each(|task| self.schedule(scheduled, task)),
            Event::AnimationStep(_) => {}
            &Event::Throttled { task } => self.throttle(task),
            &Event::Queued { task } => self.queue(task),
            &Event::Cancelled { task } => self.cancel(task),
            &Event::Started { task, .. } => made.into_iter().for_each(|span| self.start_task(task, span)),
            Event::Blocked { url, since, site } => self.block(url, *since, *site),
            Event::Finished(_) => self.finish_task(),
            &Event::MicrotaskQueued { kind, registered, site } => {
                self.queue_microtask(kind, registered, site)
            }
            Event::MicrotaskStarted => self.start_microtask(made),
            Event::ScriptStarted { .. } => self.start_callback(made, None),
            &Event::CallbackStarted { registered, .. } => self.start_callback(made, Some(registered)),
            Event::Ended => self.end(),
            Event::Rendering(event) => self.render(event, tab_of(*thread) as usize),
            Event::Detail(Detail::Source(source)) => {
                self.run.include_source(&source.0, || Some(source.1.clone()))
            }
            &Event::Detail(Detail::Entered { name, site, caller }) => self.enter(name, site, caller),
            &Event::Detail(Detail::Left { site }) => self.leave(site),
            &Event::Detail(Detail::Busy { site }) => self.stay(site),
            &Event::Detail(Detail::Kept { callback, event, site }) => self.keep(callback, event, site),
            &Event::Detail(Detail::Dropped { callback }) => self.drop_callback(callback),
            Event::Detail(Detail::Page(change)) => {
                let step = self.next_step() - Id::from(self.fresh() == Fresh::Opened);
                self.run.page.push((step, (**change).clone(), self.run.tabs[self.current]));
            }
            Event::FrameStep(_)
            | Event::Received(_)
            | Event::Heard(_)
            | Event::Requested { .. }
            | Event::Detail(Detail::Cut) => {}
        }
    }
}
