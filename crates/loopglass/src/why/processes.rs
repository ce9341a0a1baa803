//! The run's processes and threads, and what passed between them, for a terminal.

use std::io::{self, Write};

use clap::builder::styling::Style;
use textwrap::core::display_width;
use trace::{Message, MessageKind, counted};

use super::Explanation;
use crate::output::terminal::{self, BOLD, DIM, paragraph};

const MOST_ROWS: usize = 20;
const MOST_MESSAGES: usize = 500;

fn amount(kind: MessageKind, count: u64) -> String {
    match kind {
        MessageKind::Request => counted(count, "request"),
        MessageKind::Reply => counted(count, "reply").replace("ys", "ies"),
        MessageKind::Input => counted(count, "input event"),
        MessageKind::Message => counted(count, "message"),
    }
}

/// Each route with how many messages of each kind took it, in order of first use.
fn tally(messages: &[Message]) -> Vec<(String, String)> {
    let mut counts = std::collections::HashMap::new();
    for message in messages {
        let next = counts.len();
        let key = (&message.from, &message.to, message.is_relayed, message.kind);
        counts.entry(key).or_insert((next, message, 0)).2 += 1;
    }
    let mut counts: Vec<_> = counts.into_values().collect();
    counts.sort_by_key(|(first_use, ..)| *first_use);
    counts.into_iter().map(|(_, message, count)| (message.route(), amount(message.kind, count))).collect()
}

fn print_rows(out: &mut impl Write, title: &str, rows: &[(String, String)], most: usize) -> io::Result<()> {
    writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
    let shown = &rows[..most.min(rows.len())];
    let width = shown.iter().map(|(name, _)| display_width(name)).max().unwrap_or(0);
    for (name, text) in shown {
        if text.is_empty() {
            paragraph(out, "  ", Style::new(), name)?;
        } else if width + 20 > terminal::width() {
            paragraph(out, "  ", Style::new(), &format!("{name}: {text}"))?;
        } else {
            paragraph(out, &format!("  {name}{}  ", " ".repeat(width - display_width(name))), DIM, text)?;
        }
    }
    match rows.len() - shown.len() {
        0 => Ok(()),
        rest => {
            paragraph(out, "  ", DIM, &format!("… {}; --all shows them", counted(rest as u64, "more row")))
        }
    }
}

impl Explanation<'_> {
    /// One thread with its folder and its user is what every run has, so that is left out unless `lists_each`.
    pub(super) fn print_processes(
        &self,
        out: &mut impl Write,
        lists_each: bool,
        all: bool,
    ) -> io::Result<()> {
        let processes = self.graph.processes();
        let parts: usize = processes.iter().map(|process| process.threads.len().max(1)).sum();
        if parts <= 2 && !lists_each {
            return Ok(());
        }
        let most = |usual| if all { usize::MAX } else { usual };
        let rows: Vec<_> =
            processes.into_iter().map(|process| (process.name, process.threads.join(", "))).collect();
        print_rows(out, "Processes and threads", &rows, most(MOST_ROWS))?;
        let messages = self.graph.messages();
        if !lists_each {
            return print_rows(out, "Messages (--messages lists them)", &tally(&messages), most(MOST_ROWS));
        }
        let time = |message: &Message| format!("{:.1} ms", message.sent.as_millis());
        let digits = messages.last().map_or(0, |message| time(message).len());
        let row = |message| {
            (
                format!("{:>digits$}", time(message)),
                format!("{}: {}", message.route(), self.words.message(message)),
            )
        };
        print_rows(out, "Messages", &messages.iter().map(row).collect::<Vec<_>>(), most(MOST_MESSAGES))
    }
}
