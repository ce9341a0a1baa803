//! ECMAScript's Internationalization API, on ICU4X. <https://tc39.es/ecma402/>
//!
//! Each service reads its arguments into plain settings, and then finds or builds a formatter for them.
//!
//! Locale data has three sources. ICU4X's stable crates are linked. The data of `icu_experimental` is repacked by
//! `build.rs`. What ICU4X lacks, above all the patterns for dates, is recorded from Chromium by `data/record.mjs`.

mod builtins;
mod class;
mod collator;
mod data;
mod date;
mod display_names;
mod list;
mod locale;
mod negotiation;
mod number;
mod options;
mod parts;
mod plural_rules;
mod relative_time;
mod segmenter;

use engine::{IntoJs, Realm, Recipe, Result, Value};

use crate::class::{constructor, define_methods};
pub use crate::date::read_system_zone;

/// Gives the current realm `Intl` and the locale-sensitive methods of its built-ins. All are made on first use.
pub fn install() -> Result<()> {
    let global = Realm::current_global();
    global.define_hidden_lazily("Intl", &Recipe::Value(namespace))?;
    builtins::install(&global)
}

fn namespace() -> Result<Value> {
    static CONSTRUCTORS: [(&str, Recipe); 9] = [
        ("DateTimeFormat", Recipe::Value(constructor::<date::DateTimeFormat>)),
        ("NumberFormat", Recipe::Value(constructor::<number::NumberFormat>)),
        ("Collator", Recipe::Value(constructor::<collator::Collator>)),
        ("PluralRules", Recipe::Value(constructor::<plural_rules::PluralRules>)),
        ("RelativeTimeFormat", Recipe::Value(constructor::<relative_time::RelativeTimeFormat>)),
        ("ListFormat", Recipe::Value(constructor::<list::ListFormat>)),
        ("Locale", Recipe::Value(locale::constructor)),
        ("DisplayNames", Recipe::Value(constructor::<display_names::DisplayNames>)),
        ("Segmenter", Recipe::Value(constructor::<segmenter::Segmenter>)),
    ];
    let intl = Value::new_object()?;
    intl.define_class_name("Intl")?;
    define_methods(
        &intl,
        &[("getCanonicalLocales", 1, |call| {
            negotiation::requested_locales(&call.argument(0))?
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .into_js()
        })],
    )?;
    CONSTRUCTORS.iter().try_for_each(|(name, recipe)| intl.define_hidden_lazily(name, recipe))?;
    Ok(intl)
}
