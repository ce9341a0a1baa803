//! What a config asks for and we don't do, and how much that matters.

use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// It decides only how Vitest runs tests or reports on them.
    None,
    /// A test may pass here and fail in Vitest, or the reverse.
    MayChangeResults,
    /// Vitest would check something that we don't.
    LeavesOutChecks,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Unsupported {
    pub effect: Effect,
    /// Such as `test.coverage`, or a plugin's name.
    pub name: String,
    /// What happens instead.
    pub detail: String,
}

const WITHOUT_EFFECT: &str = "api attachmentsDir bail benchmark cache coverage detectAsyncLeaks \
    disableConsoleIntercept fileParallelism forceRerunTriggers fsModuleCache fsModuleCachePath sharedViteServer hideSkippedTests includeTaskLocation inspect inspectBrk \
    inspector logHeapUsage maxThreads maxWorkers minThreads minWorkers onConsoleLog onStackTrace open outputFile pool \
    poolMatchGlobs poolOptions printConsoleTrace reporters slowTestThreshold teardownTimeout threads ui uiBase \
    vmMemoryLimit watch watchExclude watchTriggerPatterns";

const DETAILS: [(&str, Effect, &str); 9] = [
    ("browser", Effect::MayChangeResults, "the tests run here, with none of browser mode's APIs"),
    ("environmentMatchGlobs", Effect::MayChangeResults, "every file has a DOM"),
    ("globalSetup", Effect::LeavesOutChecks, "it is not run, since it needs Node"),
    ("includeSource", Effect::LeavesOutChecks, "tests inside source files are not run"),
    ("isolate", Effect::MayChangeResults, "each file is isolated"),
    ("resolveSnapshotPath", Effect::MayChangeResults, "snapshots are looked for in __snapshots__"),
    ("runner", Effect::LeavesOutChecks, "Vitest's default runner is used"),
    ("typecheck", Effect::LeavesOutChecks, "types are not checked"),
    ("update", Effect::MayChangeResults, "snapshots change only with --update"),
];

/// Whether the value asks for nothing but what we do anyway.
fn is_idle(name: &str, value: &Value) -> bool {
    match (name, value) {
        (_, Value::Null) => true,
        ("isolate", value) => value == true,
        ("browser" | "typecheck", value) => value["enabled"] != true,
        (_, Value::Array(items)) => items.is_empty(),
        (_, Value::Object(fields)) => fields.is_empty(),
        (_, value) => value == false,
    }
}

impl Unsupported {
    pub fn new(name: impl Into<String>, effect: Effect, detail: impl Into<String>) -> Self {
        Self { effect, name: name.into(), detail: detail.into() }
    }

    /// `options` are those that nothing has used. One that we have never heard of may change results.
    pub(crate) fn among(options: &Map<String, Value>, environment: &str) -> Vec<Self> {
        let judge = |(name, value): (&String, &Value)| {
            let (effect, detail) = match DETAILS.iter().find(|(known, ..)| known == name) {
                Some(&(_, effect, detail)) => (effect, detail),
                None if name == "coverage" && value["enabled"] == true && value["thresholds"].is_object() => {
                    (Effect::LeavesOutChecks, "its thresholds are not checked")
                }
                None if WITHOUT_EFFECT.split(' ').any(|known| known == name) => (Effect::None, ""),
                None => (Effect::MayChangeResults, "it is ignored"),
            };
            Self::new(format!("test.{name}"), effect, detail)
        };
        let is_known = matches!(environment, "jsdom" | "happy-dom" | "node");
        let environment = (!is_known).then(|| {
            Self::new(
                "test.environment",
                Effect::MayChangeResults,
                format!("our page stands in for {environment}"),
            )
        });
        options.iter().filter(|(name, value)| !is_idle(name, value)).map(judge).chain(environment).collect()
    }
}
