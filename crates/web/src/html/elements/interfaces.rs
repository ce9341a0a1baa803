//! Which interface an element has, and what HTML adds to the DOM's interfaces.

use dom::{NodeId, QualName, Tree, ns};
use engine::{Interface, Members, Properties, interface};

use crate::dom::nodes::ELEMENT;

pub const EXPOSED: &[&Interface] = &[&HTML_ELEMENT, &SVG_ELEMENT];

/// <https://dom.spec.whatwg.org/#concept-element-interface>
pub fn interface_of(name: &QualName) -> &'static Interface {
    match name.ns {
        ns!(html) => &HTML_ELEMENT,
        ns!(svg) => &SVG_ELEMENT,
        _ => &ELEMENT,
    }
}

/// The indexed and named properties of a node such as a `form`. They find the node in `this`.
pub fn properties_of(_tree: &Tree, _node: NodeId) -> Option<&'static dyn Properties> {
    None
}

/// The members that other standards give `Document`.
pub fn extend_document(_members: &mut Members) {}

/// The members that other standards give `Element`.
pub fn extend_element(_members: &mut Members) {}

/// The members that other standards give `ShadowRoot`.
pub fn extend_shadow_root(_members: &mut Members) {}

interface!(pub HTML_ELEMENT: "HTMLElement" extends ELEMENT, |_| {});
interface!(pub SVG_ELEMENT: "SVGElement" extends ELEMENT, |_| {});
