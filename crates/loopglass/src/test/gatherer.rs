//! Takes the reports of files that run in any order, and passes their results on in the order of their paths.

use std::{collections::BTreeMap, io, path::PathBuf, time::Instant};

use browser::{Listener, Site};
use protocol::{
    Report,
    testing::{TestId, TestReport},
};
use test_runner::FileResult;
use trace::Builder;

use super::{project::Project, races, round::Round, snapshots};

struct Running {
    result: FileResult,
    since: Instant,
    trace: Builder,
}

pub struct Ended {
    pub result: FileResult,
    /// The tests that have other orders.
    pub candidates: Vec<TestId>,
}

pub struct Gatherer<'a, 'b> {
    round: &'a mut Round<'b>,
    project: &'a Project,
    site: &'a Site,
    files: &'a [PathBuf],
    /// The file of each job.
    order: Vec<usize>,
    /// By job.
    running: BTreeMap<usize, Running>,
    /// By file: those that wait for an earlier file, or for their search.
    pub ended: BTreeMap<usize, Ended>,
    next: usize,
}

impl<'a, 'b> Gatherer<'a, 'b> {
    /// `ended` has the files for which no job could be made.
    pub fn new(
        round: &'a mut Round<'b>,
        project: &'a Project,
        site: &'a Site,
        files: &'a [PathBuf],
        order: Vec<usize>,
        ended: BTreeMap<usize, Ended>,
    ) -> Self {
        Self { round, project, site, files, order, running: BTreeMap::new(), ended, next: 0 }
    }

    fn end(&mut self, job: usize, Running { mut result, since, trace }: Running) -> io::Result<()> {
        if !browser::is_interrupted() {
            result.close();
        }
        result.seconds = since.elapsed().as_secs_f64();
        result.localize(|text| self.site.localize(text));
        let candidates = races::candidates(&trace.finish(), self.round.options.max_delay);
        self.round.printer.advance(&result.file);
        self.ended.insert(self.order[job], Ended { result, candidates });
        while self.round.options.explore.is_none()
            && let Some(Ended { result, .. }) = self.ended.remove(&self.next)
        {
            self.round.add(result)?;
            self.next += 1;
        }
        Ok(())
    }
}

impl Listener for Gatherer<'_, '_> {
    fn report(&mut self, job: usize, report: Report) -> io::Result<()> {
        let Some(Running { result, trace, .. }) = self.running.get_mut(&job) else { return Ok(()) };
        match &report {
            Report::Trace(_) => trace.add(report),
            Report::Test(test) if let TestReport::Write { file, text } = &**test => {
                let path = self.site.path_of(file).filter(|_| self.round.options.update).unwrap_or_default();
                let written = snapshots::write(
                    &path,
                    text.as_deref(),
                    &self.project.config.root,
                    self.round.started_at,
                );
                written.unwrap_or_else(|refusal| result.add(Report::Diagnostic(refusal)));
            }
            Report::Test(_) if self.round.options.explore.is_some() => {
                trace.add(report.clone());
                result.add(report);
            }
            _ => result.add(report),
        }
        Ok(())
    }

    fn running(&mut self, jobs: &mut dyn Iterator<Item = usize>) -> io::Result<()> {
        let jobs: Vec<_> = jobs.collect();
        let ended: Vec<_> = self.running.extract_if(.., |job, _| !jobs.contains(job)).collect();
        for job in jobs {
            self.running.entry(job).or_insert_with(|| Running {
                result: self.project.result_for(&self.files[self.order[job]]),
                since: Instant::now(),
                trace: Builder::default(),
            });
        }
        ended.into_iter().try_for_each(|(job, running)| self.end(job, running))
    }
}
