//! <https://dom.spec.whatwg.org/#interface-childnode>

use dom::{NodeId, Tree};
use engine::{Members, Obj, Rest, Result, This};
use rustc_hash::FxHashSet;

use super::{
    Node, find, mutation,
    node::Relation,
    parent_node::{NodeOrText, into_one_node},
    with_tree, wrap,
};
use crate::html::elements::reactions::CeReactions;

pub(super) const UNSCOPABLE: &[&str] = &["after", "before", "remove", "replaceWith"];

/// What `before`, `after` and `replaceWith` work with.
struct Insertion {
    parent: Obj<Node>,
    /// The nearest sibling on one side that is not itself being inserted.
    sibling: Option<Obj<Node>>,
    node: Obj<Node>,
}

impl Insertion {
    fn prepare(this: &Node, items: Vec<NodeOrText>, side: Relation) -> Result<Option<Self>> {
        let Some(parent) = find(|tree| tree.parent(this.id))? else { return Ok(None) };
        let moving: FxHashSet<NodeId> = items
            .iter()
            .filter_map(|item| if let NodeOrText::Node(node) = item { Some(node.id) } else { None })
            .collect();
        let sibling = with_tree(|tree| {
            std::iter::successors(side(tree, this.id), |&node| side(tree, node))
                .find(|node| !moving.contains(node))
        });
        Ok(Some(Self { parent, sibling: sibling.map(wrap).transpose()?, node: into_one_node(items, this)? }))
    }

    fn before_sibling(self) -> Result<()> {
        mutation::pre_insert(self.parent.id, self.node.id, self.sibling.as_ref().map(|sibling| sibling.id))
    }

    fn after_sibling(self) -> Result<()> {
        let next = with_tree(|tree| {
            self.sibling
                .as_ref()
                .map_or(tree.first_child(self.parent.id), |sibling| tree.next_sibling(sibling.id))
        });
        mutation::pre_insert(self.parent.id, self.node.id, next)
    }
}

pub(super) fn define(members: &mut Members) {
    members.method("before", |this: This<Node>, Rest(items), _: CeReactions| {
        Insertion::prepare(&this, items, Tree::previous_sibling)?.map_or(Ok(()), Insertion::after_sibling)
    });
    members.method("after", |this: This<Node>, Rest(items), _: CeReactions| {
        Insertion::prepare(&this, items, Tree::next_sibling)?.map_or(Ok(()), Insertion::before_sibling)
    });
    members.method("replaceWith", |this: This<Node>, Rest(items), _: CeReactions| match Insertion::prepare(
        &this,
        items,
        Tree::next_sibling,
    )? {
        Some(Insertion { parent, node, .. }) if with_tree(|tree| tree.parent(this.id)) == Some(parent.id) => {
            mutation::replace(parent.id, node.id, this.id)
        }
        insertion => insertion.map_or(Ok(()), Insertion::before_sibling),
    });
    members.method("remove", |this: This<Node>, _: CeReactions| mutation::remove(this.id));
}

/// <https://dom.spec.whatwg.org/#interface-nondocumenttypechildnode>
pub(super) fn define_element_siblings(members: &mut Members) {
    members.getter("previousElementSibling", |this: This<Node>| {
        find(|tree| tree.previous_element_sibling(this.id))
    });
    members.getter("nextElementSibling", |this: This<Node>| find(|tree| tree.next_element_sibling(this.id)));
}
