//! Why a line ran when it did.

use event_loop::TaskSource;
use protocol::{
    Place, labels,
    trace::{MarkKind, MicrotaskKind},
};
use serde::Serialize;

use super::waiting::LATE;
use crate::{
    Span, SpanId, SpanKind, TaskId, Words,
    graph::Microtask,
    words::{at, counted},
};

const UNKNOWN: &str = "unknown cause";

/// One link in the chain that led to a line.
#[derive(Serialize)]
pub struct Cause {
    pub time_ms: f64,
    pub thread: String,
    #[serde(skip)]
    pub is_on_the_only_page: bool,
    /// The way that its task came, if that was from another thread or process.
    pub route: Option<String>,
    pub text: String,
    pub place: Option<Place>,
    /// The user's text at that place.
    pub code: Option<String>,
}

impl Words<'_> {
    /// In a line or two.
    pub fn reason(&self, line: usize) -> String {
        let Some(point) = self.graph.point_of(line) else {
            if let Some(tab) = self.graph.lines[line].console.tab {
                return format!("in tab {tab}: beyond the end of its trace");
            }
            return if self.graph.is_truncated || self.graph.end.is_none() {
                "beyond the end of the trace"
            } else {
                UNKNOWN
            }
            .into();
        };
        let span = &self.graph.spans[point.span];
        let before = line.checked_sub(1).and_then(|line| self.graph.point_of(line)).map(|point| point.span);
        let mut enclosing = std::iter::successors(before, |&span| self.graph.spans[span].outer);
        let reason = match enclosing.position(|outer| outer == point.span) {
            Some(0) => return format!("later in the same {}", self.noun(span)),
            Some(_) => return format!("back in the {} that was running", self.noun(span)),
            None => self.span(point.span),
        };
        let task = &self.graph.tasks[span.task];
        if task.is_on_the_only_page() { reason } else { format!("in {}: {reason}", task.thread) }
    }

    /// All that led to a line, earliest first. With `most`, only the latest links.
    pub fn causes(&self, line: usize, most: usize) -> (Vec<Cause>, usize) {
        let graph = self.graph;
        let mut links = std::iter::successors(graph.point_of(line).map(|point| point.span), |&span| {
            self.earlier_link(span)
        });
        let cause = |id: SpanId| {
            let Span { task, site, start, .. } = &graph.spans[id];
            let (place, code) = site.as_ref().map(|site| (site.place.clone(), site.code.clone())).unzip();
            Cause {
                time_ms: start.as_millis(),
                thread: graph.tasks[*task].thread.to_string(),
                is_on_the_only_page: graph.tasks[*task].is_on_the_only_page(),
                route: self.route_to(id),
                text: self.span(id),
                place,
                code,
            }
        };
        let mut causes: Vec<_> = links.by_ref().take(most).map(cause).collect();
        causes.reverse();
        (causes, links.count())
    }

    /// Only the first link of a task has one.
    pub fn route_to(&self, span: SpanId) -> Option<String> {
        let (spans, task) = (&self.graph.spans, self.graph.spans[span].task);
        let is_first = self.earlier_link(span).is_none_or(|earlier| spans[earlier].task != task);
        self.graph.message_for(task).filter(|_| is_first).map(|message| message.route())
    }

    /// The span before this one in a chain of causes. A callback's reason covers its task, which is left out.
    pub fn earlier_link(&self, span: SpanId) -> Option<SpanId> {
        let outer = self.graph.cause(span)?;
        if self.speaks_for(span, outer) { self.earlier_link(outer) } else { Some(outer) }
    }

    fn speaks_for(&self, inner: SpanId, outer: SpanId) -> bool {
        let spans = &self.graph.spans;
        spans[inner].outer == Some(outer)
            && !matches!(spans[inner].kind, SpanKind::Microtask(_))
            && self.is_called_by_browser(inner)
    }

    /// As opposed to being called from the page's own code, as by `dispatchEvent`.
    fn is_called_by_browser(&self, span: SpanId) -> bool {
        let spans = &self.graph.spans;
        spans[span].outer.is_some_and(|outer| match (&spans[outer].kind, &spans[span].kind) {
            (SpanKind::Task, _) => true,
            (SpanKind::Microtask(_), SpanKind::Callback { api, .. }) => &**api == labels::MUTATION_OBSERVER,
            _ => false,
        })
    }

    fn loads_script(&self, task: TaskId) -> bool {
        let task = &self.graph.tasks[task];
        matches!(task.source, TaskSource::Networking | TaskSource::Parser) && task.start() - task.due < LATE
    }

    fn noun(&self, span: &Span) -> &'static str {
        match span.kind {
            SpanKind::Task => "task",
            SpanKind::Script { .. } => "script",
            SpanKind::Callback { event: Some(_), .. } => "listener",
            SpanKind::Callback { .. } => "callback",
            SpanKind::Microtask(_) => "microtask",
        }
    }

    /// Such as ``the `click` listener from line 3``.
    pub fn title(&self, span: &Span) -> String {
        let from = self.located("from", &span.site);
        match &span.kind {
            SpanKind::Task => self.task(span.task),
            SpanKind::Script { url } => self.script(url),
            SpanKind::Callback { event: Some(event), .. } => format!("the `{event}` listener{from}"),
            SpanKind::Callback { api, .. } => format!("the `{api}` callback{from}"),
            SpanKind::Microtask(_) if span.site.is_none() => "an earlier microtask".into(),
            SpanKind::Microtask(_) => format!("the microtask{from}"),
        }
    }

    /// Why it ran when it did.
    pub fn span(&self, id: SpanId) -> String {
        self.within(self.graph.spans[id].task).span_within_its_tab(id)
    }

    fn span_within_its_tab(&self, id: SpanId) -> String {
        let span = &self.graph.spans[id];
        let outer = span.outer.map(|outer| &self.graph.spans[outer]);
        let bare = |text: String| text.strip_prefix("the ").unwrap_or(&text).to_owned();
        match (&span.kind, outer) {
            (SpanKind::Microtask(microtask), _) => self.microtask(span, microtask),
            (SpanKind::Task, _) | (_, None) => bare(self.timing(span.task)),
            (_, Some(outer)) if !self.is_called_by_browser(id) => {
                format!("{}, run at once inside {}", bare(self.title(span)), self.title(outer))
            }
            (_, Some(outer @ Span { kind: SpanKind::Microtask(microtask), .. })) => {
                let change = self.located("by the change on", &outer.site);
                format!(
                    "{}, in a microtask queued{change}; {}",
                    bare(self.title(span)),
                    self.checkpoint(span, microtask)
                )
            }
            (SpanKind::Script { .. }, _)
                if self.graph.tasks[span.task].site.is_none() && span.start.0 < LATE.as_nanos() as u64 =>
            {
                format!("{} starts", self.title(span))
            }
            (SpanKind::Script { .. }, _) if self.loads_script(span.task) => {
                format!("{} starts, at {}", self.title(span), at(span.start))
            }
            (SpanKind::Callback { api, event: None }, _)
                if **api == *self.graph.tasks[span.task].label || span.kind.is_frame_callback() =>
            {
                bare(self.timing(span.task))
            }
            _ => format!("{}, for {}", bare(self.title(span)), self.timing(span.task)),
        }
    }

    fn microtask(&self, span: &Span, microtask: &Microtask) -> String {
        let (graph, when) = (self.graph, self.checkpoint(span, microtask));
        let on = self.located("on", &span.site);
        let Some(queued) = microtask.queued else { return format!("microtask of {UNKNOWN}") };
        let Some(registered) = span.registered.map(|moment| &graph.moments[moment]) else {
            return match microtask.kind {
                MicrotaskKind::Thenable => {
                    format!("microtask that calls `then` on what a promise was resolved with{on}; {when}")
                }
                MicrotaskKind::Reaction => format!("promise reaction of {UNKNOWN}"),
                MicrotaskKind::Callback | MicrotaskKind::Other => format!("microtask, queued{on}; {when}"),
            };
        };
        let reaction = if registered.kind == MarkKind::Await {
            format!("the `await`{on}")
        } else {
            format!("the promise callback{on}")
        };
        // A promise that is already settled queues the reaction from the place that registers it.
        let is_same_place = registered
            .site
            .as_ref()
            .zip(microtask.queued_by.as_ref())
            .is_some_and(|(a, b)| a.place == b.place);
        if registered.point.span == queued.span && is_same_place {
            return format!("microtask, queued by {reaction}; {when}");
        }
        if graph.task_at(registered.point) != span.task {
            return format!("microtask: {reaction} waited for {}", self.timing(span.task));
        }
        let by = Some(self.located("on", &microtask.queued_by)).filter(|by| !by.is_empty());
        format!(
            "microtask: {reaction} waited for its promise, settled{}",
            by.unwrap_or_else(|| format!(" by {}", self.title(&graph.spans[queued.span])))
        )
    }

    fn checkpoint(&self, span: &Span, microtask: &Microtask) -> String {
        let ended = microtask
            .follows
            .map_or_else(|| self.task(span.task), |follows| self.title(&self.graph.spans[follows]));
        match microtask.position {
            0 => format!("it ran when {ended} ended"),
            earlier => format!("it ran after {ended} and {}", counted(earlier, "earlier microtask")),
        }
    }
}
