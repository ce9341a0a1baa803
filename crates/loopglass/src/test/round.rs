//! Running some test files once, and reporting on them.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Path, PathBuf},
    time::{Instant, SystemTime},
};

use browser::{Browser, Schedule, Site};
use protocol::{
    Diagnostic, DiagnosticKind, Job, Viewport,
    testing::{SnapshotUpdate, TestFile, TestId},
    trace::Level,
};
use serde::Serialize;
use test_runner::{Counts, Durations, Effect, FileResult, Unsupported};

use super::{
    Test,
    gatherer::{Ended, Gatherer},
    project::{Project, no_files, test_file},
    races,
    text::Printer,
};
use crate::{
    Error, Status,
    options::inputs::Pinned,
    output::{diagnostics, terminal, unwritable},
    reruns,
};

/// As in jsdom and happy-dom.
const VIEWPORT: Viewport = Viewport { width: 1024, height: 768 };

pub struct Round<'a> {
    pub options: &'a Test,
    /// The seed, date and limits that all files share.
    base: Pinned,
    pub printer: Printer,
    pub results: Vec<FileResult>,
    unsupported: BTreeSet<Unsupported>,
    started: Instant,
    pub started_at: SystemTime,
}

#[derive(Serialize)]
pub struct Document<'a> {
    pub seed: u64,
    date_ms: i64,
    pub seconds: f64,
    pub counts: Counts,
    pub files: &'a [FileResult],
    pub unsupported: &'a BTreeSet<Unsupported>,
    /// Why the run failed, if no file says so.
    diagnostics: Vec<Diagnostic>,
    exit_code: u8,
}

impl<'a> Round<'a> {
    pub fn new(options: &'a Test, schedule: Option<&Schedule>) -> Result<Self, Error> {
        Ok(Self {
            options,
            base: options.inputs.pin(schedule, None, VIEWPORT)?,
            printer: Printer::new(options)?,
            results: Vec::new(),
            unsupported: BTreeSet::new(),
            started: Instant::now(),
            started_at: SystemTime::now(),
        })
    }

    /// Says what the configs ask for in vain.
    pub fn announce(&mut self, projects: &[Project]) -> io::Result<()> {
        let is_waived = |item: &Unsupported| self.options.without.contains(&item.name);
        self.unsupported =
            projects.iter().flat_map(Project::unsupported).filter(|item| !is_waived(item)).collect();
        self.printer.unsupported(&self.unsupported)
    }

    pub fn renderers(&self) -> usize {
        reruns::renderers(self.options.jobs)
    }

    pub fn job(&self, template: TestFile, site: &Site, file: &Path) -> Result<Job, Error> {
        let (target, mut test) = test_file(template, site, file)?;
        test.name_pattern = self.options.name.clone().or(test.name_pattern);
        test.update = if self.options.update { SnapshotUpdate::All } else { SnapshotUpdate::None };
        Ok(Job { test: Some(test), ..self.base.job(target) })
    }

    /// Returns the site, which knows what each file loaded, if there was a file.
    pub fn run(&mut self, project: &Project, files: &[PathBuf]) -> Result<Option<Site>, Error> {
        if files.is_empty() {
            return Ok(None);
        }
        let site = project.site(None)?;
        site.network.borrow_mut().policy.allowed = self.options.allow_net.clone();
        let trace = self.options.explore.map(|_| Level::Choices);
        let template = project.template(&site)?;
        let job = |file: &PathBuf| Ok(Job { trace, ..self.job(template.clone(), &site, file)? });
        let jobs = files.iter().map(job).collect();
        self.run_jobs(project, &site, files, jobs)?;
        Ok(Some(site))
    }

    pub fn replay(
        &mut self,
        project: &Project,
        file: &Path,
        schedule: Schedule,
        test: TestId,
    ) -> Result<(), Error> {
        let site = project.site(Some(file))?;
        let mut job = races::alone(self.job(project.template(&site)?, &site, file)?, test);
        job.steering = schedule.into_steering(&site, &job.actions);
        self.run_jobs(project, &site, &[file.into()], vec![Ok(job)])
    }

    fn run_jobs(
        &mut self,
        project: &Project,
        site: &Site,
        files: &[PathBuf],
        jobs: Vec<Result<Job, Error>>,
    ) -> Result<(), Error> {
        let durations = Durations::read(browser::cache_folder(), &project.config.root);
        let mut ended = BTreeMap::new();
        let or_fail = |(index, job): (usize, Result<Job, Error>)| {
            let fail = |error| {
                let mut result = project.result_for(&files[index]);
                result.errors.push(diagnostics::from_error(error).into());
                ended.insert(index, Ended { result, candidates: Vec::new() })
            };
            Some((index, job.map_err(fail).ok()?))
        };
        let mut jobs: Vec<_> = jobs.into_iter().enumerate().filter_map(or_fail).collect();
        jobs.sort_by_cached_key(|&(index, _)| Reverse(durations.weight(&files[index])));
        let (order, jobs): (Vec<_>, Vec<_>) = jobs.into_iter().unzip();
        let first = self.results.len();
        let mut browser = Browser::new(site, self.renderers())?;
        self.printer.start(files.len(), "files", project.settings.is_silent);
        let mut gatherer = Gatherer::new(self, project, site, files, order, ended);
        browser.run(&jobs, &mut gatherer)?;
        drop(browser);
        for (index, Ended { mut result, candidates }) in gatherer.ended {
            races::explore_file(self, project, &files[index], &mut result, &candidates)?;
            self.add(result)?;
        }
        if !browser::is_interrupted() && self.options.name.is_none() && self.options.schedule.is_none() {
            durations
                .save(files.iter().cloned().zip(self.results[first..].iter().map(|result| result.seconds)));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, result: FileResult) -> io::Result<()> {
        self.printer.file(&result)?;
        self.results.push(result);
        Ok(())
    }

    /// A run in which no test ran has not passed.
    fn emptiness(&self, projects: &[Project], counts: Counts) -> Option<Diagnostic> {
        let reason = match (&self.options.name, &self.options.schedule) {
            _ if counts.passed + counts.failed_files > 0 || browser::is_interrupted() => return None,
            _ if counts.files == 0 => return Some(no_files(projects)),
            (_, Some(_)) => "the file does not have the schedule's test".into(),
            (Some(pattern), _) => format!("none that can run has a name that matches {pattern}"),
            _ => "the files have none, or only skipped ones".into(),
        };
        Some(Diagnostic::new(DiagnosticKind::FailedLoad, format!("no test ran: {reason}")))
    }

    pub fn finish(&mut self, projects: &[Project]) -> Result<Status, Error> {
        let counts = Counts::of(&self.results);
        let diagnostics = Vec::from_iter(self.emptiness(projects, counts));
        let failures = self.results.iter().flat_map(FileResult::failures).map(|failure| &failure.diagnostic);
        let leaves_out_checks = self.unsupported.iter().any(|item| item.effect == Effect::LeavesOutChecks);
        let status = (failures.chain(&diagnostics).map(|diagnostic| diagnostics::status(diagnostic.kind)))
            .chain((counts.failed_files > 0).then_some(Status::PageFailed))
            .chain(leaves_out_checks.then_some(Status::BadInput))
            .chain(browser::is_interrupted().then_some(Status::Interrupted))
            .max()
            .unwrap_or_default();
        let document = Document {
            seed: self.base.seed,
            date_ms: self.base.date_ms,
            seconds: self.started.elapsed().as_secs_f64(),
            counts,
            files: &self.results,
            unsupported: &self.unsupported,
            diagnostics,
            exit_code: status as u8,
        };
        self.printer.end(&document)?;
        if self.options.json {
            terminal::write_json(&mut io::BufWriter::new(io::stdout().lock()), &document)?;
        } else {
            document.diagnostics.iter().try_for_each(diagnostics::print)?;
        }
        if let Some(path) = &self.options.junit {
            test_runner::replace_file(path, test_runner::junit(&self.results)?.as_bytes())
                .map_err(unwritable(path))?;
        }
        Ok(status)
    }
}
