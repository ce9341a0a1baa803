//! The explanation as one JSON document.

use protocol::{Diagnostic, Place};
use serde::Serialize;
use trace::{Cause, Finding, MessageKind, Order, Process};

use super::Explanation;
use crate::run;

#[derive(Serialize)]
pub struct Document<'a> {
    seed: u64,
    date_ms: i64,
    lines: Vec<Line>,
    findings: Vec<Finding>,
    diagnostics: &'a [Diagnostic],
    processes: Vec<Process>,
    /// Only with `--messages`.
    #[serde(skip_serializing_if = "Option::is_none")]
    messages: Option<Vec<Message>>,
    tasks: usize,
    /// How many other runs tried to flip the lines.
    reruns: usize,
    exit_code: u8,
}

#[derive(Serialize)]
struct Line {
    #[serde(flatten)]
    console: run::Line,
    order: Option<Order>,
    reason: String,
    flip: Option<String>,
    place: Option<Place>,
    /// Only for the line that `--line` names.
    #[serde(skip_serializing_if = "Option::is_none")]
    causes: Option<Vec<Cause>>,
}

#[derive(Serialize)]
struct Message {
    kind: MessageKind,
    from: String,
    to: String,
    is_relayed: bool,
    sent_ms: f64,
    arrived_ms: f64,
    text: String,
}

impl Explanation<'_> {
    fn local(&self, place: Option<&Place>) -> Option<Place> {
        place.map(|place| Place { file: self.site.localize(&place.file), ..*place })
    }

    pub(super) fn document(&self, chosen: Option<usize>, lists_messages: bool) -> Document<'_> {
        let cause = |cause: Cause| Cause { place: self.local(cause.place.as_ref()), ..cause };
        let line = |(index, line): (usize, &trace::Line)| Line {
            console: line.console.clone().into(),
            order: self.judgement.verdicts[index].map(|verdict| verdict.order),
            reason: self.words.reason(index),
            flip: self.judgement.verdicts[index].and_then(|verdict| self.words.flip(verdict)),
            place: self.local(
                line.moment
                    .and_then(|moment| self.graph.moments[moment].site.as_ref())
                    .map(|site| &site.place),
            ),
            causes: (chosen == Some(index))
                .then(|| self.words.causes(index, usize::MAX).0.into_iter().map(cause).collect()),
        };
        let finding = |finding: &Finding| Finding {
            place: self.local(finding.place.as_ref()),
            message: finding.message.clone(),
            ..*finding
        };
        let message = |message: trace::Message| Message {
            kind: message.kind,
            from: message.from.to_string(),
            to: message.to.to_string(),
            is_relayed: message.is_relayed,
            sent_ms: message.sent.as_millis(),
            arrived_ms: message.arrived.as_millis(),
            text: self.words.message(&message),
        };
        Document {
            seed: self.job.seed,
            date_ms: self.job.date_ms,
            lines: self.graph.lines.iter().enumerate().map(line).collect(),
            findings: self.findings.iter().map(finding).collect(),
            diagnostics: &self.diagnostics,
            processes: self.graph.processes(),
            messages: lists_messages.then(|| self.graph.messages().into_iter().map(message).collect()),
            tasks: self.graph.ran().count(),
            reruns: self.judgement.reruns,
            exit_code: self.status as u8,
        }
    }
}
