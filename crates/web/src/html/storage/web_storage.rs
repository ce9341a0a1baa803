//! `localStorage` and `sessionStorage`. <https://html.spec.whatwg.org/#webstorage>

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use engine::{
    Interface, IntoJs, JsString, Key, Members, Obj, Properties, Property, Result, This, Thrown, Trap, Value,
    interface, native,
};
use event_loop::TaskSource;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    agent::{Task, agent, spend},
    dom::events::{EVENT, Event, event_kind},
    html::GlobalScope,
    recorder,
};

pub const EXPOSED: &[&Interface] = &[&STORAGE, &STORAGE_EVENT.interface];

/// Chromium's, in UTF-16 code units of keys and values together.
const QUOTA: usize = 5 << 20;
const ACCESS_TIME: Duration = Duration::from_nanos(300);

event_kind!(pub STORAGE_EVENT: "StorageEvent" extends EVENT {
    key: Option<JsString>,
    newValue: Option<JsString>,
    oldValue: Option<JsString>,
    storageArea: Option<Obj<Storage>>,
    url: String,
}, |members| {
    STORAGE_EVENT.define_legacy_init(members, "initStorageEvent", &["key", "oldValue", "newValue", "url", "storageArea"]);
});

/// <https://storage.spec.whatwg.org/#storage-bottle>
#[derive(Default)]
struct Bottle {
    /// Each value with the quota that it and its key use.
    items: RefCell<IndexMap<Key, (JsString, usize), FxBuildHasher>>,
    used: Cell<usize>,
}

/// By origin and by the name of the window's attribute.
#[derive(Default)]
struct Bottles(RefCell<FxHashMap<(url::Origin, &'static str), Rc<Bottle>>>);

pub struct Storage {
    global: Obj<GlobalScope>,
    name: &'static str,
}

native!(Storage: STORAGE, trace { global }, properties);

impl Storage {
    fn of(global: &Obj<GlobalScope>, name: &'static str) -> Result<Value> {
        if !global.origin.is_tuple() {
            let message = format!(
                "Failed to read the '{name}' property from 'Window': Access is denied for this document."
            );
            return Err(Thrown::dom("SecurityError", message));
        }
        global.same_object(name, || Obj::new(Self { global: global.clone(), name }))
    }

    fn bottle(&self) -> Rc<Bottle> {
        spend(ACCESS_TIME);
        let bottles = agent().state::<Bottles>();
        bottles.0.borrow_mut().entry((self.global.origin.clone(), self.name)).or_default().clone()
    }

    fn item(&self, key: &Key) -> Option<JsString> {
        self.bottle().items.borrow().get(key).map(|(value, _)| value.clone())
    }

    fn set_item(&self, key: Key, value: JsString) -> Result<()> {
        let (bottle, name) = (self.bottle(), JsString::coerce(&key.to_value()?)?);
        let size = name.to_utf16().len() + value.to_utf16().len();
        spend(Duration::from_nanos(1000 + size as u64));
        let (old, old_size) = bottle.items.borrow().get(&key).cloned().unzip();
        let used = bottle.used.get() - old_size.unwrap_or(0) + size;
        if used > QUOTA {
            let message = format!(
                "Failed to execute 'setItem' on 'Storage': Setting the value of '{name}' exceeded the quota."
            );
            return Err(Thrown::dom("QuotaExceededError", message));
        }
        if old.as_ref().is_none_or(|old| old.as_value() != value.as_value()) {
            bottle.used.set(used);
            bottle.items.borrow_mut().insert(key.clone(), (value.clone(), size));
            self.broadcast(Some(key), old, Some(value));
        }
        Ok(())
    }

    fn remove_item(&self, key: Key) {
        let bottle = self.bottle();
        let Some((old, size)) = bottle.items.borrow_mut().swap_remove(&key) else { return };
        bottle.used.update(|used| used - size);
        self.broadcast(Some(key), Some(old), None);
    }

    fn clear(&self) {
        let bottle = self.bottle();
        bottle.used.set(0);
        if !bottle.items.take().is_empty() {
            self.broadcast(None, None, None);
        }
    }

    /// <https://html.spec.whatwg.org/#concept-storage-broadcast>
    fn broadcast(&self, key: Option<Key>, old: Option<JsString>, new: Option<JsString>) {
        recorder::touch((self.name, key.as_ref().and_then(Key::to_text)));
        let others = agent().globals().into_iter();
        for global in others.filter(|other| *other != self.global && other.origin == self.global.origin) {
            let (key, old, new) = (key.clone(), old.clone(), new.clone());
            let (name, url) = (self.name, self.global.url.borrow().to_string());
            let notify = move || {
                let global = GlobalScope::current();
                let event = Event::trusted(&STORAGE_EVENT, "storage").with("key", key)?.with("url", url)?;
                let event = event.with("oldValue", old)?.with("newValue", new)?;
                event.with("storageArea", Self::of(&global, name))?.fire_at(&global.upcast()).map(drop)
            };
            Task::new(&global, "storage event", notify).queue(TaskSource::DomManipulation);
        }
    }
}

/// An item is a property unless a member such as `getItem` has its name.
fn is_visible(this: &Value, key: &Key) -> Result<bool> {
    let prototype = this.prototype()?;
    Ok(!prototype.is_object() || !prototype.has(key)?)
}

impl Properties for Storage {
    fn get(&self, this: &Value, key: &Key) -> Result<Option<Property>> {
        let Some(value) = self.item(key) else { return Ok(None) };
        Ok(is_visible(this, key)?.then(|| Property {
            value: value.into_value(),
            writable: true,
            enumerable: true,
        }))
    }

    fn keys(&self, _: &Value) -> Result<Vec<Key>> {
        Ok(self.bottle().items.borrow().keys().cloned().collect())
    }

    fn set(&self, _: &Value, key: &Key, value: &Value) -> Result<Trap> {
        if key.to_value()?.is_symbol() {
            return Ok(Trap::Ordinary);
        }
        self.set_item(key.clone(), value.to()?).map(|()| Trap::Done)
    }

    fn delete(&self, this: &Value, key: &Key) -> Result<Trap> {
        if is_visible(this, key)? {
            self.remove_item(key.clone());
        }
        Ok(Trap::Ordinary)
    }
}

interface!(STORAGE: "Storage", |members| {
    members.getter("length", |this: This<Storage>| this.bottle().items.borrow().len());
    members.method("key", |this: This<Storage>, index: u32| {
        this.bottle().items.borrow().get_index(index as usize).map(|(key, _)| key.clone()).into_js()
    });
    members.method("getItem", |this: This<Storage>, key: Key| this.item(&key));
    members.method("setItem", |this: This<Storage>, key: Key, value: JsString| this.set_item(key, value));
    members.method("removeItem", |this: This<Storage>, key: Key| this.remove_item(key));
    members.method("clear", |this: This<Storage>| this.clear());
});

pub fn define(members: &mut Members) {
    for name in ["localStorage", "sessionStorage"] {
        members.getter(name, move |this: This<GlobalScope>| Storage::of(&this, name));
    }
}
