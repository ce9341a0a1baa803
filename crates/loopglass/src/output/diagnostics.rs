//! Our own remarks, on standard error, with the user's line in a code frame.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use browser::{InputError, Site};
use protocol::{Diagnostic, DiagnosticKind, StackFrame};

use super::terminal::{defuse, tab_label};
use crate::{Error, Status};

pub fn status(kind: DiagnosticKind) -> Status {
    match kind {
        DiagnosticKind::Note | DiagnosticKind::Warning => Status::Fine,
        DiagnosticKind::UncaughtError
        | DiagnosticKind::UnhandledRejection
        | DiagnosticKind::FailedAssertion
        | DiagnosticKind::FailedAction
        | DiagnosticKind::FailedLoad => Status::PageFailed,
        DiagnosticKind::BadInput => Status::BadInput,
        DiagnosticKind::Limit => Status::Limit,
    }
}

pub fn from_error(error: Error) -> Diagnostic {
    let mut diagnostic = Diagnostic::new(DiagnosticKind::BadInput, error.to_string());
    if let Error::Input(InputError::Malformed { place, line, .. }) = error {
        (diagnostic.place, diagnostic.source_line) = (Some(place), Some(line));
    }
    diagnostic
}

/// Names the site's files by their paths.
pub fn localize(mut diagnostic: Diagnostic, site: &Site) -> Diagnostic {
    let site = site.tab(diagnostic.tab.map_or(0, |number| number - 1));
    diagnostic.localize(|text| site.localize(text));
    diagnostic
}

pub fn print(diagnostic: &Diagnostic) -> io::Result<()> {
    let level = match diagnostic.kind {
        DiagnosticKind::Note => Level::NOTE,
        DiagnosticKind::Warning => Level::WARNING,
        _ => Level::ERROR,
    };
    let mut group = Group::with_title(level.primary_title(tab_label(diagnostic.tab) + &diagnostic.message));
    if let Some(place) = &diagnostic.place {
        let (file, number) = (defuse(&place.file), place.line as usize);
        group = match &diagnostic.source_line {
            Some(line) => {
                let start = line.floor_char_boundary(place.column.saturating_sub(1) as usize);
                let mark = AnnotationKind::Primary.span(start..line.ceil_char_boundary(start + 1));
                group.element(Snippet::source(line).path(file).line_start(number).annotation(mark))
            }
            None => group.element(Origin::path(file).line(number).char_column(place.column as usize)),
        };
    }
    if diagnostic.stack.len() > 1 {
        let frames: Vec<_> = diagnostic.stack.iter().map(StackFrame::to_string).collect();
        group = group.element(Level::NOTE.with_name("stack").message(defuse(&frames.join("\n"))));
    }
    group = group.elements(diagnostic.notes.iter().map(|note| Level::NOTE.no_name().message(defuse(note))));
    group = group.elements(diagnostic.help.iter().map(|help| Level::HELP.message(defuse(help))));
    writeln!(anstream::stderr().lock(), "{}", Renderer::styled().render(&[group]))
}
