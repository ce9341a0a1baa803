//! Where focus goes as dialogs and popovers open and close.

use std::cell::RefCell;

use dom::local_name;
use engine::{Obj, Result};

use crate::{
    dom::nodes::{Node, find},
    html::focus,
};

/// <https://html.spec.whatwg.org/#previously-focused-element>
#[derive(Default)]
struct PreviouslyFocused(RefCell<Option<Obj<Node>>>);

engine::trace!(PreviouslyFocused { 0: element });

pub fn remember(element: &Obj<Node>) -> Result<()> {
    element.state::<PreviouslyFocused>().0.replace(focus::focused_element());
    Ok(())
}

/// A dialog takes the focus, and a popover only if it asks for it. <https://html.spec.whatwg.org/#dialog-focusing-steps>
pub fn enter(element: &Obj<Node>) -> Result<()> {
    let wants_it = |element: &Obj<Node>| element.has_attribute(&local_name!("autofocus"));
    focus::update_style(element);
    let delegate = find(|tree| focus::focus_delegate(tree, element.id))?.filter(|_| !wants_it(element));
    let control = delegate.as_ref().unwrap_or(element);
    if wants_it(control) || element.is_html(&local_name!("dialog")) { focus::focus(control) } else { Ok(()) }
}

pub fn restore(element: &Obj<Node>, always: bool) -> Result<()> {
    let previous = element.state::<PreviouslyFocused>().0.take();
    previous
        .filter(|_| always || focus::is_within(element.id))
        .map_or(Ok(()), |previous| focus::focus(&previous))
}
