//! <https://drafts.csswg.org/cssom-view/#scroll-a-target-into-view>

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use dom::NodeId;
use engine::{Dictionary, Members, Obj, Opt, Result, Value, enumeration};
use render::{Affine, Insets, Mirror, Rect, Vec2};

use super::{
    bounding_rect,
    scrolling::{Completion, ScrollBehavior, perform_scroll, scroll_in_silence},
    viewport,
};
use crate::{
    dom::nodes::{Node, ThisElement, existing_wrapper, with_tree, wrap},
    html::GlobalScope,
    layout::{Reason, with_layout},
    ui_events::flat_ancestors,
    webidl::Rejecting,
};

enumeration!(
    enum ScrollLogicalPosition {
        Start = "start",
        Center = "center",
        End = "end",
        Nearest = "nearest",
    }
);
enumeration!(
    enum ScrollIntoViewContainer {
        All = "all",
        Nearest = "nearest",
    }
);

/// Where a target is brought to, along one axis.
#[derive(Clone, Copy, PartialEq)]
pub enum Alignment {
    Start,
    Center,
    End,
    Nearest,
    /// To the centre if it is out of sight, and else to the nearest edge.
    IfNeeded,
    /// To the centre if it is out of sight.
    IfHidden,
}

impl Alignment {
    /// How far to scroll.
    fn distance(self, (start, end): (f64, f64), (low, high): (f64, f64)) -> f64 {
        let is_hidden = (end <= low || high <= start) && !(low <= start && end <= high);
        match self {
            Self::Start => start - low,
            Self::End => end - high,
            Self::Center => (start + end - low - high) / 2.0,
            Self::IfNeeded | Self::IfHidden if is_hidden => Self::Center.distance((start, end), (low, high)),
            Self::IfHidden => 0.0,
            _ if (low <= start) == (end <= high) => 0.0,
            _ if (start - low).abs() < (end - high).abs() => start - low,
            _ => end - high,
        }
    }
}

impl From<ScrollLogicalPosition> for Alignment {
    fn from(position: ScrollLogicalPosition) -> Self {
        [Self::Start, Self::Center, Self::End, Self::Nearest][position as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Reveal {
    pub inline: Alignment,
    pub block: Alignment,
    behavior: ScrollBehavior,
    /// Only the nearest scroll container moves.
    stops_at_nearest: bool,
}

/// `scroll-margin` or `scroll-padding`. Stylo keeps these as they were written, so only plain lengths count.
fn sides(mirror: &Mirror, element: NodeId, property: &str, of: Rect) -> Insets {
    let pixels = |text: &str, whole: f64| {
        let number = |unit| text.trim().strip_suffix(unit)?.parse::<f64>().ok();
        let font_size =
            |element| mirror.value_of(element, "font-size").strip_suffix("px")?.parse::<f64>().ok();
        let root = with_tree(|tree| tree.first_element_child(mirror.document()));
        (number("px").or_else(|| Some(number("%")? * whole / 100.0)))
            .or_else(|| Some(number("rem")? * font_size(root?)?))
            .or_else(|| Some(number("em")? * font_size(element)?))
            .filter(|&pixels| pixels != 0.0 && pixels.is_finite())
    };
    let shorthand = mirror.value_of(element, property);
    let listed: Vec<_> = shorthand.split_ascii_whitespace().collect();
    let [top, right, bottom, left] =
        [("top", 0), ("right", 1), ("bottom", 2), ("left", 3)].map(|(side, index)| {
            let whole = if index % 2 == 0 { of.height() } else { of.width() };
            let from_shorthand = listed.get(index).or(listed.get(index % 2)).or(listed.first());
            let own = pixels(&mirror.value_of(element, &format!("{property}-{side}")), whole);
            own.or_else(|| pixels(from_shorthand?, whole)).unwrap_or(0.0)
        });
    Insets::new(left, top, right, bottom)
}

/// A window is spared its first layout for as long as nobody could tell that it has scrolled.
#[derive(Default)]
struct PutOff {
    has_layout: Cell<bool>,
    reveal: RefCell<Option<(Obj<Node>, Reveal)>>,
}

pub(super) fn is_put_off(window: &GlobalScope) -> bool {
    window.states.existing::<PutOff>().is_some_and(|put_off| put_off.reveal.borrow().is_some())
}

/// The scrolls that have been put off, as they would be in a mirror that is laid out and unscrolled.
pub fn put_off_scrolls(window: &GlobalScope, mirror: &Mirror) -> Vec<(NodeId, Vec2)> {
    let mut moves = Vec::new();
    if let Some((element, reveal)) =
        window.states.existing::<PutOff>().and_then(|put_off| put_off.reveal.borrow().clone())
    {
        reveal.plan_for(mirror, element.id, &mut moves);
    }
    moves
}

/// The window has been laid out.
pub fn catch_up(window: &GlobalScope) {
    let put_off = window.state::<PutOff>();
    put_off.has_layout.set(true);
    if let Some((element, reveal)) = put_off.reveal.take() {
        reveal
            .plan(&element, Reason::Outside)
            .iter()
            .for_each(|(scroller, offset)| scroll_in_silence(scroller, *offset));
    }
}

/// Whether anything listens for the scrolls that would bring an element into view. Frameworks capture every event at
/// their root, which does not count.
pub fn has_scroll_audience(element: &Node) -> bool {
    let ancestors = with_tree(|tree| flat_ancestors(tree, element.id));
    let listens = |name| {
        let hears = |node: Obj<Node>| {
            node.target.has_listener(name)
                && (node.node_type == 9 || !node.target.has_capturing_listener(name))
        };
        element.global().target.has_listener(name)
            || ancestors.iter().copied().filter_map(existing_wrapper).any(hears)
    };
    listens("scroll") || listens("scrollend")
}

impl Reveal {
    pub const FOCUS: Self = Self::new(Alignment::IfHidden, Alignment::IfNeeded);
    pub const FRAGMENT: Self = Self::new(Alignment::IfNeeded, Alignment::Start);

    pub const fn new(inline: Alignment, block: Alignment) -> Self {
        Self { inline, block, behavior: ScrollBehavior::Auto, stops_at_nearest: false }
    }

    /// Adds the scrolls within one document, and returns where the rectangle then is in its viewport.
    fn plan_within(
        self,
        mirror: &Mirror,
        element: NodeId,
        mut rect: Rect,
        moves: &mut Vec<(NodeId, Vec2)>,
    ) -> Option<Rect> {
        let blocks: Vec<_> =
            std::iter::successors(Some(element), |&inner| mirror.containing_block(inner)).collect();
        let is_fixed = blocks
            .last()
            .is_some_and(|&outermost| mirror.position(outermost) == Some(render::Position::Fixed));
        let scrollers = blocks[1..].iter().copied().chain((!is_fixed).then(|| mirror.document()));
        for scroller in scrollers.filter(|&block| mirror.is_scroll_container(block)) {
            let (port, to_viewport, styled) = match mirror.boxes(scroller) {
                Some(boxes) => (boxes.padding, boxes.to_viewport, scroller),
                None => (
                    mirror.scrollport(scroller)?.to_rect(),
                    Affine::IDENTITY,
                    with_tree(|tree| tree.first_element_child(scroller))?,
                ),
            };
            let (view, inside) = (
                port - sides(mirror, styled, "scroll-padding", port),
                to_viewport.inverse().transform_rect_bbox(rect),
            );
            let distance = Vec2::new(
                self.inline.distance((inside.x0, inside.x1), (view.x0, view.x1)),
                self.block.distance((inside.y0, inside.y1), (view.y0, view.y1)),
            );
            let from = mirror.scroll_offset(scroller);
            let to = mirror.clamp_scroll_offset(
                scroller,
                from + Some(distance.round()).filter(|distance| distance.is_finite())?,
            );
            moves.push((scroller, to));
            let moved = inside - (to - from);
            rect = to_viewport.transform_rect_bbox(if moved.overlaps(port) {
                moved.intersect(port)
            } else {
                moved
            });
            if self.stops_at_nearest {
                return None;
            }
        }
        Some(rect)
    }

    fn plan_for(self, mirror: &Mirror, element: NodeId, moves: &mut Vec<(NodeId, Vec2)>) -> Option<Rect> {
        let own = bounding_rect(mirror, element)?;
        self.plan_within(mirror, element, own + sides(mirror, element, "scroll-margin", own), moves)
    }

    /// Where each scroller around the element has to go, innermost first.
    pub fn plan(self, element: &Obj<Node>, reason: Reason) -> Vec<(Obj<Node>, Vec2)> {
        let (mut moves, mut holder) = (Vec::new(), element.clone());
        let mut rect = with_layout(element, reason, |mirror| self.plan_for(mirror, element.id, &mut moves));
        while let Some(Some(inner)) = rect
            && let Some(iframe) = viewport::container_of(&holder.global())
        {
            rect = with_layout(&iframe, reason, |mirror| {
                self.plan_within(
                    mirror,
                    iframe.id,
                    viewport::to_parent(mirror, &iframe)?.transform_rect_bbox(inner),
                    &mut moves,
                )
            });
            holder = iframe;
        }
        moves.into_iter().filter_map(|(scroller, offset)| Some((wrap(scroller).ok()?, offset))).collect()
    }

    /// For the browser's own scrolls, which the page did not ask to be laid out for.
    pub fn perform_lazily(self, element: &Obj<Node>, api: &'static str) {
        let Some(put_off) = element.window().map(|window| window.state::<PutOff>()) else { return };
        if put_off.has_layout.get() || has_scroll_audience(element) {
            self.perform(element, api, None);
        } else {
            put_off.reveal.replace(Some((element.clone(), self)));
        }
    }

    fn perform(self, element: &Obj<Node>, api: &'static str, completion: Option<&Rc<Completion>>) {
        for (scroller, offset) in self.plan(element, Reason::Forced(api)) {
            perform_scroll(&scroller, offset, self.behavior, completion);
        }
    }

    fn read(argument: Option<Value>) -> Result<Self> {
        let Some(options) = argument.as_ref().filter(|value| value.is_object() || value.is_null()) else {
            let to_top = argument.is_none_or(|flag| flag.is_truthy());
            return Ok(Self::new(Alignment::Nearest, if to_top { Alignment::Start } else { Alignment::End }));
        };
        let options = Dictionary::new(options)?;
        Ok(Self {
            behavior: options.get_or_default("behavior")?,
            block: options.get("block")?.unwrap_or(ScrollLogicalPosition::Start).into(),
            stops_at_nearest: options.get("container")? == Some(ScrollIntoViewContainer::Nearest),
            inline: options.get("inline")?.unwrap_or(ScrollLogicalPosition::Nearest).into(),
        })
    }
}

pub(super) fn extend_element(members: &mut Members) {
    members.method(
        "scrollIntoView",
        Rejecting(|this: ThisElement, Opt(argument)| {
            let reveal = Reveal::read(argument)?;
            Completion::after(|completion| {
                reveal.perform(&this, "scrollIntoView", Some(completion));
                Ok(())
            })
        }),
    );
    members.method("scrollIntoViewIfNeeded", |this: ThisElement, Opt(centres): Opt<bool>| {
        let alignment = if centres == Some(false) { Alignment::Nearest } else { Alignment::IfNeeded };
        Reveal::new(alignment, alignment).perform(&this, "scrollIntoViewIfNeeded", None);
    });
}
