//! The results on a terminal: a line for each file as it ends, then the failures, then the totals.

use std::{
    collections::BTreeSet,
    io::{self, Write},
};

use clap::builder::styling::Style;
use indicatif::{ProgressBar, ProgressStyle};
use protocol::{Diagnostic, DiagnosticKind};
use test_runner::{Counts, Effect, FileResult, Line, Race, Status, TestEntry, Unsupported};
use trace::counted;

use super::{
    Test,
    failure::{self, block},
    round::Document,
};
use crate::{
    options::shell_word,
    output::{
        diagnostics,
        terminal::{self, BAD, BOLD, DIM, GOOD, RISKY, defuse, paragraph},
    },
};

const MOST_LEAKS: usize = 5;

pub struct Printer {
    bar: ProgressBar,
    style: ProgressStyle,
    /// With `--json`, there is only the bar.
    is_off: bool,
    is_always_silent: bool,
    is_silent: bool,
}

/// A name stays on its line.
fn one_line(text: &str) -> String {
    defuse(text).replace('\n', "\\n")
}

/// Such as `2 failed, 7 passed`.
fn tally(counts: Counts) -> String {
    let Counts { failed, not_run, passed, skipped, todo, .. } = counts;
    let parts =
        [(failed, "failed"), (not_run, "not run"), (passed, "passed"), (skipped, "skipped"), (todo, "to do")];
    list(&parts).unwrap_or_else(|| "no test ran".into())
}

fn list(parts: &[(u64, &str)]) -> Option<String> {
    let parts = parts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}"));
    Some(parts.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
}

impl Printer {
    pub fn new(options: &Test) -> io::Result<Self> {
        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} {prefix}  {wide_msg}");
        Ok(Self {
            bar: ProgressBar::hidden(),
            style: style.map_err(io::Error::other)?,
            is_off: options.json,
            is_always_silent: options.silent,
            is_silent: false,
        })
    }

    pub fn start(&mut self, steps: usize, noun: &'static str, is_silent: bool) {
        self.bar.finish_and_clear();
        self.bar = ProgressBar::new(steps as u64).with_style(self.style.clone()).with_prefix(noun);
        self.bar.tick();
        self.is_silent = is_silent || self.is_always_silent;
    }

    pub fn advance(&self, file: &str) {
        self.bar.set_message(one_line(file));
        self.bar.inc(1);
    }

    pub fn unsupported(&self, all: &BTreeSet<Unsupported>) -> io::Result<()> {
        let (harmless, others): (Vec<_>, Vec<_>) =
            all.iter().filter(|_| !self.is_off).partition(|item| item.effect == Effect::None);
        if !harmless.is_empty() {
            let names: Vec<_> = harmless.iter().map(|item| &*item.name).collect();
            let message = format!("not used, with no effect on results: {}", names.join(", "));
            diagnostics::print(&Diagnostic::new(DiagnosticKind::Note, message))?;
        }
        others.into_iter().try_for_each(|Unsupported { effect, name, detail }| {
            let is_error = *effect == Effect::LeavesOutChecks;
            let kind = if is_error { DiagnosticKind::BadInput } else { DiagnosticKind::Warning };
            diagnostics::print(&Diagnostic {
                help: is_error.then(|| format!("accept that with --without {}", shell_word(name))),
                ..Diagnostic::new(kind, format!("{name} is not supported: {detail}"))
            })
        })
    }

    pub fn file(&self, file: &FileResult) -> io::Result<()> {
        if self.is_off {
            return Ok(());
        }
        self.bar.suspend(|| {
            let (out, counts) = (&mut terminal::stdout(), Counts::of([file]));
            let (style, verdict) = match counts {
                Counts { failed_files: 1.., .. } => (BAD, "FAIL"),
                Counts { not_run: 1.., .. } => (RISKY, "stop"),
                Counts { passed: 1.., .. } => (GOOD, "pass"),
                _ => (DIM, "skip"),
            };
            writeln!(
                out,
                "{style}{verdict}{style:#}  {}  {DIM}{}{DIM:#}",
                one_line(&file.title()),
                tally(counts)
            )?;
            if !self.is_silent {
                console(out, "      ", "printed outside tests", &file.console)?;
                for test in file.tests.iter().filter(|test| test.status != Status::Failed) {
                    console(out, "      ", &format!("printed by {}", test.name), &test.console)?;
                }
            }
            remarks(file).iter().try_for_each(|remark| paragraph(out, "      ", RISKY, remark))?;
            out.flush()
        })
    }

    pub fn end(&self, document: &Document) -> io::Result<()> {
        self.bar.finish_and_clear();
        if self.is_off || document.files.is_empty() {
            return Ok(());
        }
        let out = &mut terminal::stdout();
        for file in document.files {
            for error in &file.errors {
                heading(out, &file.title())?;
                failure::print(out, error)?;
            }
            for test in file.tests.iter().filter(|test| test.status == Status::Failed) {
                failed_test(out, file, test)?;
            }
        }
        writeln!(out)?;
        totals(out, document)?;
        out.flush()
    }
}

fn heading(out: &mut impl Write, title: &str) -> io::Result<()> {
    writeln!(out, "\n{BAD}FAIL{BAD:#}  {BOLD}{}{BOLD:#}", one_line(title))
}

fn console(out: &mut impl Write, indent: &str, title: &str, lines: &[Line]) -> io::Result<()> {
    if !lines.is_empty() {
        writeln!(out, "{indent}{DIM}{}:{DIM:#}", one_line(title))?;
    }
    lines.iter().try_for_each(|line| block(out, &format!("{indent}  "), Style::new(), &line.text))
}

/// What deserves a look, though it fails nothing.
fn remarks(file: &FileResult) -> Vec<String> {
    let mut remarks = Vec::new();
    for Diagnostic { message, place, notes, .. } in &file.remarks {
        let place = place.as_ref().map(|place| format!(", at {place}")).unwrap_or_default();
        let remark = [&[format!("{message}{place}")], &notes[..]].concat().join("; ");
        remarks.extend((!remarks.contains(&remark)).then_some(remark));
    }
    for leak in file.leaks.iter().take(MOST_LEAKS) {
        remarks.push(format!(
            "leak: {}, started in \"{}\", was still pending in \"{}\"",
            leak.work, leak.from, leak.into
        ));
    }
    let more_leaks = file.leaks.len().saturating_sub(MOST_LEAKS) as u64;
    remarks.extend(
        (more_leaks > 0).then(|| format!("and {}, which --json lists", counted(more_leaks, "more leak"))),
    );
    for test in &file.tests {
        if test.status == Status::Passed && test.retries > 0 {
            remarks.push(format!("passed only on try {}: {}", test.retries + 1, test.name));
        }
        if test.exploration.as_ref().is_some_and(|exploration| exploration.fails_alone) {
            remarks.push(format!("not explored, as it fails without the tests before it: {}", test.name));
        }
    }
    let dropped = file.console_lines_dropped;
    remarks.extend(
        (dropped > 0).then(|| format!("too much was printed: {} not kept", counted(dropped, "line"))),
    );
    remarks
}

fn failed_test(out: &mut impl Write, file: &FileResult, test: &TestEntry) -> io::Result<()> {
    heading(out, &format!("{} > {}", file.title(), test.name))?;
    let race = test.exploration.as_ref().and_then(|exploration| exploration.race.as_ref());
    if let Some(Race { story, .. }) = race {
        paragraph(out, "  ", RISKY, "It has a race: it passes in the usual order, and fails in another.")?;
        for (index, sentence) in story.iter().enumerate() {
            paragraph(out, if index == 0 { "  When  " } else { "  and   " }, Style::new(), sentence)?;
        }
    }
    for (index, error) in test.errors.iter().enumerate() {
        if index > 0 || race.is_some() {
            writeln!(out)?;
        }
        failure::print(out, error)?;
    }
    console(out, "  ", "it printed", &test.console)?;
    let Some(Race { chromium_can, replay, .. }) = race else { return Ok(()) };
    crate::explore::print_who_can(out, *chromium_can)?;
    writeln!(out, "  Replay it, or put `view` or `why` for `test`:\n    {}", defuse(replay))
}

fn totals(
    out: &mut impl Write,
    Document { counts, files, unsupported, seconds, seed, .. }: &Document,
) -> io::Result<()> {
    let sum = |count: fn(&FileResult) -> u32| files.iter().map(|file| u64::from(count(file))).sum();
    let snapshots = list(&[
        (sum(|file| file.snapshots.unmatched), "missing or different (--update writes them)"),
        (sum(|file| file.snapshots.added), "written"),
        (sum(|file| file.snapshots.updated), "updated"),
        (sum(|file| file.snapshots.obsolete.len() as u32), "obsolete"),
        (sum(|file| file.snapshots.matched), "matched"),
    ]);
    let style = if counts.failed_files > 0 {
        BAD
    } else if counts.passed > 0 {
        GOOD
    } else {
        RISKY
    };
    let failed = (counts.failed_files > 0).then(|| format!("{} of ", counts.failed_files));
    let of_files = format!(
        "{}{}{}",
        failed.as_deref().unwrap_or_default(),
        counted(counts.files, "file"),
        if failed.is_some() { " failed" } else { "" }
    );
    paragraph(out, "Tests      ", style, &format!("{} ({of_files})", tally(*counts)))?;
    snapshots.map_or(Ok(()), |text| paragraph(out, "Snapshots  ", Style::new(), &text))?;
    explored(files).map_or(Ok(()), |text| paragraph(out, "Explored   ", Style::new(), &text))?;
    let names: BTreeSet<_> =
        unsupported.iter().filter(|item| item.effect > Effect::None).map(|item| &*item.name).collect();
    if !names.is_empty() {
        let text = format!("{}, so Vitest's results may differ", Vec::from_iter(names).join(", "));
        paragraph(out, "Without    ", RISKY, &text)?;
    }
    let ending = if browser::is_interrupted() { ", when it was interrupted" } else { "" };
    paragraph(out, "Time       ", DIM, &format!("{seconds:.2} s{ending} (seed {seed})"))
}

fn explored(files: &[FileResult]) -> Option<String> {
    let all: Vec<_> =
        files.iter().flat_map(|file| &file.tests).filter_map(|test| test.exploration.as_ref()).collect();
    let count =
        |fits: fn(&test_runner::Exploration) -> u64| all.iter().map(|exploration| fits(exploration)).sum();
    let searched = count(|test| u64::from(test.runs > 0 && !test.fails_alone));
    let (races, runs) = (count(|test| test.race.is_some().into()), count(|test| test.runs));
    let rest = list(&[
        (count(|test| u64::from(test.runs == 0 && test.exhausted)), "with only one order"),
        (count(|test| test.fails_alone.into()), "that cannot run alone"),
    ]);
    let inconclusive = Some(count(|test| test.inconclusive)).filter(|&runs| runs > 0);
    let mut text =
        format!("{} in {}: {}", counted(searched, "test"), counted(runs, "run"), counted(races, "race"));
    text.extend(
        inconclusive
            .map(|runs| format!(", and {} in which our delays ran out a time limit", counted(runs, "run"))),
    );
    text.extend(rest.map(|rest| format!(". Other tests: {rest}")));
    (!all.is_empty()).then_some(text)
}
