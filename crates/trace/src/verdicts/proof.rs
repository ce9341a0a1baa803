//! Happens-before: proofs that one point precedes another in every run that has the same causes.

use std::time::Duration;

use event_loop::{Priority, TaskSource, Timeout, Wait};
use protocol::{labels, trace::FrameStep};
use rustc_hash::FxHashMap;

use crate::{Graph, Point, SpanId, SpanKind, Task, TaskId};

/// A proof may go by way of this many of the tasks that ran just before its goal.
const WINDOW: usize = 48;
const DEEPEST: u32 = 1500;
/// The seventh timer of a chain is the first to be clamped.
const CLAMP_DEPTH: usize = 7;
/// Chromium keeps only a `setTimeout` or `setInterval` that is shorter than this to its time.
const PRECISE_BELOW: Duration = Duration::from_millis(32);
/// Other timeouts may run this much later, behind a precise one that was due after them.
const LEEWAY: Duration = Duration::from_millis(8);

/// The longest that `first` may take, as far as its place before `second` goes.
fn latest(first: Timeout, second: Timeout) -> Duration {
    let is_precise = |timeout: Timeout| {
        timeout.duration.is_zero() || (timeout.nesting_level > 0 && timeout.duration < PRECISE_BELOW)
    };
    first.duration + if is_precise(second) && !is_precise(first) { LEEWAY } else { Duration::ZERO }
}

/// What a proof may assume.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rules {
    /// Only what the standards force and Chromium obeys.
    Standards,
    /// Also Chromium's priorities and queues, but nothing about how long anything takes.
    Chromium,
}

pub(crate) struct Prover<'a> {
    graph: &'a Graph,
    rules: Rules,
    known: FxHashMap<(TaskId, u64, TaskId), bool>,
    /// Steps for each pair of lines. A proof that runs out fails, which only weakens a verdict.
    allowance: u32,
    fuel: u32,
    depth: u32,
}

impl<'a> Prover<'a> {
    pub fn new(graph: &'a Graph, rules: Rules) -> Self {
        let allowance = (20_000_000 / graph.lines.len().max(1)).clamp(50, 100_000) as u32;
        Self { graph, rules, known: FxHashMap::default(), allowance, fuel: 0, depth: 0 }
    }

    /// Whether the line at `a` always comes before the one at `b`. Unless `trust_settlers` is set, a promise that
    /// one task waited for and another settled is taken to have other ways of being settled.
    pub fn orders_lines(&mut self, a: Point, b: Point, trust_settlers: bool) -> bool {
        let graph = self.graph;
        self.fuel = self.allowance;
        if self.known.len() > 1 << 20 {
            self.known.clear();
        }
        if a.span == b.span {
            return true;
        }
        let chain_of_b: Vec<_> = graph.causes_in_task(b.span).take(self.allowance as usize).collect();
        let leads_to_b = |span: SpanId| chain_of_b.binary_search_by(|other| span.cmp(other)).is_ok();
        if self.rules == Rules::Standards && self.reports_error_early(a, b) {
            return false;
        }
        // A reaction whose registration could come after its promise is settled may run in another task altogether.
        for span in
            graph.causes_in_task(a.span).take(self.allowance as usize).take_while(|&span| !leads_to_b(span))
        {
            if self
                .waited_since(span)
                .is_some_and(|registered| !self.precedes_task(registered, graph.task_at(a)))
            {
                return false;
            }
        }
        let after_a =
            chain_of_b.iter().filter(|&&span| graph.task_at(a) != graph.task_at(b) || span > a.span);
        let registered = after_a.filter_map(|&span| self.waited_since(span)).next();
        registered.is_some_and(|registered| self.precedes(a, registered))
            || ((trust_settlers || registered.is_none()) && self.precedes(a, b))
    }

    /// Where a reaction was registered, if that was in an earlier task.
    fn waited_since(&self, span: SpanId) -> Option<Point> {
        let span =
            Some(&self.graph.spans[span]).filter(|span| matches!(span.kind, SpanKind::Microtask(_)))?;
        let tasks = [span.task, self.graph.whole(span.task)];
        Some(self.graph.moments[span.registered?].point)
            .filter(|&point| !tasks.contains(&self.graph.task_at(point)))
    }

    /// When a callback throws, Chromium fires `error` before the microtasks, and WebIDL says after.
    fn reports_error_early(&self, a: Point, b: Point) -> bool {
        let spans = &self.graph.spans;
        let is_report = |&span: &SpanId| {
            let is_in_callback =
                spans[span].outer.is_some_and(|outer| matches!(spans[outer].kind, SpanKind::Callback { .. }));
            is_in_callback
                && matches!(&spans[span].kind, SpanKind::Callback { event: Some(event), .. } if &**event == "error")
        };
        let report = self.graph.causes_in_task(a.span).take(100).find(is_report);
        let in_microtask = self
            .graph
            .causes_in_task(b.span)
            .take(100)
            .any(|span| matches!(spans[span].kind, SpanKind::Microtask(_)));
        report.is_some_and(|report| {
            in_microtask
                && self.graph.task_at(a) == self.graph.task_at(b)
                && !self.graph.causes_in_task(b.span).take(100).any(|span| span == report)
        })
    }

    fn precedes(&mut self, a: Point, b: Point) -> bool {
        let goal = self.graph.task_at(b);
        if self.graph.task_at(a) == goal { a.step < b.step } else { self.precedes_task(a, goal) }
    }

    fn both_precede(&mut self, a: Option<Point>, b: Option<Point>) -> bool {
        a.zip(b).is_some_and(|(a, b)| self.precedes(a, b))
    }

    /// Whether `point` always comes before the start of `goal`.
    fn precedes_task(&mut self, mut point: Point, goal: TaskId) -> bool {
        let (tasks, task) = (&self.graph.tasks, self.graph.task_at(point));
        if task == goal || tasks[task].start() > tasks[goal].start() {
            return false;
        }
        if tasks[task].thread == tasks[goal].thread {
            // A task runs to completion, so it is enough that its start comes first.
            point.step = 0;
        }
        if self.depth == 0 && self.led_to(point, goal) {
            return true;
        }
        let key = (task, point.step, goal);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        if self.fuel == 0 || self.depth > DEEPEST {
            return false;
        }
        (self.fuel, self.depth) = (self.fuel - 1, self.depth + 1);
        let is_proved = self.search(point, goal);
        self.depth -= 1;
        if is_proved || self.fuel > 0 {
            self.known.insert(key, is_proved);
        }
        is_proved
    }

    /// Follows the goal's own causes, which may be a longer chain than a search could afford.
    fn led_to(&self, point: Point, goal: TaskId) -> bool {
        let (graph, task) = (self.graph, self.graph.task_at(point));
        let links =
            graph.ancestry(goal).take_while(|&link| graph.tasks[link].start() >= graph.tasks[task].start());
        links
            .filter_map(|link| graph.issued(link))
            .any(|cause| graph.task_at(cause) == task && point.step < cause.step)
    }

    fn search(&mut self, point: Point, goal: TaskId) -> bool {
        let (graph, task) = (self.graph, self.graph.task_at(point));
        // A port's deliveries queue one another, in an order that only the postings decide.
        let is_relay = |created: &Point| {
            graph.tasks[goal].received.is_some()
                && graph.tasks[graph.task_at(*created)].source == graph.tasks[goal].source
        };
        let asked = graph.tasks[goal].asked.map(|moment| graph.moments[moment].point);
        // Whoever else asked for the frame has no bearing on a task that one of its steps queued.
        let step = graph.tasks[goal].queued_in;
        let created = graph.tasks[goal].created.filter(|created| !is_relay(created) && step.is_none());
        if [graph.issued(goal), created, asked].into_iter().flatten().any(|cause| self.precedes(point, cause))
            || step.is_some_and(|step| self.precedes_task(point, step))
        {
            return true;
        }
        if graph.tasks[task].thread == graph.tasks[goal].thread && self.is_ahead_of(task, goal) {
            return true;
        }
        let mut between = graph
            .earlier_than(goal)
            .take(WINDOW)
            .take_while(|&other| other != task && graph.tasks[other].start() >= graph.tasks[task].start());
        between.any(|other| self.precedes_task(point, other) && self.is_ahead_of(other, goal))
    }

    /// Whether a rule of the queues puts `x` before `y`, which is on the same thread and ran later.
    fn is_ahead_of(&mut self, x: TaskId, y: TaskId) -> bool {
        self.by_the_standards(x, y) || (self.rules == Rules::Chromium && self.by_chromium(x, y))
    }

    fn by_the_standards(&mut self, x: TaskId, y: TaskId) -> bool {
        let (graph, first, second) = (self.graph, &self.graph.tasks[x], &self.graph.tasks[y]);
        let is_same_lane = first.source.lane() == second.source.lane();
        let is_in_line = match (first.wait, second.wait) {
            _ if matches!(first.source, TaskSource::Port(_)) => is_same_lane,
            (Wait::Arrival { channel: a }, Wait::Arrival { channel: b }) => a == b && is_same_lane,
            (Wait::Frame, Wait::Frame) if first.occasion.is_some() || second.occasion.is_some() => {
                return self.is_earlier_occasion(first, second);
            }
            (Wait::Frame, Wait::Frame) if first.step.or(second.step).is_some() => {
                return self.is_earlier_step(first, second);
            }
            (Wait::Frame, Wait::Frame) => first.site.is_some() && second.site.is_some(),
            (Wait::Idle { .. }, Wait::Idle { has_timeout }) => !has_timeout,
            (Wait::Timeout(a), Wait::Timeout(b)) => {
                is_same_lane && first.priority() >= second.priority() && self.times_out_first((x, a), (y, b))
            }
            (Wait::Nothing, _) if is_same_lane && first.priority() == second.priority() => true,
            (Wait::Nothing, _) if is_same_lane && first.priority() > second.priority() => {
                return self.is_queued_in_time(first, y);
            }
            (Wait::Nothing, Wait::Idle { has_timeout: false }) => return self.is_queued_in_time(first, y),
            _ => false,
        };
        // One broadcast goes to each of its receivers in turn.
        let sent = |task: &Task| task.asked.map(|moment| graph.moments[moment].point);
        let is_one_message = first.received.is_some() && first.received == second.received;
        let (earlier, later) =
            if is_one_message { (sent(first), sent(second)) } else { (graph.issued(x), graph.issued(y)) };
        is_in_line && self.both_precede(earlier, later)
    }

    /// An animation's own events keep their order. Against other parts of frames, only an event that was queued for
    /// the next frame has a place: after those queued before it, and before that frame's callbacks.
    fn is_earlier_occasion(&mut self, first: &Task, second: &Task) -> bool {
        let Some(early) = &first.occasion else { return false };
        if second.occasion.as_ref().is_some_and(|late| late.animation == early.animation) {
            return true;
        }
        // Chromium starts the transitions of one style change in the order of a hash table.
        if early.is_transition && second.occasion.as_ref().is_some_and(|late| late.is_transition) {
            return false;
        }
        let waits_only_for_a_frame =
            second.occasion.as_ref().map_or(second.site.is_some(), |late| late.is_prompt);
        let causes = early.cause.zip(second.created).filter(|_| early.is_prompt && waits_only_for_a_frame);
        causes.is_some_and(|(cause, later_cause)| {
            let task = self.graph.task_at(cause);
            let is_in_frame = self.graph.tasks[task].wait == Wait::Frame;
            // A cause inside a frame may have missed its own step there, while the other's is still to come.
            task == self.graph.task_at(later_cause) || (!is_in_frame && self.precedes(cause, later_cause))
        })
    }

    /// Each of two parts of frames runs at the first chance after its cause, and a frame's steps have one order.
    fn is_earlier_step(&mut self, first: &Task, second: &Task) -> bool {
        let place =
            |part: &Task| part.step.or(part.site.as_ref().map(|_| FrameStep::Callbacks)).zip(part.created);
        let Some(((early, cause), (late, later_cause))) = place(first).zip(place(second)) else {
            return false;
        };
        let task = self.graph.task_at(cause);
        if task == self.graph.task_at(later_cause) {
            return early != late;
        }
        // A cause inside a frame may have missed its own step there, while the other's is still to come.
        early < late && self.graph.tasks[task].wait != Wait::Frame && self.precedes(cause, later_cause)
    }

    /// <https://html.spec.whatwg.org/#run-steps-after-a-timeout>
    fn times_out_first(&self, (x, first): (TaskId, Timeout), (y, second): (TaskId, Timeout)) -> bool {
        let graph = self.graph;
        // Chromium re-arms an interval before its callback and keeps its phase; HTML does neither.
        if self.is_later_beat(y) || (self.is_later_beat(x) && graph.parent(x) == graph.parent(y)) {
            return false;
        }
        // And by HTML, a timer that a microtask sets starts a new chain, so the clamp may not apply.
        let is_set_by_microtask = |task: TaskId| {
            let mut spans = graph.tasks[task]
                .created
                .into_iter()
                .flat_map(|point| graph.causes_in_task(point.span).take(100));
            spans.any(|span| matches!(graph.spans[span].kind, SpanKind::Microtask(_)))
        };
        let requested = graph.tasks[y].requested_ms.map(|ms| Duration::from_millis(ms.into()));
        let unclamped = requested.filter(|&requested| {
            requested < second.duration && graph.ancestry(y).take(CLAMP_DEPTH).any(is_set_by_microtask)
        });
        let least = unclamped
            .filter(|_| graph.tasks[x].requested_ms > graph.tasks[y].requested_ms)
            .unwrap_or(second.duration);
        first.global == second.global && latest(first, second) <= least
    }

    fn is_later_beat(&self, task: TaskId) -> bool {
        self.graph.tasks[task].has_label(labels::INTERVAL) && self.graph.tasks[task].asked.is_some()
    }

    /// Whether `task` is always in its queue by the time `rival` could be picked.
    fn is_queued_in_time(&mut self, task: &Task, rival: TaskId) -> bool {
        task.created.is_some_and(|created| self.precedes_task(created, rival))
    }

    fn by_chromium(&mut self, x: TaskId, y: TaskId) -> bool {
        let (graph, first, second) = (self.graph, &self.graph.tasks[x], &self.graph.tasks[y]);
        if first.wait == Wait::Frame {
            let is_for_input = graph
                .parent(x)
                .is_some_and(|parent| graph.tasks[parent].source == TaskSource::UserInteraction);
            let holds_others = is_for_input
                && first.occasion.as_ref().is_none_or(|occasion| occasion.is_prompt)
                && first.priority() == Priority::Highest
                && second.priority() < Priority::Highest;
            return holds_others && self.is_queued_in_time(first, y);
        }
        // A frame that has waited long enough goes ahead of all of the page's tasks.
        if second.wait == Wait::Frame {
            return false;
        }
        let is_idle = second.wait == Wait::Idle { has_timeout: false };
        if first.is_immediate() && (is_idle || first.priority() > second.priority()) {
            return self.is_queued_in_time(first, y);
        }
        if first.priority() < second.priority() {
            return false;
        }
        // A delayed task joins the line only between tasks, so after all that its own task queued.
        let is_delayed = !second.is_immediate() && !second.is_arrival();
        match first.wait {
            _ if first.is_immediate() && is_delayed => {
                self.is_queued_in_time(first, y) && self.is_made_no_later(first, second)
            }
            _ if first.is_immediate()
                && let Some(step) = second.queued_in =>
            {
                self.is_queued_in_time(first, step)
            }
            _ if first.is_immediate() => self.both_precede(first.created, second.created),
            Wait::Timeout(timeout) if is_delayed => {
                second.wait.timeout().is_some_and(|other| self.is_due_no_later(x, latest(timeout, other), y))
            }
            _ => false,
        }
    }

    fn is_made_no_later(&mut self, first: &Task, second: &Task) -> bool {
        let maker = |task: &Task| task.created.map(|point| self.graph.task_at(point));
        maker(first) == maker(second) || self.both_precede(first.created, second.created)
    }

    /// Adds up the timeouts that lead to `y`, which is the least time that can pass on the way.
    fn is_due_no_later(&mut self, x: TaskId, timeout: Duration, y: TaskId) -> bool {
        let (graph, mut least) = (self.graph, Duration::ZERO);
        graph
            .ancestry(y)
            .take(1000)
            .take_while(|&link| graph.tasks[link].created_at >= graph.tasks[x].created_at)
            .any(|link| {
                least = least.saturating_add(
                    graph.tasks[link].wait.timeout().map_or(Duration::ZERO, |timeout| timeout.duration),
                );
                least >= timeout
                    && !self.is_later_beat(link)
                    && self.both_precede(graph.tasks[x].created, graph.issued(link))
            })
    }
}
