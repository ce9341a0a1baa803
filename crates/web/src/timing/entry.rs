//! Entries of every type. <https://w3c.github.io/performance-timeline/#the-performanceentry-interface>

use std::time::Duration;

use engine::{
    Interface, IntoJs, Key, Members, Native, Obj, Opt, Result, This, Thrown, Value, enumeration, interface,
    native,
};

use crate::agent::spend;

enumeration!(
    pub enum EntryType {
        LongTask = "longtask",
        Mark = "mark",
        Measure = "measure",
        TaskAttribution = "taskattribution",
    }
);

pub(super) struct Entry {
    pub kind: EntryType,
    pub name: String,
    pub start: f64,
    pub duration: f64,
    /// The attributes of its own interface.
    pub fields: Vec<(&'static str, Value)>,
}

native!(Entry: PERFORMANCE_ENTRY, trace { fields });

impl Entry {
    pub fn create(self, interface: &'static Interface) -> Result<Obj<Self>> {
        spend(Duration::from_micros(3));
        Obj::with_interface(self, interface)
    }

    fn to_json(&self) -> Result<Value> {
        let object = Value::from_entries([
            ("name", self.name.as_str().into_js()),
            ("entryType", self.kind.into_js()),
            ("startTime", self.start.into_js()),
            ("duration", self.duration.into_js()),
        ])?;
        // Chromium leaves out `detail`.
        let mut fields = self.fields.iter().filter(|(name, _)| *name != "detail");
        fields
            .try_for_each(|(name, value)| object.define(&Key::literal(name), value.clone()))
            .map(|()| object)
    }
}

pub(super) fn define_fields(members: &mut Members, names: &[&'static str]) {
    for &name in names {
        members.getter(name, move |this: This<Entry>| {
            let field = this.fields.iter().find(|(other, _)| *other == name);
            field.map(|(_, value)| value.clone()).ok_or_else(|| Thrown::type_error("Illegal invocation"))
        });
    }
}

interface!(pub PERFORMANCE_ENTRY: "PerformanceEntry", |members| {
    members.getter("name", |this: This<Entry>| this.name.clone());
    members.getter("entryType", |this: This<Entry>| this.kind);
    members.getter("startTime", |this: This<Entry>| this.start);
    members.getter("duration", |this: This<Entry>| this.duration);
    members.method("toJSON", |this: This<Entry>| this.to_json());
});

/// `getEntries` and its two relatives. <https://w3c.github.io/performance-timeline/#filter-buffer-by-name-and-type>
pub(super) fn define_queries<T: Native>(members: &mut Members, entries: fn(&T) -> Vec<Obj<Entry>>) {
    let query = move |this: This<T>, name: Option<String>, kind: Option<String>| {
        let mut entries = entries(&this);
        spend(Duration::from_nanos(20 * entries.len() as u64));
        entries.retain(|entry| name.as_ref().is_none_or(|name| entry.name == *name));
        entries.retain(|entry| kind.as_ref().is_none_or(|kind| entry.kind.as_str() == kind));
        entries.sort_by(|a, b| a.start.total_cmp(&b.start));
        entries
    };
    members.method("getEntries", move |this| query(this, None, None));
    members.method("getEntriesByType", move |this, kind: String| query(this, None, Some(kind)));
    members.method("getEntriesByName", move |this, name: String, Opt(kind)| query(this, Some(name), kind));
}
