//! What goes around a number: its sign, and a percent sign, a currency or a unit.

use engine::{Result, Thrown};
use fixed_decimal::Sign;
use icu_plurals::PluralCategory;

use super::Numerals;
use crate::{
    class::Entries,
    data::{self, plural_form, unsupported},
    negotiation::Resolved,
    options::{Choice, Options},
    parts::{LITERAL, Parts},
    plural_rules::category_name,
};

#[derive(PartialEq)]
pub enum Style {
    Decimal,
    Percent,
    Currency { code: String, display: Choice, sign: Choice },
    Unit { unit: String, display: Choice },
}

pub fn currency_code(text: &str) -> Result<String> {
    let is_valid = text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_valid
        .then(|| text.to_ascii_uppercase())
        .ok_or_else(|| Thrown::range_error(format!("Invalid currency code : {text}")))
}

/// <https://tc39.es/ecma402/#sec-iswellformedunitidentifier>
fn is_unit(unit: &str) -> bool {
    // English has a name for every sanctioned unit.
    let is_simple =
        |unit: &str| !unit.contains("per-") && data::get("en", format_args!("long-{unit}")).is_some();
    unit.split_once("-per-").map_or_else(
        || is_simple(unit),
        |(numerator, denominator)| is_simple(numerator) && is_simple(denominator),
    )
}

impl Style {
    /// <https://tc39.es/ecma402/#sec-setnumberformatunitoptions>
    pub fn read(options: &Options) -> Result<Self> {
        let style = options.one_of("style", &["decimal", "percent", "currency", "unit"])?;
        let code = options.text("currency")?.as_deref().map(currency_code).transpose()?;
        if style == "currency" && code.is_none() {
            return Err(Thrown::type_error("Currency code is required with currency style."));
        }
        let currency_display =
            options.one_of("currencyDisplay", &["symbol", "code", "narrowSymbol", "name"])?;
        let sign = options.one_of("currencySign", &["standard", "accounting"])?;
        let unit = options.text("unit")?;
        let invalid = |unit: &str| format!("Invalid unit argument for Intl.NumberFormat() '{unit}'");
        match &unit {
            None if style == "unit" => return Err(Thrown::type_error(invalid(""))),
            Some(unit) if !is_unit(unit) => return Err(Thrown::range_error(invalid(unit))),
            _ => {}
        }
        let display = options.one_of("unitDisplay", &["short", "narrow", "long"])?;
        Ok(match (style, code, unit) {
            ("percent", ..) => Self::Percent,
            ("currency", Some(code), _) => Self::Currency { code, display: currency_display, sign },
            ("unit", _, Some(unit)) => Self::Unit { unit, display },
            _ => Self::Decimal,
        })
    }

    pub fn default_fraction_digits(&self, notation: Choice) -> (i16, i16) {
        match self {
            Self::Currency { code, .. } if notation == "standard" => {
                let digits = data::get("en", format_args!("fraction-{code}"))
                    .and_then(|digits| digits.parse().ok())
                    .unwrap_or(2);
                (digits, digits)
            }
            Self::Percent => (0, 0),
            _ => (0, 3),
        }
    }

    pub fn report(&self, out: &Entries) -> Result<()> {
        let entries: &[(_, &str)] = match self {
            Self::Decimal => &[("style", "decimal")],
            Self::Percent => &[("style", "percent")],
            Self::Currency { code, display, sign } => &[
                ("style", "currency"),
                ("currency", code),
                ("currencyDisplay", display),
                ("currencySign", sign),
            ],
            Self::Unit { unit, display } => &[("style", "unit"), ("unit", unit), ("unitDisplay", display)],
        };
        entries.iter().try_for_each(|&(name, value)| out.add(name, value))
    }
}

/// Words that agree with the number, and go outside its sign.
enum Name {
    None,
    Unit { forms: &'static str, per: &'static str },
    Currency { patterns: &'static str, forms: Option<&'static str> },
}

/// In the patterns, `{0}` is the number, `{1}` the currency, `%` the percent sign and `-` the sign.
pub struct Affixes {
    positive: &'static str,
    negative: Option<&'static str>,
    symbol: String,
    name: Name,
}

impl Affixes {
    pub fn new(locale: &Resolved, style: &Style, notation: Choice) -> Result<Self> {
        let mut affixes = Self { positive: "{0}", negative: None, symbol: String::new(), name: Name::None };
        match style {
            Style::Decimal => {}
            // As in ICU, a compact percentage is written like the unit.
            Style::Percent if notation == "compact" && locale.require_names().is_ok() => {
                affixes.name = unit_name(locale, "percent", "short")?
            }
            Style::Percent => {
                affixes.positive = locale.get("percent").unwrap_or_default();
                affixes.negative = locale.get("percent-negative");
            }
            Style::Unit { unit, display } => affixes.name = unit_name(locale, unit, display)?,
            Style::Currency { code, display: "name", .. } => {
                locale.require_names()?;
                let patterns = locale.get("currency-name").unwrap_or_default();
                affixes.name = Name::Currency { patterns, forms: locale.get(format_args!("amount-{code}")) };
                affixes.symbol.clone_from(code);
            }
            Style::Currency { code, display, sign } => {
                let narrow = locale.get(format_args!("{code}n")).filter(|_| *display == "narrowSymbol");
                let symbol =
                    narrow.or_else(|| locale.get(code)).filter(|_| *display != "code").unwrap_or(code);
                // A letter is kept apart from the digits.
                let is_letter = |c: char| c.is_alphabetic() || c == '.';
                let (starts, ends) = (symbol.starts_with(is_letter), symbol.ends_with(is_letter));
                let sign = if notation == "compact" { "standard" } else { sign };
                affixes.positive = locale.get(format_args!("{sign}-{starts}-{ends}")).unwrap_or_default();
                affixes.negative = locale.get(format_args!("{sign}-negative-{starts}-{ends}"));
                symbol.clone_into(&mut affixes.symbol);
            }
        }
        Ok(affixes)
    }

    pub fn surround(
        &self,
        number: Parts,
        sign: Sign,
        category: PluralCategory,
        numerals: &Numerals,
    ) -> Parts {
        let signed = match (sign, self.negative) {
            (Sign::None, _) => self.positive.into(),
            (Sign::Negative, Some(negative)) => negative.into(),
            (_, Some(negative)) if negative.contains('-') => negative.into(),
            _ => std::borrow::Cow::from(format!("-{}", self.positive)),
        };
        let affix = |out: &mut Parts, mut text: &str, currency: &str| {
            while let Some(next) = text.chars().next() {
                let (token, rest) = text.split_at(if text.starts_with("{1}") { 3 } else { next.len_utf8() });
                match token {
                    "{1}" => out.push_trimmed("currency", currency),
                    "-" => numerals.write_sign(out, sign),
                    "%" | "٪" => out.push("percentSign", token),
                    _ => out.push(LITERAL, token),
                }
                text = rest;
            }
        };
        let number = number.wrapped(&signed, |out, text| affix(out, text, &self.symbol));
        let form = |forms| plural_form(forms, category_name(category));
        match self.name {
            Name::None => number,
            Name::Unit { forms, per } => {
                number.wrapped(&per.replace("{0}", form(forms)), |out, text| out.push_trimmed("unit", text))
            }
            Name::Currency { patterns, forms } => number.wrapped(form(patterns), |out, text| {
                affix(out, text, forms.map_or(&self.symbol, |forms| form(forms)))
            }),
        }
    }
}

fn unit_name(locale: &Resolved, unit: &str, display: Choice) -> Result<Name> {
    locale.require_names()?;
    let forms_of = |unit: &str| locale.get(format_args!("{display}-{unit}"));
    let quotient = || {
        let (numerator, denominator) = unit.split_once("-per-")?;
        Some(Name::Unit {
            forms: forms_of(numerator)?,
            per: locale.get(format_args!("{display}-per-{denominator}"))?,
        })
    };
    let name = forms_of(unit).map(|forms| Name::Unit { forms, per: "{0}" }).or_else(quotient);
    name.ok_or_else(|| unsupported(format_args!("the unit {unit} in the locale {}", locale.tag)))
}
