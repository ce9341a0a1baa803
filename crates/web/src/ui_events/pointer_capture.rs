//! <https://w3c.github.io/pointerevents/#pointer-capture>

use std::cell::RefCell;

use engine::{Members, Obj, Result, Thrown};

use super::mouse::{self, MOUSE_POINTER_ID};
use crate::{
    agent::agent,
    dom::nodes::{Node, ThisElement},
};

/// The element that gets the mouse's next events.
#[derive(Default)]
struct Pending(RefCell<Option<Obj<Node>>>);

pub(super) fn pending() -> Option<Obj<Node>> {
    agent().state::<Pending>().0.borrow().clone().filter(|element| element.is_connected())
}

pub(super) fn release() {
    agent().state::<Pending>().0.take();
}

fn check(pointer_id: i32) -> Result<()> {
    let is_known = (pointer_id == MOUSE_POINTER_ID).then_some(());
    is_known.ok_or_else(|| Thrown::dom("NotFoundError", "No active pointer with the given id is found."))
}

pub fn extend_element(members: &mut Members) {
    members.method("setPointerCapture", |ThisElement(element), pointer_id: i32| {
        check(pointer_id)?;
        if !element.is_connected() {
            return Err(Thrown::dom("InvalidStateError", "The element is not connected."));
        }
        agent().state::<Pending>().0.replace(mouse::is_down().then_some(element));
        Ok(())
    });
    members.method("releasePointerCapture", |ThisElement(element), pointer_id: i32| {
        check(pointer_id)
            .map(|()| pending().filter(|holder| *holder == element).into_iter().for_each(|_| release()))
    });
    members.method("hasPointerCapture", |ThisElement(element), pointer_id: i32| {
        pointer_id == MOUSE_POINTER_ID && pending() == Some(element)
    });
}
