//! <https://html.spec.whatwg.org/#module-script>

use std::{cell::Cell, rc::Rc};

use engine::{Function, IntoJs, JsString, Module, ModuleRequest, Obj, Result, Thrown, Value};
use protocol::Reply;
use url::Url;

use super::{
    LoadFailure, SourceText, bundler, callbacks::as_script, import_map::resolve_specifier, places,
    report_exception, source_text::thrown_at,
};
use crate::{
    cssom,
    fetch::loader,
    html::{GlobalScope, Window},
    recorder,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ModuleType {
    JavaScript,
    Json,
    Css,
    Text,
}

/// What the module map knows a module by.
pub type ModuleKey = (Url, ModuleType);

pub struct ModuleScript {
    pub(super) global: Obj<GlobalScope>,
    pub(super) url: Url,
    /// The record and what it imports, or the parse error.
    pub(super) parsed: Result<(Module, Vec<ModuleKey>)>,
    pub(super) is_linked: Cell<bool>,
    pub(super) is_common_js: bool,
    /// It expects the default export of CommonJS to be all of `module.exports`.
    pub(super) is_for_node: bool,
}

pub(super) fn resolve_request(base: &Url, request: &ModuleRequest) -> Result<ModuleKey> {
    let module_type = match request.kind.as_deref() {
        None => ModuleType::JavaScript,
        Some("json") => ModuleType::Json,
        Some("css") if GlobalScope::current().downcast::<Window>().is_some() => ModuleType::Css,
        Some("text") => ModuleType::Text,
        Some(other) => return Err(Thrown::type_error(format!("\"{other}\" is not a valid module type."))),
    };
    Ok((resolve_specifier(base, &request.specifier)?, module_type))
}

impl ModuleScript {
    /// <https://html.spec.whatwg.org/#creating-a-javascript-module-script>
    pub fn compile(global: &Obj<GlobalScope>, source: SourceText) -> Rc<Self> {
        let _entered = global.realm.enter();
        let record = source.compile(Module::compile_once);
        let base = if source.inline_at_line.is_some() { global.base_url() } else { source.url.clone() };
        let record = record.and_then(|record| {
            if source.text.contains("import.meta.") && bundler::applies_to(&base) {
                bundler::extend_meta(&record.meta()?, &base, &source.text)?;
            }
            Ok(record)
        });
        Rc::new(Self::new(global, source.url, base, record, false))
    }

    /// Resolves the record's imports. If it `is_bundled`, a failure is given the place of its import.
    pub(super) fn new(
        global: &Obj<GlobalScope>,
        url: Url,
        base: Url,
        record: Result<Module>,
        is_bundled: bool,
    ) -> Self {
        let parsed = record.and_then(|record| {
            let resolve = |request: &ModuleRequest| {
                resolve_request(&base, request).map_err(|thrown| {
                    match is_bundled.then(|| places::find_string(url.as_str(), &request.specifier)).flatten()
                    {
                        Some(position) => thrown_at(thrown, &url, position),
                        None => thrown,
                    }
                })
            };
            let imports = record.requests()?.iter().map(resolve).collect::<Result<_>>()?;
            let meta = record.meta()?;
            meta.set("url", base.as_str())?;
            let resolve = move |specifier: String| resolve_specifier(&base, &specifier).map(String::from);
            meta.set("resolve", Function::new("resolve", resolve)?)?;
            Ok((record, imports))
        });
        Self::with(global, url, parsed)
    }

    pub(super) fn with(
        global: &Obj<GlobalScope>,
        url: Url,
        parsed: Result<(Module, Vec<ModuleKey>)>,
    ) -> Self {
        Self {
            global: global.clone(),
            url,
            parsed,
            is_linked: Cell::new(false),
            is_common_js: false,
            is_for_node: false,
        }
    }

    /// <https://tc39.es/ecma262/#sec-create-default-export-synthetic-module>
    fn exporting(
        global: &Obj<GlobalScope>,
        source: &SourceText,
        read: fn(&str) -> Result<Value>,
    ) -> Rc<Self> {
        let parse = || {
            let value = read(&source.text)?;
            let record = Module::compile("export default import.meta.value", source.url.as_str(), 1)?;
            record.meta()?.set("value", value)?;
            Ok((record, Vec::new()))
        };
        Rc::new(Self::with(global, source.url.clone(), parse()))
    }

    pub fn from_reply(
        global: &Obj<GlobalScope>,
        (url, module_type): &ModuleKey,
        reply: Reply,
    ) -> std::result::Result<Rc<Self>, LoadFailure> {
        let failure = |reason| LoadFailure { url: url.clone(), reason };
        let response = loader::successful(reply).map_err(failure)?;
        if *module_type == ModuleType::JavaScript && bundler::applies_to(&response.url) {
            return bundler::load(&response.url);
        }
        let essence = loader::mime_essence(&response);
        // Modules are UTF-8, whatever the reply says.
        let text = encoding_rs::UTF_8.decode_with_bom_removal(&response.body).0.into();
        let source = SourceText { url: response.url, text, inline_at_line: None };
        match module_type {
            ModuleType::JavaScript if loader::is_javascript(&essence) => Ok(Self::compile(global, source)),
            ModuleType::Json
                if matches!(essence.as_str(), "application/json" | "text/json")
                    || essence.ends_with("+json") =>
            {
                Ok(Self::exporting(global, &source, |text| Value::parse_json(&JsString::new(text)?)))
            }
            ModuleType::Css if essence == "text/css" => {
                Ok(Self::exporting(global, &source, cssom::construct_sheet))
            }
            ModuleType::Text => Ok(Self::exporting(global, &source, |text| text.into_js())),
            _ => Err(failure(format!(
                "its MIME type, \"{essence}\", does not fit the type of module that was asked for"
            ))),
        }
    }

    /// Returns a promise, which is already settled unless the graph has a top-level `await`.
    pub(super) fn evaluate(&self) -> Result<Value> {
        recorder::in_script(&self.url, || self.parsed.as_ref().map_err(Thrown::clone)?.0.evaluate())
    }

    /// Only for a module whose graph has been fetched. <https://html.spec.whatwg.org/#run-a-module-script>
    pub fn run(&self) {
        self.run_or(|thrown| report_exception(&self.global, thrown));
    }

    /// `cannot_start` gets an error in the graph's syntax or links.
    pub fn run_or(&self, cannot_start: impl FnOnce(&Thrown)) {
        let _entered = self.global.realm.enter();
        let report = |global: &Obj<GlobalScope>, outcome: Result<Value>| {
            if let Err(thrown) = outcome {
                report_exception(global, &thrown);
            }
        };
        as_script(|| {
            // An error in the code comes a microtask later than one in its syntax.
            let outcome = self.evaluate().and_then(|promise| {
                promise.mark_as_handled();
                promise.react(self.global.clone(), report)
            });
            let _ = outcome.inspect_err(cannot_start);
        });
    }
}
