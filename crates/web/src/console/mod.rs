//! <https://console.spec.whatwg.org/>

mod formatter;
mod inspect;
mod table;

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use engine::{IntoJs, Key, Members, Opt, Recipe, Rest, Result, Site, Thrown, Value, WellKnown};
use event_loop::Time;
use formatter::format;
pub use inspect::{summarize, to_display_string};
use protocol::{ConsoleLine, Diagnostic, DiagnosticKind, Level, Report};
use rustc_hash::FxHashMap;

use crate::{
    agent::{agent, spend},
    html::scripting::{explain_logged_errors, place_of, point_at},
    recorder,
};

const TIME_PER_LINE: Duration = Duration::from_micros(1);
/// Deeper groups are indented no further.
const DEEPEST_GROUP: usize = 32;

#[derive(Default)]
struct Console {
    group_depth: Cell<usize>,
    counts: RefCell<FxHashMap<String, u64>>,
    timers: RefCell<FxHashMap<String, Time>>,
}

/// <https://console.spec.whatwg.org/#printer>
fn print(level: Level, mut text: String) {
    // In Chromium a window that is gone has no console.
    if crate::html::GlobalScope::current().is_discarded.get() {
        return;
    }
    spend(TIME_PER_LINE + Duration::from_nanos(text.len() as u64));
    let agent = agent();
    let depth = agent.state::<Console>().group_depth.get().min(DEEPEST_GROUP);
    if depth > 0 {
        let indent = "  ".repeat(depth);
        text = indent.clone() + &text.replace('\n', &format!("\n{indent}"));
    }
    if agent.tab.has_company() {
        agent.thread.wait_for_other_tabs(protocol::tabs::TRIP);
    }
    // Of a test file's console only the start is kept.
    if let Some(now) = agent.sync().filter(|_| crate::testing::is_on() || agent.admit_output(text.len())) {
        agent.tab.embedder.report(Report::Console(ConsoleLine {
            level,
            text,
            time_ms: now.as_millis(),
            mark: recorder::mark_line(),
            tab: None,
        }));
    }
}

fn assert(Opt(condition): Opt<bool>, Rest(data): Rest<Value>) -> Result<()> {
    if condition != Some(true) {
        let message = if data.is_empty() {
            "Assertion failed".into()
        } else {
            format!("Assertion failed: {}", format(&data)?)
        };
        // It fails no test under Vitest.
        if crate::testing::is_on() {
            print(Level::Error, message);
            return Ok(());
        }
        let mut diagnostic = Diagnostic::new(DiagnosticKind::FailedAssertion, message);
        point_at(&mut diagnostic, &Site::here());
        agent().diagnose(diagnostic);
    }
    Ok(())
}

fn trace(Rest(data): Rest<Value>) -> Result<()> {
    let mut text = if data.is_empty() { "console.trace".into() } else { format(&data)? };
    for place in Site::stack().take(10).filter_map(|site| place_of(&site)) {
        text += &format!("\n    at {place}");
    }
    print(Level::Warn, text);
    Ok(())
}

fn group(Rest(data): Rest<Value>) -> Result<()> {
    print(Level::Log, if data.is_empty() { "console.group".into() } else { format(&data)? });
    agent().state::<Console>().group_depth.update(|depth| depth + 1);
    Ok(())
}

fn label_or_default(label: Option<String>) -> String {
    label.unwrap_or_else(|| "default".into())
}

fn count(Opt(label): Opt<String>) {
    let label = label_or_default(label);
    let count = *agent()
        .state::<Console>()
        .counts
        .borrow_mut()
        .entry(label.clone())
        .and_modify(|count| *count += 1)
        .or_insert(1);
    print(Level::Log, format!("{label}: {count}"));
}

fn count_reset(Opt(label): Opt<String>) {
    let label = label_or_default(label);
    if agent().state::<Console>().counts.borrow_mut().remove(&label).is_none() {
        print(Level::Warn, format!("Count for '{label}' does not exist"));
    }
}

fn time(Opt(label): Opt<String>) {
    let (label, console) = (label_or_default(label), agent().state::<Console>());
    if console.timers.borrow().contains_key(&label) {
        return print(Level::Warn, format!("Timer '{label}' already exists"));
    }
    console.timers.borrow_mut().insert(label, agent().now());
}

fn log_time(label: Option<String>, data: &[Value], ends: bool) {
    let (label, console) = (label_or_default(label), agent().state::<Console>());
    let start = if ends {
        console.timers.borrow_mut().remove(&label)
    } else {
        console.timers.borrow().get(&label).copied()
    };
    let Some(start) = start else { return print(Level::Warn, format!("Timer '{label}' does not exist")) };
    let elapsed = format!("{label}: {:.3} ms", (agent().now() - start).as_secs_f64() * 1e3);
    print(Level::Log, data.iter().fold(elapsed, |text, item| text + " " + &inspect::argument(item)));
}

fn create() -> Result<Value> {
    let mut members = Members::on("console", Value::new_object_with_prototype(&Value::new_object()?)?);
    let levels = [
        ("debug", Level::Debug),
        ("dirxml", Level::Log),
        ("error", Level::Error),
        ("info", Level::Info),
        ("log", Level::Log),
        ("warn", Level::Warn),
    ];
    for (name, level) in levels {
        members.method(name, move |Rest(data): Rest<Value>| {
            if data.is_empty() {
                return Ok(());
            }
            print(level, format(&data)?);
            explain_logged_errors(&data);
            Ok::<_, Thrown>(())
        });
    }
    members.method("assert", assert);
    // What was printed stays, as with "Preserve log" in Chromium.
    members.method("clear", || agent().state::<Console>().group_depth.set(0));
    members.method("count", count);
    members.method("countReset", count_reset);
    members.method("dir", |Opt(item): Opt<Value>| {
        print(Level::Log, inspect::argument(&item.unwrap_or_default()))
    });
    members.method("group", group);
    members.method("groupCollapsed", group);
    members.method("groupEnd", || {
        agent().state::<Console>().group_depth.update(|depth| depth.saturating_sub(1))
    });
    members.method("table", |Opt(data): Opt<Value>, Opt(columns): Opt<Vec<Key>>| {
        table::tabulate(&data.unwrap_or_default(), columns).map(|text| print(Level::Log, text))
    });
    members.method("time", time);
    members.method("timeEnd", |Opt(label)| log_time(label, &[], true));
    members.method("timeLog", |Opt(label), Rest(data): Rest<Value>| log_time(label, &data, false));
    members.method("trace", trace);
    members.customize(|console| console.define_hidden(&WellKnown::ToStringTag.into(), "console".into_js()?));
    members.finish()
}

pub fn define(members: &mut Members) {
    members.lazy_global("console", &Recipe::Value(create));
}
