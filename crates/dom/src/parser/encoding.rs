//! [Determining the character encoding](https://html.spec.whatwg.org/#determining-the-character-encoding).

use std::borrow::Cow;
use std::cell::Cell;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252, X_USER_DEFINED};
use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, states::RawKind,
};

/// Decodes a page by its BOM, the transport's charset, a `meta` element, or else a guess.
pub fn decode_html<'a>(
    bytes: &'a [u8],
    transport_charset: Option<&str>,
) -> (Cow<'a, str>, &'static Encoding) {
    let transport = transport_charset.and_then(|label| Encoding::for_label(label.as_bytes()));
    // `decode` lets a BOM override the choice.
    let (text, encoding, _) =
        transport.or_else(|| prescan(bytes)).unwrap_or_else(|| guess(bytes)).decode(bytes);
    (text, encoding)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// Like Chromium, runs the real tokenizer, and goes past the first kilobyte while still in the head.
fn prescan(bytes: &[u8]) -> Option<&'static Encoding> {
    let tokenizer = Tokenizer::new(MetaScanner::default(), Default::default());
    let queue = BufferQueue::default();
    for chunk in bytes.chunks(1024) {
        queue.push_back((*WINDOWS_1252.decode_without_bom_handling(chunk).0).into());
        let _ = tokenizer.feed(&queue);
        if tokenizer.sink.found.get().is_some() || tokenizer.sink.left_head.get() {
            break;
        }
    }
    // Markup that could be read as ASCII is not UTF-16, whatever it claims.
    tokenizer
        .sink
        .found
        .get()
        .map(|found| if found == X_USER_DEFINED { WINDOWS_1252 } else { found.output_encoding() })
}

#[derive(Default)]
struct MetaScanner {
    found: Cell<Option<&'static Encoding>>,
    left_head: Cell<bool>,
}

impl TokenSink for MetaScanner {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        if let Token::TagToken(tag @ Tag { kind: TagKind::StartTag, .. }) = token {
            match &*tag.name {
                "meta" => self.found.set(self.found.get().or_else(|| declared_encoding(&tag))),
                "script" | "style" | "title" => return TokenSinkResult::RawData(RawKind::Rawtext),
                "html" | "head" | "base" | "link" | "noscript" | "object" => {}
                _ => self.left_head.set(true),
            }
        }
        TokenSinkResult::Continue
    }
}

fn declared_encoding(meta: &Tag) -> Option<&'static Encoding> {
    let value =
        |name: &str| meta.attrs.iter().find(|a| &*a.name.local == name).map(|a| a.value.to_ascii_lowercase());
    if let Some(label) = value("charset") {
        return Encoding::for_label(label.as_bytes());
    }
    let content = value("content").filter(|_| value("http-equiv").as_deref() == Some("content-type"))?;
    let label =
        content.split("charset").skip(1).find_map(|rest| rest.trim_ascii_start().strip_prefix('='))?;
    let label =
        label.trim_ascii_start().trim_start_matches(['"', '\'']).split(['"', '\'', ';', ' ']).next()?;
    Encoding::for_label(label.as_bytes())
}
