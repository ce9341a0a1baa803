//! Both kinds of reader. <https://streams.spec.whatwg.org/#generic-reader-mixin>

use std::{cell::RefCell, collections::VecDeque};

use engine::{
    Deferred, Dictionary, Enforced, Members, New, Obj, Opt, Result, This, Thrown, Trace, Tracer, Value,
    interface, native,
};

use super::{ReadableStream, State, byte_queue::Span};
use crate::{
    agent::spend,
    streams::TIME_PER_CHUNK,
    webidl::{Promised, Rejecting, iterator_result},
};

/// How a read ended.
#[derive(Clone)]
pub enum Read {
    Chunk(Value),
    /// With the buffer that the reader brought, if any.
    Done(Value),
    Error(Value),
}

impl Trace for Read {
    fn trace(&self, tracer: &Tracer) {
        let (Self::Chunk(value) | Self::Done(value) | Self::Error(value)) = self;
        value.trace(tracer);
    }
}

/// <https://streams.spec.whatwg.org/#read-request>
pub(super) trait ReadRequest: Trace {
    fn complete(&self, read: Read) -> Result<()>;
}

impl ReadRequest for Deferred {
    fn complete(&self, read: Read) -> Result<()> {
        self.settle(match read {
            Read::Chunk(chunk) => iterator_result(chunk, false),
            Read::Done(view) => iterator_result(view, true),
            Read::Error(error) => Err(Thrown(error)),
        });
        Ok(())
    }
}

/// A read of our own.
pub(super) struct Steps<D>(pub D, pub fn(&D, Read) -> Result<()>);

impl<D: Trace> Trace for Steps<D> {
    fn trace(&self, tracer: &Tracer) {
        self.0.trace(tracer);
    }
}

impl<D: Trace> ReadRequest for Steps<D> {
    fn complete(&self, read: Read) -> Result<()> {
        engine::check_stack()?;
        self.1(&self.0, read)
    }
}

pub struct Reader {
    pub(super) is_byob: bool,
    stream: RefCell<Option<Obj<ReadableStream>>>,
    closed: RefCell<Promised>,
    pub(super) requests: RefCell<VecDeque<Box<dyn ReadRequest>>>,
}

native!(Reader: DEFAULT_READER, trace { stream, closed, requests });

impl Reader {
    /// Locks the stream to a default reader.
    pub fn acquire(stream: &Obj<ReadableStream>) -> Result<Obj<Self>> {
        Self::set_up(stream, false, Obj::new)
    }

    pub(super) fn acquire_byob(stream: &Obj<ReadableStream>) -> Result<Obj<Self>> {
        Self::set_up(stream, true, |reader| Obj::with_interface(reader, &BYOB_READER))
    }

    /// <https://streams.spec.whatwg.org/#readable-stream-reader-generic-initialize>
    fn set_up(
        stream: &Obj<ReadableStream>,
        is_byob: bool,
        create: impl FnOnce(Self) -> Result<Obj<Self>>,
    ) -> Result<Obj<Self>> {
        let closed = Promised::new()?;
        let requests = RefCell::default();
        let reader =
            create(Self { is_byob, stream: Some(stream.clone()).into(), closed: closed.into(), requests })?;
        if stream.is_locked() {
            return Err(Thrown::type_error("The stream is already locked to a reader"));
        }
        if is_byob && stream.byte_controller().is_none() {
            return Err(Thrown::type_error("Cannot use a BYOB reader with a non-byte stream"));
        }
        match stream.state.get() {
            State::Readable => {}
            State::Closed => reader.closed().resolve(),
            State::Errored => reader.closed().reject_quietly(&stream.stored_error()),
        }
        stream.reader.replace(Some(reader.clone()));
        Ok(reader)
    }

    pub(in crate::streams) fn closed(&self) -> Promised {
        self.closed.borrow().clone()
    }

    pub(super) fn stream(&self) -> Result<Obj<ReadableStream>> {
        self.stream.borrow().clone().ok_or_else(released)
    }

    /// `steps` may run before this returns.
    pub fn read<D: Trace + 'static>(&self, data: D, steps: fn(&D, Read) -> Result<()>) -> Result<()> {
        spend(TIME_PER_CHUNK);
        self.stream()?.read(Box::new(Steps(data, steps)))
    }

    pub(super) fn complete_all(&self, read: impl Fn() -> Read) -> Result<()> {
        self.requests.take().into_iter().try_for_each(|request| request.complete(read()))
    }

    /// <https://streams.spec.whatwg.org/#abstract-opdef-readablestreamdefaultreaderrelease>
    pub(in crate::streams) fn release(&self) -> Result<()> {
        let Some(stream) = self.stream.take() else { return Ok(()) };
        let Thrown(error) = released();
        self.closed.replace(self.closed().or_new_rejected(&error)?);
        stream.byte_controller().inspect(|controller| controller.on_reader_released());
        stream.reader.take();
        self.complete_all(|| Read::Error(error.clone()))
    }

    fn check_kind(&self, is_byob: bool) -> Result<&Self> {
        if self.is_byob == is_byob { Ok(self) } else { Err(Thrown::type_error("Illegal invocation")) }
    }
}

fn released() -> Thrown {
    Thrown::type_error("This readable stream reader has been released")
}

fn promise_of(read: impl FnOnce(Box<dyn ReadRequest>) -> Result<()>) -> Result<Value> {
    spend(TIME_PER_CHUNK);
    let (promise, deferred) = Deferred::promise()?;
    read(Box::new(deferred)).map(|()| promise)
}

/// <https://streams.spec.whatwg.org/#byob-reader-read>
fn read_into(this: This<Reader>, view: Value, options: Dictionary) -> Result<Value> {
    let Enforced(minimum) = options.get("min")?.unwrap_or(Enforced(1));
    let span: Span = view.to()?;
    if span.length == 0 || minimum == 0 {
        return Err(Thrown::type_error("The view and the minimum to read must not be empty"));
    }
    if minimum > (span.length / span.element_size()).into() {
        return Err(Thrown::range_error("The minimum to read is larger than the view"));
    }
    let stream = this.check_kind(true)?.stream()?;
    let controller = stream.byte_controller().ok_or_else(released)?;
    promise_of(|request| controller.read_into(&span, minimum as u32, request))
}

fn define_common(members: &mut Members, is_byob: bool) {
    members.constructor(move |new: New<Reader>, stream: Obj<ReadableStream>| {
        Reader::set_up(&stream, is_byob, |reader| new.create(reader))
    });
    members.getter(
        "closed",
        Rejecting(move |this: This<Reader>| Ok(this.check_kind(is_byob)?.closed().promise)),
    );
    members.method(
        "cancel",
        Rejecting(move |this: This<Reader>, Opt(reason): Opt<Value>| {
            this.check_kind(is_byob)?.stream()?.cancel(reason.unwrap_or_default())
        }),
    );
    members.method("releaseLock", move |this: This<Reader>| this.check_kind(is_byob)?.release());
}

interface!(pub DEFAULT_READER: "ReadableStreamDefaultReader", |members| {
    define_common(members, false);
    members.method("read", Rejecting(|this: This<Reader>| {
        promise_of(|request| this.check_kind(false)?.stream()?.read(request))
    }));
});

interface!(pub BYOB_READER: "ReadableStreamBYOBReader", |members| {
    define_common(members, true);
    members.method("read", Rejecting(read_into));
});
