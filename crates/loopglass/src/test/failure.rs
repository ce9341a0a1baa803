//! One failure on a terminal: its message, its diff, and the user's code around it.

use std::{
    fs,
    io::{self, Write},
};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use clap::builder::styling::{AnsiColor, Style};
use protocol::{Diagnostic, Place};
use test_runner::Failure;

use crate::output::terminal::{BOLD, DIM, GOOD, defuse};

const INDENT: &str = "  ";
const LINES_AROUND: usize = 2;
const MOST_FRAMES: usize = 6;

/// Libraries colour their messages for a terminal. Those codes are dropped, and any others are shown.
pub fn plain(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let start = pieces.next().unwrap_or_default().to_owned();
    defuse(&pieces.fold(start, |text, piece| {
        match piece
            .trim_start_matches(|character: char| character.is_ascii_digit() || character == ';')
            .strip_prefix('m')
        {
            Some(rest) => text + rest,
            None => text + "\u{1b}[" + piece,
        }
    }))
}

pub fn block(out: &mut impl Write, indent: &str, style: Style, text: &str) -> io::Result<()> {
    plain(text).trim_end().split('\n').try_for_each(|line| match line {
        "" => writeln!(out),
        _ => writeln!(out, "{indent}{style}{line}{style:#}"),
    })
}

fn code_frame(place: &Place, known_line: Option<&str>) -> Option<String> {
    let number = (place.line as usize).checked_sub(1)?;
    let is_file = fs::metadata(&place.file).is_ok_and(|metadata| metadata.is_file());
    let text = is_file.then(|| fs::read_to_string(&place.file).ok()).flatten();
    let (first, lines): (_, Vec<_>) = match &text {
        Some(text) => {
            let first = number.saturating_sub(LINES_AROUND);
            // A syntax error can be just past the last line.
            let end = (text.lines().count() == number).then_some(" ");
            (first, text.lines().chain(end).take(number + 1 + LINES_AROUND).skip(first).collect())
        }
        None => (number, vec![known_line?]),
    };
    let line = lines.get(number - first)?;
    let before: usize = lines[..number - first].iter().map(|line| line.len() + 1).sum();
    let start = line.floor_char_boundary(place.column.saturating_sub(1) as usize);
    let mark = AnnotationKind::Primary.span(before + start..before + line.ceil_char_boundary(start + 1));
    let snippet =
        Snippet::source(lines.join("\n")).path(defuse(&place.file)).line_start(first + 1).fold(false);
    Some(Renderer::styled().render(&[Group::with_level(Level::ERROR).element(snippet.annotation(mark))]))
}

pub fn print(out: &mut impl Write, Failure { diagnostic, diff }: &Failure) -> io::Result<()> {
    let Diagnostic { message, place, source_line, stack, notes, help, .. } = diagnostic;
    let (headline, rest) = message.split_once('\n').unwrap_or((message, ""));
    block(out, INDENT, BOLD, headline)?;
    if !rest.trim().is_empty() {
        block(out, INDENT, Style::new(), rest)?;
    }
    if let Some(diff) = diff {
        writeln!(out)?;
        for line in diff.trim_matches('\n').lines() {
            let style = match line.as_bytes().first() {
                Some(b'-') => GOOD,
                Some(b'+') => AnsiColor::Red.on_default(),
                _ => Style::new(),
            };
            block(out, INDENT, style, line)?;
        }
    }
    if let Some(place) = place {
        writeln!(out)?;
        match code_frame(place, source_line.as_deref()) {
            Some(frame) => frame.lines().try_for_each(|line| writeln!(out, "{INDENT}{line}"))?,
            None => block(out, INDENT, DIM, &format!("at {place}"))?,
        }
    }
    let own: Vec<_> = stack.iter().filter(|frame| !frame.place.is_in_a_package()).take(MOST_FRAMES).collect();
    if own.len() > 1 {
        own.iter().try_for_each(|frame| block(out, INDENT, DIM, &frame.to_string()))?;
    }
    notes.iter().chain(help).try_for_each(|note| block(out, INDENT, Style::new(), note))
}
