//! Where an effect is at a given time. All times are in milliseconds.
//! <https://drafts.csswg.org/web-animations-1/#core-animation-effect-model>

use engine::{Dictionary, IntoJs, Result, Thrown, Value, enumeration};
use render::animation::{Direction, Easing, Fill};

/// Times that differ by less are the same, as in Chromium.
pub const TOLERANCE: f64 = 0.001;

enumeration!(
    enum FillMode {
        None = "none",
        Forwards = "forwards",
        Backwards = "backwards",
        Both = "both",
        Auto = "auto",
    }
);
enumeration!(
    enum PlaybackDirection {
        Normal = "normal",
        Reverse = "reverse",
        Alternate = "alternate",
        AlternateReverse = "alternate-reverse",
    }
);

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Phase {
    #[default]
    Idle,
    Before,
    Active,
    After,
}

#[derive(Clone, PartialEq)]
pub struct Timing {
    pub delay: f64,
    end_delay: f64,
    fill: FillMode,
    pub iteration_start: f64,
    iterations: f64,
    /// `None` is `auto`.
    duration: Option<f64>,
    direction: PlaybackDirection,
    easing: Easing,
}

/// The state of an effect that is in effect.
#[derive(Clone, Copy)]
pub struct Progress {
    pub iteration: f64,
    /// Through the iteration, after direction and easing.
    pub fraction: f64,
    /// <https://drafts.csswg.org/css-easing/#before-flag>
    pub is_before: bool,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            delay: 0.0,
            end_delay: 0.0,
            fill: FillMode::Auto,
            iteration_start: 0.0,
            iterations: 1.0,
            duration: None,
            direction: PlaybackDirection::Normal,
            easing: Easing::LINEAR,
        }
    }
}

impl Timing {
    pub fn of_transition(delay: f64, duration: f64, easing: Easing) -> Self {
        Self { delay, duration: Some(duration), fill: FillMode::Backwards, easing, ..Self::default() }
    }

    /// Takes what a CSS animation's properties say, where that differs from what they said `before`. So what script
    /// has set stays.
    pub fn follow(
        &mut self,
        rule: &render::animation::AnimationRule,
        before: Option<&render::animation::AnimationRule>,
    ) {
        macro_rules! follow {
            ($($field:ident = $value:expr;)*) => {$(
                if before.is_none_or(|before| before.$field != rule.$field) {
                    self.$field = $value;
                }
            )*};
        }
        follow! {
            delay = rule.delay;
            duration = Some(rule.duration);
            iterations = rule.iterations;
            fill = match rule.fill {
                Fill::None => FillMode::None,
                Fill::Forwards => FillMode::Forwards,
                Fill::Backwards => FillMode::Backwards,
                Fill::Both => FillMode::Both,
            };
            direction = match rule.direction {
                Direction::Normal => PlaybackDirection::Normal,
                Direction::Reverse => PlaybackDirection::Reverse,
                Direction::Alternate => PlaybackDirection::Alternate,
                Direction::AlternateReverse => PlaybackDirection::AlternateReverse,
            };
        }
    }

    pub fn filling(self) -> Self {
        Self { fill: FillMode::Both, ..self }
    }

    pub fn duration(&self) -> f64 {
        self.duration.unwrap_or(0.0)
    }

    pub fn active_duration(&self) -> f64 {
        if self.duration() == 0.0 || self.iterations == 0.0 { 0.0 } else { self.duration() * self.iterations }
    }

    pub fn end(&self) -> f64 {
        (self.delay + self.active_duration() + self.end_delay).max(0.0)
    }

    /// The times at which the active phase starts and ends.
    pub fn boundaries(&self) -> [f64; 2] {
        [self.delay, self.delay + self.active_duration()].map(|time| time.min(self.end()).max(0.0))
    }

    /// The same, as active times: what the events of CSS report as `elapsedTime`.
    pub fn interval(&self) -> [f64; 2] {
        [-self.delay, self.end() - self.delay].map(|time| time.min(self.active_duration()).max(0.0))
    }

    /// <https://drafts.csswg.org/web-animations-1/#animation-effect-phases-and-states>
    pub fn phase(&self, time: Option<f64>, rate: f64) -> Phase {
        let (Some(time), [start, end]) = (time, self.boundaries()) else { return Phase::Idle };
        let slack = if rate < 0.0 { TOLERANCE } else { -TOLERANCE };
        match time {
            _ if time < start + slack => Phase::Before,
            _ if time >= end + slack => Phase::After,
            _ => Phase::Active,
        }
    }

    /// <https://drafts.csswg.org/web-animations-1/#calculating-the-active-time>
    fn active_time(&self, time: f64, phase: Phase) -> Option<f64> {
        let is_in_effect = matches!(
            (phase, self.fill),
            (Phase::Active, _)
                | (Phase::Before, FillMode::Backwards | FillMode::Both)
                | (Phase::After, FillMode::Forwards | FillMode::Both)
        );
        let (active, whole) = ((time - self.delay).max(0.0), self.active_duration());
        is_in_effect.then_some(if active + TOLERANCE >= whole { whole } else { active })
    }

    /// `None` unless the effect is in effect. <https://drafts.csswg.org/web-animations-1/#calculating-the-overall-progress>
    pub fn progress(&self, time: Option<f64>, rate: f64) -> Option<Progress> {
        let phase = self.phase(time, rate);
        let active = self.active_time(time?, phase)?;
        let is_at_end = phase != Phase::Before && active == self.active_duration();
        let iterations = match self.duration() {
            _ if is_at_end => self.iterations,
            0.0 => 0.0,
            duration => active / duration,
        };
        let overall = iterations + self.iteration_start;
        let simple = match (if overall.is_infinite() { self.iteration_start } else { overall }).fract() {
            0.0 if is_at_end && self.iterations != 0.0 => 1.0,
            simple => simple,
        };
        let iteration = overall.floor() - if simple == 1.0 { 1.0 } else { 0.0 };
        let is_forwards = match self.direction {
            PlaybackDirection::Normal => true,
            PlaybackDirection::Reverse => false,
            _ if iteration.is_infinite() => true,
            direction => (iteration % 2.0 == 0.0) == (direction == PlaybackDirection::Alternate),
        };
        let is_before = phase == if is_forwards { Phase::Before } else { Phase::After };
        let fraction = self.easing.at(if is_forwards { simple } else { 1.0 - simple }, is_before);
        Some(Progress { iteration, fraction, is_before })
    }

    /// The time at which the next iteration starts, going the way of `rate`.
    pub fn next_iteration(&self, time: f64, rate: f64) -> Option<f64> {
        let progress =
            self.progress(Some(time), rate).filter(|_| self.phase(Some(time), rate) == Phase::Active)?;
        let next = progress.iteration + if rate < 0.0 { 0.0 } else { 1.0 };
        Some(self.delay + (next - self.iteration_start) * self.duration())
    }

    pub fn with_duration(duration: f64) -> Result<Self> {
        Self { duration: Some(duration), ..Self::default() }.checked()
    }

    /// <https://drafts.csswg.org/web-animations-1/#update-the-timing-properties-of-an-animation-effect>
    pub fn updated(mut self, given: &Dictionary) -> Result<Self> {
        self.delay = given.get("delay")?.unwrap_or(self.delay);
        self.direction = given.get("direction")?.unwrap_or(self.direction);
        if let Some(duration) = given.get::<Value>("duration")? {
            self.duration = match duration.as_number() {
                None if duration.to_text()? == "auto" => None,
                number => Some(number.unwrap_or(f64::NAN)),
            };
        }
        let easing: Option<String> = given.get("easing")?;
        self.end_delay = given.get("endDelay")?.unwrap_or(self.end_delay);
        self.fill = given.get("fill")?.unwrap_or(self.fill);
        self.iteration_start = given.get("iterationStart")?.unwrap_or(self.iteration_start);
        self.iterations = given.get("iterations")?.unwrap_or(self.iterations);
        self.easing = easing.as_deref().map_or(Ok(self.easing), parse_easing)?;
        self.checked()
    }

    fn checked(self) -> Result<Self> {
        let rules = [
            (
                [self.delay, self.end_delay, self.iteration_start].iter().all(|time| time.is_finite()),
                NOT_FINITE,
            ),
            (self.iteration_start >= 0.0, "iterationStart must be non-negative."),
            (self.iterations >= 0.0, "iterationCount must be non-negative."),
            (self.duration() >= 0.0, "duration must be non-negative or auto."),
        ];
        rules.iter().find(|(holds, _)| !holds).map_or(Ok(self), |(_, rule)| Err(Thrown::type_error(*rule)))
    }

    /// For `getTiming`.
    pub fn specified(&self) -> Result<Value> {
        Value::from_entries([
            ("delay", self.delay.into_js()),
            ("direction", self.direction.into_js()),
            ("duration", self.duration.map_or_else(|| "auto".into_js(), f64::into_js)),
            ("easing", self.easing.to_string().into_js()),
            ("endDelay", self.end_delay.into_js()),
            ("fill", self.fill.into_js()),
            ("iterationStart", self.iteration_start.into_js()),
            ("iterations", self.iterations.into_js()),
        ])
    }

    /// For `getComputedTiming`.
    pub fn computed(&self, time: Option<f64>, rate: f64) -> Result<Value> {
        let fill = if self.fill == FillMode::Auto { FillMode::None } else { self.fill };
        let timing = Self { fill, duration: Some(self.duration()), ..self.clone() }.specified()?;
        let progress = self.progress(time, rate);
        timing.set("activeDuration", self.active_duration())?;
        timing.set("currentIteration", progress.map(|progress| progress.iteration))?;
        timing.set("endTime", self.end())?;
        timing.set("localTime", time)?;
        timing.set("progress", progress.map(|progress| progress.fraction))?;
        Ok(timing)
    }
}

const NOT_FINITE: &str = "The provided double value is non-finite.";

/// WebIDL's `double`.
pub struct Finite(pub f64);

impl engine::FromJs for Finite {
    fn from_js(value: &Value) -> Result<Self> {
        Some(value.to::<f64>()?)
            .filter(|number| number.is_finite())
            .map(Self)
            .ok_or_else(|| Thrown::type_error(NOT_FINITE))
    }
}

pub fn parse_easing(text: &str) -> Result<Easing> {
    Easing::parse(text).ok_or_else(|| Thrown::type_error(format!("'{text}' is not a valid value for easing")))
}
