//! <https://drafts.csswg.org/resize-observer/>

use engine::{Dictionary, Interface, IntoJs, New, Obj, Result, This, Value, enumeration, interface, native};
use protocol::trace::{FrameStep, Mark};
use render::{Mirror, Rect, Size};

use crate::{
    dom::{
        events::Event,
        nodes::{ElementArgument, Node, with_tree},
    },
    geometry::new_read_only_rect,
    html::{
        GlobalScope,
        rendering::{
            self, Measure,
            observations::{Observation, Observations, Observers, next_serial},
        },
        scripting::{Callback, ERROR_EVENT},
    },
    layout::{Reason, with_layout},
    recorder, svg,
};

pub const EXPOSED: &[&Interface] = &[&RESIZE_OBSERVER, &RESIZE_OBSERVER_ENTRY, &RESIZE_OBSERVER_SIZE];

enumeration!(
    enum ResizeObserverBoxOptions {
        Content = "content-box",
        Border = "border-box",
        DevicePixelContent = "device-pixel-content-box",
    }
);

#[derive(Clone, Copy)]
struct State {
    observed: ResizeObserverBoxOptions,
    reported: Option<Size>,
}

struct Observer {
    callback: Callback,
    global: Obj<GlobalScope>,
    serial: u64,
    observations: Observations<State>,
}

native!(Observer: RESIZE_OBSERVER, trace { callback, global, observations });

#[derive(Default)]
struct Measurement {
    content_rect: Rect,
    /// Along and across the lines, for each kind of box.
    sizes: [Size; 3],
}

impl Measurement {
    fn of(target: &Node) -> Self {
        let measured = target
            .is_connected()
            .then(|| with_layout(target, Reason::Frame, |mirror| Self::take(mirror, target)));
        measured.flatten().flatten().unwrap_or_default()
    }

    fn take(mirror: &Mirror, target: &Node) -> Option<Self> {
        let boxes = mirror.boxes(target.id)?;
        if let Some(shape) = svg::shape_box(mirror, target.id) {
            return Some(Self {
                content_rect: shape.size().to_rect(),
                sizes: [shape.size(), shape.size(), shape.size().round()],
            });
        }
        let snapped = |rect: Rect| (rect.size() * 64.0).round() / 64.0;
        let (content, border) = (snapped(boxes.content), snapped(boxes.border));
        let is_vertical = mirror.style(target.id)?.writing_mode.is_vertical();
        let logical = |size: Size| if is_vertical { Size::new(size.height, size.width) } else { size };
        (!boxes.is_inline).then(|| Self {
            content_rect: Rect::from_origin_size(
                (boxes.content.origin() - boxes.padding.origin()).to_point(),
                content,
            ),
            sizes: [content, border, content.round()].map(logical),
        })
    }
}

fn depth_of(target: &Node) -> usize {
    with_tree(|tree| std::iter::successors(Some(target.id), |&node| tree.flat_parent(node)).count())
}

impl Observer {
    fn changed(&self) -> Vec<Observation<State>> {
        let has_changed = |Observation { target, state, .. }: &Observation<State>| {
            state.reported != Some(Measurement::of(target).sizes[state.observed as usize])
        };
        self.observations.to_measure().into_iter().filter(has_changed).collect()
    }
}

/// Returns the least depth among the targets. <https://drafts.csswg.org/resize-observer/#broadcast-active-resize-observations>
fn broadcast(observer: &Obj<Observer>, active: &[Observation<State>], cause: Mark) -> Result<usize> {
    let (_entered, mut entries, mut shallowest) = (observer.global.realm.enter(), Vec::new(), usize::MAX);
    for Observation { target, .. } in active {
        let Some(state) = observer.observations.state_of(target) else { continue };
        let measurement = Measurement::of(target);
        let reported = Some(measurement.sizes[state.observed as usize]);
        observer.observations.set_state(target, State { reported, ..state });
        shallowest = shallowest.min(depth_of(target));
        entries.push(Entry::create(target, &measurement)?);
    }
    if !entries.is_empty() {
        let arguments = [entries.into_js()?, observer.as_value().clone()];
        recorder::in_frame_step(FrameStep::ResizeObservers, cause, || {
            observer.callback.invoke("ResizeObserver", observer.as_value(), &arguments);
        });
        rendering::end_turn();
    }
    Ok(shallowest)
}

fn observers_of(window: &GlobalScope) -> Vec<Obj<Observer>> {
    Observers::those_that(window, |observer: &Obj<Observer>| !observer.observations.is_empty())
}

/// Each round tells only of elements that are deeper than the last round's, so the loop ends.
pub fn deliver(windows: &[Obj<GlobalScope>]) -> Result<()> {
    let (mut depth, mut cause) = (0, Mark::default());
    loop {
        let (mut due, mut skipping) = (Vec::new(), Vec::new());
        for observer in windows.iter().flat_map(|window| observers_of(window)) {
            let (active, skipped): (Vec<_>, Vec<_>) =
                observer.changed().into_iter().partition(|observation| depth_of(&observation.target) > depth);
            if !skipped.is_empty() && skipping.last() != Some(&observer.global) {
                skipping.push(observer.global.clone());
            }
            due.extend((!active.is_empty()).then_some((observer, active)));
        }
        // The change that was skipped stays as the cause of the next frame's round.
        if due.is_empty() && !skipping.is_empty() {
            return recorder::in_frame_step(FrameStep::ResizeObservers, cause, || {
                skipping.iter().try_for_each(report_loop)
            });
        }
        let change = rendering::take_cause(Measure::Sizes).unwrap_or_default();
        if due.is_empty() || engine::is_halted() {
            return Ok(());
        }
        depth = usize::MAX;
        for (observer, active) in due.iter().filter(|(observer, _)| !observer.global.is_discarded.get()) {
            cause = active
                .iter()
                .find(|first| first.state.reported.is_none())
                .map_or(change, |first| first.asked);
            depth = depth.min(broadcast(observer, active, cause)?);
        }
    }
}

/// As in Chromium, only listeners hear of it: it is no uncaught exception.
/// <https://drafts.csswg.org/resize-observer/#deliver-resize-error>
fn report_loop(window: &Obj<GlobalScope>) -> Result<()> {
    let (_entered, url) = (window.realm.enter(), window.url.borrow().to_string());
    rendering::request_frame();
    Event::trusted(&ERROR_EVENT, "error")
        .cancelable()
        .with("message", "ResizeObserver loop completed with undelivered notifications.")?
        .with("filename", url)?
        .with("error", Value::NULL)?
        .fire_at(&window.upcast())
        .map(drop)
}

pub fn is_in_use(window: &GlobalScope) -> bool {
    !observers_of(window).is_empty()
}

interface!(RESIZE_OBSERVER: "ResizeObserver", |members| {
    members.constructor(|new: New<Observer>, callback: Callback| {
        let (global, serial) = (GlobalScope::current(), next_serial());
        new.create(Observer { callback, global, serial, observations: Observations::default() })
    });
    members.method("observe", |this: This<Observer>, ElementArgument(target), options: Dictionary| {
        let observed = options.get("box")?.unwrap_or(ResizeObserverBoxOptions::Content);
        // The standard would start afresh, and so report the size again.
        if this.observations.state_of(&target).is_none_or(|state| state.observed != observed) {
            this.observations.add(target, State { observed, reported: None });
            Observers::enrol(&this.global, this.serial, &this.0);
        }
        Ok(())
    });
    members.method("unobserve", |this: This<Observer>, ElementArgument(target)| this.observations.remove(&target));
    members.method("disconnect", |this: This<Observer>| this.observations.clear());
});

struct Entry {
    target: Obj<Node>,
    content_rect: Value,
    sizes: Vec<Value>,
}

native!(Entry: RESIZE_OBSERVER_ENTRY, trace { target, content_rect, sizes });

impl Entry {
    fn create(target: &Obj<Node>, measurement: &Measurement) -> Result<Obj<Self>> {
        let list = |&size| vec![Obj::new(LogicalSize(size))].into_js()?.freeze();
        Obj::new(Self {
            target: target.clone(),
            content_rect: new_read_only_rect(measurement.content_rect).into_js()?,
            sizes: measurement.sizes.iter().map(list).collect::<Result<_>>()?,
        })
    }
}

interface!(RESIZE_OBSERVER_ENTRY: "ResizeObserverEntry", |members| {
    members.getter("target", |this: This<Entry>| this.target.clone());
    members.getter("contentRect", |this: This<Entry>| this.content_rect.clone());
    for (index, name) in ["contentBoxSize", "borderBoxSize", "devicePixelContentBoxSize"].into_iter().enumerate() {
        members.getter(name, move |this: This<Entry>| this.sizes[index].clone());
    }
});

struct LogicalSize(Size);

native!(LogicalSize: RESIZE_OBSERVER_SIZE);

interface!(RESIZE_OBSERVER_SIZE: "ResizeObserverSize", |members| {
    members.getter("inlineSize", |This(size): This<LogicalSize>| size.0.width);
    members.getter("blockSize", |This(size): This<LogicalSize>| size.0.height);
});
