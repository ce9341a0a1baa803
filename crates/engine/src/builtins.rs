//! Making built-in objects and reading their internal slots, whatever the page has done to their prototypes.

use crate::{
    JsString, Key, PortableString, Result, Value,
    raw::{ctx, ffi},
};

/// What kind of object a value is. Mirrors `LGClass` in `c/builtins.c`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Primitive,
    Ordinary,
    Array,
    Error,
    DomException,
    /// `new Number(1)` and its like.
    Boxed,
    Date,
    RegExp,
    Map,
    Set,
    ArrayBuffer,
    /// A typed array or a `DataView`.
    View,
    Promise,
    Function,
    Proxy,
    Native,
    /// Any other object with internal slots, such as an iterator or a `WeakMap`.
    Opaque,
}

/// In the order of the engine's classes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum ViewKind {
    Uint8Clamped,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    BigInt64,
    BigUint64,
    Float16,
    Float32,
    Float64,
    DataView,
}

/// The parts of a typed array or a `DataView`. Mirrors `LGView` in `c/builtins.c`.
#[repr(C)]
pub struct View {
    pub buffer: Value,
    pub kind: ViewKind,
    pub offset: u32,
    pub byte_length: u32,
    /// The view grows and shrinks with a resizable buffer.
    pub tracks_length: bool,
    pub out_of_bounds: bool,
}

impl View {
    pub fn create(&self) -> Result<Value> {
        ffi::lg_new_view(ctx(), self).check()
    }
}

/// A regular expression in a form that can go to another thread and needs no second compilation.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct RegExpParts {
    source: PortableString,
    program: PortableString,
}

impl RegExpParts {
    pub fn of(regexp: &Value) -> Result<Self> {
        let portable = |text: Value| Ok(JsString::coerce(&text)?.to_portable());
        let program = portable(ffi::lg_regexp_program(ctx(), regexp.raw()).check()?)?;
        Ok(Self { source: portable(regexp.inner_value()?)?, program })
    }

    pub fn create(&self) -> Result<Value> {
        let (source, program) = (self.source.to_js_string()?, self.program.to_js_string()?);
        ffi::lg_new_regexp(ctx(), source.into_value(), program.into_value()).check()
    }
}

/// The shape that plain data objects share. It reads and makes them without looking up a name.
pub struct Record {
    model: Value,
}

impl Record {
    /// Equal, and not 0, for objects that have the same properties and prototype, while a `Record` of them is held.
    #[inline]
    pub fn shape_of(object: &Value) -> usize {
        ffi::lg_shape(object.raw())
    }

    /// `None` unless all of the object's properties are plain, enumerable and named by strings.
    pub fn like(object: &Value) -> Result<Option<Self>> {
        let make = || Ok(Self { model: ffi::lg_new_record(ctx(), object.raw()).check()? });
        ffi::lg_is_record(ctx(), object.raw()).then(make).transpose()
    }

    pub fn with_keys(keys: &[Key]) -> Result<Option<Self>> {
        let object = Value::new_object()?;
        keys.iter().try_for_each(|key| object.define(key, Value::UNDEFINED))?;
        Self::like(&object)
    }

    /// A new object of this shape, with every field `undefined`.
    #[inline]
    pub fn create(&self) -> Result<Value> {
        ffi::lg_new_record(ctx(), self.model.raw()).check()
    }

    /// `None` if the object no longer has this shape.
    #[inline]
    pub fn field(&self, object: &Value, index: u32) -> Option<Value> {
        object.with_field(&self.model, index, Value::from_cell)
    }

    #[inline]
    pub fn set_field(&self, object: &Value, index: u32, value: Value) {
        object.with_field(&self.model, index, |field| field.replace(value));
    }
}

impl Value {
    #[inline]
    pub fn class(&self) -> Class {
        ffi::lg_class(ctx(), self.raw())
    }

    /// The primitive in a boxed value, the time in a date, or the source of a regular expression.
    pub fn inner_value(&self) -> Result<Self> {
        ffi::lg_inner_value(ctx(), self.raw()).check()
    }

    pub fn new_date(epoch_ms: f64) -> Result<Self> {
        ffi::JS_NewDate(ctx(), epoch_ms).check()
    }

    /// The inverse of `ToString` on a `BigInt`.
    pub fn new_big_int(digits: &JsString) -> Result<Self> {
        ffi::lg_new_big_int(ctx(), digits.as_value().raw()).check()
    }

    /// An array of that many `undefined`s.
    #[inline]
    pub fn new_array(length: u32) -> Result<Self> {
        ffi::lg_new_array(ctx(), length).check()
    }

    /// The length of an array that has no holes and no named properties.
    #[inline]
    pub fn dense_length(&self) -> Option<u32> {
        ffi::lg_dense_length(self.raw()).try_into().ok()
    }

    /// The elements of an array that the engine made for us.
    pub(crate) fn elements(&self) -> Result<Vec<Value>> {
        (0..self.dense_length().unwrap_or(0)).map(|index| self.get_index(index)).collect()
    }

    pub fn new_proxy(target: &Value, handler: &Value) -> Result<Self> {
        ffi::JS_NewProxy(ctx(), target.raw(), handler.raw()).check()
    }

    pub fn new_map() -> Result<Self> {
        ffi::lg_new_collection(ctx(), false).check()
    }

    pub fn new_set() -> Result<Self> {
        ffi::lg_new_collection(ctx(), true).check()
    }

    /// Adds to a map, or to a set, which ignores `value`.
    pub fn collection_add(&self, key: &Value, value: &Value) -> Result<()> {
        ffi::lg_collection_add(ctx(), self.raw(), key.raw(), value.raw()).check().map(drop)
    }

    /// A set's members, or a map's keys and values in turn.
    pub fn collection_items(&self) -> Result<Vec<Value>> {
        ffi::lg_collection_items(ctx(), self.raw()).check()?.elements()
    }

    pub fn new_array_buffer(bytes: &[u8], max_byte_length: Option<u32>) -> Result<Self> {
        ffi::lg_new_buffer(ctx(), bytes.into(), max_byte_length.map_or(-1, |most| most as i32)).check()
    }

    pub fn new_uint8_array(bytes: &[u8]) -> Result<Self> {
        let buffer = Self::new_array_buffer(bytes, None)?;
        let byte_length = bytes.len() as u32;
        View {
            buffer,
            kind: ViewKind::Uint8,
            offset: 0,
            byte_length,
            tracks_length: false,
            out_of_bounds: false,
        }
        .create()
    }

    pub fn as_view(&self) -> Option<View> {
        Some(ffi::lg_view(self.raw())).filter(|view| view.buffer.is_object())
    }

    /// Whether this is an `ArrayBuffer` or a view of one.
    pub fn is_buffer_source(&self) -> bool {
        matches!(self.class(), Class::ArrayBuffer | Class::View)
    }

    /// `None` unless this is a resizable buffer.
    pub fn max_byte_length(&self) -> Option<u32> {
        ffi::lg_buffer_capacity(self.raw()).try_into().ok()
    }

    pub fn is_detached(&self) -> bool {
        ffi::lg_buffer_capacity(self.raw()) == -2
    }

    pub fn detach(&self) {
        ffi::JS_DetachArrayBuffer(ctx(), self.raw());
    }

    /// The `Array.prototype` that the realm started with.
    pub fn array_prototype() -> Self {
        ffi::lg_array_prototype(ctx())
    }

    /// `%IteratorPrototype%` or `%AsyncIteratorPrototype%`.
    pub fn iterator_prototype(is_async: bool) -> Self {
        ffi::lg_iterator_prototype(ctx(), is_async)
    }
}
