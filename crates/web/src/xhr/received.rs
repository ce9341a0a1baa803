//! What a request has received so far, in the forms that a page can ask for. <https://xhr.spec.whatwg.org/#xmlhttprequest-response>

use data_url::mime::Mime;
use encoding_rs::{Encoding, UTF_8};
use engine::{IntoJs, JsString, Obj, Result, Value, enumeration};

use crate::{agent::spend_on_bytes, fetch::transfer::Head, file_api::Blob};

enumeration!(
    pub enum ResponseType {
        Default = "",
        ArrayBuffer = "arraybuffer",
        Blob = "blob",
        Document = "document",
        Json = "json",
        Text = "text",
    }
);

#[derive(Default)]
pub(super) struct Received {
    /// `None` before the headers, and after a failure.
    pub head: Option<Head>,
    pub bytes: Vec<u8>,
    /// The text or object that the bytes last gave.
    pub decoded: Option<Value>,
    pub document: Option<Value>,
}

engine::trace!(Received { decoded, document });

impl Received {
    /// How many bytes have come, and how many were announced.
    pub fn progress(&self) -> (usize, usize) {
        let length = self.head.as_ref().and_then(|head| head.headers.get("content-length")?.parse().ok());
        (self.bytes.len(), length.unwrap_or(0))
    }

    fn mime_type(&self) -> Option<Mime> {
        self.head.as_ref()?.headers.mime_type()
    }

    /// <https://xhr.spec.whatwg.org/#final-mime-type>
    fn essence(&self, overridden: Option<&Mime>) -> String {
        let essence = |mime: &Mime| format!("{}/{}", mime.type_, mime.subtype);
        overridden
            .map(essence)
            .or_else(|| self.mime_type().as_ref().map(essence))
            .unwrap_or_else(|| "text/xml".into())
    }

    /// <https://xhr.spec.whatwg.org/#text-response>
    fn text(&self, overridden: Option<&Mime>) -> std::borrow::Cow<'_, str> {
        let own = self.mime_type();
        let charset = overridden.into_iter().chain(&own).find_map(|mime| mime.get_parameter("charset"));
        charset.and_then(|label| Encoding::for_label(label.as_bytes())).unwrap_or(UTF_8).decode(&self.bytes).0
    }

    /// The type and the text, if they are a document's.
    pub fn markup(&self, overridden: Option<&Mime>, allows_html: bool) -> Option<(String, String)> {
        let essence = self.essence(overridden);
        let is_xml = essence.ends_with("+xml") || matches!(essence.as_str(), "text/xml" | "application/xml");
        (is_xml || allows_html && essence == "text/html").then(|| (essence, self.text(overridden).into()))
    }

    /// For any type but a document.
    pub fn decode(&mut self, kind: ResponseType, overridden: Option<&Mime>) -> Result<Value> {
        if let Some(decoded) = &self.decoded {
            return Ok(decoded.clone());
        }
        spend_on_bytes(self.bytes.len());
        let decoded = match kind {
            ResponseType::ArrayBuffer => Value::new_array_buffer(&self.bytes, None)?,
            ResponseType::Blob => {
                Obj::new(Blob::new(self.bytes.clone().into(), &self.essence(overridden)))?.into_value()
            }
            ResponseType::Json => {
                Value::parse_json(&JsString::new(&UTF_8.decode_with_bom_removal(&self.bytes).0)?)
                    .unwrap_or(Value::NULL)
            }
            _ => self.text(overridden).into_js()?,
        };
        Ok(self.decoded.insert(decoded).clone())
    }
}
