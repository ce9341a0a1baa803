//! What the console prints, and where.

use crate::support::eval;

#[test]
fn only_log_info_and_debug_go_to_standard_output() {
    let outcome =
        eval("for (const level of ['log', 'warn', 'info', 'error', 'debug']) console[level](level)", &[]);
    assert_eq!(outcome.exits(0).prints("log\ninfo\ndebug\n").stderr, "warn\nerror\n");
}

#[test]
fn values_are_readable() {
    for (value, text) in [
        ("'a', 1, -0, 2n, null, undefined, Symbol('s')", "a 1 -0 2n null undefined Symbol(s)"),
        (
            "[1, , 'x'], { a: { b: [true] }, 'c d': f => f }",
            "[1, empty, 'x'] {a: {b: [true]}, 'c d': ƒ c d()}",
        ),
        (
            "new Map([[1, new Set('a')]]), new Uint8Array(2)",
            "Map(1) {1 => Set(1) {'a'}} Uint8Array(2) [0, 0]",
        ),
        ("new (class Point { x = 1 })(), /a/g", "Point {x: 1} /a/g"),
        ("Promise.resolve(1), new Promise(() => {})", "Promise {<fulfilled>: 1} Promise {<pending>}"),
        ("((a) => (a.a = a))({})", "{a: [Circular]}"),
        ("{ get a() { throw 1 } }, new Proxy({}, { ownKeys() { throw 1 } })", "{a: (...)} Proxy"),
        ("'%s is %d%%%c', 'it', 4.5, 'color: red', [1]", "it is 4% [1]"),
        ("new RangeError('bad')", "RangeError: bad\n    at http://localhost/[eval]:1:13"),
    ] {
        eval(&format!("console.log({value})"), &[]).exits(0).prints(&format!("{text}\n"));
    }
}

#[test]
fn groups_counts_and_tables() {
    let code = "console.group('g'); console.count(); console.count(); console.groupEnd(); console.table([{ 名: '世界' }, 2])";
    eval(code, &[]).exits(0).prints(
        "g\n  default: 1\n  default: 2\n(index)  名      Value\n0        '世界'\n1                2\n",
    );
}

#[test]
fn json_holds_the_lines_and_the_diagnostics() {
    let outcome = eval(
        "console.log('a'); setTimeout(() => { console.warn('b'); throw 1 }, 100)",
        &["--json", "--seed", "5"],
    )
    .exits(1);
    let report = outcome.json();
    assert_eq!((&report["lines"][0]["text"], &report["lines"][1]["level"]), (&"a".into(), &"warn".into()));
    assert!(report["lines"][1]["time_ms"].as_f64().unwrap() > 100.0);
    assert_eq!((&report["diagnostics"][0]["kind"], &report["seed"]), (&"uncaught-error".into(), &5.into()));
    assert_eq!(outcome.stderr, "");
}
