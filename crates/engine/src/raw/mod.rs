//! The only `unsafe` code: handles that own the engine's references, and the calls across the boundary.
//!
//! Three facts make the rest of the crate safe. Handles are not `Send`, and [`crate::run`] lets only
//! `Send` data out, so none meets another runtime. Each handle owns one reference to what it points
//! at. And `ffi` declares each C function with parameter types that say who owns what.

mod bytecode;
mod callbacks;
pub(crate) mod ffi;
mod handles;
mod interrupt;
mod memory;
mod native;

pub use bytecode::Bytecode;
pub(crate) use callbacks::HOOKS;
pub(crate) use handles::{Borrowed, Ctx, Fallible, Rt, Tag, ctx, rt};
pub use handles::{Key, Realm, Value};
pub use interrupt::Interrupter;
pub(crate) use memory::Characters;
pub(crate) use native::NativeClass;
pub use native::{Obj, Tracer, WeakObj};
