//! <https://encoding.spec.whatwg.org/#interface-textencoder>

use engine::{IntoJs, JsString, New, Opt, Result, This, Thrown, Value, ViewKind, interface, native};

use crate::agent::spend_on_bytes;

pub struct TextEncoder {}

native!(TextEncoder: TEXT_ENCODER);

pub(super) fn encode(text: &str) -> Result<Value> {
    spend_on_bytes(text.len());
    Value::new_uint8_array(text.as_bytes())
}

/// <https://encoding.spec.whatwg.org/#dom-textencoder-encodeinto>
fn encode_into(_: This<TextEncoder>, source: JsString, destination: Value) -> Result<Value> {
    let view = destination.as_view().filter(|view| view.kind == ViewKind::Uint8);
    let view = view.ok_or_else(|| Thrown::type_error("The provided value is not of type 'Uint8Array'."))?;
    let text = source.text();
    spend_on_bytes(text.len());
    let fitting = &text[..text.floor_char_boundary(view.byte_length as usize)];
    destination.write_bytes(fitting.as_bytes());
    Value::from_entries([
        ("read", fitting.encode_utf16().count().into_js()),
        ("written", fitting.len().into_js()),
    ])
}

interface!(pub TEXT_ENCODER: "TextEncoder", |members| {
    members.constructor(|new: New<TextEncoder>| new.create(TextEncoder {}));
    members.getter("encoding", |_: This<TextEncoder>| "utf-8");
    members.method("encode", |_: This<TextEncoder>, Opt(text): Opt<JsString>| encode(&text.unwrap_or_default().text()));
    members.method("encodeInto", encode_into);
});
