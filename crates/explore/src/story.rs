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

impl Finding {
    pub fn departure_count(&self) -> usize {
        departure_count(&self.job.steering)
    }

    pub(crate) fn rank(&self) -> (bool, usize) {
        (!self.chromium_can, self.departure_count())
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
    let (task, amount) = (&graph.tasks[id], milliseconds(change.amount().max(Duration::from_micros(100))));
    let others = graph.ran().filter(|&other| other != id && has_effect(&graph.tasks[other]));
    let is_descendant = |other: TaskId| graph.ancestry(other).any(|link| link == id);
    // The task that was moved may only pave the way for one that has an effect.
    let moved =
        graph.ran().find(|&other| has_effect(&graph.tasks[other]) && is_descendant(other)).unwrap_or(id);
    let (name, start) = (words.task(moved), graph.tasks[moved].start());
    let verb = if graph.tasks[moved].source == TaskSource::Networking { "arrived" } else { "came" };
    match change {
        Change::Delay(delay) => {
            let passed = others
                .filter(|&other| {
                    graph.tasks[other].start() < start
                        && graph.tasks[other].start() + delay + graph.tasks[other].duration() >= task.due
                })
                .next_back();
            match passed {
                Some(passed) => {
                    format!("{name} {verb} after {}, {amount} later than usual", words.runner(passed))
                }
                None => format!("{name} {verb} {amount} later than usual"),
            }
        }
        Change::Hasten(_) => match others
            .filter(|&other| !is_descendant(other))
            .find(|&other| graph.tasks[other].start() > start)
        {
            Some(passed) => {
                format!("{name} {verb} before {}, {amount} sooner than usual", words.runner(passed))
            }
            None => format!("{name} {verb} {amount} sooner than usual"),
        },
        Change::Stall(_) => format!("the thread stalled for {amount} just before making {}", words.task(id)),
        Change::Slow(_) => format!("{} took {amount} longer", words.runner(id)),
    }
}
