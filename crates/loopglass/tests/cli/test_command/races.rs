//! `--explore`, on `tests/vitest/races`.

use std::{fs, process::Command};

use super::{project, shows, statuses};
use crate::support::{Outcome, loopglass, repository};

#[test]
#[ignore = "needs `npm ci`"]
fn racy_tests_fail_and_replay_and_no_other_does() {
    let saved = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| {
        Outcome::of(loopglass().current_dir(repository().join("tests/vitest/races")).args(arguments))
    };
    run(&["test"]).exits(0);
    let folder = saved.path().to_str().unwrap();
    let report = run(&["test", "--explore", "20", "--seed", "1", "--json", "--save", folder]).exits(1).json();
    let failed: Vec<_> = statuses(&report).into_iter().filter(|line| !line.ends_with(": passed")).collect();
    assert!(failed.len() == 5 && failed.iter().all(|line| line.ends_with(" racy: failed")), "{failed:#?}");

    for file in report["files"].as_array().unwrap() {
        let name = file["file"].as_str().unwrap();
        for test in file["tests"].as_array().unwrap() {
            let exploration = &test["exploration"];
            assert!(exploration["runs"].as_u64() > Some(1), "{name}: {test}");
            assert!(name != "patient.test.jsx" || exploration["inconclusive"].as_u64() > Some(0), "{test}");
            let Some(schedule) = exploration["race"]["schedule"].as_str() else { continue };
            let replay = run(&["test", name, "--schedule", schedule, "--json"]).exits(1).json();
            assert_eq!(replay["files"][0]["tests"][0]["errors"][0]["message"], test["errors"][0]["message"]);
        }
    }
}

#[test]
#[ignore = "needs `npm ci`"]
fn the_printed_command_replays_in_a_shell_and_checks_a_fix() {
    let racy = "test(`it's $(false)`, async () => {
  const slow = new Promise((resolve) => setTimeout(resolve, 50));
  let isDone = false;
  const quick = new Promise((resolve) => setTimeout(() => resolve((isDone = true)), 10));
  await slow;
  console.log('done:', isDone);
  expect(isDone).toBe(true);
});";
    let name = "a b'$x.test.js";
    let folder = project(&[(name, racy)]);
    let outcome = folder.loopglass("test --explore 10").exits(1);
    shows(&outcome, &["It has a race", "the 10 ms timer from line 4", "1 race"]);
    let command =
        outcome.stdout.lines().find_map(|line| line.trim().strip_prefix("loopglass test ")).unwrap();
    let shell = |verb: &str| {
        let line = format!("\"$0\" {verb} {command}");
        Outcome::of(
            Command::new("sh")
                .args(["-c", &line])
                .arg(loopglass().get_program())
                .current_dir(folder.0.path()),
        )
    };
    shows(&shell("test").exits(1), &["expected false to be true", "done: false"]);
    shows(&shell("why").exits(1), &["done: false", "50 ms timer"]);
    shell("view --out view.html").exits(0);
    assert!(
        fs::read_to_string(folder.0.path().join("view.html")).unwrap().contains("expected false to be true")
    );

    fs::write(folder.0.path().join(name), racy.replace("await slow;", "await slow;\nawait quick;")).unwrap();
    shell("test").exits(0);
    fs::write(folder.0.path().join(name), racy.replace("it's", "renamed")).unwrap();
    assert_eq!(shell("test").code, Some(1));
}

#[test]
#[ignore = "needs `npm ci`"]
fn a_test_that_needs_an_earlier_one_is_named() {
    let tests = "let isReady; test('first', () => { isReady = true });
        test('second', async () => {
            await Promise.all([20, 10].map((ms) => new Promise((resolve) => setTimeout(resolve, ms))));
            expect(isReady).toBe(true);
        })";
    let outcome = project(&[("a.test.js", tests)]).loopglass("test --explore 5").exits(0);
    shows(
        &outcome,
        &["not explored, as it fails without the tests before it: second", "1 with only one order"],
    );
}

#[test]
#[ignore = "needs `npm ci`"]
fn a_version_1_schedule_replays_its_test_alone() {
    let mut test = loopglass();
    test.current_dir(repository().join("tests/races/schedules/pages"));
    let outcome =
        Outcome::of(test.args("test search.test.js --schedule ../version-1-test.json".split(' '))).exits(1);
    shows(&outcome, &["shows the last reply", "expected 10 to be 30"]);
    let all = outcome.stdout + &outcome.stderr;
    assert!(!all.contains("the wrong test ran") && !all.contains("still fit"), "{all}");
}
