//! <https://tc39.es/ecma402/#numberformat-objects>

mod amount;
mod digits;
mod notation;
mod numerals;
mod style;

use engine::{IntoJs, Result, Value};
use fixed_decimal::Sign;
use icu_locale::Locale;
use icu_plurals::{PluralCategory, PluralRules};

use self::style::{Affixes, Style};
pub use self::{
    amount::Amount,
    digits::Digits,
    notation::{NOTATIONS, Notation},
    numerals::{Numerals, numbering_system},
    style::currency_code,
};
use crate::{
    class::{BoundMethod, Entries, Method, Service},
    negotiation::Resolved,
    options::{Choice, Options},
    parts::Parts,
    plural_rules::cardinal_rules,
};

#[derive(PartialEq)]
pub struct Settings {
    locale: Resolved,
    numbering_system: String,
    style: Style,
    notation: Choice,
    digits: Digits,
    compact_display: Choice,
    /// `useGrouping`, where `false` is `"never"`.
    grouping: Choice,
    sign_display: Choice,
}

pub struct NumberFormat {
    settings: Settings,
    numerals: Numerals,
    notation: Notation,
    affixes: Affixes,
    rules: PluralRules,
}

impl NumberFormat {
    /// <https://tc39.es/ecma402/#sec-partitionnumberpattern>
    pub fn format(&self, value: &Value) -> Result<Parts> {
        let Settings { locale, style, digits, grouping, sign_display, .. } = &self.settings;
        let (mut parts, mut category) = (Parts::default(), PluralCategory::Other);
        let (is_negative, is_zero) = match Amount::from_js(value)? {
            Amount::NaN => {
                parts.push("nan", locale.get("nan").unwrap_or_default());
                (false, true)
            }
            Amount::Infinite { is_negative } => {
                parts.push("infinity", "∞");
                (is_negative, false)
            }
            Amount::Finite(mut number) => {
                if *style == Style::Percent {
                    number.multiply_pow10(2);
                }
                let rounded = self.notation.round(number, digits);
                self.numerals.write(&mut parts, &rounded.significand, grouping);
                parts = self.notation.decorate(parts, &rounded, &self.numerals, &self.rules);
                category = self.rules.category_for(rounded.operands());
                (rounded.significand.sign == Sign::Negative, rounded.significand.is_zero())
            }
        };
        let sign = match *sign_display {
            "never" => Sign::None,
            "exceptZero" | "negative" if is_zero => Sign::None,
            _ if is_negative => Sign::Negative,
            "always" | "exceptZero" => Sign::Positive,
            _ => Sign::None,
        };
        Ok(self.affixes.surround(parts, sign, category, &self.numerals))
    }
}

fn read_grouping(options: &Options, default: Choice) -> Result<Choice> {
    Ok(match options.get("useGrouping")? {
        None => default,
        Some(value) if value.as_bool() == Some(true) => "always",
        Some(value) if !value.is_truthy() => "never",
        Some(value) => match options.choose(
            "useGrouping",
            &value.to_text()?,
            &["min2", "auto", "always", "true", "false"],
        )? {
            "true" | "false" => default,
            grouping => grouping,
        },
    })
}

impl Service for NumberFormat {
    const NAME: &str = "NumberFormat";
    const IS_LEGACY: bool = true;
    const METHODS: &[Method] =
        &[("formatToParts", 1, |call| Self::this(call)?.format(&call.argument(0))?.to_array(None))];
    const BOUND: Option<BoundMethod<Self>> =
        Some(("format", 1, |this, call| this.format(&call.argument(0))?.text.into_js()));

    type Settings = Settings;

    fn read(locales: &[Locale], options: &Options) -> Result<Settings> {
        options.check_locale_matcher()?;
        let mut locale = Resolved::new(locales);
        let numbering_system = numbering_system(&mut locale, options)?;
        let style = Style::read(options)?;
        let notation = options.one_of("notation", NOTATIONS)?;
        Ok(Settings {
            digits: Digits::read(options, style.default_fraction_digits(notation), notation)?,
            compact_display: options.one_of("compactDisplay", &["short", "long"])?,
            grouping: read_grouping(options, if notation == "compact" { "min2" } else { "auto" })?,
            sign_display: options
                .one_of("signDisplay", &["auto", "never", "always", "exceptZero", "negative"])?,
            locale,
            numbering_system,
            style,
            notation,
        })
    }

    fn build(settings: Settings) -> Result<Self> {
        let Settings { locale, style, notation, .. } = &settings;
        // Amounts of money have only the short compact form.
        let has_symbol = matches!(style, Style::Currency { display, .. } if *display != "name");
        Ok(Self {
            numerals: Numerals::new(locale, &settings.numbering_system)?,
            notation: Notation::new(
                locale,
                notation,
                if has_symbol { "short" } else { settings.compact_display },
            )?,
            affixes: Affixes::new(locale, style, notation)?,
            rules: cardinal_rules(locale)?,
            settings,
        })
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn resolved_options(&self, out: &Entries) -> Result<()> {
        let settings = &self.settings;
        out.add("locale", settings.locale.to_text())?;
        out.add("numberingSystem", &settings.numbering_system)?;
        settings.style.report(out)?;
        settings.digits.report_counts(out, true)?;
        out.add(
            "useGrouping",
            if settings.grouping == "never" { false.into_js() } else { settings.grouping.into_js() },
        )?;
        out.add("notation", settings.notation)?;
        out.add_some("compactDisplay", (settings.notation == "compact").then_some(settings.compact_display))?;
        out.add("signDisplay", settings.sign_display)?;
        settings.digits.report_rounding(out)
    }
}
