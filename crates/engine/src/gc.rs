//! What Rust data needs in order to live inside a JavaScript object.
//!
//! The engine counts references and collects cycles. A handle that no object reports is a root.

use std::{
    any::{Any, TypeId},
    cell::{OnceCell, RefCell},
    collections::{BTreeMap, HashMap, VecDeque},
    ffi::c_int,
};

use crate::{
    Call, Interface, Key, Obj, Realm, Result, Thrown, Tracer, Value,
    raw::{NativeClass, ffi},
};

/// Reports the handles that a value owns. Leaving one out leaks any cycle through it until the runtime ends,
/// which debug builds then report. Reporting one twice, or one behind an `Rc`, corrupts the heap: use [`trace!`].
pub trait Trace {
    fn trace(&self, tracer: &Tracer);
}

/// Implements [`Trace`] for a struct from the fields that hold handles: `trace!(Timer { callback, arguments })`.
#[macro_export]
macro_rules! trace {
    ($type:ty { $($field:ident),+ $(,)? }) => { $crate::trace!($type { $($field: $field),* }); };
    ($type:ty { $($field:tt: $name:ident),* }) => {
        impl $crate::Trace for $type {
            fn trace(&self, _tracer: &$crate::Tracer) {
                let Self { $($field: $name,)* .. } = self;
                $($crate::Trace::trace($name, _tracer);)*
            }
        }
    };
}

impl Trace for Value {
    #[inline]
    fn trace(&self, tracer: &Tracer) {
        tracer.value(self);
    }
}

impl Trace for Realm {
    fn trace(&self, tracer: &Tracer) {
        tracer.realm(self);
    }
}

impl<T> Trace for Obj<T> {
    #[inline]
    fn trace(&self, tracer: &Tracer) {
        tracer.value(self.as_value());
    }
}

impl<T: Trace> Trace for RefCell<T> {
    /// While the cell is being changed its handles count as roots, which is safe.
    fn trace(&self, tracer: &Tracer) {
        if let Ok(content) = self.try_borrow() {
            content.trace(tracer);
        }
    }
}

impl<T: Trace + ?Sized> Trace for Box<T> {
    fn trace(&self, tracer: &Tracer) {
        T::trace(self, tracer);
    }
}

macro_rules! trace_items {
    ($([$($generic:ident),*] $type:ty => $items:ident;)*) => {$(
        impl<T: Trace, $($generic),*> Trace for $type {
            fn trace(&self, tracer: &Tracer) {
                self.$items().into_iter().for_each(|item| item.trace(tracer));
            }
        }
    )*};
}

trace_items! {
    [] Option<T> => as_ref;
    [] OnceCell<T> => get;
    [] [T] => iter;
    [] Vec<T> => as_slice;
    [] VecDeque<T> => iter;
    [K] BTreeMap<K, T> => values;
    [K, S] HashMap<K, T, S> => values;
}

macro_rules! trace_tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: Trace),*> Trace for ($($part,)*) {
            fn trace(&self, _tracer: &Tracer) {
                $(self.$index.trace(_tracer);)*
            }
        }
    )*};
}

trace_tuples! { () (A 0, B 1) (A 0, B 1, C 2) }

macro_rules! trace_nothing {
    ($($type:ty),*) => {$(
        impl Trace for $type {
            fn trace(&self, _: &Tracer) {}
        }
    )*};
}

trace_nothing!(bool, u32, u64, usize, i32, f64, String, &'static str, Key);

/// Rust data behind a JavaScript object. [`native!`] implements it.
pub trait Native: Trace + Any {
    /// This value or the embedded base of that type. It is how interfaces inherit.
    fn part(&self, wanted: TypeId) -> Option<&dyn Any>;

    /// The indexed and named properties of a legacy platform object.
    fn properties(&self) -> Option<&dyn Properties> {
        None
    }

    #[doc(hidden)]
    fn realm(&self) -> Option<&Realm> {
        None
    }

    #[doc(hidden)]
    fn call(&self, _call: &Call) -> Result<Value> {
        Err(Thrown::type_error("not a function"))
    }
}

/// A [`Native`] type that implements an interface. <https://webidl.spec.whatwg.org/#dfn-platform-object>
pub trait PlatformObject: Native + Sized {
    fn interface() -> &'static Interface;
}

#[doc(hidden)]
#[macro_export]
macro_rules! parts {
    ($($base:ident)?) => {
        #[inline]
        fn part(&self, wanted: ::std::any::TypeId) -> Option<&dyn ::std::any::Any> {
            if wanted == ::std::any::TypeId::of::<Self>() {
                return Some(self);
            }
            None$(.or_else(|| $crate::Native::part(&self.$base, wanted)))?
        }
    };
}

/// Makes a struct a platform object:
///
/// `native!(MessagePort: MESSAGE_PORT, base target, trace { queue })`
///
/// `base` names the field that holds the parent interface's data, if any; it is traced too.
/// End with `, properties` if the type implements [`Properties`].
#[macro_export]
macro_rules! native {
    ($type:ty: $interface:path $(, base $base:ident)? $(, trace { $($field:ident),* $(,)? })?) => {
        $crate::native!(@impl $type: $interface, [$($base)?], [$($($field),*)?]);
    };
    ($type:ty: $interface:path $(, base $base:ident)? $(, trace { $($field:ident),* $(,)? })?, properties) => {
        $crate::native!(@impl $type: $interface, [$($base)?], [$($($field),*)?]
            fn properties(&self) -> Option<&dyn $crate::Properties> {
                Some(self)
            }
        );
    };
    (@impl $type:ty: $interface:path, [$($base:ident)?], [$($field:ident),*] $($extra:tt)*) => {
        $crate::trace!($type { $($base,)? $($field),* });
        impl $crate::Native for $type {
            $crate::parts!($($base)?);
            $($extra)*
        }
        impl $crate::PlatformObject for $type {
            fn interface() -> &'static $crate::Interface {
                &$interface
            }
        }
    };
}

impl<T: PlatformObject> Obj<T> {
    /// A new instance of the type's interface, in the current realm.
    #[inline]
    pub fn new(data: T) -> Result<Self> {
        Self::with_interface(data, T::interface())
    }
}

impl<T: Native> Obj<T> {
    /// For a type that stands behind several interfaces.
    #[inline]
    pub fn with_interface(data: T, interface: &'static Interface) -> Result<Self> {
        Self::with_prototype(data, &interface.prototype()?)
    }

    #[inline]
    pub fn with_prototype(data: T, prototype: &Value) -> Result<Self> {
        let class = if data.properties().is_some() { NativeClass::Exotic } else { NativeClass::Plain };
        Self::allocate(data, prototype, class)
    }

    /// The same object as one of the types that it inherits from.
    ///
    /// # Panics
    /// If it does not inherit from `Base`.
    #[inline]
    pub fn upcast<Base: Native>(&self) -> Obj<Base> {
        self.as_value().downcast().expect("the type embeds its base")
    }

    #[inline]
    pub fn downcast<Derived: Native>(&self) -> Option<Obj<Derived>> {
        self.as_value().downcast()
    }
}

impl<T, U> PartialEq<Obj<U>> for Obj<T> {
    #[inline]
    fn eq(&self, other: &Obj<U>) -> bool {
        self.as_value().address() == other.as_value().address()
    }
}

/// An indexed or named property. It is always configurable.
pub struct Property {
    pub value: Value,
    pub writable: bool,
    pub enumerable: bool,
}

impl Property {
    pub(crate) fn flags(&self) -> c_int {
        let flag = |on, flag| if on { flag } else { 0 };
        ffi::CONFIGURABLE | flag(self.writable, ffi::WRITABLE) | flag(self.enumerable, ffi::ENUMERABLE)
    }
}

/// What became of setting or deleting a property.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Trap {
    Done,
    Refused,
    /// It is none of the special properties.
    #[default]
    Ordinary,
}

/// Own properties that are computed on demand. They are consulted after ordinary own properties and before the
/// prototype. <https://webidl.spec.whatwg.org/#es-legacy-platform-objects>
pub trait Properties {
    fn get(&self, this: &Value, key: &Key) -> Result<Option<Property>>;

    fn keys(&self, this: &Value) -> Result<Vec<Key>>;

    fn set(&self, _this: &Value, _key: &Key, _value: &Value) -> Result<Trap> {
        Ok(Trap::Ordinary)
    }

    fn delete(&self, _this: &Value, _key: &Key) -> Result<Trap> {
        Ok(Trap::Ordinary)
    }
}
