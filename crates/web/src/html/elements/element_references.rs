//! Properties that mirror an attribute of IDs as elements. <https://html.spec.whatwg.org/#attr-associated-element>

use std::cell::RefCell;

use dom::{LocalName, NodeId, Tree};
use engine::{Interface, IntoJs, Members, Obj, Result, Value};
use rustc_hash::FxHashMap;

use super::{
    reactions::CeReactions,
    reflection::{Unchecked, set_flag},
};
use crate::dom::nodes::{
    ElementArgument, Node, attributes::AttributeChange, existing_wrapper, with_tree, wrap_all,
};

type Targets = Vec<Obj<Node>>;

/// By attribute.
#[derive(Default)]
pub struct References {
    /// What was set through the property, which leaves the attribute empty.
    pub explicit: RefCell<FxHashMap<LocalName, Targets>>,
    arrays: RefCell<FxHashMap<LocalName, (Targets, Value)>>,
}

engine::trace!(References { explicit, arrays });

#[inline]
pub fn attribute_changed(element: NodeId, change: &AttributeChange) {
    if change.old == Some("")
        && let Some(element) = existing_wrapper(element)
        && let Some(references) = element.existing_state::<References>()
    {
        references.explicit.borrow_mut().remove(&change.name.local);
    }
}

/// Whether `target` is in the element's tree, or in one that contains its shadow tree.
fn is_in_scope(tree: &Tree, element: NodeId, target: NodeId) -> bool {
    let root = tree.root(target);
    tree.is_shadow_including_inclusive_ancestor(root, element)
}

fn look_up(element: &Node, attribute: &LocalName, is_list: bool) -> Result<Option<Vec<Obj<Node>>>> {
    let explicit =
        element.existing_state::<References>().and_then(|all| all.explicit.borrow().get(attribute).cloned());
    with_tree(|tree| {
        let Some(ids) = tree.attribute(element.id, attribute) else { return Ok(None) };
        if let Some(mut targets) = explicit {
            targets.retain(|target| is_in_scope(tree, element.id, target.id));
            return Ok(Some(targets));
        }
        let ids = ids.split(|c: char| is_list && c.is_ascii_whitespace());
        wrap_all(ids.filter_map(|id| tree.element_by_id(tree.root(element.id), id))).map(Some)
    })
}

pub fn referenced_element(element: &Node, attribute: &LocalName) -> Result<Option<Obj<Node>>> {
    Ok(look_up(element, attribute, false)?.and_then(|mut targets| targets.pop()))
}

impl References {
    /// The property's value. A list stays the same frozen array for as long as it has the same elements.
    pub fn to_value(
        &self,
        attribute: &LocalName,
        is_list: bool,
        targets: Option<Vec<Obj<Node>>>,
    ) -> Result<Value> {
        let (Some(targets), true) = (&targets, is_list) else {
            return targets.and_then(|mut targets| targets.pop()).into_js();
        };
        if let Some((_, array)) = self.arrays.borrow().get(attribute).filter(|cached| cached.0 == *targets) {
            return Ok(array.clone());
        }
        let array = targets.clone().into_js()?.freeze()?;
        self.arrays.borrow_mut().insert(attribute.clone(), (targets.clone(), array.clone()));
        Ok(array)
    }

    pub fn set(&self, attribute: &LocalName, targets: Option<Vec<Obj<Node>>>) {
        match targets {
            Some(targets) => self.explicit.borrow_mut().insert(attribute.clone(), targets),
            None => self.explicit.borrow_mut().remove(attribute),
        };
    }
}

pub fn targets_from(value: &Value, is_list: bool) -> Result<Option<Vec<Obj<Node>>>> {
    let elements: Option<Vec<ElementArgument>> =
        if is_list { value.to()? } else { value.to::<Option<_>>()?.map(|element| vec![element]) };
    Ok(elements.map(|elements| elements.into_iter().map(|element| element.0).collect()))
}

/// The property is a list if its name ends in `Elements`.
pub fn reflect_elements(
    members: &mut Members,
    interface: &'static Interface,
    property: &'static str,
    attribute: &'static str,
) {
    let is_list = property.ends_with('s');
    members.attribute(
        property,
        move |this: Unchecked| {
            let (element, attribute) = (this.check(interface)?, attribute.into());
            element.state::<References>().to_value(
                &attribute,
                is_list,
                look_up(&element, &attribute, is_list)?,
            )
        },
        move |this: Unchecked, value: Value| {
            let (element, targets) = (this.check(interface)?, targets_from(&value, is_list)?);
            let _reactions = CeReactions::enter();
            set_flag(element.id, attribute.into(), targets.is_some())?;
            element.state::<References>().set(&attribute.into(), targets);
            Ok(())
        },
    );
}
