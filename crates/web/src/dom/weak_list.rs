//! Objects that must hear of changes to the tree, but only for as long as they live.

use std::cell::RefCell;

use engine::{Native, Obj, WeakObj};

pub struct WeakList<T>(RefCell<Vec<WeakObj<T>>>);

impl<T> Default for WeakList<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Native> WeakList<T> {
    pub fn push(&self, object: &Obj<T>) {
        let mut list = self.0.borrow_mut();
        if list.len() == list.capacity() {
            list.retain(|object| object.upgrade().is_some());
            let survivors = list.len();
            list.reserve(survivors);
        }
        list.push(object.downgrade());
    }

    #[inline]
    pub fn alive(&self) -> Vec<Obj<T>> {
        let mut alive = Vec::new();
        self.0.borrow_mut().retain(|object| object.upgrade().map(|object| alive.push(object)).is_some());
        alive
    }

    pub fn clear(&self) {
        self.0.take();
    }
}
