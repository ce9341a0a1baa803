//! A finding, told as what came after what.

use std::time::Duration;

use protocol::{Job, Steering};
use trace::Graph;

use crate::{Symptom, oracle::Oracle, sentences::Teller, shrink::Shrunk, turns::unforced};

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

/// Lower makes the better report. A late reply is one that a test can force, and says more than an early user does.
pub type Rank = (bool, usize, bool, bool);

pub fn rank(graph: &Graph, steering: &Steering) -> Rank {
    (!chromium_can(graph), departure_count(steering), unforced(graph).is_some(), steering.user_is_early)
}

impl Finding {
    pub fn departure_count(&self) -> usize {
        departure_count(&self.job.steering)
    }

    pub(crate) fn rank(&self) -> Rank {
        rank(&self.graph, &self.job.steering)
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
    Shrunk { job, graph, symptom, closest, spared }: Shrunk,
    oracle: &Oracle,
    found_after: Duration,
) -> Finding {
    let home = job.target.url().as_str();
    let broken = Teller::new(closest.as_ref().unwrap_or(&graph), home);
    let sentence = |index| broken.departure(index, spared.get(index).map(|graph| Teller::new(graph, home)));
    let early = job.steering.user_is_early.then(|| broken.early_user());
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
