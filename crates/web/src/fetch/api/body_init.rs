//! What a page can give as a body. <https://fetch.spec.whatwg.org/#concept-bodyinit-extract>

use bytes::Bytes;
use engine::{FromJs, Obj, Result, Value};

use crate::{
    agent::spend_on_bytes, file_api::Blob, streams::ReadableStream, url::UrlSearchParams,
    webidl::BufferSource, xhr::FormData,
};

/// <https://fetch.spec.whatwg.org/#typedefdef-xmlhttprequestbodyinit>
pub struct Payload {
    pub bytes: Bytes,
    pub content_type: Option<String>,
    pub is_blob: bool,
}

impl Payload {
    pub fn new(bytes: impl Into<Bytes>, content_type: Option<&str>) -> Self {
        let bytes = bytes.into();
        spend_on_bytes(bytes.len());
        Self { bytes, content_type: content_type.map(Into::into), is_blob: false }
    }
}

impl FromJs for Payload {
    fn from_js(value: &Value) -> Result<Self> {
        Ok(if let Some(Blob { bytes, media_type }) = value.downcast_ref().cloned() {
            Self { bytes, content_type: Some(media_type).filter(|text| !text.is_empty()), is_blob: true }
        } else if let Some(form) = value.downcast_ref::<FormData>() {
            form.to_multipart()?
        } else if let Some(params) = value.downcast_ref::<UrlSearchParams>() {
            Self::new(params.serialize(), Some("application/x-www-form-urlencoded;charset=UTF-8"))
        } else if value.is_buffer_source() {
            Self::new(value.to::<BufferSource>()?.0.to_bytes(), None)
        } else {
            Self::new(value.to_text()?, Some("text/plain;charset=UTF-8"))
        })
    }
}

/// <https://fetch.spec.whatwg.org/#bodyinit>
pub enum BodyInit {
    Stream(Obj<ReadableStream>),
    Whole(Payload),
}

impl FromJs for BodyInit {
    fn from_js(value: &Value) -> Result<Self> {
        value.downcast().map_or_else(|| value.to().map(Self::Whole), |stream| Ok(Self::Stream(stream)))
    }
}
