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

use protocol::{Diagnostic, DiagnosticKind, Job, Report};
use rustix::event::{PollFd, PollFlags, poll};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
    low_level::pipe,
};

use crate::{
    Site,
    process::{Heard, Process},
};

/// A renderer is given this many jobs at a time, so that it seldom waits for more.
const MOST_JOBS_AT_ONCE: usize = 8;

/// Takes the reports of runs. An error from it ends them.
pub trait Listener {
    /// `job` is the position of the run's job. Each run's reports come in order.
    fn report(&mut self, job: usize, report: Report) -> io::Result<()>;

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
    /// Becomes readable on Ctrl-C. The renderers then hand over their last output and end.
    alarm: UnixStream,
    is_interrupted: Arc<AtomicBool>,
}

fn death(how: String) -> Report {
    Report::Diagnostic(Diagnostic::new(DiagnosticKind::Limit, format!("the renderer died: {how}")).into())
}

impl<'a> Browser<'a> {
    pub fn new(site: &'a Site, most_renderers: usize) -> io::Result<Self> {
        let ((alarm, bell), is_interrupted) = (UnixStream::pair()?, Arc::new(AtomicBool::new(false)));
        for signal in [SIGINT, SIGTERM] {
            // The second one does not wait for the renderers.
            flag::register_conditional_default(signal, is_interrupted.clone())?;
            flag::register(signal, is_interrupted.clone())?;
            pipe::register(signal, bell.try_clone()?)?;
        }
        Ok(Self { site, most_renderers, renderers: Vec::new(), alarm, is_interrupted })
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }

    /// After Ctrl-C, runs are cut short and the rest are not started.
    pub fn run(&mut self, jobs: &[Job], listener: &mut dyn Listener) -> io::Result<()> {
        let mut waiting: VecDeque<_> = (0..jobs.len()).collect();
        loop {
            self.hand_out(&mut waiting, jobs)?;
            if self.renderers.iter().all(|renderer| renderer.assigned.is_empty()) {
                return Ok(());
            }
            let index = self.next_to_speak(listener)?;
            let renderer = &mut self.renderers[index];
            let job = renderer.assigned.front().copied().unwrap_or_default();
            match renderer.listen(self.site, &self.alarm) {
                Heard::Request => {}
                Heard::Report(report) => {
                    if matches!(report, Report::Finished { .. }) {
                        renderer.assigned.pop_front();
                        self.site.network.borrow_mut().end_run();
                    }
                    listener.report(job, report)?;
                }
                Heard::Gone => {
                    self.site.network.borrow_mut().end_run();
                    waiting.extend(renderer.assigned.iter().skip(1));
                    self.renderers
                        .swap_remove(index)
                        .end()
                        .map_or(Ok(()), |how| listener.report(job, death(how)))?;
                }
            }
        }
    }

    fn hand_out(&mut self, waiting: &mut VecDeque<usize>, jobs: &[Job]) -> io::Result<()> {
        while !waiting.is_empty() && !self.is_interrupted() {
            // The run that reaches the servers goes alone, since the others replay it.
            let is_first = self.site.network.borrow().needs_first_run();
            if is_first && self.renderers.iter().any(|renderer| !renderer.assigned.is_empty()) {
                break;
            }
            let most = if is_first { 1 } else { MOST_JOBS_AT_ONCE };
            let share = (waiting.len() / self.most_renderers / 2).clamp(1, most);
            match self.renderers.iter().position(|renderer| renderer.assigned.is_empty()) {
                Some(index) => self.renderers[index].assign(waiting.drain(..share).collect(), jobs),
                None if self.renderers.len() < self.most_renderers => {
                    Process::start(&mut self.renderers, self.site, &self.alarm)?
                }
                None => break,
            }
        }
        Ok(())
    }

    /// The position of a busy renderer that has something to read.
    fn next_to_speak(&self, listener: &mut dyn Listener) -> io::Result<usize> {
        if let Some(index) = self.renderers.iter().position(Process::has_buffered_input) {
            return Ok(index);
        }
        listener.caught_up()?;
        let busy = self.renderers.iter().enumerate().filter(|(_, renderer)| !renderer.assigned.is_empty());
        let (indices, mut sockets): (Vec<_>, Vec<_>) =
            busy.map(|(index, renderer)| (index, PollFd::new(renderer.socket(), PollFlags::IN))).unzip();
        rustix::io::retry_on_intr(|| poll(&mut sockets, None))?;
        Ok(indices[sockets.iter().position(|socket| !socket.revents().is_empty()).unwrap_or(0)])
    }

    /// Ends the renderers. One that dies on the way is reported for the first job.
    pub fn close(&mut self, listener: &mut dyn Listener) -> io::Result<()> {
        self.renderers.drain(..).filter_map(Process::end).try_for_each(|how| listener.report(0, death(how)))
    }
}

impl Drop for Browser<'_> {
    fn drop(&mut self) {
        self.renderers.drain(..).for_each(Process::kill);
    }
}
