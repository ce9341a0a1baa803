//! Making and entering realms, and the data that each holds for us.

use std::{cell::RefCell, ptr};

use rustc_hash::FxHashMap;

use crate::{
    Interface, IntoJs, Native, Obj, Realm, Result, Value,
    function::Member,
    interface::Installed,
    raw::{Ctx, NativeClass, ctx, ffi},
};

/// The interfaces that a realm has built so far, by the address of their description.
#[derive(Default)]
pub(crate) struct Interfaces {
    table: RefCell<FxHashMap<usize, Installed>>,
    /// Their members that have not been used yet, by number.
    members: RefCell<Vec<Option<Member>>>,
}

crate::trace!(Interfaces { table });
impl Native for Interfaces {
    crate::parts!();
}

impl Interfaces {
    fn of_current_realm() -> Value {
        ctx().with_slot(Value::from_cell)
    }

    #[inline]
    pub fn find<R>(interface: &Interface, read: impl FnOnce(&Installed) -> R) -> Option<R> {
        let holder = Self::of_current_realm();
        holder.downcast_ref::<Self>()?.table.borrow().get(&ptr::from_ref(interface).addr()).map(read)
    }

    pub fn insert(interface: &Interface, installed: Installed) {
        if let Some(Self { table, .. }) = Self::of_current_realm().downcast_ref() {
            table.borrow_mut().insert(ptr::from_ref(interface).addr(), installed);
        }
    }

    /// Returns the number of the first. The others follow it.
    pub fn put_off_members<const N: usize>(new: [Option<Member>; N]) -> u32 {
        let holder = Self::of_current_realm();
        let mut members =
            holder.downcast_ref::<Self>().expect("a realm has been prepared").members.borrow_mut();
        members.extend(new);
        (members.len() - N) as u32
    }

    /// Undefined for the setter of a read-only attribute.
    pub fn make_member(number: u32) -> Result<Value> {
        let holder = Self::of_current_realm();
        let take = |this: &Self| this.members.borrow_mut().get_mut(number as usize)?.take();
        holder.downcast_ref().and_then(take).map_or(Ok(Value::UNDEFINED), |member| member.make().into_js())
    }
}

/// Keeps a realm current until it is dropped.
#[must_use]
pub struct Entered<'a> {
    outer: Option<Ctx>,
    _realm: &'a Realm,
}

impl Drop for Entered<'_> {
    #[inline]
    fn drop(&mut self) {
        Ctx::replace_current(self.outer);
    }
}

impl Realm {
    /// A realm with ECMAScript's built-ins, `DOMException`, `atob` and `btoa`. `None` if the heap is full.
    pub fn create() -> Option<Self> {
        let realm = Self::allocate()?;
        realm.prepare().ok().map(|()| realm)
    }

    fn prepare(&self) -> Result<()> {
        let _entered = self.enter();
        let interfaces = Obj::allocate(Interfaces::default(), &Value::NULL, NativeClass::Plain)?;
        self.0.with_slot(|slot| slot.set(interfaces.into_value()));
        // The first knows nothing of the host's loop, and Chromium lacks the second.
        for name in ["queueMicrotask", "InternalError"] {
            self.global().delete(name)?;
        }
        Ok(())
    }

    #[inline]
    pub fn enter(&self) -> Entered<'_> {
        Entered { outer: Ctx::replace_current(Some(self.0)), _realm: self }
    }

    #[inline]
    pub fn global(&self) -> Value {
        ffi::JS_GetGlobalObject(self.0)
    }

    /// The current realm's global object.
    #[inline]
    pub fn current_global() -> Value {
        ffi::JS_GetGlobalObject(ctx())
    }

    /// Makes this realm's global an instance of `interface`, with `data` behind it. As WebIDL has it for
    /// `[Global]`, the interface's own members go on the object itself.
    pub fn become_global<T: Native>(&self, data: T, interface: &'static Interface) -> Result<Obj<T>> {
        let _entered = self.enter();
        let global = Obj::attach(self.global(), data);
        interface.install_as_global(global.as_value())?;
        Ok(global)
    }
}
