//! Places in script.

use crate::{
    Value,
    raw::{ctx, ffi, rt},
};

/// A place in compiled code, or nowhere. Taking one is cheap; [`Site::locate`] is not.
#[repr(C)]
#[derive(Clone, Default)]
pub struct Site {
    code: Value,
    offset: u32,
}

crate::trace!(Site { code });

/// A place in the text that the engine was given. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub script: String,
    pub line: u32,
    pub column: u32,
}

impl Site {
    /// Where the innermost running script function is.
    #[inline]
    pub fn here() -> Self {
        ffi::lg_site(rt(), 0)
    }

    /// The script frames on the stack, innermost first.
    pub fn stack() -> impl Iterator<Item = Self> {
        (0..).map(|depth| ffi::lg_site(rt(), depth)).take_while(Self::is_known)
    }

    #[inline]
    pub fn is_known(&self) -> bool {
        !self.code.is_undefined()
    }

    /// Equal for the same place, for as long as either site is held.
    pub fn identity(&self) -> (u64, u32) {
        if self.is_known() { (self.code.bits(), self.offset) } else { (0, 0) }
    }

    pub fn locate(&self) -> Option<Location> {
        let (mut line, mut column) = (0, 0);
        let script =
            ffi::lg_locate(ctx(), self, &mut line, &mut column).check().ok().filter(Value::is_string)?;
        Some(Location {
            script: script.to_text().ok()?,
            line: line.max(1) as u32,
            column: column.max(1) as u32,
        })
    }
}
