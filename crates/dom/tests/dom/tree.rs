use loopglass_dom::names::{self, NameContext};
use loopglass_dom::{BoundaryPoint, DocumentPosition as P, DomError, NodeData};

use crate::Page;

#[test]
fn insertions_are_validated() {
    let mut page = Page::new("<!doctype html><template></template><p>x");
    let [html, template, p] = ["html", "template", "p"].map(|name| page.one(name));
    let (tree, document) = (&mut page.tree, page.document);
    let (doctype, text) = (tree.first_child(document).unwrap(), tree.first_child(p).unwrap());
    let contents = tree.template_contents(template).unwrap();
    let comment = tree.create(document, NodeData::Comment(String::new()));
    for (parent, node) in
        [(p, html), (contents, html), (document, p), (document, text), (p, doctype), (text, comment)]
    {
        assert!(matches!(
            tree.ensure_pre_insert_validity(parent, node, None),
            Err(DomError::HierarchyRequest(_))
        ));
    }
    assert!(matches!(tree.ensure_pre_insert_validity(p, comment, Some(html)), Err(DomError::NotFound(_))));
    assert!(tree.ensure_pre_insert_validity(document, comment, Some(doctype)).is_ok());
    assert!(tree.ensure_replace_validity(document, p, html).is_ok());
    assert!(tree.ensure_replace_validity(document, p, doctype).is_err());
}

#[test]
fn names_are_validated_and_extracted() {
    let extract = |namespace, name| names::validate_and_extract(namespace, name, NameContext::Element);
    assert_eq!(&*extract("u", "p:a:b").unwrap().local, "a:b");
    assert_eq!(extract("u", "1").unwrap_err().name(), "InvalidCharacterError");
    for (namespace, name) in
        [("", "p:a"), ("u", "xml:a"), ("u", "xmlns"), ("http://www.w3.org/2000/xmlns/", "a")]
    {
        assert_eq!(extract(namespace, name).unwrap_err().name(), "NamespaceError");
    }
}

#[test]
fn positions_are_compared() {
    let mut page = Page::new("<p x y><b></b><i></i>");
    let [p, b, i] = ["p", "b", "i"].map(|name| page.one(name));
    let tree = &mut page.tree;
    let [x, y] = [0, 1].map(|index| tree.attribute_node(p, index).unwrap());
    assert_eq!(tree.compare_document_position(p, x), P::CONTAINED_BY | P::FOLLOWING);
    assert_eq!(tree.compare_document_position(b, p), P::CONTAINS | P::PRECEDING);
    assert_eq!(tree.compare_document_position(i, b), P::PRECEDING);
    assert_eq!(tree.compare_document_position(x, b), P::FOLLOWING);
    assert_eq!(tree.compare_document_position(y, x), P::IMPLEMENTATION_SPECIFIC | P::PRECEDING);
    let point = |node, offset| BoundaryPoint { node, offset };
    assert!(tree.compare_boundary_points(point(p, 1), point(i, 0)).unwrap().is_lt());
    assert!(tree.compare_boundary_points(point(p, 1), point(b, 0)).unwrap().is_gt());
}

#[test]
fn attr_nodes_follow_their_attribute() {
    let mut page = Page::new("<p id=a>");
    let p = page.one("p");
    let tree = &mut page.tree;
    let attr = tree.attribute_node(p, 0).unwrap();
    tree.set_attr_value(attr, "b".into());
    assert_eq!(tree.element_by_id(page.document, "b"), Some(p));
    tree.remove_attribute(p, 0);
    assert_eq!((tree.owner_element(attr), tree.text_content(attr).as_deref()), (None, Some("b")));
    assert_eq!(tree.element_by_id(page.document, "b"), None);
    tree.set_attribute_node(p, attr);
    assert_eq!(tree.element_by_id(page.document, "b"), Some(p));
    let count = tree.node_count();
    assert_eq!(tree.free_subtree(page.document).len(), count);
}

#[test]
fn slots_flatten_and_targets_leave_shadow_trees() {
    let page = Page::new(
        "<div><template shadowrootmode=open><span><template shadowrootmode=closed><slot></slot></template>\
         <slot></slot></span></template><b></b></div>",
    );
    let (tree, div, b) = (&page.tree, page.one("div"), page.one("b"));
    let outer = tree.find_slot(b, true).unwrap();
    assert_eq!(tree.find_slot(outer, true), None);
    let inner = tree.find_slot(outer, false).unwrap();
    assert_eq!(tree.find_flattened_slottables(inner), [b]);
    assert_eq!(tree.retarget(inner, Some(b)), div);
    assert_eq!(Some(tree.retarget(inner, Some(outer))), tree.parent(outer));
}
