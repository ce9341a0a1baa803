//! Getting a runtime's attention from another thread.

use std::{
    cell::RefCell,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicI64, AtomicPtr, Ordering},
    },
};

use super::Rt;

/// Brings the next [`Host::tick`](crate::Host::tick) forward, for script that spends its time in
/// built-ins, which count as little work. The count of work is spoilt, so use it only to end a run.
#[derive(Clone)]
pub struct Interrupter(Arc<Mutex<Option<AtomicPtr<i64>>>>);

thread_local! {
    static CURRENT: RefCell<Option<Interrupter>> = const { RefCell::new(None) };
}

impl Interrupter {
    /// For this thread's runtime.
    pub fn current() -> Self {
        let fuel = || AtomicPtr::new(Rt::with_state(|state| state.fuel.as_ptr()));
        CURRENT.with_borrow_mut(|current| {
            current.get_or_insert_with(|| Self(Arc::new(Mutex::new(Some(fuel()))))).clone()
        })
    }

    /// Called before the runtime is freed.
    pub(super) fn retire() {
        if let Some(current) = CURRENT.take() {
            current.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        }
    }

    /// The request can be lost if script is busy counting, so repeat it until it is answered.
    pub fn interrupt(&self) {
        if let Some(fuel) = &*self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            // SAFETY: the lock keeps the runtime from being freed. Its thread uses plain loads and stores on this
            // aligned word, which is only a countdown: either value winning the race is harmless.
            unsafe { AtomicI64::from_ptr(fuel.load(Ordering::Relaxed)) }.store(0, Ordering::Relaxed);
        }
    }
}
