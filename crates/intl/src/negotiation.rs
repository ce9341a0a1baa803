//! From the locales that a page asks for to the one that it gets. <https://tc39.es/ecma402/#sec-internal-slots>

use std::{borrow::Cow, collections::HashSet};

use engine::{Call, IntoJs, Key, Result, Thrown, Value};
use icu_locale::{
    LanguageIdentifier, Locale, LocaleCanonicalizer,
    extensions::unicode::{self, Keywords},
    langid,
};

use crate::{builtins::length_of, class::Instance, data, options::Options};

pub fn canonicalize(mut locale: Locale) -> Locale {
    LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
    locale
}

/// A tag or an `Intl.Locale`. `invalid` words the error.
pub fn to_locale(value: &Value, invalid: fn(&str) -> Thrown) -> Result<Locale> {
    if let Some(instance) = value.downcast_ref::<Instance<Locale>>() {
        return Ok(Locale::clone(&instance.data));
    }
    if !value.is_string() && !value.is_object() {
        return Err(Thrown::type_error("Language ID should be string or object."));
    }
    let tag = value.to_text()?;
    tag.parse().map(canonicalize).map_err(|_| invalid(&tag))
}

/// <https://tc39.es/ecma402/#sec-canonicalizelocalelist>
pub fn requested_locales(locales: &Value) -> Result<Vec<Locale>> {
    let read =
        |value: &Value| to_locale(value, |tag| Thrown::range_error(format!("Invalid language tag: {tag}")));
    if locales.is_undefined() {
        return Ok(Vec::new());
    }
    if locales.is_string() || locales.downcast_ref::<Instance<Locale>>().is_some() {
        return Ok(vec![read(locales)?]);
    }
    let (list, mut requested, mut seen) = (locales.to_object()?, Vec::new(), HashSet::new());
    for index in 0..length_of(&list)? {
        if list.has(&Key::index(index))? {
            let locale = read(&list.get_index(index)?)?;
            if seen.insert(locale.clone()) {
                requested.push(locale);
            }
        }
    }
    Ok(requested)
}

fn available_tag(Locale { id, .. }: &Locale) -> Option<String> {
    let without_variants = LanguageIdentifier::from((id.language, id.script, id.region));
    data::available_prefix(&without_variants.to_string()).map(str::to_owned)
}

pub fn supported_locales_of(call: &Call) -> Result<Value> {
    let requested = requested_locales(&call.argument(0))?;
    Options::coerce(&call.argument(1), "supportedLocalesOf")?.check_locale_matcher()?;
    requested
        .iter()
        .filter(|locale| available_tag(locale).is_some())
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .into_js()
}

/// <https://tc39.es/ecma402/#sec-resolvelocale>
#[derive(Clone, PartialEq)]
pub struct Resolved {
    /// An available locale, and so a key into [`data`].
    pub tag: Cow<'static, str>,
    pub id: LanguageIdentifier,
    /// `None` for the default locale.
    requested: Option<Keywords>,
    honoured: Keywords,
}

impl Resolved {
    pub fn new(requested: &[Locale]) -> Self {
        let available = |locale: &Locale| {
            let tag = available_tag(locale)?;
            Some((tag.parse().ok()?, tag.into(), Some(locale.extensions.unicode.keywords.clone())))
        };
        let (id, tag, requested) =
            requested.iter().find_map(available).unwrap_or((langid!("en-US"), "en-US".into(), None));
        Self { tag, id, requested, honoured: Keywords::new() }
    }

    /// An option overrides the tag's keyword. Either is ignored if it is not `known`.
    pub fn keyword(
        &mut self,
        key: unicode::Key,
        option: Option<&str>,
        known: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let option = option.filter(|option| known(option));
        if let Some(value) = self.requested.as_ref().and_then(|keywords| keywords.get(&key)) {
            let text = if value.is_empty() { "true".to_owned() } else { value.to_string() };
            if known(&text) && option.is_none_or(|option| option == text) {
                self.honoured.set(key, value.clone());
                return Some(text);
            }
        }
        option.map(str::to_owned)
    }

    /// What `resolvedOptions` reports.
    pub fn to_text(&self) -> String {
        if self.honoured.is_empty() {
            self.tag.to_string()
        } else {
            format!("{}-u-{}", self.tag, self.honoured)
        }
    }

    /// For a service whose data is a language's, whatever the region, except for the tags that `is_distinct`.
    pub fn to_text_of_language(&self, is_distinct: fn(&str) -> bool) -> String {
        let is_whole = self.requested.is_none() || is_distinct(&self.tag);
        self.to_text().replacen(&*self.tag, if is_whole { &self.tag } else { self.id.language.as_str() }, 1)
    }

    pub fn get(&self, key: impl std::fmt::Display) -> Option<&'static str> {
        data::get(&self.tag, key)
    }

    /// Only the commonest languages have names for units, currencies, regions and languages.
    pub fn require_names(&self) -> Result<()> {
        self.get("named")
            .map(drop)
            .ok_or_else(|| data::unsupported(format_args!("names in the locale {}", self.tag)))
    }
}
