//! <https://streams.spec.whatwg.org/>
//!
//! Promise ticks are Chromium's, which are fewer than the standard's in places. Like Chromium, we have no
//! `ReadableStream.from` and never call a transformer's `cancel`.

mod algorithm;
mod cross_realm;
mod pipe;
mod readable;
mod strategy;
mod transform;
mod writable;

use std::time::Duration;

pub use algorithm::Algorithm;
pub use cross_realm::ShippedStream;
use engine::Interface;
pub use pipe::{pipe_through, proxy};
pub use readable::{Read, ReadableStream, Reader};
pub use transform::{TransformController, TransformStream};

pub const EXPOSED: &[&Interface] = &[
    &readable::BYOB_READER,
    &readable::BYOB_REQUEST,
    &readable::BYTE_CONTROLLER,
    &readable::DEFAULT_CONTROLLER,
    &readable::DEFAULT_READER,
    &readable::READABLE_STREAM,
    &strategy::BYTE_LENGTH_STRATEGY,
    &strategy::COUNT_STRATEGY,
    &transform::TRANSFORM_CONTROLLER,
    &transform::TRANSFORM_STREAM,
    &writable::WRITABLE_CONTROLLER,
    &writable::WRITABLE_STREAM,
    &writable::WRITER,
];

const TIME_PER_STREAM: Duration = Duration::from_micros(2);
/// To enqueue, read or write one.
const TIME_PER_CHUNK: Duration = Duration::from_micros(1);
