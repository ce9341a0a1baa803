//! A renderer, as the browser process holds it.

use std::{
    collections::VecDeque,
    io::{self, BufReader},
    net::Shutdown,
    os::{fd::AsRawFd, unix::net::UnixStream},
};

use protocol::{Job, Report, ToBrowser};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use signal_hook::low_level::signal_name;

use crate::{Site, fork::fork, memory, renderer};

pub(crate) struct Process {
    pid: Pid,
    channel: BufReader<UnixStream>,
    /// The positions of the jobs that it has been given and has not finished.
    pub assigned: VecDeque<usize>,
}

pub(crate) enum Heard {
    Report(Report),
    /// A request, which has been answered.
    Request,
    Gone,
}

impl Process {
    pub fn start(others: &mut Vec<Self>, site: &Site, alarm: &UnixStream) -> io::Result<()> {
        let (channel, far_end) = UnixStream::pair()?;
        let pid = fork(&[far_end.as_raw_fd(), alarm.as_raw_fd()], || {
            renderer::main(far_end, alarm, site.routes.clone())
        })?;
        others.push(Self {
            pid,
            channel: BufReader::with_capacity(1 << 16, channel),
            assigned: VecDeque::new(),
        });
        Ok(())
    }

    pub fn socket(&self) -> &UnixStream {
        self.channel.get_ref()
    }

    pub fn has_buffered_input(&self) -> bool {
        !self.channel.buffer().is_empty()
    }

    pub fn assign(&mut self, positions: Vec<usize>, jobs: &[Job]) {
        let list: Vec<_> = positions.iter().map(|&position| &jobs[position]).collect();
        // If the renderer has died, the next read says so.
        let _ = protocol::send(&mut self.socket(), &list);
        self.assigned.extend(positions);
    }

    pub fn listen(&mut self, site: &Site, alarm: &UnixStream) -> Heard {
        match protocol::receive(&mut self.channel) {
            Ok(ToBrowser::Report(report)) => Heard::Report(report),
            Ok(ToBrowser::Ask(ask)) => {
                let (is_answered, answer) = (ask.is_answered(), site.ask(ask, alarm));
                let sent = if is_answered { protocol::send(&mut self.socket(), &answer) } else { Ok(()) };
                sent.map_or(Heard::Gone, |()| Heard::Request)
            }
            Err(_) => Heard::Gone,
        }
    }

    /// Waits for it to end. Returns how it did, if it died.
    pub fn end(self) -> Option<String> {
        // A debug build is left to free its last page, so that the engine checks for leaks.
        let is_graceful = cfg!(debug_assertions) && self.assigned.is_empty();
        let _ = self.socket().shutdown(if is_graceful { Shutdown::Write } else { Shutdown::Both });
        let (_, status) =
            rustix::io::retry_on_intr(|| waitpid(Some(self.pid), WaitOptions::empty())).ok()??;
        match status.terminating_signal() {
            Some(signal) => Some(format!("it was ended by {}", signal_name(signal).unwrap_or("a signal"))),
            None if status.exit_status() == Some(memory::EXHAUSTED) => {
                Some("the page took it to its memory cap; allow it more with --memory-limit MIB".into())
            }
            None => (status.exit_status() != Some(0)).then(|| "it failed".into()),
        }
    }

    pub fn kill(self) {
        let _ = kill_process(self.pid, Signal::KILL);
        self.end();
    }
}
