//! What runs: tasks, microtasks, callbacks and the functions in them.

use std::time::Duration;

use event_loop::{TaskSource, Time};
use protocol::trace::{Mark, NameId, SiteId};
use trace::{SpanId, SpanKind, milliseconds};

use super::{Fresh, Narrator, micros, sentence};
use crate::model::{Bar, Frame, Id, NONE, StepKind};

/// Script that runs this long between two steps gets a step that says so.
const LONG_STRETCH: Duration = Duration::from_millis(4);

/// A span that has started and not ended.
pub(super) struct Open {
    pub span: Option<SpanId>,
    pub item: Option<Id>,
    /// The frame that it was started from.
    below: Option<Id>,
}

fn with_article(reason: &str) -> String {
    format!("the {}", reason.strip_prefix("the ").unwrap_or(reason))
}

impl Narrator<'_> {
    pub(super) fn move_to(&mut self, site: SiteId) {
        if let Some(place) = self.place_of(site) {
            self.thread().place = Some(place);
        }
    }

    /// The innermost span's.
    pub(super) fn link(&self) -> Id {
        self.threads[self.current].open.last().and_then(|open| open.span).map_or(NONE, |span| span as Id)
    }

    fn push_frame(&mut self, name: String, caller: Option<Id>, item: Option<Id>, is_function: bool) {
        let (parent, name, link) = (self.thread().top.unwrap_or(NONE), self.text(name), self.link());
        let (caller, item) = (caller.unwrap_or(NONE), item.unwrap_or(NONE));
        self.thread().top = Some(self.run.frames.push(Frame { parent, name, caller, link, item }));
        self.is_function.push(is_function);
    }

    /// Writes the span's link, and returns its reason.
    fn explain(&mut self, span: SpanId, step: Id) -> String {
        let reason = self.words.span(span);
        (self.run.links.text[span], self.run.links.step[span]) = (self.text(sentence(reason.clone())), step);
        self.run.links.route[span] = self.words.route_to(span).map_or(NONE, |route| self.text(route));
        reason
    }

    /// Starts a span, with a frame that stands for it until its first function takes that over.
    fn open(&mut self, span: SpanId, item: Option<Id>, name: String) {
        let thread = self.thread();
        thread.top = thread.top.filter(|_| thread.depth > 0);
        let (below, caller) = (thread.top, thread.place);
        thread.open.push(Open { span: Some(span), item, below });
        self.push_frame(name, caller, item, false);
        self.thread().place = self.graph.spans[span].site.as_ref().and_then(|site| self.place(&site.place));
    }

    fn task_sentence(&self, span: SpanId, reason: &str) -> String {
        let more = if self.sequels.contains(&self.graph.spans[span].task) { "more of " } else { "" };
        format!("The loop takes the next task: {more}{}.", with_article(reason))
    }

    fn take(&mut self, item: Id, span: SpanId, step: Id) {
        (self.run.items.gone[item as usize], self.run.items.link[item as usize]) = (step, span as Id);
    }

    pub(super) fn start_task(&mut self, serial: u64, span: SpanId) {
        self.thread().idle_since = None;
        let step = self.next_step();
        let reason = self.explain(span, step);
        let Some((item, task)) = self.thread().tasks.remove(&serial) else {
            return self.thread().open.push(Open { span: Some(span), item: None, below: None });
        };
        self.take(item, span, step);
        self.open(span, Some(item), self.title_of(task));
        let now = micros(self.now);
        self.thread().bar = Some(self.run.bars.push(Bar { item, start: now, end: now }));
        self.step(StepKind::Task, self.task_sentence(span, &reason));
        self.fresh = Fresh::Opened;
    }

    pub(super) fn finish_task(&mut self) {
        let task =
            self.thread().open.first().and_then(|open| open.span).map(|span| self.graph.spans[span].task);
        let thread = &mut self.threads[self.current];
        thread.open.clear();
        thread.idle_since = Some(self.now);
        (thread.top, thread.depth, thread.place) = (None, 0, None);
        let Some(bar) = thread.bar.take() else { return };
        self.run.bars.end[bar as usize] = micros(self.now);
        if task.is_some_and(|task| self.graph.tasks[task].source == TaskSource::Rendering) {
            self.step(
                StepKind::Other,
                "The frame ends: this is when a browser lays out the page and paints it.".into(),
            );
        } else if task.is_some_and(|task| self.graph.tasks[task].is_look()) {
            self.step(
                StepKind::Other,
                "The browser looks for the input's target; each event that it sends there is a task.".into(),
            );
        } else if thread.last_step.is_some_and(|step| self.run.steps.frame[step as usize] != NONE) {
            self.step(StepKind::Other, "The task ends, and no microtask is left.".into());
        }
    }

    pub(super) fn start_microtask(&mut self, span: Option<SpanId>) {
        let item = self.thread().microtasks.pop_front();
        let Some(span) = span else { return self.open_unknown() };
        let step = self.next_step();
        item.into_iter().for_each(|item| self.take(item, span, step));
        self.open(span, item, "microtask".into());
        let reason = self.explain(span, step);
        let rest = reason.strip_prefix("microtask").filter(|rest| rest.starts_with([',', ':']));
        let reason = rest.map_or_else(|| format!(": a {reason}"), str::to_owned);
        self.step(StepKind::Microtask, format!("The stack is empty, so the next microtask runs{reason}."));
        self.fresh = Fresh::Opened;
    }

    fn open_unknown(&mut self) {
        let below = self.thread().top;
        self.thread().open.push(Open { span: None, item: None, below });
    }

    /// A script, or else a callback with the mark of its registration.
    pub(super) fn start_callback(&mut self, span: Option<SpanId>, registered: Option<Mark>) {
        let Some(span) = span else { return self.open_unknown() };
        let (is_first, is_nested) = (self.fresh() == Fresh::Opened, self.thread().depth > 0);
        let step = self.next_step() - Id::from(is_first);
        let kept = registered.and_then(|mark| self.thread().registered.get(&mark.index).copied());
        let (name, frame_callback) = match &self.graph.spans[span].kind {
            SpanKind::Script { url } => (trace::file_name(url).into(), None),
            kind if kind.is_frame_callback() => ("callback".into(), kept),
            SpanKind::Callback { event: Some(event), .. } => (format!("`{event}` listener"), None),
            _ => ("callback".into(), None),
        };
        frame_callback.into_iter().for_each(|item| self.take(item, span, step));
        let started = self.thread().open.last().and_then(|open| open.item).filter(|_| is_first);
        started.into_iter().for_each(|item| self.run.items.link[item as usize] = span as Id);
        self.open(span, frame_callback.or(started), name);
        let reason = self.explain(span, step);
        let kind = self.run.steps.kind[self.next_step() as usize - 1];
        match (is_first, is_nested) {
            (true, false) if kind == StepKind::Task as u8 => {
                self.amend(Some(self.task_sentence(span, &reason)))
            }
            (true, _) => self.amend(Some(sentence(with_article(&reason)))),
            (false, false) => {
                self.step(StepKind::Other, format!("Still in the same task: {}.", with_article(&reason)))
            }
            (false, true) => self.step(StepKind::Other, sentence(with_article(&reason))),
        };
        self.fresh = Fresh::Opened;
    }

    pub(super) fn end(&mut self) {
        if self.thread().open.len() > 1 {
            self.thread().top = self.thread().open.pop().and_then(|open| open.below);
        }
        if self.fresh() == Fresh::Opened {
            self.fresh = Fresh::Nothing;
        }
    }

    /// Such as `` `render` `` or `an anonymous function`.
    pub(super) fn function(&self, frame: Id) -> &str {
        &self.function_names[&self.run.frames.name[frame as usize]]
    }

    pub(super) fn enter(&mut self, name: NameId, site: SiteId, caller: SiteId) {
        let place = self.place_of(site);
        let script = place.map_or("script", |place| trace::file_name(&self.run.places[place as usize].file));
        let span = self.graph.spans.get(self.link() as usize);
        let is_module = self.name(name).is_empty()
            && self.threads[self.current].depth == 0
            && span.is_some_and(|span| matches!(span.kind, SpanKind::Script { .. }));
        let (name, phrase) = match self.name(name) {
            _ if is_module => (script.to_owned(), "the script".to_owned()),
            "" => ("(anonymous)".to_owned(), "the anonymous function".to_owned()),
            "<eval>" => (script.to_owned(), "the script".to_owned()),
            name => (name.to_owned(), format!("`{name}`")),
        };
        if is_module {
            let file = place.map(|place| self.run.places[place as usize].file.clone());
            let thread = self.thread();
            thread.is_linking = !thread.linked.remove(&file) && thread.linked.insert(file);
            if thread.is_linking {
                return;
            }
        }
        let id = self.text(name.clone());
        self.function_names.entry(id).or_insert(phrase);
        let (caller, is_first) = (self.place_of(caller), self.fresh() == Fresh::Opened);
        let stand_in = self.thread().top.filter(|&top| !self.is_function[top as usize]);
        self.thread().depth += 1;
        self.move_to(site);
        if let Some(frame) = stand_in.filter(|_| is_first).map(|frame| frame as usize) {
            (self.run.frames.name[frame], self.run.frames.caller[frame]) = (id, caller.unwrap_or(NONE));
            self.is_function[frame] = true;
            self.amend(None);
            return;
        }
        let text = match is_module {
            true => format!("The module {name} runs next, in the same task."),
            false => sentence(format!(
                "{} is called{}, and goes on the stack",
                self.function_names[&id],
                self.located("on", caller)
            )),
        };
        self.push_frame(name, caller, None, true);
        self.step(StepKind::Other, text);
    }

    pub(super) fn leave(&mut self, site: SiteId) {
        if std::mem::take(&mut self.thread().is_linking) {
            return;
        }
        let Some(frame) = self.thread().top.filter(|&top| self.is_function[top as usize]) else { return };
        let known = |id: Id| Some(id).filter(|&id| id != NONE);
        let parent = known(self.run.frames.parent[frame as usize]);
        let place = known(self.run.frames.caller[frame as usize]).or(self.place_of(site));
        let thread = self.thread();
        (thread.top, thread.place, thread.depth) = (parent, place, thread.depth.saturating_sub(1));
        let rest = if parent.is_none() { ", which is now empty" } else { "" };
        self.step(StepKind::Other, sentence(format!("{} leaves the stack{rest}", self.function(frame))));
        self.fresh = Fresh::Left(frame);
    }

    pub(super) fn stay(&mut self, site: SiteId) {
        let Some(last) = self.thread().last_step else { return };
        let is_long =
            micros(self.now) - self.run.steps.time[last as usize] >= LONG_STRETCH.as_micros() as u64;
        let Some(top) = self.thread().top.filter(|_| is_long) else { return };
        let on = self.located("on", self.place_of(site));
        let text = format!(
            "The code{on} keeps running, and nothing else can run on this thread until the stack is empty."
        );
        if self.thread().busy.replace(top) != Some(top) {
            self.move_to(site);
            self.step(StepKind::Other, text);
        }
    }

    pub(super) fn block(&mut self, url: &str, since: Time, site: SiteId) {
        self.move_to(site);
        let (file, length) = (trace::file_name(url), milliseconds(self.now - since));
        self.step(
            StepKind::Other,
            format!("A synchronous request for {file} has held the thread for {length}."),
        );
    }
}
