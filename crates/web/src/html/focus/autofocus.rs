//! <https://html.spec.whatwg.org/#the-autofocus-attribute>

use std::cell::{Cell, RefCell};

use dom::{Element, NodeId, local_name};
use engine::{Obj, Result};

use super::{focus, focusable_area, focused_element};
use crate::{
    dom::nodes::{Node, with_tree, wrap},
    html::{GlobalScope, rendering},
};

#[derive(Default)]
struct Autofocus {
    candidates: RefCell<Vec<Obj<Node>>>,
    is_processed: Cell<bool>,
}

#[inline]
pub fn wants_autofocus(element: &Element) -> bool {
    element.attribute(&local_name!("autofocus")).is_some()
}

/// An element was connected. The next frame focuses the first that wants it and can have it.
pub fn offer_autofocus(element: NodeId) -> Result<()> {
    if !with_tree(|tree| tree.element(element).is_some_and(wants_autofocus)) {
        return Ok(());
    }
    let element = wrap(element)?;
    let Some(window) = element.window() else { return Ok(()) };
    let state = window.state::<Autofocus>();
    if state.is_processed.get() {
        return Ok(());
    }
    if state.candidates.borrow().is_empty() {
        rendering::at_next_frame(&window, rendering::Stage::Autofocus, flush);
    }
    state.candidates.borrow_mut().push(element);
    Ok(())
}

/// <https://html.spec.whatwg.org/#flush-autofocus-candidates>
fn flush() -> Result<()> {
    let state = GlobalScope::current().state::<Autofocus>();
    let mut candidates = state.candidates.take().into_iter();
    state.is_processed.set(focused_element().is_some());
    let first = candidates.find(|candidate| {
        crate::html::shown::update(candidate, crate::layout::Reason::Frame);
        with_tree(|tree| focusable_area(tree, candidate.id)).is_some()
    });
    match first {
        Some(first) if !state.is_processed.replace(true) => focus(&first),
        _ => Ok(()),
    }
}
