//! <https://streams.spec.whatwg.org/#default-writer-class>

use std::cell::RefCell;

use engine::{New, Obj, Opt, Result, This, Thrown, Value, interface, native};

use super::{State, WritableStream};
use crate::{
    agent::spend,
    streams::TIME_PER_CHUNK,
    webidl::{Promised, Rejecting},
};

pub struct Writer {
    stream: RefCell<Option<Obj<WritableStream>>>,
    pub(super) ready: RefCell<Promised>,
    closed: RefCell<Promised>,
}

native!(Writer: WRITER, trace { stream, ready, closed });

fn released() -> Thrown {
    Thrown::type_error("This writable stream writer has been released")
}

impl Writer {
    pub fn acquire(stream: &Obj<WritableStream>) -> Result<Obj<Self>> {
        Self::set_up(stream, Obj::new)
    }

    /// <https://streams.spec.whatwg.org/#set-up-writable-stream-default-writer>
    fn set_up(
        stream: &Obj<WritableStream>,
        create: impl FnOnce(Self) -> Result<Obj<Self>>,
    ) -> Result<Obj<Self>> {
        let (ready, closed) = (Promised::new()?, Promised::new()?);
        let own = Some(stream.clone()).into();
        let writer =
            create(Self { stream: own, ready: ready.clone().into(), closed: closed.clone().into() })?;
        if stream.is_locked() {
            return Err(Thrown::type_error("Cannot create writer when WritableStream is locked"));
        }
        match stream.state.get() {
            State::Writable if stream.has_backpressure.get() && !stream.is_closing() => {}
            State::Writable | State::Closed => ready.resolve(),
            State::Erroring | State::Errored => ready.reject_quietly(&stream.stored_error()),
        }
        match stream.state.get() {
            State::Writable | State::Erroring => {}
            State::Closed => closed.resolve(),
            State::Errored => closed.reject_quietly(&stream.stored_error()),
        }
        stream.writer.replace(Some(writer.clone()));
        Ok(writer)
    }

    pub fn ready(&self) -> Promised {
        self.ready.borrow().clone()
    }

    pub fn closed(&self) -> Promised {
        self.closed.borrow().clone()
    }

    fn stream(&self) -> Result<Obj<WritableStream>> {
        self.stream.borrow().clone().ok_or_else(released)
    }

    /// What it throws stands for a rejected promise. <https://streams.spec.whatwg.org/#writable-stream-default-writer-write>
    pub fn write(&self, chunk: Value) -> Result<Value> {
        spend(TIME_PER_CHUNK);
        let stream = self.stream()?;
        let size = stream.queue.measure(&chunk).or_else(|Thrown(error)| stream.error(error).map(|()| 1.0))?;
        // The strategy's `size` may have released the writer.
        self.stream()?;
        match stream.state.get() {
            State::Writable if !stream.is_closing() => stream.write(chunk, size),
            State::Errored => Err(Thrown(stream.stored_error())),
            State::Erroring if !stream.is_closing() => Err(Thrown(stream.stored_error())),
            _ => Err(Thrown::type_error("Cannot write to a closing or closed writable stream")),
        }
    }

    /// <https://streams.spec.whatwg.org/#writable-stream-default-writer-release>
    pub fn release(&self) -> Result<()> {
        let Some(stream) = self.stream.take() else { return Ok(()) };
        let Thrown(error) = released();
        self.ready.replace(self.ready().or_new_rejected(&error)?);
        self.closed.replace(self.closed().or_new_rejected(&error)?);
        stream.writer.take();
        Ok(())
    }
}

interface!(pub WRITER: "WritableStreamDefaultWriter", |members| {
    members.constructor(|new: New<Writer>, stream: Obj<WritableStream>| Writer::set_up(&stream, |writer| new.create(writer)));
    members.getter("closed", Rejecting(|this: This<Writer>| this.closed().promise));
    members.getter("desiredSize", |this: This<Writer>| this.stream().map(|stream| stream.desired_size()));
    members.getter("ready", Rejecting(|this: This<Writer>| this.ready().promise));
    members.method("abort", Rejecting(|this: This<Writer>, Opt(reason): Opt<Value>| this.stream()?.abort(reason.unwrap_or_default())));
    members.method("close", Rejecting(|this: This<Writer>| this.stream()?.close()));
    members.method("releaseLock", |this: This<Writer>| this.release());
    members.method("write", Rejecting(|this: This<Writer>, Opt(chunk): Opt<Value>| this.write(chunk.unwrap_or_default())));
});
