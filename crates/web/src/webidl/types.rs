//! Argument types. <https://webidl.spec.whatwg.org/#js-type-mapping>

use engine::{FromJs, Result, Thrown, Value};

/// An `ArrayBuffer` or a view of one. Its bytes are read only after all arguments have been converted.
/// <https://webidl.spec.whatwg.org/#BufferSource>
pub struct BufferSource(pub Value);

impl FromJs for BufferSource {
    fn from_js(value: &Value) -> Result<Self> {
        if !value.is_buffer_source() {
            return Err(Thrown::type_error(
                "The provided value is not of type '(ArrayBuffer or ArrayBufferView)'.",
            ));
        }
        let buffer = value.as_view().map_or_else(|| value.clone(), |view| view.buffer);
        match buffer.max_byte_length() {
            Some(_) => Err(Thrown::type_error("The provided ArrayBuffer value must not be resizable.")),
            None => Ok(Self(value.clone())),
        }
    }
}

/// Each character stands for one byte. <https://webidl.spec.whatwg.org/#js-ByteString>
#[derive(Default, PartialEq)]
pub struct ByteString(pub String);

impl FromJs for ByteString {
    fn from_js(value: &Value) -> Result<Self> {
        let text = Some(value.to_text()?).filter(|text| text.chars().all(|c| c <= '\u{ff}'));
        text.map(Self).ok_or_else(|| Thrown::type_error("String contains non ISO-8859-1 code point."))
    }
}

/// `[Clamp] long long`
pub struct Clamped(pub i64);

impl FromJs for Clamped {
    fn from_js(value: &Value) -> Result<Self> {
        Ok(Self(f64::from_js(value)?.round_ties_even() as i64))
    }
}

/// `(sequence<sequence<T>> or record<T, T>)`, where each inner sequence must be a pair.
pub fn pairs_from<T: FromJs + PartialEq>(object: &Value) -> Result<Vec<(T, T)>> {
    if !object.is_iterable()? {
        return record_from(object);
    }
    let not_a_pair = |_| Thrown::type_error("Sequence initializer must only contain pair elements");
    let pair = |items: Vec<T>| <[T; 2]>::try_from(items).map(Into::into).map_err(not_a_pair);
    object.to::<Vec<Vec<T>>>()?.into_iter().map(pair).collect()
}

/// <https://webidl.spec.whatwg.org/#js-record>
fn record_from<T: FromJs + PartialEq>(object: &Value) -> Result<Vec<(T, T)>> {
    let mut pairs: Vec<(T, T)> = Vec::new();
    for key in object.keys()? {
        let text = key.to_value()?;
        let (name, value) = (text.to()?, object.get_key(&key)?.to()?);
        // Two keys can become one only where lone surrogates were replaced.
        let may_repeat = text.to_text()?.contains(char::REPLACEMENT_CHARACTER);
        match may_repeat.then(|| pairs.iter_mut().find(|(other, _)| *other == name)).flatten() {
            Some(earlier) => earlier.1 = value,
            None => pairs.push((name, value)),
        }
    }
    Ok(pairs)
}
