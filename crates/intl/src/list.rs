//! <https://tc39.es/ecma402/#listformat-objects>

use engine::{Call, IntoJs, JsString, Result, Thrown};
use icu_list::{
    ListFormatter,
    options::{ListFormatterOptions, ListLength},
};
use icu_locale::Locale;
use writeable::{Part, PartsWrite, Writeable};

use crate::{
    class::{Entries, Method, Service},
    data::unsupported,
    negotiation::Resolved,
    options::{Choice, Options, WIDTHS},
    parts::Parts,
};

#[derive(PartialEq)]
pub struct Settings {
    locale: Resolved,
    kind: Choice,
    style: Choice,
}

pub struct ListFormat {
    settings: Settings,
    inner: ListFormatter,
}

/// Takes down ICU4X's parts, which have the standard's names.
struct Collector(Parts);

impl std::fmt::Write for Collector {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0.text.write_str(text)
    }
}

impl PartsWrite for Collector {
    type SubPartsWrite = Self;

    fn with_part(
        &mut self,
        part: Part,
        mut write: impl FnMut(&mut Self) -> std::fmt::Result,
    ) -> std::fmt::Result {
        let start = self.0.text.len();
        write(self)?;
        if self.0.text.len() > start {
            self.0.push_separate(part.value, "");
        }
        Ok(())
    }
}

fn format(call: &Call) -> Result<Parts> {
    let (this, list, mut items) = (ListFormat::this(call)?, call.argument(0), Vec::new());
    if !list.is_undefined() {
        list.to_object()?.iterate(|item| {
            if !item.is_string() {
                return Err(Thrown::type_error(format!(
                    "Iterable yielded {} which is not a string",
                    item.to_text()?
                )));
            }
            items.push(JsString::coerce(&item)?);
            Ok(())
        })?;
    }
    let mut out = Collector(Parts::default());
    this.inner.format(items.iter().map(JsString::text)).write_to_parts(&mut out).map_err(unsupported)?;
    Ok(out.0)
}

impl Service for ListFormat {
    const NAME: &str = "ListFormat";
    const METHODS: &[Method] = &[
        ("format", 1, |call| format(call)?.text.into_js()),
        ("formatToParts", 1, |call| format(call)?.to_array(None)),
    ];

    type Settings = Settings;

    fn read(locales: &[Locale], options: &Options) -> Result<Settings> {
        options.check_locale_matcher()?;
        let kind = options.one_of("type", &["conjunction", "disjunction", "unit"])?;
        Ok(Settings { locale: Resolved::new(locales), kind, style: options.one_of("style", WIDTHS)? })
    }

    fn build(settings: Settings) -> Result<Self> {
        let options = ListFormatterOptions::default().with_length(match settings.style {
            "long" => ListLength::Wide,
            "short" => ListLength::Short,
            _ => ListLength::Narrow,
        });
        let new = match settings.kind {
            "conjunction" => ListFormatter::try_new_and,
            "disjunction" => ListFormatter::try_new_or,
            _ => ListFormatter::try_new_unit,
        };
        Ok(Self { inner: new((&settings.locale.id).into(), options).map_err(unsupported)?, settings })
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn resolved_options(&self, out: &Entries) -> Result<()> {
        out.add("locale", self.settings.locale.to_text())?;
        out.add("type", self.settings.kind)?;
        out.add("style", self.settings.style)
    }
}
