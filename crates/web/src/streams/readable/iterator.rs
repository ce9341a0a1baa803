//! `for await` over a stream. <https://streams.spec.whatwg.org/#rs-asynciterator>
//! and <https://webidl.spec.whatwg.org/#js-asynchronous-iterator-prototype-object>

use std::cell::{Cell, RefCell};

use engine::{Deferred, Members, Native, Obj, Rest, Result, This, Thrown, Value};

use super::{Read, ReadableStream, Reader};
use crate::{
    html::GlobalScope,
    webidl::{Rejecting, iterator_result, resolved},
};

const NAME: &str = "ReadableStream AsyncIterator";

pub(super) struct StreamIterator {
    reader: Obj<Reader>,
    prevents_cancel: bool,
    is_finished: Cell<bool>,
    ongoing: RefCell<Option<Value>>,
}

engine::trace!(StreamIterator { reader, ongoing });

impl Native for StreamIterator {
    engine::parts!();
}

/// An iterator, and the argument of its method.
type Request = (Obj<StreamIterator>, Value);

impl StreamIterator {
    pub fn create(stream: &Obj<ReadableStream>, prevents_cancel: bool) -> Result<Obj<Self>> {
        let prototype = GlobalScope::current().same_object(NAME, || {
            let prototype = Value::new_object_with_prototype(&Value::iterator_prototype(true))?;
            prototype.define_class_name(NAME)?;
            let mut members = Members::on(NAME, prototype);
            members.method(
                "next",
                Rejecting(|This(this)| in_turn((this, Value::UNDEFINED), |request, _| next(request))),
            );
            members.method(
                "return",
                Rejecting(|This(this), Rest(arguments): Rest<Value>| {
                    let value = arguments.into_iter().next().unwrap_or_default();
                    let finished = in_turn((this, value.clone()), |request, _| finish(request))?;
                    finished.react(value, |value, outcome| {
                        outcome.and_then(|_| iterator_result(value.clone(), true))
                    })
                }),
            );
            members.finish()
        })?;
        let (is_finished, ongoing) = Default::default();
        Obj::with_prototype(
            Self { reader: Reader::acquire(stream)?, prevents_cancel, is_finished, ongoing },
            &prototype,
        )
    }
}

/// Runs `steps` once the iterator's previous call has settled.
fn in_turn(request: Request, steps: fn(&Request, Result<Value>) -> Result<Value>) -> Result<Value> {
    let ongoing = request.0.ongoing.borrow().clone();
    let promise = match ongoing {
        Some(ongoing) => ongoing.react(request.clone(), steps)?,
        None => steps(&request, Ok(Value::UNDEFINED))?,
    };
    request.0.ongoing.replace(Some(promise.clone()));
    Ok(promise)
}

fn next((this, _): &Request) -> Result<Value> {
    if this.is_finished.get() {
        return Value::settled_promise(iterator_result(Value::UNDEFINED, true));
    }
    let (promise, deferred) = Deferred::promise()?;
    this.reader.read((this.reader.clone(), deferred), |(reader, deferred), read| {
        // `undefined` stands for the end.
        deferred.settle(match read {
            Read::Chunk(chunk) => iterator_result(chunk, false),
            Read::Done(_) => reader.release().map(|()| Value::UNDEFINED),
            Read::Error(error) => reader.release().and(Err(Thrown(error))),
        });
        Ok(())
    })?;
    promise.react(this.clone(), |this, outcome| {
        this.ongoing.take();
        if outcome.as_ref().is_ok_and(Value::is_object) {
            return outcome;
        }
        this.is_finished.set(true);
        iterator_result(outcome?, true)
    })
}

fn finish((this, reason): &Request) -> Result<Value> {
    if this.is_finished.replace(true) {
        return resolved();
    }
    let (promise, deferred) = Deferred::promise()?;
    let stream = this.reader.stream().ok().filter(|_| !this.prevents_cancel);
    let cancelled = stream.map_or(Ok(Value::UNDEFINED), |stream| stream.cancel(reason.clone()));
    this.reader.release()?;
    deferred.settle(cancelled);
    Ok(promise)
}
