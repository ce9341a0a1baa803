//! Any file that can be imported, as the text of a module.

use std::{fs, path::Path};

use oxc_resolver::CompilerOptions;
use protocol::modules::{Dialect, Format, Found, ModuleFile};
use serde::de::IgnoredAny;
use serde_json::json;
use url::Url;

use super::{
    Project, Purpose,
    access::{is_in_package, read_manifest},
    builtins, resolve,
    vue::Component,
};
use crate::{Site, input::read_file};

const SCRIPTS: [&str; 3] = ["js", "mjs", "cjs"];
const DIALECTS: [&str; 5] = ["jsx", "ts", "mts", "cts", "tsx"];
const STYLES: [&str; 8] = ["css", "scss", "sass", "less", "styl", "stylus", "pcss", "postcss"];
/// Importing one gives its URL. <https://vite.dev/guide/assets>
const ASSETS: &str = "aac apng avif bmp cur eot flac gif ico jfif jpeg jpg jxl m4a mov mp3 mp4 ogg opus otf pdf pjp \
                      pjpeg png svg ttf txt vtt wav webm webmanifest webp woff woff2";

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn is_asset(extension: &str) -> bool {
    ASSETS.split(' ').any(|known| known == extension)
}

pub(super) fn is_script(path: &Path) -> bool {
    [&SCRIPTS[..], &DIALECTS].concat().contains(&&*extension(path))
}

/// Whether it can be part of a package's code, as opposed to its keys, logs or databases.
pub(super) fn is_module_type(path: &Path) -> bool {
    let name = &*extension(path);
    [&SCRIPTS[..], &DIALECTS, &STYLES, &["json", "map", "vue", "wasm"]].concat().contains(&name)
        || is_asset(name) && name != "txt"
}

pub(super) fn generated(text: String, format: Format) -> ModuleFile {
    ModuleFile {
        text: text.into(),
        format,
        dialect: None,
        is_package: true,
        path: None,
        needs_environment: false,
        warnings: Vec::new(),
        compiled: None,
    }
}

fn exporting(value: impl std::fmt::Display) -> (String, Format) {
    (format!("export default {value};"), Format::Module)
}

fn dialect_of(options: &CompilerOptions) -> Dialect {
    let is_old = |target: &str| {
        let year = target.get(2..).and_then(|year| year.parse::<u32>().ok());
        year.is_some_and(|year| year < 2022)
    };
    let is_automatic = |jsx: &str| match &*jsx.to_ascii_lowercase() {
        "react" => Some(false),
        jsx => jsx.starts_with("react-jsx").then_some(true),
    };
    Dialect {
        extension: String::new(),
        has_automatic_jsx: options.jsx.as_deref().and_then(is_automatic),
        jsx_import_source: options.jsx_import_source.clone(),
        jsx_factory: options.jsx_factory.clone(),
        jsx_fragment: options.jsx_fragment_factory.clone(),
        keeps_unused_imports: options.verbatim_module_syntax.or(options.preserve_value_imports) == Some(true),
        assigns_fields: !options
            .use_define_for_class_fields
            .unwrap_or(!options.target.as_deref().is_some_and(is_old)),
        emits_decorator_metadata: options.emit_decorator_metadata == Some(true),
    }
}

impl Project {
    /// `None` if the URL is no file of the site.
    pub(super) fn module(&self, site: &Site, url: &Url) -> Result<Option<ModuleFile>, String> {
        if url.cannot_be_a_base() {
            return builtins::find(self, url).map(Some);
        }
        let Some(path) = self.access.path_of(url) else { return Ok(None) };
        let is_target = url.path() == site.target.url().path();
        let Some(bytes) = site.read_module(url).map_err(|error| error.to_string())? else { return Ok(None) };
        let text = encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.into_owned();
        let (name, mut warnings) = (extension(&path), Vec::new());
        let asks = |word: &str| url.query_pairs().any(|(name, value)| name == word && value.is_empty());
        let address = json!(url.path());
        let mut dialect = None;
        let (text, format) = match &*name {
            _ if asks("raw") => exporting(json!(text)),
            _ if asks("url") => exporting(address),
            _ if asks("worker") => exporting(format!(
                "function (options) {{ return new Worker({address}, {{ type: 'module', name: options?.name }}) }}"
            )),
            "json" => {
                serde_json::from_str::<IgnoredAny>(&text)
                    .map_err(|error| format!("it is not valid JSON: {error}"))?;
                (format!("module.exports = JSON.parse({});", json!(text)), Format::CommonJs)
            }
            "vue" => {
                let Component { code, extension, .. } = self.compile_vue(&path, url, &text)?;
                dialect = (extension != "js").then(|| self.dialect(&path, &extension, &mut warnings));
                (code, Format::Module)
            }
            name if STYLES.contains(&name) => {
                (self.style_module(&path, url, &text, asks("inline"))?, Format::Module)
            }
            name if is_asset(name) && (asks("react") || asks("component")) => {
                return Err("it needs a plugin to become a component, and loopglass runs no plugins".into());
            }
            name if is_asset(name) => exporting(address),
            name if SCRIPTS.contains(&name) || DIALECTS.contains(&name) || name.is_empty() || is_target => {
                dialect = DIALECTS.contains(&name).then(|| self.dialect(&path, name, &mut warnings));
                (text, self.format(&path, name))
            }
            name => return Err(format!("a .{name} file needs a plugin, and loopglass runs no plugins")),
        };
        let is_page = self.purpose == Purpose::Page;
        let needs_environment =
            !is_page || text.contains("import.meta.env") || !self.config().settings.define.is_empty();
        warnings.extend(self.config.get().and_then(|(_, failure)| failure.clone()));
        Ok(Some(ModuleFile {
            dialect,
            is_package: is_in_package(path.strip_prefix(self.root()).unwrap_or(&path)),
            path: (!is_page).then(|| path.to_string_lossy().into()),
            needs_environment,
            warnings,
            ..generated(text, format)
        }))
    }

    fn format(&self, path: &Path, extension: &str) -> Format {
        let is_in_module_package = || {
            let folders = path.ancestors().skip(1).take_while(|folder| !folder.ends_with("node_modules"));
            let mut known = self.module_folders.borrow_mut();
            let mut kinds = folders.map(|folder| {
                let read = || read_manifest(folder).map(|manifest| manifest["type"] == "module");
                *known.entry(folder.into()).or_insert_with(read)
            });
            kinds.find_map(|kind| kind) == Some(true)
        };
        match extension {
            "mjs" | "mts" => Format::Module,
            "cjs" => Format::CommonJs,
            _ if is_in_package(path) && is_in_module_package() => Format::Module,
            _ => Format::Unknown,
        }
    }

    /// Vite's config overrides `tsconfig.json`.
    fn dialect(&self, path: &Path, extension: &str, warnings: &mut Vec<String>) -> Dialect {
        let tsconfig = self.resolvers().import.find_tsconfig(path).unwrap_or_else(|error| {
            warnings.push(format!("the TypeScript settings are left out: {}", resolve::describe(&error)));
            None
        });
        let (base, jsx) = (
            tsconfig.map(|tsconfig| dialect_of(&tsconfig.compiler_options)).unwrap_or_default(),
            self.config().settings.jsx.clone(),
        );
        Dialect {
            extension: extension.into(),
            has_automatic_jsx: jsx.is_automatic.or(base.has_automatic_jsx),
            jsx_import_source: jsx.import_source.or(base.jsx_import_source),
            jsx_factory: jsx.factory.or(base.jsx_factory),
            jsx_fragment: jsx.fragment.or(base.jsx_fragment),
            ..base
        }
    }

    /// For `node:fs`. What may not be read looks as if it were missing.
    pub(super) fn bytes(&self, path: &Path) -> Result<Found, String> {
        let Some(path) = self.access.admit(path).filter(|_| self.purpose != Purpose::Page) else {
            return Ok(Found::Nothing);
        };
        if path.is_file() {
            return read_file(&path)
                .map(|bytes| Found::Bytes(bytes.into()))
                .map_err(|error| error.to_string());
        }
        let entries = fs::read_dir(path).map_err(|error| error.to_string())?.flatten();
        let mut names: Vec<String> =
            entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        Ok(Found::Folder(names))
    }
}
