//! `localStorage` and `sessionStorage`. <https://html.spec.whatwg.org/#webstorage>

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use driver::ThreadId;
use engine::{
    Interface, IntoJs, JsString, Key, Members, Obj, PortableString, Properties, Property, Result, This,
    Thrown, Trap, Value, interface, native,
};
use event_loop::TaskSource;
use indexmap::IndexMap;
use protocol::{labels, tabs::Audience};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::stamps::{Stamp, Stamps};
use crate::{
    agent::{Hearing, IN_BROWSERS_ORDER, Label, News, Task, agent, post, spend},
    dom::events::{EVENT, Event, event_kind},
    html::GlobalScope,
    recorder,
};

pub const EXPOSED: &[&Interface] = &[&STORAGE, &STORAGE_EVENT.interface];

/// Chromium's, in UTF-16 code units of keys and values together.
const QUOTA: usize = 5 << 20;
const ACCESS_TIME: Duration = Duration::from_nanos(300);
/// Even the tab's own frames hear of a change to `localStorage` from Chromium's browser process.
const ECHO_LATENCY: Duration = Duration::from_millis(1);
const LOCAL: &str = "localStorage";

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
    /// Only if other tabs share it.
    writes: RefCell<Stamps<Key>>,
}

fn size_of(key: &Key, value: &JsString) -> Result<usize> {
    Ok(JsString::coerce(&key.to_value()?)?.to_utf16().len() + value.to_utf16().len())
}

impl Bottle {
    fn of(origin: &url::Origin, name: &'static str) -> Rc<Self> {
        agent().state::<Bottles>().0.borrow_mut().entry((origin.clone(), name)).or_default().clone()
    }

    fn insert(&self, key: Key, value: JsString, size: usize) {
        let old = self.items.borrow_mut().insert(key, (value, size));
        self.used.update(|used| used + size - old.map_or(0, |(_, size)| size));
    }

    fn remove(&self, key: &Key) -> Option<JsString> {
        let (old, size) = self.items.borrow_mut().swap_remove(key)?;
        self.used.update(|used| used - size);
        Some(old)
    }
}

/// What a `storage` event tells. Without a key, the storage was cleared.
#[derive(Clone, Serialize, Deserialize)]
struct Edit<T> {
    key: Option<T>,
    old: Option<T>,
    new: Option<T>,
    url: String,
}

impl<T> Edit<T> {
    fn convert<U>(&self, convert: impl Fn(&T) -> Result<U>) -> Result<Edit<U>> {
        let [key, old, new] =
            [&self.key, &self.old, &self.new].map(|text| text.as_ref().map(&convert).transpose());
        Ok(Edit { key: key?, old: old?, new: new?, url: self.url.clone() })
    }
}

/// The channel that keeps those events in order.
struct Echoes(u64);

impl Default for Echoes {
    fn default() -> Self {
        Self(agent().tab.new_id())
    }
}

impl Edit<JsString> {
    /// <https://html.spec.whatwg.org/#concept-storage-broadcast>
    fn announce(&self, origin: &url::Origin, name: &'static str, editor: Option<&Obj<GlobalScope>>) {
        recorder::touch((name, self.key.as_ref().map(JsString::text)));
        for global in
            agent().globals().iter().filter(|other| Some(*other) != editor && other.origin == *origin)
        {
            let Self { key, old, new, url } = self.clone();
            let notify = move || {
                let global = GlobalScope::current();
                let event = Event::trusted(&STORAGE_EVENT, "storage").with("key", key)?.with("url", url)?;
                let event = event.with("oldValue", old)?.with("newValue", new)?;
                event.with("storageArea", Storage::of(&global, name))?.fire_at(&global.upcast()).map(drop)
            };
            let task = Task::new(global, "storage event", notify);
            if name == LOCAL && editor.is_some() {
                task.arrive_after(ECHO_LATENCY, agent().state::<Echoes>().0, TaskSource::DomManipulation);
            } else {
                task.queue(TaskSource::DomManipulation);
            }
        }
    }
}

/// An edit of `localStorage` on its way to other tabs. As in Chromium, each reads a copy of its own, which is
/// brought up to date between its tasks.
#[derive(Serialize, Deserialize)]
pub struct Change {
    origin: String,
    edit: Edit<PortableString>,
    /// For people.
    key: String,
    stamp: Stamp,
}

impl Change {
    pub fn hear(self, hearing: &mut Hearing) {
        let (label, way) =
            (Label::detailed(labels::STORAGE_CHANGE, &self.key), TaskSource::Port(IN_BROWSERS_ORDER));
        hearing.mail(ThreadId(0), label, (IN_BROWSERS_ORDER, way), hearing.notice.mark, move || self.apply());
    }

    fn apply(self) -> Result<()> {
        let Ok(origin) = url::Url::parse(&self.origin).map(|url| url.origin()) else { return Ok(()) };
        let (bottle, edit) = (Bottle::of(&origin, LOCAL), self.edit.convert(PortableString::to_js_string)?);
        let mut writes = bottle.writes.borrow_mut();
        match (edit.key.as_ref().map(|key| Key::coerce(key.as_value())).transpose()?, &edit.new) {
            (Some(key), _) if !writes.write(key.clone(), self.stamp) => {}
            (Some(key), Some(value)) => bottle.insert(key.clone(), value.clone(), size_of(&key, value)?),
            (Some(key), None) => drop(bottle.remove(&key)),
            (None, _) => {
                let keys: Vec<_> = bottle.items.borrow().keys().cloned().collect();
                keys.iter()
                    .filter(|key| writes.is_outdated_by(key, self.stamp))
                    .for_each(|key| drop(bottle.remove(key)));
                writes.clear(self.stamp);
            }
        }
        edit.announce(&origin, LOCAL, None);
        Ok(())
    }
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
        Bottle::of(&self.global.origin, self.name)
    }

    fn item(&self, key: &Key) -> Option<JsString> {
        self.bottle().items.borrow().get(key).map(|(value, _)| value.clone())
    }

    fn set_item(&self, key: Key, value: JsString) -> Result<()> {
        let (bottle, size) = (self.bottle(), size_of(&key, &value)?);
        spend(Duration::from_nanos(1000 + size as u64));
        let (old, old_size) = bottle.items.borrow().get(&key).cloned().unzip();
        if bottle.used.get() - old_size.unwrap_or(0) + size > QUOTA {
            let name = key.to_text().unwrap_or_default();
            let message = format!(
                "Failed to execute 'setItem' on 'Storage': Setting the value of '{name}' exceeded the quota."
            );
            return Err(Thrown::dom("QuotaExceededError", message));
        }
        if old.as_ref().is_none_or(|old| old.as_value() != value.as_value()) {
            bottle.insert(key.clone(), value.clone(), size);
            self.broadcast(Some(&key), old, Some(value))?;
        }
        Ok(())
    }

    fn remove_item(&self, key: Key) -> Result<()> {
        self.bottle().remove(&key).map_or(Ok(()), |old| self.broadcast(Some(&key), Some(old), None))
    }

    fn clear(&self) -> Result<()> {
        let bottle = self.bottle();
        bottle.used.set(0);
        if bottle.items.take().is_empty() { Ok(()) } else { self.broadcast(None, None, None) }
    }

    fn broadcast(&self, key: Option<&Key>, old: Option<JsString>, new: Option<JsString>) -> Result<()> {
        let (origin, url) = (&self.global.origin, self.global.url.borrow().to_string());
        let edit =
            Edit { key: key.map(|key| JsString::coerce(&key.to_value()?)).transpose()?, old, new, url };
        edit.announce(origin, self.name, Some(&self.global));
        if self.name != LOCAL || !agent().tab.has_company() {
            return Ok(());
        }
        let bottle = Bottle::of(origin, LOCAL);
        let stamp = bottle.writes.borrow().next();
        match key {
            Some(key) => _ = bottle.writes.borrow_mut().write(key.clone(), stamp),
            None => bottle.writes.borrow_mut().clear(stamp),
        }
        let (key, edit) =
            (key.and_then(Key::to_text).unwrap_or_default(), edit.convert(|text| Ok(text.to_portable()))?);
        post(
            Audience::RestOfSite,
            News::Storage(Change { origin: origin.ascii_serialization(), edit, key, stamp }),
        );
        Ok(())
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
            self.remove_item(key.clone())?;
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
    for name in [LOCAL, "sessionStorage"] {
        members.getter(name, move |this: This<GlobalScope>| Storage::of(&this, name));
    }
}
