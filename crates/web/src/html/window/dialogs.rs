//! `alert`, `confirm` and `prompt`, for a user who dismisses each at once. <https://html.spec.whatwg.org/#simple-dialogs>

use std::time::Duration;

use engine::{Members, Opt, Rest, Result, Site, Value};
use protocol::{Diagnostic, DiagnosticKind};

use crate::{
    agent::{agent, spend},
    html::scripting::point_at,
};

/// A round trip to Chromium's browser process.
const DIALOG_TIME: Duration = Duration::from_millis(1);

fn show(name: &str, text: Option<String>) {
    spend(DIALOG_TIME);
    let message = format!("{name}({:?}) was dismissed", text.unwrap_or_default());
    let mut note = Diagnostic::new(DiagnosticKind::Note, message);
    point_at(&mut note, &Site::here());
    agent().diagnose(note);
}

pub(super) fn define(members: &mut Members) {
    // Unlike the others, it shows `undefined` as that word.
    members.method("alert", |Rest(arguments): Rest<Value>| -> Result<()> {
        arguments.first().map(Value::to_text).transpose().map(|text| show("alert", text))
    });
    members.method("confirm", |Opt(text)| {
        show("confirm", text);
        false
    });
    members.method("prompt", |Opt(text), Opt(_default): Opt<String>| {
        show("prompt", text);
        Value::NULL
    });
}
