//! Moving a scroll container, and telling the page. <https://drafts.csswg.org/cssom-view/#scrolling>

use std::{cell::RefCell, rc::Rc, time::Duration};

use dom::NodeId;
use engine::{Deferred, IntoJs, Obj, Result, Value, enumeration};
use event_loop::{TaskSource, Time, last_vsync};
use indexmap::IndexMap;
use kurbo::{CubicBez, ParamCurve, common::solve_cubic};
use protocol::trace::{FrameStep, Mark};
use render::{Mirror, Vec2};
use rustc_hash::FxBuildHasher;

use crate::{
    agent::{Origin, Task, agent, spend},
    dom::{
        events::{EVENT, Event},
        nodes::{Node, with_tree},
    },
    html::{GlobalScope, rendering},
    layout::{Reason, with_existing, with_layout},
    recorder,
};

const SCROLL_COST: Duration = Duration::from_micros(5);
const LONGEST_GLIDE: Duration = Duration::from_millis(1500);

enumeration!(
    #[derive(Default)]
    pub enum ScrollBehavior {
        #[default]
        Auto = "auto",
        Instant = "instant",
        Smooth = "smooth",
    }
);

/// The promise of a scrolling method. It is resolved in a task, once all the scrolls that share it have ended.
pub struct Completion {
    deferred: Deferred,
    window: Obj<GlobalScope>,
    origin: Origin,
    was_interrupted: std::cell::Cell<bool>,
}

impl Completion {
    /// Returns the promise.
    pub(super) fn after(scroll: impl FnOnce(&Rc<Self>) -> Result<()>) -> Result<Value> {
        let (promise, deferred) = Deferred::promise()?;
        let (window, origin) = (GlobalScope::current(), Origin::here());
        let completion = Rc::new(Self { deferred, window, origin, was_interrupted: false.into() });
        scroll(&completion)?;
        completion.release(false);
        Ok(promise)
    }

    fn release(self: Rc<Self>, was_interrupted: bool) {
        self.was_interrupted.update(|earlier| earlier || was_interrupted);
        let Some(Self { deferred, window, origin, was_interrupted }) = Rc::into_inner(self) else { return };
        let settle = move || {
            deferred.settle(Value::from_entries([("interrupted", was_interrupted.get().into_js())]));
            Ok(())
        };
        Task::new(&window, "scroll promise", settle).asked_for_at(&origin).queue(TaskSource::DomManipulation);
    }
}

/// A smooth scroll.
struct Glide {
    scroller: Obj<Node>,
    from: Vec2,
    to: Vec2,
    /// The time of its first frame.
    start: Option<Time>,
    completion: Option<Rc<Completion>>,
}

impl Glide {
    /// With Chromium's duration and curve. `None` once it is over.
    fn offset_at(&mut self, now: Time) -> Option<Vec2> {
        let way = self.to - self.from;
        let seconds = (way.x.abs().max(way.y.abs()).sqrt() / 60.0).min(LONGEST_GLIDE.as_secs_f64());
        let progress = Some((now - *self.start.get_or_insert(now)).as_secs_f64() / seconds)
            .filter(|&part| part < 1.0)?;
        let curve = CubicBez::new((0.0, 0.0), (0.4, 0.0), (0.0, 1.0), (1.0, 1.0));
        let (a, b) = (3.0 * curve.p1.x, 3.0 * curve.p2.x);
        let parameter = *solve_cubic(-progress, a, b - 2.0 * a, 1.0 + a - b).first()?;
        Some(self.from + way * curve.eval(parameter).y)
    }

    fn end(self, was_interrupted: bool) {
        self.completion.into_iter().for_each(|completion| completion.release(was_interrupted));
    }
}

type InOrder<K, V> = RefCell<IndexMap<K, V, FxBuildHasher>>;

#[derive(Default)]
struct Scrolls {
    /// By target and type, each with its cause. <https://drafts.csswg.org/cssom-view/#document-pending-scroll-events>
    events: InOrder<(NodeId, &'static str), (Obj<Node>, Mark)>,
    /// Those that are away from their start, and so can be pulled back by a layout.
    offsets: InOrder<NodeId, (Obj<Node>, Vec2)>,
    glides: InOrder<NodeId, Glide>,
}

impl Scrolls {
    fn queue(&self, scroller: &Obj<Node>, event_type: &'static str, cause: Mark) {
        self.events
            .borrow_mut()
            .entry((scroller.id, event_type))
            .or_insert_with(|| (scroller.clone(), cause));
    }

    /// Returns whether it moved. Layout must be up to date.
    fn set_offset(&self, scroller: &Obj<Node>, offset: Vec2) -> bool {
        let moved = with_existing(scroller, |mirror| {
            mirror.set_scroll_offset(scroller.id, offset.round()).then(|| mirror.scroll_offset(scroller.id))
        });
        let Some(offset) = moved.flatten() else { return false };
        self.offsets.borrow_mut().insert(scroller.id, (scroller.clone(), offset));
        recorder::touch(("scroll", scroller.id));
        rendering::page_has_scrolled();
        true
    }

    /// Queues events for the scrollers whose content has shrunk under them, and returns whether there are any.
    fn notice_clamping(&self) -> bool {
        let mut has_noticed = false;
        self.offsets.borrow_mut().retain(|&id, (scroller, known)| {
            let look = |mirror: &mut Mirror| {
                (mirror.scrollport(id).is_some())
                    .then(|| (mirror.scroll_offset(id), mirror.clamp_scroll_offset(id, *known)))
            };
            if let Some((actual, clamped)) = with_existing(scroller, look).flatten() {
                // One that was taken out and put back starts afresh, in silence.
                if std::mem::replace(known, actual) != actual && actual == clamped {
                    ["scroll", "scrollend"]
                        .into_iter()
                        .for_each(|name| self.queue(scroller, name, Mark::default()));
                    has_noticed = true;
                }
            }
            *known != Vec2::ZERO && scroller.is_connected()
        });
        has_noticed
    }
}

/// Whether all of a window's scrollers are at their start and staying there, which takes no layout to know.
pub(super) fn is_unscrolled(window: &GlobalScope) -> bool {
    let is_still =
        |scrolls: Rc<Scrolls>| scrolls.offsets.borrow().is_empty() && scrolls.glides.borrow().is_empty();
    window.states.existing::<Scrolls>().is_none_or(is_still) && !super::into_view::is_put_off(window)
}

/// Of the viewport.
pub fn position_of(window: &GlobalScope, reason: Reason) -> Vec2 {
    let document = window.document.borrow().clone().filter(|_| !is_unscrolled(window));
    document
        .and_then(|document| with_layout(&document, reason, |mirror| mirror.scroll_offset(document.id)))
        .unwrap_or_default()
}

/// The same without laying out.
pub fn last_position_of(window: &GlobalScope) -> Vec2 {
    let document = window.document.borrow().clone();
    document
        .and_then(|document| with_existing(&document, |mirror| mirror.scroll_offset(document.id)))
        .unwrap_or_default()
}

/// For a scroll whose moment has passed, and that nobody was listening for.
pub(super) fn scroll_in_silence(scroller: &Obj<Node>, offset: Vec2) {
    scroller.global().state::<Scrolls>().set_offset(scroller, offset);
}

/// Layout must be up to date. <https://drafts.csswg.org/cssom-view/#perform-a-scroll>
pub fn perform_scroll(
    scroller: &Obj<Node>,
    to: Vec2,
    behavior: ScrollBehavior,
    completion: Option<&Rc<Completion>>,
) {
    let plan = with_existing(scroller, |mirror| {
        let styled = with_tree(|tree| {
            tree.document(scroller.id).map_or(Some(scroller.id), |_| tree.first_element_child(scroller.id))
        });
        let is_smooth = match behavior {
            ScrollBehavior::Auto => {
                styled.is_some_and(|styled| mirror.value_of(styled, "scroll-behavior") == "smooth")
            }
            _ => behavior == ScrollBehavior::Smooth,
        };
        (mirror.scroll_offset(scroller.id), mirror.clamp_scroll_offset(scroller.id, to.round()), is_smooth)
    });
    let Some((from, to, is_smooth)) = plan else { return };
    spend(SCROLL_COST);
    let scrolls = scroller.global().state::<Scrolls>();
    let interrupted = scrolls.glides.borrow_mut().shift_remove(&scroller.id);
    interrupted.into_iter().for_each(|glide| glide.end(true));
    if is_smooth && from != to {
        let glide =
            Glide { scroller: scroller.clone(), from, to, start: None, completion: completion.cloned() };
        scrolls.glides.borrow_mut().insert(scroller.id, glide);
        rendering::request_frame();
    } else if scrolls.set_offset(scroller, to) {
        let cause = rendering::mark();
        ["scroll", "scrollend"].into_iter().for_each(|name| scrolls.queue(scroller, name, cause));
        rendering::request_frame();
    }
}

/// Scrolls the viewport, and lays out only if that can move it.
pub fn scroll_viewport_to(window: &GlobalScope, to: Vec2, reason: Reason) {
    let document = window.document.borrow().clone().filter(|_| to != Vec2::ZERO || !is_unscrolled(window));
    if let Some(document) = document.filter(|document| with_layout(document, reason, |_| ()).is_some()) {
        perform_scroll(&document, to, ScrollBehavior::Auto, None);
    }
}

/// The start of a frame.
pub fn advance_smooth_scrolls(window: &GlobalScope) {
    let Some(scrolls) = window.states.existing::<Scrolls>() else { return };
    for (id, mut glide) in scrolls.glides.take() {
        let offset = glide.offset_at(last_vsync(agent().now())).filter(|_| glide.scroller.is_connected());
        if scrolls.set_offset(&glide.scroller, offset.unwrap_or(glide.to)) {
            scrolls.queue(&glide.scroller, "scroll", Mark::default());
        }
        if offset.is_some() {
            scrolls.glides.borrow_mut().insert(id, glide);
            rendering::request_frame();
        } else {
            scrolls.queue(&glide.scroller, "scrollend", Mark::default());
            glide.end(false);
        }
    }
}

/// <https://drafts.csswg.org/cssom-view/#document-run-the-scroll-steps>
/// Returns whether there were any events.
pub fn run_scroll_steps(window: &GlobalScope) -> Result<bool> {
    let Some(scrolls) = window.states.existing::<Scrolls>() else { return Ok(false) };
    scrolls.notice_clamping();
    let _entered = window.realm.enter();
    let events = scrolls.events.take();
    let had_events = !events.is_empty();
    for ((id, event_type), (target, cause)) in events {
        let event = Event::trusted(&EVENT, event_type);
        event.bubbles.set(with_tree(|tree| tree.document(id).is_some()));
        recorder::in_frame_step(FrameStep::Scroll, cause, || event.fire_at(&target.upcast()))?;
        rendering::end_turn();
    }
    Ok(had_events)
}

/// The frame's layout may pull a scroller back, which the next frame tells of.
pub fn check_after_layout(window: &GlobalScope) {
    let Some(scrolls) =
        window.states.existing::<Scrolls>().filter(|scrolls| !scrolls.offsets.borrow().is_empty())
    else {
        return;
    };
    position_of(window, Reason::Frame);
    rendering::watch_for_changes();
    if scrolls.notice_clamping() {
        rendering::request_frame();
    }
}
