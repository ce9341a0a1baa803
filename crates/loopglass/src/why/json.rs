//! The explanation as one JSON document.

use protocol::{Diagnostic, Place};
use serde::Serialize;
use trace::{Cause, Finding, Order};

use super::Explanation;
use crate::run;

#[derive(Serialize)]
pub struct Document<'a> {
    seed: u64,
    date_ms: i64,
    lines: Vec<Line>,
    findings: Vec<Finding>,
    diagnostics: &'a [Diagnostic],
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

impl Explanation<'_> {
    fn local(&self, place: Option<&Place>) -> Option<Place> {
        place.map(|place| Place { file: self.site.localize(&place.file), ..*place })
    }

    pub(super) fn document(&self, chosen: Option<usize>) -> Document<'_> {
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
        Document {
            seed: self.job.seed,
            date_ms: self.job.date_ms,
            lines: self.graph.lines.iter().enumerate().map(line).collect(),
            findings: self.findings.iter().map(finding).collect(),
            diagnostics: &self.diagnostics,
            tasks: self.graph.ran().count(),
            reruns: self.judgement.reruns,
            exit_code: self.status as u8,
        }
    }
}
