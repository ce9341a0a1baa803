//! What the constructors have in common.

use std::{
    any::Any,
    cell::{OnceCell, RefCell},
    collections::VecDeque,
    rc::Rc,
};

use engine::{Call, Function, IntoJs, Key, Native, Obj, Result, Thrown, Trace, Tracer, Value};

use crate::{negotiation, options::Options};

/// A name, a `length` and a body.
pub type Method = (&'static str, usize, fn(&Call) -> Result<Value>);

/// A getter's name and the `length` and body of the function that it returns, which is bound to the instance.
pub type BoundMethod<S> = (&'static str, usize, fn(&S, &Call) -> Result<Value>);

/// <https://tc39.es/ecma402/#service-constructor>
pub trait Service: Sized + 'static {
    const NAME: &str;
    const LENGTH: usize = 0;
    /// The oldest three work without `new`, and take primitives as options.
    const IS_LEGACY: bool = false;
    const METHODS: &[Method];
    const BOUND: Option<BoundMethod<Self>> = None;

    /// Everything that the arguments say.
    type Settings: PartialEq;

    fn read(locales: &[icu_locale::Locale], options: &Options) -> Result<Self::Settings>;
    fn build(settings: Self::Settings) -> Result<Self>;
    fn settings(&self) -> &Self::Settings;
    fn resolved_options(&self, out: &Entries) -> Result<()>;

    fn from_arguments(locales: &Value, options: &Value) -> Result<Rc<Self>> {
        let locales = negotiation::requested_locales(locales)?;
        Self::cached(Self::read(&locales, &Options::of_service::<Self>(options)?)?)
    }

    /// Pages make the same formatter again and again, often without knowing it, in loops and sorts.
    fn cached(settings: Self::Settings) -> Result<Rc<Self>> {
        const CAPACITY: usize = 32;
        thread_local!(static RECENT: RefCell<VecDeque<Rc<dyn Any>>> = RefCell::default());
        let matches = |entry: &&Rc<dyn Any>| {
            entry.downcast_ref::<Self>().is_some_and(|known| *known.settings() == settings)
        };
        if let Some(known) = RECENT.with_borrow(|recent| recent.iter().find(matches)?.clone().downcast().ok())
        {
            return Ok(known);
        }
        let service = Rc::new(Self::build(settings)?);
        RECENT.with_borrow_mut(|recent| {
            recent.truncate(CAPACITY - 1);
            recent.push_front(service.clone());
        });
        Ok(service)
    }

    fn this<'a>(call: &Call<'a>) -> Result<&'a Self> {
        Ok(&Instance::<Self>::this(call, Self::NAME)?.data)
    }
}

/// The internal slots of an object.
pub struct Instance<T> {
    pub data: Rc<T>,
    bound: OnceCell<Value>,
}

impl<T> Trace for Instance<T> {
    fn trace(&self, tracer: &Tracer) {
        self.bound.trace(tracer);
    }
}

impl<T: 'static> Native for Instance<T> {
    engine::parts!();
}

impl<T: 'static> Instance<T> {
    pub fn create(data: Rc<T>, prototype: &Value) -> Result<Value> {
        Obj::with_prototype(Self { data, bound: OnceCell::new() }, prototype).into_js()
    }

    pub fn this<'a>(call: &Call<'a>, class: &str) -> Result<&'a Self> {
        let mismatch = || {
            Thrown::type_error(format!("Method of Intl.{class}.prototype called on incompatible receiver"))
        };
        call.this.downcast_ref().ok_or_else(mismatch)
    }
}

/// An object that is being filled.
pub struct Entries(pub Value);

impl Entries {
    pub fn new() -> Result<Self> {
        Value::new_object().map(Self)
    }

    pub fn add(&self, name: &'static str, value: impl IntoJs) -> Result<()> {
        self.0.define(&Key::literal(name), value.into_js()?)
    }

    pub fn add_some(&self, name: &'static str, value: Option<impl IntoJs>) -> Result<()> {
        value.map_or(Ok(()), |value| self.add(name, value))
    }
}

pub fn function((name, length, body): Method) -> Result<Value> {
    Function::builtin(name, length, (), move |(), call| body(call)).into_js()
}

pub fn define_methods(object: &Value, methods: &[Method]) -> Result<()> {
    methods.iter().try_for_each(|&method| object.define_hidden(&Key::literal(method.0), function(method)?))
}

/// Returns the constructor and its prototype.
pub fn define_class<T: 'static>(
    name: &'static str,
    length: usize,
    needs_new: bool,
    construct: fn(&Value, &Value) -> Result<Rc<T>>,
) -> Result<(Value, Value)> {
    let prototype = Value::new_object()?;
    prototype.define_class_name(&format!("Intl.{name}"))?;
    let constructor = Function::builtin(name, length, prototype.clone(), move |intrinsic, call| {
        if needs_new && !call.is_new {
            return Err(Thrown::type_error(format!("Constructor Intl.{name} requires 'new'")));
        }
        let derived = if call.is_new { call.this.get("prototype")? } else { Value::UNDEFINED };
        let prototype = if derived.is_object() { &derived } else { intrinsic };
        Instance::create(construct(&call.argument(0), &call.argument(1))?, prototype)
    })?;
    constructor.make_constructor(&prototype)?;
    Ok((constructor.into_js()?, prototype))
}

pub fn constructor<S: Service>() -> Result<Value> {
    let (constructor, prototype) = define_class(S::NAME, S::LENGTH, !S::IS_LEGACY, S::from_arguments)?;
    define_methods(&constructor, &[("supportedLocalesOf", 1, negotiation::supported_locales_of)])?;
    define_methods(&prototype, &[("resolvedOptions", 0, resolved_options::<S>)])?;
    define_methods(&prototype, S::METHODS)?;
    if let Some(method @ (name, ..)) = S::BOUND {
        let getter = Function::builtin(name, 0, (), move |(), call| bound_function(call, method))?;
        prototype.define_hidden_getter(&Key::literal(name), getter.into_js()?)?;
    }
    Ok(constructor)
}

fn resolved_options<S: Service>(call: &Call) -> Result<Value> {
    let out = Entries::new()?;
    S::this(call)?.resolved_options(&out)?;
    Ok(out.0)
}

fn bound_function<S: Service>(call: &Call, (_, length, body): BoundMethod<S>) -> Result<Value> {
    let instance = Instance::<S>::this(call, S::NAME)?;
    if let Some(function) = instance.bound.get() {
        return Ok(function.clone());
    }
    let unbound = Instance { data: instance.data.clone(), bound: OnceCell::new() };
    let function =
        Function::builtin("", length, unbound, move |instance, call| body(&instance.data, call)).into_js()?;
    Ok(instance.bound.get_or_init(|| function).clone())
}
