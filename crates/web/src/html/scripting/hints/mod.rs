//! Advice for errors whose cause is where the code runs, and not the code.

mod missing;

pub(super) use missing::explain as for_missing_api;
use protocol::Diagnostic;

const NODE_GLOBALS: &[&str] = &[
    "require",
    "process",
    "module",
    "exports",
    "global",
    "Buffer",
    "__dirname",
    "__filename",
    "setImmediate",
    "clearImmediate",
];

/// `summary` is an error's name and message.
pub(super) fn for_error(summary: &str, diagnostic: &Diagnostic) -> Option<String> {
    for_node_global(summary).or_else(|| for_package(summary)).or_else(|| for_missing_api(summary, diagnostic))
}

fn for_package(summary: &str) -> Option<String> {
    let (name, rule) =
        summary.strip_prefix("TypeError: Failed to resolve module specifier \"")?.rsplit_once("\". ")?;
    rule.starts_with("Relative").then(|| format!("no installed package, alias or import map gives `{name}`"))
}

fn for_node_global(summary: &str) -> Option<String> {
    let name = summary.strip_prefix("ReferenceError: ")?.strip_suffix(" is not defined")?;
    let instead = match name {
        "require" | "module" | "exports" => "; use `import` and `export`",
        "process" => "; the nearest thing to `process.nextTick` is `queueMicrotask`",
        "setImmediate" => "; the nearest thing is `setTimeout(callback, 0)`",
        _ => "",
    };
    NODE_GLOBALS
        .contains(&name)
        .then(|| format!("`{name}` belongs to Node, and loopglass is a browser{instead}"))
}
