//! <https://streams.spec.whatwg.org/#ws-class> and <https://streams.spec.whatwg.org/#ws-default-controller-class>

use engine::{Dictionary, New, Obj, Object, Opt, Result, This, Thrown, Value, interface, native};

use super::{Sink, WritableStream, Writer};
use crate::{
    dom::abort::AbortSignal,
    streams::{Algorithm, strategy::Strategy},
    webidl::Rejecting,
};

/// <https://streams.spec.whatwg.org/#ws-constructor>
fn construct(
    new: New<WritableStream>,
    Opt(sink): Opt<Object>,
    strategy: Dictionary,
) -> Result<Obj<WritableStream>> {
    let strategy = Strategy::new(&strategy)?;
    let sink = sink.map(|sink| sink.0).unwrap_or_default();
    let method = |name| Algorithm::of(&sink, name);
    let (abort, close, start) = (method("abort")?, method("close")?, method("start")?);
    let (kind, write) = (Dictionary::new(&sink)?.get::<Value>("type")?, method("write")?);
    if kind.is_some() {
        return Err(Thrown::range_error("Invalid type is specified"));
    }
    let stream = WritableStream::set_up(Sink { write, close, abort }, strategy, |stream| new.create(stream))?;
    stream.start_after(&start.run_or_throw(&[stream.controller().as_value().clone()])?)?;
    Ok(stream)
}

fn unlocked<'a>(stream: &'a WritableStream, action: &str) -> Result<&'a WritableStream> {
    if stream.is_locked() {
        Err(Thrown::type_error(format!("Cannot {action} a locked stream")))
    } else {
        Ok(stream)
    }
}

interface!(pub WRITABLE_STREAM: "WritableStream", |members| {
    type Stream = This<WritableStream>;
    members.constructor(construct);
    members.getter("locked", |this: Stream| this.is_locked());
    members.method("abort", Rejecting(|this: Stream, Opt(reason): Opt<Value>| {
        unlocked(&this, "abort")?.abort(reason.unwrap_or_default())
    }));
    members.method("close", Rejecting(|this: Stream| unlocked(&this, "close")?.close()));
    members.method("getWriter", |this: Stream| Writer::acquire(&this));
});

pub(super) struct WritableController {
    pub stream: Obj<WritableStream>,
    pub signal: Obj<AbortSignal>,
}

native!(WritableController: WRITABLE_CONTROLLER, trace { stream, signal });

interface!(pub WRITABLE_CONTROLLER: "WritableStreamDefaultController", |members| {
    members.getter("signal", |this: This<WritableController>| this.signal.clone());
    members.method("error", |this: This<WritableController>, Opt(error): Opt<Value>| this.stream.error(error.unwrap_or_default()));
});
