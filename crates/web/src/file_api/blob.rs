//! <https://w3c.github.io/FileAPI/#blob-section>

use std::time::Duration;

use bytes::Bytes;
use engine::{
    Deferred, Dictionary, FromJs, New, Obj, Opt, Result, This, Thrown, Value, enumeration, interface, native,
};
use event_loop::TaskSource;

use crate::{
    agent::{Task, agent, spend_on_bytes},
    encoding::text_stream,
    fetch::{Format, feed::Feed},
    html::GlobalScope,
    streams::ReadableStream,
    webidl::{BufferSource, Clamped, Rejecting},
};

/// Chromium keeps a blob's bytes in the browser process, and has to ask for them.
pub const READ_LATENCY: Duration = Duration::from_micros(500);

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Blob {
    pub bytes: Bytes,
    pub media_type: String,
}

native!(Blob: BLOB);

enumeration!(
    enum EndingType {
        Transparent = "transparent",
        Native = "native",
    }
);

/// <https://w3c.github.io/FileAPI/#typedefdef-blobpart>
pub(super) enum BlobPart {
    Blob(Bytes),
    Buffer(BufferSource),
    Text(String),
}

impl FromJs for BlobPart {
    fn from_js(value: &Value) -> Result<Self> {
        match value.downcast_ref::<Blob>() {
            Some(blob) => Ok(Self::Blob(blob.bytes.clone())),
            None if value.is_buffer_source() => value.to().map(Self::Buffer),
            None => value.to().map(Self::Text),
        }
    }
}

impl BlobPart {
    fn into_bytes(self, endings: Option<EndingType>) -> Bytes {
        match self {
            Self::Blob(bytes) => bytes,
            Self::Buffer(buffer) => buffer.0.to_bytes().into(),
            Self::Text(text) if endings == Some(EndingType::Native) => {
                text.replace("\r\n", "\n").replace('\r', "\n").into()
            }
            Self::Text(text) => text.into(),
        }
    }
}

impl Blob {
    /// A type that is not printable ASCII is dropped.
    pub fn new(bytes: Bytes, media_type: &str) -> Self {
        let is_printable = media_type.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        Self { bytes, media_type: if is_printable { media_type.to_ascii_lowercase() } else { String::new() } }
    }

    /// <https://w3c.github.io/FileAPI/#process-blob-parts>
    pub(super) fn from_parts(parts: Vec<BlobPart>, options: &Dictionary) -> Result<Self> {
        let (endings, media_type) = (options.get("endings")?, options.get_or_default::<String>("type")?);
        let mut bytes = Vec::new();
        for part in parts {
            let part = part.into_bytes(endings);
            if !agent().has_room_for(bytes.len() + part.len()) {
                return Err(Thrown::range_error("The blob would not fit in the memory limit."));
            }
            spend_on_bytes(part.len());
            bytes.extend_from_slice(&part);
        }
        Ok(Self::new(bytes.into(), &media_type))
    }

    /// <https://w3c.github.io/FileAPI/#slice-blob>
    fn slice(&self, start: Option<Clamped>, end: Option<Clamped>, media_type: Option<String>) -> Self {
        let size = self.bytes.len() as i64;
        let position =
            |Clamped(offset)| (if offset < 0 { size + offset } else { offset }).clamp(0, size) as usize;
        let (start, end) = (start.map_or(0, position), end.map_or(self.bytes.len(), position));
        Self::new(self.bytes.slice(start..end.max(start)), &media_type.unwrap_or_default())
    }

    fn stream(&self) -> Result<Obj<ReadableStream>> {
        Feed::stream(&Feed::of(self.bytes.clone(), true)?)
    }

    fn read(&self, label: &'static str, format: Format) -> Result<Value> {
        let ((promise, deferred), bytes) = (Deferred::promise()?, self.bytes.clone());
        let deliver = move || {
            deferred.settle(format.package(&bytes, ""));
            Ok(())
        };
        let task = Task::new(&GlobalScope::current(), label, deliver);
        task.arrive_after(READ_LATENCY, agent().tab.new_id(), TaskSource::FileReading);
        Ok(promise)
    }
}

interface!(pub BLOB: "Blob", |members| {
    members.constructor(|new: New<Blob>, Opt(parts): Opt<Vec<BlobPart>>, options: Dictionary| {
        new.create(Blob::from_parts(parts.unwrap_or_default(), &options)?)
    });
    members.getter("size", |this: This<Blob>| this.bytes.len());
    members.getter("type", |this: This<Blob>| this.media_type.clone());
    members.method("slice", |this: This<Blob>, Opt(start), Opt(end), Opt(media_type)| {
        Obj::new(this.slice(start, end, media_type))
    });
    members.method("stream", |this: This<Blob>| this.stream());
    members.method("textStream", |this: This<Blob>| text_stream(&this.stream()?));
    members.method("text", Rejecting(|this: This<Blob>| this.read("blob.text()", Format::Text)));
    members.method("arrayBuffer", Rejecting(|this: This<Blob>| this.read("blob.arrayBuffer()", Format::ArrayBuffer)));
    members.method("bytes", Rejecting(|this: This<Blob>| this.read("blob.bytes()", Format::Bytes)));
});
