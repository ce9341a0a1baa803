//! Telling a broken run from a normal one, with no assertion of the user's.

use std::{io, time::Duration};

use event_loop::Patience;
use protocol::{Clock, Diagnostic, DiagnosticKind, Job, SnapshotKind, trace::Level};
use serde::Serialize;
use trace::Graph;

use crate::{
    Lab,
    text::{Difference, Expected},
};

/// A page that never rests is compared once its work has repeated this much.
const SETTLED: Patience = Patience { repeats: 40, span: Duration::from_secs(30) };
/// Each moves every field of the date and the time of day.
const DATE_STEP_MS: i64 = ((400 * 24 + 13) * 3600 + 7 * 60 + 11) * 1000 + 313;
/// A search gives up on a task this many times longer than the undisturbed page's longest. A finding gets the full limit.
const TASK_HEADROOM: u32 = 20;
const LEAST_TASK_LIMIT: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// An uncaught error or rejection.
    Error,
    /// A failed `console.assert` or `expect`.
    Assert,
    /// The page hung or ran out of memory.
    Limit,
    /// It ended with other visible text or form values.
    Text,
}

#[derive(Clone, Debug)]
pub enum Symptom {
    Failure(Box<Diagnostic>),
    Text(Difference),
}

fn kind_of(diagnostic: &Diagnostic) -> Option<Kind> {
    match diagnostic.kind {
        DiagnosticKind::UncaughtError | DiagnosticKind::UnhandledRejection | DiagnosticKind::FailedLoad => {
            Some(Kind::Error)
        }
        DiagnosticKind::FailedAssertion => Some(Kind::Assert),
        DiagnosticKind::Limit => Some(Kind::Limit),
        DiagnosticKind::FailedAction
        | DiagnosticKind::BadInput
        | DiagnosticKind::Warning
        | DiagnosticKind::Note => None,
    }
}

impl Symptom {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Failure(diagnostic) => kind_of(diagnostic).unwrap_or(Kind::Error),
            Self::Text(_) => Kind::Text,
        }
    }

    /// Failures are alike if they are at one place, and wrong texts if they touch the same or neighbouring lines.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Failure(a), Self::Failure(b)) if self.kind() == Kind::Limit => a.kind == b.kind,
            (Self::Failure(a), Self::Failure(b)) => {
                self.kind() == other.kind()
                    && a.place == b.place
                    && (a.place.is_some() || a.message == b.message)
            }
            (Self::Text(a), Self::Text(b)) => a.lines.iter().any(|&line| {
                b.lines
                    .get(b.lines.partition_point(|&other| other + 1 < line))
                    .is_some_and(|&other| other <= line + 1)
            }),
            _ => false,
        }
    }
}

pub enum Outcome {
    Fine,
    /// An action had lost its target, so the page was not given the same to do.
    Inconclusive,
    Broken(Symptom),
}

pub struct Oracle {
    /// The undisturbed run, as the search runs it.
    pub job: Job,
    pub full_task_limit: Duration,
    pub expected: Expected,
    /// Failures that come with another seed or date, and so are no race.
    by_chance: Vec<Symptom>,
    pub knows_what_varies: bool,
}

pub fn failures(graph: &Graph) -> impl Iterator<Item = Symptom> {
    graph
        .diagnostics
        .iter()
        .filter(|diagnostic| kind_of(diagnostic).is_some())
        .map(|diagnostic| Symptom::Failure(diagnostic.clone().into()))
}

fn lost_a_target(graph: &Graph) -> bool {
    graph.diagnostics.iter().any(|diagnostic| diagnostic.kind == DiagnosticKind::FailedAction)
}

impl Oracle {
    /// With the undisturbed run, or else with what is wrong with it.
    pub fn learn(job: &Job, lab: &mut Lab) -> io::Result<Result<(Self, Graph), Vec<Diagnostic>>> {
        let mut job = Job {
            clock: Clock::Virtual,
            trace: Some(Level::Choices),
            // A test says for itself what is right.
            snapshot: job.test.is_none().then_some(SnapshotKind::Text),
            ..job.clone()
        };
        let Some(mut base) = lab.run_one(&job)? else { return Ok(Err(Vec::new())) };
        let is_wrong = |diagnostic: &&Diagnostic| {
            !matches!(diagnostic.kind, DiagnosticKind::Warning | DiagnosticKind::Note)
        };
        if base.diagnostics.iter().any(|diagnostic| is_wrong(&diagnostic)) {
            return Ok(Err(base.diagnostics.iter().filter(is_wrong).cloned().collect()));
        }
        let never_rests = base.tasks.iter().any(|task| task.run.is_none() && !task.is_cancelled);
        if never_rests && job.until.is_none() && job.test.is_none() {
            job.steering.settle = Some(SETTLED);
            base = lab.run_one(&job)?.unwrap_or(base);
        }
        let longest = base.tasks.iter().map(trace::Task::duration).max().unwrap_or_default();
        let full_task_limit = job.limits.task;
        job.limits.task = full_task_limit.min(LEAST_TASK_LIMIT.max(longest * TASK_HEADROOM));
        let expected = Expected::new(base.page.as_deref().unwrap_or_default());
        Ok(Ok((
            Self { job, full_task_limit, expected, by_chance: Vec::new(), knows_what_varies: false },
            base,
        )))
    }

    /// Runs the page undisturbed with other seeds, dates, clocks and ends, and allows what varies. A page that never
    /// shows a symptom is spared this.
    pub fn learn_what_varies(&mut self, lab: &mut Lab) -> io::Result<()> {
        const VARIANTS: u32 = 12;
        let variant = |number: u32| {
            let mut job = self.job.clone();
            job.seed = job.seed.wrapping_add(number.into());
            job.date_ms = job.date_ms.saturating_add(DATE_STEP_MS * i64::from(number));
            let stretch = |length: Duration| length.mul_f64(0.25 + 0.1537 * f64::from(number));
            job.until = job.until.map(|until| stretch(until).max(until.mul_f64(0.8)));
            job.steering.settle = job.steering.settle.map(|Patience { repeats, span }| Patience {
                repeats: repeats * u64::from(number + 2) / 8,
                span: stretch(span).max(span / 2),
            });
            job
        };
        if self.knows_what_varies {
            return Ok(());
        }
        let mut jobs: Vec<_> = (1..=VARIANTS).map(variant).collect();
        for factor in [3, 47, 1500] {
            jobs.push(self.job.clone());
            jobs.last_mut().into_iter().for_each(|job| job.steering.clock_factor = Some(factor));
        }
        for (job, graph) in jobs.iter().zip(lab.run(&jobs)?) {
            let is_hurried = job.steering.clock_factor.is_some();
            self.by_chance.extend(failures(&graph).filter(|_| !is_hurried));
            if let Some(text) =
                graph.page.as_ref().filter(|_| failures(&graph).next().is_none() && !lost_a_target(&graph))
            {
                self.expected.allow(text, is_hurried);
            }
        }
        self.knows_what_varies = !lab.is_stopped;
        Ok(())
    }

    pub fn judge(&self, graph: &Graph) -> Outcome {
        if let Some(failure) = failures(graph).next() {
            return if self.by_chance.iter().any(|known| known.is_like(&failure)) {
                Outcome::Inconclusive
            } else {
                Outcome::Broken(failure)
            };
        }
        match graph.page.as_ref().filter(|_| !lost_a_target(graph)) {
            Some(text) => self
                .expected
                .compare(text)
                .map_or(Outcome::Fine, |difference| Outcome::Broken(Symptom::Text(difference))),
            None if self.job.test.is_some() && graph.tests.iter().any(|test| test.ended_in.is_some()) => {
                Outcome::Fine
            }
            None => Outcome::Inconclusive,
        }
    }
}
