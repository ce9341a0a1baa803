//! Work that waits until an element is near the viewport. <https://html.spec.whatwg.org/#lazy-loading-attributes>

use std::cell::RefCell;

use dom::{NodeId, local_name};
use engine::Obj;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::{
    dom::nodes::Node,
    html::{GlobalScope, rendering},
    intersection_observer::{Margin, Root},
};

/// Chromium's, on a fast connection.
const NEAR: Margin = Margin::all_round(1250.0);

type Resume = fn(&Obj<Node>);

#[derive(Default)]
struct Waiting(RefCell<IndexMap<NodeId, (Obj<Node>, Resume), FxBuildHasher>>);

pub(super) fn is_lazy(element: &Node) -> bool {
    element.attribute(&local_name!("loading")).is_some_and(|value| value.eq_ignore_ascii_case("lazy"))
}

pub(super) fn wait_until_near(window: &GlobalScope, element: &Obj<Node>, resume: Resume) {
    window.state::<Waiting>().0.borrow_mut().insert(element.id, (element.clone(), resume));
    rendering::watch_for_changes();
    rendering::request_layout();
}

/// Returns whether it was waiting.
pub(super) fn stop_waiting(element: &Node) -> bool {
    let waiting = element.global().states.existing::<Waiting>();
    waiting.is_some_and(|waiting| waiting.0.borrow_mut().shift_remove(&element.id).is_some())
}

/// The frame has laid out the page.
pub fn resume_those_near(window: &GlobalScope) {
    let Some(waiting) = window.states.existing::<Waiting>() else { return };
    let root = Root { node: None, margin: Margin::NONE, scroll_margin: NEAR };
    for (element, resume) in waiting.0.take().into_values() {
        if root.intersect(&element).overlap.is_some() {
            let _entered = window.realm.enter();
            resume(&element);
        } else {
            waiting.0.borrow_mut().insert(element.id, (element, resume));
            rendering::watch_for_changes();
        }
    }
}
