//! A locale's digits, separators and signs. ICU4X's own formatter cannot force grouping, or move the sign.

use engine::Result;
use fixed_decimal::{Decimal, Sign};
use icu_decimal::provider::{Baked, DecimalDigitsV1, DecimalSymbolsV1};
use icu_locale::extensions::unicode::key;
use icu_provider::prelude::*;

use crate::{
    data::unsupported,
    negotiation::Resolved,
    options::{Choice, Options},
    parts::Parts,
};

pub fn load<M: DataMarker>(locale: &Resolved, attributes: &str) -> Option<DataPayload<M>>
where
    Baked: DataProvider<M>,
{
    let locale = M::INFO.make_locale((&locale.id).into());
    let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(
        DataMarkerAttributes::try_from_str(attributes).ok()?,
        &locale,
    );
    let mut request = DataRequest { id, ..Default::default() };
    request.metadata.silent = true;
    Some(Baked.load(request).ok()?.payload)
}

/// Reads the option, and settles between it, the tag and the locale's default.
pub fn numbering_system(locale: &mut Resolved, options: &Options) -> Result<String> {
    let (option, english) = (options.keyword("numberingSystem")?, Resolved::new(&[]));
    let chosen = locale
        .keyword(key!("nu"), option.as_deref(), |name| load::<DecimalDigitsV1>(&english, name).is_some());
    Ok(chosen.unwrap_or_else(|| locale.get("digits").unwrap_or_default().to_owned()))
}

pub struct Numerals {
    symbols: DataPayload<DecimalSymbolsV1>,
    digits: [char; 10],
}

impl Numerals {
    pub fn new(locale: &Resolved, system: &str) -> Result<Self> {
        let missing = || unsupported(format_args!("the numbering system {system}"));
        Ok(Self {
            symbols: load(locale, system).or_else(|| load(locale, "")).ok_or_else(missing)?,
            digits: *load::<DecimalDigitsV1>(locale, system).ok_or_else(missing)?.get(),
        })
    }

    pub fn decimal_separator(&self) -> &str {
        self.symbols.get().decimal_separator()
    }

    fn write_digit(&self, out: &mut Parts, kind: &'static str, digit: u8) {
        out.push(kind, self.digits[usize::from(digit)].encode_utf8(&mut [0; 4]));
    }

    /// Writes the number without its sign.
    pub fn write(&self, out: &mut Parts, number: &Decimal, grouping: Choice) {
        let (sizes, magnitudes) = (self.symbols.get().grouping_sizes, number.magnitude_range());
        let primary = i16::from(sizes.primary);
        let secondary = if sizes.secondary == 0 { primary } else { sizes.secondary.into() };
        let least_leading = match grouping {
            "always" => 1,
            "min2" => 2,
            _ => sizes.min_grouping.into(),
        };
        let is_grouped =
            grouping != "never" && primary > 0 && *magnitudes.end() >= primary + least_leading - 1;
        for magnitude in magnitudes.rev() {
            if magnitude == -1 {
                out.push("decimal", self.decimal_separator());
            }
            self.write_digit(
                out,
                if magnitude < 0 { "fraction" } else { "integer" },
                number.digit_at(magnitude),
            );
            if is_grouped && magnitude >= primary && (magnitude - primary) % secondary == 0 {
                out.push("group", self.symbols.get().grouping_separator());
            }
        }
    }

    /// Writes at least `width` digits, ungrouped.
    pub fn write_integer(&self, out: &mut Parts, kind: &'static str, number: u32, width: usize) {
        format!("{number:0width$}").bytes().for_each(|digit| self.write_digit(out, kind, digit - b'0'));
    }

    pub fn minus(&self) -> &str {
        self.symbols.get().minus_sign_prefix()
    }

    pub fn write_sign(&self, out: &mut Parts, sign: Sign) {
        match sign {
            Sign::None => {}
            Sign::Negative => out.push_trimmed("minusSign", self.minus()),
            Sign::Positive => out.push_trimmed("plusSign", self.symbols.get().plus_sign_prefix()),
        }
    }
}
