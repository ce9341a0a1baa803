//! Waiting for a step's target: until it is there, can be acted on, and has stopped moving.

use std::rc::Rc;

use engine::Result;
use protocol::{Action, Verb, labels};

use super::{State, Track, is_expectation};
use crate::{
    agent::agent,
    html::{
        navigation::Navigable,
        rendering::{self, Stage},
        visibility,
    },
    user::{
        pace::{FRAMES_TO_SETTLE, Pause},
        strokes, target, user,
    },
};

impl Track {
    pub(super) fn look(self: &Rc<Self>) -> Result<()> {
        let Some(Action::On { selector, verb }) = self.step().map(|step| step.action) else { return Ok(()) };
        let sighting = match Navigable::top().is_some_and(|top| top.is_navigating()) && !self.is_eager.get() {
            true => Err("the page is on its way to another".into()),
            false if visibility::is_tab_hidden() && !matches!(verb, Verb::Expect(_)) => {
                Err("the tab is hidden".into())
            }
            false => target::look_for(&selector, &verb)?,
        };
        let (agent, mut search) = (agent(), self.search.borrow_mut());
        let must_settle = verb.uses_mouse() && !self.is_eager.get() && search.frames_seen < FRAMES_TO_SETTLE;
        let rect = sighting.as_ref().ok().and_then(|target| target.spot.as_ref()?.rect());
        let before = std::mem::replace(&mut search.rect, rect);
        let has_moved = search.frames_seen > 0 && before.zip(rect).is_some_and(|(before, now)| before != now);
        let sighting = if has_moved { Err(format!("`{selector}` keeps moving")) } else { sighting };
        search.note_look(agent.now(), sighting.as_ref().err().cloned());
        let is_patient = search.is_patient(agent.now());
        drop(search);
        match sighting {
            Ok(_) if must_settle => self.await_frame(),
            Ok(found) => {
                let checked =
                    matches!(verb, Verb::Check(_)).then(|| target::control_of(&found.element)).transpose()?;
                self.perform(strokes::acting_on(found, &verb)?, checked);
            }
            Err(_) => {
                self.state.set(State::Watching);
                user().only_looked.set(true);
                // The run would end now, though the work that repeats may bring the target.
                let may_come = agent.event_loop().is_only_repeating() && !agent.event_loop().is_empty();
                if is_patient && (may_come || has_moved) {
                    self.look_again();
                }
            }
        }
        Ok(())
    }

    fn await_frame(self: &Rc<Self>) {
        let (track, Some(window)) = (self.clone(), agent().principal_global()) else { return };
        self.state.set(State::Settling);
        rendering::at_next_frame(&window, Stage::End, move || {
            if track.state.get() == State::Settling {
                track.search.borrow_mut().frames_seen += 1;
                let has_settled = track.search.borrow().frames_seen >= FRAMES_TO_SETTLE;
                if has_settled {
                    track.send(labels::LOOK, Pause::Aim, Self::look)
                } else {
                    track.await_frame()
                }
            }
            Ok(())
        });
    }

    fn look_again(self: &Rc<Self>) {
        let reads = self.step().is_some_and(|step| is_expectation(&step));
        let pause = self.search.borrow_mut().pause_until_next_look(agent().now(), reads);
        self.send(labels::LOOK, if self.is_eager.get() { Pause::NONE } else { pause }, Self::look);
    }

    pub fn page_has_run(self: &Rc<Self>) {
        match self.state.get() {
            State::Watching => self.look_again(),
            // Frames that belong to endless work would not keep the run alive until the target has settled.
            State::Settling if agent().event_loop().is_only_repeating() => {
                self.search.borrow_mut().frames_seen = FRAMES_TO_SETTLE;
                self.send(labels::LOOK, Pause::Aim, Self::look);
            }
            _ => {}
        }
    }
}
