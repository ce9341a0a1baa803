//! As in Blink's `rejected_promises.cc`. <https://html.spec.whatwg.org/#unhandled-promise-rejections>

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
};

use engine::{Obj, Object, PromiseState, Result, Site, Value};
use event_loop::TaskSource;
use protocol::DiagnosticKind;
use rustc_hash::FxHashMap;

use super::errors::describe;
use crate::{
    agent::{Origin, Task, agent},
    dom::events::{EVENT, Event, Required, event_kind},
    html::GlobalScope,
};

event_kind!(pub PROMISE_REJECTION_EVENT: "PromiseRejectionEvent" extends EVENT {
    promise: Required<Object>,
    reason: Value,
});

#[derive(Clone)]
struct Rejection {
    promise: Value,
    global: Obj<GlobalScope>,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// With its key in `Rejections::new`.
    New(u64),
    Queued,
    Reported,
}

/// The rejected promises that have no handler.
#[derive(Default)]
struct Rejections {
    count: Cell<u64>,
    new: RefCell<BTreeMap<u64, Rejection>>,
    /// By the promise's address.
    stages: RefCell<FxHashMap<u64, (Stage, Rejection)>>,
}

thread_local! {
    /// Spares each checkpoint the search for `Rejections`.
    static HAS_NEW: Cell<bool> = const { Cell::new(false) };
}

/// <https://html.spec.whatwg.org/#the-hostpromiserejectiontracker-implementation>
pub fn track_rejection(promise: Value, is_handled: bool) {
    let rejections = agent().state::<Rejections>();
    if !is_handled {
        let key = rejections.count.replace(rejections.count.get() + 1);
        let site = Some(Site::here()).filter(Site::is_known).unwrap_or_else(engine::Thrown::last_throw);
        let rejection = Rejection { promise, global: GlobalScope::current(), origin: Origin::at(site) };
        rejections
            .stages
            .borrow_mut()
            .insert(rejection.promise.address(), (Stage::New(key), rejection.clone()));
        rejections.new.borrow_mut().insert(key, rejection);
        return HAS_NEW.set(true);
    }
    let known = rejections.stages.borrow_mut().remove(&promise.address());
    match known {
        Some((Stage::New(key), _)) => drop(rejections.new.borrow_mut().remove(&key)),
        Some((Stage::Reported, rejection)) => {
            let global = rejection.global.clone();
            let fire =
                move || rejection.event("rejectionhandled")?.fire_at(&rejection.global.upcast()).map(drop);
            Task::new(&global, "rejectionhandled", fire).queue(TaskSource::DomManipulation);
        }
        Some((Stage::Queued, _)) | None => {}
    }
}

/// <https://html.spec.whatwg.org/#notify-about-rejected-promises>
#[inline]
pub(super) fn notify_about_rejected_promises() {
    if HAS_NEW.replace(false) {
        queue_reports();
    }
}

fn queue_reports() {
    let rejections = agent().state::<Rejections>();
    let mut rest: Vec<_> = rejections.new.take().into_values().collect();
    while let Some(Rejection { global, origin, .. }) = rest.first().cloned() {
        let batch: Vec<_> = rest.extract_if(.., |rejection| rejection.global == global).collect();
        batch.iter().for_each(|rejection| _ = rejection.advance_to(Stage::Queued));
        let task =
            Task::new(&global, "unhandledrejection", move || batch.iter().try_for_each(Rejection::report));
        task.asked_for_at(&origin).queue(TaskSource::DomManipulation);
    }
}

impl Rejection {
    /// `None` if the promise has got a handler.
    fn advance_to(&self, stage: Stage) -> Option<()> {
        agent()
            .state::<Rejections>()
            .stages
            .borrow_mut()
            .get_mut(&self.promise.address())
            .map(|entry| entry.0 = stage)
    }

    fn reason(&self) -> Value {
        if let Some(PromiseState::Rejected(reason)) = self.promise.promise_state() {
            reason
        } else {
            Value::UNDEFINED
        }
    }

    fn event(&self, event_type: &'static str) -> Result<Event> {
        Event::trusted(&PROMISE_REJECTION_EVENT, event_type)
            .with("promise", &self.promise)?
            .with("reason", self.reason())
    }

    fn report(&self) -> Result<()> {
        if self.advance_to(Stage::Queued).is_none() {
            return Ok(());
        }
        if self.event("unhandledrejection")?.cancelable().fire_at(&self.global.upcast())? {
            let kind = DiagnosticKind::UnhandledRejection;
            agent().diagnose(describe(kind, "Uncaught (in promise)", &self.reason(), &self.origin.site));
        }
        self.advance_to(Stage::Reported);
        Ok(())
    }
}
