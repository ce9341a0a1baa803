//! A run as a test outside a real browser can steer it: the order of its replies and of the user's input.

use std::{collections::VecDeque, time::Duration};

use event_loop::{TaskSource, Time, Wait};
use protocol::{Action, Change, Job, Step, Target, Verb, labels};
use rustc_hash::{FxHashMap, FxHashSet};
use trace::{Graph, Task, TaskId, Words};

use crate::moves::{NOTICEABLE, effects};

/// How long a page that never rests is followed after the last input or departure.
const LONGEST_TAIL: Duration = Duration::from_secs(10);

pub struct Turn {
    /// Since the turn before, or for a reply since its request if that was later.
    pub pause: Duration,
    pub event: Event,
}

pub enum Event {
    /// To the `nth` request, counting from 1, with this URL, cut short and without the page's origin.
    Reply { url: String, nth: u32 },
    /// The page makes that request. It is a turn only if the user acts while it is under way.
    Request { url: String, nth: u32 },
    /// The user waits for the `load` event.
    Load,
    /// Typing is a focus, which is `Type("")`, and then a turn for each character.
    Input(Action),
    /// The page has done the rest of its work.
    End,
}

/// An event, with the time before which it cannot be awaited and the time at which it came.
struct Timed(Event, Time, Time);

/// The first task of each response, in the order of the requests.
fn replies(graph: &Graph) -> impl Iterator<Item = &Task> {
    let mut channels = FxHashSet::default();
    graph.tasks.iter().filter(move |task| match task.wait {
        Wait::Arrival { channel } => is_download(task) && channels.insert(channel),
        _ => false,
    })
}

fn is_download(task: &Task) -> bool {
    let is_from_outside = matches!(task.source, TaskSource::Networking | TaskSource::NavigationAndTraversal);
    let is_url = task.detail.starts_with('/') || task.detail.starts_with("http");
    task.is_arrival() && is_from_outside && is_url && !task.is_body_read()
}

/// The parts of a step, each with the labels of the input tasks that it makes, the first of which starts it.
fn parts(step: &Step) -> Vec<(Action, Vec<&'static str>)> {
    let labels = match &step.action {
        Action::Wait(_) | Action::Hide | Action::Show { .. } => return Vec::new(),
        Action::Press(keys) => vec![labels::KEY_DOWN; keys.len()],
        Action::Resize(_) => vec![labels::RESIZE],
        Action::Wheel(..) | Action::On { verb: Verb::Wheel(..), .. } => vec![labels::WHEEL],
        Action::On { verb: Verb::ScrollIntoView, .. } => vec![labels::SCROLL],
        Action::On { selector, verb: Verb::Type(text) } => {
            let typing = |text| Action::On { selector: selector.clone(), verb: Verb::Type(text) };
            let label =
                |character| protocol::Key::typing(character).map_or(labels::TEXT_INPUT, |_| labels::KEY_DOWN);
            let keys = text.chars().map(|character| (typing(character.into()), vec![label(character)]));
            return [(typing(String::new()), vec![labels::FOCUS])].into_iter().chain(keys).collect();
        }
        Action::On { verb: Verb::Expect(_), .. } => Vec::new(),
        Action::On { verb: Verb::Select(_), .. } => vec![labels::SELECTION],
        Action::On { verb: Verb::Hover, .. } => vec![labels::MOUSE_MOVE],
        Action::On { verb: Verb::DoubleClick, .. } => vec![labels::MOUSE_UP; 2],
        Action::On { verb: Verb::Click | Verb::Check(_), .. } => vec![labels::MOUSE_UP],
    };
    vec![(step.action.clone(), labels)]
}

/// What made no input task, such as an `expect`, goes just before the next input that did.
fn inputs(graph: &Graph, job: &Job) -> Vec<Timed> {
    let mut starts = FxHashMap::<_, VecDeque<_>>::default();
    for task in graph.ran().map(|task| &graph.tasks[task]) {
        if task.source == TaskSource::UserInteraction {
            starts.entry((&*task.label, task.detail.clone())).or_default().push_back(task.start());
        }
    }
    let mut inputs = Vec::new();
    for step in &job.actions.steps {
        let detail = labels::action_detail(&step.text);
        for (action, labels) in parts(step) {
            let start = |label| starts.get_mut(&(label, detail.clone()))?.pop_front();
            inputs.push((action, labels.into_iter().filter_map(start).min()));
        }
    }
    let timed = inputs.into_iter().rev().scan(Time::NEVER, |next, (action, start)| {
        *next = start.unwrap_or(*next);
        Some((action, *next))
    });
    let mut timed: Vec<_> = timed.collect();
    timed.reverse();
    timed.into_iter().map(|(action, start)| Timed(Event::Input(action), Time::default(), start)).collect()
}

/// The turns of a run, or why they would not bring its order about.
pub fn turns(graph: &Graph, job: &Job) -> Result<Vec<Turn>, String> {
    if let Some(reason) = obstacle(graph, job) {
        return Err(reason);
    }
    let effects: Vec<_> = effects(graph).into_iter().map(|task| &graph.tasks[task]).collect();
    let is_steered = |task: &&Task| task.source == TaskSource::UserInteraction || !task.departures.is_empty();
    let steered =
        graph.tasks.iter().filter(is_steered).filter_map(|task| Some(task.run.as_ref()?.start)).max();
    let last_effect = effects.last().map(|task| task.start()).unwrap_or_default();
    let end = last_effect.min(steered.unwrap_or_default() + LONGEST_TAIL).max(steered.unwrap_or_default());

    let (mut events, mut counts) = (Vec::new(), FxHashMap::<_, u32>::default());
    let inputs = inputs(graph, job);
    let numbered = replies(graph)
        .map(|task| (task, *counts.entry(&task.detail).and_modify(|count| *count += 1).or_insert(1)));
    // The first is the page itself, with which the turns begin.
    for (task, nth) in numbered.skip(1) {
        // Its body may be what was held back.
        let parts = graph.tasks.iter().filter(|part| part.wait == task.wait && part.run.is_some());
        let start = parts.map(Task::start).max().filter(|_| task.start() <= end);
        let (asked, Some(start)) = (task.created_at, start) else { continue };
        if inputs.iter().any(|Timed(.., input)| (asked..start).contains(input)) {
            events.push(Timed(Event::Request { url: task.detail.clone(), nth }, asked, asked));
        }
        events.push(Timed(Event::Reply { url: task.detail.clone(), nth }, asked, start));
    }
    let is_timed = job.actions.steps.iter().any(|step| step.at.is_some());
    if !inputs.is_empty() && !is_timed && !job.steering.user_is_early {
        let first_move = graph.tasks.iter().find(|task| task.source == TaskSource::UserInteraction);
        events.extend(first_move.map(|task| Timed(Event::Load, task.created_at, task.created_at)));
    }
    events.extend(inputs);
    events.push(Timed(Event::End, Time::default(), Time::NEVER));
    events.sort_by_key(|&Timed(.., start)| start);

    // A real browser is slower than ours, so what must beat a timer waits for nothing but the timers before.
    let is_hurried = graph
        .tasks
        .iter()
        .flat_map(|task| &task.departures)
        .any(|(_, change)| matches!(change, Change::Hasten(_)));
    let mut previous = Time::default();
    let turn = |Timed(event, asked, start): Timed| {
        let (start, since) = (start.min(end), previous.max(asked));
        let earlier = &effects[..effects.partition_point(|task| task.start() < start)];
        let before = earlier
            .iter()
            .rfind(|task| !matches!(task.source, TaskSource::Networking | TaskSource::UserInteraction));
        let can_hurry = matches!(event, Event::Input(_) | Event::Reply { .. });
        let until = before
            .filter(|_| is_hurried && can_hurry)
            .map_or(start, |task| start.min(task.start() + NOTICEABLE));
        previous = start;
        Turn { pause: until.max(since) - since, event }
    };
    Ok(events.into_iter().map(turn).collect())
}

fn obstacle(graph: &Graph, job: &Job) -> Option<String> {
    if matches!(job.target, Target::Script(_)) {
        return Some("the target is a script, and a browser needs a page".into());
    }
    if !job.tabs.is_empty() || job.actions.steps.iter().any(|step| matches!(step.action, Action::Hide)) {
        return Some("an exported test has one tab, which it cannot hide".into());
    }
    let (task, change) = unforced(graph)?;
    let need = Words::new(graph, job.target.url().as_str()).change(task, change);
    Some(format!("it needs that {need}, and a test can only hold back replies and time the user"))
}

/// A departure that cannot be brought about from outside the browser.
pub(crate) fn unforced(graph: &Graph) -> Option<(TaskId, Change)> {
    graph.tasks.iter().enumerate().find_map(|(id, task)| {
        let is_forced = |change: &Change| match change {
            Change::Delay(_) => is_download(task) || task.source == TaskSource::UserInteraction,
            Change::Hasten(amount) => {
                task.source == TaskSource::UserInteraction || (is_download(task) && *amount >= NOTICEABLE)
            }
            Change::Stall(_) | Change::Slow(_) => false,
        };
        task.departures.iter().find(|(_, change)| !is_forced(change)).map(|&(_, change)| (id, change))
    })
}
