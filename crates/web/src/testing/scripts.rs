//! Our scripts in the page, as modules that the page's own imports cannot reach.

use engine::{Module, PromiseState, Result, Thrown, Value};

use crate::html::{
    GlobalScope,
    scripting::{as_script, report_exception},
};

/// What stacks show before their names.
const FOLDER: &str = "loopglass:test/";

macro_rules! embed {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}

/// Calls the `run` of `main.js`.
pub(super) fn run(host: Value) -> Result<()> {
    let files = embed![
        "main.js",
        "config.js",
        "environment.js",
        "errors.js",
        "fake-timers.js",
        "reporter.js",
        "snapshots.js",
        "timeouts.js"
    ];
    let compile = |(name, text): &(&str, &str)| Module::compile(text, &format!("{FOLDER}{name}"), 1);
    let modules = files.iter().map(compile).collect::<Result<Vec<_>>>()?;
    for module in &modules {
        for (index, request) in module.requests()?.iter().enumerate() {
            let position =
                files.iter().position(|(name, _)| request.specifier.strip_prefix("./") == Some(name));
            module.resolve(index, &modules[position.expect("our scripts import only each other")]);
        }
    }
    as_script(|| {
        if let Some(PromiseState::Rejected(reason)) = modules[0].evaluate()?.promise_state() {
            return Err(Thrown(reason));
        }
        let finished = modules[0].namespace()?.invoke("run", &[host])?;
        let report = |global: &_, outcome: Result<Value>| {
            outcome.map_or_else(|thrown| report_exception(global, &thrown), drop)
        };
        finished.react(GlobalScope::current(), report).map(drop)
    })
}
