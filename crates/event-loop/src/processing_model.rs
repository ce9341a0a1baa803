//! The loop itself. <https://html.spec.whatwg.org/#event-loop-processing-model>

use rustc_hash::FxHashMap;

use crate::{
    Chain, Chooser, Chromium, Clock, Event, Patience, Priority, Task, TaskId, TaskSource, Time, Timeout,
    Tracer, Wait,
    frames::Frames,
    idle::Idle,
    queues::{Ready, Waiting},
    task::Tasks,
    throttling::Throttle,
    timers::Late,
    trace::Trace,
};

#[derive(Debug)]
pub enum Step<T> {
    /// Run this task and its microtasks, then ask again.
    Run(Task<T>),
    Sleep(Time),
    /// Nothing is pending.
    Done,
}

/// What tasks that are made now inherit.
#[derive(Clone, Copy)]
pub(crate) struct Running {
    pub id: TaskId,
    pub(crate) chain: Chain,
    pub due: Time,
    pub timeout: Option<Timeout>,
    /// It is not endless work, and has made no task so far.
    pub(crate) ends_its_chain: bool,
}

pub struct EventLoop<T> {
    pub(crate) tasks: Tasks<T>,
    pub(crate) ready: Ready,
    /// Chromium notices that these are due only between tasks.
    pub(crate) delayed: Waiting,
    /// Other threads queue these, so they take their place in line even while a task runs.
    pub(crate) arriving: Waiting,
    /// The latest arrival on each channel, while one is on its way.
    channels: FxHashMap<u64, Time>,
    pub(crate) late: Vec<Late>,
    /// Queued tasks that the chooser lets other sources overtake, until when.
    held: Vec<(Time, TaskId)>,
    pub(crate) patience: Patience,
    /// Endless work goes on until then, so that it can notice what the last other work did.
    pub(crate) grace: Time,
    pub(crate) last_start: Time,
    pub(crate) frames: Frames,
    pub(crate) idle: Idle,
    pub(crate) throttle: Throttle,
    pub(crate) running: Option<Running>,
    chooser: Box<dyn Chooser<T>>,
    pub(crate) trace: Trace<T>,
}

impl<T> Default for EventLoop<T> {
    fn default() -> Self {
        Self::new(Box::new(Chromium))
    }
}

impl<T> EventLoop<T> {
    pub fn new(chooser: Box<dyn Chooser<T>>) -> Self {
        Self {
            tasks: Tasks::default(),
            ready: Ready::default(),
            delayed: Waiting::default(),
            arriving: Waiting::default(),
            channels: FxHashMap::default(),
            late: Vec::new(),
            held: Vec::new(),
            patience: Patience::default(),
            grace: Time::default(),
            last_start: Time::default(),
            frames: Frames::default(),
            idle: Idle::default(),
            throttle: Throttle::default(),
            running: None,
            chooser,
            trace: Trace(None),
        }
    }

    pub fn set_tracer(&mut self, tracer: Box<dyn Tracer<T>>) {
        self.trace = Trace(Some(tracer));
    }

    /// Runs tasks until none is pending.
    pub fn run(&mut self, clock: &impl Clock, mut perform: impl FnMut(&mut Self, T)) {
        loop {
            match self.next(clock.now()) {
                Step::Run(task) => perform(self, task.payload),
                Step::Sleep(time) => clock.sleep_until(time),
                Step::Done => return,
            }
        }
    }

    /// Ends the running task, if any, and says what to do now.
    pub fn next(&mut self, now: Time) -> Step<T> {
        self.end_task(now);
        self.admit_arrivals(now);
        self.admit_delayed(now);
        self.prioritize_frame(now);
        match self.pick(now).or_else(|| self.next_idle_callback(now)).and_then(|id| self.tasks.remove(id)) {
            Some(task) => Step::Run(self.start(now, task)),
            None if self.tasks.len() == 0 => Step::Done,
            None => Step::Sleep(self.sleep_ends(now)),
        }
    }

    /// Ends the running task, if any, for a caller that asks for no more.
    #[inline]
    pub fn end_task(&mut self, now: Time) {
        if let Some(finished) = self.running.take() {
            if finished.ends_its_chain && self.tasks.all_are_endless() {
                self.grace = now + self.patience.span;
            }
            self.trace.record(now, Event::Finished(finished.id));
        }
    }

    fn pick(&mut self, now: Time) -> Option<TaskId> {
        let first = self.ready.first(&self.tasks)?;
        if self.frames.holds(now, self.tasks.get(first)?) {
            return None;
        }
        if self.held.is_empty() {
            return Some(first);
        }
        self.held.retain(|&(until, _)| until > now);
        let is_held =
            |task: &Task<T>| self.held.iter().any(|&(_, id)| id == task.id) || self.frames.holds(now, task);
        self.ready.heads(&self.tasks).find(|task| !is_held(task)).map(|task| task.id)
    }

    fn sleep_ends(&mut self, now: Time) -> Time {
        let released = self
            .held
            .iter()
            .map(|&(until, _)| until)
            .filter(|&until| until > now)
            .min()
            .unwrap_or(Time::NEVER);
        self.next_wake_up().min(self.idle_wake_up(now)).min(self.frames.hold_ends(now)).min(released)
    }

    fn start(&mut self, now: Time, task: Task<T>) -> Task<T> {
        self.frames.task_started(now, task.id);
        self.last_start = now;
        self.running = Some(Running {
            id: task.id,
            chain: task.chain,
            due: task.due,
            timeout: task.wait.timeout(),
            ends_its_chain: !task.is_endless,
        });
        self.trace.record(now, Event::Started(&task));
        task
    }

    pub(crate) fn next_wake_up(&mut self) -> Time {
        let due = self.delayed.next_due(&self.tasks).min(self.arriving.next_due(&self.tasks));
        due.min(self.throttle.next_wake_up())
    }

    /// <https://html.spec.whatwg.org/#queue-a-task>
    pub fn queue(&mut self, now: Time, source: TaskSource, payload: T) -> TaskId {
        let id = self.schedule(now, now, source, Wait::Nothing, self.chain(now), payload);
        let until = self.delayed_by_chooser(id, now);
        self.held.extend((until > now).then_some((until, id)));
        self.admit_arrivals(now);
        self.enqueue(now, id);
        id
    }

    /// Has something outside the loop queue a task at a given time: a reply, a message from another thread, or input.
    pub fn arrive(&mut self, now: Time, arrival: Arrival, payload: T) -> TaskId {
        let Arrival { at, channel, source, chain } = arrival;
        let id = self.schedule(now, at, source, Wait::Arrival { channel }, chain, payload);
        if self.channels.len() > 64 + 2 * self.tasks.len() {
            self.channels.retain(|_, latest| *latest > now);
        }
        let wanted = self.delayed_by_chooser(id, at);
        let latest = self.channels.entry(channel).or_default();
        *latest = wanted.max(*latest);
        self.arriving.push(*latest, id, &self.tasks);
        id
    }

    /// Returns the payload, unless the task has already run or been cancelled.
    pub fn cancel(&mut self, now: Time, id: TaskId) -> Option<T> {
        let task = self.tasks.remove(id)?;
        self.trace.record(now, Event::Cancelled(&task));
        Some(task.payload)
    }

    /// Gives pending `scheduler` tasks another priority. <https://wicg.github.io/scheduling-apis/#tasksignal-signal-priority-change>
    pub fn set_priority(&mut self, ids: impl IntoIterator<Item = TaskId>, from: Priority, to: Priority) {
        for id in ids {
            if let Some(task) =
                self.tasks.get_mut(id).filter(|task| task.source == TaskSource::Scheduler(from))
            {
                (task.source, task.priority) = (TaskSource::Scheduler(to), to);
            }
        }
        self.ready.reprioritize(&self.tasks, from, to);
    }

    pub fn running_task(&self) -> Option<TaskId> {
        self.running.map(|running| running.id)
    }

    pub fn is_pending(&self, id: TaskId) -> bool {
        self.tasks.contains(id)
    }

    /// Oldest first.
    pub fn pending(&self) -> Vec<&Task<T>> {
        let mut tasks: Vec<_> = self.tasks.iter().collect();
        tasks.sort_unstable_by_key(|task| task.id);
        tasks
    }

    /// How many tasks are pending.
    pub fn len(&self) -> usize {
        self.tasks.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tasks.len() == 0
    }

    #[inline]
    pub(crate) fn schedule(
        &mut self,
        now: Time,
        due: Time,
        source: TaskSource,
        wait: Wait,
        chain: Chain,
        payload: T,
    ) -> TaskId {
        self.running.iter_mut().for_each(|running| running.ends_its_chain = false);
        let (priority, is_endless) = (source.priority(), self.is_endless(chain, now));
        let task = self.tasks.insert(|id| Task {
            id,
            source,
            priority,
            due,
            chain,
            is_endless,
            is_incidental: false,
            wait,
            payload,
        });
        self.trace.record(now, Event::Scheduled(task));
        task.id
    }

    #[inline]
    pub(crate) fn delayed_by_chooser(&mut self, id: TaskId, due: Time) -> Time {
        self.tasks.get(id).map_or(due, |task| due + self.chooser.delay(task))
    }

    #[inline]
    pub(crate) fn enqueue(&mut self, now: Time, id: TaskId) {
        if let Some(task) = self.tasks.get(id) {
            self.ready.push(task.priority, id);
            self.trace.record(now, Event::Queued(task));
        }
    }

    #[inline]
    pub(crate) fn admit_arrivals(&mut self, now: Time) {
        while let Some((_, id)) = self.arriving.pop_due(now) {
            self.enqueue(now, id);
        }
    }

    #[inline]
    fn admit_delayed(&mut self, now: Time) {
        if self.is_hidden() {
            self.admit_throttled(now);
        }
        while let Some((_, id)) = self.delayed.pop_due(now) {
            self.enqueue(now, id);
        }
        self.late.retain(|late| late.until > now);
    }
}

/// When and how outside work reaches the loop.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub at: Time,
    /// Arrivals on one channel keep their order however they are delayed: one response, or one sender's messages.
    pub channel: u64,
    pub source: TaskSource,
    /// From [`EventLoop::chain`] on the loop that caused it.
    pub chain: Chain,
}
