//! The encodings of scripts and style sheets, where a reply names none.

use dom::local_name;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use protocol::Response;

use crate::{dom::nodes::Node, fetch::loader};

pub(super) fn of_document(node: &Node) -> &'static Encoding {
    Encoding::for_label(node.info(|info| info.encoding.get()).as_bytes()).unwrap_or(UTF_8)
}

/// For what a `script` or a `link` loads.
pub(super) fn for_element(element: &Node) -> &'static Encoding {
    let named = element.attribute(&local_name!("charset"));
    named.and_then(|label| Encoding::for_label(label.as_bytes())).unwrap_or_else(|| of_document(element))
}

/// <https://drafts.csswg.org/css-syntax/#input-byte-stream>
pub(super) fn of_sheet(response: &Response, environment: &'static Encoding) -> &'static Encoding {
    let fallback = cssparser::stylesheet_encoding::<Labels>(&response.body, None, Some(environment));
    loader::encoding(response, fallback)
}

struct Labels;

impl cssparser::EncodingSupport for Labels {
    type Encoding = &'static Encoding;

    fn from_label(label: &[u8]) -> Option<Self::Encoding> {
        Encoding::for_label(label)
    }

    fn utf8() -> Self::Encoding {
        UTF_8
    }

    fn is_utf16_be_or_le(encoding: &Self::Encoding) -> bool {
        [UTF_16BE, UTF_16LE].contains(encoding)
    }
}
