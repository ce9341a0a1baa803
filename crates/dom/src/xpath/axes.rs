//! Location steps: the nodes along an axis, and the tests on them.

use std::iter::{empty, once, successors};

use super::Item;
use crate::{Namespace, NodeData, NodeId, Tree, ns};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Axis {
    Ancestor,
    AncestorOrSelf,
    Attribute,
    Child,
    Descendant,
    DescendantOrSelf,
    Following,
    FollowingSibling,
    Namespace,
    Parent,
    Preceding,
    PrecedingSibling,
    Itself,
}

impl Axis {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "ancestor" => Self::Ancestor,
            "ancestor-or-self" => Self::AncestorOrSelf,
            "attribute" => Self::Attribute,
            "child" => Self::Child,
            "descendant" => Self::Descendant,
            "descendant-or-self" => Self::DescendantOrSelf,
            "following" => Self::Following,
            "following-sibling" => Self::FollowingSibling,
            "namespace" => Self::Namespace,
            "parent" => Self::Parent,
            "preceding" => Self::Preceding,
            "preceding-sibling" => Self::PrecedingSibling,
            "self" => Self::Itself,
            _ => return None,
        })
    }

    pub(super) fn is_reverse(self) -> bool {
        matches!(self, Self::Ancestor | Self::AncestorOrSelf | Self::Preceding | Self::PrecedingSibling)
    }

    /// The items on this axis, nearest first.
    pub(super) fn walk(self, tree: &Tree, from: Item, root: NodeId) -> Box<dyn Iterator<Item = Item> + '_> {
        fn items<'a>(nodes: impl Iterator<Item = NodeId> + 'a) -> Box<dyn Iterator<Item = Item> + 'a> {
            Box::new(nodes.map(Item::from))
        }
        let (node, is_attribute) = (from.node, from.attribute.is_some());
        let ancestors = tree.inclusive_ancestors(node).skip(usize::from(!is_attribute));
        match self {
            Self::Itself => Box::new(once(from)),
            Self::Parent => items(ancestors.take(1)),
            Self::Ancestor => items(ancestors),
            Self::AncestorOrSelf => Box::new(once(from).chain(items(ancestors))),
            Self::DescendantOrSelf => Box::new(once(from).chain(Self::Descendant.walk(tree, from, root))),
            Self::Following => {
                let first = if is_attribute {
                    tree.following(node, root)
                } else {
                    tree.following_skipping_children(node, root)
                };
                items(successors(first, move |&node| tree.following(node, root)))
            }
            Self::Preceding => {
                let mut ancestors = tree.inclusive_ancestors(node).peekable();
                let earlier = successors(Some(node), move |&node| tree.preceding(node, root));
                items(earlier.filter(move |node| ancestors.next_if_eq(node).is_none()))
            }
            _ if is_attribute => Box::new(empty()),
            Self::Namespace => Box::new(empty()),
            Self::Attribute => {
                let attributes =
                    tree.attributes(node).iter().enumerate().filter(|(_, a)| a.name.ns != ns!(xmlns));
                Box::new(attributes.map(move |(index, _)| Item { node, attribute: Some(index) }))
            }
            Self::Child => items(tree.children(node)),
            Self::Descendant => items(tree.descendants(node)),
            Self::FollowingSibling => items(tree.following_siblings(node)),
            Self::PrecedingSibling => items(tree.preceding_siblings(node)),
        }
    }
}

#[derive(Debug)]
pub(super) enum NodeTest {
    Node,
    Text,
    Comment,
    ProcessingInstruction(Option<String>),
    /// `None` is a missing prefix, or a `*` for the local name.
    Name {
        namespace: Option<Namespace>,
        local: Option<String>,
    },
}

impl NodeTest {
    pub(super) fn matches(&self, tree: &Tree, item: Item, axis: Axis) -> bool {
        match (self, tree.data(item.node)) {
            (Self::Node, data) => !data.is_doctype(),
            (Self::Text, data) => data.is_text(),
            (Self::Comment, NodeData::Comment(_)) => true,
            (Self::ProcessingInstruction(wanted), NodeData::ProcessingInstruction { target, .. }) => {
                wanted.as_ref().is_none_or(|wanted| wanted == target)
            }
            (Self::Name { namespace, local }, _) => {
                let is_principal = item.attribute.is_some() == (axis == Axis::Attribute);
                let Some(name) = item.name(tree).filter(|_| is_principal) else { return false };
                let default = if item.attribute.is_none() && tree.is_in_html_document(item.node) {
                    ns!(html)
                } else {
                    ns!()
                };
                let Some(local) = local else {
                    return namespace.as_ref().is_none_or(|wanted| *wanted == name.ns);
                };
                let ignores_case = tree.is_html_element_in_html_document(item.node);
                name.ns == *namespace.as_ref().unwrap_or(&default)
                    && (*local == *name.local || (ignores_case && local.eq_ignore_ascii_case(&name.local)))
            }
            _ => false,
        }
    }
}
