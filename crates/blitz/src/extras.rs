//! What we keep on each of Blitz's nodes, and how selectors read it.

use markup5ever::{LocalName, local_name};
use style::{
    Atom,
    properties::{ComputedValues, PropertyDeclarationBlock},
    selector_parser::PseudoElement,
    servo_arc::Arc,
    shared_lock::{Locked, StylesheetGuards},
    stylist::{CascadeData, RuleInclusion},
    values::AtomIdent,
};

use crate::{BaseDocument, Node, NodeId};

/// A node's place in the DOM, which selectors walk. Blitz's own `parent` and `children` are the flat tree.
#[derive(Clone, Copy, Default)]
pub struct Links {
    pub parent: Option<NodeId>,
    pub first_child: Option<NodeId>,
    pub last_child: Option<NodeId>,
    pub previous_sibling: Option<NodeId>,
    pub next_sibling: Option<NodeId>,
    pub shadow_root: Option<NodeId>,
    pub containing_shadow_root: Option<NodeId>,
}

/// Held by a node of the kind `Document` that is in no flat tree.
pub struct ShadowRoot {
    pub host: NodeId,
    pub rules: Option<Arc<CascadeData>>,
}

#[derive(Default)]
pub struct Extras {
    pub animation: crate::animation::Animated,
    pub links: Links,
    pub flow: crate::flow::Flow,
    pub control: Option<Box<crate::flow::control::Control>>,
    pub shadow_root: Option<ShadowRoot>,
    pub classes: Vec<Atom>,
    pub custom_states: Vec<Atom>,
    /// <https://html.spec.whatwg.org/#presentational-hints>
    pub hints: Option<Arc<Locked<PropertyDeclarationBlock>>>,
    /// Its rank in the top layer.
    pub top_layer: Option<i32>,
}

impl BaseDocument {
    /// Of a pseudo-element that has no node.
    pub fn lazy_style(&self, node: &Node, pseudo: PseudoElement) -> Option<Arc<ComputedValues>> {
        let (guard, style) = (self.guard.read(), node.primary_styles()?.clone());
        let guards = StylesheetGuards::same(&guard);
        self.stylist.lazily_compute_pseudo_element_style(
            &guards,
            node,
            &pseudo,
            RuleInclusion::All,
            &style,
            false,
            None,
        )
    }
}

impl Node {
    pub(crate) fn linked(&self, pick: impl FnOnce(&Links) -> Option<NodeId>) -> Option<&Node> {
        self.tree().get(pick(&self.extras.links)?)
    }

    pub(crate) fn element_along(&self, step: impl Fn(&Links) -> Option<NodeId> + Copy) -> Option<&Node> {
        std::iter::successors(self.linked(step), |node| node.linked(step)).find(|node| node.is_element())
    }

    pub(crate) fn shadow_host(&self) -> Option<&Node> {
        self.tree().get(self.extras.shadow_root.as_ref()?.host)
    }

    /// The flat parent of a host's child is the slot that took it.
    pub(crate) fn slot(&self) -> Option<&Node> {
        self.linked(|links| links.parent)?.extras.links.shadow_root?;
        self.tree().get(self.parent?)
    }

    pub(crate) fn part_names(&self) -> impl Iterator<Item = AtomIdent> {
        self.attr(LocalName::from("part")).unwrap_or_default().split_ascii_whitespace().map(AtomIdent::from)
    }

    /// The inner and the outer name of each part in `exportparts`.
    pub(crate) fn exported_parts(&self) -> impl Iterator<Item = (AtomIdent, AtomIdent)> {
        self.attr(LocalName::from("exportparts")).into_iter().flat_map(|list| list.split(',')).map(|entry| {
            let (inner, outer) = entry.split_once(':').unwrap_or((entry, entry));
            (inner.trim().into(), outer.trim().into())
        })
    }

    pub(crate) fn has_language(&self, range: &str) -> bool {
        let mut ancestors = std::iter::successors(Some(self), |node| node.tree().get(node.parent?));
        let language = ancestors.find_map(|node| node.attr(local_name!("lang")));
        language.is_some_and(|language| style::servo::selector_parser::extended_filtering(language, range))
    }
}
