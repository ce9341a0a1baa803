//! Writes a run's reports as a file that [Perfetto](https://ui.perfetto.dev) opens, while they come.
//!
//! Each thread is a track, on which tasks hold their scripts, callbacks and microtasks. An arrow leads from the
//! moment at which something was asked for to where it ran. Requests, replies and input are in the process that
//! they pass through.
//!
//! The format is Perfetto's protobuf and not Chrome's JSON. It names a string once, keeps nanoseconds, and has no
//! closing bracket, so a file that is cut short still opens.

mod field;
mod packets;
mod protobuf;
mod reactions;
mod requests;
mod thread;
mod words;

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use event_loop::Time;
use protocol::{
    Report,
    trace::{THREADS_PER_TAB, tab_of},
};

use crate::thread::Thread;

const CHUNK_BYTES: usize = 1 << 16;

/// Takes the reports of one run that is traced at [`Level::Tasks`](protocol::trace::Level). It keeps the names of
/// places and the work that is pending, and nothing of what is over.
pub struct Exporter<W: Write> {
    out: W,
    tabs: u32,
    /// Whole packets that have not been written yet.
    chunk: Vec<u8>,
    threads: BTreeMap<u32, Thread>,
    /// A diagnostic does not name its thread, but comes straight after that thread's events.
    last_to_speak: u32,
    end: Time,
}

impl<W: Write> Exporter<W> {
    /// `tabs` is 0 unless there are several.
    pub fn new(out: W, tabs: usize) -> Self {
        Self {
            out,
            tabs: tabs as u32,
            chunk: Vec::new(),
            threads: BTreeMap::new(),
            last_to_speak: 0,
            end: Time::default(),
        }
    }

    pub fn report(&mut self, report: &Report) -> io::Result<()> {
        match report {
            Report::Trace(batch) => {
                self.last_to_speak = batch.thread;
                self.on_thread(batch.thread, |thread| thread.record(&batch.events));
            }
            Report::Console(line) => self.on_thread(line.mark.thread, |thread| thread.print(line)),
            Report::Diagnostic(diagnostic) => {
                let elsewhere = diagnostic
                    .tab
                    .map(|tab| (tab as u32).wrapping_sub(1))
                    .filter(|&tab| tab != tab_of(self.last_to_speak));
                let speaker = elsewhere.map_or(self.last_to_speak, |tab| tab.wrapping_mul(THREADS_PER_TAB));
                self.on_thread(speaker, |thread| thread.diagnose(diagnostic))
            }
            Report::Snapshot(_) | Report::Picture(_) | Report::Test(_) => {}
            Report::Finished { page_time_ms, .. } => self.end = Time((page_time_ms * 1e6) as u64),
        }
        if self.chunk.len() >= CHUNK_BYTES { self.write_chunk() } else { Ok(()) }
    }

    /// Ends whatever was under way, as after a run that was cut short.
    pub fn finish(mut self) -> io::Result<W> {
        let end = self.end;
        for id in self.threads.keys().copied().collect::<Vec<_>>() {
            self.on_thread(id, |thread| thread.finish(end));
        }
        self.write_chunk()?;
        self.out.flush().map(|()| self.out)
    }

    fn on_thread(&mut self, id: u32, act: impl FnOnce(&mut Thread)) {
        let thread = self.threads.entry(id).or_insert_with(|| Thread::new(id, self.tabs));
        act(thread);
        self.chunk.append(&mut thread.sequence.take_bytes());
    }

    fn write_chunk(&mut self) -> io::Result<()> {
        self.out.write_all(&self.chunk).map(|()| self.chunk.clear())
    }
}
