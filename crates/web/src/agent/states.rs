//! Data that an API keeps for a thread or a global, found by its type.

use std::{
    any::{Any, TypeId},
    cell::RefCell,
    rc::Rc,
};

use rustc_hash::FxHashMap;

/// The handles in it are roots until it is cleared, so it may hold closures and needs no tracing.
#[derive(Default)]
pub struct States(RefCell<FxHashMap<TypeId, Rc<dyn Any>>>);

impl States {
    #[inline]
    pub fn get<T: Default + 'static>(&self) -> Rc<T> {
        self.existing().unwrap_or_else(|| {
            let state = Rc::<T>::default();
            self.0.borrow_mut().insert(TypeId::of::<T>(), state.clone());
            state
        })
    }

    #[inline]
    pub fn existing<T: 'static>(&self) -> Option<Rc<T>> {
        self.0.borrow().get(&TypeId::of::<T>())?.clone().downcast().ok()
    }

    pub fn clear(&self) {
        self.0.take();
    }
}
