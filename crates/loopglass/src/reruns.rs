//! Running jobs for their traces.

use std::io;

use browser::{Browser, Listener};
use protocol::{Job, Report};
use trace::{Builder, Graph, Runner};

const MOST_RENDERERS: usize = 256;

/// One renderer for each core.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// How many to keep, if `--jobs` says this.
pub fn renderers(jobs: Option<impl Into<usize>>) -> usize {
    jobs.map_or_else(cores, Into::into).min(MOST_RENDERERS)
}

pub struct Reruns<'a>(pub Browser<'a>);

struct Builders(Vec<Builder>);

impl Listener for Builders {
    fn report(&mut self, job: usize, report: Report) -> io::Result<()> {
        self.0[job].add(report);
        Ok(())
    }
}

impl Runner for Reruns<'_> {
    fn run(&mut self, jobs: &[Job]) -> io::Result<Option<Vec<Graph>>> {
        let mut builders = Builders(jobs.iter().map(|_| Builder::default()).collect());
        self.0.run(jobs, &mut builders)?;
        Ok((!self.0.is_interrupted()).then(|| builders.0.into_iter().map(Builder::finish).collect()))
    }
}
