use oxc_diagnostics::{Diagnostics, OxcDiagnostic};

use crate::position::{Lines, Position};

/// The text is not valid in its language, or is past a [limit](crate#limits).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub message: String,
    pub position: Position,
}

impl SyntaxError {
    pub(crate) fn at(text: &str, offset: usize, message: String) -> SyntaxError {
        SyntaxError { message, position: Lines::new(text).position(offset) }
    }
}

/// Fails with the diagnostic that comes first in the text. Warnings count: they are how oxc says that it
/// could not compile something faithfully.
pub(crate) fn check(text: &str, diagnostics: &Diagnostics) -> Result<(), SyntaxError> {
    match diagnostics.iter().min_by_key(|error| offset(error)) {
        Some(error) => Err(SyntaxError::at(text, offset(error), error.message.to_string())),
        None => Ok(()),
    }
}

/// Without a primary label, the last is the fault: earlier ones point at what it clashes with.
fn offset(error: &OxcDiagnostic) -> usize {
    let culprit = error.labels.iter().max_by_key(|label| (label.primary(), label.offset()));
    culprit.map_or(0, |label| label.offset() as usize)
}
