//! Very deep trees. Recursion would overflow the stack here, and quadratic work would not finish.

use loopglass_dom::xpath::{Expression, Value};
use loopglass_dom::{NodeData, Selectors, Tree, names, parser};

use crate::Page;

const DEPTH: usize = 100_000;

#[test]
fn a_deep_chain_supports_every_operation() {
    let mut page = Page::new("<!doctype html>");
    let (body, document) = (page.one("body"), page.document);
    let tree = &mut page.tree;
    let before = tree.node_count();
    let top = tree.create_element(document, names::html("div"));
    let mut leaf = top;
    for _ in 1..DEPTH {
        let child = tree.create_element(document, names::html("div"));
        let text = tree.create(document, NodeData::Text("x".into()));
        tree.link(child, text, None);
        tree.ensure_pre_insert_validity(leaf, child, None).unwrap();
        tree.link(leaf, child, None);
        leaf = child;
    }
    tree.link(body, top, None);
    assert!(tree.is_connected(leaf));
    assert!(tree.ensure_pre_insert_validity(leaf, top, None).is_err());
    let copy = tree.clone_subtree(top, document, true, |_, _| {});
    assert!(tree.is_equal_node(top, copy));
    assert_eq!(tree.outer_html(copy).len(), DEPTH * 12 - 1);
    assert!(tree.serialize_xml(copy).ends_with("</div>"));
    assert_eq!(tree.visible_text(top, &|node| tree.plain_style(node)).lines().count(), DEPTH - 1);
    assert!(tree.compare_tree_order(top, leaf).is_lt());
    assert!(tree.matches(leaf, &Selectors::parse("body div").unwrap()));
    assert!(!tree.matches(top, &Selectors::parse(":has(span)").unwrap()));
    let count = Expression::parse("count(//div)", |_| None).unwrap().evaluate(tree, document);
    assert_eq!(count, Ok(Value::Number(DEPTH as f64)));
    tree.free_subtree(top);
    tree.free_subtree(copy);
    assert_eq!(tree.node_count(), before);
}

fn element_depth(page: &Page, node: loopglass_dom::NodeId) -> usize {
    page.tree.inclusive_ancestors(node).count() - 1
}

#[test]
fn the_parser_flattens_where_chromium_does() {
    for count in [600, 5_000] {
        let page = Page::new(&("<div>x".repeat(count) + &"</div>".repeat(count - 10) + "<p>"));
        let divs = page.all("div");
        assert_eq!(divs.len(), count);
        assert_eq!(divs.iter().map(|&div| element_depth(&page, div)).max(), Some(513));
        assert_eq!(element_depth(&page, page.one("p")), 13);
    }
}

#[test]
fn endless_nesting_parses() {
    assert_eq!(Page::new(&"<div>".repeat(DEPTH)).all("div").len(), DEPTH);
    for tags in
        ["<b>", "<table><td>", "<template>", "<svg><g>", "<ul><li>", "<a><b><div></a>", "<table><div>"]
    {
        Page::new(&tags.repeat(2_000));
    }
    let mut tree = Tree::default();
    let document = tree.create_document("text/xml");
    let xml = "<a>".repeat(DEPTH) + &"</a>".repeat(DEPTH);
    parser::parse_xml(parser::PlainHost::new(&mut tree), document, None, &xml).unwrap();
}

#[test]
fn endless_queries_are_refused() {
    for piece in [":not(", "div "] {
        assert!(Selectors::parse(&(piece.repeat(DEPTH) + "a")).is_err());
    }
    assert!(Expression::parse(&"(".repeat(DEPTH), |_| None).is_err());
    assert!(Expression::parse(&("1+".repeat(DEPTH) + "1"), |_| None).is_ok());
}
