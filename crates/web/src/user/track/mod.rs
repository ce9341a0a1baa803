//! A series of steps, taken one at a time. While it waits for the page it has no task pending, and so does not keep a
//! quiet page alive: it looks again only after the page has run.

mod looking;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use engine::{Obj, Result};
use event_loop::{Chain, TaskSource, Time};
use protocol::{Action, Diagnostic, DiagnosticKind, Step, Verb, labels, tabs::Audience};

use super::{
    TAB_SWITCH,
    pace::Pause,
    search::Search,
    strokes::{self, Gesture, Stroke},
    target, user,
};
use crate::{
    agent::{Label, News, Task, agent, post},
    dom::nodes::{Node, with_tree},
    html::{rendering, visibility},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    NotStarted,
    /// It has a task pending.
    Busy,
    /// For the page to do something.
    Watching,
    /// For frames.
    Settling,
    /// For a step of the timed track, or of another tab.
    Blocked,
    Done,
}

pub struct Track {
    /// Indices into the actions file's steps.
    steps: Vec<usize>,
    position: Cell<usize>,
    is_timed: bool,
    /// It acts the moment that it can, with no glance at frames.
    is_eager: Cell<bool>,
    channel: u64,
    state: Cell<State>,
    search: RefCell<Search>,
    /// How many of its tasks have arrived and not yet ended.
    arrived: Cell<u32>,
    /// The tree's version before the discrete input that is being handled.
    before_input: Cell<Option<u64>>,
}

fn is_expectation(step: &Step) -> bool {
    matches!(step.action, Action::On { verb: Verb::Expect(_), .. })
}

pub fn label(name: &'static str, Step { text, .. }: &Step) -> Label {
    Label::detailed(name, labels::action_detail(text))
}

impl Track {
    pub fn new(steps: Vec<usize>, is_timed: bool) -> Rc<Self> {
        Rc::new(Self {
            steps,
            position: Cell::new(0),
            is_timed,
            is_eager: Cell::new(is_timed),
            channel: agent().tab.new_id(),
            state: Cell::new(State::NotStarted),
            search: RefCell::default(),
            arrived: Cell::new(0),
            before_input: Cell::new(None),
        })
    }

    fn step(&self) -> Option<Step> {
        agent().tab.job.actions.steps.get(*self.steps.get(self.position.get())?).cloned()
    }

    pub fn start(self: &Rc<Self>, pause: Pause) {
        if self.state.get() == State::NotStarted {
            self.begin_step(pause);
        }
    }

    /// Keys have no target to wait for, so they still wait for `load`.
    pub fn start_early(self: &Rc<Self>) {
        if self.step().is_some_and(|step| matches!(step.action, Action::On { .. })) {
            self.is_eager.set(true);
            self.start(Pause::NONE);
        }
    }

    /// Sends a task that starts a chain of its own, unless the user has lost patience with the page.
    fn send(
        self: &Rc<Self>,
        name: &'static str,
        pause: Pause,
        steps: impl FnOnce(&Rc<Self>) -> Result<()> + 'static,
    ) {
        let (agent, track) = (agent(), self.clone());
        let Some(window) = agent.principal_global() else { return };
        let is_here = pause.length().is_zero();
        self.arrived.update(|count| count + u32::from(is_here));
        self.state.set(State::Busy);
        let run = move || {
            let outcome = steps(&track);
            track.arrived.update(|count| count - u32::from(is_here));
            track.hurry_frame();
            outcome
        };
        let now = agent.now();
        let is_patient = self.search.borrow().is_patient(now);
        let chain = if is_patient { Chain { length: 0, since: now } } else { agent.event_loop().chain(now) };
        let task = Task::new(
            &window,
            label(name, &agent.tab.job.actions.steps[self.steps[self.position.get()]]),
            run,
        );
        task.outliving_its_global().arrive_in_chain(
            pause.length(),
            self.channel,
            TaskSource::UserInteraction,
            chain,
        );
    }

    /// Chromium handles all the input that has arrived before it lets a frame in.
    fn hurry_frame(&self) {
        let Some(version) = self.before_input.get().filter(|_| self.arrived.get() == 0) else { return };
        self.before_input.take();
        if with_tree(|tree| tree.version()) != version {
            rendering::request_frame();
        }
        let agent = agent();
        let mut event_loop = agent.event_loop();
        let has_requested_frame = event_loop.has_requested_frame();
        event_loop.handled_discrete_input(agent.now(), has_requested_frame);
    }

    fn has_finished(&self, step: usize) -> bool {
        self.steps[..self.position.get()].iter().rev().any(|&done| done == step)
    }

    fn begin_step(self: &Rc<Self>, pause: Pause) {
        let is_done_elsewhere = |&step: &usize| !self.is_timed && user().timed.has_finished(step);
        while self.steps.get(self.position.get()).is_some_and(is_done_elsewhere) {
            self.position.update(|position| position + 1);
        }
        let (now, Some(step)) = (agent().now(), self.step()) else { return self.state.set(State::Done) };
        let pause = step.at.map_or(pause, |at| Pause::Of(Time::default() + at - now));
        self.search.replace(Search::starting_at(now + pause.length()));
        match step.action {
            _ if !self.is_timed && (step.at.is_some() || self.is_in_another_tab()) => {
                self.state.set(State::Blocked)
            }
            Action::Hide => self.change_tab(pause, true, None),
            Action::Show { tab, hides_the_last } => self.change_tab(pause, hides_the_last, Some(tab)),
            Action::Wait(length) => self.send(labels::WAIT, Pause::Of(length), |track| {
                track.finish_step();
                Ok(())
            }),
            Action::Press(keys) => {
                let mut gesture = strokes::pressing(&keys);
                gesture.iter_mut().take(1).for_each(|first| first.0 = pause);
                self.perform(gesture, None);
            }
            Action::Wheel(right, down) => {
                self.perform([(pause, vec![Stroke::Wheel(right, down)])].into(), None)
            }
            Action::Resize(size) => self.perform([(pause, vec![Stroke::Resize(size)])].into(), None),
            Action::On { .. } => self.send(labels::LOOK, pause, Self::look),
        }
    }

    fn finish_step(self: &Rc<Self>) {
        self.position.update(|position| position + 1);
        self.is_eager.set(self.is_timed);
        self.begin_step(Pause::BetweenActions);
        if self.is_timed {
            user().in_order.resume();
        }
    }

    pub fn resume(self: &Rc<Self>) {
        if self.state.get() == State::Blocked {
            self.begin_step(Pause::BetweenActions);
        }
    }

    /// Whether the user has yet to come here for the next step.
    fn is_in_another_tab(&self) -> bool {
        let (agent, next) = (agent(), self.steps[self.position.get()]);
        let earlier = &agent.tab.job.actions.steps[..next];
        earlier.iter().rposition(|step| step.tab != agent.tab.job.tab) > user().came_by.get()
    }

    fn change_tab(self: &Rc<Self>, pause: Pause, hides_this: bool, next: Option<usize>) {
        self.send(TAB_SWITCH, pause, move |track| {
            let stays = next == Some(agent().tab.job.tab);
            let outcome = match () {
                () if stays => visibility::show_tab(),
                () if hides_this => visibility::hide_tab(),
                () => Ok(()),
            };
            if let Some(next) = next.filter(|_| !stays) {
                post(Audience::Tab(next), News::User(track.steps[track.position.get()]));
            }
            track.finish_step();
            outcome
        });
    }

    /// `checked` is a control whose state the gesture must change.
    fn perform(self: &Rc<Self>, mut gesture: Gesture, checked: Option<Obj<Node>>) {
        let Some((pause, group)) = gesture.pop_front() else { return self.conclude(checked) };
        let (mut rest, last) = (Some((gesture, checked)), group.len() - 1);
        for (index, stroke) in group.into_iter().enumerate() {
            let rest = rest.take_if(|_| index == last);
            self.send(stroke.name(), pause, move |track| {
                if stroke.is_discrete() && track.before_input.get().is_none() {
                    track.before_input.set(Some(with_tree(|tree| tree.version())));
                }
                let outcome = stroke.perform();
                rest.into_iter().for_each(|(gesture, checked)| track.perform(gesture, checked));
                outcome
            });
        }
    }

    fn conclude(self: &Rc<Self>, checked: Option<Obj<Node>>) {
        let state = checked
            .filter(|control| control.is_connected())
            .and_then(|control| with_tree(|tree| target::is_checked(tree, control.id)));
        match (self.step().map(|step| step.action), state) {
            (Some(Action::On { selector, verb: Verb::Check(wanted) }), Some(state)) if state != wanted => {
                self.state.set(State::Done);
                let message =
                    format!("clicking `{selector}` left it {}", if state { "checked" } else { "unchecked" });
                self.failure(message).into_iter().for_each(|failure| agent().diagnose(failure));
            }
            _ => self.finish_step(),
        }
    }

    fn failure(&self, message: String) -> Option<Diagnostic> {
        let step = self.step()?;
        let kind = if is_expectation(&step) {
            DiagnosticKind::FailedAssertion
        } else {
            DiagnosticKind::FailedAction
        };
        let mut failure = Diagnostic::new(kind, message);
        (failure.place, failure.source_line) = (Some(step.place), Some(step.text));
        match agent().tab.job.actions.steps.len() - self.steps[self.position.get()] - 1 {
            _ if self.is_timed => {}
            0 => {}
            1 => failure.notes.push("the action after it was not performed".into()),
            left => failure.notes.push(format!("the {left} actions after it were not performed")),
        }
        Some(failure)
    }

    pub fn unmet(&self, was_cut_short: bool) -> Option<Diagnostic> {
        let mut failure = self.failure(self.search.borrow().obstacle.clone()?)?;
        let until = if was_cut_short { "--until stopped the run" } else { "the page had nothing left to do" };
        failure.notes.insert(0, format!("waited until {until}"));
        Some(failure)
    }
}
