//! <https://streams.spec.whatwg.org/#rbs-controller-class>

use std::{cell::RefCell, collections::VecDeque};

use engine::{Enforced, Obj, Result, This, Thrown, Value, interface, native};

use super::{
    Read, ReadableStream, State,
    byte_queue::{ByteQueue, PullInto, Span},
    default_controller::define_common,
    reader::ReadRequest,
};

pub(super) struct ByteController {
    pub stream: Obj<ReadableStream>,
    pub queue: ByteQueue,
    auto_allocate_size: Option<u64>,
    pending: RefCell<VecDeque<PullInto>>,
    request: RefCell<Option<Obj<ByobRequest>>>,
}

native!(ByteController: BYTE_CONTROLLER, trace { stream, queue, pending, request });

impl ByteController {
    pub fn create(stream: Obj<ReadableStream>, auto_allocate_size: Option<u64>) -> Result<Obj<Self>> {
        let (queue, pending, request) = Default::default();
        Obj::new(Self { stream, queue, auto_allocate_size, pending, request })
    }

    /// The oldest buffer that waits to be filled.
    pub fn first(&self) -> Option<PullInto> {
        self.pending.borrow().front().cloned()
    }

    fn take_first(&self) -> Option<PullInto> {
        self.pending.borrow_mut().pop_front()
    }

    fn invalidate_request(&self) {
        if let Some(request) = self.request.take() {
            request.target.take();
        }
    }

    pub fn reset(&self) {
        self.invalidate_request();
        self.pending.take();
        self.queue.reset();
    }

    /// The source may be writing to the first buffer, so that one stays.
    pub fn on_reader_released(&self) {
        let mut pending = self.pending.borrow_mut();
        pending.truncate(1);
        pending.iter_mut().for_each(|first| first.is_orphan = true);
    }

    /// Returns whether the queue is empty.
    pub fn check_can_close(&self) -> Result<bool> {
        let is_drained = self.queue.total() == 0;
        if is_drained && self.first().is_some_and(|first| first.filled % first.span.element_size() != 0) {
            return self.fail_on_partial_element();
        }
        Ok(is_drained)
    }

    fn fail_on_partial_element<T>(&self) -> Result<T> {
        self.stream.fail(Thrown::type_error("Insufficient bytes to fill elements in the given buffer"))
    }

    /// <https://streams.spec.whatwg.org/#readable-byte-stream-controller-enqueue>
    pub fn enqueue(&self, chunk: &Value) -> Result<()> {
        let chunk = chunk.to::<Span>()?.transfer()?;
        if let Some(first) = self.first() {
            let first = PullInto { span: first.span.transfer()?, ..first };
            self.invalidate_request();
            self.take_first();
            if first.is_orphan {
                self.queue.push_copy(&first.span.part(0, first.filled))?;
            } else {
                self.pending.borrow_mut().push_front(first);
            }
        }
        if self.stream.reader().is_some_and(|reader| reader.is_byob) {
            self.queue.push(&chunk);
            return self.commit(self.fill_from_queue()?);
        }
        while self.queue.total() > 0
            && let Some(request) =
                self.stream.reader().and_then(|reader| reader.requests.borrow_mut().pop_front())
        {
            self.read(request)?;
        }
        if self.stream.waiting_reader().is_none() {
            self.queue.push(&chunk);
            return Ok(());
        }
        self.take_first();
        self.stream.fulfill(Read::Chunk(chunk.part(0, chunk.length).view()?))
    }

    /// Takes out the buffers that the queue could fill.
    fn fill_from_queue(&self) -> Result<Vec<PullInto>> {
        let mut filled = Vec::new();
        while self.queue.total() > 0
            && let Some(mut first) = self.take_first()
        {
            if !self.queue.fill(&mut first)? {
                self.pending.borrow_mut().push_front(first);
                break;
            }
            filled.push(first);
        }
        Ok(filled)
    }

    /// <https://streams.spec.whatwg.org/#readable-byte-stream-controller-commit-pull-into-descriptor>
    fn commit(&self, filled: Vec<PullInto>) -> Result<()> {
        filled.into_iter().try_for_each(|target| {
            let read = if self.stream.state.get() == State::Closed { Read::Done } else { Read::Chunk };
            self.stream.fulfill(read(target.filled_view()?))
        })
    }

    /// <https://streams.spec.whatwg.org/#rbs-controller-private-pull>
    pub fn read(&self, request: Box<dyn ReadRequest>) -> Result<()> {
        if let Some(chunk) = self.queue.pop(u32::MAX) {
            self.stream.on_dequeued(self.queue.total() == 0)?;
            return request.complete(Read::Chunk(chunk.view()?));
        }
        if let Some(size) = self.auto_allocate_size {
            let buffer = match i32::try_from(size) {
                Ok(size) => Span::copy_of(&vec![0; size as usize]),
                Err(_) => Err(Thrown::range_error("Array buffer allocation failed")),
            };
            match buffer {
                Ok(span) => self.pending.borrow_mut().push_back(PullInto::new(span, 1)),
                Err(Thrown(error)) => return request.complete(Read::Error(error)),
            }
        }
        self.stream.add_request(request);
        self.stream.pull_if_needed()
    }

    /// `minimum` counts elements. <https://streams.spec.whatwg.org/#readable-byte-stream-controller-pull-into>
    pub fn read_into(&self, span: &Span, minimum: u32, request: Box<dyn ReadRequest>) -> Result<()> {
        let stream = &self.stream;
        stream.is_disturbed.set(true);
        if stream.state.get() == State::Errored {
            return request.complete(Read::Error(stream.stored_error()));
        }
        let mut target = PullInto::new(span.transfer()?, minimum * span.element_size());
        let is_first = self.pending.borrow().is_empty();
        if is_first && stream.state.get() == State::Closed {
            return request.complete(Read::Done(target.filled_view()?));
        }
        if is_first && self.queue.total() > 0 {
            if self.queue.fill(&mut target)? {
                stream.on_dequeued(self.queue.total() == 0)?;
                return request.complete(Read::Chunk(target.filled_view()?));
            }
            if stream.is_close_requested.get() {
                return self
                    .fail_on_partial_element()
                    .or_else(|Thrown(error)| request.complete(Read::Error(error)));
            }
        }
        self.pending.borrow_mut().push_back(target);
        stream.add_request(request);
        if is_first { stream.pull_if_needed() } else { Ok(()) }
    }

    /// Does nothing if no buffer waits. <https://streams.spec.whatwg.org/#readable-byte-stream-controller-respond>
    pub fn respond(&self, written: u64) -> Result<()> {
        let Some(first) = self.first() else { return Ok(()) };
        first.span.check_is_attached()?;
        self.check_written(written)?;
        if written > first.unfilled().length.into() {
            return Err(Thrown::range_error("The number of bytes written is larger than the view"));
        }
        self.accept(PullInto { span: first.span.transfer()?, filled: first.filled + written as u32, ..first })
    }

    /// <https://streams.spec.whatwg.org/#readable-byte-stream-controller-respond-with-new-view>
    pub fn respond_with(&self, view: &Span) -> Result<()> {
        let Some(first) = self.first() else { return Ok(()) };
        view.check_is_attached()?;
        self.check_written(view.length.into())?;
        let unfilled = first.unfilled();
        if view.offset != unfilled.offset
            || view.length > unfilled.length
            || view.buffer.to_bytes().len() != first.buffer_length
        {
            return Err(Thrown::range_error("The view does not match the region that was requested"));
        }
        let span = Span { buffer: view.transfer()?.buffer, ..first.span };
        self.accept(PullInto { span, filled: first.filled + view.length, ..first })
    }

    fn check_written(&self, written: u64) -> Result<()> {
        match (self.stream.is_readable(), written) {
            (true, 0) => Err(Thrown::type_error("Bytes must be written while the stream is readable")),
            (false, 1..) => Err(Thrown::type_error("No bytes may be written once the stream is closed")),
            _ => Ok(()),
        }
    }

    /// `first` is what has become of the oldest buffer.
    /// <https://streams.spec.whatwg.org/#readable-byte-stream-controller-respond-internal>
    fn accept(&self, mut first: PullInto) -> Result<()> {
        self.invalidate_request();
        self.take_first();
        if !self.stream.is_readable() {
            let rest = self.pending.take();
            return self.commit([first].into_iter().chain(rest).filter(|target| !target.is_orphan).collect());
        }
        if first.is_orphan {
            self.queue.push_copy(&first.span.part(0, first.filled))?;
            self.commit(self.fill_from_queue()?)?;
        } else if first.filled < first.minimum {
            self.pending.borrow_mut().push_front(first);
        } else {
            let remainder = first.filled % first.span.element_size();
            first.filled -= remainder;
            self.queue.push_copy(&first.span.part(first.filled, remainder))?;
            self.commit([first].into_iter().chain(self.fill_from_queue()?).collect())?;
        }
        self.stream.pull_if_needed()
    }

    /// <https://streams.spec.whatwg.org/#abstract-opdef-readablebytestreamcontrollergetbyobrequest>
    fn byob_request(This(this): This<Self>) -> Result<Option<Obj<ByobRequest>>> {
        if this.request.borrow().is_none()
            && let Some(first) = this.first()
        {
            let target = Some((this.clone(), first.unfilled().view()?)).into();
            this.request.replace(Some(Obj::new(ByobRequest { target })?));
        }
        Ok(this.request.borrow().clone())
    }
}

interface!(pub BYTE_CONTROLLER: "ReadableByteStreamController", |members| {
    members.getter("byobRequest", ByteController::byob_request);
    define_common(members, |this: &ByteController| &this.stream);
    members.method("enqueue", |this: This<ByteController>, chunk: Value| {
        if chunk.to::<Span>()?.length == 0 {
            return Err(Thrown::type_error("chunk is empty"));
        }
        this.stream.check_is_open("enqueue a chunk into")?;
        this.stream.enqueue(chunk)
    });
});

/// <https://streams.spec.whatwg.org/#rs-byob-request-class>
struct ByobRequest {
    /// The controller and the view, until the request has been answered.
    target: RefCell<Option<(Obj<ByteController>, Value)>>,
}

native!(ByobRequest: BYOB_REQUEST, trace { target });

impl ByobRequest {
    fn controller(&self) -> Result<Obj<ByteController>> {
        let controller = self.target.borrow().as_ref().map(|(controller, _)| controller.clone());
        controller
            .ok_or_else(|| Thrown::type_error("Cannot respond to an invalidated ReadableStreamBYOBRequest"))
    }
}

interface!(pub BYOB_REQUEST: "ReadableStreamBYOBRequest", |members| {
    members.getter("view", |this: This<ByobRequest>| this.target.borrow().as_ref().map(|(_, view)| view.clone()));
    members.method("respond", |this: This<ByobRequest>, Enforced(written)| this.controller()?.respond(written));
    members.method("respondWithNewView", |this: This<ByobRequest>, view: Span| this.controller()?.respond_with(&view));
});
