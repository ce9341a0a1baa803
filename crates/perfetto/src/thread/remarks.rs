//! Console lines and diagnostics, which come apart from the events and are put back among them.

use event_loop::Time;
use protocol::{ConsoleLine, Diagnostic, trace::SiteId};

use super::Thread;
use crate::words::Word;

/// The most bytes of a line that name its instant, and the most that the instant holds.
const TITLE_BYTES: usize = 80;
const TEXT_BYTES: usize = 10_000;

/// A console line or a diagnostic.
pub(super) struct Remark {
    level: String,
    text: String,
    site: String,
}

impl Remark {
    fn new(level: impl std::fmt::Debug, text: &str, site: String) -> Self {
        Self { level: format!("{level:?}"), text: text[..text.floor_char_boundary(TEXT_BYTES)].into(), site }
    }
}

impl Thread {
    pub fn print(&mut self, line: &ConsoleLine) {
        let remark = Remark::new(line.level, &line.text, String::new());
        if line.mark.index <= self.marks {
            self.show(&remark, 0);
        } else {
            self.lines.push_back((line.mark.index, Time((line.time_ms * 1e6) as u64), remark));
        }
    }

    pub fn diagnose(&mut self, diagnostic: &Diagnostic) {
        // Code that fails in a loop need not make a single event.
        self.show_diagnostics();
        let site = diagnostic.place.as_ref().map(ToString::to_string).unwrap_or_default();
        self.diagnostics.push(Remark::new(diagnostic.kind, &diagnostic.message, site));
    }

    pub(super) fn show_line(&mut self, site: SiteId) {
        while let Some((.., remark)) = self.lines.pop_front_if(|(mark, ..)| *mark <= self.marks) {
            self.show(&remark, site);
        }
    }

    pub(super) fn show_diagnostics(&mut self) {
        std::mem::take(&mut self.diagnostics).iter().for_each(|remark| self.show(remark, 0));
    }

    fn show(&mut self, Remark { level, text, site: place }: &Remark, site: SiteId) {
        let title = text[..text.floor_char_boundary(TITLE_BYTES)].replace(char::is_control, " ");
        self.instant(|instant| {
            instant.name_once(&format!("{level}: {title}")).text(Word::Level, level);
            instant.text(Word::Text, text).text(Word::Site, place).site(site)
        });
    }

    /// Those whose events were lost with the renderer.
    pub(super) fn show_remaining(&mut self) {
        while let Some((_, time, remark)) = self.lines.pop_front() {
            self.time = self.time.max(time);
            self.show(&remark, 0);
        }
        self.show_diagnostics();
    }
}
