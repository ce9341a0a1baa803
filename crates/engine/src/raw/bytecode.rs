//! Compiled code that outlives its runtime. The engine trusts these bytes.

use std::sync::OnceLock;

use super::{Value, ctx, ffi};
use crate::Result;

/// A place for what one text compiles to, as a script and as a module, with its positions and source.
#[derive(Default)]
pub struct Bytecode([OnceLock<Box<dyn AsRef<[u8]> + Send + Sync>>; 2]);

impl Bytecode {
    /// For a cache that outlives the process.
    pub fn bytes(&self, is_module: bool) -> Option<&[u8]> {
        self.0[usize::from(is_module)].get().map(|bytes| (**bytes).as_ref())
    }

    /// Takes back what [`Bytecode::bytes`] gave in this very build. Any other bytes can corrupt the process's memory, so
    /// they must come from a store that checks them, and that no page can write to.
    pub fn restore(&self, is_module: bool, bytes: impl AsRef<[u8]> + Send + Sync + 'static) {
        self.0[usize::from(is_module)].get_or_init(|| Box::new(bytes));
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        [false, true].into_iter().filter_map(|is_module| self.bytes(is_module)).map(<[u8]>::len).sum()
    }

    pub(crate) fn read_or_compile(
        &self,
        is_module: bool,
        compile: impl FnOnce() -> Result<Value>,
    ) -> Result<Value> {
        if let Some(bytes) = self.bytes(is_module) {
            // SAFETY: this engine wrote the bytes, below.
            return unsafe { ffi::lg_read_bytecode(ctx(), bytes.into()) }.check();
        }
        let compiled = compile()?;
        let written = ffi::lg_write_bytecode(ctx(), compiled.raw());
        if !written.data.is_null() {
            // SAFETY: the bytes are ours until they are freed, which is after the copy.
            unsafe {
                self.restore(is_module, written.assume_alive().to_vec());
                ffi::lg_free_bytecode(ctx(), written);
            }
        }
        Ok(compiled)
    }
}
