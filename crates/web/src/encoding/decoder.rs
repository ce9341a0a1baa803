//! <https://encoding.spec.whatwg.org/#interface-textdecoder>

use std::cell::RefCell;

use encoding_rs::{DecoderResult, Encoding};
use engine::{Dictionary, Members, Native, New, Opt, Result, This, Thrown, interface, native};

use crate::{agent::spend_on_bytes, webidl::BufferSource};

/// <https://encoding.spec.whatwg.org/#textdecodercommon>
pub(super) struct Decoder {
    encoding: &'static Encoding,
    is_fatal: bool,
    ignores_bom: bool,
    /// `None` between texts.
    state: RefCell<Option<encoding_rs::Decoder>>,
}

impl Decoder {
    pub fn new(label: Option<String>, options: &Dictionary) -> Result<Self> {
        let (is_fatal, ignores_bom) =
            (options.get_or_default("fatal")?, options.get_or_default("ignoreBOM")?);
        let label = label.as_deref().unwrap_or("utf-8");
        let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Thrown::range_error(format!("The encoding label provided ('{label}') is invalid."))
        })?;
        Ok(Self { encoding, is_fatal, ignores_bom, state: RefCell::new(None) })
    }

    pub fn decode(&self, bytes: &[u8], is_last: bool) -> Result<String> {
        spend_on_bytes(bytes.len());
        let mut decoder = self.state.take().unwrap_or_else(|| match self.ignores_bom {
            true => self.encoding.new_decoder_without_bom_handling(),
            false => self.encoding.new_decoder_with_bom_removal(),
        });
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let is_valid = if self.is_fatal {
            decoder.decode_to_string_without_replacement(bytes, &mut text, is_last).0
                == DecoderResult::InputEmpty
        } else {
            _ = decoder.decode_to_string(bytes, &mut text, is_last);
            true
        };
        self.state.replace((!is_last).then_some(decoder));
        is_valid.then_some(text).ok_or_else(|| Thrown::type_error("The encoded data was not valid."))
    }

    pub fn define<T: Native>(members: &mut Members, of: fn(&T) -> &Self) {
        members.getter("encoding", move |this: This<T>| of(&this).encoding.name().to_ascii_lowercase());
        members.getter("fatal", move |this: This<T>| of(&this).is_fatal);
        members.getter("ignoreBOM", move |this: This<T>| of(&this).ignores_bom);
    }
}

pub struct TextDecoder(Decoder);

native!(TextDecoder: TEXT_DECODER);

interface!(pub TEXT_DECODER: "TextDecoder", |members| {
    members.constructor(|new: New<TextDecoder>, Opt(label), options: Dictionary| {
        new.create(TextDecoder(Decoder::new(label, &options)?))
    });
    Decoder::define(members, |this: &TextDecoder| &this.0);
    members.method("decode", |This(this): This<TextDecoder>, Opt(input): Opt<BufferSource>, options: Dictionary| {
        let more_follows: bool = options.get_or_default("stream")?;
        this.0.decode(&input.map(|input| input.0.to_bytes()).unwrap_or_default(), !more_follows)
    });
});
