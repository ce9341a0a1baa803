//! WebIDL's conversions, as types. <https://webidl.spec.whatwg.org/#js-type-mapping>

use std::{borrow::Cow, ops::Deref};

use crate::{
    Function, JsString, Key, Obj, PlatformObject, Result, Thrown, Value,
    raw::{Tag, ctx, ffi},
};

pub trait FromJs: Sized {
    fn from_js(value: &Value) -> Result<Self>;
}

pub trait IntoJs {
    fn into_js(self) -> Result<Value>;
}

/// `any`
impl FromJs for Value {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        Ok(value.clone())
    }
}

impl FromJs for bool {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        Ok(value.is_truthy())
    }
}

/// `long`
impl FromJs for i32 {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        let mut number = value.bits() as i32;
        if value.tag() != Tag::INT {
            Thrown::check(ffi::JS_ToInt32(ctx(), &mut number, value.raw()))?;
        }
        Ok(number)
    }
}

/// `long long`
impl FromJs for i64 {
    fn from_js(value: &Value) -> Result<Self> {
        let mut number = 0;
        Thrown::check(ffi::JS_ToInt64(ctx(), &mut number, value.raw()))?;
        Ok(number)
    }
}

macro_rules! wrapping_integers {
    ($($type:ty: $wide:ty),*) => {$(
        impl FromJs for $type {
            #[inline]
            fn from_js(value: &Value) -> Result<Self> {
                Ok(<$wide>::from_js(value)? as Self)
            }
        }
    )*};
}

wrapping_integers!(u32: i32, i16: i32, u16: i32, u64: i64);

/// `unrestricted double`
impl FromJs for f64 {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        let mut number = 0.0;
        Thrown::check(ffi::JS_ToFloat64(ctx(), &mut number, value.raw()))?;
        Ok(number)
    }
}

/// `USVString`
impl FromJs for String {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        value.to_text()
    }
}

/// `DOMString`
impl FromJs for JsString {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        Self::coerce(value)
    }
}

/// A `DOMString` that will mostly be compared, such as an event type.
impl FromJs for Key {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        Self::coerce(JsString::coerce(value)?.as_value())
    }
}

/// A nullable type.
impl<T: FromJs> FromJs for Option<T> {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        if value.is_nullish() { Ok(None) } else { T::from_js(value).map(Some) }
    }
}

/// `sequence<T>`
impl<T: FromJs> FromJs for Vec<T> {
    fn from_js(value: &Value) -> Result<Self> {
        let mut items = Vec::new();
        value.iterate(|item| T::from_js(&item).map(|item| items.push(item)))?;
        Ok(items)
    }
}

/// An interface type.
impl<T: PlatformObject> FromJs for Obj<T> {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        let mismatch =
            || Thrown::type_error(format!("The provided value is not of type '{}'.", T::interface().name));
        value.downcast().ok_or_else(mismatch)
    }
}

/// `object`
#[derive(Clone)]
pub struct Object(pub Value);

impl FromJs for Object {
    fn from_js(value: &Value) -> Result<Self> {
        let object = value.is_object().then(|| Self(value.clone()));
        object.ok_or_else(|| Thrown::type_error("The provided value is not of type 'Object'."))
    }
}

impl Deref for Object {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

/// A dictionary argument, which may be left out. Read inherited members first, then each level's in
/// alphabetical order: a page can see the order. <https://webidl.spec.whatwg.org/#js-dictionary>
#[derive(Default)]
pub struct Dictionary(Value);

impl Dictionary {
    #[inline]
    pub fn new(value: &Value) -> Result<Self> {
        if value.is_object() || value.is_nullish() {
            Ok(Self(value.clone()))
        } else {
            Err(Thrown::type_error("The provided value is not an object."))
        }
    }

    /// `None` if the member is missing or `undefined`.
    #[inline]
    pub fn get<T: FromJs>(&self, name: &'static str) -> Result<Option<T>> {
        if !self.0.is_object() {
            return Ok(None);
        }
        let member = self.0.get(name)?;
        if member.is_undefined() { Ok(None) } else { member.to().map(Some) }
    }

    #[inline]
    pub fn get_or_default<T: FromJs + Default>(&self, name: &'static str) -> Result<T> {
        self.get(name).map(Option::unwrap_or_default)
    }

    pub fn require<T: FromJs>(&self, name: &'static str) -> Result<T> {
        self.get(name)?.ok_or_else(|| Thrown::type_error(format!("Required member '{name}' is undefined.")))
    }
}

/// Declares a WebIDL enumeration: `enumeration!(pub enum Mode { Open = "open", Closed = "closed" })`.
#[macro_export]
macro_rules! enumeration {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $name { $($(#[$variant_meta])* $variant),* }

        impl $name {
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }

            pub fn parse(text: &str) -> Option<Self> {
                match text {
                    $($text => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl $crate::FromJs for $name {
            fn from_js(value: &$crate::Value) -> $crate::Result<Self> {
                let text = value.to_text()?;
                Self::parse(&text).ok_or_else(|| {
                    let name = stringify!($name);
                    $crate::Thrown::type_error(format!("The provided value '{text}' is not a valid enum value of type {name}."))
                })
            }
        }

        impl $crate::IntoJs for $name {
            fn into_js(self) -> $crate::Result<$crate::Value> {
                self.as_str().into_js()
            }
        }
    };
}

macro_rules! into_js {
    ($($type:ty: $this:pat => $value:expr;)*) => {$(
        impl IntoJs for $type {
            #[inline]
            fn into_js(self) -> Result<Value> {
                let $this = self;
                $value
            }
        }
    )*};
}

into_js! {
    Value: value => Ok(value);
    &Value: value => Ok(value.clone());
    (): () => Ok(Value::UNDEFINED);
    bool: flag => Ok(flag.into());
    i16: number => Ok(i32::from(number).into());
    u16: number => Ok(i32::from(number).into());
    i32: number => Ok(number.into());
    u32: number => Ok(f64::from(number).into());
    i64: number => Ok((number as f64).into());
    u64: number => Ok((number as f64).into());
    usize: number => Ok((number as f64).into());
    f64: number => Ok(number.into());
    &str: text => JsString::new(text).map(JsString::into_value);
    &String: text => text.as_str().into_js();
    String: text => text.as_str().into_js();
    Cow<'_, str>: text => (*text).into_js();
    JsString: text => Ok(text.into_value());
    Key: key => key.to_value();
    Object: object => Ok(object.0);
    Function: function => Ok((*function).clone());
}

impl<T> IntoJs for Obj<T> {
    #[inline]
    fn into_js(self) -> Result<Value> {
        Ok(self.into_value())
    }
}

/// `None` is `null`.
impl<T: IntoJs> IntoJs for Option<T> {
    #[inline]
    fn into_js(self) -> Result<Value> {
        self.map_or(Ok(Value::NULL), T::into_js)
    }
}

impl<T: IntoJs> IntoJs for Result<T> {
    #[inline]
    fn into_js(self) -> Result<Value> {
        self?.into_js()
    }
}

impl<T: IntoJs> IntoJs for Vec<T> {
    fn into_js(self) -> Result<Value> {
        let array = Value::new_array(self.len() as u32)?;
        (0..).zip(self).try_for_each(|(index, item)| array.set_index(index, item.into_js()?))?;
        Ok(array)
    }
}

/// `[EnforceRange] unsigned long long`
#[derive(Clone, Copy, Default)]
pub struct Enforced(pub u64);

impl FromJs for Enforced {
    fn from_js(value: &Value) -> Result<Self> {
        let number = f64::from_js(value)?.trunc();
        let in_range = (0.0..9_007_199_254_740_992.0).contains(&number).then_some(Self(number as u64));
        in_range.ok_or_else(|| Thrown::type_error("Value is outside the 'unsigned long long' value range."))
    }
}
