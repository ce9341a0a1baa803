//! `pipeTo`. The standard gives only constraints, so the promise ticks are those that Chromium takes.
//! <https://streams.spec.whatwg.org/#readable-stream-pipe-to>

use std::cell::{Cell, OnceCell, RefCell};

use engine::{Deferred, Dictionary, Native, Obj, Result, Thrown, Value};

use super::{
    Read, ReadableStream, Reader, TransformStream, readable,
    writable::{State, WritableStream, Writer},
};
use crate::{
    dom::abort::{AbortHandle, AbortSignal},
    webidl::{next_tick, rejected, resolved},
};

#[derive(Default)]
pub(super) struct PipeOptions {
    prevents_abort: bool,
    prevents_cancel: bool,
    prevents_close: bool,
    signal: Option<Obj<AbortSignal>>,
}

engine::trace!(PipeOptions { signal });

impl PipeOptions {
    pub fn new(options: &Dictionary) -> Result<Self> {
        Ok(Self {
            prevents_abort: options.get_or_default("preventAbort")?,
            prevents_cancel: options.get_or_default("preventCancel")?,
            prevents_close: options.get_or_default("preventClose")?,
            signal: options.get("signal")?,
        })
    }
}

/// What is done to the streams as the pipe shuts down.
#[derive(Clone, Copy)]
enum Action {
    AbortDestination,
    CancelSource,
    CloseDestination,
    /// The first two, for an abort signal.
    StopBoth,
}

struct Pipe {
    source: Obj<ReadableStream>,
    destination: Obj<WritableStream>,
    reader: Obj<Reader>,
    writer: Obj<Writer>,
    options: PipeOptions,
    done: Deferred,
    abort_handle: Cell<Option<AbortHandle>>,
    is_reading: Cell<bool>,
    last_write: RefCell<Option<Value>>,
    is_shutting_down: Cell<bool>,
    action: Cell<Option<Action>>,
    error: OnceCell<Value>,
    /// Of the promises that `StopBoth` waits for.
    unsettled: Cell<usize>,
}

engine::trace!(Pipe { source, destination, reader, writer, options, done, last_write, error });

impl Native for Pipe {
    engine::parts!();
}

/// <https://streams.spec.whatwg.org/#readablestream-pipe-through>
pub fn pipe_through(source: &Obj<ReadableStream>, transform: TransformStream) -> Result<Obj<ReadableStream>> {
    start(source, &transform.writable, PipeOptions::default())?.mark_as_handled();
    Ok(transform.readable)
}

/// <https://streams.spec.whatwg.org/#readablestream-create-a-proxy>
pub fn proxy(source: &Obj<ReadableStream>) -> Result<Obj<ReadableStream>> {
    pipe_through(source, TransformStream::identity()?)
}

pub(super) fn start(
    source: &Obj<ReadableStream>,
    destination: &Obj<WritableStream>,
    options: PipeOptions,
) -> Result<Value> {
    if source.is_locked() || destination.is_locked() {
        return Err(Thrown::type_error("Cannot pipe from or to a locked stream"));
    }
    let (promise, done) = Deferred::promise()?;
    let pipe = Pipe {
        source: source.clone(),
        destination: destination.clone(),
        reader: Reader::acquire(source)?,
        writer: Writer::acquire(destination)?,
        options,
        done,
        abort_handle: Cell::new(None),
        is_reading: Cell::new(false),
        last_write: RefCell::new(None),
        is_shutting_down: Cell::new(false),
        action: Cell::new(None),
        error: OnceCell::new(),
        unsettled: Cell::new(0),
    };
    source.is_disturbed.set(true);
    begin(&Obj::with_prototype(pipe, &Value::NULL)?).map(|()| promise)
}

fn begin(pipe: &Obj<Pipe>) -> Result<()> {
    if let Some(signal) = &pipe.options.signal {
        let on_abort = |pipe: &Obj<Pipe>, reason| shut_down(pipe, Some(Action::StopBoth), Some(reason));
        if let Some(reason) = signal.reason() {
            return on_abort(pipe, reason);
        }
        pipe.abort_handle.set(Some(signal.add_algorithm(pipe.clone(), on_abort)?));
    }
    let (source, destination) = (&pipe.source, &pipe.destination);
    match (source.state.get(), destination.state.get()) {
        (readable::State::Errored, _) => on_source_error(pipe, source.stored_error()),
        (_, State::Errored) => on_destination_error(pipe, destination.stored_error()),
        (readable::State::Closed, _) => on_source_closed(pipe),
        (_, state) if state == State::Closed || destination.is_closing() => {
            on_destination_error(pipe, Thrown::type_error("Destination stream closed").0)
        }
        _ => {
            pipe.reader.closed().promise.react(pipe.clone(), |pipe, outcome| match outcome {
                Ok(_) if pipe.is_reading.get() => Ok(()),
                Ok(_) => on_source_closed(pipe),
                Err(Thrown(error)) => on_source_error(pipe, error),
            })?;
            watch_destination(pipe, &pipe.writer.closed().promise)?;
            advance(pipe)
        }
    }
}

fn watch_destination(pipe: &Obj<Pipe>, promise: &Value) -> Result<()> {
    let settled = |pipe: &Obj<Pipe>, outcome: Result<Value>| {
        outcome.map(drop).or_else(|Thrown(error)| on_destination_error(pipe, error))
    };
    promise.react(pipe.clone(), settled).map(drop)
}

/// Reads the next chunk once the destination has room.
fn advance(pipe: &Obj<Pipe>) -> Result<()> {
    // An erroring destination has no size, and is heard from through its `closed`.
    let Some(room) = pipe.destination.desired_size().filter(|_| !pipe.is_shutting_down.get()) else {
        return Ok(());
    };
    if room <= 0.0 {
        let ready = pipe.writer.ready().promise.react(pipe.clone(), |pipe, outcome| {
            outcome.map_or_else(|Thrown(error)| on_destination_error(pipe, error), |_| advance(pipe))
        });
        return ready.map(drop);
    }
    pipe.is_reading.set(true);
    pipe.reader.read(pipe.clone(), |pipe, read| match read {
        Read::Chunk(chunk) => next_tick((pipe.clone(), chunk), |(pipe, chunk)| {
            pipe.is_reading.set(false);
            let write = Value::rejected_if_thrown(pipe.writer.write(chunk.clone()))?;
            watch_destination(pipe, &write)?;
            pipe.last_write.replace(Some(write));
            advance(pipe)
        }),
        Read::Done(_) => on_source_closed(pipe),
        Read::Error(error) => on_source_error(pipe, error),
    })
}

fn on_source_error(pipe: &Obj<Pipe>, error: Value) -> Result<()> {
    shut_down(pipe, (!pipe.options.prevents_abort).then_some(Action::AbortDestination), Some(error))
}

fn on_destination_error(pipe: &Obj<Pipe>, error: Value) -> Result<()> {
    shut_down(pipe, (!pipe.options.prevents_cancel).then_some(Action::CancelSource), Some(error))
}

fn on_source_closed(pipe: &Obj<Pipe>) -> Result<()> {
    shut_down(pipe, (!pipe.options.prevents_close).then_some(Action::CloseDestination), None)
}

/// <https://streams.spec.whatwg.org/#rs-pipeTo-shutdown-with-action>
fn shut_down(pipe: &Obj<Pipe>, action: Option<Action>, error: Option<Value>) -> Result<()> {
    if pipe.is_shutting_down.replace(true) {
        return Ok(());
    }
    pipe.action.set(action);
    error.into_iter().for_each(|error| _ = pipe.error.set(error));
    let is_flushing = pipe.destination.is_writable() && !pipe.destination.is_closing();
    let flushed = || pipe.last_write.take().map_or_else(resolved, |write| write.react((), |_, _| ()));
    let finished = match (is_flushing, action) {
        (true, Some(_)) => flushed()?.react(pipe.clone(), |pipe, _| act(pipe))?,
        (true, None) => flushed()?,
        (false, Some(_)) => act(pipe)?,
        (false, None) => return pipe.finalize(Ok(Value::UNDEFINED)),
    };
    finished.react(pipe.clone(), |pipe, outcome| pipe.finalize(outcome)).map(drop)
}

fn act(pipe: &Obj<Pipe>) -> Result<Value> {
    let (source, destination) = (&pipe.source, &pipe.destination);
    let error = || pipe.error.get().cloned().unwrap_or_default();
    match pipe.action.get() {
        Some(Action::AbortDestination) => destination.abort(error()),
        Some(Action::CancelSource) => source.cancel(error()),
        Some(Action::StopBoth) => {
            let mut actions = Vec::new();
            if !pipe.options.prevents_abort && destination.is_writable() {
                actions.push(destination.abort(error())?);
            }
            if !pipe.options.prevents_cancel && source.is_readable() {
                actions.push(source.cancel(error())?);
            }
            wait_for_all(pipe, &actions)
        }
        Some(Action::CloseDestination) | None => match destination.state.get() {
            state if state == State::Closed || destination.is_closing() => resolved(),
            State::Errored => rejected(Thrown(destination.stored_error())),
            _ => destination.close(),
        },
    }
}

/// <https://webidl.spec.whatwg.org/#waiting-for-all-promise>
fn wait_for_all(pipe: &Obj<Pipe>, promises: &[Value]) -> Result<Value> {
    if promises.is_empty() {
        return resolved();
    }
    let (all, deferred) = Deferred::promise()?;
    pipe.unsettled.set(promises.len());
    for promise in promises {
        promise.react((pipe.clone(), deferred.clone()), |(pipe, deferred), outcome| {
            pipe.unsettled.update(|count| count - 1);
            if outcome.is_err() || pipe.unsettled.get() == 0 {
                deferred.settle(outcome.map(drop));
            }
        })?;
    }
    Ok(all)
}

impl Pipe {
    /// `outcome` is the action's. <https://streams.spec.whatwg.org/#rs-pipeTo-finalize>
    fn finalize(&self, outcome: Result<Value>) -> Result<()> {
        self.writer.release()?;
        self.reader.release()?;
        if let Some((signal, handle)) = self.options.signal.as_ref().zip(self.abort_handle.take()) {
            signal.remove_algorithm(handle);
        }
        self.done.settle(
            outcome.and_then(|_| self.error.get().map_or(Ok(()), |error| Err(Thrown(error.clone())))),
        );
        Ok(())
    }
}
