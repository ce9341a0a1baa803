//! The user's ways to dismiss dialogs and popovers: the Escape key, and a click outside.
//! <https://html.spec.whatwg.org/#close-requests-and-close-watchers>

use std::cell::{Cell, RefCell};

use engine::{Obj, Result};

use super::{dialog, popover};
use crate::{dom::nodes::Node, html::GlobalScope};

/// Whatever opens with no user activation in between is closed by one request.
/// <https://html.spec.whatwg.org/#close-watcher-manager>
#[derive(Default)]
struct Manager {
    groups: RefCell<Vec<Vec<Obj<Node>>>>,
    /// Beyond the one that is always allowed.
    extra_groups: Cell<usize>,
    has_granted_group: Cell<bool>,
    /// <https://html.spec.whatwg.org/#history-action-activation>
    may_cancel: Cell<bool>,
    pressed: RefCell<Option<Obj<Node>>>,
}

pub(super) fn watch(element: &Obj<Node>) {
    unwatch(element);
    let Some(manager) = element.window().map(|window| window.state::<Manager>()) else { return };
    let mut groups = manager.groups.borrow_mut();
    if groups.len() <= manager.extra_groups.get() {
        groups.push(Vec::new());
    }
    groups.last_mut().into_iter().for_each(|group| group.push(element.clone()));
    manager.has_granted_group.set(false);
}

pub(super) fn unwatch(element: &Obj<Node>) {
    let Some(manager) = element.global().states.existing::<Manager>() else { return };
    manager.groups.borrow_mut().retain_mut(|group| {
        group.retain(|other| other != element);
        !group.is_empty()
    });
}

/// <https://html.spec.whatwg.org/#notify-the-close-watcher-manager-about-user-activation>
pub fn note_user_activation(window: &GlobalScope) {
    let manager = window.state::<Manager>();
    manager.extra_groups.update(|count| count + usize::from(!manager.has_granted_group.replace(true)));
    manager.may_cancel.set(true);
}

/// The default action of Escape. <https://html.spec.whatwg.org/#process-close-watchers>
pub fn request_close(window: &GlobalScope) -> Result<()> {
    let manager = window.state::<Manager>();
    let group = manager.groups.borrow().last().cloned().unwrap_or_default();
    for element in group.iter().rev() {
        let is_cancelable =
            manager.groups.borrow().len() <= manager.extra_groups.get() && manager.may_cancel.get();
        if popover::is_showing(element) {
            popover::hide(element, None)?;
        } else if dialog::closed_by(element) != "none"
            && !dialog::request_close(element, None, is_cancelable)?
        {
            manager.may_cancel.set(false);
            break;
        }
    }
    manager.extra_groups.update(|count| count.saturating_sub(1));
    Ok(())
}

/// Comes before `pointerdown` is dispatched.
pub fn note_pointer_down(target: &Obj<Node>) {
    target.global().state::<Manager>().pressed.replace(Some(target.clone()));
}

/// HTML has this before `pointerup`, and Chromium just before `click`.
/// <https://html.spec.whatwg.org/#run-light-dismiss-activities>
pub fn light_dismiss(target: &Obj<Node>) -> Result<()> {
    let manager = target.global().state::<Manager>();
    let Some(pressed) = manager.pressed.take() else { return Ok(()) };
    popover::light_dismiss(&pressed, target)?;
    let topmost =
        manager.groups.borrow().iter().flatten().rfind(|element| !popover::is_showing(element)).cloned();
    let is_outside =
        |dialog: &Obj<Node>| !popover::contains(dialog, &pressed) && !popover::contains(dialog, target);
    match topmost.filter(|dialog| dialog::closed_by(dialog) == "any" && is_outside(dialog)) {
        Some(dialog) => dialog::request_close(&dialog, None, true).map(drop),
        None => Ok(()),
    }
}
