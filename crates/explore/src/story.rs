//! A finding, told as what came after what.

use std::time::Duration;

use event_loop::TaskSource;
use protocol::{Change, Job, Steering};
use trace::{Graph, TaskId, Words, milliseconds};

use crate::{Symptom, moves::has_effect, oracle::Oracle, shrink::Shrunk};

/// One bug.
pub struct Finding {
    pub symptom: Symptom,
    /// A sentence for each departure.
    pub story: Vec<String>,
    /// It takes only a slow or a fast machine, network or user, and no other browser.
    pub chromium_can: bool,
    /// Reproduces it.
    pub job: Job,
    /// The trace of that run.
    pub graph: Graph,
    /// How the page ends when it is undisturbed.
    pub expected_text: String,
    pub found_after: Duration,
    /// Other ways in which the same bug showed.
    pub(crate) other_symptoms: Vec<Symptom>,
}

pub fn departure_count(steering: &Steering) -> usize {
    steering.departures.len() + usize::from(steering.user_is_early)
}

pub fn chromium_can(graph: &Graph) -> bool {
    graph
        .tasks
        .iter()
        .all(|task| task.departures.iter().all(|&(_, change)| trace::chromium_can(task, change)))
}

/// Lower makes the better report. An early user says less about the cause than a late reply does.
pub type Rank = (bool, usize, bool);

pub fn rank(chromium_can: bool, steering: &Steering) -> Rank {
    (!chromium_can, departure_count(steering), steering.user_is_early)
}

impl Finding {
    pub fn departure_count(&self) -> usize {
        departure_count(&self.job.steering)
    }

    pub(crate) fn rank(&self) -> Rank {
        rank(self.chromium_can, &self.job.steering)
    }

    pub(crate) fn shows(&self, symptom: &Symptom) -> bool {
        self.other_symptoms.iter().chain([&self.symptom]).any(|known| known.is_like(symptom))
    }

    /// Whether both move the same calls of the page's in the same way, however differently that shows.
    pub(crate) fn has_the_same_cause(&self, other: &Self) -> bool {
        fn calls(finding: &Finding) -> Vec<(&str, &str, &str)> {
            let names = finding.job.steering.departures.iter().map(|departure| &departure.task);
            let mut calls: Vec<_> = names
                .map(|name| (&*name.label, &*name.site, name.detail.split('?').next().unwrap_or_default()))
                .collect();
            calls.sort_unstable();
            calls.dedup();
            calls
        }
        self.job.steering.user_is_early == other.job.steering.user_is_early && calls(self) == calls(other)
    }
}

pub fn tell(
    Shrunk { job, graph, symptom, closest }: Shrunk,
    oracle: &Oracle,
    found_after: Duration,
) -> Finding {
    let closest = closest.as_ref().unwrap_or(&graph);
    let words = Words::new(closest, job.target.url().as_str());
    let early = job.steering.user_is_early.then(|| "the user started before the page had loaded".to_owned());
    let sentence = |index: usize| {
        let task = closest.departed(index)?;
        let change =
            closest.tasks[task].departures.iter().find(|(position, _)| *position as usize == index)?.1;
        Some(describe(closest, &words, task, change))
    };
    let story = early.into_iter().chain((0..job.steering.departures.len()).filter_map(sentence)).collect();
    let (chromium_can, expected_text) = (chromium_can(&graph), oracle.expected.text().into());
    Finding {
        symptom,
        story,
        chromium_can,
        job,
        graph,
        expected_text,
        found_after,
        other_symptoms: Vec::new(),
    }
}

fn describe(graph: &Graph, words: &Words, id: TaskId, change: Change) -> String {
    let (tasks, amount) = (&graph.tasks, milliseconds(change.amount().max(Duration::from_micros(100))));
    let is_moved = |other: &TaskId| graph.ancestry(*other).any(|link| link == id);
    let (moved, others): (Vec<_>, Vec<_>) =
        graph.ran().filter(|&other| has_effect(&tasks[other])).partition(is_moved);
    // The amount is the least that breaks the page, so the pair that matters is the one that has only just swapped.
    let swap = |&task: &TaskId| {
        let position = others.partition_point(|&other| tasks[other].start() < tasks[task].start());
        let other =
            *others.get(if let Change::Delay(_) = change { position.checked_sub(1)? } else { position })?;
        let (first, second) =
            (tasks[task].start().min(tasks[other].start()), tasks[task].start().max(tasks[other].start()));
        Some((second - first, task, other))
            .filter(|(gap, ..)| *gap <= change.amount() + tasks[other].duration())
    };
    let closest = moved.iter().filter_map(swap).min();
    let subject = if tasks[id].source == TaskSource::UserInteraction {
        closest.map_or(id, |(_, task, _)| task)
    } else {
        id
    };
    let verb = if tasks[subject].source == TaskSource::Networking { "arrived" } else { "came" };
    let passing = |side: &str| {
        closest.map(|(.., other)| format!(" {side} {},", words.runner(other))).unwrap_or_default()
    };
    match change {
        Change::Delay(_) => {
            format!("{} {verb}{} {amount} later than usual", words.task(subject), passing("after"))
        }
        Change::Hasten(_) => {
            format!("{} {verb}{} {amount} sooner than usual", words.task(subject), passing("before"))
        }
        Change::Stall(_) => format!("the thread stalled for {amount} just before making {}", words.task(id)),
        Change::Slow(_) => format!("{} took {amount} longer", words.runner(id)),
    }
}
