//! ECMAScript's operations on values and objects.

use std::ffi::c_int;

use crate::{
    FromJs, IntoJs, JsString, Key, Recipe, Result, Thrown, Value, WellKnown,
    raw::{Tag, ctx, ffi},
    runtime::with_name,
};

pub(crate) const ORDINARY: c_int = ffi::CONFIGURABLE | ffi::WRITABLE | ffi::ENUMERABLE;

impl Default for Value {
    fn default() -> Self {
        Self::UNDEFINED
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(flag: bool) -> Self {
        Self::immediate(Tag::BOOL, flag.into())
    }
}

impl From<i32> for Value {
    #[inline]
    fn from(number: i32) -> Self {
        Self::immediate(Tag::INT, (number as u32).into())
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(number: f64) -> Self {
        let whole = number as i32;
        if f64::from(whole).to_bits() == number.to_bits() {
            whole.into()
        } else {
            Self::immediate(Tag::FLOAT, number.to_bits())
        }
    }
}

/// ECMAScript's `SameValue`.
impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        if self.is_object() {
            other.is_object() && self.bits() == other.bits()
        } else {
            ffi::JS_IsSameValue(ctx(), self.raw(), other.raw())
        }
    }
}

impl Value {
    #[inline]
    pub fn is_undefined(&self) -> bool {
        self.tag() == Tag::UNDEFINED
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        self.tag() == Tag::NULL
    }

    #[inline]
    pub fn is_nullish(&self) -> bool {
        self.is_undefined() || self.is_null()
    }

    #[inline]
    pub fn is_object(&self) -> bool {
        self.tag() == Tag::OBJECT
    }

    #[inline]
    pub fn is_string(&self) -> bool {
        matches!(self.tag(), Tag::STRING | Tag::ROPE)
    }

    #[inline]
    pub fn is_symbol(&self) -> bool {
        self.tag() == Tag::SYMBOL
    }

    #[inline]
    pub fn is_big_int(&self) -> bool {
        matches!(self.tag(), Tag::BIG_INT | Tag::SHORT_BIG_INT)
    }

    #[inline]
    pub fn is_function(&self) -> bool {
        ffi::JS_IsFunction(ctx(), self.raw())
    }

    pub fn is_constructor(&self) -> bool {
        ffi::JS_IsConstructor(ctx(), self.raw())
    }

    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        (self.tag() == Tag::BOOL).then(|| self.bits() as u32 != 0)
    }

    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match self.tag() {
            Tag::INT => Some((self.bits() as i32).into()),
            Tag::FLOAT => Some(f64::from_bits(self.bits())),
            _ => None,
        }
    }

    /// Tells objects apart for as long as they are held. Never let it decide an order.
    #[inline]
    pub fn address(&self) -> u64 {
        self.bits()
    }

    #[inline]
    pub fn is_truthy(&self) -> bool {
        self.as_bool().unwrap_or_else(|| ffi::JS_ToBool(ctx(), self.raw()) > 0)
    }

    /// `ToString`, with U+FFFD for lone surrogates.
    pub fn to_text(&self) -> Result<String> {
        Ok(JsString::coerce(self)?.text().into_owned())
    }

    pub fn to_object(&self) -> Result<Self> {
        ffi::JS_ToObject(ctx(), self.raw()).check()
    }

    /// Converts as WebIDL does for the type.
    #[inline]
    pub fn to<T: FromJs>(&self) -> Result<T> {
        T::from_js(self)
    }

    pub fn new_object() -> Result<Self> {
        ffi::JS_NewObject(ctx()).check()
    }

    pub fn new_object_with_prototype(prototype: &Value) -> Result<Self> {
        ffi::JS_NewObjectProto(ctx(), prototype.raw()).check()
    }

    /// A plain object with these properties.
    pub fn from_entries<const N: usize>(entries: [(&'static str, Result<Value>); N]) -> Result<Self> {
        let object = Self::new_object()?;
        entries.into_iter().try_for_each(|(name, value)| object.define(&Key::literal(name), value?))?;
        Ok(object)
    }

    #[inline]
    pub fn get(&self, name: &'static str) -> Result<Self> {
        with_name(name, |atom| ffi::JS_GetProperty(ctx(), self.raw(), atom)).check()
    }

    #[inline]
    pub fn get_key(&self, key: &Key) -> Result<Self> {
        ffi::JS_GetProperty(ctx(), self.raw(), key.atom()).check()
    }

    #[inline]
    pub fn get_index(&self, index: u32) -> Result<Self> {
        ffi::JS_GetPropertyUint32(ctx(), self.raw(), index).check()
    }

    /// An own data property, read without running a getter. A proxy's trap still runs.
    pub fn peek(&self, key: &Key) -> Result<Option<Self>> {
        ffi::lg_peek(ctx(), self.raw(), key.atom()).check_optional()
    }

    pub fn set(&self, name: &'static str, value: impl IntoJs) -> Result<()> {
        self.set_key(&Key::literal(name), value.into_js()?)
    }

    pub fn set_key(&self, key: &Key, value: Value) -> Result<()> {
        Thrown::check(ffi::JS_SetProperty(ctx(), self.raw(), key.atom(), value)).map(drop)
    }

    #[inline]
    pub fn set_index(&self, index: u32, value: Value) -> Result<()> {
        Thrown::check(ffi::JS_SetPropertyUint32(ctx(), self.raw(), index, value)).map(drop)
    }

    /// `CreateDataProperty`: no setter runs.
    #[inline]
    pub fn define(&self, key: &Key, value: Value) -> Result<()> {
        self.define_with(key, value, ORDINARY)
    }

    /// Like [`Value::define`], but not enumerable.
    pub fn define_hidden(&self, key: &Key, value: Value) -> Result<()> {
        self.define_with(key, value, ffi::CONFIGURABLE | ffi::WRITABLE)
    }

    /// A hidden property, in place of any of that name, whose value is made on first use.
    pub fn define_hidden_lazily(&self, name: &'static str, recipe: &'static Recipe) -> Result<()> {
        self.delete(name)?;
        recipe.define_on(self, &Key::literal(name), ffi::CONFIGURABLE | ffi::WRITABLE)
    }

    /// An accessor that is not enumerable and has no setter.
    pub fn define_hidden_getter(&self, key: &Key, getter: Value) -> Result<()> {
        let (object, setter) = (self.raw(), Self::UNDEFINED);
        Thrown::check(ffi::JS_DefinePropertyGetSet(
            ctx(),
            object,
            key.atom(),
            getter,
            setter,
            ffi::CONFIGURABLE,
        ))
        .map(drop)
    }

    /// A read-only attribute on an instance. <https://webidl.spec.whatwg.org/#LegacyUnforgeable>
    #[inline]
    pub fn define_unforgeable_getter(&self, key: &Key, getter: Value) -> Result<()> {
        let (object, setter) = (self.raw(), Self::UNDEFINED);
        Thrown::check(ffi::JS_DefinePropertyGetSet(
            ctx(),
            object,
            key.atom(),
            getter,
            setter,
            ffi::ENUMERABLE,
        ))
        .map(drop)
    }

    /// Defines `Symbol.toStringTag`.
    pub fn define_class_name(&self, name: &str) -> Result<()> {
        self.define_with(&WellKnown::ToStringTag.into(), name.into_js()?, ffi::CONFIGURABLE)
    }

    #[inline]
    pub(crate) fn define_with(&self, key: &Key, value: Value, flags: c_int) -> Result<()> {
        Thrown::check(ffi::JS_DefinePropertyValue(ctx(), self.raw(), key.atom(), value, flags | ffi::THROW))
            .map(drop)
    }

    pub fn has(&self, key: &Key) -> Result<bool> {
        Thrown::check(ffi::JS_HasProperty(ctx(), self.raw(), key.atom()))
    }

    pub fn has_own(&self, key: &Key) -> Result<bool> {
        Thrown::check(ffi::lg_has_own(ctx(), self.raw(), key.atom()))
    }

    pub fn delete(&self, name: &'static str) -> Result<bool> {
        self.delete_key(&Key::literal(name))
    }

    pub fn delete_key(&self, key: &Key) -> Result<bool> {
        Thrown::check(ffi::JS_DeleteProperty(ctx(), self.raw(), key.atom(), 0))
    }

    /// What `Object.keys` gives.
    pub fn keys(&self) -> Result<Vec<Key>> {
        ffi::lg_own_keys_of(ctx(), self.raw()).check()?.elements()?.iter().map(Key::coerce).collect()
    }

    pub fn prototype(&self) -> Result<Self> {
        ffi::JS_GetPrototype(ctx(), self.raw()).check()
    }

    pub fn set_prototype(&self, prototype: &Value) -> Result<()> {
        Thrown::check(ffi::JS_SetPrototype(ctx(), self.raw(), prototype.raw())).map(drop)
    }

    pub fn freeze(self) -> Result<Self> {
        Thrown::check(ffi::JS_FreezeObject(ctx(), self.raw()))?;
        Ok(self)
    }

    /// Calls a function directly. The loop's callbacks go through the host's own entry point instead.
    #[inline]
    pub fn call(&self, this: &Value, arguments: &[Value]) -> Result<Self> {
        ffi::lg_call(ctx(), self.raw(), this, arguments.into()).check()
    }

    pub fn invoke(&self, method: &'static str, arguments: &[Value]) -> Result<Self> {
        self.get(method)?.call(self, arguments)
    }

    pub fn construct(&self, arguments: &[Value]) -> Result<Self> {
        ffi::lg_construct(ctx(), self.raw(), arguments.into()).check()
    }

    pub fn is_iterable(&self) -> Result<bool> {
        Ok(self.is_object() && !self.get_key(&WellKnown::Iterator.into())?.is_nullish())
    }

    /// <https://webidl.spec.whatwg.org/#create-sequence-from-iterable>
    pub fn iterate(&self, mut visit: impl FnMut(Value) -> Result<()>) -> Result<()> {
        let method =
            if self.is_object() { self.get_key(&WellKnown::Iterator.into())? } else { Self::UNDEFINED };
        if !method.is_function() {
            return Err(Thrown::type_error("The provided value cannot be converted to a sequence."));
        }
        let iterator = method.call(self, &[])?;
        let next = iterator.get("next")?;
        loop {
            let step = next.call(&iterator, &[])?;
            if !step.is_object() {
                return Err(Thrown::type_error("Iterator result is not an object"));
            }
            if step.get("done")?.is_truthy() {
                return Ok(());
            }
            visit(step.get("value")?)?;
        }
    }

    pub fn parse_json(text: &JsString) -> Result<Self> {
        ffi::lg_parse_json(ctx(), text.as_value().raw()).check()
    }

    /// `undefined` where `JSON.stringify` gives that.
    pub fn to_json(&self) -> Result<Self> {
        ffi::JS_JSONStringify(ctx(), self.raw(), Self::UNDEFINED.raw(), Self::UNDEFINED.raw()).check()
    }
}
