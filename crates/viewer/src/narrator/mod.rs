//! From a trace to steps, each with a sentence.
//!
//! Several events often make one step: a task starts, then its callback, then that callback's function. The first adds
//! the step, and each later one amends it while it is still [`Fresh`].

mod stack;
mod waiting;

use std::collections::VecDeque;

use event_loop::Time;
use protocol::{
    DiagnosticKind, Place,
    trace::{Detail, Event, MarkKind, NameId, SiteId},
};
use rustc_hash::FxHashMap;
use trace::{Graph, Words};

use crate::{
    Run, Trace,
    model::{Id, Line, Link, NONE, Problem, Step, StepKind},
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
    places: Vec<Id>,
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
    /// The sentence that last said that the thread is busy.
    busy_text: Option<Id>,
}

struct Narrator<'a> {
    graph: &'a Graph,
    words: &'a Words<'a>,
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
        run: Run { threads: vec!["page".into()], ..Run::default() },
        texts: FxHashMap::default(),
        places: FxHashMap::default(),
        threads: vec![Thread::default()],
        thread_positions: FxHashMap::from_iter([(0, 0)]),
        current: 0,
        now: Time::default(),
        fresh: Fresh::Nothing,
        lines: graph.lines.iter().enumerate().filter_map(|(index, line)| Some((line.moment?, index))).collect(),
        is_function: Vec::new(),
        function_names: FxHashMap::default(),
    };
    for span in 0..graph.spans.len() {
        let earlier = words.earlier_link(span).map_or(NONE, |span| span as Id);
        narrator.run.links.push(Link { text: NONE, earlier, step: NONE });
    }
    narrator.step(StepKind::Other, "Nothing has run yet: the stack and the queues are empty.".into());
    let mut is_whole = !graph.is_truncated;
    for entry in &trace.entries {
        if narrator.run.steps.len >= MOST_STEPS {
            is_whole = false;
            break;
        }
        narrator.show_problems(trace, Some(entry.time));
        narrator.apply(entry);
    }
    narrator.finish(trace, is_whole)
}

impl Narrator<'_> {
    fn thread(&mut self) -> &mut Thread {
        &mut self.threads[self.current]
    }

    fn text(&mut self, text: String) -> Id {
        let next = self.texts.len() as Id;
        *self.texts.entry(text).or_insert(next)
    }

    fn place(&mut self, place: &Place) -> Id {
        self.places.get(place).copied().unwrap_or_else(|| {
            self.places.insert(place.clone(), self.run.places.len() as Id);
            self.run.places.push(place.clone());
            self.run.places.len() as Id - 1
        })
    }

    fn place_of(&self, site: SiteId) -> Option<Id> {
        self.threads[self.current].places.get(site.checked_sub(1)? as usize).copied()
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
        let step = self.run.steps.push(Step { time, thread, kind: kind as u8, frame: NONE, place: NONE, text: NONE });
        self.thread().last_step = Some(step);
        self.amend(Some(text))
    }

    /// Brings the latest step up to date with its thread.
    fn amend(&mut self, text: Option<String>) -> Id {
        let (step, Thread { top, place, .. }) = (self.next_step() as usize - 1, &self.threads[self.current]);
        (self.run.steps.frame[step], self.run.steps.place[step]) = (top.unwrap_or(NONE), place.unwrap_or(NONE));
        if let Some(text) = text {
            self.run.steps.text[step] = self.text(text);
        }
        self.fresh = Fresh::Nothing;
        step as Id
    }

    /// Of the thread at hand.
    fn fresh(&self) -> Fresh {
        if self.threads[self.current].last_step == Some(self.next_step() - 1) { self.fresh } else { Fresh::Nothing }
    }

    fn apply(&mut self, Entry { time, thread, event, made }: &Entry) {
        let (made, next) = (made.map(|made| made as usize), self.threads.len());
        (self.now, self.current) = (*time, *self.thread_positions.entry(*thread).or_insert(next));
        if self.current == next {
            self.threads.push(Thread::default());
            self.run.threads.push(String::new());
        }
        match event {
            Event::Thread(name) => self.run.threads[self.current].clone_from(name),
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
            &Event::Queued { task } => self.queue(task),
            &Event::Cancelled { task } => self.cancel(task),
            &Event::Started { task, .. } => made.into_iter().for_each(|span| self.start_task(task, span)),
            Event::Blocked { url, since, site } => self.block(url, *since, *site),
            Event::Finished(_) => self.finish_task(),
            &Event::MicrotaskQueued { kind, registered, site } => self.queue_microtask(kind, registered, site),
            Event::MicrotaskStarted => self.start_microtask(made),
            Event::ScriptStarted { .. } => self.start_callback(made, None),
            &Event::CallbackStarted { registered, .. } => self.start_callback(made, Some(registered)),
            Event::Ended => self.end(),
            Event::Detail(Detail::Source(source)) => self.run.include_source(&source.0, || Some(source.1.clone())),
            &Event::Detail(Detail::Entered { name, site, caller }) => self.enter(name, site, caller),
            &Event::Detail(Detail::Left { site }) => self.leave(site),
            &Event::Detail(Detail::Busy { site }) => self.stay(site),
            &Event::Detail(Detail::Kept { callback, event, site }) => self.keep(callback, event, site),
            &Event::Detail(Detail::Dropped { callback }) => self.drop_callback(callback),
            Event::Detail(Detail::Page(change)) => {
                let step = self.next_step() - Id::from(self.fresh() == Fresh::Opened);
                self.run.page.push((step, (**change).clone()));
            }
            Event::Received(_) | Event::Detail(Detail::Cut) => {}
        }
    }

    fn print(&mut self, moment: Option<usize>, site: SiteId) {
        let Some(&line) = moment.and_then(|moment| self.lines.get(&moment)) else { return };
        self.move_to(site);
        let text: String = self.graph.lines[line].console.text.chars().take(80).collect();
        let first_line = text.lines().next().unwrap_or_default().replace('`', "'");
        let dots = if first_line.len() < self.graph.lines[line].console.text.len() { "…" } else { "" };
        let place = self.located("from", self.place_of(site));
        let step = self.step(StepKind::Other, format!("The console prints `{first_line}{dots}`{place}."));
        let items: Vec<_> = self.thread().open.iter().filter_map(|open| open.item).collect();
        for item in items {
            let first = &mut self.run.items.line[item as usize];
            *first = if *first == NONE { line as Id } else { *first };
        }
        self.show_lines(line + 1, step);
    }

    /// Lines keep the order that `run` prints them in, even if two threads print at one instant.
    fn show_lines(&mut self, count: usize, step: Id) {
        for line in self.run.lines.len as usize..count {
            let console = &self.graph.lines[line].console;
            let link = self.graph.point_of(line).map_or(NONE, |point| point.span as Id);
            self.run.lines.push(Line { text: console.text.clone(), level: console.level, step, link });
        }
    }

    /// Those that came before this time, or all that are left.
    fn show_problems(&mut self, trace: &Trace, before: Option<Time>) {
        while let Some(&time) = trace.diagnostic_times.get(self.run.problems.len()) {
            let diagnostic = &self.graph.diagnostics[self.run.problems.len()];
            let is_remark = matches!(diagnostic.kind, DiagnosticKind::Note | DiagnosticKind::Warning);
            if before.is_some_and(|before| time >= before || diagnostic.kind == DiagnosticKind::Limit) {
                return;
            }
            let place = diagnostic.place.as_ref().map(|place| self.place(place));
            let mut step = self.next_step();
            if !is_remark {
                let resumed = std::mem::replace(&mut self.thread().place, place);
                let message = diagnostic.message.lines().next().unwrap_or_default();
                step = self.step(StepKind::Other, sentence(message.trim_end_matches('.').into()));
                self.thread().place = resumed;
            }
            self.run.problems.push(Problem { step, place: place.unwrap_or(NONE), diagnostic: diagnostic.clone() });
        }
    }

    fn finish(mut self, trace: &Trace, is_whole: bool) -> Run {
        self.current = 0;
        self.show_problems(trace, None);
        let limit = self.graph.diagnostics.iter().find(|diagnostic| diagnostic.kind == DiagnosticKind::Limit);
        let text = match limit {
            _ if !is_whole => "The steps end here, because there are too many. The console shows the rest of the run.",
            Some(_) => "The run was stopped at a limit.",
            None if self.graph.end.is_none() => "The run was interrupted.",
            None => "The run is over.",
        };
        self.now = self.now.max(self.graph.end.filter(|_| is_whole).unwrap_or_default());
        if is_whole {
            (self.thread().top, self.thread().place) = (None, None);
        }
        let last = self.step(StepKind::Task, text.into());
        self.show_lines(self.graph.lines.len(), last);
        // A task that the trace leaves unfinished lasts to the end.
        for bar in self.threads.iter().filter_map(|thread| thread.bar) {
            self.run.bars.end[bar as usize] = micros(self.now);
        }
        self.run.texts = vec![String::new(); self.texts.len()];
        self.texts.into_iter().for_each(|(text, id)| self.run.texts[id as usize] = text);
        self.run
    }
}
