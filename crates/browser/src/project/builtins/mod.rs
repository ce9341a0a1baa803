//! Modules that are in no file: Node's, for tests and configs, and our own.

use protocol::modules::{Format, ModuleFile};
use serde_json::json;
use url::Url;

use super::{Project, Purpose, files::generated};

pub(super) const OURS: &str = "loopglass:";
/// What a package's `browser` field leaves out.
pub(super) const EMPTY: &str = "loopglass:empty";

macro_rules! embed {
    ($folder:literal: $($name:literal)*) => { &[$(($name, include_str!(concat!($folder, "/", $name, ".cjs")))),*] };
}

const HELPERS: &[(&str, &str)] = embed!("loopglass": "absent" "config" "equality" "globals" "helper" "inspect" "mocks" "modules" "vite" "vue");
const NODE: &[(&str, &str)] = embed!("node": "assert" "async_hooks" "buffer" "events" "fs" "module" "os" "path" "process" "timers" "url" "util");
/// Those that are only a view of something else.
const NODE_VIEWS: &[(&str, &str)] = &[
    ("assert/strict", "require('node:assert').strict"),
    ("console", "console"),
    (
        "crypto",
        "{ webcrypto: crypto, subtle: crypto.subtle, randomUUID: () => crypto.randomUUID(), \
         getRandomValues: (array) => crypto.getRandomValues(array) }",
    ),
    ("fs/promises", "require('node:fs').promises"),
    ("path/posix", "require('node:path')"),
    ("perf_hooks", "{ performance, PerformanceObserver }"),
    (
        "stream/web",
        "{ ReadableStream, WritableStream, TransformStream, TextEncoderStream, TextDecoderStream }",
    ),
    ("timers/promises", "require('node:timers').promises"),
    ("util/types", "require('node:util').types"),
];

fn look_up(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

pub(super) fn has_node(name: &str) -> bool {
    look_up(NODE, name).or(look_up(NODE_VIEWS, name)).is_some()
}

/// What a config gets in place of Vite and its plugins, which need all of Node.
pub(super) fn stand_in(specifier: &str) -> Option<Url> {
    let is_package = !specifier.starts_with(['.', '/', '#']) && !specifier.contains(':');
    let is_shared_config = specifier.contains("config") && !specifier.contains("tsconfig");
    let is_plugin = ["vite", "plugin", "rollup", "postcss", "tailwindcss", "autoprefixer"]
        .iter()
        .any(|word| specifier.contains(word));
    let name = match specifier {
        "vite" | "vitest/config" | "vitest/node" | "vite-plus" => "vite".into(),
        _ if is_package && is_plugin && !is_shared_config => format!("plugin/{specifier}"),
        _ => return None,
    };
    Url::parse(&format!("{OURS}{name}")).ok()
}

pub(super) fn find(project: &Project, url: &Url) -> Result<ModuleFile, String> {
    let text = match (url.scheme(), url.path()) {
        ("loopglass", "empty") => Some(String::new()),
        ("loopglass", "environment") => Some(project.environment()),
        ("loopglass", "glob") => Some(include_str!("loopglass/glob.cjs").into()),
        _ if project.purpose == Purpose::Page => {
            return Err("it belongs to Node, and loopglass is a browser".into());
        }
        ("loopglass", name) => match name.strip_prefix("plugin/") {
            Some(name) => Some(format!("module.exports = require('{OURS}vite').standIn({});", json!(name))),
            None => look_up(HELPERS, name).map(Into::into),
        },
        (_, name) => (look_up(NODE, name).map(Into::into))
            .or_else(|| look_up(NODE_VIEWS, name).map(|view| format!("module.exports = {view};"))),
    };
    Ok(generated(text.ok_or("it is a part of Node that loopglass does not have")?, Format::CommonJs))
}
