//! The order that the standards force, checked on a run's events alone. It shares no code with the loop or the search.
//!
//! It does not know of `setPriority`, or of the steps inside a frame.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use event_loop::{TaskSource, Time, Wait};
use protocol::trace::{Event, Mark, Scheduled};

/// An event, with its thread and time.
pub type Entry = (u32, Time, Event);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    OneTaskAtATime,
    OnlyQueuedTasksRun,
    SourcesAreFifo,
    HigherPriorityFirst,
    MicrotasksDrain,
    TimersAreNeverEarly,
    TimersWaitForEarlierOnes,
    ChannelsKeepTheirOrder,
    MessagesFollowTheirPosting,
    IdleOnlyWhenNothingIsRunnable,
}

#[derive(Default)]
struct Thread<'a> {
    names: Vec<&'a str>,
    /// By age, with the time at which each was made.
    unqueued: BTreeMap<u64, (Time, &'a Scheduled)>,
    queued: Vec<&'a Scheduled>,
    running: Option<&'a Scheduled>,
    microtasks: i64,
    marks: Vec<Time>,
    /// The last message that each source has delivered from each thread.
    delivered: HashMap<(TaskSource, u32), u32>,
}

fn require(holds: bool, rule: Rule) -> Result<(), Rule> {
    holds.then_some(()).ok_or(rule)
}

impl Thread<'_> {
    fn queue(&mut self, id: u64, now: Time) -> Result<(), Rule> {
        let (made, task) = self.unqueued.remove(&id).ok_or(Rule::OnlyQueuedTasksRun)?;
        let mut older = self.unqueued.range(..id).map(|(_, (_, other))| other);
        match task.wait {
            Wait::Timeout(timeout) => {
                // Chromium's intervals keep their phase, so a late beat shortens the next wait.
                let is_repeat = self.names[task.label as usize] == "setInterval";
                let asked = Duration::from_millis(task.requested_ms.unwrap_or(0).into());
                let clamp = Duration::from_millis(if timeout.nesting_level > 6 { 4 } else { 0 });
                let earliest =
                    if is_repeat { task.due } else { made + timeout.duration.max(asked).max(clamp) };
                require(now >= earliest, Rule::TimersAreNeverEarly)?;
                let is_ahead = |other: &&Scheduled| {
                    matches!(other.wait, Wait::Timeout(ahead) if ahead.global == timeout.global && ahead.duration <= timeout.duration)
                        && other.source == task.source
                        && (!is_repeat || other.due <= task.due)
                };
                require(!older.any(is_ahead), Rule::TimersWaitForEarlierOnes)?
            }
            Wait::Arrival { .. } => {
                require(older.all(|other| other.wait != task.wait), Rule::ChannelsKeepTheirOrder)?
            }
            Wait::Idle { has_timeout: false } => require(
                self.queued.is_empty() && self.running.is_none(),
                Rule::IdleOnlyWhenNothingIsRunnable,
            )?,
            Wait::Nothing | Wait::Frame | Wait::Idle { .. } => {}
        }
        self.queued.push(task);
        Ok(())
    }

    fn start(&mut self, id: u64) -> Result<(), Rule> {
        require(self.running.is_none(), Rule::OneTaskAtATime)?;
        let position = self.queued.iter().position(|task| task.task == id).ok_or(Rule::OnlyQueuedTasksRun)?;
        let task = self.queued.remove(position);
        require(
            self.queued[..position].iter().all(|older| older.source != task.source),
            Rule::SourcesAreFifo,
        )?;
        let outranks = |other: &&Scheduled| matches!((other.source, task.source), (TaskSource::Scheduler(a), TaskSource::Scheduler(b)) if a > b);
        self.running = Some(task);
        require(!self.queued.iter().any(outranks), Rule::HigherPriorityFirst)
    }
}

fn take<'a>(threads: &mut HashMap<u32, Thread<'a>>, (id, now, event): &'a Entry) -> Result<(), Rule> {
    let posted = match event {
        Event::Received(Mark { thread, index: index @ 1.. }) => {
            threads.get(thread).and_then(|sender| sender.marks.get(*index as usize - 1)).copied()
        }
        _ => None,
    };
    let thread = threads.entry(*id).or_default();
    match event {
        Event::Name(name) => thread.names.push(name),
        Event::Marked { .. } => thread.marks.push(*now),
        Event::Scheduled(task) => drop(thread.unqueued.insert(task.task, (*now, task))),
        Event::Queued { task } => thread.queue(*task, *now)?,
        Event::Cancelled { task } => {
            thread.unqueued.remove(task);
            thread.queued.retain(|other| other.task != *task);
        }
        Event::Started { task, .. } => thread.start(*task)?,
        Event::Received(Mark { thread: sender, index: index @ 1.. }) => {
            require(posted.is_some_and(|posted| posted <= *now), Rule::MessagesFollowTheirPosting)?;
            let source = thread.running.ok_or(Rule::OneTaskAtATime)?.source;
            let last = thread.delivered.insert((source, *sender), *index);
            require(last <= Some(*index), Rule::ChannelsKeepTheirOrder)?
        }
        Event::MicrotaskQueued { .. } => thread.microtasks += 1,
        Event::MicrotaskStarted => thread.microtasks -= 1,
        Event::Finished(_) => {
            require(thread.running.take().is_some(), Rule::OneTaskAtATime)?;
            require(thread.microtasks == 0, Rule::MicrotasksDrain)?
        }
        _ => {}
    }
    Ok(())
}

/// The first rule that is broken, and the position of the event that breaks it.
pub fn check(entries: &[Entry]) -> Result<(), (Rule, usize)> {
    let mut threads = HashMap::new();
    entries
        .iter()
        .enumerate()
        .try_for_each(|(index, entry)| take(&mut threads, entry).map_err(|rule| (rule, index)))
}
