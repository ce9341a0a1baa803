//! WebIDL interfaces: described once, and built in a realm when it first needs them.
//! <https://webidl.spec.whatwg.org/#js-interfaces>

use std::{ffi::c_int, ptr};

use crate::{
    Binding, Call, IntoJs, Key, Param, Realm, Result, Thrown, Value, WellKnown,
    function::{Member, Role, Signature},
    object::ORDINARY,
    raw::{ctx, ffi},
    realm::Interfaces,
};

/// Always a `static`: its address is its identity.
pub struct Interface {
    pub name: &'static str,
    parent: Option<&'static Interface>,
    define: fn(&mut Members),
    recipe: Recipe,
}

/// How to make the value of a lazy property.
#[repr(C)]
pub enum Recipe {
    #[doc(hidden)]
    Interface(&'static Interface),
    /// It must not add properties to the object that has the lazy one.
    Value(fn() -> Result<Value>),
}

impl Recipe {
    pub(crate) fn define_on(&'static self, object: &Value, key: &Key, flags: c_int) -> Result<()> {
        let recipe = ptr::from_ref(self).cast();
        Thrown::check(ffi::lg_define_lazy(ctx(), object.raw(), key.atom(), recipe, flags)).map(drop)
    }

    pub(crate) fn make(&self) -> Result<Value> {
        match self {
            Self::Interface(interface) => interface.constructor(),
            Self::Value(make) => make(),
        }
    }
}

/// Declares a `static` [`Interface`]: `interface!(pub MESSAGE_PORT: "MessagePort" extends EVENT_TARGET, |members| { .. })`.
#[macro_export]
macro_rules! interface {
    ($(#[$meta:meta])* $vis:vis $id:ident: $name:literal $(extends $parent:path)?, $define:expr) => {
        $(#[$meta])*
        $vis static $id: $crate::Interface = $crate::Interface::new($name, $crate::interface!(@parent $($parent)?), $define, &$id);
    };
    (@parent) => { None };
    (@parent $parent:path) => { Some(&$parent) };
}

#[derive(Clone)]
pub(crate) struct Installed {
    constructor: Value,
    prototype: Value,
}

crate::trace!(Installed { constructor, prototype });

impl Interface {
    /// `this` is the static that is being initialised.
    pub const fn new(
        name: &'static str,
        parent: Option<&'static Self>,
        define: fn(&mut Members),
        this: &'static Self,
    ) -> Self {
        Self { name, parent, define, recipe: Recipe::Interface(this) }
    }

    /// Whether this is `ancestor`, or inherits from it.
    #[inline]
    pub fn inherits_from(&self, ancestor: &Self) -> bool {
        std::iter::successors(Some(self), |interface| interface.parent).any(|other| ptr::eq(other, ancestor))
    }

    /// The interface prototype object in the current realm.
    #[inline]
    pub fn prototype(&'static self) -> Result<Value> {
        let built = Interfaces::find(self, |installed| installed.prototype.clone());
        built.map_or_else(|| Ok(self.install(None)?.prototype), Ok)
    }

    /// The interface object in the current realm.
    pub fn constructor(&'static self) -> Result<Value> {
        let built = Interfaces::find(self, |installed| installed.constructor.clone());
        built.map_or_else(|| Ok(self.install(None)?.constructor), Ok)
    }

    /// Names the interface on the current global object. It is built when the name is first read.
    pub fn expose(&'static self) -> Result<()> {
        define_lazy(self.name, &self.recipe, ffi::CONFIGURABLE | ffi::WRITABLE)
    }

    pub(crate) fn install_as_global(&'static self, global: &Value) -> Result<()> {
        global.set_prototype(&self.install(Some(global))?.prototype)
    }

    fn install(&'static self, global: Option<&Value>) -> Result<Installed> {
        let prototype = match self.parent {
            Some(parent) => Value::new_object_with_prototype(&parent.prototype()?)?,
            None => Value::new_object()?,
        };
        let mut members = Members::on(self.name, global.unwrap_or(&prototype).clone());
        members.is_lazy = true;
        (self.define)(&mut members);
        let illegal = || Err::<(), _>(Thrown::type_error("Illegal constructor"));
        if members.constructor.is_none() {
            members.constructor(illegal);
        }
        members.outcome?;
        let constructor = members.constructor.unwrap_or_default();
        if let Some(parent) = self.parent {
            constructor.set_prototype(&parent.constructor()?)?;
        }
        constructor.define_with(&Key::literal("prototype"), prototype.clone(), 0)?;
        for (key, value, flags) in members.statics {
            constructor.define_with(&key, value, flags)?;
        }
        prototype.define_hidden(&Key::literal("constructor"), constructor.clone())?;
        prototype.define_class_name(self.name)?;
        let installed = Installed { constructor, prototype };
        Interfaces::insert(self, installed.clone());
        Ok(installed)
    }
}

fn define_lazy(name: &str, recipe: &'static Recipe, flags: c_int) -> Result<()> {
    recipe.define_on(&Realm::current_global(), &Key::new(name), flags)
}

/// Puts attributes and operations on a prototype or an object. Its methods can fail only when memory
/// runs out, so the first failure is kept for the end.
pub struct Members {
    interface: &'static str,
    target: Value,
    /// Functions are made on first use. The realm keeps them until then, so this is for what it has only one of.
    is_lazy: bool,
    constructor: Option<Value>,
    statics: Vec<(Key, Value, c_int)>,
    outcome: Result<()>,
}

impl Members {
    /// For namespaces, and for members that belong on an instance.
    pub fn on(interface: &'static str, target: Value) -> Self {
        Self { interface, target, is_lazy: false, constructor: None, statics: Vec::new(), outcome: Ok(()) }
    }

    /// The object, or the first failure.
    pub fn finish(self) -> Result<Value> {
        self.outcome.map(|()| self.target)
    }

    /// For what the other methods don't cover. `step` is given the prototype or object.
    pub fn customize(&mut self, step: impl FnOnce(&Value) -> Result<()>) {
        if self.outcome.is_ok() {
            self.outcome = step(&self.target);
        }
    }

    fn member<P: 'static>(&self, name: &'static str, role: Role, binding: impl Binding<P>) -> Member {
        Member::new(Signature { interface: self.interface, name, role }, binding)
    }

    fn function<P: 'static>(&mut self, name: &'static str, role: Role, binding: impl Binding<P>) -> Value {
        self.checked(self.member(name, role, binding).make().into_js())
    }

    fn checked(&mut self, value: Result<Value>) -> Value {
        value.map_err(|thrown| self.outcome = Err(thrown)).unwrap_or_default()
    }

    fn data(&mut self, name: &'static str, value: Value, flags: c_int) {
        self.customize(|target| target.define_with(&Key::new(name), value, flags));
    }

    /// One function is a method, and two are a getter and a setter.
    fn functions<const N: usize>(&mut self, name: &'static str, functions: [Option<Member>; N]) {
        let (key, is_lazy) = (Key::new(name), self.is_lazy);
        let flags = if N == 1 { ORDINARY } else { ffi::CONFIGURABLE | ffi::ENUMERABLE };
        self.customize(|target| {
            let (raw, atom) = (target.raw(), key.atom());
            let made = if is_lazy {
                let number = Interfaces::put_off_members(functions);
                if Thrown::check(ffi::lg_define_lazy_member(ctx(), raw, atom, number, flags))? {
                    return Ok(());
                }
                std::array::from_fn(|index| Interfaces::make_member(number + index as u32))
            } else {
                functions.map(|member| member.map_or(Ok(Value::UNDEFINED), |member| member.make().into_js()))
            };
            let mut made = made.into_iter();
            match (made.next().transpose()?.unwrap_or_default(), made.next().transpose()?) {
                (method, None) => target.define_with(&key, method, flags),
                (getter, Some(setter)) => {
                    Thrown::check(ffi::JS_DefinePropertyGetSet(ctx(), raw, atom, getter, setter, flags))
                        .map(drop)
                }
            }
        });
    }

    /// The binding's first parameter is a [`New`](crate::New).
    pub fn constructor<P: 'static>(&mut self, binding: impl Binding<P>) {
        self.constructor = Some(self.function(self.interface, Role::Constructor, binding));
    }

    pub fn method<P: 'static>(&mut self, name: &'static str, binding: impl Binding<P>) {
        self.functions(name, [Some(self.member(name, Role::Method, binding))]);
    }

    pub fn static_method<P: 'static>(&mut self, name: &'static str, binding: impl Binding<P>) {
        let function = self.function(name, Role::Method, binding);
        self.statics.push((Key::new(name), function, ORDINARY));
    }

    /// A data property of the interface object alone.
    pub fn static_value(&mut self, name: &'static str, value: impl IntoJs) {
        let value = self.checked(value.into_js());
        self.statics.push((Key::new(name), value, ffi::CONFIGURABLE | ffi::ENUMERABLE));
    }

    /// A read-only attribute.
    pub fn getter<P: 'static>(&mut self, name: &'static str, get: impl Binding<P>) {
        self.functions(name, [Some(self.member(name, Role::Getter, get)), None]);
    }

    pub fn attribute<P: 'static, Q: 'static>(
        &mut self,
        name: &'static str,
        get: impl Binding<P>,
        set: impl Binding<Q>,
    ) {
        let (getter, setter) = (self.member(name, Role::Getter, get), self.member(name, Role::Setter, set));
        self.functions(name, [Some(getter), Some(setter)]);
    }

    /// A read-only attribute that an assignment replaces. <https://webidl.spec.whatwg.org/#Replaceable>
    pub fn replaceable<P: 'static>(&mut self, name: &'static str, get: impl Binding<P>) {
        self.attribute(name, get, move |Receiver(this): Receiver, value: Value| {
            this.define(&Key::new(name), value)
        });
    }

    /// A read-only attribute whose assignments go to a property of its value. <https://webidl.spec.whatwg.org/#PutForwards>
    pub fn forwarding<P: 'static>(&mut self, name: &'static str, to: &'static str, get: impl Binding<P>) {
        self.attribute(name, get, move |Receiver(this): Receiver, value: Value| {
            this.get(name)?.set(to, value)
        });
    }

    /// On both the interface object and its prototype.
    pub fn constant(&mut self, name: &'static str, value: impl IntoJs) {
        let value = self.checked(value.into_js());
        self.statics.push((Key::new(name), value.clone(), ffi::ENUMERABLE));
        self.data(name, value, ffi::ENUMERABLE);
    }

    /// A property of the global object that is made on first use, such as a namespace.
    pub fn lazy_global(&mut self, name: &'static str, recipe: &'static Recipe) {
        self.customize(|_| define_lazy(name, recipe, ORDINARY));
    }

    /// Makes an existing member available under a well-known symbol too.
    pub fn alias(&mut self, symbol: WellKnown, name: &'static str) {
        self.customize(|target| target.define_hidden(&symbol.into(), target.get(name)?));
    }
}

/// `this`, whatever it is.
struct Receiver(Value);

impl Param for Receiver {
    fn take(call: &Call, _: &mut usize) -> Result<Self> {
        Ok(Self(if call.this.is_nullish() { Realm::current_global() } else { call.this.clone() }))
    }
}
