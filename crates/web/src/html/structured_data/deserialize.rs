//! <https://html.spec.whatwg.org/#structureddeserializewithtransfer>

use std::slice;

use engine::{JsString, Key, Record, Result, Value, View};

use super::{Buffer, Deserialized, Item, Serialized, Text, Transferred, data_clone_error};
use crate::html::messaging::MessagePort;

struct Shape {
    keys: Vec<Key>,
    record: Option<Record>,
}

struct Deserializer<'a, T> {
    items: slice::Iter<'a, Item<T>>,
    shapes: &'a [Shape],
    seen: Vec<Value>,
}

impl Buffer {
    fn create(&self) -> Result<Value> {
        Value::new_array_buffer(&self.bytes, self.max_byte_length)
    }
}

impl<T: Text> Serialized<T> {
    /// Makes a copy in the current realm.
    pub fn deserialize(&self) -> Result<Deserialized> {
        if self.transferred.is_empty() && self.shapes.is_empty() {
            let value = Deserializer { items: self.items.iter(), shapes: &[], seen: Vec::new() }.read()?;
            return Ok(Deserialized { value, ports: Vec::new() });
        }
        let receive = |transferred: &Transferred| match transferred {
            Transferred::Buffer(buffer) => buffer.create(),
            Transferred::Port(end) => Ok(MessagePort::receive(end.clone())?.into_value()),
            Transferred::Stream(stream) => stream.receive(),
        };
        let seen = self.transferred.iter().map(receive).collect::<Result<Vec<_>>>()?;
        let ports = seen.iter().filter_map(Value::downcast).collect();
        let shape = |names: &Vec<T>| {
            let keys = names
                .iter()
                .map(|name| Key::coerce(name.release()?.as_value()))
                .collect::<Result<Vec<_>>>()?;
            Ok(Shape { record: Record::with_keys(&keys)?, keys })
        };
        let shapes = &self.shapes.iter().map(shape).collect::<Result<Vec<_>>>()?;
        Ok(Deserialized { value: Deserializer { items: self.items.iter(), shapes, seen }.read()?, ports })
    }
}

impl<T: Text> Deserializer<'_, T> {
    #[inline]
    fn read(&mut self) -> Result<Value> {
        match self.items.next().unwrap_or(&Item::End) {
            Item::Undefined => Ok(Value::UNDEFINED),
            Item::Null => Ok(Value::NULL),
            Item::Boolean(flag) => Ok((*flag).into()),
            Item::Number(number) => Ok((*number).into()),
            Item::String(text) => text.release().map(JsString::into_value),
            Item::BigInt(digits) => Value::new_big_int(&digits.release()?),
            Item::Seen(position) => Ok(self.seen[*position as usize].clone()),
            item => self.read_object(item),
        }
    }

    #[inline]
    fn skip(&mut self, is_marker: fn(&Item<T>) -> bool) -> bool {
        self.items.as_slice().first().is_none_or(is_marker).then(|| self.items.next()).is_some()
    }

    fn read_object(&mut self, item: &Item<T>) -> Result<Value> {
        engine::check_stack()?;
        // An object takes its position before its contents take theirs.
        let position = self.seen.len();
        self.seen.push(Value::UNDEFINED);
        let object = self.create(item)?;
        self.seen[position] = object.clone();
        self.fill(&object, item)?;
        Ok(object)
    }

    #[inline]
    fn create(&mut self, item: &Item<T>) -> Result<Value> {
        match *item {
            Item::Record(index) => {
                self.shapes[index as usize].record.as_ref().map_or_else(Value::new_object, Record::create)
            }
            Item::Object => Value::new_object(),
            Item::DenseArray(length) => Value::new_array(length),
            Item::Array(length) => {
                Value::new_array(0).and_then(|array| array.set("length", length).map(|()| array))
            }
            Item::Map(_) => Value::new_map(),
            Item::Set(_) => Value::new_set(),
            Item::Boxed => self.read()?.to_object(),
            Item::Date(time) => Value::new_date(time),
            Item::RegExp(ref parts) => parts.create(),
            Item::Buffer(ref buffer) => buffer.create(),
            Item::View { kind, offset, byte_length, tracks_length } => {
                View { buffer: self.read()?, kind, offset, byte_length, tracks_length, out_of_bounds: false }
                    .create()
            }
            Item::Error { .. } => {
                let error = Value::new_error(&self.read()?, &self.read()?)?;
                error.define_hidden(&Key::literal("stack"), self.read()?).map(|()| error)
            }
            Item::Platform(ref recipe) => recipe.make(),
            _ => Err(data_clone_error("The data could not be deserialized.")),
        }
    }

    #[inline]
    fn fill(&mut self, object: &Value, item: &Item<T>) -> Result<()> {
        match *item {
            Item::Record(index) => self.fill_record(object, &self.shapes[index as usize]),
            Item::Object | Item::Array(_) => {
                while !self.skip(|item| matches!(item, Item::End)) {
                    object.define(&Key::coerce(&self.read()?)?, self.read()?)?;
                }
                Ok(())
            }
            Item::DenseArray(length) => {
                (0..length).try_for_each(|index| object.set_index(index, self.read()?))
            }
            Item::Map(size) => {
                (0..size).try_for_each(|_| object.collection_add(&self.read()?, &self.read()?))
            }
            Item::Set(size) => {
                (0..size).try_for_each(|_| object.collection_add(&self.read()?, &Value::UNDEFINED))
            }
            Item::Error { has_cause: true } => object.define_hidden(&Key::literal("cause"), self.read()?),
            _ => Ok(()),
        }
    }

    fn fill_record(&mut self, object: &Value, shape: &Shape) -> Result<()> {
        let mut record = shape.record.as_ref();
        (0..).zip(&shape.keys).try_for_each(|(index, key)| {
            if self.skip(|item| matches!(item, Item::Hole)) {
                record = None;
                return object.delete_key(key).map(drop);
            }
            let value = self.read()?;
            let Some(record) = record else { return object.define(key, value) };
            record.set_field(object, index, value);
            Ok(())
        })
    }
}
