//! Runaways end with exit code 3, at their own line.

use crate::support::eval;

const QUICK: &[&str] = &["--task-limit", "20ms"];

#[test]
fn an_endless_loop_names_its_line_what_it_starved_and_the_option() {
    let code = "console.log('before'); setTimeout(() => {});\ntry { while (true) {} } finally { console.log('after') }";
    for clock in ["virtual", "real"] {
        let outcome = eval(code, &[QUICK, &["--clock", clock]].concat()).exits(3).prints("before\n");
        outcome.says("[eval]:2:").says("starved: setTimeout at [eval]:1").says("--task-limit");
    }
}

#[test]
fn endless_microtasks_are_named_as_the_cause() {
    for code in
        ["\n(function again() { queueMicrotask(again) })()", "\n(async () => { for (;;) await null })()"]
    {
        eval(code, QUICK).exits(3).says("microtasks kept the event loop waiting").says("[eval]:2:");
    }
}

#[test]
fn a_catastrophic_regex_is_stopped() {
    eval("\n/(a+)+$/.test('a'.repeat(60) + 'b')", QUICK).exits(3).says("[eval]:2:").says("--task-limit");
}

#[test]
fn a_loop_of_slow_built_ins_is_stopped() {
    eval("const big = new Float64Array(3e6);\nfor (;;) big.reverse()", QUICK)
        .exits(3)
        .says("[eval]:2:")
        .says("--task-limit");
}

#[test]
fn a_memory_bomb_cannot_catch_its_limit() {
    let code =
        "const all = [];\ntry { for (;;) all.push(new Array(1e4).fill(0)) } catch { console.log('caught') }";
    eval(code, &["--memory-limit", "32"]).exits(3).prints("").says("[eval]:2:").says("--memory-limit");
}

#[test]
fn a_flood_of_tasks_hits_the_memory_limit() {
    eval("const f = () => { for (;;) postMessage(new ArrayBuffer(1e6)) }; f()", &["--memory-limit", "32"])
        .exits(3)
        .says("--memory-limit");
}

#[test]
fn an_endless_worker_is_stopped() {
    eval("new Worker(URL.createObjectURL(new Blob(['for (;;);'])))", QUICK).exits(3).says("blob:");
}

#[test]
fn workers_are_limited_in_number() {
    eval(
        "const url = URL.createObjectURL(new Blob([''])); for (let i = 0; i < 300; i++) new Worker(url)",
        &[],
    )
    .exits(3)
    .says("256 workers");
}

#[test]
fn recursion_goes_ten_thousand_deep_and_then_throws() {
    let code = "let depth = 0; const dive = () => { depth++; dive() };
        try { dive() } catch (error) { console.log(error.name, depth >= 10000) }
        let deep = []; for (let i = 0; i < 1e6; i++) deep = [deep];
        try { structuredClone(deep) } catch (error) { console.log(error.name) }";
    eval(code, &[]).exits(0).prints("RangeError true\nRangeError\n");
}
