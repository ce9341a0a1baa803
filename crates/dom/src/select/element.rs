//! An element as the selector engine sees it.

use std::fmt;

use selectors::OpaqueElement;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{ElementSelectorFlags, MatchingContext};

use super::grammar::{Impl, Name, PseudoElement};
use super::pseudo_class::PseudoClass;
use crate::{Element, LocalName, Namespace, NodeId, Tree};

#[derive(Clone, Copy)]
pub(super) struct ElementRef<'a> {
    pub tree: &'a Tree,
    pub node: NodeId,
    pub element: &'a Element,
    /// A shadow tree's top elements count as children of its host.
    pub pierces: bool,
}

impl<'a> ElementRef<'a> {
    #[inline]
    pub(super) fn new(tree: &'a Tree, node: NodeId) -> Option<Self> {
        Some(Self { tree, node, element: tree.element(node)?, pierces: false })
    }

    #[inline]
    fn relative(&self, node: NodeId) -> Option<Self> {
        Some(Self { node, element: self.tree.element(node)?, ..*self })
    }
}

impl fmt::Debug for ElementRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.node.fmt(f)
    }
}

impl selectors::Element for ElementRef<'_> {
    type Impl = Impl;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.element)
    }

    fn parent_element(&self) -> Option<Self> {
        let parent = self.tree.parent(self.node)?;
        self.relative(parent)
            .or_else(|| self.relative(self.tree.shadow_host(parent).filter(|_| self.pierces)?))
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        self.tree.parent(self.node).and_then(|parent| self.tree.shadow_host(parent)).is_some()
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        self.relative(self.tree.containing_shadow_host(self.node)?)
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.relative(self.tree.previous_element_sibling(self.node)?)
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.relative(self.tree.next_element_sibling(self.node)?)
    }

    fn first_element_child(&self) -> Option<Self> {
        self.relative(self.tree.first_element_child(self.node)?)
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.tree.is_html_element_in_html_document(self.node)
    }

    fn has_local_name(&self, name: &LocalName) -> bool {
        self.element.name.local == *name
    }

    fn has_namespace(&self, namespace: &Namespace) -> bool {
        self.element.name.ns == *namespace
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.element.name.expanded() == other.element.name.expanded()
    }

    fn attr_matches(
        &self,
        namespace: &NamespaceConstraint<&Namespace>,
        name: &Name,
        operation: &AttrSelectorOperation<&Name>,
    ) -> bool {
        self.tree.attributes(self.node).iter().any(|attribute| {
            attribute.name.local == name.0
                && !matches!(namespace, NamespaceConstraint::Specific(wanted) if **wanted != attribute.name.ns)
                && operation.eval_str(&attribute.value)
        })
    }

    fn match_non_ts_pseudo_class(&self, class: &PseudoClass, context: &mut MatchingContext<Impl>) -> bool {
        class.matches(self, context)
    }

    fn match_pseudo_element(&self, _: &PseudoElement, _: &mut MatchingContext<Impl>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_link(&self) -> bool {
        self.tree.is_link(self.node)
    }

    fn is_html_slot_element(&self) -> bool {
        self.tree.is_slot(self.node)
    }

    fn has_id(&self, id: &Name, case: CaseSensitivity) -> bool {
        self.element.id().is_some_and(|own| case.eq(own.as_bytes(), id.0.as_bytes()))
    }

    fn has_class(&self, class: &Name, case: CaseSensitivity) -> bool {
        self.element.classes().any(|own| case.eq(own.as_bytes(), class.0.as_bytes()))
    }

    fn has_custom_state(&self, name: &Name) -> bool {
        self.element.custom_states.iter().any(|state| state == name.as_ref())
    }

    fn imported_part(&self, _: &Name) -> Option<Name> {
        None
    }

    fn is_part(&self, _: &Name) -> bool {
        false
    }

    fn is_empty(&self) -> bool {
        let tree = self.tree;
        tree.children(self.node)
            .all(|child| !tree.is_element(child) && tree.text(child).is_none_or(str::is_empty))
    }

    fn is_root(&self) -> bool {
        self.tree.parent(self.node) == Some(self.tree.node_document(self.node))
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
