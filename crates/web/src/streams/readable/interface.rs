//! <https://streams.spec.whatwg.org/#rs-class>

use engine::{
    Dictionary, Enforced, New, Obj, Object, Opt, Result, This, Thrown, Value, WellKnown, enumeration,
    interface,
};

use super::{ReadableStream, Reader, iterator::StreamIterator};
use crate::{
    streams::{
        Algorithm,
        pipe::{self, PipeOptions},
        strategy::Strategy,
        writable::WritableStream,
    },
    webidl::Rejecting,
};

enumeration!(
    enum ReadableStreamType {
        Bytes = "bytes",
    }
);
enumeration!(
    enum ReadableStreamReaderMode {
        Byob = "byob",
    }
);

/// <https://streams.spec.whatwg.org/#rs-constructor>
fn construct(
    new: New<ReadableStream>,
    Opt(source): Opt<Object>,
    strategy: Dictionary,
) -> Result<Obj<ReadableStream>> {
    let strategy = Strategy::new(&strategy)?;
    let source = source.map(|source| source.0).unwrap_or_default();
    let members = Dictionary::new(&source)?;
    let chunk_size = members.get("autoAllocateChunkSize")?.map(|Enforced(size)| size);
    let (cancel, pull) = (Algorithm::of(&source, "cancel")?, Algorithm::of(&source, "pull")?);
    let start = Algorithm::of(&source, "start")?;
    let create =
        |default_mark| new.create(ReadableStream::new(pull, cancel, strategy.high_water_mark(default_mark)?));
    let stream = match members.get::<ReadableStreamType>("type")? {
        None => ReadableStream::with_default_controller(create(1.0)?, strategy.size.clone())?,
        Some(_) if strategy.size.is_some() => {
            return Err(Thrown::range_error("Cannot create byte stream with size() defined on the strategy"));
        }
        Some(_) if chunk_size == Some(0) => {
            return Err(Thrown::type_error("autoAllocateChunkSize cannot be 0"));
        }
        Some(_) => ReadableStream::with_byte_controller(create(0.0)?, chunk_size)?,
    };
    stream.start_after(&start.run_or_throw(&[stream.controller().as_value().clone()])?)?;
    Ok(stream)
}

interface!(pub READABLE_STREAM: "ReadableStream", |members| {
    type Stream = This<ReadableStream>;
    members.constructor(construct);
    members.getter("locked", |this: Stream| this.is_locked());
    members.method("cancel", Rejecting(|this: Stream, Opt(reason): Opt<Value>| match this.is_locked() {
        true => Err(Thrown::type_error("Cannot cancel a locked stream")),
        false => this.cancel(reason.unwrap_or_default()),
    }));
    members.method("getReader", |this: Stream, options: Dictionary| {
        let mode: Option<ReadableStreamReaderMode> = options.get("mode")?;
        if mode.is_some() { Reader::acquire_byob(&this) } else { Reader::acquire(&this) }
    });
    members.method("pipeThrough", |this: Stream, pair: Value, options: Dictionary| {
        let pair = Dictionary::new(&pair)?;
        let (readable, writable): (Obj<ReadableStream>, _) = (pair.require("readable")?, pair.require("writable")?);
        pipe::start(&this, &writable, PipeOptions::new(&options)?)?.mark_as_handled();
        Ok(readable)
    });
    members.method("pipeTo", Rejecting(|this: Stream, destination: Obj<WritableStream>, options: Dictionary| {
        pipe::start(&this, &destination, PipeOptions::new(&options)?)
    }));
    members.method("tee", |this: Stream| this.tee(false).map(Vec::from));
    members.method("values", |this: Stream, options: Dictionary| {
        StreamIterator::create(&this, options.get_or_default("preventCancel")?)
    });
    members.alias(WellKnown::AsyncIterator, "values");
});
