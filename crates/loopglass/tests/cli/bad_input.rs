//! Mistakes get a clear message, and the output so far is kept.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
};

use crate::support::{Folder, Outcome, eval, loopglass, signal};

#[test]
fn each_command_has_examples_and_completions() {
    let output = |arguments: &[&str]| Outcome::of(loopglass().args(arguments)).exits(0).stdout;
    let completions = output(&["completions", "fish"]);
    for command in ["run", "why", "view", "explore", "test"] {
        assert!(output(&[command, "--help"]).contains(&format!("Examples:\n  loopglass {command}")));
        assert!(completions.contains(&format!("-a \"{command}\"")), "{completions}");
    }
}

#[test]
fn a_syntax_error_shows_its_line() {
    let folder = Folder::with(&[("src/a.js", "let fine = 1;\nlet broken = ;\n")]);
    folder
        .loopglass("run src/a.js")
        .exits(1)
        .says("SyntaxError")
        .says("src/a.js:2:")
        .says("2 | let broken = ;");
}

#[test]
fn a_syntax_error_in_a_module_worker_fails_the_run() {
    let folder = Folder::with(&[("a.js", "new Worker('w.js', { type: 'module' })"), ("w.js", "\nlet let;")]);
    folder.loopglass("run a.js").exits(1).says("SyntaxError").says("w.js:2:");
}

#[test]
fn a_dead_end_says_what_to_try() {
    let folder = Folder::with(&[("a.js", ""), ("a.html", ""), ("a.actions", "click p")]);
    folder.loopglass("a.js").exits(2).says("loopglass run a.js");
    folder.loopglass("run a.html a.actions").exits(2).says("`--actions a.actions`");
    folder.loopglass("run localhost:3000").exits(2).says("`http://localhost:3000`");
    for (command, hint) in
        [("explore a.html", "--actions"), ("explore a.js", "`why`"), ("why a.js", "console.log")]
    {
        assert!(folder.loopglass(command).exits(0).stdout.contains(hint), "{command}");
    }
}

#[test]
fn a_missing_file_is_named() {
    Folder::with(&[("a.js", "")]).loopglass("run b.js").exits(2).says("cannot read b.js");
    Folder::with(&[("a.js", "import './b.js'")])
        .loopglass("run a.js")
        .exits(1)
        .says("cannot load b.js: not found");
}

#[test]
fn failures_keep_the_output_and_the_run_goes_on() {
    let later = "console.log(1); setTimeout(() => console.log(2), 5);";
    for (failure, message) in [
        ("throw new Error('boom')", "Uncaught Error: boom"),
        ("throw 'text'", "Uncaught text"),
        ("Promise.reject(new TypeError('no'))", "Uncaught (in promise) TypeError: no"),
        ("console.assert(false, 'oh %s', 'dear')", "Assertion failed: oh dear"),
    ] {
        eval(&format!("{later}\n{failure}"), &[]).exits(1).prints("1\n2\n").says(message).says("[eval]:2:");
    }
}

#[test]
fn a_handled_error_is_no_failure() {
    eval(
        "onerror = () => true; onunhandledrejection = (e) => e.preventDefault(); Promise.reject(1); throw 2",
        &[],
    )
    .exits(0);
}

#[test]
fn node_only_code_is_told_that_this_is_a_browser() {
    for code in
        ["require('fs')", "process.nextTick(() => {})", "setImmediate(() => {})", "import fs from 'node:fs'"]
    {
        eval(code, &[]).exits(1).says("loopglass is a browser");
    }
}

#[test]
fn a_mistake_in_an_actions_file_names_its_line() {
    let folder = Folder::with(&[("a.js", ""), ("typo", "# start\nwiat 5\n"), ("unit", "wait soon\n")]);
    folder.loopglass("run a.js --actions typo").exits(2).says("typo:2").says("`wiat` is not an action");
    folder.loopglass("run a.js --actions unit").exits(2).says("unit:1").says("`soon` is not a duration");
}

#[test]
fn a_page_reads_nothing_hidden_or_outside_its_root() {
    let paths = "['../secret.txt', '%2e%2e/secret.txt', '..%2fsecret.txt', 'link.txt', '.env', '%2eenv', 'to-env', '.git/config', 'open.txt']";
    let code = format!("for (const path of {paths}) if ((await fetch(path)).ok) console.log(path)");
    let folder = Folder::with(&[
        ("secret.txt", ""),
        ("site/.env", ""),
        ("site/.git/config", ""),
        ("site/open.txt", ""),
        ("site/a.js", &code),
    ]);
    for (target, link) in [("../secret.txt", "site/link.txt"), (".env", "site/to-env")] {
        std::os::unix::fs::symlink(target, folder.0.path().join(link)).unwrap();
    }
    folder.loopglass("run site/a.js").exits(0).prints("open.txt\n");
}

#[test]
fn a_page_cannot_steer_the_terminal_through_an_error() {
    let outcome = eval(r"console.warn('\x1b[2J'); throw new Error('\x1b[1A\r')", &[]).exits(1);
    assert!(!outcome.stderr.contains(['\x1b', '\r']), "{outcome:?}");
}

/// Returns once the first line has been printed.
fn start(code: &str, clock: &str) -> Child {
    let mut command = loopglass();
    command.args(["run", "-e", code, "--clock", clock, "--task-limit", "1h"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "first\n");
    child
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = start("for (;;) console.log('first')", "virtual");
    child.stdout.take();
    assert_eq!(Outcome::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}

#[test]
fn ctrl_c_ends_a_busy_or_a_sleeping_run() {
    for (code, clock) in [
        ("console.log('first'); for (;;);", "virtual"),
        ("console.log('first'); setTimeout(() => {}, 1e7)", "real"),
    ] {
        let child = start(code, clock);
        signal("INT", child.id());
        assert_eq!(Outcome::from(child.wait_with_output().unwrap()).exits(130).stderr, "");
    }
}
