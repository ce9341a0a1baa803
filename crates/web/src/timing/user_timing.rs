//! <https://w3c.github.io/user-timing/>

use std::{cell::RefCell, time::Duration};

use engine::{Dictionary, FromJs, JsString, Members, New, Obj, Opt, Result, This, Thrown, Value, interface};
use rustc_hash::FxHashMap;

use super::{
    Performance,
    entry::{Entry, EntryType, PERFORMANCE_ENTRY, define_fields, define_queries},
    relative_time,
    timeline::{self, Timeline},
};
use crate::{
    agent::{agent, spend},
    html::{GlobalScope, Window, structured_data::Serialized},
};

/// The attributes of `PerformanceTiming`, which no mark of a window may be named after.
const RESERVED: &str = "navigationStart unloadEventStart unloadEventEnd redirectStart redirectEnd fetchStart \
    domainLookupStart domainLookupEnd connectStart connectEnd secureConnectionStart requestStart responseStart \
    responseEnd domLoading domInteractive domContentLoadedEventStart domContentLoadedEventEnd domComplete \
    loadEventStart loadEventEnd";

/// The time of the latest mark of each name.
#[derive(Default)]
struct Marks(RefCell<FxHashMap<String, f64>>);

fn is_reserved(global: &Obj<GlobalScope>, name: &str) -> bool {
    global.downcast::<Window>().is_some() && RESERVED.split(' ').any(|reserved| reserved == name)
}

fn now(global: &GlobalScope) -> f64 {
    relative_time(global, agent().read_clock())
}

fn detail_field(detail: Option<Value>) -> Result<Vec<(&'static str, Value)>> {
    let copy = |detail| Ok(Serialized::<JsString>::new(&detail, &[])?.deserialize()?.value);
    Ok(vec![("detail", detail.map_or(Ok(Value::NULL), copy)?)])
}

fn checked_time(time: f64) -> Result<f64> {
    let valid = Some(time).filter(|time| (0.0..f64::INFINITY).contains(time));
    valid.ok_or_else(|| Thrown::type_error("A time stamp must be finite, and cannot be negative."))
}

/// <https://w3c.github.io/user-timing/#the-performancemark-constructor>
fn new_mark(global: &Obj<GlobalScope>, name: String, options: &Dictionary) -> Result<Entry> {
    let (detail, start) = (options.get("detail")?, options.get("startTime")?);
    if is_reserved(global, &name) {
        return Err(Thrown::dom(
            "SyntaxError",
            format!("'{name}' is part of the PerformanceTiming interface."),
        ));
    }
    let start = start.map_or_else(|| Ok(now(global)), checked_time)?;
    Ok(Entry { kind: EntryType::Mark, name, start, duration: 0.0, fields: detail_field(detail)? })
}

fn mark(this: This<Performance>, name: String, options: Dictionary) -> Result<Obj<Entry>> {
    let entry = new_mark(&this.global, name, &options)?.create(&PERFORMANCE_MARK)?;
    this.global.state::<Marks>().0.borrow_mut().insert(entry.name.clone(), entry.start);
    timeline::add(&this.global, &entry);
    Ok(entry)
}

/// One end of a measure.
enum Point {
    Time(f64),
    Mark(String),
}

impl FromJs for Point {
    fn from_js(value: &Value) -> Result<Self> {
        value.as_number().map_or_else(|| value.to().map(Self::Mark), |time| Ok(Self::Time(time)))
    }
}

impl Point {
    /// <https://w3c.github.io/user-timing/#convert-a-mark-to-a-timestamp>
    fn time(self, global: &Obj<GlobalScope>) -> Result<f64> {
        match self {
            Self::Time(time) => checked_time(time),
            Self::Mark(name) if name == "navigationStart" && is_reserved(global, &name) => Ok(0.0),
            Self::Mark(name) if is_reserved(global, &name) => Err(Thrown::dom(
                "InvalidAccessError",
                format!("'{name}' is empty: loopglass has no navigation timing."),
            )),
            Self::Mark(name) => {
                let time = global.state::<Marks>().0.borrow().get(&name).copied();
                time.ok_or_else(|| Thrown::dom("SyntaxError", format!("The mark '{name}' does not exist.")))
            }
        }
    }
}

/// <https://w3c.github.io/user-timing/#measure-method>
fn measure(
    this: This<Performance>,
    name: String,
    Opt(from): Opt<Option<Value>>,
    Opt(end_mark): Opt<String>,
) -> Result<Obj<Entry>> {
    let (from, global) = (from.flatten(), &this.global);
    let options =
        from.as_ref().filter(|from| from.is_object()).map(Dictionary::new).transpose()?.unwrap_or_default();
    let (detail, duration): (Option<Value>, Option<f64>) = (options.get("detail")?, options.get("duration")?);
    let (end, start): (Option<Point>, Option<Point>) = (options.get("end")?, options.get("start")?);
    let is_valid = match (&start, &end, duration) {
        (None, None, None) => detail.is_none(),
        (None, None, Some(_)) | (Some(_), Some(_), Some(_)) => false,
        _ => end_mark.is_none(),
    };
    if !is_valid {
        return Err(Thrown::type_error(
            "Options need a start or an end, no end mark, and at most two of the three.",
        ));
    }
    let start_mark = from.filter(|from| !from.is_object()).map(|name| name.to()).transpose()?;
    let time = |point: Option<Point>, mark: Option<String>| {
        point.or(mark.map(Point::Mark)).map(|point| point.time(global)).transpose()
    };
    let (start, end) = (time(start, start_mark)?, time(end, end_mark)?);
    let end = end.or_else(|| Some(start? + duration?)).unwrap_or_else(|| now(global));
    let start = start.or_else(|| Some(end - duration?)).unwrap_or(0.0);
    let entry =
        Entry { kind: EntryType::Measure, name, start, duration: end - start, fields: detail_field(detail)? };
    entry.create(&PERFORMANCE_MEASURE).inspect(|entry| timeline::add(global, entry))
}

fn clear(global: &GlobalScope, kind: EntryType, name: Option<&String>) {
    let timeline = global.state::<Timeline>();
    let mut entries = timeline.entries.borrow_mut();
    spend(Duration::from_nanos(100 + entries.len() as u64));
    entries.retain(|entry| entry.kind != kind || name.is_some_and(|name| entry.name != *name));
}

/// Puts the members of `performance`.
pub(super) fn define(members: &mut Members) {
    members.method("mark", mark);
    members.method("measure", measure);
    members.method("clearMarks", |this: This<Performance>, Opt(name): Opt<String>| {
        clear(&this.global, EntryType::Mark, name.as_ref());
        let marks = this.global.state::<Marks>();
        match name {
            Some(name) => drop(marks.0.borrow_mut().remove(&name)),
            None => marks.0.borrow_mut().clear(),
        }
    });
    members.method("clearMeasures", |this: This<Performance>, Opt(name): Opt<String>| {
        clear(&this.global, EntryType::Measure, name.as_ref())
    });
    define_queries(members, |this: &Performance| this.global.state::<Timeline>().entries.borrow().clone());
}

interface!(pub PERFORMANCE_MARK: "PerformanceMark" extends PERFORMANCE_ENTRY, |members| {
    members.constructor(|new: New<Entry>, name: String, options: Dictionary| {
        new.create(new_mark(&GlobalScope::current(), name, &options)?)
    });
    define_fields(members, &["detail"]);
});

interface!(pub PERFORMANCE_MEASURE: "PerformanceMeasure" extends PERFORMANCE_ENTRY, |members| define_fields(members, &["detail"]));
