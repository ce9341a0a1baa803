//! `loopglass:host`: what our built-in modules ask of the renderer. Their `host.d.ts` describes each member.

use std::time::Duration;

use engine::{Deferred, IntoJs, Members, Result, Site, Thrown, Value};
use event_loop::TaskSource;
use protocol::{
    labels,
    modules::{Found, Query, Syntax},
};
use url::Url;

use super::{applies_to, common_js, compile::compile_mockable, find, look_up, not_found, read_existing};
use crate::{
    agent::{Label, Origin, Task, agent},
    html::{
        GlobalScope,
        scripting::{Callback, ModuleType, module_graph},
    },
};

fn parse(url: &str) -> Result<Url> {
    Url::parse(url).map_err(|error| Thrown::type_error(error.to_string()))
}

fn resolve(specifier: String, referrer: String) -> Result<String> {
    let referrer = parse(&referrer)?;
    if matches!(specifier.split_once(':'), Some(("http" | "https" | "blob" | "data", _))) {
        return Ok(specifier);
    }
    look_up(&referrer, &specifier, Syntax::Import)?
        .map(String::from)
        .ok_or_else(|| not_found(&referrer, &specifier))
}

fn describe(url: String) -> Result<Value> {
    let Some(url) = Some(parse(&url)?).filter(applies_to) else { return Ok(Value::UNDEFINED) };
    let file = read_existing(&url).map_err(|failure| failure.error())?;
    Value::from_entries([
        ("isPackage", file.is_package.into_js()),
        ("path", common_js::path_of(&url, &file).into_js()),
    ])
}

fn instantiate(url: String) -> Result<Option<Value>> {
    let url = parse(&url)?;
    let file = read_existing(&url).map_err(|failure| failure.error())?;
    let call = |function| common_js::call(&function, &url, common_js::path_of(&url, &file), |_| {});
    compile_mockable(&url, &file)?.map(call).transpose()
}

fn import(url: String) -> Result<Value> {
    let (promise, result) = Deferred::promise()?;
    module_graph::import((parse(&url)?, ModuleType::JavaScript), result);
    Ok(promise)
}

fn answer(query: Query) -> Result<Value> {
    match find(query) {
        Found::Bytes(bytes) => Value::new_uint8_array(&bytes),
        Found::Folder(names) | Found::Specifiers(names) => names.into_js(),
        Found::Error(reason) => Err(Thrown::error("Error", reason)),
        _ => Ok(Value::UNDEFINED),
    }
}

/// A module takes no time to come, but may take any.
fn wait_for(url: String) -> Result<Value> {
    let (promise, arrived) = Deferred::promise()?;
    let task = Task::new(&GlobalScope::current(), Label::detailed(labels::MODULE, url), move || {
        arrived.settle(());
        Ok(())
    });
    task.arrive_after(Duration::ZERO, agent().tab.new_id(), TaskSource::Networking);
    Ok(promise)
}

/// The place that is named is that of whoever called our `setImmediate`.
fn set_immediate(callback: Callback) {
    let origin = Origin::at(Site::stack().nth(1).unwrap_or_default());
    let callback = Callback { origin: origin.clone(), ..callback };
    let task = Task::new(&GlobalScope::current(), "setImmediate", move || {
        callback.invoke("setImmediate", &Value::UNDEFINED, &[]);
        Ok(())
    });
    task.asked_for_at(&origin).queue(TaskSource::PostedMessage);
}

pub(super) fn create() -> Result<Value> {
    let mut members = Members::on("ModuleHost", Value::new_object()?);
    members.method("resolve", resolve);
    members.method("describe", describe);
    members.method("instantiate", instantiate);
    members.method("import", import);
    members.method("importNow", |url: String| {
        module_graph::evaluate_at_once((parse(&url)?, ModuleType::JavaScript))
    });
    members.method("waitFor", wait_for);
    members.method("createRequire", |url: String| common_js::create_require(&parse(&url)?));
    members.method("callers", || {
        Site::stack().filter_map(|site| Some(site.locate()?.script)).collect::<Vec<_>>()
    });
    members.method("glob", |referrer: String, patterns: Vec<String>| {
        answer(Query::Glob { referrer: parse(&referrer)?, patterns })
    });
    members.method("read", |path: String| answer(Query::Bytes(path)));
    members.method("work", |count: u32| answer(Query::Work(count)));
    members.method("setImmediate", set_immediate);
    members.method("asyncContext", engine::continuation_data);
    members.method("setAsyncContext", engine::set_continuation_data);
    members.method("kindOf", |value: Value| format!("{:?}", value.class()));
    members.finish()
}
