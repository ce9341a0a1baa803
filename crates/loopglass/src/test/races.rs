//! `--explore`: searching the orders of each test that passed.

use std::{io, path::Path, time::Duration};

use browser::{Browser, Listener, SavedTest, Schedule, Site};
use explore::{Finding, Symptom};
use protocol::{Job, Report, testing::TestId};
use test_runner::{Exploration, FileResult, Race, Status, TestEntry};
use trace::Graph;

use super::{
    project::{Project, shown},
    round::Round,
};
use crate::{Error, explore::save_schedule, options::shell_word, reruns::Reruns};

/// The tests that have other orders, by the trace of their whole file.
pub fn candidates(graph: &Graph, max_delay: Duration) -> Vec<TestId> {
    let tests = graph.tests.iter().filter(|test| explore::has_other_orders(graph, test, max_delay));
    tests.map(|test| test.id.clone()).collect()
}

pub fn alone(mut job: Job, test: TestId) -> Job {
    if let Some(file) = &mut job.test {
        (file.only, file.name_pattern) = (Some(test), None);
    }
    job
}

pub fn explore_file(
    round: &mut Round,
    project: &Project,
    file: &Path,
    result: &mut FileResult,
    candidates: &[TestId],
) -> Result<(), Error> {
    let has_passed = |test: &TestEntry| test.status == Status::Passed;
    let Some(orders) = round.options.explore.filter(|_| result.tests.iter().any(has_passed)) else {
        return Ok(());
    };
    let options = explore::Options {
        // The first run is undisturbed.
        runs: orders.get().saturating_add(1),
        time: Duration::MAX,
        max_delay: round.options.max_delay,
        stop_at_first: true,
    };
    let site = project.site(Some(file))?;
    let (job, mut reruns) =
        (round.job(project.template(&site)?, &site, file)?, Reruns(Browser::new(&site, round.renderers())?));
    round.printer.start(candidates.len(), "tests explored", project.settings.is_silent);
    for test in result.tests.iter_mut().filter(|test| has_passed(test)) {
        if !candidates.contains(&test.name) {
            test.exploration = Some(Exploration { exhausted: true, ..Exploration::default() });
            continue;
        }
        let found = explore::explore_test(&alone(job.clone(), test.name.clone()), &options, &mut reruns)?;
        found.findings.first().map(|finding| fail(test, finding, &mut reruns.0)).transpose()?;
        let race = found.findings.first().map(|finding| save(test, finding, round, project, file, &site));
        test.exploration = Some(Exploration {
            runs: found.coverage.runs,
            inconclusive: found.coverage.inconclusive,
            exhausted: found.coverage.exhausted,
            fails_alone: !found.undisturbed.is_empty(),
            race: race.transpose()?,
        });
        round.printer.advance(&result.file);
    }
    result.localize(|text| site.localize(text));
    Ok(())
}

struct Rerun(FileResult);

impl Listener for Rerun {
    fn report(&mut self, _: usize, report: Report) -> io::Result<()> {
        self.0.add(report);
        Ok(())
    }
}

/// The search keeps only a failure's gist, so the broken run is made once more for its diff and its console.
fn fail(test: &mut TestEntry, finding: &Finding, browser: &mut Browser) -> io::Result<()> {
    let mut rerun = Rerun(FileResult::default());
    browser.run(&[Job { trace: None, ..finding.job.clone() }], &mut rerun)?;
    (test.status, test.errors) = (Status::Failed, rerun.0.failures().cloned().collect());
    test.console = rerun.0.tests.into_iter().flat_map(|test| test.console).collect();
    if let (Symptom::Failure(diagnostic), []) = (&finding.symptom, &test.errors[..]) {
        // Ctrl-C came first.
        test.errors.push((**diagnostic).clone().into());
    }
    Ok(())
}

fn save(
    test: &TestEntry,
    finding: &Finding,
    Round { options, .. }: &Round,
    project: &Project,
    file: &Path,
    site: &Site,
) -> io::Result<Race> {
    let mut schedule = Schedule::of(&finding.job, site, finding.story.clone());
    schedule.test = Some(SavedTest {
        name: test.name.clone(),
        config: options.config.clone(),
        project: project.name.clone(),
    });
    let schedule = save_schedule(&schedule, &finding.job, &options.save)?;
    // A path that starts with a hyphen would be taken for an option.
    let word = |path: &str| shell_word(&format!("{}{path}", if path.starts_with('-') { "./" } else { "" }));
    let root = options.root.as_ref().map(|root| format!(" --root {}", word(&root.to_string_lossy())));
    let (file, saved) = (word(&shown(file)), word(&schedule.to_string_lossy()));
    let replay = format!("loopglass test {file}{} --schedule {saved}", root.unwrap_or_default());
    Ok(Race { story: finding.story.clone(), chromium_can: finding.chromium_can, schedule, replay })
}
