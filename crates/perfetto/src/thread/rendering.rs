//! The phases of rendering, as slices.

use protocol::{Phase, Rendering};

use super::Thread;
use crate::{
    packets,
    words::{Interned, Word},
};

/// Its name, and what its count is of.
fn words(phase: Phase) -> (Word, Word) {
    match phase {
        Phase::Parse => (Word::Parse, Word::Bytes),
        Phase::Style => (Word::Style, Word::Elements),
        Phase::Layout => (Word::Layout, Word::Boxes),
        Phase::Layers => (Word::Layers, Word::StackingContexts),
        Phase::Paint => (Word::Paint, Word::Commands),
    }
}

impl Thread {
    pub(super) fn render(&mut self, event: &Rendering) {
        match *event {
            Rendering::Phase { phase, site } => {
                self.phases.push(phase);
                self.begin(|slice| slice.name(Interned::Word(words(phase).0)).site(site));
            }
            Rendering::Done { count } => {
                let Some(phase) = self.phases.pop().filter(|_| self.open_slices > 0) else { return };
                self.open_slices -= 1;
                self.sequence.event(packets::Phase::End, self.time, |slice| {
                    count.inspect(|&count| _ = slice.count(words(phase).1, count));
                });
            }
            Rendering::Forced(ref forced) => self.instant(|instant| {
                instant.name(Interned::Word(Word::ForcedLayout)).site(forced.read);
                instant.interned(Word::ChangedAt, Interned::Place(forced.changed))
            }),
            Rendering::Shown { .. } | Rendering::Unseen(_) => {}
        }
    }
}
