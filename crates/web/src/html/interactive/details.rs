//! <https://html.spec.whatwg.org/#the-details-element>

use dom::{NodeId, Tree, local_name};
use engine::{Obj, Result};

use super::toggle::queue_toggle;
use crate::{
    dom::nodes::{
        Node,
        attributes::{self, AttributeChange},
        find, with_tree,
    },
    html::elements::{
        html_interface,
        reflection::{boolean, set_flag, string},
        steps::Steps,
    },
};

html_interface!(pub HTML_DETAILS_ELEMENT: "HTMLDetailsElement", [boolean("open"), string("name")]);

pub static STEPS: Steps =
    Steps { inserted: Some(yield_to_group), attribute_changed: Some(attribute_changed), ..Steps::NONE };

pub static SUMMARY_STEPS: Steps =
    Steps { activate: Some(|summary, _| activate_summary(summary)), ..Steps::NONE };

/// <https://html.spec.whatwg.org/#summary-for-its-parent-details>
pub fn is_summary_for_its_details(tree: &Tree, node: NodeId) -> bool {
    tree.parent(node).filter(|&parent| tree.is_html(parent, &local_name!("details"))).is_some_and(|details| {
        tree.children(details).find(|&child| tree.is_html(child, &local_name!("summary"))) == Some(node)
    })
}

fn activate_summary(summary: &Obj<Node>) -> Result<()> {
    let details =
        find(|tree| tree.parent(summary.id).filter(|_| is_summary_for_its_details(tree, summary.id)))?;
    details.map_or(Ok(()), |details| {
        set_flag(details.id, local_name!("open"), !details.has_attribute(&local_name!("open")))
    })
}

/// Another open element of the same group, if this one is open.
/// <https://html.spec.whatwg.org/#details-name-group>
fn rival(details: &Node) -> Option<NodeId> {
    with_tree(|tree| {
        let group_if_open = |node| {
            let is_open =
                tree.is_html(node, &local_name!("details")) && tree.has_attribute(node, &local_name!("open"));
            tree.attribute(node, &local_name!("name")).filter(|name| is_open && !name.is_empty())
        };
        let group = group_if_open(details.id)?;
        tree.inclusive_descendants(tree.root(details.id))
            .find(|&node| node != details.id && group_if_open(node) == Some(group))
    })
}

fn yield_to_group(details: &Obj<Node>) -> Result<()> {
    rival(details).map_or(Ok(()), |_| attributes::remove(details.id, &local_name!("open")))
}

fn attribute_changed(details: &Obj<Node>, change: &AttributeChange) -> Result<()> {
    if change.is(&local_name!("name")) {
        return yield_to_group(details);
    }
    if !change.is(&local_name!("open")) || change.old.is_some() == change.new.is_some() {
        return Ok(());
    }
    queue_toggle(details, change.new.is_some(), None);
    rival(details).map_or(Ok(()), |rival| attributes::remove(rival, &local_name!("open")))
}
