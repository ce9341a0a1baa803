//! What requests and responses have in common. <https://fetch.spec.whatwg.org/#body-mixin>

use std::cell::{OnceCell, RefCell};

use bytes::Bytes;
use engine::{Deferred, Members, Native, Obj, Result, This, Thrown, Trace, Tracer, Value};
use url::Url;

use super::{
    body_init::BodyInit,
    consume::{Consumer, Format},
    headers::Headers,
};
use crate::{
    agent::{Label, Origin},
    encoding::text_stream,
    fetch::feed::Feed,
    html::GlobalScope,
    streams::{ReadableStream, proxy},
    webidl::Rejecting,
};

#[derive(Clone)]
pub enum Body {
    Feed(Obj<Feed>),
    /// One that the page gave.
    Stream(Obj<ReadableStream>),
}

impl Trace for Body {
    fn trace(&self, tracer: &Tracer) {
        match self {
            Self::Feed(feed) => feed.trace(tracer),
            Self::Stream(stream) => stream.trace(tracer),
        }
    }
}

impl Body {
    /// Gives the headers the body's type, unless they have one.
    pub fn extract(init: BodyInit, headers: &Headers) -> Result<Self> {
        let body = match init {
            BodyInit::Stream(stream) => Self::Stream(stream),
            BodyInit::Whole(payload) => {
                headers.change(|list| list.suggest_content_type(payload.content_type.as_deref()));
                Self::Feed(Feed::of(payload.bytes, payload.is_blob)?)
            }
        };
        body.check_is_usable().map(|()| body)
    }

    fn is_used(&self) -> bool {
        match self {
            Self::Feed(feed) => feed.is_used(),
            Self::Stream(stream) => stream.is_disturbed.get(),
        }
    }

    /// <https://fetch.spec.whatwg.org/#body-unusable>
    pub fn check_is_usable(&self) -> Result<()> {
        let is_locked = match self {
            Self::Feed(feed) => feed.is_locked(),
            Self::Stream(stream) => stream.is_locked(),
        };
        match (self.is_used(), is_locked) {
            (true, _) => Err(Thrown::type_error("body stream already read")),
            (_, true) => Err(Thrown::type_error("body stream is locked")),
            _ => Ok(()),
        }
    }

    fn stream(&self) -> Result<Obj<ReadableStream>> {
        match self {
            Self::Feed(feed) => Feed::stream(feed),
            Self::Stream(stream) => Ok(stream.clone()),
        }
    }

    /// <https://fetch.spec.whatwg.org/#concept-body-clone>
    fn tee(&self) -> Result<[Self; 2]> {
        self.check_is_usable()?;
        match self {
            Self::Feed(feed) => {
                let copies = [feed.copy(true)?, feed.copy(true)?];
                feed.discard().map(|()| copies.map(Self::Feed))
            }
            Self::Stream(stream) => Ok(stream.tee(true)?.map(Self::Stream)),
        }
    }

    /// Moves the bytes to a new body, and leaves this one used.
    pub fn transfer(&self) -> Result<Self> {
        self.check_is_usable()?;
        match self {
            Self::Feed(feed) => feed.copy(false).and_then(|copy| feed.discard().map(|()| Self::Feed(copy))),
            Self::Stream(stream) => proxy(stream).map(Self::Stream),
        }
    }
}

pub struct Message {
    pub headers: Headers,
    headers_object: OnceCell<Obj<Headers>>,
    body: RefCell<Option<Body>>,
}

engine::trace!(Message { headers_object, body });

impl Message {
    pub fn new(headers: Headers, body: Option<Body>) -> Self {
        Self { headers, headers_object: OnceCell::new(), body: body.into() }
    }

    pub fn body(&self) -> Option<Body> {
        self.body.borrow().clone()
    }

    pub fn tee(&self) -> Result<Self> {
        let (own, other) = self.body().map(|body| body.tee().map(Into::into)).transpose()?.unzip();
        self.body.replace(own);
        Ok(Self::new(self.headers.copy(), other))
    }

    fn headers_object(&self) -> Result<Obj<Headers>> {
        let object = self.headers_object.get().cloned().map_or_else(|| Obj::new(self.headers.clone()), Ok)?;
        Ok(self.headers_object.get_or_init(|| object).clone())
    }

    fn consume(&self, format: Format, label: Label) -> Result<Value> {
        let content_type = self.headers.list().get("content-type").unwrap_or_default();
        let Some(body) = self.body() else {
            return Value::settled_promise(format.package(&Bytes::new(), &content_type));
        };
        body.check_is_usable()?;
        let ((promise, deferred), global) = (Deferred::promise()?, GlobalScope::current());
        let consumer = Consumer { format, content_type, deferred, global, label, origin: Origin::here() };
        match body {
            Body::Feed(feed) => Feed::consume(&feed, consumer)?,
            Body::Stream(stream) => consumer.read_from(&stream)?,
        }
        Ok(promise)
    }

    fn text_stream(&self) -> Result<Obj<ReadableStream>> {
        let body = self.body().map_or_else(|| Feed::of(Bytes::new(), false).map(Body::Feed), Ok)?;
        body.check_is_usable()?;
        text_stream(&body.stream()?)
    }
}

/// Each method's name, format, and the label of its task.
const READERS: [(&str, Format, &str); 6] = [
    ("arrayBuffer", Format::ArrayBuffer, "arrayBuffer()"),
    ("blob", Format::Blob, "blob()"),
    ("bytes", Format::Bytes, "bytes()"),
    ("formData", Format::FormData, "formData()"),
    ("json", Format::Json, "json()"),
    ("text", Format::Text, "text()"),
];

pub fn define_mixin<T: Native>(members: &mut Members, of: fn(&T) -> (&Message, Option<&Url>)) {
    members.getter("headers", move |this: This<T>| of(&this).0.headers_object());
    members.getter("body", move |this: This<T>| of(&this).0.body().map(|body| body.stream()));
    members.getter("bodyUsed", move |this: This<T>| of(&this).0.body().is_some_and(|body| body.is_used()));
    for (name, format, label) in READERS {
        let read = move |this: This<T>| {
            let (message, url) = of(&this);
            message.consume(format, url.map_or(label.into(), |url| Label::detailed(label, url)))
        };
        members.method(name, Rejecting(read));
    }
    members.method("textStream", move |this: This<T>| of(&this).0.text_stream());
}
