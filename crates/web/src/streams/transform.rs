//! <https://streams.spec.whatwg.org/#ts>

use std::cell::{Cell, OnceCell, RefCell};

use engine::{
    Deferred, Dictionary, Members, Native, New, Obj, Object, Opt, Result, This, Thrown, Value, interface,
    native,
};

use super::{
    Algorithm, ReadableStream, readable,
    strategy::Strategy,
    writable::{self, Sink, WritableStream},
};
use crate::webidl::{Promised, rejected};

/// The two ends. Other interfaces hold one too. <https://streams.spec.whatwg.org/#generictransformstream>
#[derive(Clone)]
pub struct TransformStream {
    pub readable: Obj<ReadableStream>,
    pub(super) writable: Obj<WritableStream>,
}

native!(TransformStream: TRANSFORM_STREAM, trace { readable, writable });

/// It holds the state that the standard divides between the stream and its controller.
pub struct TransformController {
    ends: OnceCell<TransformStream>,
    transform: RefCell<Algorithm>,
    flush: RefCell<Algorithm>,
    has_backpressure: Cell<bool>,
    backpressure_change: RefCell<Promised>,
}

native!(TransformController: TRANSFORM_CONTROLLER, trace { ends, transform, flush, backpressure_change });

type Controller = Obj<TransformController>;

impl TransformStream {
    /// `algorithms` gives the steps that transform and that flush. <https://streams.spec.whatwg.org/#transformstream-set-up>
    pub fn native(algorithms: impl FnOnce(&Controller) -> Result<[Algorithm; 2]>) -> Result<Self> {
        Self::set_up(&Algorithm::default(), algorithms, Strategy::default(), Strategy::default())
    }

    /// <https://streams.spec.whatwg.org/#initialize-transform-stream>
    fn set_up(
        start: &Algorithm,
        algorithms: impl FnOnce(&Controller) -> Result<[Algorithm; 2]>,
        writable_strategy: Strategy,
        readable_strategy: Strategy,
    ) -> Result<Self> {
        let (ends, transform, flush) = Default::default();
        let (has_backpressure, backpressure_change) = (true.into(), Promised::new()?.into());
        let this =
            Obj::new(TransformController { ends, transform, flush, has_backpressure, backpressure_change })?;
        let [transform, flush] = algorithms(&this)?;
        this.transform.replace(transform);
        this.flush.replace(flush);

        let pull = Algorithm::native(this.clone(), |this, _| this.set_backpressure(false))?;
        let cancel = Algorithm::native(this.clone(), |this, reason| this.error_writable(reason))?;
        let readable = Obj::new(ReadableStream::new(pull, cancel, readable_strategy.high_water_mark(0.0)?))?;
        let readable = ReadableStream::with_default_controller(readable, readable_strategy.size)?;
        let sink = Sink {
            write: Algorithm::native(this.clone(), write)?,
            close: Algorithm::native(this.clone(), |this, _| close(this))?,
            abort: Algorithm::native(this.clone(), |this, reason| this.error(reason))?,
        };
        let writable = WritableStream::set_up(sink, writable_strategy, Obj::new)?;

        let (started, deferred) = Deferred::promise()?;
        writable.start_after(&started)?;
        readable.start_after(&started)?;
        let ends = this.ends.get_or_init(|| Self { readable, writable }).clone();
        deferred.settle(start.run_or_throw(&[this.into_value()])?);
        Ok(ends)
    }

    pub(super) fn identity() -> Result<Self> {
        Self::native(|controller| Ok([pass_through(controller)?, Algorithm::default()]))
    }

    pub fn define_ends<T: Native>(members: &mut Members, of: fn(&T) -> &Self) {
        members.getter("readable", move |this: This<T>| of(&this).readable.clone());
        members.getter("writable", move |this: This<T>| of(&this).writable.clone());
    }
}

impl TransformController {
    fn ends(&self) -> &TransformStream {
        self.ends.get().expect("a controller gets its streams before any of its steps run")
    }

    /// Returns the promise of the next change.
    fn set_backpressure(&self, backpressure: bool) -> Result<Value> {
        let next = Promised::new()?;
        self.backpressure_change.replace(next.clone()).resolve();
        self.has_backpressure.set(backpressure);
        Ok(next.promise)
    }

    /// <https://streams.spec.whatwg.org/#transform-stream-default-controller-enqueue>
    pub fn enqueue(&self, chunk: Value) -> Result<()> {
        let readable = &self.ends().readable;
        readable.check_is_open("enqueue a chunk into")?;
        if let Err(Thrown(error)) = readable.enqueue(chunk) {
            self.error_writable(error)?;
            return Err(Thrown(readable.stored_error()));
        }
        if !readable.should_pull() && !self.has_backpressure.get() {
            self.set_backpressure(true)?;
        }
        Ok(())
    }

    fn error(&self, error: Value) -> Result<()> {
        self.ends().readable.error(error.clone())?;
        self.error_writable(error)
    }

    /// <https://streams.spec.whatwg.org/#transform-stream-error-writable-and-unblock-write>
    fn error_writable(&self, error: Value) -> Result<()> {
        self.transform.take();
        self.flush.take();
        self.ends().writable.error(error)?;
        if self.has_backpressure.get() { self.set_backpressure(false).map(drop) } else { Ok(()) }
    }
}

/// <https://streams.spec.whatwg.org/#transform-stream-default-sink-write-algorithm>
fn write(this: &Controller, chunk: Value) -> Result<Value> {
    if !this.has_backpressure.get() {
        return transform(this, chunk);
    }
    let change = this.backpressure_change.borrow().promise.clone();
    change.react((this.clone(), chunk), |(this, chunk), _| {
        let writable = &this.ends().writable;
        match writable.state.get() {
            writable::State::Erroring => rejected(Thrown(writable.stored_error())),
            _ => transform(this, chunk.clone()),
        }
    })
}

/// <https://streams.spec.whatwg.org/#transform-stream-default-controller-perform-transform>
fn transform(this: &Controller, chunk: Value) -> Result<Value> {
    let transform = this.transform.borrow().clone();
    transform.run(&[chunk, this.as_value().clone()])?.react(this.clone(), |this, outcome| {
        outcome.map(drop).or_else(|thrown| this.error(thrown.0.clone()).and(Err(thrown)))
    })
}

/// <https://streams.spec.whatwg.org/#transform-stream-default-sink-close-algorithm>
fn close(this: &Controller) -> Result<Value> {
    this.transform.take();
    this.flush.take().run(&[this.as_value().clone()])?.react(this.clone(), |this, outcome| {
        let readable = &this.ends().readable;
        match outcome {
            Ok(_) if readable.state.get() != readable::State::Errored => return readable.request_close(),
            Ok(_) => {}
            Err(Thrown(error)) => this.error(error)?,
        }
        Err(Thrown(readable.stored_error()))
    })
}

fn pass_through(controller: &Controller) -> Result<Algorithm> {
    Algorithm::native(controller.clone(), |this, chunk| this.enqueue(chunk))
}

/// <https://streams.spec.whatwg.org/#ts-constructor>
fn construct(
    new: New<TransformStream>,
    Opt(transformer): Opt<Object>,
    writable_strategy: Dictionary,
    readable_strategy: Dictionary,
) -> Result<Obj<TransformStream>> {
    let strategies = (Strategy::new(&writable_strategy)?, Strategy::new(&readable_strategy)?);
    let transformer = transformer.map(|transformer| transformer.0).unwrap_or_default();
    let method = |name| Algorithm::of(&transformer, name);
    let check_type = |name| match Dictionary::new(&transformer)?.get::<Value>(name)? {
        Some(_) => Err(Thrown::range_error(format!("Invalid {name} was specified"))),
        None => Ok(()),
    };
    let (flush, (), start) = (method("flush")?, check_type("readableType")?, method("start")?);
    let (transform, ()) = (method("transform")?, check_type("writableType")?);
    let algorithms = |controller: &Controller| match transform.is_missing() {
        true => Ok([pass_through(controller)?, flush]),
        false => Ok([transform, flush]),
    };
    new.create(TransformStream::set_up(&start, algorithms, strategies.0, strategies.1)?)
}

interface!(pub TRANSFORM_STREAM: "TransformStream", |members| {
    members.constructor(construct);
    TransformStream::define_ends(members, |this: &TransformStream| this);
});

interface!(pub TRANSFORM_CONTROLLER: "TransformStreamDefaultController", |members| {
    type Receiver = This<TransformController>;
    members.getter("desiredSize", |this: Receiver| this.ends().readable.desired_size());
    members.method("enqueue", |this: Receiver, Opt(chunk): Opt<Value>| this.enqueue(chunk.unwrap_or_default()));
    members.method("error", |this: Receiver, Opt(error): Opt<Value>| this.error(error.unwrap_or_default()));
    members.method("terminate", |this: Receiver| {
        this.ends().readable.request_close()?;
        this.error_writable(Thrown::type_error("The transform stream has been terminated").0)
    });
});
