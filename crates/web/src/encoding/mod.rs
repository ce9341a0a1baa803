//! <https://encoding.spec.whatwg.org/#api>

mod decoder;
mod encoder;

use engine::Interface;

pub const EXPOSED: &[&Interface] = &[&decoder::TEXT_DECODER, &encoder::TEXT_ENCODER];
