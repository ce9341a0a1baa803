//! Strings and property keys.

use std::{borrow::Cow, fmt};

use crate::{
    Key, Result, Value,
    raw::{Characters, Tag, ctx, ffi},
    runtime::with_name,
};

/// A string that stays in the engine: WebIDL's `DOMString`, lone surrogates and all.
#[derive(Clone)]
pub struct JsString(Value);

crate::trace!(JsString { 0: value });

impl JsString {
    pub fn new(text: &str) -> Result<Self> {
        Value::from_characters(Characters::Utf8(text)).map(Self)
    }

    pub fn from_utf16(units: &[u16]) -> Result<Self> {
        Value::from_characters(Characters::Utf16(units)).map(Self)
    }

    /// ECMAScript's `ToString`.
    #[inline]
    pub fn coerce(value: &Value) -> Result<Self> {
        if value.tag() == Tag::STRING {
            Ok(Self(value.clone()))
        } else {
            ffi::JS_ToString(ctx(), value.raw()).check().map(Self)
        }
    }

    /// The text, with U+FFFD for lone surrogates. ASCII is not copied.
    #[inline]
    pub fn text(&self) -> Cow<'_, str> {
        match self.0.characters() {
            Characters::Utf8(text) => text.into(),
            Characters::Latin1(bytes) => match str::from_utf8(bytes) {
                Ok(text) if text.is_ascii() => text.into(),
                _ => bytes.iter().copied().map(char::from).collect(),
            },
            Characters::Utf16(units) => String::from_utf16_lossy(units).into(),
        }
    }

    pub fn to_utf16(&self) -> Vec<u16> {
        match self.0.characters() {
            Characters::Utf8(text) => text.encode_utf16().collect(),
            Characters::Latin1(bytes) => bytes.iter().copied().map(u16::from).collect(),
            Characters::Utf16(units) => units.to_vec(),
        }
    }

    pub fn to_portable(&self) -> PortableString {
        PortableString(match self.0.characters() {
            Characters::Latin1(bytes) => Units::Narrow(bytes.into()),
            _ => Units::Wide(self.to_utf16().into()),
        })
    }

    pub fn as_value(&self) -> &Value {
        &self.0
    }

    pub fn into_value(self) -> Value {
        self.0
    }
}

impl Default for JsString {
    /// The engine keeps an empty string, so making one cannot fail.
    fn default() -> Self {
        Self(Value::from_characters(Characters::Utf8("")).unwrap_or_default())
    }
}

impl fmt::Display for JsString {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text())
    }
}

/// An exact copy of a string that can go to another thread.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct PortableString(Units);

#[derive(Clone, serde::Serialize, serde::Deserialize)]
enum Units {
    Narrow(Box<[u8]>),
    Wide(Box<[u16]>),
}

impl PortableString {
    pub fn to_js_string(&self) -> Result<JsString> {
        let characters = match &self.0 {
            Units::Narrow(bytes) => Characters::Latin1(bytes),
            Units::Wide(units) => Characters::Utf16(units),
        };
        Value::from_characters(characters).map(JsString)
    }
}

/// In the order of the table in `lg_well_known_symbol`.
#[derive(Clone, Copy)]
pub enum WellKnown {
    Iterator,
    AsyncIterator,
    ToStringTag,
    Unscopables,
}

impl Key {
    pub fn new(name: &str) -> Self {
        ffi::lg_new_key(ctx(), name.as_bytes().into())
    }

    /// Faster than [`Key::new`] from the second time on.
    #[inline]
    pub fn literal(name: &'static str) -> Self {
        with_name(name, Self::share)
    }

    pub fn index(index: u32) -> Self {
        ffi::JS_NewAtomUInt32(ctx(), index)
    }

    /// ECMAScript's `ToPropertyKey`.
    #[inline]
    pub fn coerce(value: &Value) -> Result<Self> {
        ffi::JS_ValueToAtom(ctx(), value.raw()).checked()
    }

    #[inline]
    pub fn is(&self, name: &'static str) -> bool {
        with_name(name, |atom| atom == self.atom())
    }

    /// The string or symbol.
    #[inline]
    pub fn to_value(&self) -> Result<Value> {
        ffi::JS_AtomToValue(ctx(), self.atom()).check()
    }

    /// `None` for a symbol.
    pub fn to_text(&self) -> Option<String> {
        self.to_value().ok().filter(Value::is_string)?.to_text().ok()
    }
}
