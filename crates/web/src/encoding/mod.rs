//! <https://encoding.spec.whatwg.org/#api>

mod decoder;
mod encoder;
mod streams;

use engine::Interface;
pub use streams::text_stream;

pub const EXPOSED: &[&Interface] = &[
    &decoder::TEXT_DECODER,
    &encoder::TEXT_ENCODER,
    &streams::TEXT_DECODER_STREAM,
    &streams::TEXT_ENCODER_STREAM,
];
