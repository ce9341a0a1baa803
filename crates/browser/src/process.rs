//! A renderer, as the browser process holds it.

use std::{
    collections::VecDeque,
    io::{self, BufReader},
    net::Shutdown,
    os::{fd::AsRawFd, unix::net::UnixStream},
};

use protocol::{Answer, Diagnostic, DiagnosticKind, Job, Report, ToBrowser, modules::Found, tabs::ToTab};
use rustix::{
    event::{PollFd, PollFlags, poll},
    process::{Pid, Signal, WaitOptions, kill_process, waitpid},
};
use signal_hook::low_level::signal_name;

use crate::{
    Listener, Site,
    fork::fork,
    project::Tickets,
    renderer::{self, memory},
};

pub(crate) struct Process {
    pid: Pid,
    channel: BufReader<UnixStream>,
    /// What other tabs say comes unasked, so it has a socket of its own.
    link: Option<UnixStream>,
    /// The positions of the jobs that it has been given and has not finished.
    pub assigned: VecDeque<usize>,
    awaits_answer: bool,
    tickets: Tickets,
}

/// The position of a busy renderer that has something to read.
pub(crate) fn next_to_speak<'a>(
    renderers: impl Iterator<Item = Option<&'a Process>>,
    listener: &mut dyn Listener,
) -> io::Result<usize> {
    let busy: Vec<_> = renderers
        .enumerate()
        .filter_map(|(index, renderer)| Some((index, renderer.filter(|it| it.is_busy())?)))
        .collect();
    if let Some((index, _)) = busy.iter().find(|(_, renderer)| !renderer.channel.buffer().is_empty()) {
        return Ok(*index);
    }
    listener.caught_up()?;
    let mut sockets: Vec<_> =
        busy.iter().map(|(_, renderer)| PollFd::new(renderer.socket(), PollFlags::IN)).collect();
    rustix::io::retry_on_intr(|| poll(&mut sockets, None))?;
    Ok(busy[sockets.iter().position(|socket| !socket.revents().is_empty()).unwrap_or(0)].0)
}

impl Process {
    pub fn start(site: &Site, alarm: &UnixStream) -> io::Result<Self> {
        Self::start_with(site, alarm, None)
    }

    /// For one of several tabs.
    pub fn start_linked(site: &Site, alarm: &UnixStream) -> io::Result<Self> {
        let (link, far_link) = UnixStream::pair()?;
        Ok(Self { link: Some(link), ..Self::start_with(site, alarm, Some(far_link))? })
    }

    fn start_with(site: &Site, alarm: &UnixStream, link: Option<UnixStream>) -> io::Result<Self> {
        let (channel, far_end) = UnixStream::pair()?;
        let kept: Vec<_> = link.iter().chain([&far_end, alarm]).map(AsRawFd::as_raw_fd).collect();
        let pid = fork(&kept, || renderer::main(far_end, link, alarm, site.routes.clone()))?;
        Ok(Self {
            pid,
            channel: BufReader::with_capacity(1 << 16, channel),
            link: None,
            assigned: VecDeque::new(),
            awaits_answer: false,
            tickets: Tickets::default(),
        })
    }

    fn socket(&self) -> &UnixStream {
        self.channel.get_ref()
    }

    pub fn is_busy(&self) -> bool {
        !self.assigned.is_empty()
    }

    pub fn assign(&mut self, positions: Vec<usize>, jobs: &[Job]) {
        let list: Vec<_> = positions.iter().map(|&position| &jobs[position]).collect();
        // If the renderer has died, the next read says so.
        let _ = protocol::send(&mut self.socket(), &list);
        self.assigned.extend(positions);
    }

    /// Takes one message. `None` if it was about the site's modules, and has been dealt with. An error if the
    /// renderer has gone. Give each [`ToBrowser::Ask`] an [`answer`](Self::answer).
    pub fn receive(&mut self, site: &Site) -> io::Result<Option<ToBrowser>> {
        match protocol::receive(&mut self.channel)? {
            ToBrowser::Query(query) if !site.is_helpers_input(&query) => {
                let found = site.answer(query, &mut self.tickets);
                self.tell_found(&found);
            }
            ToBrowser::Keep(module, compiled) => site.keep(&module, &compiled, &mut self.tickets),
            message => {
                self.awaits_answer = matches!(&message, ToBrowser::Ask(ask) if ask.is_answered());
                return Ok(Some(message));
            }
        }
        Ok(None)
    }

    /// It is left unsent if the renderer does not wait for it.
    pub fn answer(&self, answer: &Answer) {
        if self.awaits_answer {
            let _ = protocol::send(&mut self.socket(), answer);
        }
    }

    pub fn tell_found(&self, found: &Found) {
        let _ = protocol::send(&mut self.socket(), found);
    }

    pub fn tell(&self, message: &ToTab) {
        self.link.iter().for_each(|mut link| _ = protocol::send(&mut link, message));
    }

    /// Waits for it to end. Returns a report of how it did, if it died.
    pub fn end(self) -> Option<Report> {
        // A debug build is left to free its last page, so that the engine checks for leaks.
        let is_graceful = cfg!(debug_assertions) && self.assigned.is_empty();
        let _ = self.socket().shutdown(if is_graceful { Shutdown::Write } else { Shutdown::Both });
        let (_, status) =
            rustix::io::retry_on_intr(|| waitpid(Some(self.pid), WaitOptions::empty())).ok()??;
        let how = match status.terminating_signal() {
            Some(signal) => Some(format!("it was ended by {}", signal_name(signal).unwrap_or("a signal"))),
            None if status.exit_status() == Some(memory::EXHAUSTED) => {
                Some("the page took it to its memory cap; allow it more with --memory-limit MIB".into())
            }
            None => (status.exit_status() != Some(0)).then(|| "it failed".into()),
        }?;
        Some(Report::Diagnostic(
            Diagnostic::new(DiagnosticKind::Limit, format!("the renderer died: {how}")).into(),
        ))
    }

    pub fn kill(self) {
        let _ = kill_process(self.pid, Signal::KILL);
        self.end();
    }
}
