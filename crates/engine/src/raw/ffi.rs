//! The C functions, from `quickjs.h` and from `c/`.

use std::{
    cell::Cell,
    ffi::{c_char, c_int, c_void},
    marker::PhantomData,
    ptr::NonNull,
};

use super::{Borrowed, Ctx, Fallible, Key, Rt, Value, callbacks::Hooks};
use crate::{Class, Site, View};

pub(crate) const CONFIGURABLE: c_int = 1;
pub(crate) const WRITABLE: c_int = 2;
pub(crate) const ENUMERABLE: c_int = 4;
pub(crate) const THROW: c_int = 1 << 14;

/// An interned property name that something else keeps alive.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Atom(pub(super) u32);

#[repr(C)]
pub(crate) struct Slice<'a, T> {
    pub(super) data: *const T,
    pub(super) length: usize,
    lifetime: PhantomData<&'a [T]>,
}

impl<'a, T> From<&'a [T]> for Slice<'a, T> {
    fn from(items: &'a [T]) -> Self {
        Self { data: items.as_ptr(), length: items.len(), lifetime: PhantomData }
    }
}

/// The start of `LGState`.
#[repr(C)]
pub(crate) struct State {
    pub fuel: Cell<i64>,
    pub trace_microtasks: Cell<bool>,
    pub trace_calls: Cell<bool>,
    pub trace_awaits: Cell<bool>,
    pub continuation: Cell<Value>,
    pub last_throw: Cell<Site>,
}

/// A module record, which lives as long as its realm.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ModulePointer(NonNull<c_void>);

pub(crate) type MarkFunction = *const c_void;

// SAFETY: the signatures match the C definitions. A `Value` parameter is consumed, a `Borrowed` one is
// not, and a returned `Value` or `Fallible` is owned by the caller. The functions marked `safe` check
// their arguments' types, except where the wrapper type named beside them guarantees the type.
unsafe extern "C" {
    pub(super) fn lg_new_runtime(hooks: &'static Hooks, heap_limit: usize, stack_limit: usize) -> Rt;
    pub(super) fn lg_free_runtime(rt: Rt);
    pub(super) fn lg_free_unreferenced(rt: Rt, value: Borrowed);
    pub(super) safe fn lg_state(rt: Rt) -> *const State;
    pub safe fn lg_stack_is_full(rt: Rt) -> bool;
    pub safe fn lg_run_job(rt: Rt) -> Fallible;
    pub safe fn lg_queue_callback(ctx: Ctx, callback: Borrowed) -> c_int;
    pub safe fn lg_site(rt: Rt, depth: u32) -> Site;
    pub safe fn lg_locate(ctx: Ctx, site: &Site, line: &mut c_int, column: &mut c_int) -> Fallible;
    pub safe fn JS_IsJobPending(rt: Rt) -> bool;
    pub safe fn JS_RunGC(rt: Rt);

    pub(super) safe fn JS_NewContext(rt: Rt) -> Option<Ctx>;
    pub(super) safe fn JS_DupContext(ctx: Ctx) -> Ctx;
    pub(super) fn JS_FreeContext(ctx: Ctx);
    pub(super) safe fn lg_realm_slot(ctx: Ctx) -> *const Cell<Value>;
    pub(super) safe fn lg_incumbent_realm(ctx: Ctx) -> Ctx;
    pub(super) safe fn lg_function_realm(ctx: Ctx, function: Borrowed) -> Ctx;
    pub safe fn JS_GetGlobalObject(ctx: Ctx) -> Value;
    pub safe fn JS_GetFunctionProto(ctx: Ctx) -> Value;
    pub safe fn lg_array_prototype(ctx: Ctx) -> Value;
    pub safe fn lg_iterator_prototype(ctx: Ctx, is_async: bool) -> Value;

    pub safe fn JS_Throw(ctx: Ctx, error: Value) -> Fallible;
    pub safe fn JS_GetException(ctx: Ctx) -> Value;
    pub safe fn JS_IsUncatchableError(error: Borrowed) -> bool;
    pub safe fn lg_new_error(ctx: Ctx, name: Borrowed, message: Borrowed) -> Fallible;
    pub safe fn lg_new_dom_exception(ctx: Ctx, name: Borrowed, message: Borrowed) -> Fallible;

    pub safe fn JS_ToBool(ctx: Ctx, value: Borrowed) -> c_int;
    pub safe fn JS_ToInt32(ctx: Ctx, out: &mut i32, value: Borrowed) -> c_int;
    pub safe fn JS_ToInt64(ctx: Ctx, out: &mut i64, value: Borrowed) -> c_int;
    pub safe fn JS_ToFloat64(ctx: Ctx, out: &mut f64, value: Borrowed) -> c_int;
    pub safe fn JS_ToString(ctx: Ctx, value: Borrowed) -> Fallible;
    pub safe fn JS_ToObject(ctx: Ctx, value: Borrowed) -> Fallible;
    pub safe fn JS_IsSameValue(ctx: Ctx, a: Borrowed, b: Borrowed) -> bool;
    pub safe fn JS_IsFunction(ctx: Ctx, value: Borrowed) -> bool;
    pub safe fn JS_IsConstructor(ctx: Ctx, value: Borrowed) -> bool;
    pub safe fn JS_SetConstructorBit(ctx: Ctx, function: Borrowed, on: bool) -> bool;

    pub(super) safe fn lg_characters(value: Borrowed, is_wide: &mut bool) -> Slice<'static, u8>;
    pub(super) fn lg_new_string(ctx: Ctx, text: Slice<u8>, encoding: c_int) -> Fallible;
    pub safe fn lg_new_key(ctx: Ctx, utf8: Slice<u8>) -> Key;
    pub(super) fn lg_well_known_symbol(which: c_int) -> Key;
    pub safe fn JS_NewAtomUInt32(ctx: Ctx, index: u32) -> Key;
    pub safe fn JS_ValueToAtom(ctx: Ctx, value: Borrowed) -> Key;
    pub safe fn JS_AtomToValue(ctx: Ctx, key: Atom) -> Fallible;
    pub(super) safe fn JS_DupAtomRT(rt: Rt, key: Atom) -> Key;
    pub(super) fn JS_FreeAtomRT(rt: Rt, key: Atom);

    pub safe fn JS_NewObject(ctx: Ctx) -> Fallible;
    pub safe fn JS_NewObjectProto(ctx: Ctx, prototype: Borrowed) -> Fallible;
    pub safe fn JS_GetProperty(ctx: Ctx, object: Borrowed, key: Atom) -> Fallible;
    pub safe fn JS_GetPropertyUint32(ctx: Ctx, object: Borrowed, index: u32) -> Fallible;
    pub safe fn JS_SetProperty(ctx: Ctx, object: Borrowed, key: Atom, value: Value) -> c_int;
    pub safe fn JS_SetPropertyUint32(ctx: Ctx, object: Borrowed, index: u32, value: Value) -> c_int;
    pub safe fn JS_HasProperty(ctx: Ctx, object: Borrowed, key: Atom) -> c_int;
    pub safe fn JS_DeleteProperty(ctx: Ctx, object: Borrowed, key: Atom, flags: c_int) -> c_int;
    pub safe fn JS_DefinePropertyValue(
        ctx: Ctx,
        object: Borrowed,
        key: Atom,
        value: Value,
        flags: c_int,
    ) -> c_int;
    pub safe fn JS_DefinePropertyGetSet(
        ctx: Ctx,
        object: Borrowed,
        key: Atom,
        getter: Value,
        setter: Value,
        flags: c_int,
    ) -> c_int;
    pub safe fn JS_GetPrototype(ctx: Ctx, object: Borrowed) -> Fallible;
    pub safe fn JS_SetPrototype(ctx: Ctx, object: Borrowed, prototype: Borrowed) -> c_int;
    pub safe fn JS_NewProxy(ctx: Ctx, target: Borrowed, handler: Borrowed) -> Fallible;
    pub safe fn JS_FreezeObject(ctx: Ctx, object: Borrowed) -> c_int;
    pub safe fn lg_own_keys_of(ctx: Ctx, object: Borrowed) -> Fallible;
    pub safe fn lg_peek(ctx: Ctx, object: Borrowed, key: Atom) -> Fallible;
    pub safe fn lg_has_own(ctx: Ctx, object: Borrowed, key: Atom) -> c_int;
    pub safe fn lg_call(ctx: Ctx, function: Borrowed, this: &Value, arguments: Slice<Value>) -> Fallible;
    pub safe fn lg_construct(ctx: Ctx, constructor: Borrowed, arguments: Slice<Value>) -> Fallible;
    pub safe fn lg_define_lazy(
        ctx: Ctx,
        object: Borrowed,
        key: Atom,
        recipe: *const c_void,
        flags: c_int,
    ) -> c_int;
    pub safe fn lg_define_lazy_member(
        ctx: Ctx,
        object: Borrowed,
        key: Atom,
        number: u32,
        flags: c_int,
    ) -> c_int;

    pub safe fn lg_class(ctx: Ctx, value: Borrowed) -> Class;
    pub safe fn lg_inner_value(ctx: Ctx, value: Borrowed) -> Fallible;
    pub safe fn lg_regexp_program(ctx: Ctx, regexp: Borrowed) -> Fallible;
    /// `RegExpParts` guarantees that the program came from the engine.
    pub safe fn lg_new_regexp(ctx: Ctx, source: Value, program: Value) -> Fallible;
    pub safe fn JS_NewDate(ctx: Ctx, epoch_ms: f64) -> Fallible;
    pub safe fn lg_new_big_int(ctx: Ctx, digits: Borrowed) -> Fallible;
    pub safe fn lg_new_collection(ctx: Ctx, is_set: bool) -> Fallible;
    pub safe fn lg_collection_add(ctx: Ctx, collection: Borrowed, key: Borrowed, value: Borrowed)
    -> Fallible;
    pub safe fn lg_collection_items(ctx: Ctx, collection: Borrowed) -> Fallible;
    pub safe fn lg_dense_length(array: Borrowed) -> i64;
    pub safe fn lg_new_array(ctx: Ctx, length: u32) -> Fallible;
    pub safe fn lg_shape(object: Borrowed) -> usize;
    pub safe fn lg_is_record(ctx: Ctx, object: Borrowed) -> bool;
    /// `Record` guarantees that the model is a record.
    pub safe fn lg_new_record(ctx: Ctx, model: Borrowed) -> Fallible;
    pub(super) safe fn lg_record_field(object: Borrowed, model: Borrowed, index: u32) -> *const Cell<Value>;
    pub safe fn lg_view(value: Borrowed) -> View;
    pub safe fn lg_new_view(ctx: Ctx, view: &View) -> Fallible;
    pub(super) safe fn lg_bytes(value: Borrowed) -> Slice<'static, u8>;
    pub safe fn lg_buffer_capacity(buffer: Borrowed) -> c_int;
    pub safe fn lg_new_buffer(ctx: Ctx, bytes: Slice<u8>, capacity: c_int) -> Fallible;
    pub safe fn JS_DetachArrayBuffer(ctx: Ctx, buffer: Borrowed);
    pub safe fn lg_parse_json(ctx: Ctx, text: Borrowed) -> Fallible;
    pub safe fn JS_JSONStringify(ctx: Ctx, value: Borrowed, replacer: Borrowed, space: Borrowed) -> Fallible;
    pub safe fn lg_new_weak_ref(ctx: Ctx, target: Borrowed) -> Fallible;
    pub safe fn lg_deref(ctx: Ctx, weak_ref: Borrowed) -> Fallible;

    /// Overwrites `resolvers`, which must hold no references.
    pub safe fn JS_NewPromiseCapability(ctx: Ctx, resolvers: &mut [Value; 2]) -> Fallible;
    pub safe fn JS_PromiseThen(
        ctx: Ctx,
        promise: Borrowed,
        fulfilled: Borrowed,
        rejected: Borrowed,
    ) -> Fallible;
    pub safe fn JS_NewSettledPromise(ctx: Ctx, is_rejected: bool, value: Borrowed) -> Fallible;
    pub safe fn JS_PromiseState(ctx: Ctx, promise: Borrowed) -> c_int;
    pub safe fn JS_PromiseResult(ctx: Ctx, promise: Borrowed) -> Value;
    pub safe fn JS_PromiseMarkAsHandled(ctx: Ctx, promise: Borrowed);

    pub(super) fn lg_compile(
        ctx: Ctx,
        text: Slice<u8>,
        name: *const c_char,
        line: c_int,
        module: bool,
    ) -> Fallible;
    pub(super) safe fn lg_write_bytecode(ctx: Ctx, compiled: Borrowed) -> Slice<'static, u8>;
    pub(super) fn lg_free_bytecode(ctx: Ctx, bytes: Slice<u8>);
    pub(super) fn lg_read_bytecode(ctx: Ctx, bytes: Slice<u8>) -> Fallible;
    pub safe fn JS_EvalFunction(ctx: Ctx, compiled: Value) -> Fallible;
    // `Module` guarantees the compiled value's type, and that the record's realm is alive.
    pub safe fn lg_into_module(ctx: Ctx, compiled: Value) -> ModulePointer;
    pub safe fn lg_module_request(
        ctx: Ctx,
        module: ModulePointer,
        n: u32,
        attributes: &mut Value,
    ) -> Fallible;
    pub safe fn lg_module_resolve(module: ModulePointer, n: u32, dependency: ModulePointer);
    pub safe fn lg_module_imported_names(ctx: Ctx, module: ModulePointer, n: u32) -> Fallible;
    pub safe fn lg_module_set_namespace(ctx: Ctx, module: ModulePointer, object: Value);
    pub safe fn lg_module_is_running(module: ModulePointer) -> bool;
    pub safe fn lg_module_evaluate(ctx: Ctx, module: ModulePointer) -> Fallible;
    pub safe fn JS_GetImportMeta(ctx: Ctx, module: ModulePointer) -> Fallible;
    pub safe fn JS_GetModuleNamespace(ctx: Ctx, module: ModulePointer) -> Fallible;

    pub(super) safe fn lg_native(value: Borrowed) -> *mut c_void;
    pub(super) safe fn lg_new_native(ctx: Ctx, prototype: Borrowed, class: super::NativeClass) -> Fallible;
    pub(super) fn lg_attach_native(object: Borrowed, native: *mut c_void);
    pub(super) fn JS_MarkValue(rt: Rt, value: Borrowed, mark: MarkFunction);
    pub(super) fn lg_mark_realm(rt: Rt, ctx: Ctx, mark: MarkFunction);
}
