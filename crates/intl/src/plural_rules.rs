//! <https://tc39.es/ecma402/#pluralrules-objects>

use engine::{Call, IntoJs, Result, Thrown};
use icu_locale::Locale;
use icu_plurals::{PluralCategory, PluralOperands, PluralRulesWithRanges};

use crate::{
    class::{Entries, Method, Service},
    data::unsupported,
    negotiation::Resolved,
    number::{Amount, Digits, NOTATIONS, Notation},
    options::{Choice, Options},
};

pub fn category_name(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}

pub fn cardinal_rules(locale: &Resolved) -> Result<icu_plurals::PluralRules> {
    icu_plurals::PluralRules::try_new_cardinal((&locale.id).into()).map_err(unsupported)
}

#[derive(PartialEq)]
pub struct Settings {
    locale: Resolved,
    kind: Choice,
    notation: Choice,
    compact_display: Choice,
    digits: Digits,
}

pub struct PluralRules {
    settings: Settings,
    notation: Notation,
    inner: PluralRulesWithRanges<icu_plurals::PluralRules>,
}

impl PluralRules {
    fn category(&self, number: f64) -> Result<PluralCategory> {
        let Amount::Finite(number) = Amount::from_js(&number.into())? else {
            return Ok(PluralCategory::Other);
        };
        let operands: PluralOperands = self.notation.round(number, &self.settings.digits).operands();
        Ok(self.inner.rules().category_for(operands))
    }

    fn select_range(&self, call: &Call) -> Result<&'static str> {
        if call.argument(0).is_undefined() || call.argument(1).is_undefined() {
            return Err(Thrown::type_error("Invalid range : undefined"));
        }
        let (start, end): (f64, f64) = (call.argument(0).to()?, call.argument(1).to()?);
        if start.is_nan() || end.is_nan() {
            return Err(Thrown::range_error("Invalid range : NaN"));
        }
        if self.settings.kind == "ordinal" {
            return Ok("other");
        }
        Ok(category_name(self.inner.resolve_range(self.category(start)?, self.category(end)?)))
    }
}

impl Service for PluralRules {
    const NAME: &str = "PluralRules";
    const METHODS: &[Method] = &[
        ("select", 1, |call| category_name(Self::this(call)?.category(call.argument(0).to()?)?).into_js()),
        ("selectRange", 2, |call| Self::this(call)?.select_range(call).into_js()),
    ];

    type Settings = Settings;

    fn read(locales: &[Locale], options: &Options) -> Result<Settings> {
        options.check_locale_matcher()?;
        let kind = options.one_of("type", &["cardinal", "ordinal"])?;
        let notation = options.one_of("notation", NOTATIONS)?;
        let compact_display = options.one_of("compactDisplay", &["short", "long"])?;
        let digits = Digits::read(options, (0, 3), notation)?;
        Ok(Settings { locale: Resolved::new(locales), kind, notation, compact_display, digits })
    }

    fn build(settings: Settings) -> Result<Self> {
        let new = match settings.kind {
            "cardinal" => PluralRulesWithRanges::try_new_cardinal,
            _ => PluralRulesWithRanges::try_new_ordinal,
        };
        let inner = new((&settings.locale.id).into()).map_err(unsupported)?;
        Ok(Self {
            notation: Notation::new(&settings.locale, settings.notation, settings.compact_display)?,
            inner,
            settings,
        })
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn resolved_options(&self, out: &Entries) -> Result<()> {
        let settings = &self.settings;
        out.add("locale", settings.locale.to_text_of_language(|tag| tag == "pt-PT"))?;
        out.add("type", settings.kind)?;
        out.add("notation", settings.notation)?;
        out.add_some("compactDisplay", (settings.notation == "compact").then_some(settings.compact_display))?;
        settings.digits.report_counts(out, false)?;
        out.add("pluralCategories", self.inner.rules().categories().map(category_name).collect::<Vec<_>>())?;
        settings.digits.report_rounding(out)
    }
}
