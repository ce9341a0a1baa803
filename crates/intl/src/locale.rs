//! <https://tc39.es/ecma402/#locale-objects>

use std::{rc::Rc, str::FromStr};

use engine::{Call, Function, IntoJs, Key, Result, Thrown, Value};
use icu_calendar::week::WeekInformation;
use icu_locale::{
    LanguageIdentifier, Locale, LocaleDirectionality, LocaleExpander, TransformResult,
    extensions::unicode::{self, key},
    subtags::Variants,
};

use crate::{
    class::{Instance, define_class, define_methods},
    collator::CASE_ORDERS,
    data::unsupported,
    date::HOUR_CYCLES,
    negotiation::{canonicalize, to_locale},
    options::Options,
};

type Getter = (&'static str, fn(&Locale) -> Option<String>);

const GETTERS: [Getter; 11] = [
    ("language", |locale| Some(locale.id.language.to_string())),
    ("script", |locale| Some(locale.id.script?.to_string())),
    ("region", |locale| Some(locale.id.region?.to_string())),
    ("variants", |locale| (!locale.id.variants.is_empty()).then(|| locale.id.variants.to_string())),
    ("baseName", |locale| Some(locale.id.to_string())),
    ("calendar", |locale| keyword(locale, key!("ca"))),
    ("caseFirst", |locale| keyword(locale, key!("kf"))),
    ("collation", |locale| keyword(locale, key!("co"))),
    ("firstDayOfWeek", |locale| keyword(locale, key!("fw"))),
    ("hourCycle", |locale| keyword(locale, key!("hc"))),
    ("numberingSystem", |locale| keyword(locale, key!("nu"))),
];

pub fn constructor() -> Result<Value> {
    let (constructor, prototype) = define_class("Locale", 1, true, construct)?;
    define_methods(
        &prototype,
        &[
            ("toString", 0, |call| this(call)?.to_string().into_js()),
            ("maximize", 0, |call| transformed(call, LocaleExpander::maximize)),
            ("minimize", 0, |call| transformed(call, LocaleExpander::minimize)),
            ("getTextInfo", 0, text_info),
            ("getWeekInfo", 0, week_info),
        ],
    )?;
    for (name, get) in GETTERS {
        let getter = Function::builtin(name, 0, (), move |(), call| {
            get(this(call)?).map_or(Ok(Value::UNDEFINED), IntoJs::into_js)
        });
        prototype.define_hidden_getter(&Key::literal(name), getter.into_js()?)?;
    }
    let numeric = Function::builtin("numeric", 0, (), |(), call| {
        (keyword(this(call)?, key!("kn")).as_deref() == Some("")).into_js()
    });
    prototype.define_hidden_getter(&Key::literal("numeric"), numeric.into_js()?)?;
    Ok(constructor)
}

fn this<'a>(call: &Call<'a>) -> Result<&'a Locale> {
    Ok(&Instance::<Locale>::this(call, "Locale")?.data)
}

fn keyword(locale: &Locale, key: unicode::Key) -> Option<String> {
    locale.extensions.unicode.keywords.get(&key).map(ToString::to_string)
}

fn incorrect() -> Thrown {
    Thrown::range_error("Incorrect locale information provided")
}

fn parse<T: FromStr>(text: Option<String>) -> Result<Option<T>> {
    text.map(|text| text.parse().map_err(|_| incorrect())).transpose()
}

fn construct(tag: &Value, options: &Value) -> Result<Rc<Locale>> {
    if !tag.is_string() && !tag.is_object() {
        return Err(Thrown::type_error(
            "First argument to Intl.Locale constructor can't be empty or missing",
        ));
    }
    let (mut locale, options) = (to_locale(tag, |_| incorrect())?, Options::coerce(options, "Locale")?);
    let id = &mut locale.id;
    id.language = parse(options.text("language")?)?.unwrap_or(id.language);
    id.script = parse(options.text("script")?)?.or(id.script);
    id.region = parse(options.text("region")?)?.or(id.region);
    if let Some(other) =
        parse::<LanguageIdentifier>(options.text("variants")?.map(|text| format!("und-Latn-US-{text}")))?
    {
        id.variants = Variants::clone(&other.variants);
    }
    let weekday = |text: String| match text.parse::<usize>() {
        Ok(day @ 0..=7) => ["sun", "mon", "tue", "wed", "thu", "fri", "sat"][day % 7].to_owned(),
        _ => text,
    };
    for (key, value) in [
        (key!("ca"), options.keyword("calendar")?),
        (key!("co"), options.keyword("collation")?),
        (key!("fw"), options.text("firstDayOfWeek")?.map(weekday)),
        (key!("hc"), options.choice("hourCycle", HOUR_CYCLES)?.map(str::to_owned)),
        (key!("kf"), options.choice("caseFirst", CASE_ORDERS)?.map(str::to_owned)),
        (key!("kn"), options.flag("numeric")?.map(|flag| flag.to_string())),
        (key!("nu"), options.keyword("numberingSystem")?),
    ] {
        if let Some(value) = parse(value)? {
            locale.extensions.unicode.keywords.set(key, value);
        }
    }
    Ok(Rc::new(canonicalize(locale)))
}

fn transformed(
    call: &Call,
    change: fn(&LocaleExpander, &mut LanguageIdentifier) -> TransformResult,
) -> Result<Value> {
    let mut locale = this(call)?.clone();
    change(&LocaleExpander::new_extended(), &mut locale.id);
    Instance::create(Rc::new(locale), &call.this.prototype()?)
}

fn text_info(call: &Call) -> Result<Value> {
    let is_rtl = LocaleDirectionality::new_extended().is_right_to_left(&this(call)?.id);
    Value::from_entries([("direction", if is_rtl { "rtl" } else { "ltr" }.into_js())])
}

fn week_info(call: &Call) -> Result<Value> {
    let week = WeekInformation::try_new(this(call)?.into()).map_err(unsupported)?;
    let mut weekend: Vec<_> = week.weekend().map(|day| day as i32).collect();
    weekend.sort_unstable();
    Value::from_entries([("firstDay", (week.first_weekday as i32).into_js()), ("weekend", weekend.into_js())])
}
