//! Laying out reports for a terminal. A page's text stays text.

use std::io::{self, Write};

use anstream::AutoStream;
use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;
use textwrap::{WordSeparator, WordSplitter};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const NOTABLE: Style = AnsiColor::Cyan.on_default();
pub const RISKY: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Standard output. It drops colour where that is not wanted.
pub fn stdout() -> impl Write {
    let choice = AutoStream::choice(&io::stdout());
    AutoStream::new(Box::new(io::BufWriter::new(io::stdout().lock())) as Box<dyn Write>, choice)
}

pub fn width() -> usize {
    terminal_size::terminal_size_of(io::stdout()).map_or(80, |(width, _)| usize::from(width.0).clamp(50, 140))
}

/// Escapes what a terminal would obey, so that a page's text cannot move the cursor, hide a line or reverse one.
pub fn defuse(text: &str) -> String {
    let is_obeyed = |character: char| {
        matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || (character.is_control() && !matches!(character, '\n' | '\t'))
    };
    text.chars().fold(String::with_capacity(text.len()), |mut safe, character| {
        if is_obeyed(character) {
            safe.extend(character.escape_default())
        } else {
            safe.push(character)
        }
        safe
    })
}

/// What starts a line of one of several tabs.
pub fn tab_label(number: Option<usize>) -> String {
    number.map(|number| format!("[tab {number}] ")).unwrap_or_default()
}

/// Defused, and broken into rows of at most `width` columns.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    const NO_BREAK: char = '\u{2028}';
    let options = textwrap::Options::new(width)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation);
    // Defused text has no such character of its own.
    let text = defuse(text).replace('\t', "  ").replace(" ms", &format!("{NO_BREAK}ms"));
    textwrap::wrap(&text, options).into_iter().map(|row| row.replace(NO_BREAK, " ")).collect()
}

/// Writes `lead`, and then the text in a block to the right of it.
pub fn paragraph(out: &mut impl Write, lead: &str, style: Style, text: &str) -> io::Result<()> {
    let indent = textwrap::core::display_width(lead);
    for (row, text) in
        wrap(&text.replace('\n', "\\n"), width().saturating_sub(indent).max(20)).iter().enumerate()
    {
        let lead = if row == 0 { lead } else { &" ".repeat(indent) };
        writeln!(out, "{lead}{style}{text}{style:#}")?;
    }
    Ok(())
}

pub fn write_json(out: &mut impl Write, document: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, document)?;
    writeln!(out)?;
    out.flush()
}
