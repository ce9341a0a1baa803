//! Compiled code that outlives its runtime. The engine trusts these bytes, so nothing else can make or change them.

use std::sync::OnceLock;

use super::{Value, ctx, ffi};
use crate::Result;

/// A place for what one text compiles to, as a script and as a module, with its positions and source.
#[derive(Default)]
pub struct Bytecode([OnceLock<Box<[u8]>>; 2]);

impl Bytecode {
    /// In bytes.
    pub fn size(&self) -> usize {
        self.0.iter().filter_map(OnceLock::get).map(|bytes| bytes.len()).sum()
    }

    pub(crate) fn read_or_compile(
        &self,
        is_module: bool,
        compile: impl FnOnce() -> Result<Value>,
    ) -> Result<Value> {
        let slot = &self.0[usize::from(is_module)];
        if let Some(bytes) = slot.get() {
            // SAFETY: this engine wrote the bytes, below.
            return unsafe { ffi::lg_read_bytecode(ctx(), (&**bytes).into()) }.check();
        }
        let compiled = compile()?;
        let written = ffi::lg_write_bytecode(ctx(), compiled.raw());
        if !written.data.is_null() {
            // SAFETY: the bytes are ours until they are freed, which is after the copy.
            unsafe {
                _ = slot.set(written.assume_alive().into());
                ffi::lg_free_bytecode(ctx(), written);
            }
        }
        Ok(compiled)
    }
}
