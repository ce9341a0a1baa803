//! `getElementsByTagName` and its kin.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use dom::{NodeId, QuirksMode, Tree, local_name, names};
use engine::{Members, Obj, Result};

use super::Collection;
use crate::dom::nodes::{Node, receiver, with_tree};

/// How many lists a node hands out again when it is asked the same.
const REMEMBERED: usize = 16;

#[derive(PartialEq)]
pub(super) enum Query {
    Tag { exact: String, for_html: String },
    Namespaced { namespace: String, local: String },
    Classes(Vec<String>),
}

impl Query {
    pub fn matches(&self, tree: &Tree, node: NodeId) -> bool {
        let Some(element) = tree.element(node) else { return false };
        match self {
            Self::Tag { exact, for_html } => {
                let wanted = if tree.html_name(node).is_some() { for_html } else { exact };
                wanted == "*" || names::qualified(&element.name) == **wanted
            }
            Self::Namespaced { namespace, local } => {
                (namespace == "*" || *element.name.ns == **namespace)
                    && (local == "*" || *element.name.local == **local)
            }
            Self::Classes(_) => self.matches_classes(tree, node, element.attribute(&local_name!("class"))),
        }
    }

    /// Whether it is a query by class that `node` would match with this `class` attribute.
    pub fn matches_classes(&self, tree: &Tree, node: NodeId, attribute: Option<&str>) -> bool {
        let (Self::Classes(wanted), Some(attribute)) = (self, attribute) else { return false };
        let is_quirky =
            || tree.document(tree.node_document(node)).is_some_and(|data| data.mode == QuirksMode::Quirks);
        let has = |wanted: &String| {
            let mut classes = attribute.split_ascii_whitespace();
            classes.any(|class| class == wanted || (class.eq_ignore_ascii_case(wanted) && is_quirky()))
        };
        !wanted.is_empty() && wanted.iter().all(has)
    }
}

struct Asked {
    query: Rc<Query>,
    list: Obj<Collection>,
}

#[derive(Default)]
struct Remembered(RefCell<VecDeque<Asked>>);

engine::trace!(Asked { list });
engine::trace!(Remembered { 0: lists });

fn ask(root: &Obj<Node>, query: Query) -> Result<Obj<Collection>> {
    let remembered = &root.state::<Remembered>().0;
    if let Some(asked) = remembered.borrow().iter().find(|asked| *asked.query == query) {
        return Ok(asked.list.clone());
    }
    let query = Rc::new(query);
    let list = Collection::query(root, query.clone(), Rc::default()).into_html_collection()?;
    let mut remembered = remembered.borrow_mut();
    remembered.truncate(REMEMBERED - 1);
    remembered.push_front(Asked { query, list: list.clone() });
    Ok(list)
}

receiver!(ThisRoot: |tree, id| tree.is_element(id) || tree.document(id).is_some());

pub fn define(members: &mut Members) {
    members.method("getElementsByTagName", |this: ThisRoot, exact: String| {
        let ignores_case = with_tree(|tree| tree.is_in_html_document(this.id));
        let for_html = if ignores_case { exact.to_ascii_lowercase() } else { exact.clone() };
        ask(&this, Query::Tag { exact, for_html })
    });
    members.method("getElementsByTagNameNS", |this: ThisRoot, namespace: Option<String>, local: String| {
        ask(&this, Query::Namespaced { namespace: namespace.unwrap_or_default(), local })
    });
    members.method("getElementsByClassName", |this: ThisRoot, classes: String| {
        ask(&this, Query::Classes(classes.split_ascii_whitespace().map(String::from).collect()))
    });
}
