//! Compiled scripts and modules.

use crate::{
    Bytecode, Realm, Result, Value,
    raw::{ctx, ffi},
};

fn compile(text: &str, name: &str, line: u32, is_module: bool, kept: Option<&Bytecode>) -> Result<Value> {
    let compile = || Value::compile(text, name, line, is_module);
    kept.map_or_else(compile, |kept| kept.read_or_compile(is_module, compile))
}

/// A classic script.
pub struct Script(Value);

impl Script {
    /// `line` is where the text starts in the file called `name`.
    pub fn compile(text: &str, name: &str, line: u32) -> Result<Self> {
        Self::compile_once(text, name, line, None)
    }

    /// Reads the code from `kept`, or else leaves it there. Each text, name and line needs its own.
    pub fn compile_once(text: &str, name: &str, line: u32, kept: Option<&Bytecode>) -> Result<Self> {
        compile(text, name, line, false, kept).map(Self)
    }

    pub fn run(self) -> Result<Value> {
        ffi::JS_EvalFunction(ctx(), self.0).check()
    }
}

/// What an import asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModuleRequest {
    pub specifier: String,
    /// The `type` attribute, such as `json`.
    pub kind: Option<String>,
}

impl ModuleRequest {
    pub(crate) fn new(specifier: &Value, attributes: &Value) -> Self {
        let kind = attributes.is_object().then(|| attributes.get("type").ok()?.to().ok()?).flatten();
        Self { specifier: specifier.to_text().unwrap_or_default(), kind }
    }
}

/// A module record. The host says which module answers each of its requests, then evaluates it.
#[derive(Clone)]
pub struct Module {
    record: ffi::ModulePointer,
    realm: Realm,
}

crate::trace!(Module { realm });

impl Module {
    pub fn compile(text: &str, name: &str, line: u32) -> Result<Self> {
        Self::compile_once(text, name, line, None)
    }

    /// See [`Script::compile_once`].
    pub fn compile_once(text: &str, name: &str, line: u32, kept: Option<&Bytecode>) -> Result<Self> {
        let compiled = compile(text, name, line, true, kept)?;
        Ok(Self { record: ffi::lg_into_module(ctx(), compiled), realm: Realm::current() })
    }

    /// The static imports, in source order.
    pub fn requests(&self) -> Result<Vec<ModuleRequest>> {
        let mut requests = Vec::new();
        loop {
            let mut attributes = Value::UNDEFINED;
            let specifier =
                ffi::lg_module_request(ctx(), self.record, requests.len() as u32, &mut attributes).check()?;
            if specifier.is_undefined() {
                return Ok(requests);
            }
            requests.push(ModuleRequest::new(&specifier, &attributes));
        }
    }

    /// Answers the request at `index` of [`Module::requests`].
    pub fn resolve(&self, index: usize, dependency: &Module) {
        assert!(self.realm == dependency.realm, "a module graph stays in one realm");
        ffi::lg_module_resolve(self.record, index as u32, dependency.record);
    }

    /// The names that it takes from the request at `index`. `None` if it passes them all on with `export *`.
    pub fn imported_names(&self, index: usize) -> Result<Option<Vec<String>>> {
        let names = ffi::lg_module_imported_names(ctx(), self.record, index as u32).check()?;
        let texts = || names.elements()?.iter().map(Value::to_text).collect();
        names.is_object().then(texts).transpose()
    }

    /// What `import * as` gives, in place of the standard's object. Only before the module is linked.
    pub fn set_namespace(&self, object: Value) {
        ffi::lg_module_set_namespace(self.realm.0, self.record, object);
    }

    /// Whether its evaluation is on the stack. No graph that it is in may be evaluated meanwhile.
    pub fn is_running(&self) -> bool {
        ffi::lg_module_is_running(self.record)
    }

    /// Links the graph and evaluates it. Returns a promise, which top-level `await` keeps pending.
    pub fn evaluate(&self) -> Result<Value> {
        ffi::lg_module_evaluate(self.realm.0, self.record).check()
    }

    /// `import.meta`
    pub fn meta(&self) -> Result<Value> {
        ffi::JS_GetImportMeta(self.realm.0, self.record).check()
    }

    /// Only for a module that has been evaluated.
    pub fn namespace(&self) -> Result<Value> {
        ffi::JS_GetModuleNamespace(self.realm.0, self.record).check()
    }
}
