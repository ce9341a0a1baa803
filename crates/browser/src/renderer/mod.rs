//! Inside a renderer process. Pages run one after another on a thread of their own, and the first thread watches.

pub mod memory;
#[cfg_attr(not(target_os = "linux"), path = "no_sandbox.rs")]
mod sandbox;

use std::{
    fs::File,
    io::{self, BufReader, BufWriter, Write},
    os::unix::net::{UnixDatagram, UnixStream},
    panic,
    sync::Arc,
    thread,
    time::Duration,
};

use bytes::Bytes;
use parking_lot::Mutex;
use protocol::{
    Answer, Ask, Clock, Diagnostic, DiagnosticKind, Embedder, Job, Limits, Part, Report, ToBrowser,
    modules::{Found, Query},
    tabs::{FromTab, ToTab},
};
use rustc_hash::FxHashMap;
use rustix::{
    event::{PollFd, PollFlags, poll},
    time::{ClockId, clock_gettime},
};
use url::Url;
use web::{PageThread, Tab};

use crate::{
    Routes,
    fork::{exit, load_time_zone},
    routes::Backend,
    verbose,
};

/// How often output is handed over and the page's health is checked.
const ROUND: Duration = Duration::from_millis(50);
/// The same while the page sleeps on the real clock.
const ASLEEP_ROUND: Duration = Duration::from_secs(1);
const CACHE_BYTES: usize = 64 << 20;

struct Connection {
    reader: BufReader<UnixStream>,
    writer: BufWriter<UnixStream>,
    /// On the real clock, a line is shown when it is printed.
    clock: Clock,
    /// Spares later runs the round trip, and shows them the same files. Only for constant answers.
    replies: FxHashMap<Url, Answer>,
    found: FxHashMap<Query, Found>,
    cached_bytes: usize,
}

struct Renderer {
    connection: Mutex<Connection>,
    running: Mutex<Option<(Arc<Tab>, Limits)>>,
    routes: Option<Routes>,
    backend: Mutex<Option<Backend>>,
}

/// With the browser gone, nobody is left to tell.
fn or_exit<T>(outcome: io::Result<T>) -> T {
    outcome.unwrap_or_else(|_| exit(0))
}

impl Embedder for Renderer {
    fn report(&self, report: Report) {
        let is_urgent = matches!(report, Report::Finished { .. } | Report::Test(_));
        self.send(&ToBrowser::Report(report), is_urgent);
    }

    fn tell_tabs(&self, message: FromTab) {
        let is_urgent = matches!(message, FromTab::Standing { .. });
        self.send(&ToBrowser::Tabs(message), is_urgent);
    }

    fn ask(&self, ask: Ask) -> Answer {
        if let Ask::Open { request, turn: Some(_), .. } = &ask
            && Routes::are_offered(request)
            && let Some(answer) = self.backend.lock().as_ref().and_then(|backend| backend.answer(request))
        {
            return answer.sent_by(protocol::Sender::Routes);
        }
        let Connection { reader, writer, replies, cached_bytes, .. } = &mut *self.connection.lock();
        let url = match &ask {
            Ask::Open { request, .. } if request.method == "GET" => Some(request.url.clone()),
            _ => None,
        };
        if let Some(answer) = url.as_ref().and_then(|url| replies.get(url)) {
            return answer.clone();
        }
        let is_answered = ask.is_answered();
        or_exit(protocol::send(writer, &ToBrowser::Ask(ask)).and_then(|()| writer.flush()));
        let answer: Answer = if is_answered { or_exit(protocol::receive(reader)) } else { Answer::default() };
        let is_whole = matches!(answer.parts.last(), Some((_, Part::End)));
        if let Some(url) = url.filter(|_| answer.is_constant && is_whole) {
            let size = |(_, part): &(_, Part)| if let Part::Chunk(chunk) = part { chunk.len() } else { 256 };
            *cached_bytes += url.as_str().len() + answer.parts.iter().map(size).sum::<usize>();
            if *cached_bytes <= CACHE_BYTES {
                replies.insert(url, answer.clone());
            }
        }
        answer
    }

    fn find(&self, query: Query) -> Found {
        let Connection { reader, writer, found, cached_bytes, .. } = &mut *self.connection.lock();
        if let Some(answer) = found.get(&query) {
            return answer.clone();
        }
        or_exit(protocol::send(writer, &ToBrowser::Query(query.clone())).and_then(|()| writer.flush()));
        let answer: Found = or_exit(protocol::receive(reader));
        *cached_bytes += query.size() + answer.size();
        if *cached_bytes <= CACHE_BYTES {
            found.insert(query, answer.clone());
        }
        answer
    }

    fn keep(&self, module: Url, compiled: Bytes) {
        let Connection { writer, found, cached_bytes, .. } = &mut *self.connection.lock();
        if let Some(Found::Module(file)) = found.get_mut(&Query::Module(module.clone())) {
            *cached_bytes += compiled.len();
            file.compiled = Some(compiled.clone());
        }
        or_exit(protocol::send(writer, &ToBrowser::Keep(module, compiled)));
    }
}

impl Renderer {
    fn run_jobs(self: Arc<Self>, link: Option<UnixStream>) {
        let mut reader = BufReader::new(or_exit(self.connection.lock().reader.get_ref().try_clone()));
        let mut code_cache = None;
        // The browser sends nothing else between two lists of jobs, so this reader takes no reply's bytes.
        while let Ok(jobs) = protocol::receive::<Vec<Job>>(&mut reader) {
            for job in jobs {
                memory::allow(job.limits);
                self.connection.lock().clock = job.clock;
                // Several tabs share their routes, which then have a renderer to themselves.
                let has_routes = job.tab == job.tabs.len();
                let routes = self.routes.as_ref().filter(|_| has_routes);
                *self.backend.lock() = routes.map(|routes| Backend::start(routes, &job, self.clone()));
                let (limits, tab) = (job.limits, Tab::new(job, self.clone(), code_cache.clone()));
                *self.running.lock() = Some((tab.clone(), limits));
                match &link {
                    None => tab.run(),
                    Some(link) if has_routes => {
                        self.follow(link, &tab);
                        self.report(Report::Finished { page_time_ms: 0.0, work: 0 });
                    }
                    Some(link) => thread::scope(|scope| {
                        let listener = thread::Builder::new().name("tabs".into());
                        or_exit(listener.spawn_scoped(scope, || self.follow(link, &tab)));
                        tab.run();
                    }),
                }
                self.backend.lock().take();
                // Most renderers have one job, which is spared the cost of filling it.
                code_cache.get_or_insert_default();
            }
        }
    }

    /// Does what the browser says of a run with several tabs, until it is over.
    fn follow(&self, mut link: &UnixStream, tab: &Tab) {
        loop {
            match or_exit(protocol::receive(&mut link)) {
                ToTab::Grant(until, notices) => tab.admit(until, &notices),
                ToTab::Route(request) => {
                    let answer = self.backend.lock().as_ref().and_then(|backend| backend.answer(&request));
                    self.send(&ToBrowser::Routed(answer), true);
                }
                ToTab::End => return tab.stop(),
            }
        }
    }

    /// On the real clock, all is urgent.
    fn send(&self, message: &ToBrowser, is_urgent: bool) {
        let Connection { writer, clock, .. } = &mut *self.connection.lock();
        or_exit(protocol::send(writer, message));
        if is_urgent || *clock == Clock::Real {
            or_exit(writer.flush());
        }
    }

    fn flush(&self) {
        or_exit(self.connection.lock().writer.flush());
    }

    fn give_up(&self, message: String, help: &str) -> ! {
        let diagnostic =
            Diagnostic { help: Some(help.into()), ..Diagnostic::new(DiagnosticKind::Limit, message) };
        self.report(Report::Diagnostic(diagnostic.into()));
        self.flush();
        exit(0)
    }

    fn check_health(&self, cpu_time: Duration) {
        let Some((tab, limits)) = self.running.lock().clone() else { return };
        if tab.is_hung(cpu_time) {
            let message = "a task was stopped: it was stuck inside a single built-in operation".into();
            self.give_up(message, "if it does end, allow it more with --task-limit DURATION");
        }
        let resident = sandbox::resident_bytes().unwrap_or(0);
        if resident > memory::ceiling(limits) {
            self.flush();
            exit(memory::EXHAUSTED);
        } else if resident > memory::stopping_point(limits) {
            tab.stop_for_memory();
        }
    }
}

/// Reads the little that pages need from files, and then gives up files for good.
fn confine() {
    load_time_zone();
    web::read_system_zone();
    let mechanisms = sandbox::enter();
    verbose::say(|| {
        let outcome = |is_refused| if is_refused { "refused" } else { "ALLOWED" };
        format!(
            "renderer {} is confined by {}; opening a file: {}; opening a socket: {}",
            std::process::id(),
            if mechanisms.is_empty() { "nothing".into() } else { mechanisms.join(" and ") },
            outcome(File::open("/dev/null").is_err()),
            outcome(UnixDatagram::unbound().is_err()),
        )
    });
}

/// The renderer ends when `alarm` has something to read, or when the browser closes the channel.
pub fn main(channel: UnixStream, link: Option<UnixStream>, alarm: &UnixStream, routes: Option<Routes>) -> ! {
    confine();
    let copy = || or_exit(channel.try_clone());
    let connection = Connection {
        reader: BufReader::new(copy()),
        writer: BufWriter::with_capacity(1 << 16, copy()),
        clock: Clock::Virtual,
        replies: FxHashMap::default(),
        found: FxHashMap::default(),
        cached_bytes: 0,
    };
    let renderer = Arc::new(Renderer {
        connection: Mutex::new(connection),
        running: Mutex::new(None),
        routes,
        backend: Mutex::new(None),
    });
    let exhausted = renderer.clone();
    // The thread that was refused memory may hold the lock itself.
    memory::prepare(move || {
        drop(exhausted.connection.try_lock().map(|mut connection| connection.writer.flush()))
    });
    let pages = panic::AssertUnwindSafe(renderer.clone());
    let run = move || exit(panic::catch_unwind(move || Arc::clone(&pages).run_jobs(link)).is_err().into());
    or_exit(PageThread::spawn("page", run));

    let (mut round, mut last_cpu_time) = (ROUND, Duration::ZERO);
    let mut endings = [PollFd::new(alarm, PollFlags::IN), PollFd::new(&channel, PollFlags::HUP)];
    while poll(&mut endings, round.try_into().ok().as_ref()).unwrap_or(0) == 0 {
        renderer.flush();
        let cpu_time = clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default();
        renderer.check_health(cpu_time);
        let is_asleep = cpu_time - std::mem::replace(&mut last_cpu_time, cpu_time) < ROUND / 50;
        round =
            if is_asleep && renderer.connection.lock().clock == Clock::Real { ASLEEP_ROUND } else { ROUND };
    }
    renderer.flush();
    exit(0)
}
