//! `require`. It takes no page time, as the module would be in the same bundle. <https://nodejs.org/api/modules.html>

use std::{cell::RefCell, rc::Rc};

use engine::{Function, IntoJs, Key, Result, Thrown, Value};
use protocol::modules::{ModuleFile, Syntax};
use rustc_hash::FxHashMap;
use url::Url;

use super::{
    compile::{Code, Use, compile},
    host, interop, is_absent, look_up, module_script, not_found, read_existing,
};
use crate::html::{
    GlobalScope,
    scripting::{ModuleType, add_to_module_map, module_graph},
};

#[derive(Default)]
struct Modules {
    /// The code of each module, with its path.
    functions: RefCell<FxHashMap<Url, (Value, Rc<str>)>>,
    /// The `module` of each that has started. One that throws is taken out again.
    started: RefCell<FxHashMap<Url, Value>>,
}

fn modules() -> Rc<Modules> {
    GlobalScope::current().state()
}

pub(super) fn path_of<'a>(url: &'a Url, file: &'a ModuleFile) -> &'a str {
    file.path.as_deref().unwrap_or(url.path())
}

pub(super) fn define(url: &Url, file: &ModuleFile, function: Value) {
    modules().functions.borrow_mut().insert(url.clone(), (function, path_of(url, file).into()));
}

pub(super) fn is_defined(url: &Url) -> bool {
    modules().functions.borrow().contains_key(url)
}

fn resolve(referrer: &Url, specifier: &str) -> Result<Url> {
    look_up(referrer, specifier, Syntax::Require)?.ok_or_else(|| not_found(referrer, specifier))
}

pub(super) fn create_require(referrer: &Url) -> Result<Value> {
    let (first, second) = (referrer.clone(), referrer.clone());
    let load = move |specifier: String| {
        let url = resolve(&first, &specifier)?;
        let is_excused = first.path().contains("/node_modules/") && is_absent(&url);
        if is_excused { interop::stand_in(&url) } else { require(&url) }
    };
    let function = Function::new("require", load)?;
    let locate = move |specifier: String| {
        let url = resolve(&second, &specifier)?;
        Ok(read_existing(&url).ok().and_then(|file| file.path).unwrap_or_else(|| url.into()))
    };
    function.set("resolve", Function::new("resolve", locate)?)?;
    function.into_js()
}

fn new_module(exports: Value, path: &str) -> Result<Value> {
    Value::from_entries([("id", path.into_js()), ("filename", path.into_js()), ("exports", Ok(exports))])
}

/// Calls a module's function with what Node would give it. `before` gets its `module` first.
pub(super) fn call(function: &Value, url: &Url, path: &str, before: impl FnOnce(&Value)) -> Result<Value> {
    let (exports, require) = (Value::new_object()?, create_require(url)?);
    let module = new_module(exports.clone(), path)?;
    module.set("require", &require)?;
    before(&module);
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    function.call(&exports, &[exports.clone(), require, module, path.into_js()?, folder.into_js()?])
}

/// <https://nodejs.org/api/modules.html#loading-ecmascript-modules-using-require>
fn exports_of(namespace: Value) -> Result<Value> {
    let has = |name| namespace.has_own(&Key::literal(name));
    if has("module.exports")? {
        return namespace.get("module.exports");
    }
    if !has("default")? || has("__esModule")? {
        return Ok(namespace);
    }
    let exports = Value::new_object()?;
    for key in namespace.keys()? {
        exports.define(&key, namespace.get_key(&key)?)?;
    }
    exports.define_hidden(&Key::literal("__esModule"), true.into())?;
    Ok(exports)
}

/// Makes the module's function known, or else gives its exports.
fn prepare(url: &Url) -> Result<Option<Value>> {
    if url.as_str() == "loopglass:host" {
        return host::create().map(Some);
    }
    let key = (url.clone(), ModuleType::JavaScript);
    if !module_graph::is_loaded(&key) {
        let file = read_existing(url).map_err(|failure| failure.error())?;
        match compile(url, &file, Use::Require)? {
            Code::Function(function) => {
                define(url, &file, function);
                return Ok(None);
            }
            record => add_to_module_map(key.clone(), &module_script(url, &file, Ok(record))),
        }
    }
    module_graph::evaluate_at_once(key).and_then(exports_of).map(Some)
}

pub(super) fn require(url: &Url) -> Result<Value> {
    let modules = modules();
    let remember = |module: &Value| drop(modules.started.borrow_mut().insert(url.clone(), module.clone()));
    let started = || modules.started.borrow().get(url).cloned();
    if started().is_none() {
        if !is_defined(url)
            && let Some(exports) = prepare(url)?
        {
            remember(&new_module(exports, url.path())?);
        }
        let function = modules.functions.borrow().get(url).cloned();
        if let Some((function, path)) = function.filter(|_| started().is_none()) {
            call(&function, url, &path, remember)
                .inspect_err(|_| drop(modules.started.borrow_mut().remove(url)))?;
        }
    }
    started().ok_or_else(|| Thrown::type_error("The module's page has gone."))?.get("exports")
}
