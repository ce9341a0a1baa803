//! Functions: the page's, and ours.

use std::{marker::PhantomData, ops::Deref};

use crate::{
    Binding, Call, FromJs, IntoJs, Key, Native, Obj, Properties, Property, Realm, Result, Thrown, Trace,
    Tracer, Value,
    raw::{NativeClass, ctx, ffi},
};

/// A value that can be called: WebIDL's callback function type.
#[derive(Clone)]
pub struct Function(Value);

crate::trace!(Function { 0: value });

impl FromJs for Function {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        let function = value.is_function().then(|| Self(value.clone()));
        function.ok_or_else(|| Thrown::type_error("The callback provided is not a function."))
    }
}

impl Deref for Function {
    type Target = Value;

    #[inline]
    fn deref(&self) -> &Value {
        &self.0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Method,
    Getter,
    Setter,
    Constructor,
    /// One of ECMAScript's functions, which check their own arguments and whether `new` was used.
    Builtin,
}

#[derive(Clone, Copy)]
pub(crate) struct Signature {
    pub interface: &'static str,
    pub name: &'static str,
    pub role: Role,
}

impl Function {
    /// A free-standing native function.
    pub fn new<P: 'static>(name: &'static str, binding: impl Binding<P>) -> Result<Self> {
        Member::new(Signature { interface: "", name, role: Role::Method }, binding).make()
    }

    /// A native function that holds handles, in `data`. `body` must capture none.
    pub fn closure<D: Trace + 'static, R: IntoJs>(
        data: D,
        body: impl Fn(&D, &Call) -> R + Send + 'static,
    ) -> Result<Self> {
        let signature = Signature { interface: "", name: "", role: Role::Method };
        Self::native(signature, 0, Box::new(Closure { data, body }))
    }

    /// A [`Function::closure`] that behaves as ECMAScript's built-ins do: `length` demands no arguments.
    pub fn builtin<D: Trace + 'static>(
        name: &'static str,
        length: usize,
        data: D,
        body: impl Fn(&D, &Call) -> Result<Value> + Send + 'static,
    ) -> Result<Self> {
        let signature = Signature { interface: "", name, role: Role::Builtin };
        Self::native(signature, length, Box::new(Closure { data, body }))
    }

    /// Lets a [`Function::builtin`] be called with `new` too, and links it with its prototype.
    pub fn make_constructor(&self, prototype: &Value) -> Result<()> {
        ffi::JS_SetConstructorBit(ctx(), self.raw(), true);
        self.define_with(&Key::literal("prototype"), prototype.clone(), 0)?;
        prototype.define_hidden(&Key::literal("constructor"), self.0.clone())
    }

    fn native(signature: Signature, length: usize, body: Box<dyn Body>) -> Result<Self> {
        let function = NativeFunction { signature, length, body, realm: Realm::current() };
        let value =
            Obj::allocate(function, &ffi::JS_GetFunctionProto(ctx()), NativeClass::Function)?.into_value();
        ffi::JS_SetConstructorBit(ctx(), value.raw(), signature.role == Role::Constructor);
        Ok(Self(value))
    }
}

/// A binding that has no function yet. It holds no handles.
pub(crate) struct Member {
    signature: Signature,
    length: usize,
    body: Box<dyn Body>,
}

impl Member {
    pub fn new<P: 'static, B: Binding<P>>(signature: Signature, binding: B) -> Self {
        Self { signature, length: B::LENGTH, body: Box::new(Bound(binding, PhantomData)) }
    }

    pub fn make(self) -> Result<Function> {
        Function::native(self.signature, self.length, self.body)
    }
}

trait Body: Trace {
    fn run(&self, call: &Call) -> Result<Value>;

    fn refuse(&self, error: Thrown) -> Result<Value> {
        Err(error)
    }
}

struct Bound<B, P>(B, PhantomData<P>);

impl<B, P> Trace for Bound<B, P> {
    fn trace(&self, _: &Tracer) {}
}

impl<B: Binding<P>, P> Body for Bound<B, P> {
    fn run(&self, call: &Call) -> Result<Value> {
        self.0.invoke(call)
    }

    fn refuse(&self, error: Thrown) -> Result<Value> {
        self.0.refuse(error)
    }
}

struct Closure<D, F> {
    data: D,
    body: F,
}

impl<D: Trace, F> Trace for Closure<D, F> {
    fn trace(&self, tracer: &Tracer) {
        self.data.trace(tracer);
    }
}

impl<D: Trace, F: Fn(&D, &Call) -> R, R: IntoJs> Body for Closure<D, F> {
    fn run(&self, call: &Call) -> Result<Value> {
        (self.body)(&self.data, call).into_js()
    }
}

struct NativeFunction {
    signature: Signature,
    length: usize,
    body: Box<dyn Body>,
    realm: Realm,
}

crate::trace!(NativeFunction { body, realm });

impl NativeFunction {
    /// Worded as in Chromium.
    #[cold]
    fn refuse(&self, call: &Call) -> Thrown {
        let Signature { interface, name, role } = self.signature;
        let failed = match role {
            Role::Constructor => format!("Failed to construct '{interface}'"),
            _ => format!("Failed to execute '{name}' on '{interface}'"),
        };
        let (needed, given) = (self.length, call.arguments.len());
        Thrown::type_error(if given < needed {
            format!(
                "{failed}: {needed} argument{} required, but only {given} present.",
                if needed == 1 { "" } else { "s" }
            )
        } else {
            format!(
                "{failed}: Please use the 'new' operator, this DOM object constructor cannot be called as a function."
            )
        })
    }
}

impl Native for NativeFunction {
    crate::parts!();

    fn properties(&self) -> Option<&dyn Properties> {
        Some(self)
    }

    fn realm(&self) -> Option<&Realm> {
        Some(&self.realm)
    }

    fn call(&self, call: &Call) -> Result<Value> {
        let role = self.signature.role;
        let misused = call.arguments.len() < self.length || call.is_new != (role == Role::Constructor);
        if misused && role != Role::Builtin {
            return self.body.refuse(self.refuse(call));
        }
        self.body.run(call)
    }
}

/// `name` and `length` are computed when asked for, which halves the cost of making a function.
impl Properties for NativeFunction {
    fn get(&self, _: &Value, key: &Key) -> Result<Option<Property>> {
        let Signature { name, role, .. } = self.signature;
        let value = match role {
            _ if key.is("length") => self.length.into_js(),
            _ if !key.is("name") => return Ok(None),
            Role::Getter => format!("get {name}").into_js(),
            Role::Setter => format!("set {name}").into_js(),
            Role::Method | Role::Constructor | Role::Builtin => name.into_js(),
        };
        Ok(Some(Property { value: value?, writable: false, enumerable: false }))
    }

    fn keys(&self, _: &Value) -> Result<Vec<Key>> {
        Ok(vec![Key::literal("length"), Key::literal("name")])
    }
}
