//! Keeps oxc, which recurses without a check, inside its stack.
//!
//! Only a parser can tell how deep a text really nests: `!!!x` and `a + b + c` need no brackets, and a
//! bracket may be in a regular expression. But each level takes at least one token, so a stack in proportion
//! to the tokens is always enough. Only the part that is used takes memory.

use std::{panic, sync::OnceLock, thread};

use crate::SyntaxError;

const MAX_OPEN_BRACKETS: usize = 5_000;
const MAX_TOKENS: usize = 2_000_000;
/// Over twice what the hungriest construct, a nested tuple type, takes.
const STACK_PER_TOKEN: usize = 4 << 10;
const CALLER_STACK: usize = 64 << 20;

static OBSERVER: OnceLock<fn(isize)> = OnceLock::new();

/// For a process whose memory is capped. `observer` is told the bytes of a stack before it is mapped, and their negative
/// once it has gone.
pub fn observe_stacks(observer: fn(isize)) {
    let _ = OBSERVER.set(observer);
}

/// Runs `work`, which may recurse over the syntax of `text`, or refuses the text.
pub(crate) fn guard<T: Send>(text: &str, work: impl FnOnce() -> T + Send) -> Result<T, SyntaxError> {
    let stack = count_tokens(text)? * STACK_PER_TOKEN;
    if stack <= CALLER_STACK {
        return Ok(work());
    }
    let tell = |change| OBSERVER.get().inspect(|observer| observer(change));
    tell(stack as isize);
    let outcome =
        thread::scope(|scope| match thread::Builder::new().stack_size(stack).spawn_scoped(scope, work) {
            Ok(thread) => Ok(thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))),
            Err(error) => {
                Err(SyntaxError::at(text, 0, format!("Not enough memory to parse this file: {error}")))
            }
        });
    tell(-(stack as isize));
    outcome
}

/// Counts words and punctuation marks, wherever they are, so never fewer than a lexer would nest on.
fn count_tokens(text: &str) -> Result<usize, SyntaxError> {
    let (mut tokens, mut open, mut in_word) = (0, 0_usize, false);
    for (offset, character) in text.char_indices() {
        let is_word = character.is_alphanumeric();
        tokens += usize::from(if is_word { !in_word } else { !character.is_whitespace() });
        in_word = is_word;
        match character {
            '(' | '[' | '{' => open += 1,
            ')' | ']' | '}' => open = open.saturating_sub(1),
            _ => {}
        }
        let message = if open > MAX_OPEN_BRACKETS {
            format!("Nested too deeply: more than {MAX_OPEN_BRACKETS} open brackets")
        } else if tokens > MAX_TOKENS {
            format!("File too large: more than {MAX_TOKENS} words and punctuation marks")
        } else {
            continue;
        };
        return Err(SyntaxError::at(text, offset, message));
    }
    Ok(tokens)
}
