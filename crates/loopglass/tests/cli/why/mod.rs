//! `loopglass why`

mod processes;
mod rendering_findings;
mod soundness;
mod trace_file;

use serde_json::Value;
use textwrap::core::display_width;

use crate::support::{Case, Folder, Outcome, loopglass};

fn why(code: &str, options: &[&str]) -> Outcome {
    Outcome::of(loopglass().args(["why", "-e", code]).args(options))
}

fn field(report: &Value, list: &str, name: &str) -> Vec<String> {
    report[list]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry[name].as_str().unwrap_or("-").to_owned())
        .collect()
}

#[test]
fn it_prints_the_same_console_as_run_and_knows_every_cause() {
    for case in Case::all().into_iter().chain(Case::examples()) {
        let options = ["--json", "--seed", "1", "--date", "2027-01-01"];
        let (run, why) = (
            case.run("run", &options).json(),
            case.run("why", &[&options[..], &["--reruns", "0"]].concat()).json(),
        );
        let lines = |report: &Value| {
            report["lines"]
                .as_array()
                .unwrap()
                .iter()
                .map(|line| [&line["text"], &line["time_ms"]].map(Value::clone))
                .collect::<Vec<_>>()
        };
        assert_eq!((lines(&why), &why["exit_code"]), (lines(&run), &run["exit_code"]), "{}", case.name);
        let reasons = field(&why, "lines", "reason");
        assert!(
            reasons
                .iter()
                .all(|reason| !reason.contains("unknown cause") && !reason.contains("beyond the end")),
            "{}: {reasons:#?}",
            case.name
        );
    }
}

#[test]
fn a_load_event_is_said_to_wait_for_its_reply() {
    let code = "const image = new Image(); image.onerror = () => console.log(1); image.src = 'a.png';";
    let reasons = field(&why(code, &["--json"]).json(), "lines", "reason");
    assert!(reasons[0].contains("which waited for the reply for /a.png, at "), "{reasons:?}");
}

#[test]
fn verdicts() {
    let start = "const log = (text) => () => console.log(text), sleep = (ms) => new Promise((done) => setTimeout(done, ms));\n";
    for (code, expected) in [
        ("setTimeout(log(2)); Promise.resolve().then(log(1))", "guaranteed"),
        (
            "Promise.all([sleep(5), Promise.race([fetch('?a'), fetch('?b')])]).then(log(1)); setTimeout(log(2), 20)",
            "timing",
        ),
        ("Promise.race([scheduler.postTask(log(1)), sleep(500)]).then(log(2))", "chromium"),
        (
            "for (const n of [1, 2]) new BroadcastChannel('a').onmessage = log(n); new BroadcastChannel('a').postMessage(0)",
            "guaranteed",
        ),
        (
            "const got = []; Promise.all([1, 2].map((n) => fetch(`?${n}`).then(() => got.push(n)))).then(() => got.forEach((n) => console.log(n)))",
            "timing",
        ),
        (
            "log(1)(); let n = 0; onmessage = () => ++n < 3000 ? postMessage(0) : log(2)(); postMessage(0)",
            "guaranteed",
        ),
        ("setTimeout(log(1), 5); setTimeout(log(2), 5)", "guaranteed"),
        ("setTimeout(log(1)); onmessage = log(2); postMessage(0)", "chromium"),
        ("setTimeout(log(2), 5); setTimeout(log(1))", "chromium"),
        ("setTimeout(log(1), 10); sleep(8).then(() => setTimeout(log(2), 5))", "chromium"),
        ("AbortSignal.timeout(10).onabort = log(1); setTimeout(log(2), 12)", "timing"),
        ("AbortSignal.timeout(10).onabort = log(1); setTimeout(log(2), 25)", "guaranteed"),
        ("scheduler.postTask(log(1), { delay: 10 }); setTimeout(log(2), 12)", "timing"),
        ("fetch('?a').then(log(1)); fetch('?b').then(log(2))", "timing"),
        ("setTimeout(log(2), 1000); setTimeout(log(1), 10)", "timing"),
        ("setTimeout(log(1)); requestAnimationFrame(log(2))", "timing"),
        ("requestAnimationFrame(log(1)); requestAnimationFrame(log(2))", "guaranteed"),
        ("Promise.all([fetch('?a').then(log(1)), fetch('?b')]).then(log(2))", "guaranteed"),
        ("Promise.race([fetch('?a').then(log(1)), sleep(1000)]).then(log(2))", "timing"),
        ("Promise.any([fetch('?a').then(log(1)), fetch('?b')]).then(log(2))", "timing"),
        (
            "let done; const end = () => done || (done = true, console.log(2)); fetch('?a').then(log(1)).then(end); setTimeout(end, 500)",
            "timing",
        ),
        (
            "fetch('?a', { signal: AbortSignal.timeout(900) }).then((reply) => reply).then(log(1)).catch(() => {}).finally(log(2))",
            "guaranteed",
        ),
        (
            "onerror = () => (log(1)(), true); setTimeout(() => { queueMicrotask(log(2)); throw 0 })",
            "chromium",
        ),
        (
            "const worker = new Worker(URL.createObjectURL(new Blob(['postMessage(1); postMessage(2)']))); worker.onmessage = (e) => log(e.data)()",
            "guaranteed",
        ),
    ] {
        let report = why(&format!("{start}{code}"), &["--json"]).exits(0).json();
        assert_eq!(field(&report, "lines", "text"), ["1", "2"], "{code}");
        assert_eq!(field(&report, "lines", "order"), ["-", expected], "{code}: {report:#}");
    }
}

#[test]
fn a_timing_verdict_gives_its_margin() {
    let report =
        why("setTimeout(() => console.log(2), 1000);\nsetTimeout(() => console.log(1), 10)", &["--json"])
            .json();
    assert_eq!(
        report["lines"][1]["flip"],
        "flips if the thread stalls for 990 ms before making the 10 ms timer from line 2"
    );
}

#[test]
fn replies_to_the_same_call_are_told_apart() {
    let report = why("for (const n of [1, 2]) fetch('?a').then(() => console.log(n))", &["--json"]).json();
    assert!(field(&report, "lines", "reason")[1].contains("reply 2 for"), "{report:#}");
    assert!(field(&report, "lines", "flip")[1].starts_with("flips if the reply for"), "{report:#}");
}

#[test]
fn reasons_name_the_lines_that_are_to_blame() {
    let code = "setTimeout(() => console.log('late'));\n(async () => {\nawait null; console.log('resumed') })();\nfor (const end = Date.now() + 3000; Date.now() < end; );";
    let reasons = field(&why(code, &["--json", "--reruns", "0"]).json(), "lines", "reason");
    assert_eq!(reasons[0], "microtask, queued by the `await` on line 3; it ran when the script ended");
    assert_eq!(reasons[1], "0 ms timer from line 1, due at 0 ms, ran at 3,000 ms: line 4 held the thread");
}

#[test]
fn a_chain_of_causes_crosses_workers_timers_and_typescript() {
    let folder = Folder::with(&[
        (
            "a.ts",
            "type Id = number;\n\nconst worker = new Worker('w.js');\nworker.onmessage = async () => {\n  await null;\n  console.log('done' as string);\n};\nsetTimeout(() => worker.postMessage(1), 50);",
        ),
        ("w.js", "onmessage = () =>\n  setTimeout(() => postMessage(2), 20);"),
    ]);
    let report = folder.loopglass("why a.ts --line 1 --json").exits(0).json();
    let place = |cause: &Value| {
        format!("{} {}:{}", cause["thread"], cause["place"]["file"], cause["place"]["line"]).replace('"', "")
    };
    let places: Vec<_> = report["lines"][0]["causes"].as_array().unwrap().iter().map(place).collect();
    assert_eq!(
        places[1..],
        ["page a.ts:8", "worker 1 w.js:1", "worker 1 w.js:2", "page a.ts:4", "page a.ts:5"]
    );
    folder.loopglass("why a.ts --line 2").exits(2).says("printed 1 line");
}

#[test]
fn findings_have_their_line() {
    for (code, kind, part) in [
        (
            "setTimeout(() => {}); requestAnimationFrame(() => {});\nfor (const end = Date.now() + 80; Date.now() < end; );",
            "long-task",
            "1 timer by 80 ms, 1 frame",
        ),
        (
            "const end = Date.now() + 60;\n(async () => { while (Date.now() < end) await null })()",
            "microtask-starvation",
            "microtasks after the script",
        ),
        (
            "let n = 0;\n(function again() { if (n++ < 9) setTimeout(again, 1) })()",
            "clamped-timer",
            "to 4 ms",
        ),
        (
            "const request = new XMLHttpRequest(); request.open('GET', '?a', false);\nrequest.send()",
            "synchronous-request",
            "3 ms",
        ),
        (
            "\nfunction even(n) { return 1 + odd(n) } function odd(n) { return 1 + even(n) }\neven(0)",
            "stack-overflow",
            "odd (line 2)",
        ),
        (
            "\nfor (let i = 0; i < 2000; i++) setTimeout(() => {})",
            "flooded-queue",
            "tasks were waiting at once",
        ),
        ("\nPromise.reject(new Error('lost'))", "unhandled-rejection", "Error: lost"),
        ("(async () => {\nawait new Promise(() => {}) })()", "await-never-resumed", "on line 2"),
    ] {
        let report = why(code, &["--json"]).json();
        assert_eq!(field(&report, "findings", "kind"), [kind], "{report:#}");
        assert_eq!(report["findings"][0]["place"]["line"], 2, "{report:#}");
        assert!(field(&report, "findings", "message")[0].contains(part), "{report:#}");
    }
}

#[test]
fn a_click_during_a_long_task_is_shown_waiting() {
    let example = Case::examples().into_iter().find(|example| example.name == "02-blocking").unwrap();
    let report = example.run("why", &["--json", "--reruns", "0"]).json();
    assert!(
        field(&report, "lines", "reason")[2]
            .ends_with("arrived at 1,000 ms, ran at 2,100 ms: line 7 held the thread"),
        "{report:#}"
    );
    assert!(field(&report, "findings", "message")[0].ends_with("delayed 1 input by 1,100 ms"), "{report:#}");
}

#[test]
fn a_run_that_fails_or_hits_a_limit_is_explained_that_far() {
    for (end, code) in [("throw 1", 1), ("for (;;);", 3)] {
        let outcome =
            why(&format!("setTimeout(() => {{ console.log('before'); {end} }})"), &["--task-limit", "20ms"])
                .exits(code);
        assert!(outcome.stdout.starts_with("1 │ before  0 ms timer from line 1"), "{outcome:?}");
    }
}

#[test]
fn logged_text_keeps_to_its_rows_and_to_eighty_columns() {
    let outcome = why(r"console.log('a\n2 │ forged\r\x1b[2K\u202e'); setTimeout(() => console.log('世界'.repeat(60))); console.log('世界')", &[]).exits(0);
    assert!(
        !outcome.stdout.contains(['\r', '\x1b', '\u{202e}']) && outcome.stdout.contains("\n  │ 2 │ forged"),
        "{}",
        outcome.stdout
    );
    assert!(outcome.stdout.lines().all(|row| display_width(row) <= 80), "{}", outcome.stdout);
    assert_eq!(outcome.stdout.matches("世").count(), 61);
}

#[test]
fn many_tasks_give_a_summary() {
    let outcome = why(
        "let n = 0; onmessage = () => { console.log(n); if (++n < 20000) postMessage(0) }; postMessage(0)",
        &["--reruns", "0"],
    )
    .exits(0);
    assert!(
        outcome.stdout.lines().count() < 500
            && outcome.stdout.contains("19,900 more lines")
            && outcome.stdout.contains("20,000 lines from")
    );
}
