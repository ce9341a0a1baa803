//! An element that can no longer have the focus loses it. <https://html.spec.whatwg.org/#focus-fixup-rule>
//!
//! HTML makes that a step of the frame. Chromium queues a task whenever it has updated style and finds one.

use std::cell::Cell;

use engine::Obj;
use event_loop::TaskSource;
use protocol::labels;

use super::{blur, focused_element, is_focusable};
use crate::{
    agent::Task,
    dom::nodes::{Node, with_tree},
    html::{editing, rendering, shown},
    layout::{self, Reason},
};

#[derive(Default)]
struct IsQueued(Cell<bool>);

/// Chromium updates style before a frame if it has a caret to place.
pub fn before_frame() {
    if let Some(field) = focused_element().filter(|focused| editing::takes_text(focused)) {
        shown::update(&field, Reason::Outside);
        after_style();
    }
}

pub fn after_frame() {
    let Some(focused) = focused_element() else { return };
    if layout::may_have_sheets() {
        rendering::watch_for_changes();
    }
    shown::update(&focused, Reason::Frame);
    after_style();
}

pub fn after_style() {
    let Some(window) = stranded().map(|focused| focused.global()) else { return };
    let is_queued = window.state::<IsQueued>();
    if is_queued.0.replace(true) {
        return;
    }
    let fix_up = move || {
        focused_element().inspect(|focused| shown::update(focused, Reason::Frame));
        is_queued.0.set(false);
        stranded().map_or(Ok(()), |focused| blur(&focused))
    };
    Task::new(&window, labels::FOCUS_FIXUP, fix_up).queue(TaskSource::DomManipulation);
}

fn stranded() -> Option<Obj<Node>> {
    focused_element().filter(|focused| !with_tree(|tree| is_focusable(tree, focused.id)))
}
