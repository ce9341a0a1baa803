//! <https://encoding.spec.whatwg.org/#interface-textdecoderstream> and
//! <https://encoding.spec.whatwg.org/#interface-textencoderstream>

use std::cell::Cell;

use engine::{Dictionary, IntoJs, JsString, Native, New, Obj, Opt, Result, This, Value, interface, native};

use super::{decoder::Decoder, encoder::encode};
use crate::{
    streams::{Algorithm, ReadableStream, TransformController, TransformStream, pipe_through},
    webidl::BufferSource,
};

engine::trace!(Decoder {});

impl Native for Decoder {
    engine::parts!();
}

pub struct TextDecoderStream {
    decoder: Obj<Decoder>,
    ends: TransformStream,
}

native!(TextDecoderStream: TEXT_DECODER_STREAM, trace { decoder, ends });

impl TextDecoderStream {
    fn new(label: Option<String>, options: &Dictionary) -> Result<Self> {
        fn pass_on(controller: &TransformController, text: String) -> Result<()> {
            if text.is_empty() { Ok(()) } else { controller.enqueue(text.into_js()?) }
        }
        let decoder = Obj::with_prototype(Decoder::new(label, options)?, &Value::NULL)?;
        let ends = TransformStream::native(|controller| {
            let data = (controller.clone(), decoder.clone());
            let transform = Algorithm::native(data.clone(), |(controller, decoder), chunk| {
                pass_on(controller, decoder.decode(&chunk.to::<BufferSource>()?.0.to_bytes(), false)?)
            })?;
            let flush = Algorithm::native(data, |(controller, decoder), _| {
                pass_on(controller, decoder.decode(&[], true)?)
            })?;
            Ok([transform, flush])
        })?;
        Ok(Self { decoder, ends })
    }
}

/// The UTF-8 text of a stream of bytes.
pub fn text_stream(bytes: &Obj<ReadableStream>) -> Result<Obj<ReadableStream>> {
    pipe_through(bytes, TextDecoderStream::new(None, &Dictionary::default())?.ends)
}

interface!(pub TEXT_DECODER_STREAM: "TextDecoderStream", |members| {
    members.constructor(|new: New<TextDecoderStream>, Opt(label), options: Dictionary| {
        new.create(TextDecoderStream::new(label, &options)?)
    });
    Decoder::define(members, |this: &TextDecoderStream| &this.decoder);
    TransformStream::define_ends(members, |this: &TextDecoderStream| &this.ends);
});

struct Encoder {
    controller: Obj<TransformController>,
    /// The first half of a surrogate pair that the last chunk ended with.
    leading: Cell<Option<u16>>,
}

engine::trace!(Encoder { controller });

impl Native for Encoder {
    engine::parts!();
}

impl Encoder {
    fn pass_on(&self, more: &[u16], is_last: bool) -> Result<()> {
        let mut units: Vec<u16> = self.leading.take().iter().chain(more).copied().collect();
        self.leading.set(units.pop_if(|unit| !is_last && (0xd800..0xdc00).contains(unit)));
        if units.is_empty() {
            Ok(())
        } else {
            self.controller.enqueue(encode(&String::from_utf16_lossy(&units))?)
        }
    }
}

pub struct TextEncoderStream {
    ends: TransformStream,
}

native!(TextEncoderStream: TEXT_ENCODER_STREAM, trace { ends });

fn encoding_steps(controller: &Obj<TransformController>) -> Result<[Algorithm; 2]> {
    let encoder = Encoder { controller: controller.clone(), leading: Cell::new(None) };
    let encoder = Obj::with_prototype(encoder, &Value::NULL)?;
    Ok([
        Algorithm::native(encoder.clone(), |encoder, chunk| {
            encoder.pass_on(&chunk.to::<JsString>()?.to_utf16(), false)
        })?,
        Algorithm::native(encoder, |encoder, _| encoder.pass_on(&[], true))?,
    ])
}

interface!(pub TEXT_ENCODER_STREAM: "TextEncoderStream", |members| {
    members.constructor(|new: New<TextEncoderStream>| {
        new.create(TextEncoderStream { ends: TransformStream::native(encoding_steps)? })
    });
    members.getter("encoding", |_: This<TextEncoderStream>| "utf-8");
    TransformStream::define_ends(members, |this: &TextEncoderStream| &this.ends);
});
