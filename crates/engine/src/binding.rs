//! Plain Rust functions as JavaScript functions: each parameter's type says how it is taken from the call.

use std::{marker::PhantomData, ops::Deref};

use crate::{Dictionary, FromJs, IntoJs, Native, Obj, PlatformObject, Realm, Result, Thrown, Value};

/// One call of a native function.
pub struct Call<'a> {
    /// `this`, or `new.target` in a constructor.
    pub this: &'a Value,
    pub arguments: &'a [Value],
    pub is_new: bool,
}

impl Call<'_> {
    #[inline]
    pub fn argument(&self, index: usize) -> Value {
        self.arguments.get(index).cloned().unwrap_or_default()
    }

    #[inline]
    fn next(&self, taken: &mut usize) -> Option<&Value> {
        self.arguments.get(*taken).inspect(|_| *taken += 1)
    }
}

/// A binding's parameter. Any [`FromJs`] type is a required argument.
pub trait Param: Sized {
    const REQUIRED: usize = 0;

    /// `taken` counts the arguments that earlier parameters have used.
    fn take(call: &Call, taken: &mut usize) -> Result<Self>;
}

impl<T: FromJs> Param for T {
    const REQUIRED: usize = 1;

    #[inline]
    fn take(call: &Call, taken: &mut usize) -> Result<Self> {
        call.next(taken).map_or_else(|| T::from_js(&Value::UNDEFINED), T::from_js)
    }
}

/// An optional argument: `None` if it is missing or `undefined`.
pub struct Opt<T>(pub Option<T>);

impl<T: FromJs> Param for Opt<T> {
    #[inline]
    fn take(call: &Call, taken: &mut usize) -> Result<Self> {
        call.next(taken).filter(|value| !value.is_undefined()).map(T::from_js).transpose().map(Self)
    }
}

/// All remaining arguments.
pub struct Rest<T>(pub Vec<T>);

impl<T: FromJs> Param for Rest<T> {
    #[inline]
    fn take(call: &Call, taken: &mut usize) -> Result<Self> {
        let mut rest = Vec::with_capacity(call.arguments.len().saturating_sub(*taken));
        while let Some(value) = call.next(taken) {
            rest.push(T::from_js(value)?);
        }
        Ok(Self(rest))
    }
}

impl Param for Dictionary {
    #[inline]
    fn take(call: &Call, taken: &mut usize) -> Result<Self> {
        call.next(taken).map_or(Ok(Self::default()), Self::new)
    }
}

/// The receiver. A function that is called on nothing is called on the global object.
pub struct This<T>(pub Obj<T>);

impl<T: Native> Param for This<T> {
    #[inline]
    fn take(call: &Call, _: &mut usize) -> Result<Self> {
        let this =
            if call.this.is_nullish() { Realm::current_global().downcast() } else { call.this.downcast() };
        this.map(Self).ok_or_else(|| Thrown::type_error("Illegal invocation"))
    }
}

impl<T> Deref for This<T> {
    type Target = Obj<T>;

    #[inline]
    fn deref(&self) -> &Obj<T> {
        &self.0
    }
}

/// A constructor's first parameter. It makes the instance, with the prototype of whatever subclass is being constructed.
pub struct New<T> {
    pub target: Value,
    makes: PhantomData<T>,
}

impl<T> Param for New<T> {
    #[inline]
    fn take(call: &Call, _: &mut usize) -> Result<Self> {
        Ok(Self { target: call.this.clone(), makes: PhantomData })
    }
}

impl<T: PlatformObject> New<T> {
    #[inline]
    pub fn create(&self, data: T) -> Result<Obj<T>> {
        let prototype = self.target.get("prototype")?;
        if prototype.is_object() { Obj::with_prototype(data, &prototype) } else { Obj::new(data) }
    }
}

/// A function whose parameters are all [`Param`]s and whose result is [`IntoJs`].
/// It must capture no handles: [`Function::closure`](crate::Function::closure) is for that.
pub trait Binding<Params>: Send + 'static {
    /// How many arguments are required.
    const LENGTH: usize;

    fn invoke(&self, call: &Call) -> Result<Value>;

    /// The outcome of a call that has too few arguments.
    fn refuse(&self, error: Thrown) -> Result<Value> {
        Err(error)
    }
}

macro_rules! bindings {
    ($(($($param:ident)*))*) => {$(
        impl<F: Fn($($param),*) -> R + Send + 'static, R: IntoJs, $($param: Param),*> Binding<($($param,)*)> for F {
            const LENGTH: usize = 0 $(+ $param::REQUIRED)*;

            #[inline]
            fn invoke(&self, _call: &Call) -> Result<Value> {
                let _taken = &mut 0;
                self($($param::take(_call, _taken)?),*).into_js()
            }
        }
    )*};
}

bindings! { () (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E G) (A B C D E G H) }
