//! A renderer process. The page runs on a thread of its own, and the first thread watches over it.

use std::{
    io::{self, BufReader, BufWriter, Read, Write},
    os::unix::net::UnixStream,
    sync::Arc,
    thread,
    time::Duration,
};

use parking_lot::Mutex;
use protocol::{Clock, Diagnostic, DiagnosticKind, Embedder, Job, Reply, Report, Request, ToBrowser};
use rustix::time::{ClockId, clock_gettime};
use web::Tab;

use crate::fork::exit;

/// How often output is handed over and the page's health is checked.
const ROUND: Duration = Duration::from_millis(50);
/// The same while the page sleeps on the real clock.
const ASLEEP_ROUND: Duration = Duration::from_secs(1);
/// Memory outside the JavaScript heaps, such as nodes and queued tasks, has this much of the limit again.
const PROCESS_MEMORY_FACTOR: usize = 2;
const BASE_MEMORY: usize = 256 << 20;

struct Connection {
    reader: BufReader<UnixStream>,
    writer: BufWriter<UnixStream>,
}

struct Browser {
    connection: Mutex<Connection>,
    /// On the real clock, a line is shown when it is printed.
    is_buffered: bool,
}

/// With the browser gone, nobody is left to tell.
fn or_exit<T>(outcome: io::Result<T>) -> T {
    outcome.unwrap_or_else(|_| exit(1))
}

impl Embedder for Browser {
    fn report(&self, report: Report) {
        let is_last = matches!(report, Report::Finished { .. });
        let writer = &mut self.connection.lock().writer;
        or_exit(protocol::send(writer, &ToBrowser::Report(report)));
        if is_last || !self.is_buffered {
            or_exit(writer.flush());
        }
        // Debug builds go on to free the page, so that the engine checks for leaks.
        if is_last && !cfg!(debug_assertions) {
            exit(0);
        }
    }

    fn fetch(&self, request: Request) -> Reply {
        let Connection { reader, writer } = &mut *self.connection.lock();
        or_exit(
            protocol::send(writer, &ToBrowser::Fetch(request))
                .and_then(|()| writer.flush())
                .and_then(|()| protocol::receive(reader)),
        )
    }
}

impl Browser {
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
}

/// The renderer ends when anything comes on `lifeline`, or when the browser's end of it closes.
pub fn main(channel: UnixStream, mut lifeline: UnixStream) -> ! {
    let mut reader = BufReader::new(or_exit(channel.try_clone()));
    let job: Job = or_exit(protocol::receive(&mut reader));
    let connection = Mutex::new(Connection { reader, writer: BufWriter::with_capacity(1 << 16, channel) });
    let (limits, browser) =
        (job.limits, Arc::new(Browser { connection, is_buffered: job.clock == Clock::Virtual }));
    let tab = Tab::new(job, browser.clone());
    let page = tab.clone();
    let run = move || {
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| page.run()));
        exit(i32::from(outcome.is_err()))
    };
    or_exit(thread::Builder::new().name("page".into()).stack_size(web::STACK_SIZE).spawn(run));

    or_exit(lifeline.set_read_timeout(Some(ROUND)));
    let mut last_cpu_time = Duration::ZERO;
    while lifeline
        .read(&mut [0])
        .is_err_and(|error| matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted))
    {
        browser.flush();
        let cpu_time: Duration = clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default();
        let is_asleep =
            !browser.is_buffered && cpu_time - std::mem::replace(&mut last_cpu_time, cpu_time) < ROUND / 50;
        if tab.is_hung(cpu_time) {
            let message = "a task was stopped: it was stuck inside a single built-in operation".into();
            browser.give_up(message, "if it does end, allow it more with --task-limit DURATION");
        }
        if resident_bytes() > limits.memory_bytes() * PROCESS_MEMORY_FACTOR + BASE_MEMORY {
            tab.stop_for_memory();
        }
        if resident_bytes() > limits.memory_bytes() * (PROCESS_MEMORY_FACTOR + 1) + BASE_MEMORY {
            browser.give_up(
                format!("the page needs more than its {} MiB", limits.memory_mib),
                "allow it more with --memory-limit MIB",
            );
        }
        or_exit(lifeline.set_read_timeout(Some(if is_asleep { ASLEEP_ROUND } else { ROUND })));
    }
    browser.flush();
    exit(0)
}

fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}
