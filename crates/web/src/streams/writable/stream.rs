//! A writable stream's state machine, with its controller's. <https://streams.spec.whatwg.org/#ws-abstract-ops>

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::VecDeque,
};

use engine::{Deferred, Obj, Result, Thrown, Value, native};

use super::{WRITABLE_STREAM, Writer, interface::WritableController};
use crate::{
    agent::spend,
    dom::abort::AbortSignal,
    streams::{
        Algorithm, TIME_PER_STREAM,
        strategy::{SizedQueue, Strategy},
    },
    webidl::{Promised, resolved},
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Writable,
    Erroring,
    Errored,
    Closed,
}

#[derive(Clone, Default)]
pub struct Sink {
    pub write: Algorithm,
    pub close: Algorithm,
    pub abort: Algorithm,
}

engine::trace!(Sink { write, close, abort });

/// <https://streams.spec.whatwg.org/#pending-abort-request>
struct AbortRequest {
    done: Promised,
    /// `None` if the stream was already erroring.
    reason: Option<Value>,
}

engine::trace!(AbortRequest { done, reason });

#[derive(Default)]
pub struct WritableStream {
    pub state: Cell<State>,
    stored_error: RefCell<Value>,
    pub(super) writer: RefCell<Option<Obj<Writer>>>,
    controller: OnceCell<Obj<WritableController>>,
    sink: RefCell<Sink>,
    pub(super) queue: SizedQueue,
    high_water_mark: f64,
    is_started: Cell<bool>,
    pub(super) has_backpressure: Cell<bool>,
    writes: RefCell<VecDeque<Deferred>>,
    close_request: RefCell<Option<Deferred>>,
    abort_request: RefCell<Option<AbortRequest>>,
    /// The sink is busy with a write, or with closing.
    is_in_flight: Cell<bool>,
    is_closing: Cell<bool>,
}

native!(WritableStream: WRITABLE_STREAM, trace {
    stored_error, writer, controller, sink, queue, writes, close_request, abort_request,
});

impl WritableStream {
    /// It does not write until it is started.
    pub(in crate::streams) fn set_up(
        sink: Sink,
        strategy: Strategy,
        create: impl FnOnce(Self) -> Result<Obj<Self>>,
    ) -> Result<Obj<Self>> {
        spend(TIME_PER_STREAM);
        let high_water_mark = strategy.high_water_mark(1.0)?;
        let queue = SizedQueue::new(strategy.size);
        let stream = create(Self { sink: sink.into(), queue, high_water_mark, ..Self::default() })?;
        stream.has_backpressure.set(high_water_mark <= 0.0);
        let signal = Obj::new(AbortSignal::default())?;
        _ = stream.controller.set(Obj::new(WritableController { stream: stream.clone(), signal })?);
        Ok(stream)
    }

    pub(super) fn controller(&self) -> &Obj<WritableController> {
        self.controller.get().expect("a stream gets its controller before anything sees it")
    }

    pub(in crate::streams) fn start_after(&self, promise: &Value) -> Result<()> {
        let started = promise.react(self.controller().stream.clone(), |this, outcome| {
            this.is_started.set(true);
            outcome.map_or_else(|Thrown(error)| this.deal_with_rejection(error), |_| this.advance())
        });
        started.map(drop)
    }

    pub fn is_locked(&self) -> bool {
        self.writer.borrow().is_some()
    }

    pub fn is_writable(&self) -> bool {
        self.state.get() == State::Writable
    }

    fn has_ended(&self) -> bool {
        matches!(self.state.get(), State::Closed | State::Errored)
    }

    pub fn stored_error(&self) -> Value {
        self.stored_error.borrow().clone()
    }

    /// <https://streams.spec.whatwg.org/#writable-stream-close-queued-or-in-flight>
    pub fn is_closing(&self) -> bool {
        self.is_closing.get()
    }

    pub fn desired_size(&self) -> Option<f64> {
        match self.state.get() {
            State::Erroring | State::Errored => None,
            State::Closed => Some(0.0),
            State::Writable => Some(self.high_water_mark - self.queue.total()),
        }
    }

    fn writer(&self) -> Option<Obj<Writer>> {
        self.writer.borrow().clone()
    }

    /// <https://streams.spec.whatwg.org/#writable-stream-abort>
    pub fn abort(&self, reason: Value) -> Result<Value> {
        if !self.has_ended() {
            AbortSignal::signal_abort(
                &self.controller().signal,
                Some(reason.clone()).filter(|r| !r.is_undefined()),
            )?;
        }
        // A listener of the signal may have changed the state.
        if self.has_ended() {
            return resolved();
        }
        if let Some(request) = &*self.abort_request.borrow() {
            return Ok(request.done.promise.clone());
        }
        let (done, first_reason) = (Promised::new()?, self.is_writable().then(|| reason.clone()));
        self.abort_request.replace(Some(AbortRequest { done: done.clone(), reason: first_reason }));
        self.error(reason).map(|()| done.promise)
    }

    /// <https://streams.spec.whatwg.org/#writable-stream-close>
    pub fn close(&self) -> Result<Value> {
        if self.has_ended() || self.is_closing.replace(true) {
            return Err(Thrown::type_error(
                "Cannot close a writable stream that is closing, closed or errored",
            ));
        }
        let (promise, deferred) = Deferred::promise()?;
        self.close_request.replace(Some(deferred));
        if let Some(writer) = self.writer().filter(|_| self.has_backpressure.get() && self.is_writable()) {
            writer.ready().resolve();
        }
        self.advance().map(|()| promise)
    }

    /// <https://streams.spec.whatwg.org/#writable-stream-default-controller-write>
    pub(super) fn write(&self, chunk: Value, size: f64) -> Result<Value> {
        let (promise, deferred) = Deferred::promise()?;
        self.writes.borrow_mut().push_back(deferred);
        match self.queue.push(chunk, size) {
            Ok(()) => self.update_backpressure().and_then(|()| self.advance())?,
            Err(Thrown(error)) => self.error(error)?,
        }
        Ok(promise)
    }

    /// <https://streams.spec.whatwg.org/#writable-stream-update-backpressure>
    fn update_backpressure(&self) -> Result<()> {
        if self.is_closing() || !self.is_writable() {
            return Ok(());
        }
        let backpressure = self.desired_size() <= Some(0.0);
        match self.writer().filter(|_| self.has_backpressure.get() != backpressure) {
            Some(writer) if backpressure => drop(writer.ready.replace(Promised::new()?)),
            Some(writer) => writer.ready().resolve(),
            None => {}
        }
        self.has_backpressure.set(backpressure);
        Ok(())
    }

    /// <https://streams.spec.whatwg.org/#writable-stream-default-controller-advance-queue-if-needed>
    fn advance(&self) -> Result<()> {
        if !self.is_started.get() || self.is_in_flight.get() {
            return Ok(());
        }
        if self.state.get() == State::Erroring {
            return self.finish_erroring();
        }
        let this = self.controller().stream.clone();
        if let Some(chunk) = self.queue.peek() {
            let Some(request) = self.writes.borrow_mut().pop_front() else { return Ok(()) };
            self.is_in_flight.set(true);
            let write = self.sink.borrow().write.clone();
            let written = write.run(&[chunk, self.controller().as_value().clone()])?;
            written.react((this, request), |(this, request), outcome| this.on_written(request, outcome))?;
        } else if let Some(request) = self.close_request.take() {
            self.is_in_flight.set(true);
            let closed = self.take_sink().close.run(&[])?;
            closed.react((this, request), |(this, request), outcome| this.on_closed(request, outcome))?;
        }
        Ok(())
    }

    fn take_sink(&self) -> Sink {
        self.queue.size.take();
        self.sink.take()
    }

    fn on_written(&self, request: &Deferred, outcome: Result<Value>) -> Result<()> {
        request.settle(outcome.clone().map(drop));
        self.is_in_flight.set(false);
        if let Err(Thrown(error)) = outcome {
            return self.deal_with_rejection(error);
        }
        self.queue.pop();
        self.update_backpressure()?;
        self.advance()
    }

    /// <https://streams.spec.whatwg.org/#writable-stream-finish-in-flight-close>
    fn on_closed(&self, request: &Deferred, outcome: Result<Value>) -> Result<()> {
        request.settle(outcome.clone().map(drop));
        self.is_in_flight.set(false);
        self.is_closing.set(false);
        if let Some(abort) = self.abort_request.take() {
            abort.done.deferred.settle(outcome.clone().map(drop));
        }
        if let Err(Thrown(error)) = outcome {
            return self.deal_with_rejection(error);
        }
        self.state.set(State::Closed);
        self.writer().inspect(|writer| writer.closed().resolve());
        Ok(())
    }

    /// <https://streams.spec.whatwg.org/#writable-stream-deal-with-rejection>
    fn deal_with_rejection(&self, error: Value) -> Result<()> {
        if self.is_writable() { self.error(error) } else { self.finish_erroring() }
    }

    /// Does nothing unless the stream is writable. <https://streams.spec.whatwg.org/#writable-stream-start-erroring>
    pub fn error(&self, error: Value) -> Result<()> {
        if !self.is_writable() {
            return Ok(());
        }
        self.state.set(State::Erroring);
        self.stored_error.replace(error.clone());
        if let Some(writer) = self.writer() {
            writer.ready.replace(writer.ready().or_new_rejected(&error)?);
        }
        self.advance()
    }

    /// <https://streams.spec.whatwg.org/#writable-stream-finish-erroring>
    fn finish_erroring(&self) -> Result<()> {
        self.state.set(State::Errored);
        self.queue.reset();
        let sink = self.take_sink();
        self.writes.take().iter().for_each(|request| request.reject(self.stored_error()));
        match self.abort_request.take() {
            Some(AbortRequest { done, reason: Some(reason) }) => {
                let data = (self.controller().stream.clone(), done.deferred);
                sink.abort.run(&[reason])?.react(data, |(this, done), outcome| {
                    done.settle(outcome.map(drop));
                    this.reject_close();
                })?;
            }
            request => {
                request.inspect(|request| request.done.deferred.reject(self.stored_error()));
                self.reject_close();
            }
        }
        Ok(())
    }

    /// <https://streams.spec.whatwg.org/#writable-stream-reject-close-and-closed-promise-if-needed>
    fn reject_close(&self) {
        self.is_closing.set(false);
        self.close_request.take().inspect(|request| request.reject(self.stored_error()));
        self.writer().inspect(|writer| writer.closed().reject_quietly(&self.stored_error()));
    }
}
