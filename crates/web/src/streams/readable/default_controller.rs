//! <https://streams.spec.whatwg.org/#rs-default-controller-class>

use engine::{Members, Native, Obj, Opt, Result, This, Value, interface, native};

use super::{Read, ReadableStream, reader::ReadRequest};
use crate::{html::scripting::Callback, streams::strategy::SizedQueue};

pub(super) struct DefaultController {
    pub stream: Obj<ReadableStream>,
    pub queue: SizedQueue,
}

native!(DefaultController: DEFAULT_CONTROLLER, trace { stream, queue });

impl DefaultController {
    pub fn create(stream: Obj<ReadableStream>, size: Option<Callback>) -> Result<Obj<Self>> {
        Obj::new(Self { stream, queue: SizedQueue::new(size) })
    }

    pub fn enqueue(&self, chunk: Value) -> Result<()> {
        if self.stream.waiting_reader().is_some() {
            return self.stream.fulfill(Read::Chunk(chunk));
        }
        let queued = self.queue.measure(&chunk).and_then(|size| self.queue.push(chunk, size));
        queued.or_else(|thrown| self.stream.fail(thrown))
    }

    /// <https://streams.spec.whatwg.org/#rs-default-controller-private-pull>
    pub fn read(&self, request: Box<dyn ReadRequest>) -> Result<()> {
        let Some(chunk) = self.queue.pop() else {
            self.stream.add_request(request);
            return self.stream.pull_if_needed();
        };
        self.stream.on_dequeued(self.queue.is_empty())?;
        request.complete(Read::Chunk(chunk))
    }
}

/// The members that both kinds of controller have.
pub(super) fn define_common<T: Native>(members: &mut Members, stream: fn(&T) -> &ReadableStream) {
    members.getter("desiredSize", move |this: This<T>| stream(&this).desired_size());
    members.method("close", move |this: This<T>| {
        stream(&this).check_is_open("close")?;
        stream(&this).request_close()
    });
    members.method("error", move |this: This<T>, Opt(error): Opt<Value>| {
        stream(&this).error(error.unwrap_or_default())
    });
}

interface!(pub DEFAULT_CONTROLLER: "ReadableStreamDefaultController", |members| {
    define_common(members, |this: &DefaultController| &this.stream);
    members.method("enqueue", |this: This<DefaultController>, Opt(chunk): Opt<Value>| {
        this.stream.check_is_open("enqueue a chunk into")?;
        this.stream.enqueue(chunk.unwrap_or_default())
    });
});
