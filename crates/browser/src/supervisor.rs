//! Giving jobs to renderers, answering their requests, and replacing those that die.

use std::{
    collections::VecDeque,
    io,
    os::unix::net::UnixStream,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use protocol::{Job, Report, ToBrowser};

use crate::{
    Site, interruption,
    process::{Process, next_to_speak},
    tabs,
};

/// A renderer is given this many jobs at a time, so that it seldom waits for more.
const MOST_JOBS_AT_ONCE: usize = 8;

/// Takes the reports of runs. An error from it ends them.
pub trait Listener {
    /// `job` is the position of the run's job. Each run's reports come in order.
    fn report(&mut self, job: usize, report: Report) -> io::Result<()>;

    /// The runs that are under way, whenever that may have changed. One that has left them has ended, in whatever way.
    fn running(&mut self, _jobs: &mut dyn Iterator<Item = usize>) -> io::Result<()> {
        Ok(())
    }

    /// No further report is ready, so this is the time to flush.
    fn caught_up(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Renderers are forked from this process, so it must have no second thread.
pub struct Browser<'a> {
    site: &'a Site,
    most_renderers: usize,
    renderers: Vec<Process>,
    /// Those of runs with several tabs, which go one after another.
    tabs: Vec<Option<Process>>,
    /// Becomes readable on Ctrl-C. The renderers then hand over their last output and end.
    alarm: UnixStream,
    is_interrupted: Arc<AtomicBool>,
}

impl<'a> Browser<'a> {
    pub fn new(site: &'a Site, most_renderers: usize) -> io::Result<Self> {
        let (alarm, is_interrupted) = interruption::watch()?;
        Ok(Self { site, most_renderers, renderers: Vec::new(), tabs: Vec::new(), alarm, is_interrupted })
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }

    /// After Ctrl-C, runs are cut short and the rest are not started.
    pub fn run(&mut self, jobs: &[Job], listener: &mut dyn Listener) -> io::Result<()> {
        if jobs.first().is_some_and(|job| !job.tabs.is_empty()) {
            let mut jobs =
                jobs.iter().enumerate().take_while(|_| !self.is_interrupted.load(Ordering::Relaxed));
            return jobs.try_for_each(|job| {
                tabs::Run::perform(job, self.site, &self.alarm, &mut self.tabs, listener)
            });
        }
        let mut waiting: VecDeque<_> = (0..jobs.len()).collect();
        loop {
            self.hand_out(&mut waiting, jobs)?;
            listener.running(
                &mut self.renderers.iter().filter_map(|renderer| renderer.assigned.front().copied()),
            )?;
            if !self.renderers.iter().any(Process::is_busy) {
                return Ok(());
            }
            let index = next_to_speak(self.renderers.iter().map(Some), listener)?;
            let renderer = &mut self.renderers[index];
            let job = renderer.assigned.front().copied().unwrap_or_default();
            match renderer.receive(self.site) {
                Ok(None) => {}
                Ok(Some(ToBrowser::Ask(ask))) => renderer.answer(&self.site.ask(ask, &self.alarm)),
                Ok(Some(ToBrowser::Report(report))) => {
                    if matches!(report, Report::Finished { .. }) {
                        renderer.assigned.pop_front();
                        self.site.network.borrow_mut().end_run();
                    }
                    listener.report(job, report)?;
                }
                _ => {
                    self.site.network.borrow_mut().end_run();
                    waiting.extend(renderer.assigned.iter().skip(1));
                    self.renderers
                        .swap_remove(index)
                        .end()
                        .map_or(Ok(()), |death| listener.report(job, death))?;
                }
            }
        }
    }

    fn hand_out(&mut self, waiting: &mut VecDeque<usize>, jobs: &[Job]) -> io::Result<()> {
        while !waiting.is_empty() && !self.is_interrupted() {
            // The run that reaches the servers goes alone, since the others replay it.
            let is_first = self.site.network.borrow().needs_first_run();
            if is_first && self.renderers.iter().any(Process::is_busy) {
                break;
            }
            // A test file is long, so no renderer should sit on one while another is idle.
            let most = if is_first || jobs[0].test.is_some() { 1 } else { MOST_JOBS_AT_ONCE };
            let share = (waiting.len() / self.most_renderers / 2).clamp(1, most);
            match self.renderers.iter().position(|renderer| !renderer.is_busy()) {
                Some(index) => self.renderers[index].assign(waiting.drain(..share).collect(), jobs),
                None if self.renderers.len() < self.most_renderers => {
                    self.renderers.push(Process::start(self.site, &self.alarm)?)
                }
                None => break,
            }
        }
        Ok(())
    }

    fn take_renderers(&mut self) -> impl Iterator<Item = Process> {
        self.renderers.drain(..).chain(self.tabs.drain(..).flatten())
    }

    /// Ends the renderers. One that dies on the way is reported for the first job.
    pub fn close(&mut self, listener: &mut dyn Listener) -> io::Result<()> {
        self.take_renderers().filter_map(Process::end).try_for_each(|death| listener.report(0, death))
    }
}

impl Drop for Browser<'_> {
    fn drop(&mut self) {
        self.take_renderers().for_each(Process::kill);
    }
}
