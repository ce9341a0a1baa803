//! A readable stream's state, and what its two kinds of controller have in common.
//! <https://streams.spec.whatwg.org/#rs-abstract-ops>

use std::cell::{Cell, OnceCell, RefCell};

use engine::{Obj, Result, Thrown, Trace, Tracer, Value, native};

use super::{
    READABLE_STREAM, Read, Reader, byte_controller::ByteController, default_controller::DefaultController,
    reader::ReadRequest,
};
use crate::{
    agent::spend,
    html::scripting::Callback,
    streams::{Algorithm, TIME_PER_CHUNK, TIME_PER_STREAM},
    webidl::{rejected, resolved},
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Readable,
    Closed,
    Errored,
}

pub(super) enum Controller {
    Default(Obj<DefaultController>),
    Bytes(Obj<ByteController>),
}

impl Controller {
    pub fn as_value(&self) -> &Value {
        match self {
            Self::Default(controller) => controller.as_value(),
            Self::Bytes(controller) => controller.as_value(),
        }
    }
}

impl Trace for Controller {
    fn trace(&self, tracer: &Tracer) {
        self.as_value().trace(tracer);
    }
}

#[derive(Default)]
pub struct ReadableStream {
    pub state: Cell<State>,
    pub is_disturbed: Cell<bool>,
    stored_error: RefCell<Value>,
    pub(super) reader: RefCell<Option<Obj<Reader>>>,
    controller: OnceCell<Controller>,
    pull: RefCell<Algorithm>,
    cancel: RefCell<Algorithm>,
    high_water_mark: f64,
    is_started: Cell<bool>,
    is_pulling: Cell<bool>,
    pulls_again: Cell<bool>,
    pub(super) is_close_requested: Cell<bool>,
}

native!(ReadableStream: READABLE_STREAM, trace { stored_error, reader, controller, pull, cancel });

impl ReadableStream {
    /// It needs a controller next, and does not pull until it is started.
    pub(in crate::streams) fn new(pull: Algorithm, cancel: Algorithm, high_water_mark: f64) -> Self {
        spend(TIME_PER_STREAM);
        Self { pull: pull.into(), cancel: cancel.into(), high_water_mark, ..Self::default() }
    }

    pub(in crate::streams) fn with_default_controller(
        this: Obj<Self>,
        size: Option<Callback>,
    ) -> Result<Obj<Self>> {
        _ = this.controller.set(Controller::Default(DefaultController::create(this.clone(), size)?));
        Ok(this)
    }

    pub(super) fn with_byte_controller(this: Obj<Self>, chunk_size: Option<u64>) -> Result<Obj<Self>> {
        _ = this.controller.set(Controller::Bytes(ByteController::create(this.clone(), chunk_size)?));
        Ok(this)
    }

    /// A byte stream that waits for [`ReadableStream::start`]. <https://streams.spec.whatwg.org/#abstract-opdef-createreadablebytestream>
    pub fn of_bytes(pull: Algorithm, cancel: Algorithm) -> Result<Obj<Self>> {
        Self::with_byte_controller(Obj::new(Self::new(pull, cancel, 0.0))?, None)
    }

    pub(super) fn controller(&self) -> &Controller {
        self.controller.get().expect("a stream gets its controller before anything sees it")
    }

    pub(super) fn byte_controller(&self) -> Option<&Obj<ByteController>> {
        match self.controller() {
            Controller::Bytes(controller) => Some(controller),
            Controller::Default(_) => None,
        }
    }

    pub(super) fn handle(&self) -> Obj<Self> {
        match self.controller() {
            Controller::Default(controller) => controller.stream.clone(),
            Controller::Bytes(controller) => controller.stream.clone(),
        }
    }

    pub(in crate::streams) fn start_after(&self, promise: &Value) -> Result<()> {
        let started = |this: &Obj<Self>, outcome: Result<Value>| match outcome {
            Ok(_) => this.start(),
            Err(Thrown(error)) => this.error(error),
        };
        promise.react(self.handle(), started).map(drop)
    }

    pub fn start(&self) -> Result<()> {
        self.is_started.set(true);
        self.pull_if_needed()
    }

    pub fn is_locked(&self) -> bool {
        self.reader.borrow().is_some()
    }

    pub fn is_readable(&self) -> bool {
        self.state.get() == State::Readable
    }

    pub fn stored_error(&self) -> Value {
        self.stored_error.borrow().clone()
    }

    pub(in crate::streams) fn can_close_or_enqueue(&self) -> bool {
        self.is_readable() && !self.is_close_requested.get()
    }

    /// For a controller's `close` and `enqueue`.
    pub(in crate::streams) fn check_is_open(&self, action: &str) -> Result<()> {
        let state = match self.state.get() {
            State::Errored => "an errored readable stream",
            State::Closed => "a closed readable stream",
            _ if self.is_close_requested.get() => "a readable stream that has been requested to be closed",
            State::Readable => return Ok(()),
        };
        Err(Thrown::type_error(format!("Cannot {action} {state}")))
    }

    pub(in crate::streams) fn desired_size(&self) -> Option<f64> {
        match (self.state.get(), self.controller()) {
            (State::Errored, _) => None,
            (State::Closed, _) => Some(0.0),
            (_, Controller::Default(controller)) => Some(self.high_water_mark - controller.queue.total()),
            (_, Controller::Bytes(controller)) => {
                Some(self.high_water_mark - controller.queue.total() as f64)
            }
        }
    }

    pub(super) fn reader(&self) -> Option<Obj<Reader>> {
        self.reader.borrow().clone()
    }

    /// The reader, if it has a read outstanding.
    pub(super) fn waiting_reader(&self) -> Option<Obj<Reader>> {
        self.reader().filter(|reader| !reader.requests.borrow().is_empty())
    }

    /// <https://streams.spec.whatwg.org/#readable-stream-default-controller-should-call-pull>
    pub(in crate::streams) fn should_pull(&self) -> bool {
        self.can_close_or_enqueue()
            && self.is_started.get()
            && (self.waiting_reader().is_some() || self.desired_size() > Some(0.0))
    }

    /// <https://streams.spec.whatwg.org/#readable-stream-default-controller-call-pull-if-needed>
    pub(super) fn pull_if_needed(&self) -> Result<()> {
        if !self.should_pull() {
            return Ok(());
        }
        if self.is_pulling.replace(true) {
            self.pulls_again.set(true);
            return Ok(());
        }
        let pulled = |this: &Obj<Self>, outcome: Result<Value>| match outcome {
            Ok(_) => {
                this.is_pulling.set(false);
                if this.pulls_again.take() { this.pull_if_needed() } else { Ok(()) }
            }
            Err(Thrown(error)) => this.error(error),
        };
        let pull = self.pull.borrow().clone();
        pull.run(&[self.controller().as_value().clone()])?.react(self.handle(), pulled).map(drop)
    }

    /// A byte stream takes a view, and detaches it. Does nothing if the stream is closing or has ended.
    pub fn enqueue(&self, chunk: Value) -> Result<()> {
        spend(TIME_PER_CHUNK);
        match self.controller() {
            _ if !self.can_close_or_enqueue() => return Ok(()),
            Controller::Default(controller) => controller.enqueue(chunk)?,
            Controller::Bytes(controller) => controller.enqueue(&chunk)?,
        }
        self.pull_if_needed()
    }

    /// For a byte source of ours. Returns how many bytes it took: fewer than all if a reader brought a small buffer.
    /// <https://streams.spec.whatwg.org/#readablestream-pull-from-bytes>
    pub fn fill_from(&self, bytes: &[u8]) -> Result<usize> {
        let Some((controller, target)) =
            self.byte_controller().and_then(|bytes| Some((bytes, bytes.first()?)))
        else {
            return self.enqueue(Value::new_uint8_array(bytes)?).map(|()| bytes.len());
        };
        let count = bytes.len().min(target.unfilled().length as usize);
        target.unfilled().view()?.write_bytes(&bytes[..count]);
        controller.respond(count as u64).map(|()| count)
    }

    /// Closes once the queue has been read.
    pub(in crate::streams) fn request_close(&self) -> Result<()> {
        let is_drained = match self.controller() {
            _ if !self.can_close_or_enqueue() => return Ok(()),
            Controller::Default(controller) => controller.queue.is_empty(),
            Controller::Bytes(controller) => controller.check_can_close()?,
        };
        self.is_close_requested.set(true);
        if is_drained { self.close_now() } else { Ok(()) }
    }

    /// For a source of ours, which also has to hand back the buffers of waiting reads.
    /// <https://streams.spec.whatwg.org/#readablestream-close>
    pub fn close(&self) -> Result<()> {
        self.request_close()?;
        match self.byte_controller() {
            Some(controller) if self.state.get() == State::Closed => controller.respond(0),
            _ => Ok(()),
        }
    }

    pub(super) fn on_dequeued(&self, is_drained: bool) -> Result<()> {
        if is_drained && self.is_close_requested.get() { self.close_now() } else { self.pull_if_needed() }
    }

    /// <https://streams.spec.whatwg.org/#readable-stream-close>
    fn close_now(&self) -> Result<()> {
        self.clear_algorithms();
        self.state.set(State::Closed);
        let Some(reader) = self.reader() else { return Ok(()) };
        reader.closed().resolve();
        if reader.is_byob { Ok(()) } else { reader.complete_all(|| Read::Done(Value::UNDEFINED)) }
    }

    /// Does nothing if the stream has ended. <https://streams.spec.whatwg.org/#readable-stream-error>
    pub fn error(&self, error: Value) -> Result<()> {
        if !self.is_readable() {
            return Ok(());
        }
        self.clear_queue();
        self.clear_algorithms();
        self.state.set(State::Errored);
        self.stored_error.replace(error.clone());
        let Some(reader) = self.reader() else { return Ok(()) };
        reader.closed().reject_quietly(&error);
        reader.complete_all(|| Read::Error(error.clone()))
    }

    /// Errors the stream, and throws the same error.
    pub(super) fn fail<T>(&self, thrown: Thrown) -> Result<T> {
        self.error(thrown.0.clone()).and(Err(thrown))
    }

    /// <https://streams.spec.whatwg.org/#readable-stream-cancel>
    pub fn cancel(&self, reason: Value) -> Result<Value> {
        self.is_disturbed.set(true);
        match self.state.get() {
            State::Closed => return resolved(),
            State::Errored => return rejected(Thrown(self.stored_error())),
            State::Readable => {}
        }
        let cancel = self.cancel.take();
        self.close_now()?;
        self.reader().map_or(Ok(()), |reader| reader.complete_all(|| Read::Done(Value::UNDEFINED)))?;
        self.clear_queue();
        cancel.run(&[reason])?.react((), |_, outcome| outcome.map(drop))
    }

    /// <https://streams.spec.whatwg.org/#readable-stream-default-reader-read>
    pub(super) fn read(&self, request: Box<dyn ReadRequest>) -> Result<()> {
        self.is_disturbed.set(true);
        match (self.state.get(), self.controller()) {
            (State::Closed, _) => request.complete(Read::Done(Value::UNDEFINED)),
            (State::Errored, _) => request.complete(Read::Error(self.stored_error())),
            (_, Controller::Default(controller)) => controller.read(request),
            (_, Controller::Bytes(controller)) => controller.read(request),
        }
    }

    pub(super) fn add_request(&self, request: Box<dyn ReadRequest>) {
        if let Some(reader) = self.reader() {
            reader.requests.borrow_mut().push_back(request);
        }
    }

    /// Completes the oldest outstanding read.
    pub(super) fn fulfill(&self, read: Read) -> Result<()> {
        let request = self.reader().and_then(|reader| reader.requests.borrow_mut().pop_front());
        request.map_or(Ok(()), |request| request.complete(read))
    }

    fn clear_queue(&self) {
        match self.controller() {
            Controller::Default(controller) => controller.queue.reset(),
            Controller::Bytes(controller) => controller.reset(),
        }
    }

    fn clear_algorithms(&self) {
        self.pull.take();
        self.cancel.take();
    }
}
