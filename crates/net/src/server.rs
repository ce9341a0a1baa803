//! The network process: one thread answers the browser, and each exchange has another.

use std::{
    collections::HashMap,
    error::Error,
    io::{Read, Write},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

use protocol::{Answer, Ask, Part, Request};

use crate::{http, socket};

pub const LARGEST_BODY: usize = 256 << 20;
/// A server is not read further while this many parts wait for the page.
const BACKLOG: usize = 256;
/// How long sockets get at the end to send what the page has given them.
const FAREWELL: Duration = Duration::from_millis(500);

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct Exchange {
    incoming: Receiver<Part>,
    outgoing: Sender<Part>,
}

impl Exchange {
    /// A socket's thread holds a copy of `alive` until it ends.
    fn start(request: Request, alive: &Sender<()>) -> Self {
        let ((parts, incoming), (outgoing, to_send)) = (mpsc::sync_channel(BACKLOG), mpsc::channel());
        let alive = matches!(request.url.scheme(), "ws" | "wss").then(|| alive.clone());
        // If there is no thread to be had, the channel closes and the exchange fails.
        let _ = thread::Builder::new().spawn(move || {
            let outcome = match &alive {
                Some(_) => socket::exchange(request, &parts, &to_send),
                None => http::exchange(request, &parts),
            };
            outcome.err().map(|error| parts.send(Part::failed(error)))
        });
        Self { incoming, outgoing }
    }

    fn next(&self, wait: Duration) -> Option<Part> {
        match self.incoming.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => Some(Part::failed("the connection was lost")),
            part => part.ok(),
        }
    }

    /// What comes within `wait`. It returns sooner at the end of the reply, or at the head of a stream.
    fn collect(&self, wait: Duration) -> Vec<Part> {
        let (started, mut parts) = (Instant::now(), Vec::new());
        while let Some(part) = self.next(wait.saturating_sub(started.elapsed())) {
            let is_enough = part.is_last() || matches!(&part, Part::Head(head) if head.opens_a_stream());
            parts.push(part);
            if is_enough || parts.len() >= BACKLOG && started.elapsed() > wait {
                break;
            }
        }
        parts
    }
}

/// Where chunks were cut depends on timing, so the page must not see it.
fn join_chunks(parts: Vec<Part>) -> Vec<Part> {
    let runs = parts.chunk_by(|a, b| matches!((a, b), (Part::Chunk(_), Part::Chunk(_))));
    let join = |run: &[Part]| match run {
        [part] => part.clone(),
        _ => {
            let chunks = run.iter().map(|part| if let Part::Chunk(chunk) = part { &chunk[..] } else { &[] });
            Part::Chunk(chunks.collect::<Vec<_>>().concat().into())
        }
    };
    runs.map(join).collect()
}

/// Answers [`Ask`]s until the channel closes.
pub fn serve(mut channel: impl Read + Write) {
    let (mut exchanges, mut opened, (alive, all_ended)) = (HashMap::new(), 0, mpsc::channel());
    while let Ok(ask) = protocol::receive(&mut channel) {
        let started = Instant::now();
        let (id, parts) = match ask {
            Ask::Open { request, wait, .. } => {
                opened += 1;
                (opened, exchanges.entry(opened).or_insert(Exchange::start(request, &alive)).collect(wait))
            }
            Ask::Poll { id, wait, .. } => {
                (id, exchanges.get(&id).map(|open| open.collect(wait)).unwrap_or_default())
            }
            Ask::Send { id, part, .. } => {
                exchanges.get(&id).map(|open| open.outgoing.send(part));
                continue;
            }
            Ask::Close { id } => {
                exchanges.remove(&id);
                continue;
            }
            Ask::Font(_) => (0, Vec::new()),
        };
        if parts.last().is_some_and(Part::is_last) {
            exchanges.remove(&id);
        }
        let (live, waited) = (exchanges.contains_key(&id).then_some(id), started.elapsed());
        if protocol::send(&mut channel, &Answer { live, waited, ..Answer::at_once(join_chunks(parts)) })
            .is_err()
        {
            break;
        }
    }
    drop((exchanges, alive));
    let _ = all_ended.recv_timeout(FAREWELL);
}
