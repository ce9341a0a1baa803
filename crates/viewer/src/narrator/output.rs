//! What the run has to say: its lines, its problems and its end.

use protocol::{DiagnosticKind, trace::SiteId};

use super::{Narrator, micros, sentence};
use crate::{
    Run,
    model::{Id, Line, NONE, Problem, StepKind},
};

impl Narrator<'_> {
    pub(super) fn print(&mut self, moment: Option<usize>, site: SiteId) {
        let Some(&line) = moment.and_then(|moment| self.lines.get(&moment)) else { return };
        self.move_to(site);
        let text: String = self.graph.lines[line].console.text.chars().take(80).collect();
        let first_line = text.lines().next().unwrap_or_default().replace('`', "'");
        let dots = if first_line.len() < self.graph.lines[line].console.text.len() { "…" } else { "" };
        let place = self.located("from", self.place_of(site));
        let step = self.step(StepKind::Other, format!("The console prints `{first_line}{dots}`{place}."));
        let items: Vec<_> = self.thread().open.iter().filter_map(|open| open.item).collect();
        for item in items {
            let first = &mut self.run.items.line[item as usize];
            *first = if *first == NONE { line as Id } else { *first };
        }
        self.show_lines(line + 1, step);
    }

    /// Lines keep the order that `run` prints them in, even if two threads print at one instant.
    fn show_lines(&mut self, count: usize, step: Id) {
        for line in self.run.lines.len as usize..count {
            let console = &self.graph.lines[line].console;
            let link = self.graph.point_of(line).map_or(NONE, |point| point.span as Id);
            self.run.lines.push(Line {
                text: console.text.clone(),
                level: console.level,
                tab: console.tab.unwrap_or(0),
                step,
                link,
            });
        }
    }

    pub(super) fn show_problems(&mut self, count: usize) {
        for diagnostic in self.graph.diagnostics.get(self.run.problems.len()..count).unwrap_or_default() {
            let is_remark = matches!(diagnostic.kind, DiagnosticKind::Note | DiagnosticKind::Warning);
            let place = diagnostic.place.as_ref().and_then(|place| self.place(place));
            let mut step = self.next_step();
            if !is_remark {
                let resumed = std::mem::replace(&mut self.thread().place, place);
                let message = diagnostic.message.lines().next().unwrap_or_default();
                step = self.step(StepKind::Other, sentence(message.trim_end_matches('.').into()));
                self.thread().place = resumed;
            }
            self.run.problems.push(Problem {
                step,
                place: place.unwrap_or(NONE),
                diagnostic: diagnostic.clone(),
            });
        }
    }

    pub(super) fn finish(mut self, is_whole: bool) -> Run {
        self.current = 0;
        self.show_problems(self.graph.diagnostics.len());
        let limit = self.graph.diagnostics.iter().find(|diagnostic| diagnostic.kind == DiagnosticKind::Limit);
        let text = match limit {
            _ if !is_whole => {
                "The steps end here, because there are too many. The console shows the rest of the run."
            }
            Some(limit) if limit.tab.is_some() => "The run is over. A tab was stopped before its end.",
            Some(_) => "The run was stopped at a limit.",
            None if self.graph.end.is_none() => "The run was interrupted.",
            None => "The run is over.",
        };
        self.now = self.now.max(self.graph.end.filter(|_| is_whole).unwrap_or_default());
        if is_whole {
            (self.thread().top, self.thread().place) = (None, None);
        }
        let last = self.step(StepKind::Task, text.into());
        self.show_lines(self.graph.lines.len(), last);
        // A task that the trace leaves unfinished lasts to the end.
        for bar in self.threads.iter().filter_map(|thread| thread.bar) {
            self.run.bars.end[bar as usize] = micros(self.now);
        }
        self.list_messages();
        self.run.texts = vec![String::new(); self.texts.len()];
        self.texts.into_iter().for_each(|(text, id)| self.run.texts[id as usize] = text);
        self.run
    }
}
