//! Copying values between realms and threads. <https://html.spec.whatwg.org/#safe-passing-of-structured-data>

mod deserialize;
mod platform_objects;
mod serialize;

use engine::Object;
use engine::{
    Dictionary, JsString, Members, Obj, PortableString, RegExpParts, Result, This, Thrown, Value, ViewKind,
};
use protocol::trace::Mark;
use serde::{Deserialize, Serialize};

use super::{
    GlobalScope,
    messaging::{MessagePort, PipeEnd},
};

/// How strings are held: in the engine while they stay on its thread, and as copies if they leave it.
pub trait Text: Clone {
    fn hold(text: JsString) -> Self;

    fn release(&self) -> Result<JsString>;
}

impl Text for JsString {
    #[inline]
    fn hold(text: JsString) -> Self {
        text
    }

    #[inline]
    fn release(&self) -> Result<JsString> {
        Ok(self.clone())
    }
}

impl Text for PortableString {
    fn hold(text: JsString) -> Self {
        text.to_portable()
    }

    fn release(&self) -> Result<JsString> {
        self.to_js_string()
    }
}

/// One value. Those that it contains follow it in the list.
#[derive(Clone, Serialize, Deserialize)]
enum Item<T> {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(T),
    BigInt(T),
    /// The object that was met at this position, counting transferred ones first.
    Seen(u32),
    /// Then the primitive.
    Boxed,
    Date(f64),
    RegExp(Box<RegExpParts>),
    Buffer(Box<Buffer>),
    /// Then the buffer.
    View {
        kind: ViewKind,
        offset: u32,
        byte_length: u32,
        tracks_length: bool,
    },
    /// Then that many keys and values.
    Map(u32),
    Set(u32),
    /// Then that many elements.
    DenseArray(u32),
    /// Then properties up to an `End`.
    Array(u32),
    /// Then properties up to an `End`. A property is a string and a value.
    Object,
    /// Then a value for each key of the shape with this index, or a `Hole` if it was deleted meanwhile.
    Record(u32),
    /// Then the name, the message, the stack and, if this is set, the cause.
    Error {
        has_cause: bool,
    },
    Platform(Box<platform_objects::Recipe>),
    Hole,
    End,
}

#[derive(Clone, Serialize, Deserialize)]
struct Buffer {
    bytes: Vec<u8>,
    max_byte_length: Option<u32>,
}

#[derive(Clone)]
enum Transferred {
    Buffer(Buffer),
    Port(PipeEnd),
    Stream(crate::streams::ShippedStream),
}

/// A value that has been copied out of its realm.
#[derive(Clone, Serialize, Deserialize)]
pub struct Serialized<T = PortableString> {
    items: Vec<Item<T>>,
    /// The keys that plain objects share.
    shapes: Vec<Vec<T>>,
    /// What goes to another tab is a broadcast, which transfers nothing.
    #[serde(skip)]
    transferred: Vec<Transferred>,
    /// When it was posted, if it is a message.
    pub posted: Mark,
}

pub struct Deserialized {
    pub value: Value,
    pub ports: Vec<Obj<MessagePort>>,
}

fn data_clone_error(message: impl AsRef<str>) -> Thrown {
    Thrown::dom("DataCloneError", message)
}

/// The second argument of `postMessage`: a list, or options that have one.
pub fn transfer_list(argument: Option<Value>) -> Result<Vec<Object>> {
    let argument = argument.unwrap_or_default();
    if argument.is_iterable()? {
        argument.to()
    } else {
        Dictionary::new(&argument)?.get_or_default("transfer")
    }
}

pub(super) fn define(members: &mut Members) {
    members.method("structuredClone", |this: This<GlobalScope>, value: Value, options: Dictionary| {
        let transfer: Vec<Object> = options.get_or_default("transfer")?;
        let serialized = Serialized::<JsString>::new(&value, &transfer)?;
        let _entered = this.realm.enter();
        Ok(serialized.deserialize()?.value)
    });
}
