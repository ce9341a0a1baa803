//! `--trace FILE`

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use browser::{Browser, Listener};
use clap::Args;
use perfetto::Exporter;
use protocol::{Job, Report, trace::Level};

use super::unwritable;

#[derive(Args)]
pub struct TraceFile {
    /// Write a timeline of the run that ui.perfetto.dev opens, such as run.pftrace
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

struct Tee<'a> {
    path: &'a Path,
    exporter: Exporter<File>,
    listener: &'a mut dyn Listener,
}

impl TraceFile {
    /// Runs the job, and writes its trace if the user asked for it, however the run ends.
    pub fn run(&self, browser: &mut Browser, mut job: Job, listener: &mut dyn Listener) -> io::Result<()> {
        let Some(path) = &self.trace else { return browser.run(&[job], listener) };
        let exporter = Exporter::new(File::create(path).map_err(unwritable(path))?, job.tabs.len());
        job.trace = job.trace.max(Some(Level::Tasks));
        (job.painting.phases, job.painting.findings) = (true, true);
        let mut tee = Tee { path, exporter, listener };
        let outcome = browser.run(&[job], &mut tee);
        tee.exporter.finish().map_err(unwritable(path)).and(outcome)
    }
}

impl Listener for Tee<'_> {
    fn report(&mut self, job: usize, report: Report) -> io::Result<()> {
        self.exporter.report(&report).map_err(unwritable(self.path))?;
        self.listener.report(job, report)
    }

    fn caught_up(&mut self) -> io::Result<()> {
        self.listener.caught_up()
    }
}
