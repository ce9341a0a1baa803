//! <https://html.spec.whatwg.org/#textFieldSelection>

use std::cell::Cell;

use dom::utf16;
use engine::{Interface, IntoJs, Members, Obj, Opt, Result, Thrown, Value, enumeration};
use event_loop::TaskSource;

use super::{InputType, is_text_control, shown_text, text_control::set_value};
use crate::{
    agent::Task,
    dom::nodes::{Node, OrThrow},
    html::{elements::reflection::Unchecked, focus, rendering},
    ui_events::{Flags, fire_plain},
};

// Chromium on Linux has no "none".
enumeration!(
    #[derive(Default)]
    pub enum Direction {
        #[default]
        Forward = "forward",
        Backward = "backward",
    }
);
enumeration!(
    enum SelectionMode {
        Select = "select",
        Start = "start",
        End = "end",
        Preserve = "preserve",
    }
);

/// In UTF-16 code units.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    pub start: usize,
    pub end: usize,
    pub direction: Direction,
}

impl Selection {
    pub fn caret(at: usize) -> Self {
        Self { start: at, end: at, direction: Direction::Forward }
    }

    fn within(self, control: &Node) -> Self {
        let end = self.end.min(utf16::len(&shown_text(control)));
        Self { start: self.start.min(end), end, ..self }
    }
}

#[derive(Default)]
struct State {
    selection: Cell<Selection>,
    /// <https://w3c.github.io/selection-api/#dfn-has-scheduled-selectionchange-event>
    has_scheduled_event: Cell<bool>,
}

engine::trace!(State {});

pub fn selection(control: &Node) -> Selection {
    control.state::<State>().selection.get().within(control)
}

/// Queues `selectionchange`, unless one is on its way.
pub fn announce_selection(control: &Obj<Node>) {
    if control.is_connected() && !control.state::<State>().has_scheduled_event.replace(true) {
        let target = control.clone();
        let fire = move || {
            target.state::<State>().has_scheduled_event.set(false);
            fire_plain(&target, "selectionchange", Flags::BUBBLES).map(drop)
        };
        // HTML names the user interaction source, but Chromium gives this task no priority.
        Task::new(&control.global(), "selectionchange", fire).queue(TaskSource::DomManipulation);
    }
}

/// Chromium fires `select` in the next frame. <https://html.spec.whatwg.org/#set-the-selection-range>
pub fn select_range(control: &Obj<Node>, wanted: Selection, fires_select: bool) {
    let new = wanted.within(control);
    if control.state::<State>().selection.replace(new) == new {
        return;
    }
    announce_selection(control);
    if fires_select {
        let target = control.clone();
        rendering::at_next_frame(&control.global(), rendering::Stage::Events, move || {
            fire_plain(&target, "select", Flags::BUBBLES).map(drop)
        });
    }
}

pub fn select_all(control: &Obj<Node>) {
    select_range(control, Selection { end: usize::MAX, ..Selection::default() }, true);
}

fn exposing_selection(control: Obj<Node>) -> Result<Obj<Node>> {
    let Some(kind) = InputType::of_element(&control).filter(|kind| !kind.exposes_selection()) else {
        return Ok(control);
    };
    let message = format!("The input element's type ('{}') does not support selection.", kind.as_str());
    Err(Thrown::dom("InvalidStateError", message))
}

fn direction_from(name: Option<String>) -> Direction {
    name.as_deref().and_then(Direction::parse).unwrap_or_default()
}

/// <https://html.spec.whatwg.org/#dom-textarea/input-setrangetext>
fn set_range_text(
    control: &Obj<Node>,
    text: &str,
    range: Option<(u32, u32)>,
    mode: SelectionMode,
) -> Result<()> {
    let (old, mut value) = (selection(control), shown_text(control));
    let (start, end) = range.map_or((old.start, old.end), |(start, end)| (start as usize, end as usize));
    if start > end {
        let message =
            format!("The provided start value ({start}) is larger than the provided end value ({end}).");
        return Err(Thrown::dom("IndexSizeError", message));
    }
    let Selection { start, end, .. } = Selection { start, end, ..old }.within(control);
    utf16::replace(&mut value, start, end - start, text).or_throw()?;
    set_value(control, Some(&value));
    let new_end = start + utf16::len(text);
    let follow = |at: usize, if_inside| {
        if at > end {
            at - end + new_end
        } else if at > start {
            if_inside
        } else {
            at
        }
    };
    let (start, end) = match mode {
        SelectionMode::Select => (start, new_end),
        SelectionMode::Start => (start, start),
        SelectionMode::End => (new_end, new_end),
        SelectionMode::Preserve => (follow(old.start, start), follow(old.end, new_end)),
    };
    select_range(control, Selection { start, end, ..Selection::default() }, true);
    Ok(())
}

type Getter = fn(Selection) -> Result<Value>;
type Setter = fn(Selection, &Value) -> Result<Selection>;

const PARTS: [(&str, Getter, Setter); 3] = [
    (
        "selectionStart",
        |it| it.start.into_js(),
        |it, start| {
            start.to::<u32>().map(|start| Selection {
                start: start as usize,
                end: it.end.max(start as usize),
                ..it
            })
        },
    ),
    (
        "selectionEnd",
        |it| it.end.into_js(),
        |it, end| end.to::<u32>().map(|end| Selection { end: end as usize, ..it }),
    ),
    (
        "selectionDirection",
        |it| it.direction.into_js(),
        |it, name| Ok(Selection { direction: direction_from(name.to()?), ..it }),
    ),
];

pub fn define(members: &mut Members, interface: &'static Interface) {
    let receive = move |this: Unchecked| exposing_selection(this.check(interface)?);
    for (name, get, set) in PARTS {
        members.attribute(
            name,
            move |this: Unchecked| {
                exposing_selection(this.check(interface)?).map_or(Ok(Value::NULL), |it| get(selection(&it)))
            },
            move |this: Unchecked, value: Value| {
                receive(this).and_then(|control| {
                    select_range(&control, set(selection(&control), &value)?, true);
                    Ok(())
                })
            },
        );
    }
    members.method("select", move |this: Unchecked| {
        let control = this.check(interface)?;
        if is_text_control(&control) {
            select_all(&control);
        }
        // Only Chromium does this.
        focus::focus(&control)
    });
    members.method("setSelectionRange", move |this: Unchecked, start: u32, end: u32, Opt(direction)| {
        let wanted =
            Selection { start: start as usize, end: end as usize, direction: direction_from(direction) };
        receive(this).map(|control| select_range(&control, wanted, true))
    });
    members.method(
        "setRangeText",
        move |this: Unchecked, text: String, Opt::<u32>(start), Opt(end), Opt(mode)| {
            set_range_text(&receive(this)?, &text, start.zip(end), mode.unwrap_or(SelectionMode::Preserve))
        },
    );
}
