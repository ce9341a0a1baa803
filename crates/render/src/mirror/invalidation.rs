//! Which elements to restyle, in the cases that Stylo leaves to its embedder.

use blitz_dom::{BaseDocument, NodeId as BlitzId, RestyleHint};
use selectors::matching::ElementSelectorFlags as Flags;

const IN_HAS: Flags = Flags::ANCHORS_RELATIVE_SELECTOR
    .union(Flags::ANCHORS_RELATIVE_SELECTOR_NON_SUBJECT)
    .union(Flags::RELATIVE_SELECTOR_SEARCH_DIRECTION_ANCESTOR_SIBLING);

const COUNTS_CHILDREN: Flags = Flags::HAS_SLOW_SELECTOR
    .union(Flags::HAS_SLOW_SELECTOR_LATER_SIBLINGS)
    .union(Flags::HAS_SLOW_SELECTOR_NTH_OF)
    .union(Flags::HAS_EDGE_CHILD_SELECTOR)
    .union(Flags::MAY_HAVE_TREE_COUNTING_FUNCTION);

/// Matching leaves these on the elements that it looks at.
fn has_flags(blitz: &BaseDocument, id: BlitzId, flags: Flags) -> bool {
    blitz.get_node(id).is_some_and(|node| node.is_element() && node.selector_flags().get().intersects(flags))
}

pub(crate) fn restyle_subtree(blitz: &mut BaseDocument, id: BlitzId) {
    if blitz.nodes[id].is_element() {
        blitz.nodes[id].set_restyle_hint(RestyleHint::restyle_subtree());
    }
}

/// What depends on an element may be its later siblings too.
fn restyle_around(blitz: &mut BaseDocument, id: BlitzId) {
    let parent = blitz.nodes[id].parent.filter(|&parent| blitz.nodes[parent].is_element());
    restyle_subtree(blitz, parent.unwrap_or(id));
}

pub(super) fn children_changed(blitz: &mut BaseDocument, parent: BlitzId) {
    let node = &blitz.nodes[parent];
    // Slotted elements are counted among the children of their host.
    let is_slot = node.extras.links.containing_shadow_root.is_some()
        && node.data.is_element_with_tag_name(&blitz_dom::local_name!("slot"));
    if has_flags(blitz, parent, Flags::HAS_EMPTY_SELECTOR) {
        restyle_around(blitz, parent);
    } else if is_slot
        || has_flags(blitz, parent, COUNTS_CHILDREN)
        || node.children.iter().any(|&child| has_flags(blitz, child, IN_HAS))
    {
        restyle_subtree(blitz, parent);
    }
    restyle_has_anchors(blitz, parent);
}

pub(super) fn element_changed(blitz: &mut BaseDocument, id: BlitzId, has_shadow_trees: bool) {
    // Stylo cannot reach slotted elements and parts from here.
    if has_shadow_trees {
        restyle_subtree(blitz, id);
    }
    if blitz.nodes[id].parent.is_some_and(|parent| has_flags(blitz, parent, Flags::HAS_SLOW_SELECTOR_NTH_OF))
    {
        restyle_around(blitz, id);
    }
    restyle_has_anchors(blitz, id);
}

fn restyle_has_anchors(blitz: &mut BaseDocument, id: BlitzId) {
    let ancestors = std::iter::successors(Some(id), |&id| blitz.nodes[id].parent);
    if let Some(outermost) = ancestors.filter(|&id| has_flags(blitz, id, IN_HAS)).last() {
        restyle_around(blitz, outermost);
    }
}
