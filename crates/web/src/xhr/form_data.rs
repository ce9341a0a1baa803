//! <https://xhr.spec.whatwg.org/#interface-formdata>

use std::{cell::RefCell, time::Duration};

use engine::{IntoJs, New, Obj, Opt, Result, This, Thrown, Trace, Tracer, Value, interface, native};

use crate::{
    agent::{spend, spend_on_bytes},
    file_api::{Blob, File},
    html::forms::entries_of_form,
    url::set_first,
    webidl::{PairIterable, define_pair_iterable},
};

/// <https://xhr.spec.whatwg.org/#formdataentryvalue>
#[derive(Clone)]
pub enum EntryValue {
    Text(String),
    File(Obj<File>),
}

impl Trace for EntryValue {
    fn trace(&self, tracer: &Tracer) {
        if let Self::File(file) = self {
            file.trace(tracer);
        }
    }
}

impl IntoJs for EntryValue {
    fn into_js(self) -> Result<Value> {
        match self {
            Self::Text(text) => text.into_js(),
            Self::File(file) => file.into_js(),
        }
    }
}

impl EntryValue {
    /// <https://html.spec.whatwg.org/#create-an-entry>
    fn new(value: &Value, filename: Option<String>) -> Result<Self> {
        let file = match (value.downcast::<File>(), value.downcast_ref::<Blob>(), filename) {
            (Some(file), _, None) => return Ok(Self::File(file)),
            (Some(file), _, Some(name)) => File { name, ..File::clone(&file) },
            (_, Some(blob), name) => File::new(blob.clone(), name.unwrap_or_else(|| "blob".into())),
            (_, None, Some(_)) => return Err(Thrown::type_error("parameter 2 is not of type 'Blob'.")),
            (_, None, None) => {
                return value.to_text().inspect(|text| spend_on_bytes(text.len())).map(Self::Text);
            }
        };
        Obj::new(file).map(Self::File)
    }
}

pub type EntryList = Vec<(String, EntryValue)>;

#[derive(Default)]
pub struct FormData {
    pub entries: RefCell<EntryList>,
}

native!(FormData: FORM_DATA, trace { entries });

impl FormData {
    fn scan<R>(&self, scan: impl FnOnce(&mut EntryList) -> R) -> R {
        let mut entries = self.entries.borrow_mut();
        spend(Duration::from_nanos(5 * entries.len() as u64));
        scan(&mut entries)
    }
}

impl PairIterable for FormData {
    const ITERATOR_NAME: &'static str = "FormData Iterator";

    fn pair(&self, index: usize) -> Result<Option<(Value, Value)>> {
        let entry = self.entries.borrow().get(index).cloned();
        entry.map(|(name, value)| Ok((name.into_js()?, value.into_js()?))).transpose()
    }
}

interface!(pub FORM_DATA: "FormData", |members| {
    type Form = This<FormData>;
    members.constructor(|new: New<FormData>, Opt(form): Opt<Value>, Opt(submitter): Opt<Option<Value>>| {
        let entries = form.map(|form| entries_of_form(&form, submitter.flatten())).transpose()?;
        new.create(FormData { entries: entries.unwrap_or_default().into() })
    });
    members.method("append", |this: Form, name: String, value: Value, Opt(filename)| {
        EntryValue::new(&value, filename).map(|value| this.entries.borrow_mut().push((name, value)))
    });
    members.method("delete", |this: Form, name: String| this.scan(|entries| entries.retain(|entry| entry.0 != name)));
    members.method("get", |this: Form, name: String| {
        this.scan(|entries| entries.iter().find(|entry| entry.0 == name).map(|entry| entry.1.clone()))
    });
    members.method("getAll", |this: Form, name: String| {
        this.scan(|entries| Vec::from_iter(entries.iter().filter(|entry| entry.0 == name).map(|entry| entry.1.clone())))
    });
    members.method("has", |this: Form, name: String| this.scan(|entries| entries.iter().any(|entry| entry.0 == name)));
    members.method("set", |this: Form, name: String, value: Value, Opt(filename)| {
        EntryValue::new(&value, filename).map(|value| this.scan(|entries| set_first(entries, name, value)))
    });
    define_pair_iterable::<FormData>(members);
});
