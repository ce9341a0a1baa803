//! Which style sheets apply.

use std::cell::Cell;

use engine::Obj;
use render::StyleSheet;

use crate::{agent::agent, cssom, dom::nodes::Node};

#[derive(Default)]
pub(super) struct Revision(pub Cell<u64>);

/// Some sheet has come, gone or been edited.
pub fn style_sheets_changed() {
    agent().state::<Revision>().0.update(|revision| revision + 1);
}

pub(super) fn collect(root: &Obj<Node>) -> Vec<StyleSheet> {
    cssom::sheets_in(root)
}
