//! Invariants over generated input.

use loopglass_dom::xpath::Expression;
use loopglass_dom::{NodeId, Selectors, ShadowRoot, Tree, names, parser};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::Page;

fn assert_consistent(tree: &Tree, node: NodeId) {
    let mut previous = None;
    for child in tree.children(node) {
        assert_eq!((tree.parent(child), tree.previous_sibling(child)), (Some(node), previous));
        assert_eq!(tree.node_document(child), tree.node_document(node));
        assert!(previous.is_none_or(|previous| tree.compare_tree_order(previous, child).is_lt()));
        previous = Some(child);
    }
    assert_eq!(tree.last_child(node), previous);
    assert_eq!(Some(tree.root(node)), tree.inclusive_ancestors(node).last());
    let top = tree.shadow_including_inclusive_ancestors(node).last().unwrap();
    assert_eq!(tree.is_connected(node), tree.document(top).is_some());
    for id in ["0", "1"] {
        let first =
            tree.descendants(node).find(|&other| tree.element(other).and_then(|e| e.id()) == Some(id));
        assert_eq!(tree.element_by_id(node, id), first);
    }
}

/// Pieces of a language, in any order.
fn soup(pieces: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces.split('~').collect::<Vec<_>>()), 0..30)
        .prop_map(|pieces| pieces.concat())
}

fn well_nested_html() -> impl Strategy<Value = String> {
    soup("a~é~ ~&amp;~&lt;~&nbsp;~<br>~<!--c-->").prop_recursive(4, 24, 4, |inner| {
        (
            select(&["div", "span", "template", "x-y"][..]),
            soup("a~'~&quot;~&gt;"),
            prop::collection::vec(inner, 0..4),
        )
            .prop_map(|(tag, title, children)| {
                format!("<{tag} title=\"{title}\">{}</{tag}>", children.concat())
            })
    })
}

const MARKUP: &str = "<a>~</a>~<b>~</b>~<p>~<div>~</div>~<table>~<td>~</table>~<template>~</template>~<svg>~<math>~\
    <select>~<option>~</option>~<form>~<input>~<template shadowrootmode=open>~<frameset>~<script>~</script>~</html>~\
    <body a>~<meta charset=x>~<!doctype a>~<![CDATA[~]]>~<!--~-->~<?~</>~&~é~\0~\n";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn links_stay_consistent(operations in prop::collection::vec((0..12, any::<[Index; 3]>()), 0..80)) {
        let mut tree = Tree::default();
        let documents = [(); 2].map(|()| tree.create_document("text/html"));
        let mut live = documents.to_vec();
        for (operation, [a, b, c]) in operations {
            let (node, other) = (*a.get(&live), *b.get(&live));
            match operation {
                0..=2 => live.push(tree.create_element(documents[0], names::html(*c.get(&["div", "template"])))),
                3 => tree.unlink(node),
                4 => drop(tree.set_attribute(node, names::plain("id"), c.index(2).to_string())),
                5 => {
                    let shadow = ShadowRoot { init: Default::default(), declarative: false };
                    live.extend(tree.attach_shadow_root(node, shadow).ok().or(tree.template_contents(node)));
                }
                6 if tree.is_element(node) => {
                    let copy = tree.clone_subtree(node, documents[1], true, |_, _| {});
                    prop_assert!(tree.is_equal_node(node, copy));
                    live.push(copy);
                }
                7 if tree.is_element(node) => {
                    let freed = tree.free_subtree(node);
                    live.retain(|node| !freed.contains(node));
                }
                _ => {
                    let before = tree.children(other).nth(c.index(3));
                    if tree.is_element(node) && tree.ensure_pre_insert_validity(other, node, before).is_ok() {
                        tree.link(other, node, before);
                    }
                }
            }
            live.iter().for_each(|&node| assert_consistent(&tree, node));
        }
    }

    #[test]
    fn serializing_undoes_parsing(html in well_nested_html()) {
        prop_assert_eq!(Page::new(&format!("<body>{html}")).body_html(), html);
    }

    #[test]
    fn any_markup_gives_a_consistent_tree(markup in soup(MARKUP), context: Index) {
        let Page { mut tree, document } = Page::new(&markup);
        let nodes: Vec<_> = tree.owned_nodes(document).collect();
        let fragment = tree.create(document, loopglass_dom::NodeData::DocumentFragment);
        parser::parse_html_fragment(parser::PlainHost::new(&mut tree), fragment, *context.get(&nodes), &markup, true);
        let xml = tree.create_document("text/xml");
        let _ = parser::parse_xml(parser::PlainHost::new(&mut tree), xml, None, &markup);
        for root in [document, fragment, xml] {
            tree.owned_nodes(root).for_each(|node| assert_consistent(&tree, node));
        }
    }

    #[test]
    fn no_query_panics(text in soup("a~é~/~*~.~1~(~)~[~]~'~:~@~|~-~ ~,~>~;~!~\\~:has(~:not(~not(~top:")) {
        let page = Page::new("<a a><a>1");
        if let Ok(selectors) = Selectors::parse(&text) {
            page.tree.query_selector(page.document, &selectors);
        }
        if let Ok(expression) = Expression::parse(&text, |_| None) {
            let _ = expression.evaluate(&page.tree, page.document);
        }
    }
}
