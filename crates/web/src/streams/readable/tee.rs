//! Splitting a stream of either kind in two. <https://streams.spec.whatwg.org/#readable-stream-tee>

use std::cell::{Cell, OnceCell, RefCell};

use engine::{IntoJs, JsString, Native, Obj, Result, Thrown, Value};

use super::{Read, ReadableStream, Reader, State, byte_queue::Span, reader::Steps};
use crate::{
    html::structured_data::Serialized,
    streams::Algorithm,
    webidl::{Promised, next_tick, resolved},
};

#[derive(Default)]
struct Branch {
    stream: OnceCell<Obj<ReadableStream>>,
    reads_again: Cell<bool>,
    cancel_reason: OnceCell<Value>,
}

engine::trace!(Branch { stream, cancel_reason });

struct Tee {
    source: Obj<ReadableStream>,
    reader: RefCell<Obj<Reader>>,
    branches: (Branch, Branch),
    clones_chunks: bool,
    is_reading: Cell<bool>,
    cancelled: Promised,
}

engine::trace!(Tee { source, reader, branches, cancelled });

impl Native for Tee {
    engine::parts!();
}

/// A tee, and the index of one of its branches.
type Side = (Obj<Tee>, usize);

impl ReadableStream {
    /// With `clones_chunks`, the second branch gets structured clones.
    pub fn tee(&self, clones_chunks: bool) -> Result<[Obj<Self>; 2]> {
        let source = self.handle();
        let reader = Reader::acquire(&source)?.into();
        let (branches, is_reading) = Default::default();
        let tee = Tee { source, reader, branches, clones_chunks, is_reading, cancelled: Promised::new()? };
        let tee = Obj::with_prototype(tee, &Value::NULL)?;
        let branch = |index: usize| {
            let pull = Algorithm::native((tee.clone(), index), |side, _| pull(side))?;
            let cancel = Algorithm::native((tee.clone(), index), cancel)?;
            let stream = match self.byte_controller() {
                Some(_) => Self::of_bytes(pull, cancel)?,
                None => Self::with_default_controller(Obj::new(Self::new(pull, cancel, 1.0))?, None)?,
            };
            stream.start_after(&resolved()?)?;
            Ok(tee.branch(index).stream.get_or_init(|| stream).clone())
        };
        let branches = [branch(0)?, branch(1)?];
        forward_errors(&tee).map(|()| branches)
    }
}

impl Tee {
    fn branch(&self, index: usize) -> &Branch {
        if index == 0 { &self.branches.0 } else { &self.branches.1 }
    }

    /// `None` if that branch was cancelled.
    fn live(&self, index: usize) -> Option<&Obj<ReadableStream>> {
        self.branch(index).stream.get().filter(|_| self.branch(index).cancel_reason.get().is_none())
    }

    fn live_branches(&self) -> impl Iterator<Item = &Obj<ReadableStream>> {
        (0..2).filter_map(|index| self.live(index))
    }

    /// A branch that was cancelled alone has waited for this.
    fn on_source_ended(&self) {
        if self.live_branches().next().is_some() {
            self.cancelled.resolve();
        }
    }

    fn copy(&self, chunk: &Value) -> Result<Value> {
        match self.source.byte_controller() {
            Some(_) => Value::new_uint8_array(&chunk.to_bytes()),
            None if self.clones_chunks => Ok(Serialized::<JsString>::new(chunk, &[])?.deserialize()?.value),
            None => Ok(chunk.clone()),
        }
    }

    /// `into` is the branch whose buffer the chunk is in. Returns false if the chunk could not be copied, which ends the tee.
    fn distribute(&self, chunk: &Value, into: Option<usize>) -> Result<bool> {
        let first = into.unwrap_or(0);
        let copy = match self.live(1 - first).map(|_| self.copy(chunk)).transpose() {
            Ok(copy) => copy,
            Err(Thrown(error)) => {
                self.live_branches().try_for_each(|branch| branch.error(error.clone()))?;
                self.cancelled.deferred.settle(self.source.cancel(error));
                return Ok(false);
            }
        };
        if let Some(branch) = self.live(first) {
            match branch.byte_controller().filter(|_| into.is_some()) {
                Some(controller) => controller.respond_with(&chunk.to()?)?,
                None => branch.enqueue(chunk.clone())?,
            }
        }
        self.live(1 - first).zip(copy).map_or(Ok(()), |(branch, copy)| branch.enqueue(copy)).map(|()| true)
    }

    /// `view` is the buffer that a branch lent to the source, if any.
    fn close_branches(&self, view: &Value, first: usize) -> Result<()> {
        let branches = [first, 1 - first].map(|index| self.live(index));
        for branch in branches.iter().flatten() {
            // A branch that is left with part of an element has errored itself.
            branch
                .request_close()
                .or_else(|thrown| if branch.state.get() == State::Errored { Ok(()) } else { Err(thrown) })?;
        }
        for (branch, lent) in branches.into_iter().zip([view.is_object(), false]) {
            match branch.filter(|branch| !branch.is_readable()).and_then(|branch| branch.byte_controller()) {
                Some(controller) if lent => controller.respond_with(&view.to()?)?,
                Some(controller) => controller.respond(0)?,
                None => {}
            }
        }
        self.on_source_ended();
        Ok(())
    }
}

fn forward_errors(tee: &Obj<Tee>) -> Result<()> {
    let reader = tee.reader.borrow().clone();
    let closed = reader.closed().promise.react((tee.clone(), reader), |(tee, reader), outcome| {
        if let Err(Thrown(error)) = outcome
            && *tee.reader.borrow() == *reader
        {
            tee.live_branches().try_for_each(|branch| branch.error(error.clone()))?;
            tee.on_source_ended();
        }
        Ok(())
    });
    closed.map(drop)
}

/// A byte stream's reader is swapped to suit the branch that pulls.
fn reader_for(tee: &Obj<Tee>, is_byob: bool) -> Result<Obj<Reader>> {
    let reader = tee.reader.borrow().clone();
    if reader.is_byob == is_byob {
        return Ok(reader);
    }
    reader.release()?;
    let reader = if is_byob { Reader::acquire_byob(&tee.source)? } else { Reader::acquire(&tee.source)? };
    tee.reader.replace(reader.clone());
    forward_errors(tee).map(|()| reader)
}

fn pull(side @ (tee, index): &Side) -> Result<()> {
    if tee.is_reading.replace(true) {
        tee.branch(*index).reads_again.set(true);
        return Ok(());
    }
    let waiting = tee.live(*index).and_then(|branch| branch.byte_controller()?.first());
    let lent: Option<Span> = waiting.map(|target| target.unfilled());
    let reader = reader_for(tee, lent.is_some())?;
    match lent.zip(tee.source.byte_controller()) {
        Some((span, controller)) => {
            controller.read_into(&span, 1, Box::new(Steps((side.clone(), true), on_read)))
        }
        None => reader.read(((tee.clone(), 0), false), on_read),
    }
}

/// The flag says whether the branch lent its buffer.
fn on_read(request @ ((tee, index), _): &(Side, bool), read: Read) -> Result<()> {
    tee.is_reading.set(matches!(read, Read::Chunk(_)));
    match read {
        // The wait lets an error of the source reach the branches first.
        Read::Chunk(chunk) => next_tick((request.clone(), chunk), |(((tee, index), is_byob), chunk)| {
            (0..2).for_each(|index| tee.branch(index).reads_again.set(false));
            if !tee.distribute(chunk, is_byob.then_some(*index))? {
                return Ok(());
            }
            tee.is_reading.set(false);
            let again = (0..2).find(|&index| tee.branch(index).reads_again.get());
            again.map_or(Ok(()), |index| pull(&(tee.clone(), index)))
        }),
        Read::Done(view) => tee.close_branches(&view, *index),
        Read::Error(_) => Ok(()),
    }
}

fn cancel((tee, index): &Side, reason: Value) -> Result<Value> {
    tee.branch(*index).cancel_reason.get_or_init(|| reason);
    if let Some(reasons) =
        (0..2).map(|index| tee.branch(index).cancel_reason.get()).collect::<Option<Vec<_>>>()
    {
        tee.cancelled.deferred.settle(tee.source.cancel(reasons.into_js()?));
    }
    Ok(tee.cancelled.promise.clone())
}
