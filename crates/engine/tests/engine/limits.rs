//! Counting work, and stopping script that will not stop.

use std::{cell::Cell, rc::Rc, thread};

use loopglass_engine::{self as engine, Host, Limits, Site, Thrown};

use crate::{Quiet, eval, in_realm, in_realm_with, text};

#[test]
fn work_is_counted_exactly() {
    in_realm(|| {
        let work = |script: &str| {
            let before = engine::work();
            eval(script).unwrap();
            engine::work() - before
        };
        let per_turn = |body: &str| {
            let turns = |count: u32| work(&format!("for (let i = 0; i < {count}; i++) {{ {body} }}"));
            (turns(110_000) - turns(10_000)) as f64 / 100_000.0
        };
        eval("function empty() {}").unwrap();
        assert_eq!(per_turn(""), 1.0);
        assert_eq!(per_turn("if (i & 1) empty; else i ? 1 : 2;"), 1.0);
        assert_eq!(per_turn("empty()"), 3.0);
        assert_eq!(per_turn("Math.abs(i)"), 3.0);

        let before = engine::work();
        engine::charge(3 * engine::TICK);
        assert_eq!(engine::work() - before, 3 * engine::TICK);
    });
}

/// Halts script after a few ticks, and notes its line.
#[derive(Clone, Default)]
struct Budget(Rc<Cell<Option<u32>>>);

impl Host for Budget {
    fn tick(&self) {
        if engine::work() > 20 * engine::TICK {
            self.0.set(Site::here().locate().map(|location| location.line));
            engine::halt();
        }
    }
}

fn line_of_halt(script: &str) -> Option<u32> {
    let budget = Budget::default();
    in_realm_with(Limits::default(), budget.clone(), || {
        let outcome = eval(script).and_then(|_| {
            while engine::run_microtask()? {}
            Ok(())
        });
        assert!(outcome.is_err_and(|thrown| thrown.is_halt()) || engine::is_halted());
        assert!(engine::Realm::current_global().get("escaped").unwrap().is_undefined(), "{script}");
        assert!(eval("1").is_err(), "a halt is for good");
    });
    budget.0.get()
}

#[test]
fn a_loop_is_stopped_on_its_own_line() {
    for endless in ["while (true) {}", "for (;;);", "do {} while (1)", "again: for (;;) continue again;"] {
        assert_eq!(line_of_halt(&format!("Math.abs(1);\n\n{endless}\nMath.abs(2);")), Some(3), "{endless}");
    }
}

/// A built-in that turns errors into rejections may return, but then nothing more can be called.
#[test]
fn a_halt_cannot_be_caught() {
    for script in [
        "try { for (;;); } catch { flee() } finally { flee() }",
        "new Promise(() => { for (;;); }); flee()",
        "(async () => { for (;;); })(); flee()",
        "(async () => { for (;;) await 0; })().catch(flee)",
        "(async function* () { for (;;); })().next(); flee()",
        "Promise.try(() => { for (;;); }); flee()",
        "Promise.resolve({ get then() { for (;;); } }); flee()",
        "Promise.resolve().then(() => { for (;;); }).catch(flee)",
    ] {
        assert_eq!(
            line_of_halt(&format!("{script}; function flee() {{ globalThis.escaped = 1 }}")),
            Some(1),
            "{script}"
        );
    }
}

#[test]
fn a_catastrophic_regex_can_be_halted() {
    let script = "\ntry { /^(a+)+$/.test('a'.repeat(60) + 'b') } catch { globalThis.escaped = 1 }";
    assert_eq!(line_of_halt(script), Some(2));
}

#[test]
fn a_thrown_string_has_a_site() {
    in_realm(|| {
        eval("function fail() {\n\n  throw 'text';\n}\nfail();").err().unwrap();
        let location = Thrown::last_throw().locate().unwrap();
        assert_eq!((location.script.as_str(), location.line, location.column), ("test.js", 3, 3));
    });
}

#[test]
fn deep_recursion_ends_in_a_range_error() {
    let script = "
        let depth = 0;
        const dive = () => 1 + dive(depth++);
        try { dive(); } catch (error) { `${depth > 10000} ${error}` }";
    let limits = Limits { stack_bytes: 15 << 20, ..Limits::default() };
    let run = move || in_realm_with(limits, Quiet, || text(script));
    let outcome = thread::Builder::new().stack_size(16 << 20).spawn(run).unwrap().join().unwrap();
    assert_eq!(outcome, "true RangeError: Maximum call stack size exceeded");
}

#[test]
fn the_heap_limit_cannot_be_caught() {
    struct Counter(Rc<Cell<u32>>);
    impl Host for Counter {
        fn out_of_memory(&self) {
            self.0.set(self.0.get() + 1);
        }
    }
    let limits = Limits { heap_bytes: 8 << 20, ..Limits::default() };
    for hoard in
        ["{}", "new ArrayBuffer(1 << 20)", "'a'.repeat(1 << 16)", "() => all", "new Promise(() => {})"]
    {
        let reports = Rc::<Cell<u32>>::default();
        in_realm_with(limits, Counter(reports.clone()), || {
            let script =
                format!("var escaped, all; try {{ for (;;) all = [all, {hoard}] }} catch {{ escaped = 1 }}");
            assert!(eval(&script).err().unwrap().is_halt());
            assert!(engine::Realm::current_global().get("escaped").unwrap().is_undefined(), "{hoard}");
        });
        assert_eq!(reports.get(), 1);
    }
    let garbage = "for (let i = 0; i < 200000; i++) { const cycle = {}; cycle.self = cycle; } 'done'";
    assert_eq!(in_realm_with(limits, Quiet, || text(garbage)), "done");
}

#[test]
fn a_full_heap_halts_the_compiler_cleanly() {
    let script = "for (const { a = 1 } of []) try { (() => a ? b : c)() } finally {}".repeat(200)
        + "for (;;) a = [this.a]";
    for heap_bytes in (200_000..700_000).step_by(5_003) {
        let limits = Limits { heap_bytes, ..Limits::default() };
        in_realm_with(limits, Quiet, || assert!(eval(&script).err().unwrap().is_halt()));
    }
}
