//! The explanation for a terminal: the console on the left, and the verdict and reason beside each line.

use std::io::{self, Write};

use clap::builder::styling::Style;
use protocol::Level;
use textwrap::core::display_width;
use trace::{Order, counted, milliseconds};

use super::Explanation;
use crate::output::{
    diagnostics,
    terminal::{self, BAD, BOLD, DIM, GOOD, NOTABLE, RISKY, paragraph, wrap},
};

/// A longer console is cut to its first and last lines.
const MOST_LINES: usize = 500;
const SHOWN_AT_EACH_END: usize = 50;
const MOST_CAUSES: usize = 30;
const MOST_FINDINGS: usize = 20;
const MOST_DIAGNOSTICS: usize = 20;
/// The console's share of the width. A wider line gets rows of its own.
const CONSOLE_SHARE: f64 = 0.3;

fn describe(order: Order) -> (&'static str, Style, &'static str) {
    match order {
        Order::Guaranteed => ("guaranteed", GOOD, "the standards force it after the line before"),
        Order::Chromium => ("chromium", NOTABLE, "the standards leave it open, but Chromium always keeps it"),
        Order::Timing => ("timing", RISKY, "it depends on how fast things are: do not rely on it"),
    }
}

/// The widths of the table's parts.
struct Columns {
    number: usize,
    console: usize,
    all: usize,
}

impl Explanation<'_> {
    pub(super) fn print(&self, lists_messages: bool, all: bool) -> io::Result<()> {
        let (out, count) = (&mut terminal::stdout(), self.graph.lines.len());
        let hidden =
            if all || count <= MOST_LINES { 0..0 } else { SHOWN_AT_EACH_END..count - SHOWN_AT_EACH_END };
        let shown = || (0..hidden.start).chain(hidden.end..count);
        let columns = self.columns(shown());
        for line in shown() {
            if line == hidden.end && !hidden.is_empty() {
                let lead = " ".repeat(columns.number + 2);
                paragraph(
                    out,
                    &lead,
                    DIM,
                    &format!("… {}; --all shows them …", counted(hidden.len() as u64, "more line")),
                )?;
            }
            self.print_line(out, line, &columns)?;
        }
        self.print_summary(out)?;
        self.print_processes(out, lists_messages, all)?;
        self.print_findings(out, if all { usize::MAX } else { MOST_FINDINGS })?;
        out.flush()?;
        self.print_diagnostics(if all { usize::MAX } else { MOST_DIAGNOSTICS })
    }

    fn columns(&self, lines: impl Iterator<Item = usize>) -> Columns {
        let all = terminal::width();
        let widths = lines.map(|line| display_width(&self.graph.lines[line].console.text));
        let console = widths.max().unwrap_or(0).clamp(1, (all as f64 * CONSOLE_SHARE) as usize);
        Columns { number: self.graph.lines.len().to_string().len(), console, all }
    }

    /// Each row of the page's text starts with a bar, so that no text can pass for a row of ours.
    fn print_line(&self, out: &mut impl Write, line: usize, columns: &Columns) -> io::Result<()> {
        let (console, verdict) = (&self.graph.lines[line].console, self.judgement.verdicts[line]);
        let style = if matches!(console.level, Level::Warn | Level::Error) { BAD } else { BOLD };
        let (mut number, digits) = ((line + 1).to_string(), columns.number);
        let mut gutter = |has_text| {
            format!(
                "{DIM}{:>digits$} {}{DIM:#} ",
                std::mem::take(&mut number),
                if has_text { '│' } else { ' ' }
            )
        };
        let mut rows = wrap(&console.text, columns.all - digits - 3);
        let mut beside =
            (rows.len() == 1 && display_width(&rows[0]) <= columns.console).then(|| rows.remove(0));
        for row in rows {
            writeln!(out, "{}{style}{row}{style:#}", gutter(true))?;
        }
        let room = columns.all - digits - columns.console - 5;
        let (word, colour, _) = verdict.map_or(("", Style::new(), ""), |verdict| describe(verdict.order));
        let reason = format!(
            "{word}{}{}",
            if word.is_empty() { "" } else { " · " },
            self.words.reason(line).replace('\n', "\\n")
        );
        let mut remarks = wrap(&reason, room);
        remarks.iter_mut().take(1).for_each(|first| {
            *first = format!("{colour}{word}{colour:#}{}", first.strip_prefix(word).unwrap_or(first))
        });
        let flip = verdict
            .and_then(|verdict| self.words.flip(verdict))
            .map(|flip| wrap(&format!("({})", flip.replace('\n', "\\n")), room));
        remarks.extend(flip.into_iter().flatten().map(|row| format!("{DIM}{row}{DIM:#}")));
        for remark in remarks {
            let (gutter, text) = (gutter(beside.is_some()), beside.take().unwrap_or_default());
            let padding = " ".repeat(columns.console - display_width(&text) + 2);
            writeln!(out, "{gutter}{style}{text}{style:#}{padding}{remark}")?;
        }
        Ok(())
    }

    fn print_summary(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out)?;
        for order in [Order::Guaranteed, Order::Chromium, Order::Timing] {
            let (word, colour, meaning) = describe(order);
            if self.judgement.verdicts.iter().flatten().any(|verdict| verdict.order == order) {
                paragraph(out, &format!("{colour}{word:<10}{colour:#}  "), DIM, meaning)?;
            }
        }
        let microtasks = self
            .graph
            .ran()
            .filter_map(|task| self.graph.tasks[task].run.as_ref())
            .map(|run| run.microtasks)
            .sum();
        let (lines, tasks) = (
            counted(self.graph.lines.len() as u64, "line"),
            counted(self.graph.ran().count() as u64, "task"),
        );
        let mut summary = format!("{lines} from {tasks} and {}", counted(microtasks, "microtask"));
        summary.extend(
            self.graph.end.map(|end| format!(" in {} of page time", milliseconds(end - Default::default()))),
        );
        summary
            .extend((self.judgement.reruns > 0).then(|| {
                format!("; checked against {}", counted(self.judgement.reruns as u64, "other run"))
            }));
        summary.extend(self.graph.is_truncated.then_some("; the trace was too long, and this is its start"));
        summary.push('.');
        summary
            .extend(self.graph.lines.is_empty().then_some(" Add a `console.log` where you want a reason."));
        paragraph(out, "", DIM, &summary)
    }

    fn print_findings(&self, out: &mut impl Write, most: usize) -> io::Result<()> {
        for finding in self.findings.iter().take(most) {
            let place = finding
                .place
                .as_ref()
                .map(|place| format!(" at {}:{}", self.site.localize(&place.file), place.line));
            let times = if finding.count > 1 {
                format!(" ({})", counted(finding.count, "time"))
            } else {
                String::new()
            };
            writeln!(out)?;
            paragraph(
                out,
                "",
                RISKY,
                &format!("{}{}{times}", finding.kind.title(), place.unwrap_or_default()),
            )?;
            paragraph(out, "  ", Style::new(), &finding.message)?;
            paragraph(out, "  ", DIM, finding.remedy)?;
        }
        let rest = self.findings.len().saturating_sub(most) as u64;
        if rest == 0 {
            Ok(())
        } else {
            writeln!(out, "\n{}; --all shows them", counted(rest, "more finding"))
        }
    }

    fn print_diagnostics(&self, most: usize) -> io::Result<()> {
        // The last one says how the run ended.
        let is_shown = |&(index, _): &(usize, _)| index < most || index + 1 == self.diagnostics.len();
        self.diagnostics
            .iter()
            .enumerate()
            .filter(is_shown)
            .try_for_each(|(_, diagnostic)| diagnostics::print(diagnostic))
    }

    pub(super) fn print_causes(&self, line: usize, all: bool) -> io::Result<()> {
        let out = &mut terminal::stdout();
        self.print_line(out, line, &self.columns([line].into_iter()))?;
        let (causes, earlier) = self.words.causes(line, if all { usize::MAX } else { MOST_CAUSES });
        writeln!(out, "\n{BOLD}What led to it{BOLD:#}")?;
        if earlier > 0 {
            paragraph(
                out,
                "",
                DIM,
                &format!("… {}; --all shows them …", counted(earlier as u64, "earlier cause")),
            )?;
        }
        let digits = causes.last().map_or(0, |cause| format!("{:.1}", cause.time_ms).len());
        for cause in causes {
            if let Some(route) = &cause.route {
                paragraph(out, &" ".repeat(digits + 5), NOTABLE, route)?;
            }
            let thread =
                if cause.is_on_the_only_page { String::new() } else { format!("in {}: ", cause.thread) };
            paragraph(
                out,
                &format!("{DIM}{:>digits$.1} ms{DIM:#}  ", cause.time_ms),
                Style::new(),
                &(thread + &cause.text),
            )?;
            if let (Some(place), Some(code)) = (cause.place, cause.code.filter(|code| !code.is_empty())) {
                paragraph(out, &format!("{:digits$}     {DIM}{} │{DIM:#} ", "", place.line), DIM, &code)?;
            }
        }
        out.flush()?;
        self.print_diagnostics(MOST_DIAGNOSTICS)
    }
}
