//! Owning handles to the runtime, realms, values and property keys.

use std::{
    cell::Cell,
    ffi::c_void,
    marker::PhantomData,
    mem::ManuallyDrop,
    ptr::{self, NonNull},
};

use super::{HOOKS, ffi};
use crate::{Limits, Result, Thrown, WellKnown};

#[repr(transparent)]
#[derive(Clone, Copy)]
pub(crate) struct Rt(NonNull<c_void>);

/// A realm that something else keeps alive.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ctx(NonNull<c_void>);

thread_local! {
    static RUNTIME: Cell<Option<Rt>> = const { Cell::new(None) };
    static STATE: Cell<*const ffi::State> = const { Cell::new(ptr::null()) };
    static CURRENT_REALM: Cell<Option<Ctx>> = const { Cell::new(None) };
}

#[inline]
pub(crate) fn rt() -> Rt {
    RUNTIME.get().expect("the engine is used outside engine::run")
}

#[inline]
pub(crate) fn ctx() -> Ctx {
    CURRENT_REALM.get().expect("no realm has been entered")
}

impl Rt {
    /// Runs `body` with a new runtime on this thread. `body` must drop every handle that it makes.
    pub fn scope<R: Send>(limits: Limits, body: impl FnOnce() -> R) -> R {
        assert!(RUNTIME.get().is_none(), "a thread has one runtime at a time");
        // SAFETY: the hooks are static, and the runtime stays on this thread.
        let rt = unsafe { ffi::lg_new_runtime(&HOOKS, limits.heap_bytes, limits.stack_bytes) };
        RUNTIME.set(Some(rt));
        STATE.set(ffi::lg_state(rt));
        let result = body();
        super::Interrupter::retire();
        // SAFETY: no script is running, and `R: Send` keeps handles out of the result.
        unsafe { ffi::lg_free_runtime(rt) };
        RUNTIME.set(None);
        STATE.set(ptr::null());
        result
    }

    #[inline]
    pub fn with_state<R>(read: impl FnOnce(&ffi::State) -> R) -> R {
        // SAFETY: the pointer is null or points into this thread's live runtime; all fields are cells.
        read(unsafe { STATE.get().as_ref() }.expect("the engine is used outside engine::run"))
    }
}

impl Ctx {
    /// Makes `realm` the current one and returns the one before. The caller keeps it alive meanwhile.
    #[inline]
    pub fn replace_current(realm: Option<Ctx>) -> Option<Ctx> {
        CURRENT_REALM.replace(realm)
    }

    /// The one value that the realm holds for us.
    #[inline]
    pub fn with_slot<R>(self, read: impl FnOnce(&Cell<Value>) -> R) -> R {
        // SAFETY: the slot lives as long as the realm, and no class is added that would move it.
        read(unsafe { &*ffi::lg_realm_slot(self) })
    }
}

/// A global object with its own built-ins. <https://tc39.es/ecma262/#realm>
#[derive(PartialEq, Eq)]
pub struct Realm(pub(crate) Ctx);

impl Realm {
    pub(crate) fn allocate() -> Option<Self> {
        ffi::JS_NewContext(rt()).map(Self)
    }

    /// The realm of the running function, or the one last entered.
    pub fn current() -> Self {
        Self(ffi::JS_DupContext(ctx()))
    }

    /// The realm of the innermost running script function; the current one if there is none.
    pub fn incumbent() -> Self {
        Self(ffi::JS_DupContext(ffi::lg_incumbent_realm(ctx())))
    }

    /// The realm that a function was made in; the current one for anything else.
    pub fn of(function: &Value) -> Self {
        let native = function.native().and_then(|native| native.realm());
        native
            .cloned()
            .unwrap_or_else(|| Self(ffi::JS_DupContext(ffi::lg_function_realm(ctx(), function.raw()))))
    }
}

impl Clone for Realm {
    fn clone(&self) -> Self {
        Self(ffi::JS_DupContext(self.0))
    }
}

impl Drop for Realm {
    fn drop(&mut self) {
        // SAFETY: the handle owns one reference.
        unsafe { ffi::JS_FreeContext(self.0) }
    }
}

/// The values of `JS_TAG_*`. Negative ones point at counted memory.
pub(crate) struct Tag;

impl Tag {
    pub const BIG_INT: i64 = -9;
    pub const SYMBOL: i64 = -8;
    pub const STRING: i64 = -7;
    pub const ROPE: i64 = -6;
    pub const OBJECT: i64 = -1;
    pub const INT: i64 = 0;
    pub const BOOL: i64 = 1;
    pub const NULL: i64 = 2;
    pub const UNDEFINED: i64 = 3;
    pub const UNINITIALIZED: i64 = 4;
    const EXCEPTION: i64 = 6;
    pub const SHORT_BIG_INT: i64 = 7;
    pub const FLOAT: i64 = 8;
}

/// A `JSValue` that owns nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct Borrowed<'a> {
    payload: *mut c_void,
    tag: i64,
    owner: PhantomData<&'a Value>,
}

const _: () = assert!(size_of::<usize>() == 8 && cfg!(target_endian = "little"));

/// Any JavaScript value. Cloning shares it.
#[repr(transparent)]
pub struct Value(Borrowed<'static>);

impl Value {
    pub const UNDEFINED: Self = Self::immediate(Tag::UNDEFINED, 0);
    pub const NULL: Self = Self::immediate(Tag::NULL, 0);

    #[inline]
    pub(crate) const fn immediate(tag: i64, bits: u64) -> Self {
        assert!(tag >= 0);
        Self(Borrowed { payload: ptr::without_provenance_mut(bits as usize), tag, owner: PhantomData })
    }

    #[inline]
    pub(crate) fn tag(&self) -> i64 {
        self.0.tag
    }

    #[inline]
    pub(crate) fn bits(&self) -> u64 {
        self.0.payload.addr() as u64
    }

    #[inline]
    pub(crate) fn raw(&self) -> Borrowed<'_> {
        self.0
    }

    /// A copy that does not keep the value alive.
    pub(super) fn unowned(&self) -> Borrowed<'static> {
        self.0
    }

    /// Reads a cell that holds a value.
    #[inline]
    pub(crate) fn from_cell(cell: &Cell<Value>) -> Self {
        // SAFETY: cloning runs no other code, so nothing changes the cell meanwhile.
        unsafe { &*cell.as_ptr() }.clone()
    }
}

impl Borrowed<'_> {
    /// The reference count is the four bytes before a counted allocation.
    #[inline]
    fn count(self) -> Option<*mut i32> {
        (self.tag < 0).then(|| self.payload.cast::<i32>().wrapping_sub(1))
    }

    #[inline]
    pub(super) fn to_owned(self) -> Value {
        if let Some(count) = self.count() {
            // SAFETY: the owner keeps the allocation alive, and only this thread touches it.
            unsafe { *count += 1 };
        }
        Value(Borrowed { payload: self.payload, tag: self.tag, owner: PhantomData })
    }
}

impl Clone for Value {
    #[inline]
    fn clone(&self) -> Self {
        self.0.to_owned()
    }
}

impl Drop for Value {
    #[inline]
    fn drop(&mut self) {
        let Some(count) = self.0.count() else { return };
        // SAFETY: the handle owns one reference, and frees the allocation only if that was the last.
        unsafe {
            *count -= 1;
            if *count <= 0 {
                ffi::lg_free_unreferenced(rt(), self.0);
            }
        }
    }
}

/// An owned value, or the marker for a pending exception, or the marker for "none".
#[repr(transparent)]
#[must_use]
pub(crate) struct Fallible(Value);

impl Fallible {
    #[inline]
    pub fn check(self) -> Result<Value> {
        if self.0.tag() == Tag::EXCEPTION { Err(Thrown::take_pending()) } else { Ok(self.0) }
    }

    #[inline]
    pub fn check_optional(self) -> Result<Option<Value>> {
        self.check().map(|value| (value.tag() != Tag::UNINITIALIZED).then_some(value))
    }

    pub(super) fn from_optional(result: Result<Option<Value>>) -> Self {
        result.map(|value| value.unwrap_or(Value::immediate(Tag::UNINITIALIZED, 0))).into()
    }
}

impl From<Result<Value>> for Fallible {
    #[inline]
    fn from(result: Result<Value>) -> Self {
        result.map_or_else(|thrown| ffi::JS_Throw(ctx(), thrown.0), Self)
    }
}

/// An interned property name: a string, a symbol or an array index. Comparing two is comparing integers.
#[repr(transparent)]
#[derive(PartialEq, Eq, Hash)]
pub struct Key(u32, PhantomData<*mut ()>);

impl Key {
    const INDEX_BIT: u32 = 1 << 31;

    #[inline]
    pub(crate) fn atom(&self) -> ffi::Atom {
        ffi::Atom(self.0)
    }

    #[inline]
    pub(crate) fn share(atom: ffi::Atom) -> Self {
        ffi::JS_DupAtomRT(rt(), atom)
    }

    pub(super) fn borrow(atom: ffi::Atom) -> ManuallyDrop<Self> {
        ManuallyDrop::new(Self(atom.0, PhantomData))
    }

    /// The array index that this key is, if it is below 2³¹.
    pub fn as_index(&self) -> Option<u32> {
        (self.0 & Self::INDEX_BIT != 0).then_some(self.0 & !Self::INDEX_BIT)
    }

    pub(crate) fn checked(self) -> Result<Self> {
        if self.0 == 0 { Err(Thrown::take_pending()) } else { Ok(self) }
    }
}

impl From<WellKnown> for Key {
    fn from(symbol: WellKnown) -> Self {
        // SAFETY: the enum's discriminants are the indices of the C table.
        unsafe { ffi::lg_well_known_symbol(symbol as i32) }
    }
}

impl Clone for Key {
    #[inline]
    fn clone(&self) -> Self {
        Self::share(self.atom())
    }
}

impl Drop for Key {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the handle owns one reference.
        unsafe { ffi::JS_FreeAtomRT(rt(), self.atom()) }
    }
}
