//! `FileReader`, and the blocking one that workers have. <https://w3c.github.io/FileAPI/#APIASynch>

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use data_url::mime::Mime;
use encoding_rs::{Encoding, UTF_8};
use engine::{IntoJs, Members, Native, New, Obj, Opt, Result, This, Thrown, Value, interface, native};
use event_loop::{TaskId, TaskSource};

use super::{Blob, READ_LATENCY};
use crate::{
    agent::{self, Task, agent, spend_on_bytes},
    dom::events::{self, EVENT_TARGET, EventTarget},
    html::GlobalScope,
    xhr::{PROGRESS_HANDLERS, fire_progress},
};

/// From `loadstart` to the bytes: long enough for a task that its listener queues.
const DATA_LATENCY: Duration = Duration::from_micros(200);

/// Makes a result of a blob, given the label of an encoding. <https://w3c.github.io/FileAPI/#blob-package-data>
type Package = fn(&Blob, Option<&str>) -> Result<Value>;

const METHODS: [(&str, Package); 4] = [
    ("readAsArrayBuffer", |blob, _| Value::new_array_buffer(&blob.bytes, None)),
    ("readAsBinaryString", |blob, _| String::from_iter(blob.bytes.iter().copied().map(char::from)).into_js()),
    ("readAsDataURL", |Blob { bytes, media_type }, _| {
        let media_type = if media_type.is_empty() { "application/octet-stream" } else { media_type };
        format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes)).into_js()
    }),
    ("readAsText", |blob, label| {
        let mime = blob.media_type.parse::<Mime>().ok();
        let mut labels =
            label.into_iter().chain(mime.as_ref().and_then(|mime| mime.get_parameter("charset")));
        let encoding = labels.find_map(|label| Encoding::for_label(label.as_bytes()));
        encoding.unwrap_or(UTF_8).decode(&blob.bytes).0.into_js()
    }),
];

/// One call of a `readAs` method.
struct Reading {
    name: &'static str,
    package: Package,
    blob: Blob,
    label: Option<String>,
}

impl Reading {
    fn result(&self) -> Result<Value> {
        spend_on_bytes(self.blob.bytes.len());
        (self.package)(&self.blob, self.label.as_deref())
    }
}

fn define_methods<T: Native>(members: &mut Members, read: fn(&Obj<T>, Reading) -> Result<Value>) {
    for (name, package) in METHODS {
        members.method(name, move |this: This<T>, blob: Obj<Blob>, Opt(label)| {
            read(&this, Reading { name, package, blob: Blob::clone(&blob), label })
        });
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Empty,
    Loading,
    Done,
}

#[derive(Default)]
struct FileReader {
    target: EventTarget,
    state: Cell<State>,
    result: RefCell<Option<Value>>,
    error: RefCell<Option<Value>>,
    /// Those of the read that is under way.
    tasks: Cell<Option<[TaskId; 2]>>,
}

native!(FileReader: FILE_READER, base target, trace { result, error });

/// <https://w3c.github.io/FileAPI/#readOperation>
fn read(this: &Obj<FileReader>, reading: Reading) -> Result<Value> {
    if this.state.replace(State::Loading) == State::Loading {
        return Err(Thrown::dom("InvalidStateError", "The object is already busy reading Blobs."));
    }
    this.result.take();
    this.error.take();
    let (global, channel, size) = (GlobalScope::current(), agent().tab.new_id(), reading.blob.bytes.len());
    let (target, reader) = (this.upcast(), this.clone());
    let start = Task::new(&global, reading.name, move || fire_progress(&target, "loadstart", 0, size));
    let end = Task::new(&global, reading.name, move || finish(&reader, &reading));
    this.tasks.set(Some([
        start.arrive_after(READ_LATENCY, channel, TaskSource::FileReading),
        end.arrive_after(READ_LATENCY + DATA_LATENCY, channel, TaskSource::FileReading),
    ]));
    Ok(Value::UNDEFINED)
}

fn finish(this: &Obj<FileReader>, reading: &Reading) -> Result<()> {
    let size = reading.blob.bytes.len();
    // In Chromium it is too late to abort from the last `progress`.
    this.tasks.take();
    if size > 0 {
        fire_progress(&this.upcast(), "progress", size, size)?;
    }
    this.result.replace(Some(reading.result()?));
    end(this, "load", size)
}

fn end(this: &Obj<FileReader>, event_type: &'static str, size: usize) -> Result<()> {
    this.tasks.take().into_iter().flatten().for_each(agent::cancel);
    this.state.set(State::Done);
    fire_progress(&this.upcast(), event_type, size, size)?;
    // A listener may have started another read.
    if this.state.get() == State::Loading {
        Ok(())
    } else {
        fire_progress(&this.upcast(), "loadend", size, size)
    }
}

fn abort(this: This<FileReader>) -> Result<()> {
    // The standard would also clear the result of a finished read.
    if this.tasks.get().is_none() {
        return Ok(());
    }
    this.error.replace(Some(Thrown::dom("AbortError", "An ongoing operation was aborted.").0));
    end(&this, "abort", 0)
}

interface!(pub FILE_READER: "FileReader" extends EVENT_TARGET, |members| {
    members.constructor(|new: New<FileReader>| new.create(FileReader::default()));
    for (name, state) in [("EMPTY", State::Empty), ("LOADING", State::Loading), ("DONE", State::Done)] {
        members.constant(name, state as i32);
    }
    define_methods(members, read);
    members.method("abort", abort);
    members.getter("readyState", |this: This<FileReader>| this.state.get() as i32);
    members.getter("result", |this: This<FileReader>| this.result.borrow().clone());
    members.getter("error", |this: This<FileReader>| this.error.borrow().clone());
    events::define_handlers(members, PROGRESS_HANDLERS);
});

struct FileReaderSync {}

native!(FileReaderSync: FILE_READER_SYNC);

interface!(pub FILE_READER_SYNC: "FileReaderSync", |members| {
    members.constructor(|new: New<FileReaderSync>| new.create(FileReaderSync {}));
    define_methods(members, |_: &Obj<FileReaderSync>, reading| {
        agent().thread.block_for(READ_LATENCY);
        reading.result()
    });
});
