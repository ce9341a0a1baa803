//! The `min`, `max` and `step` attributes. <https://html.spec.whatwg.org/#the-min-and-max-attributes>

use dom::{NodeId, Tree, local_name};

use super::{
    InputType,
    microsyntaxes::{DAY_MS, parse_number},
};

/// Chromium counts in decimal. This much of a step is put down to binary fractions.
const TOLERANCE: f64 = 1e-7;

pub struct Bounds {
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// `None` for `step="any"`.
    pub step: Option<f64>,
    base: f64,
    /// A range of times that spans midnight.
    is_reversed: bool,
}

/// Makes 0.1 + 0.2 come out as 0.3.
pub fn tidy(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

impl Bounds {
    pub fn of(tree: &Tree, input: NodeId, kind: InputType) -> Self {
        let number = |name| kind.to_number(tree.attribute(input, &name)?);
        let (default_step, scale, default_base) = match kind {
            InputType::Date => (1.0, DAY_MS, 0.0),
            InputType::Week => (1.0, 7.0 * DAY_MS, -3.0 * DAY_MS),
            InputType::Time | InputType::DateTime => (60.0, 1000.0, 0.0),
            _ => (1.0, 1.0, 0.0),
        };
        let step = tree.attribute(input, &local_name!("step")).unwrap_or_default();
        let step = (!step.eq_ignore_ascii_case("any")).then(|| {
            let step = parse_number(step).filter(|&step| step > 0.0).unwrap_or(default_step);
            match kind {
                InputType::Date | InputType::Week | InputType::Month => step.round().max(1.0) * scale,
                InputType::Time | InputType::DateTime => (step * scale).round().max(1.0),
                _ => step,
            }
        });
        let (mut min, mut max) = (number(local_name!("min")), number(local_name!("max")));
        let base = min.or_else(|| number(local_name!("value"))).unwrap_or(default_base);
        if kind == InputType::Range {
            max = Some(max.unwrap_or(100.0).max(*min.get_or_insert(0.0)));
        }
        let is_reversed = kind == InputType::Time && min.zip(max).is_some_and(|(min, max)| min > max);
        Self { min, max, step, base, is_reversed }
    }

    /// Whether `value` is too low, and whether it is too high.
    pub fn violations(&self, value: f64) -> (bool, bool) {
        let (low, high) = (self.min.is_some_and(|min| value < min), self.max.is_some_and(|max| value > max));
        if self.is_reversed { (low && high, low && high) } else { (low, high) }
    }

    /// The nearest steps at or below `value`, and at or above it.
    pub fn neighbours(&self, value: f64) -> (f64, f64) {
        let Some(step) = self.step else { return (value, value) };
        let steps = (value - self.base) / step;
        if (steps - steps.round()).abs() < TOLERANCE || !steps.is_finite() {
            return (value, value);
        }
        (tidy(self.base + steps.floor() * step), tidy(self.base + steps.ceil() * step))
    }

    /// The nearest step within the bounds.
    fn clamp(&self, value: f64) -> f64 {
        let value = self.min.filter(|&min| value < min).map_or(value, |min| self.neighbours(min).1);
        self.max.filter(|&max| value > max).map_or(value, |max| self.neighbours(max).0)
    }

    /// Where a slider comes to rest. <https://html.spec.whatwg.org/#range-state-(type=range)>
    pub fn settle(&self, value: Option<f64>) -> f64 {
        let (min, max) = (self.min.unwrap_or_default(), self.max.unwrap_or_default());
        let value = value.unwrap_or(tidy(min / 2.0 + max / 2.0)).max(min).min(max);
        let (below, above) = self.neighbours(value);
        let settled = self.clamp(if tidy(value - below) < tidy(above - value) { below } else { above });
        if settled < min { value } else { settled }
    }

    /// `None` if the value stays. <https://html.spec.whatwg.org/#dom-input-stepup>
    pub fn step_by(&self, value: Option<f64>, count: f64) -> Option<f64> {
        let start = value.unwrap_or(0.0);
        let (below, above) = self.neighbours(start);
        // Getting onto a step counts as one.
        let moved =
            self.clamp(tidy(if count > 0.0 { below } else { above } + self.step.unwrap_or(1.0) * count));
        let went_backwards = value.is_some() && (moved - start) * count < 0.0;
        (self.violations(moved) == (false, false) && !went_backwards).then_some(moved)
    }
}
