//! The value of an `input` or a `textarea`. <https://html.spec.whatwg.org/#concept-fe-value>

use std::cell::{Cell, RefCell};

use dom::{LocalName, local_name, utf16};
use engine::{Obj, Result};

use super::{InputType, Selection, input::ValueMode, selection, validation::pseudo_classes};
use crate::{
    agent::spend_on_bytes,
    dom::nodes::{Node, with_tree},
    html::elements::numbers::parse_integer,
    ui_events::{Flags, fire_plain},
};

#[derive(Default)]
pub(super) struct Text {
    /// What the control shows, once its value is [dirty](https://html.spec.whatwg.org/#concept-fe-dirty).
    /// After typing, that may be no valid value.
    pub dirty: RefCell<Option<String>>,
    /// The last change was the user's.
    pub is_typed: Cell<bool>,
    /// The value before the user's edit, until `change` is fired for it.
    before_edit: RefCell<Option<String>>,
}

engine::trace!(Text {});

pub fn is_text_control(element: &Node) -> bool {
    element.is_html(&local_name!("textarea"))
        || InputType::of_element(element).is_some_and(InputType::is_text_field)
}

pub(super) fn normalize_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn sanitize(control: &Node, text: &str) -> String {
    spend_on_bytes(text.len());
    with_tree(|tree| match InputType::of(tree, control.id) {
        Some(kind) => kind.sanitize(tree, control.id, text),
        None => normalize_newlines(text),
    })
}

pub(super) fn dirty_text(control: &Node) -> Option<String> {
    control.existing_state::<Text>()?.dirty.borrow().clone()
}

pub fn shown_text(control: &Node) -> String {
    dirty_text(control).unwrap_or_else(|| match InputType::of_element(control) {
        Some(_) => sanitize(control, &control.attribute(&local_name!("value")).unwrap_or_default()),
        None => sanitize(control, &with_tree(|tree| tree.child_text_content(control.id))),
    })
}

/// What the `value` property gives.
pub fn value_of(control: &Node) -> String {
    let kind = InputType::of_element(control);
    let attribute =
        |default: &str| control.attribute(&local_name!("value")).unwrap_or_else(|| default.into());
    match kind.map_or(ValueMode::Value, InputType::mode) {
        ValueMode::Value if kind == Some(InputType::Number) => {
            // Someone on the way to typing 1.5 has typed 1.
            let text = shown_text(control);
            let text = text.strip_prefix('+').unwrap_or(&text);
            sanitize(control, text.strip_suffix('.').unwrap_or(text))
        }
        ValueMode::Value => sanitize(control, &shown_text(control)),
        ValueMode::Default => attribute(""),
        ValueMode::DefaultOn => attribute("on"),
        ValueMode::Filename => String::new(),
    }
}

/// As script sets it; `None` resets it. If the value changes, the caret goes to its end.
pub(super) fn set_value(control: &Obj<Node>, value: Option<&str>) {
    let (state, old) = (control.state::<Text>(), shown_text(control));
    state.dirty.replace(value.map(|value| sanitize(control, value)));
    state.is_typed.set(false);
    if value.is_none() {
        state.before_edit.take();
    }
    pseudo_classes::note_change(control);
    let new = shown_text(control);
    if new != old && is_text_control(control) {
        selection::select_range(control, Selection::caret(utf16::len(&new)), false);
    }
}

pub fn set_text_as_user(control: &Node, text: String) {
    let state = control.state::<Text>();
    let before = state.before_edit.take().unwrap_or_else(|| value_of(control));
    state.dirty.replace(Some(text));
    state.is_typed.set(true);
    state.before_edit.replace(Some(before).filter(|before| *before != value_of(control)));
    pseudo_classes::note_change(control);
}

/// Fires `change` if the user has left the value other than it was.
pub fn commit_edit(control: &Obj<Node>) -> Result<()> {
    let before = control.existing_state::<Text>().and_then(|state| state.before_edit.take());
    if before.is_some_and(|before| before != value_of(control)) {
        pseudo_classes::set_interacted(control, true);
        fire_plain(control, "change", Flags::BUBBLES)?;
    }
    Ok(())
}

/// For a change that is complete at once, such as ticking a box.
pub(super) fn announce_change(control: &Obj<Node>) -> Result<()> {
    pseudo_classes::set_interacted(control, true);
    fire_plain(control, "input", Flags::NOTICE)?;
    fire_plain(control, "change", Flags::BUBBLES).map(drop)
}

/// The `minlength` or `maxlength`.
pub fn length_limit(control: &Node, name: &LocalName) -> Option<usize> {
    parse_integer(&control.attribute(name)?)?.try_into().ok()
}

pub(super) fn copy_value(original: &Obj<Node>, copy: &Obj<Node>) -> Result<()> {
    if let Some(text) = dirty_text(original) {
        copy.state::<Text>().dirty.replace(Some(text));
    }
    Ok(())
}
