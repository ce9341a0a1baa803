//! Parsing HTML and XML. Every change that a page could observe goes through a [`ParserHost`].

mod depth;
mod encoding;
mod host;
mod html;
mod preload;
mod sink;
mod xml;

pub use encoding::decode_html;
pub use host::{NewElement, ParserHost, PlainHost};
pub use html::{HtmlParser, Script, parse_html_document, parse_html_fragment};
pub use preload::{Resource, scan_for_resources};
pub use xml::{XmlError, XmlParser, parse_xml};
