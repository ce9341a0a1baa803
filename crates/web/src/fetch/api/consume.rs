//! Reading a body whole. <https://fetch.spec.whatwg.org/#concept-body-consume-body>

use std::cell::{Cell, RefCell};

use bytes::Bytes;
use engine::{Deferred, IntoJs, JsString, Native, Obj, Result, Thrown, Value, ViewKind};
use event_loop::TaskSource;

use crate::{
    agent::{Label, Origin, Task, agent, spend_on_bytes},
    file_api::{Blob, READ_LATENCY},
    html::GlobalScope,
    streams::{Read, ReadableStream, Reader},
    webidl::next_tick,
    xhr::FormData,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    ArrayBuffer,
    Blob,
    Bytes,
    FormData,
    Json,
    Text,
}

impl Format {
    /// <https://fetch.spec.whatwg.org/#concept-body-package-data>
    pub fn package(self, bytes: &Bytes, content_type: &str) -> Result<Value> {
        spend_on_bytes(bytes.len());
        let text = || JsString::new(&encoding_rs::UTF_8.decode_with_bom_removal(bytes).0);
        match self {
            Self::ArrayBuffer => Value::new_array_buffer(bytes, None),
            Self::Blob => Obj::new(Blob::new(bytes.clone(), content_type)).into_js(),
            Self::Bytes => Value::new_uint8_array(bytes),
            Self::FormData => Obj::new(FormData::parse(bytes, content_type)?).into_js(),
            Self::Json => Value::parse_json(&text()?),
            Self::Text => text().into_js(),
        }
    }
}

/// One call of a method such as `json()`.
pub struct Consumer {
    pub format: Format,
    pub content_type: String,
    pub deferred: Deferred,
    pub global: Obj<GlobalScope>,
    pub label: Label,
    pub origin: Origin,
}

engine::trace!(Consumer { deferred, global, origin });

impl Consumer {
    pub fn makes_blob(&self) -> bool {
        self.format == Format::Blob
    }

    pub fn reject_now(&self, error: &Value) {
        self.deferred.reject(error.clone());
    }

    /// Settles the promise in a task. There are no `bytes` if the body failed.
    pub fn finish(&self, bytes: Option<Bytes>, is_download: bool) {
        let (format, deferred) = (self.format, self.deferred.clone());
        let content_type = self.content_type.clone();
        let settle = move || {
            let bytes = bytes.ok_or_else(|| Thrown::type_error("Failed to fetch"));
            deferred.settle(bytes.and_then(|bytes| format.package(&bytes, &content_type)));
            Ok(())
        };
        let task = Task::new(&self.global, self.label.clone(), settle).asked_for_at(&self.origin);
        if is_download && self.makes_blob() {
            task.arrive_after(READ_LATENCY, agent().tab.new_id(), TaskSource::Networking);
        } else {
            task.queue(TaskSource::Networking);
        }
    }

    /// Reads a stream that the page made. Chromium hides its error behind a `TypeError`.
    pub fn read_from(self, stream: &Obj<ReadableStream>) -> Result<()> {
        let (bytes, is_inside_read) = Default::default();
        let collector = Collector { consumer: self, reader: Reader::acquire(stream)?, bytes, is_inside_read };
        Collector::read(&Obj::with_prototype(collector, &Value::NULL)?)
    }
}

struct Collector {
    consumer: Consumer,
    reader: Obj<Reader>,
    bytes: RefCell<Vec<u8>>,
    is_inside_read: Cell<bool>,
}

engine::trace!(Collector { consumer, reader });

impl Native for Collector {
    engine::parts!();
}

impl Collector {
    fn read(this: &Obj<Self>) -> Result<()> {
        this.is_inside_read.set(true);
        let outcome = this.reader.read(this.clone(), Self::on_read);
        this.is_inside_read.set(false);
        outcome
    }

    fn on_read(this: &Obj<Self>, read: Read) -> Result<()> {
        if this.is_inside_read.get() {
            return next_tick((this.clone(), read), |(this, read)| Self::on_read(this, read.clone()));
        }
        match read {
            Read::Chunk(chunk) if chunk.as_view().is_some_and(|view| view.kind == ViewKind::Uint8) => {
                let chunk = chunk.to_bytes();
                if agent().has_room_for(this.bytes.borrow().len() + chunk.len()) {
                    spend_on_bytes(chunk.len());
                    this.bytes.borrow_mut().extend(chunk);
                    return Self::read(this);
                }
                this.consumer.finish(None, false);
            }
            Read::Done(_) => this.consumer.finish(Some(this.bytes.take().into()), false),
            Read::Chunk(_) | Read::Error(_) => this.consumer.finish(None, false),
        }
        Ok(())
    }
}
