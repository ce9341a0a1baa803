//! `DOMParser` and `XMLSerializer`.

use dom::{
    NodeData, NodeId, Tree, names,
    parser::{HtmlParser, PlainHost, XmlError, parse_xml},
};
use engine::{JsString, Members, New, Obj, Result, This, enumeration, interface, native};

use super::{announce, serialize};
use crate::{
    dom::nodes::{Node, create_document, with_tree_mut},
    html::GlobalScope,
};

enumeration!(
    enum SupportedType {
        Html = "text/html",
        TextXml = "text/xml",
        Xml = "application/xml",
        Xhtml = "application/xhtml+xml",
        Svg = "image/svg+xml",
    }
);

/// A document with no window, and whether the markup was well-formed.
pub fn parse_document(
    content_type: &str,
    markup: &str,
    with_shadow_roots: bool,
) -> Result<(Obj<Node>, bool)> {
    let document = create_document(content_type)?;
    let is_well_formed = with_tree_mut(|tree| {
        if tree.is_in_html_document(document.id) {
            let parser = HtmlParser::new(PlainHost::new(tree), document.id, with_shadow_roots);
            parser.push(markup);
            parser.finish();
            return true;
        }
        let parsed = parse_xml(PlainHost::new(tree), document.id, None, markup);
        parsed.map_err(|error| show_xml_error(tree, document.id, &error)).is_ok()
    });
    announce(document.id, markup, false).map(|()| (document, is_well_formed))
}

/// As in Chromium, the report goes first in what was parsed, where the standard has it replace the document.
pub fn show_xml_error(tree: &mut Tree, document: NodeId, error: &XmlError) {
    let prepend = |tree: &mut Tree, parent, name: &str| {
        let element = tree.create_element(document, names::html(name));
        tree.link(parent, element, tree.first_child(parent).filter(|_| parent != document));
        element
    };
    let root = tree.first_element_child(document).unwrap_or_else(|| {
        let html = prepend(tree, document, "html");
        prepend(tree, html, "body")
    });
    let report = prepend(tree, root, "parsererror");
    for (name, text) in [
        ("h3", "Below is a rendering of the page up to the first error.".into()),
        ("div", error.to_string()),
        ("h3", "This page contains the following errors:".into()),
    ] {
        let (line, text) = (prepend(tree, report, name), tree.create(document, NodeData::Text(text)));
        tree.link(line, text, None);
    }
}

pub fn define_parse_html_unsafe(members: &mut Members) {
    members.static_method("parseHTMLUnsafe", |markup: JsString| {
        Ok(parse_document("text/html", &markup.text(), true)?.0)
    });
}

pub(super) struct DomParser {
    global: Obj<GlobalScope>,
}

native!(DomParser: DOM_PARSER, trace { global });

interface!(pub(super) DOM_PARSER: "DOMParser", |members| {
    members.constructor(|new: New<DomParser>| new.create(DomParser { global: GlobalScope::current() }));
    members.method("parseFromString", |this: This<DomParser>, markup: JsString, kind: SupportedType| {
        let _entered = this.global.realm.enter();
        let (document, _) = parse_document(kind.as_str(), &markup.text(), false)?;
        document.info(|info| info.own_url.replace(Some(this.global.url.borrow().clone())));
        Ok(document)
    });
});

pub(super) struct XmlSerializer {}

native!(XmlSerializer: XML_SERIALIZER);

interface!(pub(super) XML_SERIALIZER: "XMLSerializer", |members| {
    members.constructor(|new: New<XmlSerializer>| new.create(XmlSerializer {}));
    members.method("serializeToString", |_: This<XmlSerializer>, root: Obj<Node>| serialize(|tree| tree.serialize_xml(root.id)));
});
