//! What is printed, and what a bad file does to the others.

use std::fs;

use super::{PASSES, project, shows, statuses};

#[test]
#[ignore = "needs `npm ci`"]
fn the_report_is_the_same_for_any_number_of_renderers() {
    let fails = "test('quiet', () => console.log('hello'));\ntest('differs', () => {\n  console.log('about to');\n  expect([1, 2]).toEqual([1, 3]);\n});\n";
    let folder = project(&[("a.test.js", PASSES), ("b.test.js", fails)]);
    for jobs in [1, 2] {
        let outcome = folder.loopglass(&format!("test --jobs {jobs}")).exits(1);
        assert_eq!(outcome.stdout.rsplit_once("Time").unwrap().0, include_str!("report.txt"));
    }
}

#[test]
#[ignore = "needs `npm ci`"]
fn a_bad_file_fails_alone() {
    let between = |body: &str| {
        format!("test('before', () => {{}}); test('bad', () => {{ {body} }}); test('after', () => {{}})")
    };
    let folder = project(&[
        ("a.test.js", "test('x', () => {"),
        ("b.test.js", &between("for (;;);")),
        ("c.test.js", &between("/(a+)+b/.test('a'.repeat(99))")),
        (
            "d.test.js",
            "globalThis.mark = 1; test('rejects', async () => { Promise.reject(new Error('stray')) })",
        ),
        ("e.test.js", "test('is isolated', () => expect(globalThis.mark).toBe(undefined))"),
    ]);
    let report = folder.loopglass("test --jobs 1 --task-limit 200ms --json").exits(3).json();
    let expected = [
        "b.test.js before: passed",
        "b.test.js bad: failed",
        "b.test.js after: not-run",
        "c.test.js before: passed",
        "c.test.js bad: failed",
        "c.test.js after: not-run",
        "d.test.js rejects: passed",
        "e.test.js is isolated: passed",
    ];
    assert_eq!(statuses(&report), expected);
    assert_eq!(report["counts"]["failed_files"], 4);
    assert_eq!(report["files"][0]["errors"][0]["place"]["file"], "a.test.js");
}

#[test]
#[ignore = "needs `npm ci`"]
fn a_tests_text_stays_text() {
    let test = r#"test('<b> & "\x1b[2J\0\uffff', () => { console.log(']]>\x1b]0;x\x07'); throw new Error('</failure>\x1b[1A') });
        test.skip('skipped')"#;
    let folder = project(&[("a.test.js", test), ("b.test.js", "throw new Error('at the top')")]);
    let outcome = folder.loopglass("test --junit out/junit.xml").exits(1);
    shows(&outcome, &["\\u{1b}[2J", "</failure>\\u{1b}[1A"]);
    let xml = fs::read_to_string(folder.0.path().join("out/junit.xml")).unwrap();
    assert!(
        !format!("{}{xml}", outcome.stdout).contains(['\x1b', '\0', '\x07']) && !xml.contains('\u{ffff}')
    );
    for part in
        [r#"tests="3""#, r#"failures="1""#, r#"errors="1""#, "&lt;b&gt; &amp;", "<skipped", "at the top"]
    {
        assert!(xml.contains(part), "no {part} in {xml}");
    }
    assert_eq!(xml.matches("</failure>").count(), 1);
}

#[test]
#[ignore = "needs `npm ci`"]
fn leaks_and_timeouts_name_their_lines() {
    let tests = "test('leaks', () => {\n  setInterval(() => {}, 100);\n});\ntest('hangs', async () => {\n  await new Promise(() => {});\n}, 500);";
    let outcome = project(&[("a.test.js", tests)]).loopglass("test").exits(1);
    shows(&outcome, &["leak: setInterval 100 ms from a.test.js:2:", "it was waiting at", "a.test.js:5:"]);
}
