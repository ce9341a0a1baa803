use std::cell::RefCell;

use loopglass_dom::parser::{self, HtmlParser, ParserHost, PlainHost, XmlError};
use loopglass_dom::{NodeData, NodeId, ShadowRoots, Tree};

use crate::Page;

#[test]
fn malformed_markup_is_repaired() {
    for (html, expected) in [
        ("<b>1<p>2</b>3", "<b>1</b><p><b>2</b>3</p>"),
        ("<a><b><i><div>x</a>y", "<a><b><i></i></b></a><b><i><div><a>x</a>y</div></i></b>"),
        ("a<table>b<i>c</i><td>d", "ab<i>c</i><table><tbody><tr><td>d</td></tr></tbody></table>"),
        ("<p title='<&\"\u{A0}'>&lt;<br>", "<p title=\"&lt;&amp;&quot;&nbsp;\">&lt;<br></p>"),
        ("x<template><td>a</template><!--c-->", "x<template><td>a</td></template><!--c-->"),
        (
            "<svg viewbox=1 xlink:href=a><style>&lt;",
            "<svg viewBox=\"1\" xlink:href=\"a\"><style>&lt;</style></svg>",
        ),
    ] {
        assert_eq!(Page::new(html).body_html(), expected);
    }
}

#[test]
fn scripts_pause_the_parser_and_write_before_the_rest() {
    let mut tree = Tree::default();
    let document = tree.create_document("text/html");
    let parser = HtmlParser::new(PlainHost::new(&mut tree), document, false);
    let text = || parser.host().with_tree(|tree| tree.descendant_text_content(document));
    parser.push("<body>\n<script>A</scr");
    assert!(parser.resume().is_none());
    parser.push("ipt>4\n<svg><script\n>C</script></svg>");
    assert_eq!(parser.resume().unwrap().line, 2);
    parser.with_insertion_point(|| {
        parser.write("1\n\n<script>B</script>3<i");
        assert!(parser.resume().is_some());
        parser.with_insertion_point(|| parser.write("2"));
        assert!(parser.resume().is_none());
        assert_eq!(text(), "\nA1\n\nB23");
        parser.write(">");
    });
    assert_eq!(parser.resume().unwrap().line, 4);
    parser.finish();
    assert_eq!(text(), "\nA1\n\nB234\nC");
}

/// Acts as a custom element might: turns a parent into the child of what was just put in it.
struct MeddlingHost(RefCell<Tree>);

impl ParserHost for MeddlingHost {
    type Handle = NodeId;

    fn with_tree<R>(&self, action: impl FnOnce(&mut Tree) -> R) -> R {
        action(&mut self.0.borrow_mut())
    }

    fn handle(&self, node: NodeId) -> NodeId {
        node
    }

    fn node(&self, handle: &NodeId) -> NodeId {
        *handle
    }

    fn insert(&self, parent: NodeId, node: NodeId, before: Option<NodeId>) {
        let mut tree = self.0.borrow_mut();
        tree.ensure_pre_insert_validity(parent, node, before).unwrap();
        if tree.is_element(parent) && tree.is_element(node) && tree.first_child(node).is_none() {
            tree.link(node, parent, None);
        } else {
            tree.link(parent, node, before);
        }
    }
}

#[test]
fn a_host_may_rearrange_the_tree() {
    let mut tree = Tree::default();
    let document = tree.create_document("text/html");
    let parser = HtmlParser::new(MeddlingHost(tree.into()), document, true);
    parser.push("<a><b><div>x</a>y<table>z<i><td></table></b>");
    parser.finish();
}

#[test]
fn fragments_follow_their_context() {
    let mut page = Page::new("<form><table><tr></table><textarea></textarea><svg></svg></form>");
    for (context, html, expected) in [
        ("tr", "<td>a", "<td>a</td>"),
        ("body", "<html a=b><td>a</html><!--c-->", "a<!--c-->"),
        ("textarea", "<b>", "&lt;b&gt;"),
        ("svg", "<clippath/>", "<clipPath></clipPath>"),
        ("form", "<form>a", "a"),
    ] {
        let (context, fragment) =
            (page.one(context), page.tree.create(page.document, NodeData::DocumentFragment));
        parser::parse_html_fragment(PlainHost::new(&mut page.tree), fragment, context, html, false);
        assert_eq!(page.tree.inner_html(fragment), expected);
    }
}

#[test]
fn declarative_shadow_roots_round_trip() {
    let html =
        r#"<div><template shadowrootmode="open" shadowrootserializable=""><slot></slot></template>a</div>"#;
    let page = Page::new(html);
    assert_eq!(page.body_html(), "<div>a</div>");
    assert_eq!(page.tree.get_html(page.one("body"), ShadowRoots { serializable: true, listed: &[] }), html);
}

fn reserialize(xml: &str) -> Result<String, XmlError> {
    let mut tree = Tree::default();
    let document = tree.create_document("text/xml");
    parser::parse_xml(PlainHost::new(&mut tree), document, None, xml)?;
    Ok(tree.serialize_xml(document))
}

#[test]
fn xml_round_trips() {
    for xml in [
        r#"<a xmlns="u" xmlns:q="w" e="1"><b xmlns=""/><p:c xmlns:p="v" p:d="&lt;"/></a>"#,
        "<!DOCTYPE a><a>&amp;<![CDATA[<x>]]>y<!--<![CDATA[-->z<![CDATA[w]]><?p d?></a>",
    ] {
        assert_eq!(reserialize(&format!("<?xml version=\"1.0\"?>\n{xml}")).as_deref(), Ok(xml));
    }
    let page = Page::new("<br>");
    assert_eq!(
        page.tree.serialize_xml(page.one("body")),
        r#"<body xmlns="http://www.w3.org/1999/xhtml"><br /></body>"#
    );
}

#[test]
fn xml_errors_name_their_line() {
    for (xml, line) in
        [("", 1), ("<a>\n<b>\n</a>", 3), ("<a>", 1), ("<a/>\n<b/>", 2), ("<p:a/>", 1), ("x<a/>", 1)]
    {
        assert_eq!(reserialize(xml).map_err(|error| error.line), Err(line), "{xml}");
    }
}

#[test]
fn the_encoding_comes_from_the_strongest_hint() {
    let cases: [(&[u8], _, _); 7] = [
        (b"\xFF\xFEa\0", Some("gbk"), "UTF-16LE"),
        (b"<meta charset=koi8-r>", Some("gbk"), "GBK"),
        (b"<!--<meta charset=gbk>--><meta charset=koi8-r>", None, "KOI8-R"),
        (b"<meta http-equiv=Content-Type content='text/html; charset=latin1'>", None, "windows-1252"),
        (b"<meta charset=utf-16>", None, "UTF-8"),
        (b"caf\xC3\xA9", None, "UTF-8"),
        (b"<p>un caf\xE9 cr\xE8me", None, "windows-1252"),
    ];
    for (bytes, transport, expected) in cases {
        assert_eq!(parser::decode_html(bytes, transport).1.name(), expected);
    }
}
