//! The bytes that a byte stream holds, and the buffers that wait to be filled.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
};

use engine::{FromJs, Result, Thrown, Value, View, ViewKind};

/// A run of bytes in an `ArrayBuffer`. As an argument it is WebIDL's `ArrayBufferView`.
#[derive(Clone)]
pub(super) struct Span {
    pub buffer: Value,
    pub kind: ViewKind,
    pub offset: u32,
    pub length: u32,
}

engine::trace!(Span { buffer });

impl FromJs for Span {
    fn from_js(value: &Value) -> Result<Self> {
        let view = value.as_view().filter(|view| view.buffer.max_byte_length().is_none());
        let View { buffer, kind, offset, byte_length, .. } =
            view.ok_or_else(|| Thrown::type_error("The provided value is not of type 'ArrayBufferView'."))?;
        Ok(Self { length: if buffer.is_detached() { 0 } else { byte_length }, buffer, kind, offset })
    }
}

impl Span {
    pub fn copy_of(bytes: &[u8]) -> Result<Self> {
        Value::new_uint8_array(bytes)?.to()
    }

    pub fn view(&self) -> Result<Value> {
        let Self { buffer, kind, offset, length } = self.clone();
        View { buffer, kind, offset, byte_length: length, tracks_length: false, out_of_bounds: false }
            .create()
    }

    /// `length` bytes, from `start` within this span.
    pub fn part(&self, start: u32, length: u32) -> Self {
        Self { buffer: self.buffer.clone(), kind: ViewKind::Uint8, offset: self.offset + start, length }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.view()?.to_bytes())
    }

    /// The same bytes in a new buffer. The old one is detached. <https://streams.spec.whatwg.org/#transfer-array-buffer>
    pub fn transfer(&self) -> Result<Self> {
        self.check_is_attached()?;
        let buffer = Value::new_array_buffer(&self.buffer.to_bytes(), None)?;
        self.buffer.detach();
        Ok(Self { buffer, ..*self })
    }

    pub fn check_is_attached(&self) -> Result<()> {
        if self.buffer.is_detached() {
            Err(Thrown::type_error("The ArrayBuffer is detached"))
        } else {
            Ok(())
        }
    }

    pub fn element_size(&self) -> u32 {
        match self.kind {
            ViewKind::Uint8Clamped | ViewKind::Int8 | ViewKind::Uint8 | ViewKind::DataView => 1,
            ViewKind::Int16 | ViewKind::Uint16 | ViewKind::Float16 => 2,
            ViewKind::Int32 | ViewKind::Uint32 | ViewKind::Float32 => 4,
            ViewKind::BigInt64 | ViewKind::BigUint64 | ViewKind::Float64 => 8,
        }
    }
}

/// <https://streams.spec.whatwg.org/#pull-into-descriptor>
#[derive(Clone)]
pub(super) struct PullInto {
    pub span: Span,
    pub buffer_length: usize,
    pub filled: u32,
    pub minimum: u32,
    /// Its reader has let go of the stream.
    pub is_orphan: bool,
}

engine::trace!(PullInto { span });

impl PullInto {
    pub fn new(span: Span, minimum: u32) -> Self {
        Self { buffer_length: span.buffer.to_bytes().len(), span, filled: 0, minimum, is_orphan: false }
    }

    pub fn unfilled(&self) -> Span {
        self.span.part(self.filled, self.span.length - self.filled)
    }

    /// What the reader gets.
    pub fn filled_view(self) -> Result<Value> {
        Span { length: self.filled, ..self.span }.view()
    }
}

#[derive(Default)]
pub(super) struct ByteQueue {
    spans: RefCell<VecDeque<Span>>,
    total: Cell<u64>,
}

engine::trace!(ByteQueue { spans });

impl ByteQueue {
    pub fn total(&self) -> u64 {
        self.total.get()
    }

    pub fn push(&self, span: &Span) {
        if span.length > 0 {
            self.total.update(|total| total + u64::from(span.length));
            self.spans.borrow_mut().push_back(span.part(0, span.length));
        }
    }

    pub fn push_copy(&self, span: &Span) -> Result<()> {
        Span::copy_of(&span.to_bytes()?).map(|copy| self.push(&copy))
    }

    /// The first chunk, or as much of it as fits.
    pub fn pop(&self, most: u32) -> Option<Span> {
        let mut spans = self.spans.borrow_mut();
        let first = spans.pop_front()?;
        let taken = first.length.min(most);
        if taken < first.length {
            spans.push_front(first.part(taken, first.length - taken));
        }
        self.total.update(|total| total - u64::from(taken));
        Some(first.part(0, taken))
    }

    pub fn reset(&self) {
        self.spans.take();
        self.total.set(0);
    }

    /// Returns whether the read can complete.
    /// <https://streams.spec.whatwg.org/#readable-byte-stream-controller-fill-pull-into-descriptor-from-queue>
    pub fn fill(&self, target: &mut PullInto) -> Result<bool> {
        let most = (u64::from(target.filled) + self.total()).min(target.span.length.into()) as u32;
        let aligned = most - most % target.span.element_size();
        let is_ready = aligned >= target.minimum;
        let goal = if is_ready { aligned } else { most };
        while target.filled < goal
            && let Some(span) = self.pop(goal - target.filled)
        {
            target.unfilled().view()?.write_bytes(&span.to_bytes()?);
            target.filled += span.length;
        }
        Ok(is_ready)
    }
}
