//! <https://w3c.github.io/IntersectionObserver/>

mod intersection;
mod margin;

use std::cell::{Cell, RefCell};

use engine::{Dictionary, Interface, IntoJs, New, Obj, Result, This, Thrown, Value, interface, native};
use event_loop::{TaskSource, Time};
use intersection::Intersection;
pub use intersection::Root;
pub use margin::Margin;
use protocol::trace::{FrameStep, Mark};

use crate::{
    agent::{Origin, Task, agent},
    dom::nodes::{ElementArgument, Node, with_tree},
    geometry::new_read_only_rect,
    html::{
        GlobalScope,
        rendering::observations::{Observation, Observations, Observers, next_serial},
        scripting::Callback,
    },
    recorder,
    timing::relative_time,
};

pub const EXPOSED: &[&Interface] = &[&INTERSECTION_OBSERVER, &INTERSECTION_OBSERVER_ENTRY];

struct Observer {
    callback: Callback,
    global: Obj<GlobalScope>,
    serial: u64,
    root: Option<Obj<Node>>,
    root_margin: Margin,
    scroll_margin: Margin,
    thresholds: Vec<f64>,
    /// Each with the number of thresholds that it had reached when it was last reported.
    observations: Observations<Option<usize>>,
    entries: RefCell<Vec<Obj<Entry>>>,
}

native!(Observer: INTERSECTION_OBSERVER, trace { callback, global, root, observations, entries });

/// <https://w3c.github.io/IntersectionObserver/#document-intersectionobservertaskqueued>
#[derive(Default)]
struct IsTaskQueued(Cell<bool>);

impl Observer {
    /// Returns the cause of the entries that it has queued, if any.
    fn update(&self, change: Mark, time: Time) -> Result<Option<Mark>> {
        let root =
            Root { node: self.root.as_ref(), margin: self.root_margin, scroll_margin: self.scroll_margin };
        let mut cause = None;
        for Observation { target, asked, state: reported } in self.observations.to_measure() {
            if reported.is_none() && target.window().is_none() {
                continue;
            }
            let intersection = root.intersect(&target);
            let ratio = intersection.ratio();
            let reached = intersection
                .overlap
                .map_or(0, |_| self.thresholds.partition_point(|&threshold| threshold <= ratio));
            if reported != Some(reached) {
                self.observations.set_state(&target, Some(reached));
                cause = if reported.is_none() { Some(asked) } else { cause.or(Some(change)) };
                let entry = Entry::create(self, target, &intersection, reached > 0, time)?;
                self.entries.borrow_mut().push(entry);
            }
        }
        Ok(cause)
    }
}

fn observers_of(window: &GlobalScope) -> Vec<Obj<Observer>> {
    Observers::those_that(window, |observer: &Obj<Observer>| {
        !observer.observations.is_empty() || !observer.entries.borrow().is_empty()
    })
}

pub fn is_in_use(window: &GlobalScope) -> bool {
    !observers_of(window).is_empty()
}

/// Whether an observer has a target that passes the test.
pub fn observes(window: &GlobalScope, test: impl Fn(&Node) -> bool) -> bool {
    observers_of(window).iter().any(|observer| observer.observations.has_target(&test))
}

/// `change` is what has moved things since the last frame.
/// <https://w3c.github.io/IntersectionObserver/#update-intersection-observations-algo>
pub fn update_observations(window: &Obj<GlobalScope>, change: Mark) -> Result<()> {
    let (_entered, time) = (window.realm.enter(), agent().now());
    for observer in observers_of(window) {
        let Some(cause) = observer.update(change, time)? else { continue };
        if !window.state::<IsTaskQueued>().0.replace(true) {
            let origin = Origin { site: observer.callback.origin.site.clone(), mark: Mark::default() };
            recorder::in_frame_step(FrameStep::IntersectionObservers, cause, || {
                Task::new(window, "intersections", notify)
                    .asked_for_at(&origin)
                    .queue(TaskSource::IntersectionObserver);
            });
        }
    }
    Ok(())
}

/// <https://w3c.github.io/IntersectionObserver/#notify-intersection-observers-algo>
fn notify() -> Result<()> {
    let window = GlobalScope::current();
    window.state::<IsTaskQueued>().0.set(false);
    for observer in observers_of(&window) {
        let entries = observer.entries.take();
        if !entries.is_empty() && !window.is_discarded.get() {
            let arguments = [entries.into_js()?, observer.as_value().clone()];
            observer.callback.invoke("IntersectionObserver", observer.as_value(), &arguments);
        }
    }
    Ok(())
}

fn read_root(options: &Dictionary) -> Result<Option<Obj<Node>>> {
    let root = options.get::<Option<Obj<Node>>>("root")?.flatten();
    match root
        .as_ref()
        .is_none_or(|root| with_tree(|tree| tree.is_element(root.id) || tree.document(root.id).is_some()))
    {
        true => Ok(root),
        false => Err(Thrown::type_error("The provided value is not of type '(Document or Element)'.")),
    }
}

fn read_thresholds(options: &Dictionary) -> Result<Vec<f64>> {
    let mut thresholds: Vec<f64> = match options.get::<Value>("threshold")? {
        Some(list) if list.is_object() && list.is_iterable()? => list.to()?,
        given => given.iter().map(Value::to).collect::<Result<_>>()?,
    };
    if !thresholds.iter().all(|threshold| threshold.is_finite()) {
        return Err(Thrown::type_error("The provided double value is non-finite."));
    }
    if !thresholds.iter().all(|threshold| (0.0..=1.0).contains(threshold)) {
        return Err(Thrown::range_error("Threshold values must be numbers between 0 and 1"));
    }
    thresholds.sort_by(f64::total_cmp);
    // Chromium keeps them, and ratios, in single precision.
    Ok(if thresholds.is_empty() {
        vec![0.0]
    } else {
        thresholds.into_iter().map(|value| f64::from(value as f32)).collect()
    })
}

interface!(INTERSECTION_OBSERVER: "IntersectionObserver", |members| {
    members.constructor(|new: New<Observer>, callback: Callback, options: Dictionary| {
        new.create(Observer {
            callback,
            global: GlobalScope::current(),
            serial: next_serial(),
            root: read_root(&options)?,
            root_margin: Margin::read(&options, "rootMargin")?,
            scroll_margin: Margin::read(&options, "scrollMargin")?,
            thresholds: read_thresholds(&options)?,
            observations: Observations::default(),
            entries: RefCell::default(),
        })
    });
    members.getter("root", |this: This<Observer>| this.root.clone());
    members.getter("rootMargin", |this: This<Observer>| this.root_margin.to_string());
    members.getter("scrollMargin", |this: This<Observer>| this.scroll_margin.to_string());
    members.getter("thresholds", |this: This<Observer>| this.thresholds.clone().into_js()?.freeze());
    members.method("observe", |this: This<Observer>, ElementArgument(target)| {
        if this.observations.state_of(&target).is_none() {
            this.observations.add(target, None);
            Observers::enrol(&this.global, this.serial, &this.0);
        }
    });
    // Chromium also drops the entries that it has not yet delivered.
    members.method("unobserve", |this: This<Observer>, ElementArgument(target)| {
        this.observations.remove(&target);
        this.entries.borrow_mut().retain(|entry| entry.target != target);
    });
    members.method("disconnect", |this: This<Observer>| {
        this.observations.clear();
        this.entries.take();
    });
    members.method("takeRecords", |this: This<Observer>| this.entries.take());
});

const ENTRY_MEMBERS: [&str; 6] =
    ["time", "rootBounds", "boundingClientRect", "intersectionRect", "isIntersecting", "intersectionRatio"];

struct Entry {
    target: Obj<Node>,
    /// In the order of [`ENTRY_MEMBERS`].
    values: Vec<Value>,
}

native!(Entry: INTERSECTION_OBSERVER_ENTRY, trace { target, values });

impl Entry {
    fn create(
        observer: &Observer,
        target: Obj<Node>,
        seen: &Intersection,
        is_intersecting: bool,
        time: Time,
    ) -> Result<Obj<Self>> {
        let shows_root = intersection::is_same_origin(&target, observer.root.as_ref());
        let values = vec![
            relative_time(&observer.global, time).into(),
            shows_root.then(|| new_read_only_rect(seen.root)).into_js()?,
            new_read_only_rect(seen.target).into_js()?,
            new_read_only_rect(seen.overlap.unwrap_or_default()).into_js()?,
            is_intersecting.into(),
            seen.ratio().into(),
        ];
        Obj::new(Self { target, values })
    }
}

interface!(INTERSECTION_OBSERVER_ENTRY: "IntersectionObserverEntry", |members| {
    for (index, name) in ENTRY_MEMBERS.into_iter().enumerate() {
        members.getter(name, move |this: This<Entry>| this.values[index].clone());
    }
    members.getter("target", |this: This<Entry>| this.target.clone());
});
