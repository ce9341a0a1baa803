//! Where we part from Chromium, so that `tests/order/cases/intl` cannot record it.

use engine::{Limits, Realm, Script};

struct Quiet;
impl engine::Host for Quiet {}

/// The expression's value, or what it throws.
fn evaluate(code: &str) -> String {
    engine::run(Limits::default(), Quiet, || {
        let realm = Realm::create().unwrap();
        let _entered = realm.enter();
        loopglass_intl::install().unwrap();
        let outcome = Script::compile(code, "test.js", 1).unwrap().run();
        outcome.unwrap_or_else(|thrown| thrown.0).to_text().unwrap()
    })
}

#[test]
fn what_has_no_data_is_refused() {
    for code in [
        "new Date(0).toLocaleDateString('th')",
        "new Intl.DateTimeFormat('en', { calendar: 'hebrew' })",
        "new Intl.DateTimeFormat('en', { hour: 'numeric', second: 'numeric' })",
        "new Intl.NumberFormat('en', { style: 'unit', unit: 'gram-per-acre' })",
        "new Intl.NumberFormat('sw', { style: 'unit', unit: 'meter' })",
        "new Intl.DisplayNames('en', { type: 'calendar' })",
        "new Intl.Segmenter('ja', { granularity: 'word' }).segment('今日は')",
        "(10n ** 31000n).toLocaleString()",
    ] {
        let outcome = evaluate(code);
        assert!(outcome.starts_with("RangeError: Not supported by loopglass: "), "{code}: {outcome}");
    }
}

#[test]
fn endless_lists_are_refused() {
    assert_eq!(
        evaluate("Intl.getCanonicalLocales({ length: Infinity })"),
        "RangeError: Invalid array length"
    );
    let cyclic = evaluate("const list = []; list.push(list); list.toLocaleString()");
    assert_eq!(cyclic, "RangeError: Maximum call stack size exceeded");
}
