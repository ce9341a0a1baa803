//! What is at a point, and what can be seen.

use dom::NodeId;
use engine::{Dictionary, Members, Obj, Result, Thrown};
use render::Point;

use super::measure;
use crate::{
    dom::nodes::{Node, ThisElement, receiver, with_tree, wrap_all},
    html::shown,
    layout::{Reason, with_style},
    ui_events::flat_ancestors,
};

receiver!(ThisRoot: |tree, id| tree.document(id).is_some() || tree.shadow_root_data(id).is_some());

/// As `root` knows them. <https://drafts.csswg.org/cssom-view/#dom-document-elementsfrompoint>
fn elements_from_point(root: &Node, api: &'static str, point: Point) -> Result<Vec<NodeId>> {
    if !point.is_finite() {
        return Err(Thrown::type_error("The provided double value is non-finite."));
    }
    let hits = measure(root, api, |mirror| Some(mirror.elements_at(point)));
    let mut elements: Vec<_> =
        with_tree(|tree| hits.into_iter().map(|hit| tree.retarget(hit, Some(root.id))).collect());
    elements.dedup();
    Ok(elements)
}

pub fn define_for_document_or_shadow_root(members: &mut Members) {
    members.method("elementFromPoint", |this: ThisRoot, x: f64, y: f64| -> Result<Option<Obj<Node>>> {
        Ok(wrap_all(elements_from_point(&this, "elementFromPoint", Point::new(x, y))?.into_iter().take(1))?
            .pop())
    });
    members.method("elementsFromPoint", |this: ThisRoot, x: f64, y: f64| {
        wrap_all(elements_from_point(&this, "elementsFromPoint", Point::new(x, y))?)
    });
}

/// <https://drafts.csswg.org/cssom-view/#dom-element-checkvisibility>
fn check_visibility(this: ThisElement, options: Dictionary) -> Result<bool> {
    let either = |old, new| {
        Ok::<_, Thrown>(options.get_or_default::<bool>(old)? | options.get_or_default::<bool>(new)?)
    };
    let (checks_opacity, checks_visibility) =
        (either("checkOpacity", "opacityProperty")?, either("checkVisibilityCSS", "visibilityProperty")?);
    let passes = with_style(&this, Reason::Forced("checkVisibility"), |mirror| {
        let is_clear = |&node: &NodeId| mirror.style(node).is_some_and(|style| style.clone_opacity() == 0.0);
        mirror.has_box(this.id)
            && !(checks_opacity && with_tree(|tree| flat_ancestors(tree, this.id)).iter().any(is_clear))
    });
    Ok(passes == Some(true) && (!checks_visibility || with_tree(|tree| shown::is_visible(tree, this.id))))
}

pub(super) fn extend_element(members: &mut Members) {
    members.method("checkVisibility", check_visibility);
}
