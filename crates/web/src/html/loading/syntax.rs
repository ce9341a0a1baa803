//! The HTML parser or the XML parser, as one thing to drive.

use dom::parser::{HtmlParser, Script, XmlParser};

use super::parser_host::DocumentHost;
use crate::dom::{
    nodes::{Pinned, with_tree, with_tree_mut},
    parsing::show_xml_error,
};

pub(super) enum Syntax {
    Html(Box<HtmlParser<DocumentHost>>),
    /// It has all of its source from the start, and nothing can be written to it.
    Xml(Box<XmlParser<DocumentHost, std::sync::Arc<str>>>, dom::NodeId),
}

impl Syntax {
    pub fn new(host: DocumentHost) -> Self {
        let (document, text) = (host.document.id, host.shared.source.text.clone());
        if with_tree(|tree| tree.is_in_html_document(document)) {
            Self::Html(HtmlParser::new(host, document, true).into())
        } else {
            Self::Xml(XmlParser::new(host, document, None, text).into(), document)
        }
    }

    pub fn html(&self) -> Option<&HtmlParser<DocumentHost>> {
        if let Self::Html(parser) = self { Some(parser) } else { None }
    }

    /// Parses up to the next script, or else as far as it can.
    pub fn resume(&self) -> Option<Script<Pinned>> {
        match self {
            Self::Html(parser) => parser.resume(),
            Self::Xml(parser, document) => parser.resume().unwrap_or_else(|error| {
                with_tree_mut(|tree| show_xml_error(tree, *document, &error));
                None
            }),
        }
    }
}
