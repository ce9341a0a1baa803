//! The content of a [closed `details`](https://html.spec.whatwg.org/#the-details-and-summary-elements) is folded away.
//! It is laid out, so that a script can measure it, in an anonymous box that takes no room and is never painted.

use style::selector_parser::PseudoElement;

use crate::{Node, NodeId, local_name};

/// A kind of anonymous box that we have no other use for. The default style sheet hides it.
pub(super) const FOLD: PseudoElement = PseudoElement::ServoTableGrid;

impl Node {
    fn is_closed_details(&self) -> bool {
        self.data.is_element_with_tag_name(&local_name!("details"))
            && self.attr(local_name!("open")).is_none()
    }

    fn summary(&self) -> Option<NodeId> {
        let mut children = self.children.iter().copied();
        children.find(|&child| self.with(child).data.is_element_with_tag_name(&local_name!("summary")))
    }

    /// It is a child of a closed `details`, other than the summary.
    pub fn is_folded(&self) -> bool {
        self.parent.and_then(|parent| self.tree().get(parent)).is_some_and(|parent| {
            parent.is_closed_details()
                && ![parent.summary(), parent.before(), parent.after()].contains(&Some(self.id))
        })
    }

    /// It or an ancestor is folded.
    pub fn is_folded_away(&self) -> bool {
        std::iter::successors(Some(self), |node| node.tree().get(node.parent?)).any(Node::is_folded)
    }

    pub(super) fn is_fold(&self) -> bool {
        self.primary_styles().is_some_and(|style| style.pseudo() == Some(FOLD))
    }
}
