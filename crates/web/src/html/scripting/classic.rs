//! <https://html.spec.whatwg.org/#classic-script>

use engine::{Obj, Result, Script};

use super::{SourceText, callbacks::as_script, report_exception};
use crate::{html::GlobalScope, recorder};

/// <https://html.spec.whatwg.org/#run-a-classic-script>
pub fn run_classic_script(global: &Obj<GlobalScope>, source: &SourceText) {
    let _entered = global.realm.enter();
    as_script(|| {
        recorder::in_script(&source.url, || {
            evaluate(source).unwrap_or_else(|thrown| report_exception(global, &thrown))
        });
    });
}

/// For a caller that is script itself, and rethrows.
pub fn evaluate_classic_script(source: &SourceText) -> Result<()> {
    recorder::in_script(&source.url, || evaluate(source))
}

fn evaluate(source: &SourceText) -> Result<()> {
    source.compile(Script::compile_once)?.run().map(drop)
}
