//! Saying what a departure did: which two things it swapped.

use std::time::Duration;

use event_loop::TaskSource;
use protocol::{Change, labels};
use trace::{Graph, Task, TaskId, Words, milliseconds};

use crate::moves::{effects, has_effect, parts};

const MOST_NAMED: usize = 3;

/// Speaks of one run.
pub struct Teller<'a> {
    graph: &'a Graph,
    words: Words<'a>,
}

/// Pauses and glances too.
fn is_the_users(task: &Task) -> bool {
    task.source == TaskSource::UserInteraction
}

/// Whether both are parts of a reply for one URL: its head, its body, or the reading of that.
fn is_same_reply(a: &Task, b: &Task) -> bool {
    a.source == TaskSource::Networking && a.source == b.source && !a.detail.is_empty() && a.detail == b.detail
}

impl<'a> Teller<'a> {
    pub fn new(graph: &'a Graph, home: &'a str) -> Self {
        Self { graph, words: Words::new(graph, home) }
    }

    fn effects(&self) -> impl Iterator<Item = TaskId> {
        effects(self.graph).into_iter()
    }

    fn name(&self, id: TaskId) -> String {
        let (Self { graph, words }, task) = (self, &self.graph.tasks[id]);
        match task.source {
            _ if task.is_mouse_input() => {
                format!("the user's `{}`", labels::action_line(&task.detail).unwrap_or_default())
            }
            TaskSource::Networking => {
                let parts = graph.ancestry(id).take_while(|&link| is_same_reply(&graph.tasks[link], task));
                // The reading of a body goes by the name of its reply.
                words.task(parts.take(2).last().filter(|_| task.is_body_read()).unwrap_or(id))
            }
            TaskSource::Parser if !task.detail.is_empty() => format!("the next part of {}", task.detail),
            _ => words.runner(id),
        }
    }

    pub fn early_user(&self) -> String {
        let (start, tasks) = ("the user did not wait for the page", &self.graph.tasks);
        let is_action = |&id: &TaskId| is_the_users(&tasks[id]) && !tasks[id].has_label(labels::FOCUS);
        let Some(first) = self.effects().find(is_action) else { return start.into() };
        let mut passed = Vec::new();
        for id in
            self.effects().filter(|&id| tasks[id].start() > tasks[first].start() && tasks[id].ran_script())
        {
            let is_named =
                passed.len() < MOST_NAMED && !self.graph.ancestry(id).any(|link| is_the_users(&tasks[link]));
            passed.extend(is_named.then(|| self.name(id)).filter(|name| !passed.contains(name)));
        }
        let list = match &passed[..] {
            [] => return start.into(),
            [only] => only.clone(),
            [others @ .., last] => format!("{} and {last}", others.join(", ")),
        };
        format!("{start}, so {} came before {list}", self.name(first))
    }

    /// This run is broken. `spared` is the same but for a little less of this departure, and so is not.
    /// `None` if another departure's sentence covers it.
    pub fn departure(&self, index: usize, spared: Option<Self>) -> Option<String> {
        let (id, tasks) = (self.graph.departed(index)?, &self.graph.tasks);
        let change = tasks[id].departures.iter().find(|(position, _)| *position as usize == index)?.1;
        let amount = milliseconds(change.amount().max(Duration::from_micros(100)));
        let has_a_moved_sequel = parts(self.graph, id).skip(1).any(|part| !tasks[part].departures.is_empty());
        let outcome = || {
            let swap = spared.as_ref().and_then(|spared| spared.swap(index, self));
            swap.map(|[_, mover, passed]| format!(", so {mover} came after {passed}")).unwrap_or_default()
        };
        let (side, how, runs) = match change {
            Change::Delay(_) => {
                ("after", format!("{amount} later than usual"), spared.as_ref().zip(Some(self)))
            }
            Change::Hasten(_) if has_a_moved_sequel => {
                return None;
            }
            Change::Hasten(_) => {
                ("before", format!("{amount} sooner than usual"), Some(self).zip(spared.as_ref()))
            }
            Change::Stall(_) => {
                return Some(format!(
                    "the thread stalled for {amount} just before making {}{}",
                    self.words.task(id),
                    outcome()
                ));
            }
            Change::Slow(_) => {
                return Some(format!("{} took {amount} longer{}", self.words.runner(id), outcome()));
            }
        };
        let verb = if tasks[id].source == TaskSource::Networking { "arrived" } else { "came" };
        Some(match runs.and_then(|(early, late)| early.swap(index, late)) {
            Some([subject, mover, passed]) if mover == subject => {
                format!("{subject} {verb} {side} {passed}, {how}")
            }
            Some([subject, mover, passed]) => {
                format!("{subject} {verb} {how}, so {mover} came {side} {passed}")
            }
            None => format!("{} {verb} {how}", self.name(self.subject(id))),
        })
    }

    /// Whether moving the first task moves the second: it leads to it, or is ahead of it on a channel.
    fn moves(&self, id: TaskId, other: TaskId) -> bool {
        let tasks = &self.graph.tasks;
        let is_behind =
            |link: TaskId| link > id && tasks[id].is_arrival() && tasks[link].wait == tasks[id].wait;
        self.graph.ancestry(other).any(|link| link == id || is_behind(link))
    }

    /// A pause or a glance means nothing to the reader, so the input after it stands in.
    fn subject(&self, id: TaskId) -> TaskId {
        let is_next_input = |&other: &TaskId| is_the_users(&self.graph.tasks[other]) && self.moves(id, other);
        is_the_users(&self.graph.tasks[id])
            .then(|| self.effects().find(is_next_input))
            .flatten()
            .unwrap_or(id)
    }

    /// Where the order of this run first differs from that of one in which the departure's task is later: the names of
    /// what departed, of the task that this moved, and of the task which that passed.
    fn swap(&self, index: usize, late: &Self) -> Option<[String; 3]> {
        let (id, tasks) = (self.graph.departed(index)?, &self.graph.tasks);
        let differs = |&(_, (a, b)): &(_, (TaskId, TaskId))| self.graph.name(a) != late.graph.name(b);
        let (position, (mover, first)) = self.effects().zip(late.effects()).enumerate().find(differs)?;
        let (mover_name, late_id) = (self.graph.name(mover), late.graph.departed(index)?);
        let mut passed =
            late.effects().skip(position).take_while(|&other| late.graph.name(other) != mover_name);
        let is_telling =
            |&other: &TaskId| late.graph.tasks[other].ran_script() && !late.moves(late_id, other);
        let passed = passed.find(is_telling).or(Some(first).filter(|&first| !late.moves(late_id, first)))?;
        let last_input =
            self.graph.ancestry(mover).find(|&link| is_the_users(&tasks[link]) && has_effect(&tasks[link]));
        let subject = last_input.filter(|_| is_the_users(&tasks[id])).unwrap_or(id);
        let [subject, mover, passed] = [self.name(subject), self.name(mover), late.name(passed)];
        let passed = if passed == mover { "another just like it".into() } else { passed };
        Some([subject, mover, passed])
    }
}
