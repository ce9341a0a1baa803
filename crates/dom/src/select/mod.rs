//! [Selectors](https://dom.spec.whatwg.org/#selectors), on Servo's engine.

mod element;
mod grammar;
mod has;
mod pseudo_class;

use rustc_hash::FxHashMap;
use selectors::SelectorList;
use selectors::context::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode, SelectorCaches,
};
use selectors::matching::matches_selector_list;
use selectors::parser::{Combinator, Component};

use crate::{DomError, NodeId, Tree};
use element::ElementRef;
use grammar::Impl;

/// A parsed selector list; cheap to clone.
#[derive(Clone, Debug)]
pub struct Selectors(SelectorList<Impl>);

impl Selectors {
    /// <https://drafts.csswg.org/selectors/#parse-a-selector>
    pub fn parse(text: &str) -> Result<Self, DomError> {
        grammar::parse(text).map(Self).ok_or(DomError::Syntax("The selector is not valid."))
    }

    /// The nearest ID that every match must have, or else be inside of, and whether it is the match's own.
    fn required_id(&self) -> Option<(&str, bool)> {
        let [selector] = self.0.slice() else { return None };
        let mut combinator: Option<Combinator> = None;
        for component in selector.iter_raw_match_order() {
            match component {
                Component::ID(id) if combinator.is_none_or(|last| !last.is_sibling()) => {
                    return Some((id.as_ref(), combinator.is_none()));
                }
                Component::Combinator(next)
                    if !next.is_sibling() && !matches!(next, Combinator::Child | Combinator::Descendant) =>
                {
                    return None;
                }
                Component::Combinator(next) => combinator = Some(*next),
                _ => {}
            }
        }
        None
    }
}

/// Selectors that were parsed recently.
#[derive(Default)]
pub struct SelectorCache(FxHashMap<Box<str>, Selectors>);

impl SelectorCache {
    const CAPACITY: usize = 512;

    pub fn parse(&mut self, text: &str) -> Result<Selectors, DomError> {
        if let Some(selectors) = self.0.get(text) {
            return Ok(selectors.clone());
        }
        let selectors = Selectors::parse(text)?;
        if self.0.len() == Self::CAPACITY {
            self.0.clear();
        }
        self.0.insert(text.into(), selectors.clone());
        Ok(selectors)
    }
}

impl Tree {
    /// <https://dom.spec.whatwg.org/#dom-element-matches>
    pub fn matches(&self, element: NodeId, selectors: &Selectors) -> bool {
        self.matcher(element, selectors)(&element)
    }

    /// <https://dom.spec.whatwg.org/#dom-element-closest>
    pub fn closest(&self, element: NodeId, selectors: &Selectors) -> Option<NodeId> {
        self.inclusive_ancestors(element).find(self.matcher(element, selectors))
    }

    /// <https://dom.spec.whatwg.org/#dom-parentnode-queryselector>
    pub fn query_selector(&self, root: NodeId, selectors: &Selectors) -> Option<NodeId> {
        self.query_selector_all(root, selectors).next()
    }

    /// <https://dom.spec.whatwg.org/#dom-parentnode-queryselectorall>
    pub fn query_selector_all(&self, root: NodeId, selectors: &Selectors) -> impl Iterator<Item = NodeId> {
        // A unique ID narrows the walk, unless quirks mode makes it ignore case.
        let unique_id = selectors.required_id().filter(|(id, _)| {
            self.quirks_mode(root) != QuirksMode::Quirks
                && self.id_count(root, id).is_some_and(|count| count <= 1)
        });
        let (only, below) =
            match unique_id.map(|(id, is_own)| (self.element_by_id(self.root(root), id), is_own)) {
                None => (None, Some(root)),
                Some((holder, true)) => {
                    (holder.filter(|&it| it != root && self.is_inclusive_ancestor(root, it)), None)
                }
                Some((Some(holder), false)) if self.is_inclusive_ancestor(holder, root) => (None, Some(root)),
                Some((holder, false)) => (None, holder.filter(|&it| self.is_inclusive_ancestor(root, it))),
            };
        let walked = below.into_iter().flat_map(|top| self.descendants(top));
        only.into_iter().chain(walked).filter(self.matcher(root, selectors))
    }

    /// The first match in `root` or an open shadow tree within it. Combinators reach into shadow trees too.
    pub fn query_selector_piercing(&self, root: NodeId, selectors: &Selectors) -> Option<NodeId> {
        let is_open = |&node: &NodeId| {
            let host_root = |&shadow: &NodeId| self.containing_shadow_root(self.shadow_host(shadow)?);
            std::iter::successors(self.containing_shadow_root(node), host_root)
                .all(|shadow| self.shadow_root_data(shadow).is_some_and(|data| !data.init.closed))
        };
        let matcher = self.matcher_with(root, selectors, true);
        self.shadow_including_inclusive_descendants(root).filter(matcher).find(is_open)
    }

    fn quirks_mode(&self, node: NodeId) -> QuirksMode {
        match self.document(self.node_document(node)).map(|document| document.mode) {
            Some(crate::QuirksMode::Quirks) => QuirksMode::Quirks,
            _ => QuirksMode::NoQuirks,
        }
    }

    /// A test that shares its caches between the nodes it is given.
    fn matcher(&self, scope: NodeId, selectors: &Selectors) -> impl FnMut(&NodeId) -> bool {
        self.matcher_with(scope, selectors, false)
    }

    fn matcher_with(
        &self,
        scope: NodeId,
        selectors: &Selectors,
        pierces: bool,
    ) -> impl FnMut(&NodeId) -> bool {
        let opaque = |node| selectors::Element::opaque(&ElementRef::new(self, node)?).into();
        let (scope_element, host) = (opaque(scope), self.containing_shadow_host(scope).and_then(opaque));
        let quirks_mode = self.quirks_mode(scope);
        let mut caches = SelectorCaches::default();
        move |&node| {
            let Some(element) = ElementRef::new(self, node) else { return false };
            let mut context = MatchingContext::new(
                MatchingMode::Normal,
                None,
                &mut caches,
                quirks_mode,
                NeedsSelectorFlags::No,
                MatchingForInvalidation::No,
            );
            (context.scope_element, context.current_host) = (scope_element, host);
            matches_selector_list(&selectors.0, &ElementRef { pierces, ..element }, &mut context)
        }
    }
}
