//! Uncaught exceptions. <https://html.spec.whatwg.org/#runtime-script-errors>

use std::cell::{Cell, RefCell};

use engine::{JsString, Obj, Result, Site, Thrown, Value};
use protocol::{Diagnostic, DiagnosticKind, Place};
use rustc_hash::FxHashSet;

use super::{
    hints,
    places::{self, point_at_place},
    stack_of,
};
use crate::{
    agent::agent,
    console,
    dom::events::{EVENT, Event, EventTarget, event_kind},
    html::{GlobalScope, workers},
};

event_kind!(pub ERROR_EVENT: "ErrorEvent" extends EVENT {
    colno: u32,
    error: Value,
    filename: String,
    lineno: u32,
    message: JsString,
});

/// An uncaught error as its event and our report describe it. It can go to another thread.
/// <https://html.spec.whatwg.org/#extract-error>
#[derive(Clone)]
pub struct ErrorInformation {
    message: String,
    /// The event's, which no source map changes.
    place: Option<Place>,
    pub diagnostic: Diagnostic,
}

impl ErrorInformation {
    pub fn extract(error: &Value) -> Self {
        let thrown_at = Thrown::last_throw();
        let (diagnostic, place) = examine(DiagnosticKind::UncaughtError, "Uncaught", error, &thrown_at);
        let message =
            error.to_text().map_or_else(|_| diagnostic.message.clone(), |text| format!("Uncaught {text}"));
        Self { message, place, diagnostic }
    }

    /// Returns whether no listener cancelled the event.
    pub fn fire_at(&self, target: &Obj<EventTarget>, error: Value) -> Result<bool> {
        let mut event = Event::trusted(&ERROR_EVENT, "error")
            .cancelable()
            .with("message", &self.message)?
            .with("error", error)?;
        if let Some(place) = &self.place {
            event = event
                .with("filename", &place.file)?
                .with("lineno", place.line)?
                .with("colno", place.column)?;
        }
        event.fire_at(target)
    }
}

/// `site` is the place to name if the value has no stack.
pub(super) fn describe(kind: DiagnosticKind, prefix: &str, error: &Value, site: &Site) -> Diagnostic {
    examine(kind, prefix, error, site).0
}

/// Also returns the place as the page knows it.
fn examine(kind: DiagnosticKind, prefix: &str, error: &Value, site: &Site) -> (Diagnostic, Option<Place>) {
    let summary = console::summarize(error);
    let mut diagnostic = Diagnostic::new(kind, format!("{prefix} {summary}"));
    let stack = places::served_stack_of(error);
    let place = stack.first().map(|frame| frame.place.clone()).or_else(|| places::served_place_of(site));
    diagnostic.stack = places::original_stack(stack);
    point_at_place(&mut diagnostic, place.clone().map(places::original));
    diagnostic.help = hints::for_error(&summary, &diagnostic);
    (diagnostic, place)
}

/// The hints that were given for logged errors.
#[derive(Default)]
struct Explained(RefCell<FxHashSet<String>>);

/// Frameworks catch errors and log them. If one comes from an API that we lack, this says so, once.
pub fn explain_logged_errors(logged: &[Value]) {
    for error in logged.iter().filter(|value| value.is_error()) {
        let mut diagnostic = Diagnostic::new(DiagnosticKind::Note, "");
        point_at_place(&mut diagnostic, stack_of(error).into_iter().next().map(|frame| frame.place));
        if let Some(message) = hints::for_missing_api(&console::summarize(error), &diagnostic)
            && agent().state::<Explained>().0.borrow_mut().insert(message.clone())
        {
            agent().diagnose(Diagnostic { message, ..diagnostic });
        }
    }
}

/// <https://html.spec.whatwg.org/#in-error-reporting-mode>
#[derive(Default)]
struct IsReporting(Cell<bool>);

/// <https://html.spec.whatwg.org/#report-an-exception>
#[cold]
pub fn report_exception(global: &Obj<GlobalScope>, thrown: &Thrown) {
    if !thrown.is_halt() {
        let _entered = global.realm.enter();
        report_error(global, ErrorInformation::extract(&thrown.0), thrown.0.clone());
    }
}

pub fn report_error(global: &Obj<GlobalScope>, information: ErrorInformation, error: Value) {
    let is_reporting = global.state::<IsReporting>();
    if !is_reporting.0.replace(true) {
        let is_taken_over = crate::testing::leaves_errors_to_listeners(global);
        let is_unhandled = information.fire_at(&global.upcast(), error).unwrap_or(true) && !is_taken_over;
        is_reporting.0.set(false);
        if !is_unhandled {
            return;
        }
    }
    match global.downcast() {
        Some(worker) => workers::report_to_parent(&worker, information),
        None => agent().diagnose(information.diagnostic),
    }
}
