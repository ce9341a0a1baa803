//! What a bundler adds to the standard's modules: packages, CommonJS, and imports of other kinds of file.
//!
//! The browser process finds and reads the files. Modules that are reached this way keep the standard's order.

mod common_js;
mod compile;
mod host;
mod interop;

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
    sync::OnceLock,
};

use engine::{Function, IntoJs, Result, Thrown, Value};
pub use interop::INTEROP;
pub(super) use interop::facade;
use parking_lot::Mutex;
use protocol::{
    Diagnostic, DiagnosticKind,
    modules::{Found, ModuleFile, Query, Rules, Syntax},
};
use rustc_hash::FxHashSet;
use source::Language;
use url::Url;

use self::compile::{Code, Use};
use super::{Fetched, LoadFailure, ModuleScript, SourceText};
use crate::{agent::agent, html::GlobalScope};

#[derive(Default)]
struct Site {
    rules: OnceLock<Option<Rules>>,
    warnings: Mutex<FxHashSet<String>>,
}

#[derive(Default)]
struct State {
    /// On a plain page, the modules that are written for a bundler all the same.
    reached: RefCell<FxHashSet<Url>>,
    has_environment: OnceCell<()>,
}

fn find(query: Query) -> Found {
    agent().tab.embedder.find(query)
}

/// `None` if the site is no folder.
fn rules() -> Option<Rules> {
    let ask = || if let Found::Rules(rules) = find(Query::Rules) { Some(rules) } else { None };
    *agent().tab.state::<Site>().rules.get_or_init(ask)
}

pub(super) fn is_for_tests() -> bool {
    rules() == Some(Rules::Tests)
}

fn is_in_folder(url: &Url) -> bool {
    url.scheme() == "http" && url.host_str() == Some("localhost") && url.port().is_none()
}

/// Whether a bundler's rules apply to this module, and to what it imports.
pub(super) fn applies_to(url: &Url) -> bool {
    let is_reached = || GlobalScope::current().state::<State>().reached.borrow().contains(url);
    match (is_in_folder(url) || url.cannot_be_a_base()).then(rules).flatten() {
        None => false,
        Some(_) if !is_in_folder(url) => {
            url.scheme() == "loopglass" || url.scheme() == "node" && is_for_tests()
        }
        Some(Rules::Standard) => Language::of_path(url.path()) != Language::JavaScript || is_reached(),
        Some(Rules::Bundler | Rules::Tests) => true,
    }
}

fn warn(message: String) {
    if agent().tab.state::<Site>().warnings.lock().insert(message.clone()) {
        agent().diagnose(Diagnostic::new(DiagnosticKind::Warning, message));
    }
}

/// `None` if there is no such module. A page cannot tell that from a file that it may not read.
fn look_up(referrer: &Url, specifier: &str, by: Syntax) -> Result<Option<Url>> {
    match find(Query::Resolve { referrer: referrer.clone(), specifier: specifier.into(), by }) {
        Found::Url(url) => {
            if rules() == Some(Rules::Standard) {
                GlobalScope::current()
                    .state::<State>()
                    .reached
                    .borrow_mut()
                    .extend([referrer.clone(), url.clone()]);
            }
            return Ok(Some(url));
        }
        Found::Error(reason) if is_for_tests() => {
            return Err(Thrown::error("Error", format!("Cannot import \"{specifier}\": {reason}")));
        }
        Found::Error(reason) => warn(format!("cannot import \"{specifier}\" in {referrer} because {reason}")),
        _ => {}
    }
    Ok(None)
}

fn not_found(referrer: &Url, specifier: &str) -> Thrown {
    let from = referrer.path().trim_start_matches('/');
    let thrown = Thrown::error("Error", format!("Cannot find module '{specifier}' imported from {from}"));
    thrown.0.set("code", "MODULE_NOT_FOUND").err().unwrap_or(thrown)
}

/// For a specifier that no import map has. `None` leaves it to the standard, which makes `standard` of it.
pub(super) fn resolve(referrer: &Url, specifier: &str, standard: Option<&Url>) -> Result<Option<Url>> {
    let is_whole_url =
        Url::parse(specifier).is_ok_and(|url| matches!(url.scheme(), "http" | "https" | "blob" | "data"));
    if is_whole_url || rules().is_none() {
        return Ok(None);
    }
    if is_for_tests() {
        return look_up(referrer, specifier, Syntax::Import)?
            .ok_or_else(|| not_found(referrer, specifier))
            .map(Some);
    }
    let is_ours = if standard.is_some() { applies_to(referrer) } else { is_in_folder(referrer) };
    if is_ours { look_up(referrer, specifier, Syntax::Import) } else { Ok(None) }
}

/// `None` if there is no such file.
fn read(url: &Url) -> std::result::Result<Option<Box<ModuleFile>>, LoadFailure> {
    match find(Query::Module(url.clone())) {
        Found::Module(file) => {
            file.warnings.iter().cloned().for_each(warn);
            Ok(Some(file))
        }
        Found::Error(reason) => Err(LoadFailure { url: url.clone(), reason }),
        _ => Ok(None),
    }
}

fn read_existing(url: &Url) -> std::result::Result<Box<ModuleFile>, LoadFailure> {
    read(url)?.ok_or_else(|| LoadFailure { url: url.clone(), reason: "not found".into() })
}

fn builtin(name: &str) -> Result<Value> {
    common_js::require(
        &Url::parse(&format!("loopglass:{name}")).map_err(|error| Thrown::type_error(error.to_string()))?,
    )
}

/// Sets the globals that the config defines, and in tests Node's.
pub fn prepare_environment() -> Result<()> {
    if GlobalScope::current().state::<State>().has_environment.set(()).is_ok() {
        builtin(if is_for_tests() { "globals" } else { "environment" })?;
    }
    Ok(())
}

/// Gives `import.meta` what Vite adds to it, if the text has a use for that.
pub(super) fn extend_meta(meta: &Value, url: &Url, text: &str) -> Result<()> {
    if text.contains("import.meta.env") {
        meta.set("env", builtin("environment")?.get("env")?)?;
    }
    if text.contains("import.meta.glob") {
        let url = url.to_string();
        let glob = move |patterns: Value, engine::Opt(options): engine::Opt<Value>| {
            builtin("glob")?.invoke("inPage", &[(&url).into_js()?, patterns, options.unwrap_or_default()])
        };
        meta.set("glob", Function::new("glob", glob)?)?;
    }
    Ok(())
}

fn module_script(url: &Url, file: &ModuleFile, code: Result<Code>) -> Rc<ModuleScript> {
    let global = GlobalScope::current();
    let record = match code {
        Ok(Code::Function(function)) => {
            common_js::define(url, file, function);
            return interop::module_of(&global, url);
        }
        Ok(Code::Module(record)) => Ok(record),
        Err(thrown) => Err(thrown),
    };
    let script = ModuleScript::new(&global, url.clone(), url.clone(), record, true);
    let describe = |(record, _): &(engine::Module, _)| {
        let meta = record.meta()?;
        match file.path.as_ref().and_then(|path| Url::from_file_path(path).ok()) {
            Some(location) => meta.set("url", location.as_str()),
            None => extend_meta(&meta, url, &file.text),
        }
    };
    let parsed = script.parsed.and_then(|parsed| describe(&parsed).map(|()| parsed));
    let is_for_node = file.is_package && (is_for_tests() || file.format == protocol::modules::Format::Module);
    Rc::new(ModuleScript { parsed, is_for_node, ..script })
}

/// For a module that [`applies_to`] is true of.
pub(super) fn load(url: &Url) -> Fetched {
    if common_js::is_defined(url) {
        return Ok(interop::module_of(&GlobalScope::current(), url));
    }
    let file = read_existing(url)?;
    Ok(module_script(url, &file, compile::compile(url, &file, Use::Import)))
}

/// `None` if the target can do without us, so that a script which imports nothing pays nothing.
pub fn load_target(source: &SourceText) -> Option<Fetched> {
    let path = source.url.path();
    let may_import =
        source.text.contains("import") || path.ends_with(".cjs") || Language::of_path(path).has_jsx();
    (may_import && applies_to(&source.url)).then(|| load(&source.url))
}

/// Whether it is a part of Node that tests lack. Packages import many that they never use, so only a use is an error.
fn is_absent(url: &Url) -> bool {
    url.scheme() == "node" && is_for_tests() && read(url).is_err()
}

pub(super) fn excuse(failure: LoadFailure) -> Fetched {
    if is_absent(&failure.url) { Ok(interop::absent(&failure.url)) } else { Err(failure) }
}

/// The promise of one of the user's own modules, which tests load so that they can be mocked.
pub(super) fn import_mockable(url: &Url) -> Option<Result<Value>> {
    let is_own = is_in_folder(url)
        && is_for_tests()
        && read(url).is_ok_and(|file| file.is_some_and(|file| !file.is_package));
    is_own.then(|| builtin("modules")?.invoke("importLater", &[url.as_str().into_js()?]))
}
