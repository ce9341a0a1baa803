//! <https://tc39.es/ecma402/#sec-tointlmathematicalvalue>

use engine::{Result, Value};
use fixed_decimal::{Decimal, Sign};

use crate::data::unsupported;

pub enum Amount {
    NaN,
    Infinite { is_negative: bool },
    Finite(Decimal),
}

/// A `Decimal`'s magnitudes are 16-bit, and need room for scaling.
fn parse(text: &str) -> Option<Decimal> {
    if text.len() < 30_000 { text.parse().ok() } else { None }
}

impl Amount {
    /// Strings and BigInts keep all their digits.
    pub fn from_js(value: &Value) -> Result<Self> {
        if value.is_big_int() {
            return parse(&value.to_text()?)
                .map(Self::Finite)
                .ok_or_else(|| unsupported("a BigInt of so many digits"));
        }
        let number: f64 = value.to()?;
        if number.is_nan() {
            return Ok(Self::NaN);
        }
        if number.is_infinite() {
            return Ok(Self::Infinite { is_negative: number < 0.0 });
        }
        let exact = if value.is_string() && number != 0.0 { parse(value.to_text()?.trim()) } else { None };
        let mut decimal: Decimal =
            exact.map_or_else(|| number.to_string().parse(), Ok).map_err(unsupported)?;
        decimal.sign = if number.is_sign_negative() { Sign::Negative } else { Sign::None };
        Ok(Self::Finite(decimal))
    }
}
