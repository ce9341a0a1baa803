//! The browser's side of the network: which requests go to a server, and which to a recording.

use std::{
    io,
    net::Shutdown,
    os::{fd::AsRawFd, unix::net::UnixStream},
    path::Path,
    time::Duration,
};

use net::{Policy, Recording, har};
use protocol::{Answer, Ask, Head, Part, Request, Sender, Turn};
use rustc_hash::FxHashMap;
use rustix::{
    event::{PollFd, PollFlags, poll},
    process::{Pid, Signal, WaitOptions, kill_process, waitpid},
};

use crate::{InputError, fork::fork, input::read_text, verbose};

/// The network process. It is started on first need, and not again if it dies.
struct Process {
    pid: Pid,
    channel: UnixStream,
}

impl Process {
    fn start() -> io::Result<Self> {
        let (channel, far_end) = UnixStream::pair()?;
        let pid = fork(&[far_end.as_raw_fd()], || {
            verbose::say(|| format!("network process {} has started", std::process::id()));
            net::serve(&far_end);
        })?;
        Ok(Self { pid, channel })
    }

    /// Gives up when `alarm` has something to read.
    fn ask(&mut self, ask: &Ask, alarm: &UnixStream) -> io::Result<Answer> {
        protocol::send(&mut self.channel, ask)?;
        if !ask.is_answered() {
            return Ok(Answer::default());
        }
        let mut sockets = [PollFd::new(&self.channel, PollFlags::IN), PollFd::new(alarm, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut sockets, None))?;
        if !sockets[1].revents().is_empty() {
            kill_process(self.pid, Signal::KILL)?;
        }
        protocol::receive(&mut self.channel)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.channel.shutdown(Shutdown::Both);
        let _ = rustix::io::retry_on_intr(|| waitpid(Some(self.pid), WaitOptions::empty()));
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    /// Requests go to their servers, and are recorded.
    #[default]
    Live,
    /// Recorded replies are used again. Of other requests, only reads go out.
    Rerun,
    /// Nothing goes out.
    Replay,
}

#[derive(Default)]
pub struct Network {
    pub policy: Policy,
    /// The user lets reruns reach servers, writes and all.
    pub stays_live: bool,
    /// Requests that reruns made, and that were neither recorded nor safe to send. The first few, as `METHOD URL`.
    pub withheld: Vec<String>,
    mode: Mode,
    has_run: bool,
    recording: Recording,
    /// The recording's entry for each live exchange.
    entries: FxHashMap<u64, usize>,
    process: Option<Process>,
}

impl Network {
    /// Returns the recorded run's seed and date, if the file has them.
    pub fn replay(&mut self, path: &Path) -> Result<Option<har::Run>, InputError> {
        if path.extension().is_some_and(|extension| extension == "zip") {
            return Err(InputError::Unusable(format!(
                "cannot replay {}: unzip it, and name the .har file in it",
                path.display()
            )));
        }
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        let (recording, run) = har::read(&read_text(path)?, &folder)
            .map_err(|error| InputError::Unusable(format!("cannot replay {}: {error}", path.display())))?;
        (self.recording, self.mode) = (recording, Mode::Replay);
        Ok(run)
    }

    pub(crate) fn is_replaying(&self) -> bool {
        self.mode == Mode::Replay
    }

    pub fn has_recorded(&self) -> bool {
        self.mode != Mode::Replay && !self.recording.is_empty()
    }

    pub fn to_har(&self, run: har::Run, keeps_secrets: bool) -> String {
        har::write(&self.recording, run, keeps_secrets)
    }

    /// Whether one run has to reach the servers before reruns can start.
    pub(crate) fn needs_first_run(&self) -> bool {
        self.mode == Mode::Live && !self.has_run && !self.stays_live && !self.policy.allows_nothing()
    }

    /// Every run after the first is a rerun, whichever command starts it.
    pub(crate) fn end_run(&mut self) {
        self.has_run = true;
        if self.mode == Mode::Live && !self.stays_live {
            self.mode = Mode::Rerun;
        }
    }

    pub(crate) fn ask(&mut self, ask: Ask, alarm: &UnixStream) -> Answer {
        let (id, age) = match ask {
            Ask::Open { request, turn, wait } => return self.open(request, turn, wait, alarm),
            Ask::Poll { id, age, .. } | Ask::Send { id, age, .. } => (id, age),
            Ask::Close { id } => (id, Duration::ZERO),
            Ask::Font(ask) => return super::system_fonts::answer(ask),
        };
        let answer = self.forward(&ask, alarm);
        if let Some(&entry) = self.entries.get(&id) {
            answer.parts.iter().for_each(|(_, part)| self.recording.add(entry, age, part));
            if let Ask::Send { part: part @ Part::Sent(_), .. } = &ask {
                self.recording.add(entry, age, part);
            }
        }
        answer
    }

    fn open(&mut self, request: Request, turn: Option<Turn>, wait: Duration, alarm: &UnixStream) -> Answer {
        let recorded = || self.recording.answer(&request, turn.unwrap_or_default());
        if let Some(answer) = (self.mode != Mode::Live).then(recorded).flatten() {
            return answer;
        }
        if self.mode == Mode::Replay {
            return allow_preflight(&request)
                .map(|answer| answer.sent_by(Sender::Recording))
                .unwrap_or_else(|| Answer::failed("it is not in the recording"));
        }
        if let Err(refusal) = self.policy.check(&request.url) {
            return Answer::failed(refusal);
        }
        let is_read = matches!(request.method.as_str(), "GET" | "HEAD" | "OPTIONS")
            && request.url.scheme().starts_with("http");
        if self.mode == Mode::Rerun && !is_read {
            let name = format!("{} {}", request.method, request.url);
            if self.withheld.len() < 5 && !self.withheld.contains(&name) {
                self.withheld.push(name);
            }
            return Answer::failed(
                "the first run did not make this request, and a rerun sends it only with --live",
            );
        }
        let answer = self.forward(&Ask::Open { request: request.clone(), turn, wait }, alarm);
        if !self.has_run || self.mode == Mode::Rerun {
            let entry = self.recording.begin(request, answer.waited);
            answer.parts.iter().for_each(|(age, part)| self.recording.add(entry, *age, part));
            self.entries.extend(answer.live.map(|id| (id, entry)));
        }
        answer
    }

    fn forward(&mut self, ask: &Ask, alarm: &UnixStream) -> Answer {
        match self.process.take().map_or_else(Process::start, Ok) {
            Ok(process) => {
                let answer = self.process.insert(process).ask(ask, alarm);
                answer
                    .unwrap_or_else(|_| Answer::failed("the network process has ended"))
                    .sent_by(Sender::Server)
            }
            Err(error) => Answer::failed(format!("the network process cannot start: {error}")),
        }
    }
}

/// For stand-ins that know nothing of preflights: routes, and what Playwright records.
pub(crate) fn allow_preflight(request: &Request) -> Option<Answer> {
    let echo = |asked: &str, allowed: &str| {
        let (_, value) = request.headers.iter().find(|(name, _)| name == asked)?;
        Some((format!("access-control-allow-{allowed}"), value.clone()))
    };
    let mut headers = vec![echo("access-control-request-method", "methods")?, echo("origin", "origin")?];
    headers.extend(echo("access-control-request-headers", "headers"));
    headers.push(("access-control-allow-credentials".into(), "true".into()));
    Some(Answer::at_once([Part::Head(Head { status: 204, headers }), Part::End]))
}
