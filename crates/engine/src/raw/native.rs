//! JavaScript objects that own Rust data.

use std::{
    any::TypeId,
    cell::{Cell, OnceCell},
    ffi::c_void,
    ops::Deref,
    ptr::NonNull,
    rc::Rc,
};

use super::{Borrowed, Realm, Value, ctx, ffi, rt};
use crate::{Native, Result};

#[repr(C)]
pub(crate) enum NativeClass {
    Plain,
    Exotic,
    Function,
}

type WeakCell = Rc<Cell<Option<Borrowed<'static>>>>;

/// The engine stores a thin pointer, so the allocation begins with the wide pointer to itself.
#[repr(C)]
pub(super) struct Slot<T: ?Sized> {
    this: Option<NonNull<Slot<dyn Native>>>,
    weak: OnceCell<WeakCell>,
    pub data: T,
}

impl Slot<dyn Native> {
    /// # Safety
    /// `native` must have been attached to an object that stays alive for `'a`.
    #[inline]
    pub(super) unsafe fn at<'a>(native: *mut c_void) -> &'a Self {
        // SAFETY: `attach` stored the wide pointer first in the allocation.
        unsafe { native.cast::<NonNull<Self>>().read().as_ref() }
    }

    /// # Safety
    /// Called once, by the finalizer of the object that `native` is attached to.
    pub(super) unsafe fn free(native: *mut c_void) {
        // SAFETY: `attach` leaked this box, and no handle to a finalized object is dereferenced.
        let slot = unsafe { Box::from_raw(native.cast::<*mut Self>().read()) };
        if let Some(weak) = slot.weak.get() {
            weak.set(None);
        }
    }
}

impl Value {
    #[inline]
    fn slot(&self) -> Option<&Slot<dyn Native>> {
        let native = ffi::lg_native(self.raw());
        // SAFETY: `self` keeps the object alive.
        (!native.is_null()).then(|| unsafe { Slot::at(native) })
    }

    /// The Rust data of a native object, whatever its type.
    #[inline]
    pub fn native(&self) -> Option<&dyn Native> {
        self.slot().map(|slot| &slot.data)
    }

    /// The `T` that this object is or inherits from.
    #[inline]
    pub fn downcast_ref<T: Native>(&self) -> Option<&T> {
        self.native()?.part(TypeId::of::<T>())?.downcast_ref()
    }

    /// A handle to this object as the `T` that it is or inherits from.
    #[inline]
    pub fn downcast<T: Native>(&self) -> Option<Obj<T>> {
        self.downcast_ref().map(|data: &T| Obj { value: self.clone(), data: data.into() })
    }
}

/// A JavaScript object together with its Rust data, to which it dereferences.
///
/// A native object's `Drop` must not look through the `Obj`s that it holds: in a cycle, they may be gone.
pub struct Obj<T> {
    value: Value,
    data: NonNull<T>,
}

impl<T: Native> Obj<T> {
    #[inline]
    pub(crate) fn allocate(data: T, prototype: &Value, class: NativeClass) -> Result<Self> {
        Ok(Self::attach(ffi::lg_new_native(ctx(), prototype.raw(), class).check()?, data))
    }

    /// `object` is a new global or was just allocated as a native object.
    #[inline]
    pub(crate) fn attach(object: Value, data: T) -> Self {
        assert!(object.is_object() && object.slot().is_none());
        let slot = NonNull::from(Box::leak(Box::new(Slot { this: None, weak: OnceCell::new(), data })));
        // SAFETY: the slot was just allocated. The object owns it from here on, and `value` owns the object.
        unsafe {
            (*slot.as_ptr()).this = Some(slot);
            ffi::lg_attach_native(object.raw(), slot.as_ptr().cast());
            Self { value: object, data: NonNull::from(&slot.as_ref().data) }
        }
    }

    /// A handle that does not keep the object alive.
    pub fn downgrade(&self) -> WeakObj<T> {
        let slot = self.value.slot().expect("an Obj is a native object");
        let cell = slot.weak.get_or_init(|| Rc::new(Cell::new(Some(self.value.unowned()))));
        WeakObj { cell: cell.clone(), data: self.data }
    }
}

impl<T> Obj<T> {
    #[inline]
    pub fn as_value(&self) -> &Value {
        &self.value
    }

    #[inline]
    pub fn into_value(self) -> Value {
        self.value
    }
}

impl<T> Deref for Obj<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: `value` keeps the slot alive, and the data is never borrowed mutably.
        unsafe { self.data.as_ref() }
    }
}

impl<T> Clone for Obj<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), data: self.data }
    }
}

/// See [`Obj::downgrade`]. When it clears depends on the collector, so a page must never be able to tell.
pub struct WeakObj<T> {
    cell: WeakCell,
    data: NonNull<T>,
}

impl<T> WeakObj<T> {
    /// Not for use in a native object's `Drop`, where the target may be about to go too.
    #[inline]
    pub fn upgrade(&self) -> Option<Obj<T>> {
        self.cell.get().map(|object| Obj { value: object.to_owned(), data: self.data })
    }
}

/// Receives the references that an object owns, for the cycle collector.
pub struct Tracer(pub(super) ffi::MarkFunction);

impl Tracer {
    #[inline]
    pub(crate) fn value(&self, value: &Value) {
        // SAFETY: a tracer exists only during the collector's call to `mark`.
        unsafe { ffi::JS_MarkValue(rt(), value.raw(), self.0) }
    }

    pub(crate) fn realm(&self, realm: &Realm) {
        // SAFETY: as above.
        unsafe { ffi::lg_mark_realm(rt(), realm.0, self.0) }
    }
}
