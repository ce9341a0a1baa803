//! What the engine leaves to its host: time, chance, weak references and modules.

use std::{cell::RefCell, env, process::Command, rc::Rc};

use loopglass_engine::{self as engine, Host, Import, Limits, Module, ModuleRequest, PromiseState};

use crate::{drain, eval, in_realm, in_realm_with, text};

#[test]
fn date_and_random_come_from_the_host() {
    struct Seeded(u8);
    impl Host for Seeded {
        fn date_now(&self) -> f64 {
            86_400_000.0
        }

        fn random_bytes(&self, buffer: &mut [u8]) {
            buffer.fill(self.0);
        }
    }
    let run = |seed, script| in_realm_with(Limits::default(), Seeded(seed), || text(script));
    assert_eq!(run(1, "[Date.now(), new Date().toISOString()]"), "86400000,1970-01-02T00:00:00.000Z");
    let random = "[Math.random(), Math.random()]";
    assert_eq!(run(1, random), run(1, random));
    assert_ne!(run(1, random), run(2, random));
    assert_eq!(run(0, "Math.random() == Math.random()"), "false");
}

#[test]
fn local_times_follow_changes_of_clocks() {
    const NEW_YORK: &str = "EST5EDT,M3.2.0,M11.1.0";
    // The zone belongs to the process, so the test starts itself again.
    if env::var("TZ").as_deref() != Ok(NEW_YORK) {
        let mut test = Command::new(env::current_exe().unwrap());
        let run = test.arg("local_times_follow_changes_of_clocks").env("TZ", NEW_YORK).output().unwrap();
        return assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stdout));
    }
    in_realm(|| {
        let utc = |local: &str| text(&format!("new Date('2024-{local}').toISOString().slice(11, 16)"));
        assert_eq!(["03-10T01:30", "03-10T02:30", "03-10T04:00"].map(utc), ["06:30", "07:30", "08:00"]);
        assert_eq!(["11-03T00:30", "11-03T01:30", "11-03T03:00"].map(utc), ["04:30", "05:30", "08:00"]);
        assert_eq!(text("new Date(0)"), "Wed Dec 31 1969 19:00:00 GMT-0500 (GMT-05:00)");
    });
}

#[test]
fn weak_targets_go_only_when_swept() {
    in_realm(|| {
        let script = "
            var held = {}, cycle = {}, finalized = [];
            cycle.self = cycle;
            var refs = [held, {}, cycle].map((target) => new WeakRef(target));
            var registry = new FinalizationRegistry((name) => finalized.push(name));
            registry.register({}, 'lost');
            registry.register(held, 'held');
            cycle = null;";
        eval(script).unwrap();
        let state = || {
            drain();
            text("`${refs.map((ref) => !!ref.deref())} ${finalized}`")
        };
        engine::collect_garbage();
        assert_eq!(state(), "true,true,true ");
        engine::sweep_weak_targets().unwrap();
        assert_eq!(state(), "true,false,false lost");
        eval("held = null").unwrap();
        assert_eq!(state(), "true,false,false lost");
        engine::sweep_weak_targets().unwrap();
        assert_eq!(state(), "false,false,false lost,held");
    });
}

#[test]
fn modules_are_linked_by_the_host() {
    thread_local!(static IMPORTS: RefCell<Vec<Import>> = RefCell::default());
    struct Importer;
    impl Host for Importer {
        fn import(&self, import: Import) {
            IMPORTS.with_borrow_mut(|imports| imports.push(import));
        }
    }
    let request = |specifier: &str, kind: Option<&str>| ModuleRequest {
        specifier: specifier.into(),
        kind: kind.map(Into::into),
    };
    in_realm_with(Limits::default(), Importer, || {
        let main = "
            import { two } from './two';
            import data from './data' with { type: 'json' };
            export const one = 1;
            globalThis.sum = two() + data + (await import('./late')).late + import.meta.extra;";
        let [main, two, data, late] = [
            ("main", main),
            ("two", "import { one } from './main'; export const two = () => one + one;"),
            ("data", "export default 10;"),
            ("late", "export const late = 100;"),
        ]
        .map(|(name, text)| Module::compile(text, name, 1).unwrap());
        assert_eq!(main.requests().unwrap(), [request("./two", None), request("./data", Some("json"))]);
        main.resolve(0, &two);
        main.resolve(1, &data);
        assert!(main.evaluate().is_err(), "one request is still open");
        two.resolve(0, &main);
        main.meta().unwrap().set("extra", 1000).unwrap();
        let done = main.evaluate().unwrap();

        let import = IMPORTS.take().pop().unwrap();
        assert_eq!((import.referrer.as_deref(), import.request), (Some("main"), request("./late", None)));
        drain();
        assert!(matches!(done.promise_state(), Some(PromiseState::Pending)));
        late.evaluate().unwrap();
        import.result.settle(late.namespace());
        drain();
        assert!(matches!(done.promise_state(), Some(PromiseState::Fulfilled(_))));
        assert_eq!(text("sum"), "1112");
    });
}

#[test]
fn modules_that_fail_or_never_run_are_freed() {
    in_realm(|| {
        let compile = |text| Module::compile(text, "module", 1).unwrap();
        let (importer, empty) = (compile("import { absent } from 'empty'"), compile(""));
        importer.resolve(0, &empty);
        let error = importer.evaluate().err().unwrap();
        assert_eq!(error.0.get("name").unwrap().to_text().unwrap(), "SyntaxError");
        assert!(importer.evaluate().is_err());
        let thrower = compile("throw 1").evaluate().unwrap();
        assert!(matches!(thrower.promise_state(), Some(PromiseState::Rejected(_))));
        compile("await new Promise(() => {})").evaluate().unwrap();
        compile("import 'never'");
    });
}

#[test]
fn rejections_are_tracked() {
    struct Tracker(Rc<RefCell<Vec<bool>>>);
    impl Host for Tracker {
        fn track_rejection(&self, _: engine::Value, is_handled: bool) {
            self.0.borrow_mut().push(is_handled);
        }
    }
    let reports = |script: &str| {
        let reports = Rc::<RefCell<Vec<bool>>>::default();
        in_realm_with(Limits::default(), Tracker(reports.clone()), || {
            eval(script).unwrap();
            drain();
        });
        reports.take()
    };
    assert_eq!(reports("Promise.reject().catch(() => {})"), [false, true]);
    assert_eq!(reports("Promise.resolve().then(() => { throw 1 })"), [false]);
    assert_eq!(reports("Promise.resolve().then(() => { throw 1 }).then().catch(() => {})"), [false; 0]);
    assert_eq!(reports("(async () => { await (async () => { throw 1 })() })()"), [false, true, false]);
}
