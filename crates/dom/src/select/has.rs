//! [`:has()`](https://drafts.csswg.org/selectors/#relational). The engine's own search recurses on the
//! tree's depth, so we choose the candidates and it only tests them.

use selectors::Element;
use selectors::context::MatchingContext;
use selectors::matching::matches_selector;
use selectors::parser::{Combinator, Component, Selector};

use super::element::ElementRef;
use super::grammar::Impl;

pub(super) fn matches(
    selector: &Selector<Impl>,
    anchor: &ElementRef,
    context: &mut MatchingContext<Impl>,
) -> bool {
    let tree = anchor.tree;
    let mut combinators: Vec<_> =
        selector.iter_raw_match_order().filter_map(Component::as_combinator).collect();
    let Some(leading) = combinators.pop() else { return false };
    let goes_deeper =
        leading == Combinator::Descendant || combinators.iter().any(|other| !other.is_sibling());
    let only_adjacent =
        leading == Combinator::NextSibling && !combinators.contains(&Combinator::LaterSibling);

    let first =
        if leading.is_sibling() { anchor.next_sibling_element() } else { anchor.first_element_child() };
    let tops = std::iter::successors(first, Element::next_sibling_element);
    let tops = tops.take(if only_adjacent { combinators.len() + 1 } else { usize::MAX });
    let mut candidates = tops
        .flat_map(|top| tree.inclusive_descendants(top.node).take(if goes_deeper { usize::MAX } else { 1 }))
        .filter_map(|node| ElementRef::new(tree, node));
    context.nest_for_relative_selector(anchor.opaque(), |context| {
        candidates.any(|candidate| matches_selector(selector, 0, None, &candidate, context))
    })
}
