//! <https://html.spec.whatwg.org/#the-dialog-element>

use std::cell::{Cell, RefCell};

use dom::{ElementState, local_name};
use engine::{Obj, Opt, Result, Thrown};

use super::{
    close_requests, focusing, popover,
    toggle::{fire_before_toggle, queue_toggle},
};
use crate::{
    dom::{
        events::{EVENT, Event},
        nodes::{
            Node,
            attributes::{self, AttributeChange},
            receiver, with_tree, with_tree_mut,
        },
    },
    html::{
        elements::{
            html_interface,
            reactions::CeReactions,
            reflection::{boolean, keyword},
            steps::Steps,
        },
        rendering::fire_in_next_frame,
    },
};

receiver!(ThisDialog: html "dialog");

#[derive(Default)]
struct Dialog {
    return_value: RefCell<String>,
    /// What `requestClose` was last given, which later close requests use too. Until then Chromium uses "".
    requested_value: RefCell<Option<Option<String>>>,
    is_canceling: Cell<bool>,
}

engine::trace!(Dialog {});

/// A document's modal dialogs, oldest first.
#[derive(Default)]
struct Modals(RefCell<Vec<Obj<Node>>>);

engine::trace!(Modals { 0: dialogs });

pub static STEPS: Steps = Steps {
    inserted: Some(follow_state),
    removed: Some(|dialog, _| follow_state(dialog)),
    attribute_changed: Some(|dialog, change: &AttributeChange| {
        let has_toggled = change.is(&local_name!("open")) && change.old.is_some() != change.new.is_some();
        if has_toggled { follow_state(dialog) } else { Ok(()) }
    }),
    ..Steps::NONE
};

fn follow_state(dialog: &Obj<Node>) -> Result<()> {
    if is_open(dialog) && dialog.is_connected() {
        close_requests::watch(dialog)
    } else {
        close_requests::unwatch(dialog)
    }
    if dialog.is_connected() { Ok(()) } else { set_modal(dialog, false) }
}

pub(super) fn is_open(dialog: &Node) -> bool {
    dialog.has_attribute(&local_name!("open"))
}

fn is_modal(dialog: &Node) -> bool {
    with_tree(|tree| tree.has_state(dialog.id, ElementState::MODAL))
}

fn set_modal(dialog: &Obj<Node>, on: bool) -> Result<()> {
    with_tree_mut(|tree| tree.set_state(dialog.id, ElementState::MODAL, on));
    let document = dialog.document()?;
    let mut modals = document.state::<Modals>().0.borrow_mut();
    modals.retain(|other| other != dialog);
    modals.extend(on.then(|| dialog.clone()));
    Ok(())
}

/// The dialog that makes the rest of the document inert. <https://html.spec.whatwg.org/#blocked-by-a-modal-dialog>
pub fn topmost_modal(document: &Node) -> Option<Obj<Node>> {
    document.existing_state::<Modals>()?.0.borrow().last().cloned()
}

/// <https://html.spec.whatwg.org/#computed-closed-by-state>
pub(super) fn closed_by(dialog: &Node) -> &'static str {
    let stated = dialog
        .attribute(&"closedby".into())
        .and_then(|value| keyword(&["any", "closerequest", "none"], &value));
    stated.unwrap_or(if is_modal(dialog) { "closerequest" } else { "none" })
}

/// <https://html.spec.whatwg.org/#show-a-modal-dialog>
pub(super) fn show(dialog: &Obj<Node>, modal: bool, source: Option<&Obj<Node>>) -> Result<()> {
    let obstacle = || match is_open(dialog) {
        true if modal => Some("The dialog is already open as a non-modal dialog."),
        true => Some("The dialog is already open as a modal dialog."),
        _ if modal && (!dialog.is_connected() || dialog.window().is_none()) => {
            Some("The element is not in a Document.")
        }
        _ => (modal && popover::is_showing(dialog)).then_some("The dialog is already open as a Popover."),
    };
    if is_open(dialog) && is_modal(dialog) == modal {
        return Ok(());
    }
    if let Some(obstacle) = obstacle() {
        return Err(Thrown::dom("InvalidStateError", obstacle));
    }
    if !fire_before_toggle(dialog, true, source)? || obstacle().is_some() {
        return Ok(());
    }
    queue_toggle(dialog, true, source);
    attributes::set(dialog.id, local_name!("open"), "")?;
    set_modal(dialog, modal)?;
    focusing::remember(dialog)?;
    popover::hide_unrelated(dialog, None)?;
    focusing::enter(dialog)
}

/// <https://html.spec.whatwg.org/#close-the-dialog>
pub fn close(dialog: &Obj<Node>, result: Option<String>, source: Option<&Obj<Node>>) -> Result<()> {
    if !is_open(dialog) || !fire_before_toggle(dialog, false, source)? || !is_open(dialog) {
        return Ok(());
    }
    queue_toggle(dialog, false, source);
    attributes::remove(dialog.id, &local_name!("open"))?;
    let was_modal = is_modal(dialog);
    set_modal(dialog, false)?;
    result.map(|result| dialog.state::<Dialog>().return_value.replace(result));
    // HTML queues a task for this. Chromium sends it with the next frame.
    fire_in_next_frame(&dialog.global(), dialog.upcast(), Event::trusted(&EVENT, "close"));
    focusing::restore(dialog, was_modal)
}

/// <https://html.spec.whatwg.org/#dialog-request-close>
pub(super) fn request_close_with(
    dialog: &Obj<Node>,
    result: Option<String>,
    source: Option<&Obj<Node>>,
) -> Result<()> {
    if is_open(dialog) {
        dialog.state::<Dialog>().requested_value.replace(Some(result));
    }
    request_close(dialog, source, true).map(drop)
}

/// Returns false if the page cancelled it. <https://html.spec.whatwg.org/#close-watcher-request-close>
pub(super) fn request_close(
    dialog: &Obj<Node>,
    source: Option<&Obj<Node>>,
    is_cancelable: bool,
) -> Result<bool> {
    let is_canceling = &dialog.state::<Dialog>().is_canceling;
    if !is_open(dialog) || !dialog.is_connected() || is_canceling.replace(true) {
        return Ok(true);
    }
    let event = Event::trusted(&EVENT, "cancel");
    event.cancelable.set(is_cancelable);
    let goes_on = event.fire_at(&dialog.upcast());
    is_canceling.set(false);
    let result = dialog.state::<Dialog>().requested_value.borrow().clone().unwrap_or(Some(String::new()));
    if goes_on? { close(dialog, result, source).map(|()| true) } else { Ok(false) }
}

html_interface!(pub HTML_DIALOG_ELEMENT: "HTMLDialogElement", [boolean("open")], |members| {
    members.attribute(
        "returnValue",
        |this: ThisDialog| this.state::<Dialog>().return_value.borrow().clone(),
        |this: ThisDialog, value: String| drop(this.state::<Dialog>().return_value.replace(value)),
    );
    members.attribute("closedBy", |this: ThisDialog| closed_by(&this), |this: ThisDialog, value: String, _: CeReactions| {
        attributes::set(this.id, "closedby".into(), &value)
    });
    members.method("close", |this: ThisDialog, Opt(result), _: CeReactions| close(&this, result, None));
    members.method("requestClose", |this: ThisDialog, Opt(result), _: CeReactions| request_close_with(&this, result, None));
    members.method("show", |this: ThisDialog, _: CeReactions| show(&this, false, None));
    members.method("showModal", |this: ThisDialog, _: CeReactions| show(&this, true, None));
});
