//! Telling the user how much of a saved schedule still applies.

use parking_lot::Mutex;
use protocol::{Departure, Diagnostic, DiagnosticKind, Report};
use rustc_hash::FxHashSet;

use crate::agent::Tab;

const MOST_LISTED: usize = 8;

/// The positions of the departures that have met their task.
#[derive(Default)]
struct Fitted(Mutex<FxHashSet<u32>>);

pub(super) fn note_fitted(tab: &Tab, position: u32) {
    tab.state::<Fitted>().0.lock().insert(position);
}

/// Call it at the end of the run. An exact replay gets no remark.
pub fn report_fit(tab: &Tab) {
    let steering = &tab.job.steering;
    if !steering.is_replay {
        return;
    }
    let fitted = tab.state::<Fitted>().0.lock().clone();
    let name = tab.job.thread_name("page");
    let is_ours =
        |(_, departure): &(u32, &Departure)| !tab.has_company() || departure.task.thread.ends_with(&name);
    let ours: Vec<_> = (0..).zip(&steering.departures).filter(is_ours).collect();
    if fitted.len() == ours.len() && (!steering.page_has_changed || (ours.is_empty() && tab.job.tab > 0)) {
        return;
    }
    let what = if steering.page_has_changed {
        "the page or its actions have changed since the schedule was saved"
    } else {
        "the run differs from the saved one"
    };
    let message = format!("{what}; {} of its {} departures still fit", fitted.len(), ours.len());
    let unfit =
        ours.iter().filter(|(position, _)| !fitted.contains(position)).map(|(_, departure)| &departure.task);
    let notes = unfit
        .take(MOST_LISTED)
        .map(|task| format!("never came: {} {} (number {})", task.label, task.detail, task.nth))
        .collect();
    tab.embedder.report(Report::Diagnostic(
        Diagnostic { notes, ..Diagnostic::new(DiagnosticKind::Note, message) }.into(),
    ));
}
