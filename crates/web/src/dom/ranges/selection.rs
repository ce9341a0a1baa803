//! The selection as script sets it. Nothing that a user does moves it. <https://w3c.github.io/selection-api/>

use std::{
    cell::{Cell, RefCell},
    cmp::Ordering,
};

use dom::DomError;
use engine::{Call, Members, Obj, Opt, Param, Result, This, Value, interface, native};
use event_loop::TaskSource;

use super::{Point, Range, contents};
use crate::{
    agent::Task,
    dom::{
        events,
        nodes::{Node, OrThrow, document_of, with_tree},
    },
    html::{GlobalScope, elements::reactions::CeReactions},
};

pub(super) struct Selection {
    document: Obj<Node>,
    range: RefCell<Option<Obj<Range>>>,
    is_backward: Cell<bool>,
    has_scheduled_event: Cell<bool>,
}

native!(Selection: SELECTION, trace { document, range });

type Receiver = This<Selection>;

impl Selection {
    fn range(&self) -> Option<Obj<Range>> {
        self.range.borrow().clone()
    }

    fn required_range(&self) -> Result<Obj<Range>> {
        self.range().ok_or(DomError::InvalidState("There is no selection.")).or_throw()
    }

    fn point(&self, is_focus: bool) -> Option<Point> {
        self.range().map(|range| {
            if is_focus == self.is_backward.get() { range.bounds.start() } else { range.bounds.end() }
        })
    }

    fn is_collapsed(&self) -> bool {
        self.range().is_none_or(|range| range.bounds.is_collapsed())
    }

    fn covers(&self, point: &Point) -> bool {
        with_tree(|tree| tree.shadow_including_root(point.node.id)) == self.document.id
    }
}

/// <https://w3c.github.io/selection-api/#scheduling-selectionhange-event>
fn set_range(selection: &Obj<Selection>, range: Option<Obj<Range>>, is_backward: bool) {
    let ends = |selection: &Selection| [false, true].map(|is_focus| selection.point(is_focus));
    let old = ends(selection);
    selection.range.replace(range);
    selection.is_backward.set(is_backward);
    if old != ends(selection) && !selection.has_scheduled_event.replace(true) {
        let (global, selection) = (selection.document.global(), selection.clone());
        let fire = move || {
            selection.has_scheduled_event.set(false);
            events::fire(&selection.document.upcast(), "selectionchange")
        };
        Task::new(&global, "selectionchange", fire).queue(TaskSource::DomManipulation);
    }
}

fn select(selection: &Obj<Selection>, anchor: Point, focus: Point) -> Result<()> {
    if selection.covers(&anchor) && selection.covers(&focus) {
        let order = anchor.compare(&focus);
        let (start, end) = match order {
            None => (focus.clone(), focus),
            Some(Ordering::Greater) => (focus, anchor),
            Some(_) => (anchor, focus),
        };
        set_range(selection, Some(Range::create(start, end)?), order == Some(Ordering::Greater));
    }
    Ok(())
}

fn contains_node(this: Receiver, node: Obj<Node>, Opt(partly): Opt<bool>) -> bool {
    let (first, last) = (Point::at(&node, 0), Point::end_of(&node));
    let (low, high) = if partly == Some(true) { (last, first) } else { (first, last) };
    this.range().is_some_and(|range| {
        range.bounds.start().compare(&low).is_some_and(Ordering::is_le)
            && high.compare(&range.bounds.end()).is_some_and(Ordering::is_le)
    })
}

/// The window of a window or a document.
struct ItsWindow(Option<Obj<GlobalScope>>);

impl Param for ItsWindow {
    fn take(call: &Call, taken: &mut usize) -> Result<Self> {
        Ok(Self(match call.this.downcast_ref::<Node>() {
            Some(node) => node.window(),
            None => Some(This::take(call, taken)?.0),
        }))
    }
}

pub fn define_get_selection(members: &mut Members) {
    members.method("getSelection", |ItsWindow(window)| {
        let Some(document) = window.map(|window| document_of(&window)).transpose()? else {
            return Ok(Value::NULL);
        };
        document.same_object("selection", || {
            let (range, is_backward, has_scheduled_event) = Default::default();
            Obj::new(Selection { document: document.clone(), range, is_backward, has_scheduled_event })
        })
    });
}

interface!(pub(super) SELECTION: "Selection", |members| {
    for (node, offset, is_focus) in [
        ("anchorNode", "anchorOffset", false),
        ("baseNode", "baseOffset", false),
        ("focusNode", "focusOffset", true),
        ("extentNode", "extentOffset", true),
    ] {
        members.getter(node, move |this: Receiver| this.point(is_focus).map(|point| point.node));
        members.getter(offset, move |this: Receiver| this.point(is_focus).map_or(0, |point| point.offset));
    }
    members.getter("isCollapsed", |this: Receiver| this.is_collapsed());
    members.getter("rangeCount", |this: Receiver| u32::from(this.range().is_some()));
    members.getter("type", |this: Receiver| this.range().map_or("None", |_| if this.is_collapsed() { "Caret" } else { "Range" }));
    members.getter("direction", |this: Receiver| match (this.is_collapsed(), this.is_backward.get()) {
        (true, _) => "none",
        (false, true) => "backward",
        (false, false) => "forward",
    });
    members.method("getRangeAt", |this: Receiver, index: u32| {
        this.range().filter(|_| index == 0).ok_or(DomError::IndexSize("There is no range at that index.")).or_throw()
    });
    members.method("addRange", |this: Receiver, range: Obj<Range>| {
        if this.range().is_none() && this.covers(&range.bounds.start()) {
            set_range(&this, Some(range), false);
        }
    });
    members.method("removeRange", |this: Receiver, range: Obj<Range>| {
        let ours = this.range().filter(|ours| *ours == range).ok_or(DomError::NotFound("The range is not selected."));
        ours.or_throw().map(|_| set_range(&this, None, false))
    });
    for name in ["removeAllRanges", "empty"] {
        members.method(name, |this: Receiver| set_range(&this, None, false));
    }
    for name in ["collapse", "setPosition"] {
        members.method(name, |this: Receiver, node: Option<Obj<Node>>, Opt(offset)| {
            let Some(node) = node else {
                set_range(&this, None, false);
                return Ok(());
            };
            Point::checked(node, offset.unwrap_or(0)).and_then(|point| select(&this, point.clone(), point))
        });
    }
    for (name, to_end) in [("collapseToStart", false), ("collapseToEnd", true)] {
        members.method(name, move |this: Receiver| {
            let range = this.required_range()?;
            let point = if to_end { range.bounds.end() } else { range.bounds.start() };
            select(&this, point.clone(), point)
        });
    }
    members.method("extend", |this: Receiver, node: Obj<Node>, Opt(offset)| {
        this.required_range()?;
        let focus = Point::checked(node, offset.unwrap_or(0))?;
        select(&this, this.point(false).unwrap_or_else(|| focus.clone()), focus)
    });
    members.method("setBaseAndExtent", |this: Receiver, anchor, anchor_offset, focus, focus_offset| {
        select(&this, Point::checked(anchor, anchor_offset)?, Point::checked(focus, focus_offset)?)
    });
    members.method("selectAllChildren", |this: Receiver, node: Obj<Node>| {
        let end = Point::at(&node, with_tree(|tree| tree.children(node.id).count()));
        select(&this, Point::checked(node, 0)?, end)
    });
    members.method("deleteFromDocument", |this: Receiver, _: CeReactions| this.range().map_or(Ok(()), |range| contents::delete(&range)));
    members.method("containsNode", contains_node);
    members.method("toString", |this: Receiver| this.range().map(|range| contents::text(&range)).unwrap_or_default());
});
