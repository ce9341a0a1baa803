//! Scientific and compact notation.

use engine::Result;
use fixed_decimal::Decimal;
use icu_decimal::provider::{DecimalCompactLongV1, DecimalCompactShortV1};
use icu_plurals::{PluralOperands, PluralRules};
use icu_provider::DataPayload;

use super::{Digits, Numerals, numerals::load};
use crate::{data::unsupported, negotiation::Resolved, options::Choice, parts::Parts};

pub const NOTATIONS: &[Choice] = &["standard", "scientific", "engineering", "compact"];

pub enum Notation {
    Standard,
    /// The exponent is a multiple of `step`.
    Scientific {
        step: i16,
        separator: &'static str,
    },
    Compact(DataPayload<DecimalCompactShortV1>),
}

pub struct Rounded {
    pub significand: Decimal,
    exponent: i16,
}

impl Rounded {
    pub fn operands(&self) -> PluralOperands {
        match u8::try_from(self.exponent) {
            Ok(exponent @ 1..) => PluralOperands::from_significand_and_exponent(&self.significand, exponent),
            _ => (&self.significand.absolute.clone().multiplied_pow10(self.exponent)).into(),
        }
    }
}

impl Notation {
    pub fn new(locale: &Resolved, notation: Choice, compact_display: Choice) -> Result<Self> {
        let scientific = |step| Some(Self::Scientific { step, separator: locale.get("exponent")? });
        let found = match (notation, compact_display) {
            ("standard", _) => Some(Self::Standard),
            ("scientific", _) => scientific(1),
            ("engineering", _) => scientific(3),
            (_, "short") => load(locale, "").map(Self::Compact),
            _ => load::<DecimalCompactLongV1>(locale, "").map(|patterns| Self::Compact(patterns.cast())),
        };
        found.ok_or_else(|| unsupported(format_args!("{notation} notation in the locale {}", locale.tag)))
    }

    /// <https://tc39.es/ecma402/#sec-computeexponentformagnitude>
    fn exponent_for(&self, magnitude: i16) -> i16 {
        match self {
            Self::Standard => 0,
            Self::Scientific { step, .. } => magnitude - magnitude.rem_euclid(*step),
            Self::Compact(patterns) => {
                let row = patterns.get().0.iter().take_while(|row| i16::from(row.sized) <= magnitude).last();
                // A row's metadata is the magnitude of its significand.
                row.map_or(0, |row| (row.sized - row.variable.get_default().0.get()).into())
            }
        }
    }

    /// <https://tc39.es/ecma402/#sec-computeexponent>
    pub fn round(&self, number: Decimal, digits: &Digits) -> Rounded {
        let scaled = |exponent: i16| {
            let mut significand = number.clone();
            significand.multiply_pow10(-exponent);
            Rounded { significand: digits.round(significand), exponent }
        };
        let magnitude = number.nonzero_magnitude_start();
        let rounded = scaled(self.exponent_for(magnitude));
        let carried = !rounded.significand.is_zero()
            && rounded.significand.nonzero_magnitude_start() + rounded.exponent > magnitude;
        if carried { scaled(self.exponent_for(magnitude.saturating_add(1))) } else { rounded }
    }

    /// Adds the exponent, or the word for it, to the significand's `parts`.
    pub fn decorate(
        &self,
        mut parts: Parts,
        number: &Rounded,
        numerals: &Numerals,
        rules: &PluralRules,
    ) -> Parts {
        match self {
            Self::Standard => parts,
            Self::Scientific { separator, .. } => {
                parts.push("exponentSeparator", separator);
                if number.exponent < 0 {
                    parts.push_trimmed("exponentMinusSign", numerals.minus());
                }
                numerals.write_integer(
                    &mut parts,
                    "exponentInteger",
                    number.exponent.unsigned_abs().into(),
                    1,
                );
                parts
            }
            Self::Compact(patterns) => {
                let magnitude = number.significand.nonzero_magnitude_start() + number.exponent;
                let Some(row) =
                    patterns.get().0.iter().take_while(|row| i16::from(row.sized) <= magnitude).last()
                else {
                    return parts;
                };
                let (_, pattern) = row.variable.get((&number.significand).into(), rules);
                parts.wrapped(&pattern.interpolate(["{0}"]).to_string(), |out, text| {
                    out.push_trimmed("compact", text)
                })
            }
        }
    }
}
