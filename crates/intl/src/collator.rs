//! <https://tc39.es/ecma402/#collator-objects>

use engine::{IntoJs, JsString, Result};
use icu_collator::{
    CollatorBorrowed, CollatorPreferences,
    options::{AlternateHandling, CaseLevel, CollatorOptions, Strength},
    preferences::{CollationCaseFirst, CollationNumericOrdering, CollationType},
};
use icu_locale::{
    Locale,
    extensions::unicode::{Value, key},
};

use crate::{
    class::{BoundMethod, Entries, Method, Service},
    data::unsupported,
    negotiation::Resolved,
    options::{Choice, Options},
};

pub const CASE_ORDERS: &[Choice] = &["upper", "lower", "false"];

/// The collations that a language has besides its default. Every language has those of the empty one.
const COLLATIONS: [(&str, &str); 11] = [
    ("", "emoji"),
    ("", "eor"),
    ("ar", "compat"),
    ("de", "phonebk"),
    ("es", "trad"),
    ("fi", "trad"),
    ("sv", "trad"),
    ("vi", "trad"),
    ("zh", "pinyin"),
    ("zh", "stroke"),
    ("zh", "zhuyin"),
];

#[derive(PartialEq)]
pub struct Settings {
    locale: Resolved,
    usage: Choice,
    collation: Option<String>,
    numeric: bool,
    case_first: Option<String>,
    sensitivity: Choice,
    ignore_punctuation: Option<bool>,
}

pub struct Collator {
    settings: Settings,
    inner: CollatorBorrowed<'static>,
}

impl Collator {
    pub fn compare(&self, left: &JsString, right: &JsString) -> i32 {
        self.inner.compare(&left.text(), &right.text()) as i32
    }
}

impl Service for Collator {
    const NAME: &str = "Collator";
    const IS_LEGACY: bool = true;
    const METHODS: &[Method] = &[];
    const BOUND: Option<BoundMethod<Self>> = Some(("compare", 2, |this, call| {
        this.compare(&call.argument(0).to()?, &call.argument(1).to()?).into_js()
    }));

    type Settings = Settings;

    fn read(locales: &[Locale], options: &Options) -> Result<Settings> {
        let usage = options.one_of("usage", &["sort", "search"])?;
        options.check_locale_matcher()?;
        let collation = options.keyword("collation")?;
        let numeric = options.flag("numeric")?.map(|numeric| if numeric { "true" } else { "false" });
        let case_first = options.choice("caseFirst", CASE_ORDERS)?;
        let mut locale = Resolved::new(locales);
        let language = locale.id.language;
        let is_collation =
            |name: &str| COLLATIONS.contains(&("", name)) || COLLATIONS.contains(&(language.as_str(), name));
        Ok(Settings {
            usage,
            collation: locale
                .keyword(key!("co"), collation.as_deref(), |name| usage == "sort" && is_collation(name)),
            numeric: locale
                .keyword(key!("kn"), numeric, |flag| matches!(flag, "true" | "false"))
                .is_some_and(|flag| flag == "true"),
            case_first: locale.keyword(key!("kf"), case_first, |order| CASE_ORDERS.contains(&order)),
            sensitivity: options.one_of("sensitivity", &["variant", "base", "accent", "case"])?,
            ignore_punctuation: options.flag("ignorePunctuation")?,
            locale,
        })
    }

    fn build(settings: Settings) -> Result<Self> {
        let mut preferences = CollatorPreferences::from(&settings.locale.id);
        let keyword = |text: &Option<String>| text.as_ref()?.parse::<Value>().ok();
        preferences.collation_type = keyword(&settings.collation).and_then(|name| (&name).try_into().ok());
        preferences.case_first = keyword(&settings.case_first).and_then(|order| (&order).try_into().ok());
        preferences.numeric_ordering = settings.numeric.then_some(CollationNumericOrdering::True);
        // ICU4X leaves out the search collations. These are the nearest, where the sorting one is not.
        match (settings.usage, settings.locale.id.language.as_str()) {
            ("search", "de") => preferences.collation_type = Some(CollationType::Phonebk),
            ("search", "ar" | "hi" | "ja" | "ko" | "pl" | "ru" | "zh") => {
                preferences.locale_preferences = Default::default()
            }
            _ => {}
        }
        let mut options = CollatorOptions::default();
        options.strength = Some(match settings.sensitivity {
            "base" | "case" => Strength::Primary,
            "accent" => Strength::Secondary,
            _ => Strength::Tertiary,
        });
        options.case_level = (settings.sensitivity == "case").then_some(CaseLevel::On);
        options.alternate_handling = settings
            .ignore_punctuation
            .map(|ignore| if ignore { AlternateHandling::Shifted } else { AlternateHandling::NonIgnorable });
        Ok(Self { inner: CollatorBorrowed::try_new(preferences, options).map_err(unsupported)?, settings })
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn resolved_options(&self, out: &Entries) -> Result<()> {
        let (settings, resolved) = (&self.settings, self.inner.resolved_options());
        let is_distinct = |tag: &str| {
            matches!(tag, "en-US" | "de-AT" | "fr-CA") || tag.starts_with("zh") || tag.starts_with("sr")
        };
        let default_collation = match &*settings.locale.tag {
            tag if settings.usage == "search" || !tag.starts_with("zh") => "default",
            tag if tag.contains("Hant") || matches!(tag, "zh-TW" | "zh-HK" | "zh-MO") => "stroke",
            _ => "pinyin",
        };
        out.add("locale", settings.locale.to_text_of_language(is_distinct))?;
        out.add("usage", settings.usage)?;
        out.add("sensitivity", settings.sensitivity)?;
        out.add("ignorePunctuation", resolved.alternate_handling == AlternateHandling::Shifted)?;
        out.add("collation", settings.collation.as_deref().unwrap_or(default_collation))?;
        out.add("numeric", settings.numeric)?;
        out.add("caseFirst", CollationCaseFirst::as_str(&resolved.case_first))
    }
}
