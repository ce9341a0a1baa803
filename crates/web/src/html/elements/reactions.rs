//! Where the DOM's algorithms meet custom elements. Only `create_element` and `CeReactions` may run script.
//! <https://html.spec.whatwg.org/#custom-element-reactions>

use dom::{Element, LocalName, NodeId, QualName};
use engine::{Call, Obj, Param, Result, Value};

use crate::dom::nodes::{Node, attributes::AttributeChange, with_tree_mut, wrap};

/// A binding's last parameter: it is taken once the arguments are converted, and dropped as the binding returns.
/// <https://html.spec.whatwg.org/#cereactions>
pub struct CeReactions;

impl Param for CeReactions {
    #[inline]
    fn take(_: &Call, _: &mut &[Value]) -> Result<Self> {
        Ok(Self)
    }
}

/// A quick test. Elements that fail it may be left out of `connected`, `disconnected`, `moved` and `adopted`.
#[inline]
pub fn may_be_custom(element: &Element) -> bool {
    element.is.is_some() || element.name.local.contains('-')
}

/// With the synchronous custom elements flag set. <https://dom.spec.whatwg.org/#concept-create-element>
pub fn create_element(document: &Obj<Node>, name: QualName, is: Option<LocalName>) -> Result<Obj<Node>> {
    wrap(with_tree_mut(|tree| {
        let element = tree.create_element(document.id, name);
        tree.element_mut(element).into_iter().for_each(|element| element.is = is.clone());
        element
    }))
}

/// An element was cloned or parsed in a fragment, and is to be upgraded if its document has a definition.
pub fn created(_element: NodeId) -> Result<()> {
    Ok(())
}

pub fn connected(_element: NodeId) -> Result<()> {
    Ok(())
}

pub fn disconnected(_element: NodeId) -> Result<()> {
    Ok(())
}

/// By `moveBefore`, while connected.
pub fn moved(_element: NodeId) -> Result<()> {
    Ok(())
}

pub fn adopted(_element: NodeId, _old_document: NodeId) -> Result<()> {
    Ok(())
}

pub fn attribute_changed(_element: NodeId, _change: &AttributeChange) -> Result<()> {
    Ok(())
}

/// Whether the element's definition has `disabledFeatures` with `shadow`.
pub fn disables_shadow(_element: NodeId) -> bool {
    false
}
