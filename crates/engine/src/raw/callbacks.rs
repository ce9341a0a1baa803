//! The functions that the engine calls. Each turns raw arguments into safe ones and passes them on.

use std::{
    ffi::{c_int, c_void},
    mem::ManuallyDrop,
    slice,
};

use super::{
    Borrowed, Ctx, Fallible, Key, Tracer, Value,
    ffi::{self, Atom},
    native::Slot,
};
use crate::{
    Call, IntoJs, MicrotaskKind, Properties, ReactionKind, Result, Site, Trap, host,
    interface::Recipe,
    runtime::{self, with_host, with_observer},
};

/// Mirrors `LGHooks` in `c/hooks.h`.
#[repr(C)]
pub(crate) struct Hooks {
    date_now: extern "C" fn() -> f64,
    out_of_memory: extern "C" fn(),
    keep: extern "C" fn(Value),
    import: extern "C" fn(Ctx, &[Value; 5]),
    lazy: extern "C" fn(Ctx, &'static Recipe) -> Fallible,
    member: extern "C" fn(Ctx, u32) -> Fallible,
    reaction: extern "C" fn(ReactionKind, Site) -> u64,
    job: extern "C" fn(MicrotaskKind, u64, Site),
    call: extern "C" fn(bool, Borrowed, Site),
    suspended: extern "C" fn(Borrowed, Site),
    tick: extern "C" fn(Ctx, *mut c_void) -> c_int,
    random_bytes: unsafe extern "C" fn(*mut c_void, *mut u8, usize) -> c_int,
    rejection: extern "C" fn(Ctx, Borrowed, Borrowed, bool, *mut c_void),
    finalize: unsafe extern "C" fn(*mut c_void),
    mark: unsafe extern "C" fn(*mut c_void, ffi::MarkFunction),
    invoke: unsafe extern "C" fn(Ctx, *mut c_void, &Value, ffi::Slice<Value>, bool) -> Fallible,
    get_own: extern "C" fn(Ctx, &Value, Atom, &mut c_int) -> Fallible,
    own_keys: extern "C" fn(Ctx, &Value) -> Fallible,
    set_own: extern "C" fn(Ctx, &Value, Atom, &Value) -> Fallible,
    delete_own: extern "C" fn(Ctx, &Value, Atom) -> Fallible,
}

pub(crate) static HOOKS: Hooks = Hooks {
    date_now,
    out_of_memory,
    keep,
    import,
    lazy,
    member,
    reaction,
    job,
    call,
    suspended,
    tick,
    random_bytes,
    rejection,
    finalize,
    mark,
    invoke,
    get_own,
    own_keys,
    set_own,
    delete_own,
};

#[inline]
fn in_realm<R>(realm: Ctx, body: impl FnOnce() -> R) -> R {
    let outer = Ctx::replace_current(Some(realm));
    let result = body();
    Ctx::replace_current(outer);
    result
}

extern "C" fn date_now() -> f64 {
    with_host(|host| host.date_now())
}

extern "C" fn out_of_memory() {
    runtime::ran_out_of_memory();
}

extern "C" fn keep(target: Value) {
    runtime::keep_during_task(target);
}

extern "C" fn import(realm: Ctx, arguments: &[Value; 5]) {
    in_realm(realm, || with_host(|host| host.import(host::Import::from_arguments(arguments))));
}

extern "C" fn lazy(realm: Ctx, recipe: &'static Recipe) -> Fallible {
    in_realm(realm, || recipe.make().into())
}

extern "C" fn member(realm: Ctx, number: u32) -> Fallible {
    in_realm(realm, || crate::realm::Interfaces::make_member(number).into())
}

extern "C" fn reaction(kind: ReactionKind, site: Site) -> u64 {
    with_observer(|observer| observer.reaction_registered(kind, site))
}

extern "C" fn job(kind: MicrotaskKind, tag: u64, site: Site) {
    with_observer(|observer| observer.microtask_queued(kind, tag, site));
}

extern "C" fn call(entering: bool, function: Borrowed, site: Site) {
    let function = function.to_owned();
    with_observer(
        |observer| if entering { observer.entered(&function, site) } else { observer.left(&function, site) },
    );
}

extern "C" fn suspended(promise: Borrowed, site: Site) {
    with_host(|host| host.suspended(promise.to_owned(), site));
}

extern "C" fn tick(realm: Ctx, _: *mut c_void) -> c_int {
    in_realm(realm, runtime::tick).into()
}

unsafe extern "C" fn random_bytes(_: *mut c_void, buffer: *mut u8, length: usize) -> c_int {
    // SAFETY: the engine passes a buffer of that length, which is zeroed before it is borrowed.
    let buffer = unsafe {
        buffer.write_bytes(0, length);
        slice::from_raw_parts_mut(buffer, length)
    };
    with_host(|host| host.random_bytes(buffer));
    0
}

extern "C" fn rejection(realm: Ctx, promise: Borrowed, _reason: Borrowed, is_handled: bool, _: *mut c_void) {
    in_realm(realm, || with_host(|host| host.track_rejection(promise.to_owned(), is_handled)));
}

unsafe extern "C" fn finalize(native: *mut c_void) {
    // SAFETY: this is the object's finalizer.
    unsafe { Slot::free(native) }
}

unsafe extern "C" fn mark(native: *mut c_void, mark: ffi::MarkFunction) {
    // SAFETY: the collector marks only objects that it has not finalized.
    unsafe { Slot::at(native) }.data.trace(&Tracer(mark));
}

unsafe extern "C" fn invoke(
    caller: Ctx,
    native: *mut c_void,
    this: &Value,
    arguments: ffi::Slice<Value>,
    is_new: bool,
) -> Fallible {
    // SAFETY: the caller holds the function and its arguments until it returns.
    let (function, arguments) = unsafe { (&Slot::at(native).data, arguments.assume_alive()) };
    let realm = function.realm().map_or(caller, |realm| realm.0);
    in_realm(realm, || function.call(&Call { this, arguments, is_new }).into())
}

fn with_properties<R: Default>(this: &Value, act: impl FnOnce(&dyn Properties) -> Result<R>) -> Result<R> {
    this.native().and_then(|native| native.properties()).map_or_else(|| Ok(R::default()), act)
}

extern "C" fn get_own(realm: Ctx, this: &Value, key: Atom, flags: &mut c_int) -> Fallible {
    in_realm(realm, || {
        let found = with_properties(this, |properties| properties.get(this, &Key::borrow(key)));
        Fallible::from_optional(found.map(|found| {
            found.map(|property| {
                *flags = property.flags();
                property.value
            })
        }))
    })
}

extern "C" fn own_keys(realm: Ctx, this: &Value) -> Fallible {
    in_realm(realm, || with_properties(this, |properties| properties.keys(this)).into_js().into())
}

fn trap(
    realm: Ctx,
    this: &Value,
    key: Atom,
    act: impl FnOnce(&dyn Properties, &Key) -> Result<Trap>,
) -> Fallible {
    let key: ManuallyDrop<Key> = Key::borrow(key);
    in_realm(realm, || {
        let outcome = with_properties(this, |properties| act(properties, &key));
        outcome
            .map(
                |outcome| {
                    if outcome == Trap::Ordinary { Value::UNDEFINED } else { (outcome == Trap::Done).into() }
                },
            )
            .into()
    })
}

extern "C" fn set_own(realm: Ctx, this: &Value, key: Atom, value: &Value) -> Fallible {
    trap(realm, this, key, |properties, key| properties.set(this, key, value))
}

extern "C" fn delete_own(realm: Ctx, this: &Value, key: Atom) -> Fallible {
    trap(realm, this, key, |properties, key| properties.delete(this, key))
}
