//! Importing CommonJS. Its names are not known until it has run, so each importer is linked to a small module of its
//! own, which exports just the names that it asks for.

use std::{cell::Cell, rc::Rc};

use engine::{Function, IntoJs, Key, Module, Obj, Result, Value};
use url::Url;

use super::{builtin, common_js::require};
use crate::html::{GlobalScope, scripting::ModuleScript};

/// How the names of our modules start. They are left out of the stacks that we show.
pub const INTEROP: &str = "loopglass:interop";

#[derive(Default)]
struct Count(Cell<u32>);

pub(super) fn stand_in(url: &Url) -> Result<Value> {
    builtin("absent")?.call(&Value::UNDEFINED, &[url.as_str().into_js()?])
}

/// Babel and TypeScript mark what was an ES module, and then its default export is a property.
fn fill(namespace: &Value, exports: &Value, url: &Url) -> Result<()> {
    let default = Key::literal("default");
    if exports.is_object() {
        for key in exports.keys()? {
            // As in Node, a getter that throws hides only itself.
            namespace.define(&key, exports.get_key(&key).unwrap_or_default())?;
        }
        let rest = if url.scheme() == "node" { stand_in(url)? } else { exports.clone() };
        namespace.set_prototype(&rest)?;
    }
    let was_module =
        exports.is_object() && exports.get("__esModule")?.is_truthy() && exports.has(&default)?;
    namespace.define(&default, if was_module { exports.get_key(&default)? } else { exports.clone() })
}

fn exporting(global: &Obj<GlobalScope>, url: &Url, load: fn(&Url) -> Result<Value>) -> Rc<ModuleScript> {
    let make = || {
        // The engine finds `import.meta` by the module's name.
        let count = global.state::<Count>();
        let name = format!("{INTEROP}/{}", count.0.replace(count.0.get() + 1));
        let record = Module::compile("export const exports = import.meta.load()", &name, 1)?;
        let (namespace, url) = (Value::new_object_with_prototype(&Value::NULL)?, url.clone());
        namespace.define_class_name("Module")?;
        record.set_namespace(namespace.clone());
        let run = move |namespace: &Value, _: &engine::Call| {
            let exports = load(&url)?;
            fill(namespace, &exports, &url).map(|()| exports)
        };
        record.meta()?.set("load", Function::closure(namespace, run)?)?;
        Ok((record, Vec::new()))
    };
    Rc::new(ModuleScript { is_common_js: true, ..ModuleScript::with(global, url.clone(), make()) })
}

/// Evaluating it requires the module, and fills the namespace.
pub(super) fn module_of(global: &Obj<GlobalScope>, url: &Url) -> Rc<ModuleScript> {
    exporting(global, url, require)
}

pub(super) fn absent(url: &Url) -> Rc<ModuleScript> {
    exporting(&GlobalScope::current(), url, stand_in)
}

/// For `export *`, the module has to run now. If it throws, it does so again in its turn.
fn all_names(url: &Url) -> Vec<String> {
    let keys =
        require(url).and_then(|exports| if exports.is_object() { exports.keys() } else { Ok(Vec::new()) });
    let names = keys.unwrap_or_default().into_iter().filter_map(|key| key.to_text());
    names.chain(["default".into()]).collect()
}

/// What answers the importer's request at `index`, given the record that [`module_of`] made for `url`.
pub fn facade(
    importer: &Module,
    index: usize,
    is_for_node: bool,
    url: &Url,
    module: &Module,
) -> Result<Module> {
    let mut names = importer.imported_names(index)?.unwrap_or_else(|| all_names(url));
    if names.is_empty() {
        return Ok(module.clone());
    }
    names.sort();
    names.dedup();
    let mut code = String::from("import * as all from ''; import { exports } from '';");
    for (index, name) in names.iter().enumerate() {
        let quoted = serde_json::Value::from(name.as_str());
        // Node knows nothing of `__esModule`, and code that is written for it allows for that.
        let value =
            if is_for_node && name == "default" { "exports".into() } else { format!("all[{quoted}]") };
        code += &format!("const v{index} = {value}; export {{ v{index} as {quoted} }};");
    }
    let facade = Module::compile(&code, INTEROP, 1)?;
    facade.resolve(0, module);
    facade.set_namespace(module.namespace()?);
    Ok(facade)
}
