//! How many digits a number keeps, and how it is rounded to them.

use engine::{Result, Thrown};
use fixed_decimal::{
    Decimal, RoundingIncrement, SignedRoundingMode as Signed, UnsignedRoundingMode as Unsigned,
};

use crate::{
    class::Entries,
    options::{Choice, Options, integer_in, out_of_range},
};

const MODES: [(Choice, Signed); 9] = [
    ("halfExpand", Signed::Unsigned(Unsigned::HalfExpand)),
    ("ceil", Signed::Ceil),
    ("floor", Signed::Floor),
    ("expand", Signed::Unsigned(Unsigned::Expand)),
    ("trunc", Signed::Unsigned(Unsigned::Trunc)),
    ("halfCeil", Signed::HalfCeil),
    ("halfFloor", Signed::HalfFloor),
    ("halfTrunc", Signed::Unsigned(Unsigned::HalfTrunc)),
    ("halfEven", Signed::Unsigned(Unsigned::HalfEven)),
];

const INCREMENTS: [i16; 15] = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

/// A minimum and a maximum.
type Bounds = (i16, i16);

#[derive(PartialEq)]
pub struct Digits {
    integer: i16,
    fraction: Option<Bounds>,
    significant: Option<Bounds>,
    increment: i16,
    mode: (Choice, Signed),
    priority: Choice,
    trailing_zeros: Choice,
}

impl Digits {
    pub const DEFAULT: Self = Self {
        integer: 1,
        fraction: Some((0, 3)),
        significant: None,
        increment: 1,
        mode: MODES[0],
        priority: "auto",
        trailing_zeros: "auto",
    };

    /// <https://tc39.es/ecma402/#sec-setnumberformatdigitoptions>
    pub fn read(options: &Options, default: Bounds, notation: Choice) -> Result<Self> {
        let integer = options.integer("minimumIntegerDigits", 1..=21)?.unwrap_or(1);
        let (min_fraction, max_fraction) =
            (options.get("minimumFractionDigits")?, options.get("maximumFractionDigits")?);
        let (min_significant, max_significant) =
            (options.get("minimumSignificantDigits")?, options.get("maximumSignificantDigits")?);
        let increment = options.integer("roundingIncrement", 1..=5000)?.unwrap_or(1);
        if !INCREMENTS.contains(&increment) {
            return Err(out_of_range("roundingIncrement"));
        }
        let mode = options.one_of("roundingMode", &MODES.map(|(name, _)| name))?;
        let mut digits = Self {
            integer,
            fraction: None,
            significant: None,
            increment,
            mode: MODES.into_iter().find(|(name, _)| *name == mode).unwrap_or(MODES[0]),
            priority: options.one_of("roundingPriority", &["auto", "morePrecision", "lessPrecision"])?,
            trailing_zeros: options.one_of("trailingZeroDisplay", &["auto", "stripIfInteger"])?,
        };
        let has_significant = min_significant.is_some() || max_significant.is_some();
        let has_fraction = min_fraction.is_some() || max_fraction.is_some();
        let needs_both = digits.priority != "auto";
        if needs_both || has_significant {
            let min = integer_in(min_significant, "minimumSignificantDigits", 1..=21)?.unwrap_or(1);
            digits.significant =
                Some((min, integer_in(max_significant, "maximumSignificantDigits", min..=21)?.unwrap_or(21)));
        }
        if needs_both || (!has_significant && (has_fraction || notation != "compact")) {
            let min = integer_in(min_fraction, "minimumFractionDigits", 0..=100)?;
            let max = integer_in(max_fraction, "maximumFractionDigits", min.unwrap_or(0)..=100)?;
            let min = min.unwrap_or(default.0.min(max.unwrap_or(default.0)));
            digits.fraction = Some((min, max.unwrap_or(default.1.max(min))));
        }
        if digits.fraction.is_none() && digits.significant.is_none() {
            (digits.fraction, digits.significant, digits.priority) =
                (Some((0, 0)), Some((1, 2)), "morePrecision");
        }
        if increment != 1 && digits.significant.is_some() {
            return Err(Thrown::type_error("RoundingType is not fractionDigits"));
        }
        if increment != 1 && digits.fraction.is_some_and(|(min, max)| min != max) {
            return Err(out_of_range("maximumFractionDigits"));
        }
        Ok(digits)
    }

    /// <https://tc39.es/ecma402/#sec-formatnumberstring>
    pub fn round(&self, mut number: Decimal) -> Decimal {
        let last_significant = |number: &Decimal, count: i16| number.nonzero_magnitude_start() + 1 - count;
        let by_significance = self.significant.filter(|&(_, max)| {
            self.fraction.is_none_or(|(_, places)| {
                (last_significant(&number, max) <= -places) == (self.priority == "morePrecision")
            })
        });
        let last_shown = if let Some((min, max)) = by_significance {
            number.round_with_mode(last_significant(&number, max), self.mode.1);
            last_significant(&number, min)
        } else {
            let (min, max) = self.fraction.unwrap_or_default();
            let zeros = (1..=3).take_while(|&power| self.increment % 10_i16.pow(power) == 0).count();
            let multiple = match self.increment / 10_i16.pow(zeros as u32) {
                2 => RoundingIncrement::MultiplesOf2,
                5 => RoundingIncrement::MultiplesOf5,
                25 => RoundingIncrement::MultiplesOf25,
                _ => RoundingIncrement::MultiplesOf1,
            };
            number.round_with_mode_and_increment(zeros as i16 - max, self.mode.1, multiple);
            -min
        };
        number.trim_start();
        number.trim_end();
        number.pad_start(self.integer);
        number.pad_end(last_shown);
        if self.trailing_zeros == "stripIfInteger" {
            number.trim_end_if_integer();
        }
        number
    }

    pub fn report_counts(&self, out: &Entries, with_both: bool) -> Result<()> {
        let fraction = self.fraction.filter(|_| with_both || self.significant.is_none());
        out.add("minimumIntegerDigits", self.integer)?;
        out.add_some("minimumFractionDigits", fraction.map(|(min, _)| min))?;
        out.add_some("maximumFractionDigits", fraction.map(|(_, max)| max))?;
        out.add_some("minimumSignificantDigits", self.significant.map(|(min, _)| min))?;
        out.add_some("maximumSignificantDigits", self.significant.map(|(_, max)| max))
    }

    pub fn report_rounding(&self, out: &Entries) -> Result<()> {
        out.add("roundingIncrement", self.increment)?;
        out.add("roundingMode", self.mode.0)?;
        out.add("roundingPriority", self.priority)?;
        out.add("trailingZeroDisplay", self.trailing_zeros)
    }
}
