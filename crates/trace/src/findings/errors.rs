//! Stack overflows and unhandled rejections.

use protocol::{Diagnostic, DiagnosticKind, StackFrame};

use super::{FindingKind, Findings};
use crate::Words;

pub(super) fn find(words: &Words, diagnostic: &Diagnostic, found: &mut Findings) {
    if diagnostic.message.ends_with("RangeError: Maximum call stack size exceeded") {
        let cycle = repeating_frames(&diagnostic.stack);
        let name = |frame: &StackFrame| {
            format!(
                "{} ({})",
                if frame.function.is_empty() { "a function" } else { &frame.function },
                words.place(&frame.place)
            )
        };
        let calls = cycle.iter().rev().map(name).collect::<Vec<_>>().join(" calls ");
        let message = || {
            if cycle.is_empty() {
                "the stack overflowed".into()
            } else {
                format!("the stack overflowed; this repeats: {calls}")
            }
        };
        found.add(
            FindingKind::StackOverflow,
            cycle.first().map(|frame| &frame.place).or(diagnostic.place.as_ref()),
            message,
        );
    }
    if diagnostic.kind == DiagnosticKind::UnhandledRejection {
        let reason = diagnostic.message.trim_start_matches("Uncaught (in promise) ");
        found.add(FindingKind::UnhandledRejection, diagnostic.place.as_ref(), || {
            format!("a promise was rejected and nobody handled it: {reason}")
        });
    }
}

/// The shortest run of frames that the outer end of the stack repeats. The innermost frame stops anywhere.
fn repeating_frames(stack: &[StackFrame]) -> &[StackFrame] {
    let cycle_from = |skipped: usize| {
        let frames = stack.get(skipped..)?;
        let period = (1..frames.len()).find(|&period| {
            frames.len() - period >= 2 && frames.iter().zip(&frames[period..]).all(|(a, b)| a == b)
        })?;
        Some(&frames[..period])
    };
    (1..4).find_map(cycle_from).unwrap_or_default()
}
