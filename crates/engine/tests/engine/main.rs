//! The engine through its public interface. Debug builds also check that each runtime leaks nothing.

mod host;
mod limits;
mod natives;
mod observer;

use loopglass_engine::{self as engine, Host, Limits, Realm, Result, Script, Value};

struct Quiet;

impl Host for Quiet {}

fn in_realm_with<R: Send>(limits: Limits, host: impl Host, body: impl FnOnce() -> R + Send) -> R {
    engine::run(limits, host, || {
        let realm = Realm::create().unwrap();
        let _entered = realm.enter();
        body()
    })
}

fn in_realm<R: Send>(body: impl FnOnce() -> R + Send) -> R {
    in_realm_with(Limits::default(), Quiet, body)
}

fn eval(text: &str) -> Result<Value> {
    Script::compile(text, "test.js", 1)?.run()
}

#[track_caller]
fn text(script: &str) -> String {
    eval(script).unwrap().to_text().unwrap()
}

fn drain() {
    while engine::run_microtask().unwrap() {}
}
