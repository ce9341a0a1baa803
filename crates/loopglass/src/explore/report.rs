//! The results of a search, for a terminal and as JSON.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use clap::builder::styling::Style;
use explore::{Coverage, Finding, Kind, Symptom};
use protocol::{Diagnostic, Place, Target};
use serde::Serialize;
use trace::{counted, milliseconds};

use super::{Results, Saved};
use crate::{
    options::shell_word,
    output::{
        diagnostics,
        terminal::{self, BAD, BOLD, DIM, GOOD, RISKY, defuse, paragraph},
    },
};

const MOST_SHOWN_CHARACTERS: usize = 160;

#[derive(Serialize)]
pub struct Document<'a> {
    seed: u64,
    seconds: f64,
    #[serde(flatten)]
    coverage: Coverage,
    findings: Vec<FindingEntry<'a>>,
    /// What went wrong with no departure at all.
    undisturbed: Vec<Diagnostic>,
    exit_code: u8,
}

#[derive(Serialize)]
struct FindingEntry<'a> {
    kind: Kind,
    schedule: &'a Path,
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<&'a PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_exported: Option<&'a String>,
    message: String,
    place: Option<Place>,
    story: &'a [String],
    departures: usize,
    chromium_can: bool,
    found_after_seconds: f64,
}

fn quote(lines: &[String]) -> String {
    let text = lines.join(" / ");
    let cut: String = text.chars().take(MOST_SHOWN_CHARACTERS).collect();
    if text.is_empty() {
        "nothing".into()
    } else {
        let mark = if cut.contains('"') { '`' } else { '"' };
        format!("{mark}{cut}{}{mark}", if cut.len() < text.len() { "…" } else { "" })
    }
}

pub fn summarize(symptom: &Symptom) -> String {
    match symptom {
        Symptom::Failure(diagnostic) => diagnostic.message.clone(),
        Symptom::Text(difference) if difference.expected.is_empty() => {
            format!("the page also showed {}", quote(&difference.actual))
        }
        Symptom::Text(difference) if difference.actual.is_empty() => {
            format!("the page did not show {}", quote(&difference.expected))
        }
        Symptom::Text(difference) => {
            format!("the page showed {}, not {}", quote(&difference.actual), quote(&difference.expected))
        }
    }
}

pub fn print_who_can(out: &mut impl Write, chromium_can: bool) -> io::Result<()> {
    let (style, who) = match chromium_can {
        true => (RISKY, "Chromium can produce this order."),
        false => (DIM, "The standards allow this order, but no way was found for Chromium to produce it."),
    };
    paragraph(out, "  ", style, who)
}

impl Results<'_> {
    fn failure(&self, finding: &Finding) -> Option<Diagnostic> {
        let Symptom::Failure(diagnostic) = &finding.symptom else { return None };
        Some(diagnostics::localize((**diagnostic).clone(), self.site))
    }

    fn undisturbed(&self) -> Vec<Diagnostic> {
        self.exploration
            .undisturbed
            .iter()
            .map(|diagnostic| diagnostics::localize(diagnostic.clone(), self.site))
            .collect()
    }

    pub(super) fn document(&self) -> Document<'_> {
        let findings =
            self.exploration.findings.iter().zip(&self.saved).map(|(finding, Saved { schedule, test })| {
                FindingEntry {
                    kind: finding.symptom.kind(),
                    schedule,
                    test: test.as_ref().and_then(|test| test.as_ref().ok()),
                    not_exported: test.as_ref().and_then(|test| test.as_ref().err()),
                    message: summarize(&finding.symptom),
                    place: self.failure(finding).and_then(|failure| failure.place),
                    story: &finding.story,
                    departures: finding.departure_count(),
                    chromium_can: finding.chromium_can,
                    found_after_seconds: finding.found_after.as_secs_f64(),
                }
            });
        Document {
            seed: self.job.seed,
            seconds: self.elapsed.as_secs_f64(),
            coverage: self.exploration.coverage,
            findings: findings.collect(),
            undisturbed: self.undisturbed(),
            exit_code: self.status as u8,
        }
    }

    pub(super) fn print(&self) -> io::Result<()> {
        let out = &mut terminal::stdout();
        if !self.exploration.undisturbed.is_empty() {
            self.undisturbed().iter().take(5).try_for_each(diagnostics::print)?;
            paragraph(
                out,
                "",
                BOLD,
                "The page fails undisturbed, in the default order. That is no race: fix it first, and then explore.",
            )?;
            return out.flush();
        }
        for (number, (finding, saved)) in (1..).zip(self.exploration.findings.iter().zip(&self.saved)) {
            self.print_finding(out, number, finding, saved)?;
        }
        self.print_coverage(out)?;
        out.flush()
    }

    fn print_finding(
        &self,
        out: &mut impl Write,
        number: usize,
        finding: &Finding,
        Saved { schedule, test }: &Saved,
    ) -> io::Result<()> {
        let title = match finding.symptom.kind() {
            Kind::Error => "an uncaught error",
            Kind::Assert => "a failed assertion",
            Kind::Limit => "the page hangs or runs out of memory",
            Kind::Text => "the page ends with other text",
        };
        paragraph(out, "", BAD, &format!("Race {number}: {title}"))?;
        for (index, sentence) in finding.story.iter().enumerate() {
            paragraph(out, if index == 0 { "  When  " } else { "  and   " }, Style::new(), sentence)?;
        }
        paragraph(out, "  Then  ", BOLD, &summarize(&finding.symptom))?;
        if let Some(Diagnostic { place: Some(place), source_line, .. }) = self.failure(finding) {
            let code = source_line
                .filter(|line| line.len() < MOST_SHOWN_CHARACTERS)
                .map(|line| format!(": {}", line.trim()));
            paragraph(
                out,
                "        ",
                DIM,
                &format!("at {}:{}{}", place.file, place.line, code.unwrap_or_default()),
            )?;
        }
        print_who_can(out, finding.chromium_can)?;
        let extra = if finding.symptom.kind() == Kind::Text { " --print text" } else { "" };
        let replay = format!("{} --schedule {}", self.target, shell_word(&schedule.to_string_lossy()));
        let replay = defuse(&replay);
        writeln!(out, "  Replay it, or step through it beside a good run:")?;
        writeln!(out, "    loopglass run {replay}{extra}\n    loopglass view {replay}")?;
        match test {
            Some(Ok(path)) => {
                let path = shell_word(&path.to_string_lossy());
                writeln!(out, "  Force it in Chromium:\n    npx playwright test {}", defuse(&path))?
            }
            Some(Err(reason)) => paragraph(out, "  ", DIM, &format!("It was not exported: {reason}."))?,
            None => {}
        }
        writeln!(out)
    }

    fn print_coverage(&self, out: &mut impl Write) -> io::Result<()> {
        let Coverage {
            runs,
            distinct_orders,
            inconclusive,
            single_departures,
            single_departures_tried,
            most_departures,
            exhausted,
        } = self.exploration.coverage;
        let (style, found) = match self.exploration.findings.len() {
            0 => (GOOD, "No race found".to_owned()),
            count => (BAD, format!("{} found", counted(count as u64, "race"))),
        };
        paragraph(
            out,
            "",
            style,
            &format!(
                "{found} in {} ({:.1} s, seed {}).",
                counted(runs, "run"),
                self.elapsed.as_secs_f64(),
                self.job.seed
            ),
        )?;
        let mut covered = format!(
            "{} took {}, with delays of up to {}. ",
            if runs == 1 { "It" } else { "They" },
            counted(distinct_orders, "distinct order"),
            milliseconds(self.max_delay)
        );
        covered += &match exhausted {
            true => "The search is exhausted: it has no other order to try.".into(),
            false => format!(
                "They cover {single_departures_tried} of {single_departures} single departures from the default order{}.",
                if most_departures > 1 {
                    format!(", and a sample of up to {most_departures} at once")
                } else {
                    String::new()
                }
            ),
        };
        covered.extend((inconclusive > 0).then(|| {
            let runs = counted(inconclusive, "run");
            format!(" Inconclusive, as an action lost its target or the page also fails by chance: {runs}.")
        }));
        covered.extend(self.was_interrupted.then_some(" The search was interrupted."));
        if !self.exploration.findings.is_empty() {
            return paragraph(out, "", DIM, &covered);
        }
        paragraph(out, "", DIM, &(covered + " Other actions, data or longer delays may still show a race."))?;
        let hint = match self.job.target {
            _ if !self.job.actions.steps.is_empty() => return Ok(()),
            Target::Page(_) => "Nobody clicked or typed. Say what the user does with `--actions FILE`.",
            Target::Script(_) => {
                "The order of console lines is not compared. `why` says which of them can swap."
            }
        };
        paragraph(out, "", Style::new(), hint)
    }
}
