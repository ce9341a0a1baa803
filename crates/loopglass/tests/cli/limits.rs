//! Runaways end with exit code 3, at their own line.

use crate::support::{Folder, eval};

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

#[test]
fn output_that_is_held_is_limited_and_its_start_is_kept() {
    let log = "console.log('first');\nfor (let i = 0; i < 60; i++) console.log('x'.repeat(1e5))";
    let throw = "\nfor (let i = 0; i < 60; i++) reportError('x'.repeat(1e5))";
    let folder = Folder::with(&[("log.js", log), ("throw.js", throw)]);
    let run = |arguments: &str| folder.loopglass(&format!("{arguments} --memory-limit 8"));
    assert_eq!(run("run log.js").exits(0).stdout.lines().count(), 61);
    let report = run("run log.js --json").exits(3).json();
    assert_eq!(report["lines"][0]["text"], "first");
    assert_eq!(report["diagnostics"][0]["place"]["line"], 2);
    for arguments in ["why log.js", "explore log.js", "why throw.js"] {
        run(arguments).exits(3).says("more than the 4 MiB that are kept").says("--memory-limit");
    }
}

#[test]
fn the_stack_for_a_long_module_does_not_count_as_the_pages_memory() {
    let code = format!("export const all = [{}]; console.log(all.length)", "1,".repeat(100_000));
    let folder = Folder::with(&[("a.ts", &code), ("a.js", &code)]);
    for name in ["a.ts", "a.js"] {
        folder.loopglass(&format!("run {name} --memory-limit 32")).exits(0).prints("100000\n");
    }
}

#[test]
fn what_is_left_out_at_a_limit_is_told_once() {
    let nest = "let inner = document.body;
        for (let i = 0; i < SIZE; i++) inner = inner.appendChild(document.createElement('div'));
        inner.append('deep'); document.body.offsetHeight; inner.append('er'); document.body.offsetHeight";
    let frames = "for (let i = 0; i < SIZE; i++) document.body.append(document.createElement('iframe'))";
    let adopt = "document.adoptedStyleSheets = Array(SIZE).fill(new CSSStyleSheet())";
    let import = "const style = document.head.appendChild(document.createElement('style'));
        style.textContent = '@import \"data:text/css,p{}\";'.repeat(SIZE); style.onload = () => document.body.offsetHeight";
    for (code, below, past, message) in [
        (nest, 590, 610, "more than 600 elements deep"),
        (frames, 1000, 1002, "may have 1000 frames"),
        (adopt, 10_000, 10_002, "10000 sheets may be adopted"),
        (import, 1000, 1002, "may have 1000 imports"),
    ] {
        let run = |size: u32| eval(&code.replace("SIZE", &size.to_string()), &[]).exits(0);
        assert_eq!(run(below).stderr, "");
        assert_eq!(run(past).stderr.matches(message).count(), 1, "{message}");
    }
}
