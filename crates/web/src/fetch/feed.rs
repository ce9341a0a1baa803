//! The bytes of a body, from their arrival until the page reads them. A `ReadableStream` is made only if the page
//! asks for one.

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::VecDeque,
};

use bytes::{Buf, Bytes};
use engine::{Native, Obj, Result, Thrown, Value};
use event_loop::TaskSource;

use super::api::consume::Consumer;
use crate::{
    agent::{Task, agent},
    file_api::READ_LATENCY,
    html::GlobalScope,
    streams::{Algorithm, ReadableStream, Reader},
    webidl::next_tick,
};

/// The feeds that one reply fills: its response's, and those of the clones.
#[derive(Default)]
pub(super) struct Download(RefCell<Vec<Obj<Feed>>>);

engine::trace!(Download { 0: feeds });

impl Native for Download {
    engine::parts!();
}

impl Download {
    /// The first feed.
    pub fn open(this: &Obj<Self>) -> Result<Obj<Feed>> {
        // Its stream would have started before the page saw the response.
        Feed::create(Feed { download: Some(this.clone()), is_started: true.into(), ..Feed::default() })
    }

    fn update(&self, change: impl Fn(&Feed)) -> Result<()> {
        self.0.borrow_mut().retain(|feed| !feed.is_dropped.get());
        let feeds = self.0.borrow().clone();
        feeds.iter().try_for_each(|feed| {
            change(feed);
            feed.deliver()
        })
    }

    pub fn push(&self, chunk: &Bytes) -> Result<()> {
        self.update(|feed| feed.chunks.borrow_mut().push_back(chunk.clone()))
    }

    pub fn finish(&self) -> Result<()> {
        self.update(|feed| feed.is_complete.set(true))
    }

    /// Also fails what has arrived but has not been read.
    pub fn fail(&self, error: &Value) -> Result<()> {
        self.update(|feed| _ = feed.error.set(error.clone()))
    }
}

#[derive(Default)]
pub struct Feed {
    chunks: RefCell<VecDeque<Bytes>>,
    is_complete: Cell<bool>,
    error: OnceCell<Value>,
    download: Option<Obj<Download>>,
    /// The bytes are a blob's, and take a while to come once they are asked for.
    is_in_blob: Cell<bool>,
    stream: OnceCell<Obj<ReadableStream>>,
    /// The microtask in which the stream starts has passed, whether or not there is a stream.
    is_started: Cell<bool>,
    is_pulled: Cell<bool>,
    consumer: OnceCell<Consumer>,
    /// The bytes have gone elsewhere than to the stream.
    is_taken: Cell<bool>,
    /// No more bytes are wanted.
    is_dropped: Cell<bool>,
}

engine::trace!(Feed { error, download, stream, consumer });

impl Native for Feed {
    engine::parts!();
}

impl Feed {
    pub fn of(bytes: Bytes, is_in_blob: bool) -> Result<Obj<Self>> {
        let chunks = VecDeque::from_iter(Some(bytes).filter(|bytes| !bytes.is_empty())).into();
        Self::create(Self {
            chunks,
            is_complete: (!is_in_blob).into(),
            is_in_blob: is_in_blob.into(),
            ..Self::default()
        })
    }

    fn create(feed: Self) -> Result<Obj<Self>> {
        let feed = Obj::with_prototype(feed, &Value::NULL)?;
        feed.download.iter().for_each(|download| download.0.borrow_mut().push(feed.clone()));
        if !feed.is_started.get() {
            next_tick(feed.clone(), |feed| {
                feed.is_started.set(true);
                feed.stream.get().map_or(Ok(()), |stream| stream.start())
            })?;
        }
        Ok(feed)
    }

    /// Another feed of the same bytes. Chromium shares bytes that the page made by putting them in a blob.
    pub(super) fn copy(&self, is_shared: bool) -> Result<Obj<Self>> {
        let is_in_blob = self.is_in_blob.get() || is_shared && self.download.is_none();
        Self::create(Self {
            chunks: self.chunks.clone(),
            is_complete: (self.is_complete.get() && !is_in_blob).into(),
            error: self.error.clone(),
            download: self.download.clone(),
            is_in_blob: is_in_blob.into(),
            ..Self::default()
        })
    }

    pub(super) fn is_used(&self) -> bool {
        self.is_taken.get() || self.stream.get().is_some_and(|stream| stream.is_disturbed.get())
    }

    pub(super) fn is_locked(&self) -> bool {
        self.is_taken.get() || self.stream.get().is_some_and(|stream| stream.is_locked())
    }

    pub fn stream(this: &Obj<Self>) -> Result<Obj<ReadableStream>> {
        if let Some(stream) = this.stream.get() {
            return Ok(stream.clone());
        }
        let pull = Algorithm::native(this.clone(), |this, _| {
            this.is_pulled.set(true);
            Self::demand(this)
        })?;
        let cancel = Algorithm::native(this.clone(), |this, _| this.drop_bytes())?;
        let stream = ReadableStream::of_bytes(pull, cancel)?;
        _ = this.stream.set(stream.clone());
        if this.is_started.get() {
            stream.start()?;
        }
        if this.is_taken.get() {
            this.take()?
        } else {
            this.deliver()?
        }
        Ok(stream)
    }

    fn take(&self) -> Result<()> {
        self.is_taken.set(true);
        let Some(stream) = self.stream.get() else { return Ok(()) };
        stream.close()?;
        stream.is_disturbed.set(true);
        Reader::acquire(stream).map(drop)
    }

    fn drop_bytes(&self) {
        self.is_dropped.set(true);
        self.chunks.take();
    }

    /// Uses the feed up, and returns the bytes that have come so far.
    pub(super) fn drain(&self) -> Result<Bytes> {
        let bytes = self.take_chunks();
        self.discard().map(|()| bytes)
    }

    pub(super) fn discard(&self) -> Result<()> {
        self.drop_bytes();
        self.take()
    }

    fn take_chunks(&self) -> Bytes {
        match &Vec::from(self.chunks.take())[..] {
            [only] => only.clone(),
            chunks => chunks.concat().into(),
        }
    }

    pub(super) fn consume(this: &Obj<Self>, consumer: Consumer) -> Result<()> {
        this.error.get().map_or(Ok(()), |error| Err(Thrown(error.clone())))?;
        // Bytes that are in a blob already need not be fetched to make one.
        if consumer.makes_blob() && this.is_in_blob.take() {
            this.is_complete.set(true);
        }
        _ = this.consumer.set(consumer);
        this.take()?;
        Self::demand(this)
    }

    fn demand(this: &Obj<Self>) -> Result<()> {
        if !this.is_in_blob.take() {
            return this.deliver();
        }
        let (feed, chunks) = (this.clone(), this.chunks.take());
        let task = Task::new(&GlobalScope::current(), "blob read", move || {
            feed.chunks.replace(chunks);
            feed.is_complete.set(true);
            feed.deliver()
        });
        task.arrive_after(READ_LATENCY, agent().tab.new_id(), TaskSource::FileReading);
        Ok(())
    }

    /// Passes on whatever is both there and wanted.
    fn deliver(&self) -> Result<()> {
        match (self.consumer.get(), self.stream.get(), self.error.get()) {
            (Some(consumer), _, Some(error)) => consumer.reject_now(error),
            (Some(consumer), _, None) if self.is_complete.get() => {
                consumer.finish(Some(self.take_chunks()), self.download.is_some());
            }
            (None, Some(stream), Some(error)) => return stream.error(error.clone()),
            (None, Some(stream), None) => return self.deliver_to(stream),
            _ => {}
        }
        Ok(())
    }

    fn deliver_to(&self, stream: &ReadableStream) -> Result<()> {
        if !self.is_pulled.get() {
            return Ok(());
        }
        let chunk = self.chunks.borrow_mut().pop_front();
        if let Some(mut chunk) = chunk {
            self.is_pulled.set(false);
            chunk.advance(stream.fill_from(&chunk)?);
            if !chunk.is_empty() {
                self.chunks.borrow_mut().push_front(chunk);
            }
            // Chromium finds the end of a download only when it looks for more.
            if self.download.is_some() {
                return Ok(());
            }
        }
        if self.is_complete.get() && self.chunks.borrow().is_empty() { stream.close() } else { Ok(()) }
    }
}
