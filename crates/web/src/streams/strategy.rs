//! Queuing strategies, and the queue that they measure. <https://streams.spec.whatwg.org/#qs>

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    slice,
};

use engine::{Dictionary, Function, Members, New, Result, This, Thrown, Value, interface, native};

use crate::html::{GlobalScope, scripting::Callback};

/// <https://streams.spec.whatwg.org/#dictdef-queuingstrategy>
#[derive(Default)]
pub(super) struct Strategy {
    high_water_mark: Option<f64>,
    pub size: Option<Callback>,
}

impl Strategy {
    pub fn new(strategy: &Dictionary) -> Result<Self> {
        let size = strategy.get("size")?;
        Ok(Self { high_water_mark: strategy.get("highWaterMark")?, size })
    }

    /// <https://streams.spec.whatwg.org/#validate-and-normalize-high-water-mark>
    pub fn high_water_mark(&self, default: f64) -> Result<f64> {
        let valid = Some(self.high_water_mark.unwrap_or(default)).filter(|mark| *mark >= 0.0);
        valid.ok_or_else(|| {
            Thrown::range_error("A queuing strategy's highWaterMark must be a nonnegative number")
        })
    }
}

/// <https://streams.spec.whatwg.org/#queue-with-sizes>
#[derive(Default)]
pub(super) struct SizedQueue {
    chunks: RefCell<VecDeque<(Value, f64)>>,
    total: Cell<f64>,
    pub size: RefCell<Option<Callback>>,
}

engine::trace!(SizedQueue { chunks, size });

impl SizedQueue {
    pub fn new(size: Option<Callback>) -> Self {
        Self { size: size.into(), ..Self::default() }
    }

    pub fn measure(&self, chunk: &Value) -> Result<f64> {
        let Some(size) = self.size.borrow().clone() else { return Ok(1.0) };
        size.enter("size", |size| size.call(&Value::UNDEFINED, slice::from_ref(chunk))?.to())
    }

    pub fn push(&self, chunk: Value, size: f64) -> Result<()> {
        if !(0.0..f64::INFINITY).contains(&size) {
            return Err(Thrown::range_error("A chunk's size must be a finite, nonnegative number"));
        }
        self.chunks.borrow_mut().push_back((chunk, size));
        self.total.update(|total| total + size);
        Ok(())
    }

    pub fn pop(&self) -> Option<Value> {
        let (chunk, size) = self.chunks.borrow_mut().pop_front()?;
        self.total.update(|total| (total - size).max(0.0));
        Some(chunk)
    }

    pub fn peek(&self) -> Option<Value> {
        self.chunks.borrow().front().map(|(chunk, _)| chunk.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.chunks.borrow().is_empty()
    }

    pub fn total(&self) -> f64 {
        self.total.get()
    }

    pub fn reset(&self) {
        self.chunks.take();
        self.total.set(0.0);
    }
}

/// Stands behind both built-in strategies.
pub struct BuiltInStrategy {
    high_water_mark: f64,
}

native!(BuiltInStrategy: COUNT_STRATEGY);

fn define(members: &mut Members, size_name: &'static str, size: fn() -> Result<Function>) {
    members.constructor(|new: New<BuiltInStrategy>, init: Value| {
        new.create(BuiltInStrategy { high_water_mark: Dictionary::new(&init)?.require("highWaterMark")? })
    });
    members.getter("highWaterMark", |this: This<BuiltInStrategy>| this.high_water_mark);
    members
        .getter("size", move |_: This<BuiltInStrategy>| GlobalScope::current().same_object(size_name, size));
}

interface!(pub COUNT_STRATEGY: "CountQueuingStrategy", |members| {
    define(members, "count size", || Function::new("size", || 1));
});

interface!(pub BYTE_LENGTH_STRATEGY: "ByteLengthQueuingStrategy", |members| {
    define(members, "byte length size", || Function::new("size", |chunk: Value| chunk.get("byteLength")));
});
