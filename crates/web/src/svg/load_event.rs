//! When `svg` elements fire `load`: an inner one once it is parsed, and an outermost one just before the window's.
//! <https://svgwg.org/svg2-draft/interact.html#LoadEvent>

use std::cell::RefCell;

use dom::{NodeId, Tree};
use engine::{Obj, Result};

use super::{svg_ancestors, svg_tag};
use crate::{
    dom::nodes::{Node, existing_wrapper, with_tree, wrap},
    html::loading::resources,
};

/// `None` unless it is an `svg`.
fn is_outermost(tree: &Tree, node: NodeId) -> Option<bool> {
    (svg_tag(tree, node) == "svg").then(|| svg_ancestors(tree, node).nth(1).is_none())
}

/// Chromium skips the event unless the element listens, or an element around it captures.
fn fire(svg: &Obj<Node>) -> Result<()> {
    let around = with_tree(|tree| {
        Vec::from_iter(tree.inclusive_ancestors(svg.id).filter(|&node| tree.is_element(node)))
    });
    let is_heard = svg.target.has_listener("load")
        || around.into_iter().filter_map(existing_wrapper).any(|element| element.target.captures("load"));
    if is_heard { resources::fire(svg, "load") } else { Ok(()) }
}

/// In tree order. Chromium's order among them differs from run to run.
pub fn fire_at_outermost(document: NodeId) -> Result<()> {
    let found = with_tree(|tree| {
        let nodes = tree.shadow_including_inclusive_descendants(document);
        Vec::from_iter(nodes.filter(|&node| is_outermost(tree, node) == Some(true)))
    });
    found.into_iter().map(wrap).collect::<Result<Vec<_>>>()?.iter().try_for_each(fire)
}

/// The inner `svg` elements that a parser is in. html5ever does not report their end tags, so one ends when a node is
/// inserted outside it.
#[derive(Default)]
pub struct OpenSvgs(RefCell<Vec<Obj<Node>>>);

impl OpenSvgs {
    pub fn inserted(&self, node: NodeId) -> Result<()> {
        let is_inner = with_tree(|tree| is_outermost(tree, node) == Some(false) && tree.is_connected(node));
        let opened = is_inner.then(|| wrap(node)).transpose()?;
        self.close_outside(node)?;
        self.0.borrow_mut().extend(opened);
        Ok(())
    }

    /// Ends those that the node is not in.
    pub fn close_outside(&self, node: NodeId) -> Result<()> {
        if self.0.borrow().is_empty() {
            return Ok(());
        }
        let around = with_tree(|tree| Vec::from_iter(tree.inclusive_ancestors(node)));
        let closed: Vec<_> = self.0.borrow_mut().extract_if(.., |svg| !around.contains(&svg.id)).collect();
        closed.iter().rev().try_for_each(fire)
    }
}
