//! From a file to a module or a function, by way of the cache.

use bytes::Bytes;
use engine::{IntoJs, Key, Module, Result, Script, Value};
use protocol::modules::{Format, ModuleFile};
use source::{Form, Language, Recipe};
use url::Url;

use super::is_for_tests;
use crate::{
    agent::agent,
    html::scripting::{code_cache, source_text},
    recorder,
};

/// The first byte of what the cache keeps is a position in this list.
const FORMS: [Form; 3] = [Form::Module, Form::CommonJs, Form::Mockable];

pub(super) enum Code {
    Module(Module),
    /// Of a CommonJS module.
    Function(Value),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Import,
    Require,
}

fn language(file: &ModuleFile) -> Language {
    file.dialect
        .as_ref()
        .map_or(Language::JavaScript, |dialect| Language::of_path(&format!(".{}", dialect.extension)))
}

fn cached(file: &ModuleFile) -> Option<(Form, Bytes)> {
    let compiled = file.compiled.as_ref()?;
    Some((*FORMS.get(usize::from(*compiled.first()?))?, compiled.slice(1..)))
}

fn compile_as<T>(
    url: &Url,
    file: &ModuleFile,
    form: Form,
    is_kept: bool,
    compile: source_text::Compile<T>,
) -> Result<T> {
    let recipe = Recipe {
        form,
        language: language(file),
        dialect: file.dialect.clone().unwrap_or_default(),
        node_env: (!is_for_tests()).then_some("development"),
    };
    let (shared, is_module) = (code_cache::file(url, None, &file.text, Some(recipe)), form == Form::Module);
    if let Some((_, bytes)) = cached(file).filter(|(known, _)| *known == form) {
        shared.bytecode.restore(is_module, bytes);
    }
    let compiled = source_text::compile_file(url, &shared, true, compile)?;
    if let Some(bytes) = shared.bytecode.bytes(is_module).filter(|_| is_kept && file.compiled.is_none()) {
        let tag = FORMS.iter().position(|known| *known == form).unwrap_or_default() as u8;
        agent().tab.embedder.keep(url.clone(), [&[tag], bytes].concat().into());
    }
    Ok(compiled)
}

fn compile_function(url: &Url, file: &ModuleFile, form: Form, is_kept: bool) -> Result<Value> {
    // Running it only makes the function.
    let script = compile_as(url, file, form, is_kept, Script::compile_once)?;
    let function = recorder::without_calls(|| script.run())?;
    // It is the file's top level, and gets the engine's name for that.
    function.define_hidden(&Key::literal("name"), "<eval>".into_js()?)?;
    Ok(function)
}

fn begin(file: &ModuleFile) -> Result<()> {
    source_text::charge_for(&file.text);
    if file.needs_environment { super::prepare_environment() } else { Ok(()) }
}

pub(super) fn compile(url: &Url, file: &ModuleFile, by: Use) -> Result<Code> {
    begin(file)?;
    // What the user's own file is may depend on how it is loaded, and the cache has room for one answer.
    let is_kept = file.is_package || by == Use::Import && !is_for_tests() || file.format == Format::CommonJs;
    let module = || compile_as(url, file, Form::Module, is_kept, Module::compile_once).map(Code::Module);
    let function = || compile_function(url, file, Form::CommonJs, is_kept).map(Code::Function);
    let has_module_syntax = || source::needs_module(&file.text, language(file));
    match (file.format, cached(file).filter(|_| is_kept)) {
        (Format::Module, _) | (_, Some((Form::Module, _))) => module(),
        (Format::CommonJs, _) | (_, Some((Form::CommonJs, _))) => function(),
        // As in Node. The engine gives up at the first `import`, which is sooner than any search could.
        _ if file.is_package => {
            function().or_else(|error| if has_module_syntax() { module() } else { Err(error) })
        }
        _ if by == Use::Require && !has_module_syntax() => function(),
        _ if url != agent().tab.job.target.url() && source::needs_common_js(&file.text, language(file)) => {
            function()
        }
        _ => module(),
    }
}

/// The function of a [`Form::Mockable`], unless the file is CommonJS.
pub(super) fn compile_mockable(url: &Url, file: &ModuleFile) -> Result<Option<Value>> {
    let (text, language) = (&file.text, language(file));
    let is_common_js = match (file.format, cached(file)) {
        (Format::CommonJs, _) => true,
        (Format::Module, _) | (_, Some((Form::Mockable, _))) => false,
        _ if file.is_package => !source::needs_module(text, language),
        // A test may well use `require` and still want its mocks hoisted.
        _ => text.contains("exports") && source::needs_common_js(text, language),
    };
    let compile = || begin(file).and_then(|()| compile_function(url, file, Form::Mockable, true));
    (!is_common_js).then(compile).transpose()
}
