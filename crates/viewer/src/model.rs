//! What is sent to the page. `page/types.js` describes the same from the other side.
//!
//! A table is a list for each of its columns, which is quick to parse however long it is. Rows refer to each other, and
//! to [`Run::texts`], by position. Times are in microseconds.

use protocol::{Diagnostic, Level, Place, trace::PageChange};
use serde::Serialize;
use trace::{Judgement, Order, Process, Words};

pub(crate) type Id = i32;
/// No row. As a step, it means never.
pub(crate) const NONE: Id = -1;

macro_rules! table {
    ($(#[$about:meta])* $table:ident of $row:ident { $($(#[$doc:meta])* $column:ident: $type:ty,)* }) => {
        $(#[$about])*
        pub(crate) struct $row { $($(#[$doc])* pub $column: $type,)* }

        #[derive(Default, Serialize)]
        pub(crate) struct $table { $(pub $column: Vec<$type>,)* #[serde(rename = "length")] pub len: Id }

        impl $table {
            pub fn push(&mut self, row: $row) -> Id {
                $(self.$column.push(row.$column);)*
                self.len += 1;
                self.len - 1
            }
        }
    };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StepKind {
    /// Anything but the start of a task or a microtask.
    Other,
    Microtask,
    Task,
}

table!(Steps of Step {
    time: u64,
    thread: Id,
    /// A [`StepKind`].
    kind: u8,
    /// The top of the thread's stack.
    frame: Id,
    place: Id,
    /// Its sentence.
    text: Id,
});

table!(
    /// A function on a stack, or the browser's own work in a task or a microtask.
    Frames of Frame {
        parent: Id,
        name: Id,
        /// Where its parent is meanwhile.
        caller: Id,
        /// The link that says why it runs.
        link: Id,
        /// What was taken from a queue to start it.
        item: Id,
    }
);

table!(
    /// Something that waits, is queued and then runs. It skips a phase by starting the next at the same step.
    Items of Item {
        thread: Id,
        /// Such as `timer` or `listener`. It decides where the item is drawn.
        kind: Id,
        title: Id,
        place: Id,
        /// For a task, the name of its queue, and that queue's rank among priorities.
        queue: Id,
        priority: u8,
        due: u64,
        born: Id,
        queued: Id,
        /// It starts to run, or is cancelled.
        gone: Id,
        /// Why it ran, or else why the code ran that made it.
        link: Id,
        /// The first console line that it prints.
        line: Id,
    }
);

table!(
    /// One for each of the graph's spans: a link in a chain of causes.
    Links of Link {
        text: Id,
        /// The way that its task came, if that was from another thread or process.
        route: Id,
        earlier: Id,
        step: Id,
    }
);

table!(
    /// A task on the timeline.
    Bars of Bar {
        item: Id,
        start: u64,
        end: u64,
    }
);

table!(
    /// Between threads and processes, which go by their names.
    Messages of Message {
        from: Id,
        to: Id,
        route: Id,
        text: Id,
        sent: u64,
        arrived: u64,
        /// Where the task that it became starts.
        step: Id,
    }
);

table!(Lines of Line {
    text: String,
    level: Level,
    /// Counts from 1, if there are several.
    tab: usize,
    step: Id,
    link: Id,
});

table!(
    /// A frame comes on the screen.
    Paints of Paint {
        /// Its tab's first thread.
        thread: Id,
        /// The first step that shows it.
        step: Id,
        time: u64,
        /// In [`Screen::pictures`]. There is none for frames that were left out at the limit.
        picture: Id,
    }
);

/// What the user sees.
#[derive(Default, Serialize)]
pub(crate) struct Screen {
    pub paints: Paints,
    /// PNG files in base64.
    pub pictures: Vec<String>,
    /// The width and height of the part in which any of them shows something.
    pub extent: (u32, u32),
}

#[derive(Serialize)]
pub(crate) struct Source {
    pub url: String,
    pub name: String,
    pub text: String,
}

#[derive(Serialize)]
pub(crate) struct Problem {
    pub step: Id,
    pub place: Id,
    pub diagnostic: Diagnostic,
}

/// One run, step by step.
#[derive(Default, Serialize)]
pub struct Run {
    pub(crate) texts: Vec<String>,
    pub(crate) threads: Vec<String>,
    /// For each thread, the first thread of its tab.
    pub(crate) tabs: Vec<Id>,
    pub(crate) processes: Vec<Process>,
    pub(crate) sources: Vec<Source>,
    pub(crate) places: Vec<Place>,
    pub(crate) steps: Steps,
    pub(crate) frames: Frames,
    pub(crate) items: Items,
    pub(crate) links: Links,
    pub(crate) bars: Bars,
    pub(crate) messages: Messages,
    pub(crate) lines: Lines,
    pub(crate) problems: Vec<Problem>,
    /// Each with the first step that shows it, and its tab's first thread.
    pub(crate) page: Vec<(Id, PageChange, Id)>,
    pub(crate) screen: Screen,
}

impl Run {
    /// Gives the run a file that none of its steps need be in.
    pub fn include_source(&mut self, url: &str, text: impl FnOnce() -> Option<String>) {
        if self.sources.iter().all(|source| source.url != url) {
            let name = trace::file_name(url).into();
            self.sources.extend(text().map(|text| Source { url: url.into(), name, text }));
        }
    }

    /// The files that its diagnostics point into.
    pub fn files_with_problems(&self) -> Vec<String> {
        let places = self.problems.iter().filter_map(|problem| self.places.get(problem.place as usize));
        places.map(|place| place.file.clone()).collect()
    }

    pub fn rewrite_diagnostics(&mut self, rewrite: impl Fn(Diagnostic) -> Diagnostic) {
        self.problems.iter_mut().for_each(|problem| problem.diagnostic = rewrite(problem.diagnostic.clone()));
    }

    /// What two runs that have not parted agree in, whatever their clocks say.
    fn gist(&self, step: usize) -> (&str, u8, Option<&Place>, Option<&String>) {
        let Steps { thread, kind, place, frame, .. } = &self.steps;
        let name = self.frames.name.get(frame[step] as usize).map(|&name| &self.texts[name as usize]);
        (&self.threads[thread[step] as usize], kind[step], self.places.get(place[step] as usize), name)
    }

    /// The console line that the step prints.
    fn printed(&self, step: usize) -> Option<&String> {
        self.lines.step.binary_search(&(step as Id)).ok().map(|line| &self.lines.text[line])
    }
}

/// One run, or a good and a bad one.
#[derive(Serialize)]
pub struct Picture {
    name: String,
    /// The URL of the file whose lines go by their number alone.
    home: String,
    runs: Vec<Run>,
    /// The first step at which two runs differ.
    parting: Option<usize>,
    /// How the second run was steered.
    departures: Vec<String>,
}

impl Picture {
    pub fn new(name: String, home: String, runs: Vec<Run>, departures: Vec<String>) -> Self {
        let parting = match &runs[..] {
            [good, bad] => (0..good.steps.len.min(bad.steps.len) as usize).find(|&step| {
                let is_queueing = |run: &Run| run.steps.frame[step] == NONE && run.steps.kind[step] == 0;
                let text = |run: &Run| run.texts[run.steps.text[step] as usize].clone();
                good.gist(step) != bad.gist(step)
                    || good.printed(step) != bad.printed(step)
                    || is_queueing(good) && text(good) != text(bad)
            }),
            _ => None,
        };
        Self { name, home, runs, parting, departures }
    }
}

/// Whether a console line's place after the one before can be relied on.
#[derive(Serialize)]
pub struct Verdict {
    order: Order,
    flip: Option<String>,
}

pub fn verdicts(judgement: &Judgement, words: &Words) -> Vec<Option<Verdict>> {
    let describe = |verdict: trace::Verdict| Verdict { order: verdict.order, flip: words.flip(verdict) };
    judgement.verdicts.iter().map(|verdict| verdict.map(describe)).collect()
}
