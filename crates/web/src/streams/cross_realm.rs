//! Transferring a stream: it stays where it is, and is piped to a stand-in through a pair of ports.
//! <https://streams.spec.whatwg.org/#transferrable-streams>

use std::cell::RefCell;

use engine::{Function, IntoJs, Native, Obj, Result, Thrown, Value, enumeration};

use super::{
    Algorithm, ReadableStream, TransformStream,
    pipe::{self, PipeOptions},
    strategy::Strategy,
    writable::{Sink, WritableStream},
};
use crate::{
    dom::events::{self, Event},
    html::messaging::{MessagePort, PipeEnd, message_port},
    webidl::{Promised, resolved},
};

/// A stream on its way to another realm. A transform stream has both ends.
#[derive(Clone)]
pub struct ShippedStream {
    readable: Option<PipeEnd>,
    writable: Option<PipeEnd>,
}

fn ends_of(object: &Value) -> (Option<Obj<ReadableStream>>, Option<Obj<WritableStream>>) {
    match object.downcast_ref::<TransformStream>() {
        Some(ends) => (Some(ends.readable.clone()), Some(ends.writable.clone())),
        None => (object.downcast(), object.downcast()),
    }
}

impl ShippedStream {
    pub fn is_stream(object: &Value) -> bool {
        !matches!(ends_of(object), (None, None))
    }

    pub fn check_is_unlocked(object: &Value) -> Result<()> {
        let (readable, writable) = ends_of(object);
        if readable.is_some_and(|end| end.is_locked()) || writable.is_some_and(|end| end.is_locked()) {
            return Err(Thrown::dom("DataCloneError", "A stream could not be cloned because it was locked."));
        }
        Ok(())
    }

    /// Locks the stream for good. <https://streams.spec.whatwg.org/#rs-transfer>
    pub fn ship(object: &Value) -> Result<Self> {
        Self::check_is_unlocked(object)?;
        let through_ports = |connect: &dyn Fn(Obj<MessagePort>) -> Result<Value>| {
            let [near, far] = MessagePort::pair()?;
            connect(near)?.mark_as_handled();
            Ok(MessagePort::ship(&far))
        };
        let (readable, writable) = ends_of(object);
        let readable = readable.map_or(Ok(None), |source| {
            through_ports(&|port| pipe::start(&source, &sender(port)?, PipeOptions::default()))
        })?;
        let writable = writable.map_or(Ok(None), |sink| {
            through_ports(&|port| pipe::start(&receiver(port)?, &sink, PipeOptions::default()))
        })?;
        Ok(Self { readable, writable })
    }

    /// The stand-in, in the current realm.
    pub fn receive(&self) -> Result<Value> {
        let readable = self.readable.clone().map(|end| receiver(MessagePort::receive(end)?)).transpose()?;
        let writable = self.writable.clone().map(|end| sender(MessagePort::receive(end)?)).transpose()?;
        match (readable, writable) {
            (Some(readable), Some(writable)) => Obj::new(TransformStream { readable, writable }).into_js(),
            (Some(readable), None) => readable.into_js(),
            (None, writable) => writable.into_js(),
        }
    }
}

enumeration!(
    enum Signal {
        Chunk = "chunk",
        Close = "close",
        Error = "error",
        Pull = "pull",
    }
);

/// If the value cannot be cloned, the other side gets that error instead, and the port is closed.
fn post(port: &Obj<MessagePort>, signal: Signal, value: Value) -> Result<()> {
    let send = |signal: Signal, value| {
        message_port::post_message(port, &vec![signal.into_js()?, value].into_js()?, &[])
    };
    let outcome =
        send(signal, value).or_else(|thrown| send(Signal::Error, thrown.0.clone()).and(Err(thrown)));
    if outcome.is_err() || matches!(signal, Signal::Close | Signal::Error) {
        port.close();
    }
    outcome
}

fn listen<D: engine::Trace + 'static>(
    port: &Obj<MessagePort>,
    data: D,
    on_signal: fn(&D, Signal, Value) -> Result<()>,
) -> Result<()> {
    let handler = Function::closure(data, move |data, call| {
        let message = call.argument(0).to::<Obj<Event>>()?.get("data")?;
        on_signal(data, message.get_index(0)?.to()?, message.get_index(1)?)
    })?;
    events::set_handler(&port.upcast(), "message", handler.into_js()?);
    message_port::start(port);
    Ok(())
}

/// <https://streams.spec.whatwg.org/#abstract-opdef-setupcrossrealmtransformreadable>
fn receiver(port: Obj<MessagePort>) -> Result<Obj<ReadableStream>> {
    let pull = Algorithm::native(port.clone(), |port, _| post(port, Signal::Pull, Value::UNDEFINED))?;
    let cancel = Algorithm::native(port.clone(), |port, reason| post(port, Signal::Error, reason))?;
    let stream =
        ReadableStream::with_default_controller(Obj::new(ReadableStream::new(pull, cancel, 0.0))?, None)?;
    listen(&port, (stream.clone(), port.clone()), |(stream, port), signal, value| {
        if signal == Signal::Chunk {
            return stream.enqueue(value);
        }
        port.close();
        if signal == Signal::Close { stream.close() } else { stream.error(value) }
    })?;
    stream.start_after(&resolved()?).map(|()| stream)
}

struct Sender {
    port: Obj<MessagePort>,
    /// Fulfilled once the other side wants a chunk.
    wanted: RefCell<Promised>,
}

engine::trace!(Sender { port, wanted });

impl Native for Sender {
    engine::parts!();
}

/// <https://streams.spec.whatwg.org/#abstract-opdef-setupcrossrealmtransformwritable>
fn sender(port: Obj<MessagePort>) -> Result<Obj<WritableStream>> {
    let sender =
        Obj::with_prototype(Sender { port: port.clone(), wanted: Promised::new()?.into() }, &Value::NULL)?;
    let write = Algorithm::native(sender.clone(), |sender, chunk| {
        let wanted = sender.wanted.borrow().promise.clone();
        wanted.react((sender.clone(), chunk), |(sender, chunk), _| {
            sender.wanted.replace(Promised::new()?);
            post(&sender.port, Signal::Chunk, chunk.clone())
        })
    })?;
    let close = Algorithm::native(port.clone(), |port, _| post(port, Signal::Close, Value::UNDEFINED))?;
    let abort = Algorithm::native(port.clone(), |port, reason| post(port, Signal::Error, reason))?;
    let stream = WritableStream::set_up(Sink { write, close, abort }, Strategy::default(), Obj::new)?;
    listen(&port, (stream.clone(), sender), |(stream, sender), signal, value| {
        if signal == Signal::Error {
            stream.error(value)?;
        }
        sender.wanted.borrow().resolve();
        Ok(())
    })?;
    stream.start_after(&resolved()?).map(|()| stream)
}
