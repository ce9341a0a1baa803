//! <https://streams.spec.whatwg.org/#rs>

mod byte_controller;
mod byte_queue;
mod default_controller;
mod interface;
mod iterator;
mod reader;
mod stream;
mod tee;

pub use byte_controller::{BYOB_REQUEST, BYTE_CONTROLLER};
pub use default_controller::DEFAULT_CONTROLLER;
pub use interface::READABLE_STREAM;
pub use reader::{BYOB_READER, DEFAULT_READER, Read, Reader};
pub use stream::{ReadableStream, State};
