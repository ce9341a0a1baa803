//! UTF-16 offsets into UTF-8 text. Half of a split surrogate pair becomes U+FFFD.

use std::borrow::Cow;
use std::ops::Range;

use crate::DomError;

/// The length in UTF-16 code units.
pub fn len(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() }
}

/// The index of the byte that is `offset` code units in, or of the next character's start, or the end.
pub fn byte_offset(text: &str, offset: usize) -> usize {
    let mut units = 0;
    let is_reached = |character: char| {
        units += character.len_utf16();
        units - character.len_utf16() >= offset
    };
    text.find(is_reached).unwrap_or(text.len())
}

/// <https://dom.spec.whatwg.org/#concept-cd-substring>
pub fn substring(text: &str, offset: usize, count: usize) -> Result<Cow<'_, str>, DomError> {
    let range = clamp(text, offset, count)?;
    if text.is_ascii() {
        return Ok(text[range].into());
    }
    let units: Vec<u16> = text.encode_utf16().skip(range.start).take(range.len()).collect();
    Ok(String::from_utf16_lossy(&units).into())
}

/// The text step of [replace data](https://dom.spec.whatwg.org/#concept-cd-replace).
/// Returns how many code units were removed.
pub fn replace(text: &mut String, offset: usize, count: usize, data: &str) -> Result<usize, DomError> {
    let range = clamp(text, offset, count)?;
    let removed = range.len();
    if text.is_ascii() {
        text.replace_range(range, data);
        // Splitting a long text word by word must not leave each word with room for all that followed it.
        if text.capacity() > 4 * text.len() {
            text.shrink_to_fit();
        }
    } else {
        *text = [&substring(text, 0, range.start)?, data, &substring(text, range.end, usize::MAX)?].concat();
    }
    Ok(removed)
}

fn clamp(text: &str, offset: usize, count: usize) -> Result<Range<usize>, DomError> {
    let length = len(text);
    if offset > length {
        return Err(DomError::IndexSize("The offset is greater than the node's length."));
    }
    Ok(offset..offset.saturating_add(count).min(length))
}
