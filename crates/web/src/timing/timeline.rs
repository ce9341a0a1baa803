//! A global's entries, and their observers. <https://w3c.github.io/performance-timeline/>

use std::cell::{Cell, RefCell};

use engine::{Dictionary, IntoJs, New, Obj, Result, This, Thrown, Value, interface, native};
use event_loop::TaskSource;

use super::entry::{Entry, EntryType, define_queries};
use crate::{
    agent::Task,
    html::{GlobalScope, Window, scripting::Callback},
};

/// <https://w3c.github.io/timing-entrytypes-registry/#registry>
const MOST_BUFFERED_LONG_TASKS: usize = 200;

#[derive(Default)]
pub(super) struct Timeline {
    /// Marks and measures, in the order of their making.
    pub entries: RefCell<Vec<Obj<Entry>>>,
    /// Only observers see these.
    long_tasks: RefCell<Vec<Obj<Entry>>>,
    dropped_long_tasks: Cell<u32>,
    observers: RefCell<Vec<Obj<Observer>>>,
    /// Those that have entries waiting, in the order in which they got their first.
    waiting: RefCell<Vec<Obj<Observer>>>,
}

/// <https://w3c.github.io/performance-timeline/#queue-a-performanceentry>
pub(super) fn add(global: &GlobalScope, entry: &Obj<Entry>) {
    let timeline = global.state::<Timeline>();
    let observers = timeline.observers.borrow().clone();
    for observer in observers.iter().filter(|observer| observer.types.borrow().contains(&entry.kind)) {
        enqueue(observer, entry);
    }
    let mut long_tasks = timeline.long_tasks.borrow_mut();
    match entry.kind {
        EntryType::LongTask if long_tasks.len() < MOST_BUFFERED_LONG_TASKS => long_tasks.push(entry.clone()),
        EntryType::LongTask => timeline.dropped_long_tasks.update(|dropped| dropped + 1),
        _ => timeline.entries.borrow_mut().push(entry.clone()),
    }
}

fn enqueue(observer: &Obj<Observer>, entry: &Obj<Entry>) {
    observer.records.borrow_mut().push(entry.clone());
    if observer.is_waiting.replace(true) {
        return;
    }
    let timeline = observer.global.state::<Timeline>();
    timeline.waiting.borrow_mut().push(observer.clone());
    if timeline.waiting.borrow().len() == 1 {
        let notify_all = move || timeline.waiting.take().iter().try_for_each(notify);
        Task::new(&observer.global, "PerformanceObserver", notify_all).queue(TaskSource::PerformanceTimeline);
    }
}

/// <https://w3c.github.io/performance-timeline/#queue-the-performanceobserver-task>
fn notify(observer: &Obj<Observer>) -> Result<()> {
    observer.is_waiting.set(false);
    let entries = observer.records.take();
    if entries.is_empty() {
        return Ok(());
    }
    let options = Value::new_object()?;
    if observer.owes_dropped_count.take() {
        let sees_long_tasks = observer.types.borrow().contains(&EntryType::LongTask);
        let dropped = observer.global.state::<Timeline>().dropped_long_tasks.get();
        options.set("droppedEntriesCount", if sees_long_tasks { dropped } else { 0 })?;
    }
    let arguments = [Obj::new(EntryList { entries })?.into_value(), observer.as_value().clone(), options];
    observer.callback.invoke("PerformanceObserver", observer.as_value(), &arguments);
    Ok(())
}

struct Observer {
    global: Obj<GlobalScope>,
    callback: Callback,
    types: RefCell<Vec<EntryType>>,
    /// Whether it names its types as a list. The first `observe` decides that for good.
    takes_lists: Cell<Option<bool>>,
    records: RefCell<Vec<Obj<Entry>>>,
    is_waiting: Cell<bool>,
    owes_dropped_count: Cell<bool>,
}

native!(Observer: PERFORMANCE_OBSERVER, trace { global, callback, records });

fn supported_types(global: &Obj<GlobalScope>) -> &'static [EntryType] {
    let all = &[EntryType::LongTask, EntryType::Mark, EntryType::Measure];
    if global.downcast::<Window>().is_some() { all } else { &all[1..] }
}

/// <https://w3c.github.io/performance-timeline/#observe-method>
fn observe(This(this): This<Observer>, options: Dictionary) -> Result<()> {
    let is_buffered: bool = options.get_or_default("buffered")?;
    let (names, is_list) = match (options.get::<Vec<String>>("entryTypes")?, options.get::<String>("type")?) {
        (Some(names), None) => (names, true),
        (None, Some(name)) => (vec![name], false),
        _ => {
            return Err(Thrown::type_error(
                "An observe() call must include either entryTypes or type arguments.",
            ));
        }
    };
    if this.takes_lists.get().is_some_and(|takes_lists| takes_lists != is_list) {
        return Err(Thrown::dom(
            "InvalidModificationError",
            "An observer cannot use both entryTypes and type.",
        ));
    }
    this.takes_lists.set(Some(is_list));
    let is_named = |kind: &EntryType| names.iter().any(|name| name == kind.as_str());
    let types = Vec::from_iter(supported_types(&this.global).iter().copied().filter(is_named));
    if types.is_empty() {
        return Ok(());
    }
    let timeline = this.global.state::<Timeline>();
    if this.types.borrow().is_empty() {
        timeline.observers.borrow_mut().push(this.clone());
    }
    this.types.borrow_mut().retain(|kind| !is_list && !types.contains(kind));
    this.types.borrow_mut().extend(&types);
    this.owes_dropped_count.set(true);
    if is_buffered && !is_list {
        let (entries, long_tasks) = (timeline.entries.borrow(), timeline.long_tasks.borrow());
        let earlier = entries.iter().chain(long_tasks.iter()).filter(|entry| types.contains(&entry.kind));
        earlier.for_each(|entry| enqueue(&this, entry));
    }
    Ok(())
}

interface!(pub PERFORMANCE_OBSERVER: "PerformanceObserver", |members| {
    members.constructor(|new: New<Observer>, callback: Callback| {
        let (types, takes_lists, records, is_waiting, owes_dropped_count) = Default::default();
        let global = GlobalScope::current();
        new.create(Observer { global, callback, types, takes_lists, records, is_waiting, owes_dropped_count })
    });
    members.method("observe", observe);
    members.method("disconnect", |This(this): This<Observer>| {
        this.global.state::<Timeline>().observers.borrow_mut().retain(|other| *other != this);
        this.types.take();
        this.records.take();
    });
    members.method("takeRecords", |this: This<Observer>| this.records.take());
    let supported = supported_types(&GlobalScope::current()).to_vec().into_js();
    members.static_value("supportedEntryTypes", supported.and_then(Value::freeze));
});

struct EntryList {
    entries: Vec<Obj<Entry>>,
}

native!(EntryList: ENTRY_LIST, trace { entries });

interface!(pub ENTRY_LIST: "PerformanceObserverEntryList", |members| {
    define_queries(members, |this: &EntryList| this.entries.clone());
});
