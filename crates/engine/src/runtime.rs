//! This thread's runtime: its life, its count of work and its microtask queue.

use std::{
    cell::{Cell, RefCell},
    mem::ManuallyDrop,
    rc::Rc,
};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    Function, Host, Key, Observer, Result, Thrown, Value,
    raw::{Rt, ctx, ffi, rt},
};

/// Units of work between two calls of [`Host::tick`].
pub const TICK: u64 = 10_000;

/// Weakly held objects are let go once there are this many, and again each time the survivors double.
const FIRST_SWEEP: usize = 1024;

#[derive(Clone, Copy)]
pub struct Limits {
    pub heap_bytes: usize,
    /// How much of the thread's stack script may use. The thread needs some room beyond it.
    pub stack_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { heap_bytes: 1 << 30, stack_bytes: 1 << 20 }
    }
}

struct Runtime {
    host: RefCell<Option<Rc<dyn Host>>>,
    observer: RefCell<Option<Rc<dyn Observer>>>,
    /// Work up to the last tick, plus the fuel that it handed out.
    granted: Cell<u64>,
    halted: Cell<bool>,
    kept: RefCell<FxHashMap<u64, (usize, Value)>>,
    survivors: Cell<usize>,
    names: RefCell<FxHashMap<(usize, usize), Key>>,
}

thread_local! {
    /// `run` empties it. With no destructor and a constant start, each use is a plain load.
    static RUNTIME: ManuallyDrop<Runtime> = const {
        ManuallyDrop::new(Runtime {
            host: RefCell::new(None),
            observer: RefCell::new(None),
            granted: Cell::new(0),
            halted: Cell::new(false),
            kept: RefCell::new(FxHashMap::with_hasher(FxBuildHasher)),
            survivors: Cell::new(0),
            names: RefCell::new(FxHashMap::with_hasher(FxBuildHasher)),
        })
    };
}

/// Runs `body` with a fresh runtime on this thread, and frees the runtime afterwards.
/// `body` must leave no handle behind in a thread-local; debug builds check that.
pub fn run<R: Send>(limits: Limits, host: impl Host, body: impl FnOnce() -> R + Send) -> R {
    RUNTIME.with(|runtime| {
        runtime.host.replace(Some(Rc::new(host)));
        runtime.granted.set(0);
        runtime.halted.set(false);
        runtime.survivors.set(0);
        let result = Rt::scope(limits, || {
            let result = body();
            observe(None, false);
            runtime.kept.take();
            runtime.names.take();
            result
        });
        runtime.host.take();
        result
    })
}

#[inline]
pub(crate) fn with_host<R>(ask: impl FnOnce(&dyn Host) -> R) -> R {
    RUNTIME.with(|runtime| ask(runtime.host.borrow().as_deref().expect("a runtime has a host")))
}

/// What `Date.now()` gives, whatever the page has done to `Date`.
pub fn date_now() -> f64 {
    with_host(|host| host.date_now())
}

pub(crate) fn with_observer<R: Default>(tell: impl FnOnce(&dyn Observer) -> R) -> R {
    RUNTIME.with(|runtime| runtime.observer.borrow().clone()).as_deref().map(tell).unwrap_or_default()
}

/// Starts or stops reporting microtasks and, if `calls` is set, function entries and exits.
pub fn observe(observer: Option<Rc<dyn Observer>>, calls: bool) {
    Rt::with_state(|state| {
        state.trace_microtasks.set(observer.is_some());
        state.trace_calls.set(observer.is_some() && calls);
    });
    RUNTIME.with(|runtime| runtime.observer.replace(observer));
}

/// From now on, [`Host::suspended`] is called.
pub fn watch_awaits() {
    Rt::with_state(|state| state.trace_awaits.set(true));
}

/// Property names that are literals in our code are interned once.
#[inline]
pub(crate) fn with_name<R>(name: &'static str, read: impl FnOnce(ffi::Atom) -> R) -> R {
    #[cold]
    fn intern(identity: (usize, usize), name: &str) -> ffi::Atom {
        let key = Key::new(name);
        RUNTIME.with(|runtime| runtime.names.borrow_mut().entry(identity).or_insert(key).atom())
    }
    let identity = (name.as_ptr().addr(), name.len());
    let known = RUNTIME.with(|runtime| runtime.names.borrow().get(&identity).map(Key::atom));
    read(known.unwrap_or_else(|| intern(identity, name)))
}

/// Units of work so far: one for each turn of a loop, two for each call, and what was [`charge`]d.
#[inline]
pub fn work() -> u64 {
    let fuel = Rt::with_state(|state| state.fuel.get());
    RUNTIME.with(|runtime| runtime.granted.get().wrapping_add_signed(-fuel))
}

/// Counts work that the host did on script's behalf.
#[inline]
pub fn charge(units: u64) {
    Rt::with_state(|state| state.fuel.set(state.fuel.get() - units as i64));
}

/// Takes back what `body` is [`charge`]d, for a look at the page that must not move its clock. It must not run script.
pub fn uncharged<R>(body: impl FnOnce() -> R) -> R {
    let fuel = Rt::with_state(|state| state.fuel.get());
    let result = body();
    Rt::with_state(|state| state.fuel.set(fuel));
    result
}

fn refuel(fuel: u64) {
    let granted = work() + fuel;
    RUNTIME.with(|runtime| runtime.granted.set(granted));
    Rt::with_state(|state| state.fuel.set(fuel as i64));
}

/// Returns whether script must stop.
pub(crate) fn tick() -> bool {
    if !is_halted() {
        refuel(TICK);
        with_host(|host| host.tick());
    }
    is_halted()
}

/// Stops all script for good: what is running unwinds with an error that cannot be caught, and so does any later call.
pub fn halt() {
    RUNTIME.with(|runtime| runtime.halted.set(true));
    refuel(0);
}

#[inline]
pub fn is_halted() -> bool {
    RUNTIME.with(|runtime| runtime.halted.get())
}

pub(crate) fn ran_out_of_memory() {
    if !is_halted() {
        halt();
        with_host(|host| host.out_of_memory());
    }
}

/// For native code that recurses on a page's data.
#[inline]
pub fn check_stack() -> Result<()> {
    if ffi::lg_stack_is_full(rt()) {
        Err(Thrown::range_error("Maximum call stack size exceeded"))
    } else {
        Ok(())
    }
}

pub fn queue_microtask(callback: &Function) -> Result<()> {
    Thrown::check(ffi::lg_queue_callback(ctx(), callback.raw())).map(drop)
}

#[inline]
pub fn has_microtasks() -> bool {
    ffi::JS_IsJobPending(rt())
}

/// Runs the oldest microtask. `Ok(false)` means that there was none.
#[inline]
pub fn run_microtask() -> Result<bool> {
    Ok(ffi::lg_run_job(rt()).check_optional()?.is_some())
}

/// A value that follows promise reactions and microtasks from where they were registered to where they run.
pub fn continuation_data() -> Value {
    Rt::with_state(|state| Value::from_cell(&state.continuation))
}

/// Returns the value before.
pub fn set_continuation_data(data: Value) -> Value {
    Rt::with_state(|state| state.continuation.replace(data))
}

pub(crate) fn keep_during_task(target: Value) {
    RUNTIME.with(|runtime| {
        let mut kept = runtime.kept.borrow_mut();
        let age = kept.len();
        kept.entry(target.bits()).or_insert((age, target));
    });
}

/// Whether enough objects are only weakly held to call [`sweep_weak_targets`].
#[inline]
pub fn wants_sweep() -> bool {
    RUNTIME.with(|runtime| runtime.kept.borrow().len() >= FIRST_SWEEP.max(2 * runtime.survivors.get()))
}

/// The only moment at which a `WeakRef` clears. Finalization callbacks are queued as microtasks.
pub fn sweep_weak_targets() -> Result<()> {
    RUNTIME.with(|runtime| {
        let mut targets: Vec<_> = runtime.kept.take().into_values().collect();
        targets.sort_unstable_by_key(|&(age, _)| age);
        let watch = |(_, target): &(usize, Value)| ffi::lg_new_weak_ref(ctx(), target.raw()).check();
        let watchers = targets.iter().map(watch).collect::<Result<Vec<_>>>()?;
        runtime.kept.take();
        drop(targets);
        collect_garbage();
        for watcher in watchers {
            let target = ffi::lg_deref(ctx(), watcher.raw()).check()?;
            if !target.is_undefined() {
                keep_during_task(target);
            }
        }
        runtime.survivors.set(runtime.kept.borrow().len());
        Ok(())
    })
}

/// Frees unreachable cycles now. A page cannot tell.
pub fn collect_garbage() {
    ffi::JS_RunGC(rt());
}
