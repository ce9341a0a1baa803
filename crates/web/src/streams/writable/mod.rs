//! <https://streams.spec.whatwg.org/#ws>

mod interface;
mod stream;
mod writer;

pub use interface::{WRITABLE_CONTROLLER, WRITABLE_STREAM};
pub use stream::{Sink, State, WritableStream};
pub use writer::{WRITER, Writer};
