//! Direct reads and writes of the engine's memory: characters, bytes and record fields.

use std::{cell::Cell, ffi::CString, slice};

use super::{Value, ctx, ffi};
use crate::Result;

/// The content of a string.
#[derive(Clone, Copy)]
pub(crate) enum Characters<'a> {
    Utf8(&'a str),
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

impl<'a, T> ffi::Slice<'a, T> {
    /// # Safety
    /// The memory must stay allocated and unchanged for `'b`.
    pub(super) unsafe fn assume_alive<'b, U>(&self) -> &'b [U] {
        // SAFETY: the caller's promise; C may give a null pointer with a length of zero.
        if self.length == 0 { &[] } else { unsafe { slice::from_raw_parts(self.data.cast(), self.length) } }
    }
}

impl Value {
    /// Empty unless this is a flat string. Never `Utf8`.
    #[inline]
    pub(crate) fn characters(&self) -> Characters<'_> {
        let mut is_wide = false;
        let characters = ffi::lg_characters(self.raw(), &mut is_wide);
        // SAFETY: a string that we hold a reference to is neither freed nor appended to in place.
        unsafe {
            if is_wide {
                Characters::Utf16(characters.assume_alive())
            } else {
                Characters::Latin1(characters.assume_alive())
            }
        }
    }

    pub(crate) fn from_characters(characters: Characters) -> Result<Self> {
        let (text, encoding) = match characters {
            Characters::Utf8(text) => (text.as_bytes().into(), 0),
            Characters::Latin1(bytes) => (bytes.into(), 1),
            Characters::Utf16(units) => {
                let mut text = ffi::Slice::<u8>::from(&[][..]);
                (text.data, text.length) = (units.as_ptr().cast(), units.len());
                (text, 2)
            }
        };
        // SAFETY: the length counts units of the encoding that is named.
        unsafe { ffi::lg_new_string(ctx(), text, encoding) }.check()
    }

    /// A copy of the bytes of an `ArrayBuffer` or a view; empty for anything else.
    pub fn to_bytes(&self) -> Vec<u8> {
        // SAFETY: no script runs during the copy, so the buffer is not detached or resized.
        unsafe { ffi::lg_bytes(self.raw()).assume_alive() }.to_vec()
    }

    /// The size of an `ArrayBuffer` or a view.
    pub fn byte_length(&self) -> usize {
        ffi::lg_bytes(self.raw()).length
    }

    /// Overwrites the start of an `ArrayBuffer` or a view with as much of `bytes` as fits.
    pub fn write_bytes(&self, bytes: &[u8]) {
        let target = ffi::lg_bytes(self.raw());
        if target.length > 0 {
            // SAFETY: the length is in bounds, and no borrow of a buffer's bytes is ever handed out.
            unsafe {
                bytes.as_ptr().copy_to_nonoverlapping(target.data.cast_mut(), bytes.len().min(target.length))
            }
        }
    }

    /// `None` unless this object has the model's shape. `access` must not run script.
    #[inline]
    pub(crate) fn with_field<R>(
        &self,
        model: &Value,
        index: u32,
        access: impl FnOnce(&Cell<Value>) -> R,
    ) -> Option<R> {
        // SAFETY: the pointer is null or points at a data property of this live object.
        unsafe { ffi::lg_record_field(self.raw(), model.raw(), index).as_ref() }.map(access)
    }

    pub(crate) fn compile(text: &str, name: &str, line: u32, is_module: bool) -> Result<Self> {
        let terminated = [text.as_bytes(), &[0]].concat();
        let name = CString::new(name.replace('\0', "")).unwrap_or_default();
        // SAFETY: the parser may read one byte past the length, and finds the NUL there.
        unsafe {
            ffi::lg_compile(ctx(), terminated[..text.len()].into(), name.as_ptr(), line as i32, is_module)
        }
        .check()
    }
}
