//! The locale-sensitive methods of ECMAScript's own types. <https://tc39.es/ecma402/#locale-sensitive-functions>

use engine::{Call, Class, IntoJs, JsString, Recipe, Result, Thrown, Value};
use icu_casemap::CaseMapper;
use icu_locale::{LanguageIdentifier, langid};

use crate::{
    class::{Service, function},
    collator::Collator,
    date::{DateTimeFormat, Purpose},
    negotiation::requested_locales,
    number::NumberFormat,
};

macro_rules! methods {
    ($($class:literal . $name:literal / $length:literal => $body:expr;)*) => {
        &[$(($class, $name, Recipe::Value(|| function(($name, $length, $body))))),*]
    };
}

static METHODS: &[(&str, &str, Recipe)] = methods! {
    "Number"."toLocaleString"/0 => |call| format_number(call, "Number", |value| value.as_number().is_some());
    "BigInt"."toLocaleString"/0 => |call| format_number(call, "BigInt", Value::is_big_int);
    "Date"."toLocaleString"/0 => |call| format_date(call, Purpose::Both);
    "Date"."toLocaleDateString"/0 => |call| format_date(call, Purpose::Date);
    "Date"."toLocaleTimeString"/0 => |call| format_date(call, Purpose::Time);
    "Array"."toLocaleString"/0 => format_elements;
    "String"."localeCompare"/1 => compare;
    "String"."toLocaleLowerCase"/0 => |call| change_case(call, "toLocaleLowerCase", |text, id| CaseMapper::new().lowercase_to_string(text, id).into());
    "String"."toLocaleUpperCase"/0 => |call| change_case(call, "toLocaleUpperCase", |text, id| CaseMapper::new().uppercase_to_string(text, id).into());
};

static TYPED_ARRAY_METHOD: Recipe = Recipe::Value(|| {
    function(("toLocaleString", 0, |call| match call.this.class() {
        Class::View => format_elements(call),
        _ => Err(Thrown::type_error("this is not a typed array.")),
    }))
});

pub fn install(global: &Value) -> Result<()> {
    let prototype = |class| global.get(class)?.get("prototype");
    METHODS
        .iter()
        .try_for_each(|(class, name, recipe)| prototype(class)?.define_hidden_lazily(name, recipe))?;
    prototype("Uint8Array")?.prototype()?.define_hidden_lazily("toLocaleString", &TYPED_ARRAY_METHOD)
}

/// Longer lists than this are refused, because a native loop over their holes could not be interrupted.
const MAX_LENGTH: f64 = (1 << 24) as f64;

pub fn length_of(list: &Value) -> Result<u32> {
    let length: f64 = list.get("length")?.to()?;
    if length > MAX_LENGTH { Err(Thrown::range_error("Invalid array length")) } else { Ok(length as u32) }
}

fn format_number(call: &Call, class: &str, is_valid: fn(&Value) -> bool) -> Result<Value> {
    let number = if call.this.class() == Class::Boxed { call.this.inner_value()? } else { call.this.clone() };
    if !is_valid(&number) {
        return Err(Thrown::type_error(format!(
            "{class}.prototype.toLocaleString requires that 'this' be a {class}"
        )));
    }
    NumberFormat::from_arguments(&call.argument(0), &call.argument(1))?.format(&number)?.text.into_js()
}

fn format_date(call: &Call, purpose: Purpose) -> Result<Value> {
    if call.this.class() != Class::Date {
        return Err(Thrown::type_error("this is not a Date object."));
    }
    let time = call.this.inner_value()?;
    if time.as_number().is_none_or(f64::is_nan) {
        return "Invalid Date".into_js();
    }
    DateTimeFormat::for_purpose(&call.argument(0), &call.argument(1), purpose)?.format(&time)?.text.into_js()
}

fn format_elements(call: &Call) -> Result<Value> {
    engine::check_stack()?;
    let (list, arguments) = (call.this.to_object()?, [call.argument(0), call.argument(1)]);
    let mut units = Vec::new();
    for index in 0..length_of(&list)? {
        units.extend((index > 0).then_some(u16::from(b',')));
        let element = list.get_index(index)?;
        if !element.is_nullish() {
            units.extend(JsString::coerce(&element.invoke("toLocaleString", &arguments)?)?.to_utf16());
        }
        // The engine's heap limit does not see this buffer.
        if units.len() > 1 << 28 {
            return Err(Thrown::range_error("Invalid string length"));
        }
    }
    JsString::from_utf16(&units).into_js()
}

fn this_string(call: &Call, method: &str) -> Result<JsString> {
    if call.this.is_nullish() {
        return Err(Thrown::type_error(format!("String.prototype.{method} called on null or undefined")));
    }
    JsString::coerce(call.this)
}

fn compare(call: &Call) -> Result<Value> {
    let (left, right) = (this_string(call, "localeCompare")?, JsString::coerce(&call.argument(0))?);
    Collator::from_arguments(&call.argument(1), &call.argument(2))?.compare(&left, &right).into_js()
}

fn change_case(call: &Call, method: &str, change: fn(&str, &LanguageIdentifier) -> String) -> Result<Value> {
    let units = this_string(call, method)?.to_utf16();
    let id =
        requested_locales(&call.argument(0))?.into_iter().next().map_or(langid!("en"), |locale| locale.id);
    // Lone surrogates pass through, so the text is mapped a well-formed stretch at a time.
    let (mut changed, mut stretch) = (Vec::with_capacity(units.len()), String::new());
    for character in char::decode_utf16(units) {
        match character {
            Ok(character) => stretch.push(character),
            Err(lone) => changed.extend(
                change(&std::mem::take(&mut stretch), &id).encode_utf16().chain([lone.unpaired_surrogate()]),
            ),
        }
    }
    changed.extend(change(&stretch, &id).encode_utf16());
    JsString::from_utf16(&changed).into_js()
}
