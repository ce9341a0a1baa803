//! <https://tc39.es/ecma402/#relativetimeformat-objects>

use engine::{Call, IntoJs, Result, Thrown};
use icu_locale::Locale;

use crate::{
    class::{Entries, Method, Service},
    data::plural_form,
    negotiation::Resolved,
    number::{Amount, Digits, Numerals, numbering_system},
    options::{Choice, Options, WIDTHS},
    parts::{LITERAL, Parts},
    plural_rules::{cardinal_rules, category_name},
};

const UNITS: [&str; 8] = ["second", "minute", "hour", "day", "week", "month", "quarter", "year"];

#[derive(PartialEq)]
pub struct Settings {
    locale: Resolved,
    numbering_system: String,
    style: Choice,
    numeric: Choice,
}

pub struct RelativeTimeFormat {
    settings: Settings,
    numerals: Numerals,
    rules: icu_plurals::PluralRules,
}

/// Returns the unit too.
fn format(call: &Call) -> Result<(Parts, &'static str)> {
    const METHOD: &str = "Intl.RelativeTimeFormat.prototype.format()";
    let this = RelativeTimeFormat::this(call)?;
    let Settings { locale, style, numeric, .. } = &this.settings;
    let (value, name): (f64, String) = (call.argument(0).to()?, call.argument(1).to()?);
    let Amount::Finite(amount) = Amount::from_js(&value.abs().into())? else {
        return Err(Thrown::range_error(format!("Value need to be finite number for {METHOD}")));
    };
    let unit = UNITS.into_iter().find(|unit| *unit == name.strip_suffix('s').unwrap_or(&name));
    let unit =
        unit.ok_or_else(|| Thrown::range_error(format!("Invalid unit argument for {METHOD} '{name}'")))?;

    let mut parts = Parts::default();
    // ICU takes a value within half a percent of a whole number for that number.
    let is_phrase = *numeric == "auto" && (value * 100.0).round() % 100.0 == 0.0;
    if is_phrase
        && let Some(phrase) = locale.get(format_args!("relative-{style}-{unit}{:+}", value.round() as i32))
    {
        parts.push(LITERAL, phrase);
        return Ok((parts, unit));
    }
    let amount = Digits::DEFAULT.round(amount);
    this.numerals.write(&mut parts, &amount, "auto");
    let tense = if value.is_sign_negative() { "past" } else { "future" };
    let forms = locale.get(format_args!("relative-{style}-{unit}-{tense}")).unwrap_or_default();
    let pattern = plural_form(forms, category_name(this.rules.category_for(&amount)));
    Ok((parts.wrapped(pattern, |out, text| out.push(LITERAL, text)), unit))
}

impl Service for RelativeTimeFormat {
    const NAME: &str = "RelativeTimeFormat";
    const METHODS: &[Method] = &[
        ("format", 2, |call| format(call)?.0.text.into_js()),
        ("formatToParts", 2, |call| format(call).and_then(|(parts, unit)| parts.to_array(Some(unit)))),
    ];

    type Settings = Settings;

    fn read(locales: &[Locale], options: &Options) -> Result<Settings> {
        options.check_locale_matcher()?;
        let mut locale = Resolved::new(locales);
        Ok(Settings {
            numbering_system: numbering_system(&mut locale, options)?,
            style: options.one_of("style", WIDTHS)?,
            numeric: options.one_of("numeric", &["always", "auto"])?,
            locale,
        })
    }

    fn build(settings: Settings) -> Result<Self> {
        let numerals = Numerals::new(&settings.locale, &settings.numbering_system)?;
        Ok(Self { numerals, rules: cardinal_rules(&settings.locale)?, settings })
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn resolved_options(&self, out: &Entries) -> Result<()> {
        out.add("locale", self.settings.locale.to_text())?;
        out.add("style", self.settings.style)?;
        out.add("numeric", self.settings.numeric)?;
        out.add("numberingSystem", &self.settings.numbering_system)
    }
}
