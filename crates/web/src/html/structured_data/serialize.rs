//! <https://html.spec.whatwg.org/#structuredserializewithtransfer>

use std::{collections::hash_map::Entry, rc::Rc, time::Duration};

use engine::{Class, JsString, Key, Object, Record, RegExpParts, Result, Value, WellKnown};
use rustc_hash::FxHashMap;

use super::{Buffer, Item, Serialized, Text, Transferred, data_clone_error, platform_objects};
use crate::{agent::spend, html::messaging::MessagePort, recorder, streams::ShippedStream};

const USUAL_OBJECTS: usize = 28;
const TIME_PER_CALL: Duration = Duration::from_micros(1);
const TIME_PER_ITEM: Duration = Duration::from_nanos(60);
const BYTES_PER_NANOSECOND: usize = 4;

struct Shape {
    index: u32,
    record: Record,
    keys: Vec<Key>,
}

struct Serializer<T> {
    output: Serialized<T>,
    /// Positions by address. Each object is held, so that no other takes its address.
    seen: FxHashMap<u64, (u32, Value)>,
    shapes: FxHashMap<usize, Rc<Shape>>,
}

impl<T: Text> Serialized<T> {
    pub fn message(value: &Value, transfer: &[Object]) -> Result<Self> {
        Self::new(value, transfer).map(|copy| Self { posted: recorder::mark_message(), ..copy })
    }

    pub fn new(value: &Value, transfer: &[Object]) -> Result<Self> {
        let output = Self {
            items: Vec::with_capacity(if value.is_object() { USUAL_OBJECTS } else { 1 }),
            shapes: Vec::new(),
            transferred: Vec::new(),
            posted: Default::default(),
        };
        let mut serializer = Serializer { output, seen: FxHashMap::default(), shapes: FxHashMap::default() };
        if value.is_object() {
            serializer.seen.reserve(USUAL_OBJECTS);
        }
        for (index, object) in transfer.iter().enumerate() {
            if serializer.position_of(object).is_some() {
                return Err(data_clone_error(format!(
                    "Value at index {index} is a duplicate of an earlier one."
                )));
            }
        }
        let check_all =
            || transfer.iter().enumerate().try_for_each(|(index, object)| check_transferable(index, object));
        check_all()?;
        serializer.write(value)?;
        // A getter may have detached something.
        check_all()?;
        let mut output = serializer.output;
        for object in transfer {
            output.transferred.extend(take(object)?);
        }
        spend(TIME_PER_CALL + TIME_PER_ITEM.saturating_mul(output.items.len() as u32));
        Ok(output)
    }
}

fn check_transferable(index: usize, object: &Value) -> Result<()> {
    let problem = match object.downcast_ref::<MessagePort>() {
        Some(port) if port.is_detached() => format!("Port at index {index} is already neutered."),
        Some(_) => return Ok(()),
        None if ShippedStream::is_stream(object) => return ShippedStream::check_is_unlocked(object),
        None if object.class() != Class::ArrayBuffer => {
            format!("Value at index {index} does not have a transferable type.")
        }
        None if object.is_detached() => format!("ArrayBuffer at index {index} is already detached."),
        None => return Ok(()),
    };
    Err(data_clone_error(problem))
}

fn take(object: &Value) -> Result<Option<Transferred>> {
    if let Some(port) = object.downcast() {
        return Ok(MessagePort::ship(&port).map(Transferred::Port));
    }
    if ShippedStream::is_stream(object) {
        return Ok(Some(Transferred::Stream(ShippedStream::ship(object)?)));
    }
    let buffer = Buffer { bytes: object.to_bytes(), max_byte_length: object.max_byte_length() };
    object.detach();
    Ok(Some(Transferred::Buffer(buffer)))
}

fn hold<T: Text>(value: &Value) -> Result<T> {
    JsString::coerce(value).map(T::hold)
}

impl<T: Text> Serializer<T> {
    #[inline]
    fn push(&mut self, item: Item<T>) -> Result<()> {
        self.output.items.push(item);
        Ok(())
    }

    /// `None` the first time.
    #[inline]
    fn position_of(&mut self, object: &Value) -> Option<u32> {
        let next = self.seen.len() as u32;
        match self.seen.entry(object.address()) {
            Entry::Occupied(entry) => Some(entry.get().0),
            Entry::Vacant(entry) => {
                entry.insert((next, object.clone()));
                None
            }
        }
    }

    #[inline]
    fn write(&mut self, value: &Value) -> Result<()> {
        let item = match value {
            _ if value.is_object() => match self.position_of(value) {
                Some(position) => Item::Seen(position),
                None => return self.write_object(value),
            },
            _ if value.is_string() => Item::String(hold(value)?),
            _ if value.is_big_int() => Item::BigInt(hold(value)?),
            _ if value.is_symbol() => return Err(uncloneable(value)),
            _ if value.is_null() => Item::Null,
            _ => value
                .as_number()
                .map(Item::Number)
                .or(value.as_bool().map(Item::Boolean))
                .unwrap_or(Item::Undefined),
        };
        self.push(item)
    }

    fn write_object(&mut self, object: &Value) -> Result<()> {
        engine::check_stack()?;
        match object.class() {
            Class::Ordinary => match self.shape_of(object)? {
                Some(shape) => self.write_record(object, &shape),
                None => self.write_properties(Item::Object, object),
            },
            Class::Array => match object.dense_length() {
                Some(length) => {
                    self.push(Item::DenseArray(length))?;
                    (0..length).try_for_each(|index| self.write(&object.get_index(index)?))
                }
                None => self.write_properties(Item::Array(object.get("length")?.to()?), object),
            },
            class @ (Class::Map | Class::Set) => {
                let items = object.collection_items()?;
                self.push(if class == Class::Map {
                    Item::Map(items.len() as u32 / 2)
                } else {
                    Item::Set(items.len() as u32)
                })?;
                items.iter().try_for_each(|item| self.write(item))
            }
            Class::Boxed => self.push(Item::Boxed).and_then(|()| self.write(&object.inner_value()?)),
            Class::Date => self.push(Item::Date(object.inner_value()?.to()?)),
            Class::RegExp => self.push(Item::RegExp(RegExpParts::of(object)?.into())),
            Class::ArrayBuffer if object.is_detached() => {
                Err(data_clone_error("An ArrayBuffer is detached and could not be cloned."))
            }
            Class::ArrayBuffer => {
                spend(Duration::from_nanos((object.byte_length() / BYTES_PER_NANOSECOND) as u64));
                self.push(Item::Buffer(
                    Buffer { bytes: object.to_bytes(), max_byte_length: object.max_byte_length() }.into(),
                ))
            }
            Class::View => {
                let view =
                    object.as_view().filter(|view| !view.out_of_bounds).ok_or_else(|| uncloneable(object))?;
                let engine::View { kind, offset, byte_length, tracks_length, .. } = view;
                self.push(Item::View { kind, offset, byte_length, tracks_length })?;
                self.write(&view.buffer)
            }
            Class::Error => self.write_error(object),
            _ => self.push(Item::Platform(
                platform_objects::recipe(object)?.ok_or_else(|| uncloneable(object))?.into(),
            )),
        }
    }

    fn shape_of(&mut self, object: &Value) -> Result<Option<Rc<Shape>>> {
        let identity = Record::shape_of(object);
        if let Some(shape) = self.shapes.get(&identity) {
            return Ok(Some(shape.clone()));
        }
        let Some(record) = Record::like(object)? else { return Ok(None) };
        let shape = Rc::new(Shape { index: self.shapes.len() as u32, record, keys: object.keys()? });
        self.output.shapes.push(shape.keys.iter().map(|key| hold(&key.to_value()?)).collect::<Result<_>>()?);
        self.shapes.insert(identity, shape.clone());
        Ok(Some(shape))
    }

    fn write_record(&mut self, object: &Value, shape: &Shape) -> Result<()> {
        self.push(Item::Record(shape.index))?;
        (0..).zip(&shape.keys).try_for_each(|(index, key)| match shape.record.field(object, index) {
            Some(value) => self.write(&value),
            // A getter further down has changed the object.
            None if object.has_own(key)? => self.write(&object.get_key(key)?),
            None => self.push(Item::Hole),
        })
    }

    fn write_properties(&mut self, start: Item<T>, object: &Value) -> Result<()> {
        self.push(start)?;
        for key in object.keys()? {
            if object.has_own(&key)? {
                self.push(Item::String(hold(&key.to_value()?)?))?;
                self.write(&object.get_key(&key)?)?;
            }
        }
        self.push(Item::End)
    }

    fn write_error(&mut self, error: &Value) -> Result<()> {
        let cause = error.peek(&Key::literal("cause"))?;
        self.push(Item::Error { has_cause: cause.is_some() })?;
        let stack = Some(error.get("stack")?).filter(Value::is_string);
        for text in [Some(error.get("name")?), error.peek(&Key::literal("message"))?, stack] {
            self.push(text.map_or(Ok(Item::Undefined), |text| hold(&text).map(Item::String))?)?;
        }
        cause.map_or(Ok(()), |cause| self.write(&cause))
    }
}

#[cold]
fn uncloneable(value: &Value) -> engine::Thrown {
    let name = match value.class() {
        Class::Function | Class::Primitive => crate::console::to_display_string(value),
        _ => {
            let tag = value.get_key(&WellKnown::ToStringTag.into()).ok().filter(Value::is_string);
            format!("#<{}>", tag.and_then(|tag| tag.to_text().ok()).as_deref().unwrap_or("Object"))
        }
    };
    data_clone_error(format!("{name} could not be cloned."))
}
