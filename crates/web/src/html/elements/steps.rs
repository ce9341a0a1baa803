//! What particular elements do when the DOM changes or they are clicked.

use dom::{NodeId, QualName, Tree, local_name, ns};
use engine::{Obj, Result};

use super::element_references;
use crate::dom::{
    events::Event,
    nodes::{Node, attributes::AttributeChange, with_tree, wrap},
};
use crate::html::focus;
use crate::html::interactive::{details, dialog, popover};
use crate::html::{
    loading::{image, link_element, script_element, style_sheets},
    navigation::{hyperlink, iframe, refresh},
    window::named_access,
};

type Element = Obj<Node>;
type Step = Option<fn(&Element) -> Result<()>>;
type StepWith<T> = Option<fn(&Element, &T) -> Result<()>>;

/// One concern's steps: `static STEPS: Steps = Steps { inserted: Some(insert), ..Steps::NONE }`.
/// Only `post_connection`, `content_added`, `attribute_changed` and those of activation may run script.
pub struct Steps {
    /// Outside a document, only the root of what was inserted hears of it, which keeps building a deep tree linear.
    /// <https://dom.spec.whatwg.org/#concept-node-insert-ext>
    pub inserted: Step,
    /// <https://dom.spec.whatwg.org/#concept-node-post-connection-ext>
    pub post_connection: Step,
    /// With the old parent of the root of what was removed. Outside a document, only that root hears of it.
    pub removed: StepWith<Obj<Node>>,
    pub adopted: Step,
    /// Also for the attributes that a parser or a clone starts it with.
    pub attribute_changed: Option<fn(&Element, &AttributeChange) -> Result<()>>,
    pub children_changed: Step,
    /// After `children_changed`, unless children were only removed or moved.
    pub content_added: Step,
    /// The original, and its copy.
    pub cloned: StepWith<Element>,
    /// It was made by the likes of `innerHTML` or `DOMParser`, whose scripts never run.
    pub parsed_inertly: Step,
    /// <https://dom.spec.whatwg.org/#eventtarget-activation-behavior>
    pub activate: StepWith<Obj<Event>>,
    pub pre_activate: Step,
    pub cancel_activation: Step,
}

impl Steps {
    pub const NONE: Self = Self {
        inserted: None,
        post_connection: None,
        removed: None,
        adopted: None,
        attribute_changed: None,
        children_changed: None,
        content_added: None,
        cloned: None,
        parsed_inertly: None,
        activate: None,
        pre_activate: None,
        cancel_activation: None,
    };
}

static BASE: Steps = Steps {
    inserted: Some(|base| {
        base.info(|info| info.has_had_base.set(true));
        Ok(())
    }),
    ..Steps::NONE
};

/// A row of the table, which may name several concerns.
macro_rules! row {
    ($($steps:path),+) => {{
        static ROW: &[&$crate::html::elements::steps::Steps] = &[$(&$steps),+];
        ROW
    }};
}

pub(crate) use row;

#[inline]
pub fn steps_for(name: &QualName) -> &'static [&'static Steps] {
    if name.ns != ns!(html) && (name.ns != ns!(svg) || name.local != local_name!("script")) {
        return &[];
    }
    match name.local {
        local_name!("a") | local_name!("area") => row!(hyperlink::STEPS),
        local_name!("iframe") => row!(iframe::STEPS),
        local_name!("img") => row!(image::STEPS),
        local_name!("link") => row!(link_element::LINK_STEPS),
        local_name!("meta") => row!(refresh::STEPS),
        local_name!("script") => row!(script_element::STEPS),
        local_name!("style") => row!(crate::cssom::STYLE_STEPS, style_sheets::STYLE_STEPS),
        local_name!("base") => row!(BASE),
        local_name!("details") => row!(details::STEPS),
        local_name!("dialog") => row!(dialog::STEPS),
        local_name!("summary") => row!(details::SUMMARY_STEPS),
        _ => crate::html::forms::steps_for(&name.local),
    }
}

/// Any node is about to leave its parent, with its descendants. Runs no script.
#[inline]
pub fn will_remove(node: NodeId) -> Result<()> {
    popover::will_remove(node);
    crate::animations::will_remove(node)?;
    focus::will_remove(node)
}

/// Steps for the attributes that every element has go first.
pub fn attribute_changed(element: NodeId, change: &AttributeChange) -> Result<()> {
    named_access::attribute_changed(element, change);
    crate::agent::agent().style_log.attribute_changed(element, change);
    element_references::attribute_changed(element, change);
    crate::html::custom_elements::form_association::attribute_changed(element, change)?;
    popover::attribute_changed(element, change)?;
    focus::attribute_changed(element, change)?;
    run(element, |steps| steps.attribute_changed, |step, element| step(element, change))
}

#[inline]
pub fn steps_of(tree: &Tree, node: NodeId) -> &'static [&'static Steps] {
    tree.element(node).map_or(&[], |element| steps_for(&element.name))
}

/// Wraps the node only if it has such a step.
#[inline]
pub fn run<S>(
    node: NodeId,
    pick: impl Fn(&Steps) -> Option<S>,
    call: impl Fn(S, &Element) -> Result<()>,
) -> Result<()> {
    let mut steps = with_tree(|tree| steps_of(tree, node)).iter().filter_map(|steps| pick(steps)).peekable();
    if steps.peek().is_none() {
        return Ok(());
    }
    let element = wrap(node)?;
    steps.try_for_each(|step| call(step, &element))
}

pub fn inserted(element: NodeId) -> Result<()> {
    run(element, |steps| steps.inserted, |step, element| step(element))
}

pub fn has_post_connection_steps(tree: &Tree, element: NodeId) -> bool {
    steps_of(tree, element).iter().any(|steps| steps.post_connection.is_some())
}

pub fn post_connection(element: &Element) -> Result<()> {
    run(element.id, |steps| steps.post_connection, |step, element| step(element))
}

pub fn removed(element: NodeId, old_parent: NodeId) -> Result<()> {
    run(element, |steps| steps.removed, |step, element| step(element, &wrap(old_parent)?))
}

pub fn adopted(element: NodeId) -> Result<()> {
    run(element, |steps| steps.adopted, |step, element| step(element))
}

/// The end of a change that may have removed elements, when script may run again.
#[inline]
pub fn after_removals() -> Result<()> {
    iframe::unload_removed()
}

pub fn children_changed(parent: NodeId) -> Result<()> {
    run(parent, |steps| steps.children_changed, |step, element| step(element))
}

pub fn content_added(parent: NodeId) -> Result<()> {
    run(parent, |steps| steps.content_added, |step, element| step(element))
}

pub fn cloned(original: NodeId, copy: NodeId) -> Result<()> {
    run(original, |steps| steps.cloned, |step, original| step(original, &wrap(copy)?))
}

pub fn parsed_inertly(element: NodeId) -> Result<()> {
    run(element, |steps| steps.parsed_inertly, |step, element| step(element))
}
