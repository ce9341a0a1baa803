//! An animation's clock: the standard's procedures, without their promises and events.
//! <https://drafts.csswg.org/web-animations-1/#animations>

use engine::{Result, Thrown, enumeration};

use super::timing::TOLERANCE;

enumeration!(
    pub enum PlayState {
        Idle = "idle",
        Running = "running",
        Paused = "paused",
        Finished = "finished",
    }
);

/// What waits for the next frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pending {
    Play,
    Pause,
}

#[derive(Clone, Copy)]
pub struct Playback {
    pub start: Option<f64>,
    hold: Option<f64>,
    pub rate: f64,
    pending_rate: Option<f64>,
    pub pending: Option<Pending>,
    previous: Option<f64>,
    /// The timeline's time, which the caller keeps up to date.
    pub now: Option<f64>,
    /// The effect's end, likewise.
    pub end: f64,
}

fn invalid_state<T>(message: &'static str) -> Result<T> {
    Err(Thrown::dom("InvalidStateError", message))
}

impl Playback {
    pub const IDLE: Self = Self {
        start: None,
        hold: None,
        rate: 1.0,
        pending_rate: None,
        pending: None,
        previous: None,
        now: None,
        end: 0.0,
    };

    fn unconstrained_time(&self) -> Option<f64> {
        // Adding zero turns a negative zero into zero.
        Some((self.now? - self.start?) * self.rate + 0.0)
    }

    pub fn time(&self) -> Option<f64> {
        self.hold.or_else(|| self.unconstrained_time())
    }

    /// Whether its time moves with the timeline's.
    pub fn is_moving(&self) -> bool {
        self.hold.is_none() && self.rate != 0.0 && self.unconstrained_time().is_some()
    }

    fn effective_rate(&self) -> f64 {
        self.pending_rate.unwrap_or(self.rate)
    }

    fn apply_pending_rate(&mut self) {
        self.rate = self.pending_rate.take().unwrap_or(self.rate);
    }

    fn is_past_the_limit(&self, time: f64, rate: f64) -> bool {
        (rate > 0.0 && time >= self.end - TOLERANCE) || (rate < 0.0 && time <= TOLERANCE)
    }

    /// The start time that makes the current time `time` now.
    fn start_for(&self, time: f64) -> Option<f64> {
        self.now.map(|now| if self.rate == 0.0 { now } else { now - time / self.rate })
    }

    /// <https://drafts.csswg.org/web-animations-1/#play-states>
    pub fn state(&self) -> PlayState {
        match (self.time(), self.start, self.pending) {
            (None, None, None) => PlayState::Idle,
            (_, _, Some(Pending::Pause)) | (_, None, None) => PlayState::Paused,
            (Some(time), ..) if self.is_past_the_limit(time, self.effective_rate()) => PlayState::Finished,
            _ => PlayState::Running,
        }
    }

    /// <https://drafts.csswg.org/web-animations-1/#silently-set-the-current-time>
    fn seek_silently(&mut self, time: f64) {
        if self.hold.is_some() || self.start.is_none() || self.now.is_none() || self.rate == 0.0 {
            self.hold = Some(time);
        } else {
            self.start = self.start_for(time);
        }
        self.start = self.now.and(self.start);
        self.previous = None;
    }

    /// <https://drafts.csswg.org/web-animations-1/#set-the-current-time>
    pub fn seek(&mut self, time: f64) {
        self.seek_silently(time);
        if self.pending == Some(Pending::Pause) {
            self.apply_pending_rate();
            (self.hold, self.start, self.pending) = (Some(time), None, None);
        }
        self.update_limit(true);
    }

    /// <https://drafts.csswg.org/web-animations-1/#set-the-start-time>
    pub fn set_start(&mut self, start: Option<f64>) {
        if self.now.is_none() && start.is_some() {
            self.hold = None;
        }
        let before = self.time();
        self.apply_pending_rate();
        self.hold = if start.is_none() { before } else { self.hold.filter(|_| self.rate == 0.0) };
        (self.start, self.pending) = (start, None);
        self.update_limit(true);
    }

    /// <https://drafts.csswg.org/web-animations-1/#set-the-timeline>
    pub fn timeline_changed(&mut self) {
        self.hold = self.hold.filter(|_| self.start.is_none());
    }

    /// <https://drafts.csswg.org/web-animations-1/#play-an-animation>
    pub fn play(&mut self, rewinds: bool) -> Result<()> {
        let (time, is_backwards) = (self.time(), self.effective_rate() < 0.0);
        let is_inside = |time: f64| match self.effective_rate() {
            0.0 => true,
            _ if is_backwards => TOLERANCE < time && time <= self.end + TOLERANCE,
            _ => -TOLERANCE <= time && time < self.end - TOLERANCE,
        };
        if time.is_none_or(|time| rewinds && !is_inside(time)) {
            if is_backwards && self.end.is_infinite() {
                return invalid_state("Cannot play reversed Animation with infinite target effect end.");
            }
            self.hold = Some(if is_backwards { self.end } else { 0.0 });
        }
        if self.hold.is_some() {
            self.start = None;
        }
        if self.hold.is_some() || self.pending.is_some() || self.pending_rate.is_some() {
            self.pending = Some(Pending::Play);
        }
        Ok(())
    }

    /// <https://drafts.csswg.org/web-animations-1/#pause-an-animation>
    pub fn pause(&mut self) -> Result<()> {
        if self.state() == PlayState::Paused {
            return Ok(());
        }
        if self.time().is_none() {
            if self.rate < 0.0 && self.end.is_infinite() {
                return invalid_state("Cannot pause, Animation has infinite target effect end.");
            }
            self.hold = Some(if self.rate < 0.0 { self.end } else { 0.0 });
        }
        self.pending = Some(Pending::Pause);
        Ok(())
    }

    /// Runs the pending task, if the timeline has a time.
    pub fn become_ready(&mut self) {
        let time = self.time();
        let Some(pending) = self.now.and_then(|_| self.pending.take()) else { return };
        let must_restart = self.hold.is_some() || self.pending_rate.is_some();
        self.apply_pending_rate();
        match (pending, time) {
            (Pending::Pause, _) => (self.hold, self.start) = (time, None),
            (Pending::Play, Some(time)) if must_restart => {
                (self.start, self.hold) = (self.start_for(time), (self.rate == 0.0).then_some(time));
            }
            (Pending::Play, _) => {}
        }
    }

    /// <https://drafts.csswg.org/web-animations-1/#finish-an-animation>
    pub fn finish(&mut self) -> Result<()> {
        match self.effective_rate() {
            0.0 => return invalid_state("Cannot finish Animation with a playbackRate of 0."),
            rate if rate > 0.0 && self.end.is_infinite() => {
                return invalid_state("Cannot finish Animation with an infinite target effect end.");
            }
            _ => self.apply_pending_rate(),
        }
        let limit = if self.rate > 0.0 { self.end } else { 0.0 };
        self.seek_silently(limit);
        self.start = self.start.or(self.start_for(limit));
        if self.start.is_some() {
            (self.pending, self.hold) = (None, Some(limit));
        }
        self.update_limit(true);
        Ok(())
    }

    /// <https://drafts.csswg.org/web-animations-1/#cancel-an-animation>
    pub fn cancel(&mut self) {
        *self = Self { rate: self.effective_rate(), now: self.now, end: self.end, ..Self::IDLE };
    }

    /// <https://drafts.csswg.org/web-animations-1/#set-the-playback-rate>
    pub fn set_rate(&mut self, rate: f64) {
        let time = self.time();
        (self.rate, self.pending_rate) = (rate, None);
        time.into_iter().for_each(|time| self.seek(time));
    }

    /// <https://drafts.csswg.org/web-animations-1/#seamlessly-update-the-playback-rate>
    pub fn update_rate(&mut self, rate: f64) -> Result<()> {
        let state = self.state();
        self.pending_rate = Some(rate);
        match (state, self.time()) {
            _ if self.pending.is_some() => {}
            (PlayState::Running, Some(_)) => return self.play(false),
            (PlayState::Finished, _) => {
                let time = self.unconstrained_time();
                self.apply_pending_rate();
                self.start = time.and_then(|time| self.start_for(time));
            }
            _ => self.apply_pending_rate(),
        }
        Ok(())
    }

    /// <https://drafts.csswg.org/web-animations-1/#reverse-an-animation>
    pub fn reverse(&mut self) -> Result<()> {
        if self.now.is_none() {
            return invalid_state("Cannot reverse an animation with no active timeline");
        }
        self.pending_rate = Some(0.0 - self.effective_rate());
        self.play(true)
    }

    /// Holds the time at the effect's limit, or lets it go. <https://drafts.csswg.org/web-animations-1/#update-an-animations-finished-state>
    pub fn update_limit(&mut self, did_seek: bool) {
        let time = if did_seek { self.time() } else { self.unconstrained_time() };
        if let Some(time) = time.filter(|_| self.start.is_some() && self.pending.is_none()) {
            if self.is_past_the_limit(time, self.rate) {
                self.hold = Some(match self.previous {
                    _ if did_seek => time,
                    previous if self.rate > 0.0 => {
                        previous.map_or(self.end, |previous| previous.max(self.end))
                    }
                    previous => previous.map_or(0.0, |previous| previous.min(0.0)),
                });
            } else if self.rate != 0.0
                && self.now.is_some()
                && let Some(hold) = self.hold.take().filter(|_| did_seek)
            {
                self.start = self.start_for(hold);
            }
        }
        self.previous = self.time();
    }
}
