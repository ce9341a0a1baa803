//! <https://tc39.es/ecma402/#intl-displaynames-objects>

use engine::{IntoJs, Result, Thrown, Value};
use icu_locale::{
    LanguageIdentifier, Locale,
    subtags::{Region, Script},
};

use crate::{
    class::{Entries, Method, Service},
    data::unsupported,
    negotiation::{Resolved, canonicalize},
    number::currency_code,
    options::{Choice, Options, WIDTHS},
};

#[derive(PartialEq)]
pub struct DisplayNames {
    locale: Resolved,
    style: Choice,
    kind: Choice,
    fallback: Choice,
    language_display: Choice,
}

impl DisplayNames {
    fn name(&self, kind: &str, code: &str) -> Option<&'static str> {
        let short = self.locale.get(format_args!("{kind}-short-{code}")).filter(|_| self.style != "long");
        short.or_else(|| self.locale.get(format_args!("{kind}-long-{code}")))
    }

    /// <https://unicode.org/reports/tr35/tr35-general.html#locale_display_name_algorithm>
    fn language_name(&self, id: &LanguageIdentifier) -> Option<String> {
        let mut qualifiers: Vec<_> = id.script.iter().map(|script| ("script", script.as_str())).collect();
        qualifiers.extend(id.region.iter().map(|region| ("region", region.as_str())));
        let dialect = |(index, (_, code)): (usize, &(&str, &str))| {
            Some((index, self.name("language", &format!("{}-{code}", id.language))?))
        };
        let name = match qualifiers
            .iter()
            .enumerate()
            .find_map(dialect)
            .filter(|_| self.language_display == "dialect")
        {
            Some((index, name)) => {
                qualifiers.remove(index);
                name
            }
            None => self.name("language", id.language.as_str())?,
        };
        let qualifiers: Vec<_> =
            qualifiers.iter().map(|(kind, code)| self.name(kind, code).unwrap_or(code)).collect();
        let pattern = self.locale.get("qualified")?;
        Some(match qualifiers[..] {
            [] => name.to_owned(),
            [only] => {
                let (head, rest) = pattern.split_once("{1}")?;
                format!("{head}{only}{}", rest.split_once("{2}")?.1).replace("{0}", name)
            }
            [first, second, ..] => pattern.replace("{0}", name).replace("{1}", first).replace("{2}", second),
        })
    }

    fn of(&self, code: &str) -> Result<Value> {
        let invalid = |_| Thrown::range_error("invalid_argument");
        let (code, name) = if self.kind == "language" {
            let id = canonicalize(code.parse::<LanguageIdentifier>().map_err(invalid)?.into()).id;
            if !id.variants.is_empty() {
                return Err(unsupported("names of language variants"));
            }
            (id.to_string(), self.language_name(&id))
        } else {
            let code = match self.kind {
                "region" => code.parse::<Region>().map(|_| code.to_owned()).map_err(invalid)?,
                "script" => code.parse::<Script>().map_err(invalid)?.to_string(),
                _ => currency_code(code)?,
            };
            let name = self.name(self.kind, &code);
            (code, name.map(str::to_owned))
        };
        name.or((self.fallback == "code").then_some(code)).map_or(Ok(Value::UNDEFINED), IntoJs::into_js)
    }
}

impl Service for DisplayNames {
    const NAME: &str = "DisplayNames";
    const LENGTH: usize = 2;
    const METHODS: &[Method] = &[("of", 1, |call| Self::this(call)?.of(&call.argument(0).to_text()?))];

    type Settings = Self;

    fn read(locales: &[Locale], options: &Options) -> Result<Self> {
        options.check_locale_matcher()?;
        let style = options.one_of("style", WIDTHS)?;
        let kind = options
            .choice("type", &["language", "region", "script", "currency", "calendar", "dateTimeField"])?;
        Ok(Self {
            locale: Resolved::new(locales),
            style,
            kind: kind.ok_or_else(|| Thrown::type_error("invalid_argument"))?,
            fallback: options.one_of("fallback", &["code", "none"])?,
            language_display: options.one_of("languageDisplay", &["dialect", "standard"])?,
        })
    }

    fn build(settings: Self) -> Result<Self> {
        if matches!(settings.kind, "calendar" | "dateTimeField") {
            return Err(unsupported(format_args!("display names of type {}", settings.kind)));
        }
        settings.locale.require_names().map(|()| settings)
    }

    fn settings(&self) -> &Self {
        self
    }

    fn resolved_options(&self, out: &Entries) -> Result<()> {
        out.add("locale", self.locale.to_text())?;
        out.add("style", self.style)?;
        out.add("type", self.kind)?;
        out.add("fallback", self.fallback)?;
        out.add_some("languageDisplay", (self.kind == "language").then_some(self.language_display))
    }
}
