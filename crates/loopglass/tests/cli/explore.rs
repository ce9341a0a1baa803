//! `loopglass explore`, and the replay of what it saves. `cargo xtask races` does the full-size searches.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::Stdio,
};

use serde_json::Value;

use crate::support::{Folder, Outcome, loopglass, race_pages, repository, signal};

/// Two replies, each of which adds its name to `order`. `then` runs once both have come.
fn two_replies(then: &str) -> Folder {
    let page = format!(
        "<p id=steady>Ready</p><p id=out></p><script>
        let order = '';
        const get = (name) => fetch('data?' + name).then(() => (order += name));
        Promise.all([get('a'), get('b')]).then(() => {{ {then} }});
        </script>"
    );
    Folder::with(&[("index.html", &*page), ("data", "")])
}

const SHOW: &str = "out.textContent = order";
const EXPLORE: &str = "explore index.html --seed 1 --date 2027-01-01 --runs 60";

fn findings(outcome: &Outcome) -> Vec<Value> {
    outcome.json()["findings"].as_array().unwrap().clone()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The one finding of a search in the folder.
fn find(folder: &Folder, options: &str) -> Value {
    let mut findings = findings(&folder.loopglass(&format!("{EXPLORE} --json{options}")).exits(1));
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings.remove(0)
}

fn on_page(command: &str, page: &Path, options: &[&str]) -> Outcome {
    let mut loopglass = loopglass();
    loopglass.arg(command).arg(page).arg("--actions").arg(page.with_file_name("user.actions"));
    Outcome::of(loopglass.args(["--seed", "1", "--date", "2027-01-01"]).args(options))
}

fn explore(page: &Path, options: &[&str]) -> (Outcome, Folder) {
    let saved = Folder::with::<&str>(&[]);
    let options = [options, &["--json", "--save", saved.0.path().to_str().unwrap()]].concat();
    (on_page("explore", page, &options), saved)
}

#[test]
fn each_race_is_found_and_replays() {
    for page in race_pages("buggy.html") {
        let (outcome, _saved) = explore(&page, &["--first", "--runs", "3000"]);
        assert_eq!(outcome.code, Some(1), "{page:?}: {outcome:#?}");
        let finding = findings(&outcome).remove(0);
        let replay = |command, options: &[&str]| {
            Outcome::of(
                loopglass()
                    .arg(command)
                    .arg(&page)
                    .args(["--schedule", text(&finding["schedule"])])
                    .args(options),
            )
        };
        let (run, why) = (replay("run", &["--print", "text"]), replay("why", &["--reruns", "0"]));
        assert!(!run.stderr.contains("still fit"), "{page:?}: {run:#?}");
        if finding["kind"] == "text" {
            assert_ne!(
                run.exits(0).stdout,
                on_page("run", &page, &["--print", "text"]).exits(0).stdout,
                "{page:?}"
            );
            why.exits(0);
        } else {
            run.exits(1).says(text(&finding["message"]));
            why.exits(1).says(text(&finding["message"]));
        }
    }
}

fn is_quiet(name: &str, runs: &str) {
    for page in race_pages(name) {
        let (outcome, saved) = explore(&page, &["--runs", runs]);
        assert_eq!((outcome.code, findings(&outcome)), (Some(0), Vec::new()), "{page:?}");
        assert!(outcome.json()["distinct_orders"].as_u64() > Some(1), "{page:?}");
        assert_eq!(fs::read_dir(saved.0.path()).unwrap().count(), 0);
    }
}

#[test]
fn fixed_pages_raise_no_alarm() {
    is_quiet("fixed.html", "80");
}

#[test]
fn lively_pages_raise_no_alarm() {
    is_quiet("index.html", "80");
}

#[test]
fn the_report_tells_a_story_and_a_command_that_replays_it() {
    let folder = two_replies(SHOW);
    let report = folder.loopglass(EXPLORE).exits(1).stdout;
    let prose = report.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "When the reply for /data?a (line 3) arrived after the reply for /data?b (line 3)",
        "Then the page showed \"ba\", not \"ab\"",
        "Chromium can produce this order",
    ] {
        assert!(prose.contains(part), "{report}");
    }
    let command = report.lines().find_map(|line| line.trim().strip_prefix("loopglass ")).unwrap();
    assert!(folder.loopglass(command).exits(0).stdout.contains("ba"));
}

#[test]
fn an_ignored_part_may_vary() {
    let folder = two_replies(SHOW);
    folder.loopglass(&format!("{EXPLORE} --ignore #out")).exits(0);
    assert_eq!(find(&folder, " --ignore #steady")["kind"], "text");
    folder.loopglass(&format!("{EXPLORE} --ignore ##")).exits(2);
}

#[test]
fn delays_stay_within_the_limit() {
    let page = "<script>let ok; fetch('index.html').then(() => (ok = true)); setTimeout(() => console.assert(ok), 6000)</script>";
    let folder = Folder::with(&[("index.html", page)]);
    folder.loopglass(EXPLORE).exits(0);
    assert_eq!(find(&folder, " --max-delay 7s")["kind"], "assert");
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let page = repository().join("tests/races/cases/lost-update/buggy.html");
    let [one, three] = ["1", "3"].map(|jobs| {
        let (outcome, _saved) = explore(&page, &["--runs", "120", "--jobs", jobs]);
        let read = |finding: &Value| fs::read_to_string(text(&finding["schedule"])).unwrap();
        let schedules: Vec<_> = findings(&outcome).iter().map(read).collect();
        (schedules, ["runs", "distinct_orders"].map(|key| outcome.json()[key].clone()))
    });
    assert!(!one.0.is_empty());
    assert_eq!(one, three);
}

#[test]
fn a_page_that_fails_undisturbed_has_no_race() {
    let folder = two_replies("throw new Error('always')");
    assert!(folder.loopglass(EXPLORE).exits(1).says("always").stdout.contains("fails undisturbed"));
    let outcome = folder.loopglass(&format!("{EXPLORE} --json")).exits(1);
    assert!(
        findings(&outcome).is_empty()
            && text(&outcome.json()["undisturbed"][0]["message"]).contains("always")
    );
}

#[test]
fn a_hang_or_exhausted_memory_is_a_finding_and_the_search_goes_on() {
    for (fault, limit) in [
        ("for (;;);", "--task-limit 60ms"),
        ("for (const all = []; ; ) all.push(new Uint8Array(1e6))", "--memory-limit 16"),
    ] {
        let folder = two_replies(&format!(
            "if (order == 'ba') {fault}; let ok; fetch('data').then(() => (ok = true)); setTimeout(() => console.assert(ok), 900)"
        ));
        let found = findings(
            &folder.loopglass(&format!("explore index.html --seed 1 --runs 200 --json {limit}")).exits(1),
        );
        let mut kinds: Vec<_> = found.iter().map(|finding| text(&finding["kind"])).collect();
        kinds.sort();
        assert_eq!(kinds, ["assert", "limit"]);
        let finding = found.iter().find(|finding| finding["kind"] == "limit").unwrap();
        let replay = format!("run index.html --schedule {}", text(&finding["schedule"]));
        folder.loopglass(&replay).exits(3).says(text(&finding["message"]));
    }
}

#[test]
fn the_replay_of_a_page_that_never_rests_ends_where_the_search_did() {
    // By the time that a plain run gives up, the page has put its text right.
    let folder = two_replies(&format!(
        "{SHOW}; let beats = 0; setInterval(() => ++beats > 200 && (out.textContent = 'ab'), 1000)"
    ));
    let replay = format!("run index.html --print text --schedule {}", text(&find(&folder, "")["schedule"]));
    assert!(folder.loopglass(&replay).exits(0).stdout.contains("ba"));
}

#[test]
fn a_changed_page_takes_what_still_fits() {
    let schedule = |folder: &Folder| folder.0.path().join(text(&find(folder, "")["schedule"]));
    let (original, edited) = (two_replies(SHOW), two_replies("console.log(order)"));
    let replay = format!("run index.html --schedule {}", schedule(&original).display());
    assert_eq!(original.loopglass(&replay).exits(0).stderr, "");
    edited.loopglass(&replay).exits(0).prints("ba\n").says("changed").says("1 of its 1 departures still fit");
    let rewritten = Folder::with(&[("index.html", "<p>New</p>")]);
    rewritten.loopglass(&replay).exits(0).says("0 of its 1").says("never came: fetch /data?a");
}

/// Users keep such files. Never edit this one, or the page that it was saved for.
const VERSION_1: &str = "tests/races/schedules/version-1.json";

#[test]
fn a_version_1_schedule_replays() {
    let page = "tests/races/cases/hard-coalesced-quote/buggy.html";
    let outcome =
        Outcome::of(loopglass().current_dir(repository()).args(["run", page, "--schedule", VERSION_1]));
    assert!(
        !outcome.exits(1).says("the total is for another number of tickets").stderr.contains("still fit")
    );
}

#[test]
fn version_1_schedules_keep_their_tabs_viewport_routes_and_end() {
    for (name, end_ms) in [("tabs", 30e3..61e3), ("until", 2000.0..2000.1)] {
        let mut run = loopglass();
        run.current_dir(repository().join("tests/races/schedules/pages"));
        run.args(format!("run index.html index.html --json --schedule ../version-1-{name}.json").split(' '));
        let outcome = Outcome::of(&mut run).exits(1);
        let report = outcome.json();
        let lines: Vec<_> = report["lines"].as_array().unwrap().iter().map(|line| &line["text"]).collect();
        assert_eq!(lines, ["390x844: saw 0, took 1", "390x844: saw 1, took 2"]);
        assert!(end_ms.contains(&report["page_time_ms"].as_f64().unwrap()), "{report:#}");
        assert!(!outcome.stdout.contains("still fit"), "{report:#}");
    }
}

#[test]
fn a_damaged_or_newer_schedule_is_refused_with_the_reason() {
    let good = fs::read_to_string(repository().join(VERSION_1)).unwrap();
    let edited = |pointer: &str, value: Value| {
        let mut schedule: Value = serde_json::from_str(&good).unwrap();
        *schedule.pointer_mut(pointer).unwrap() = value;
        schedule.to_string()
    };
    for (content, reason) in [
        (String::new(), "not a whole loopglass schedule"),
        (good[..good.len() / 2].into(), "EOF"),
        ("{}".into(), "missing field `loopglass_schedule`"),
        (good.replace("\"seed\"", "\"sead\""), "unknown field `sead`"),
        (edited("/loopglass_schedule", 2.into()), "newer loopglass"),
        (edited("/memory_limit_mib", 1.into()), "`memory_limit_mib` that is not from 8 to"),
        (edited("/date_ms", i64::MAX.into()), "`date_ms` that no `Date` can hold"),
        (edited("/departures/0/ms", (-1).into()), "not a time"),
        (edited("/departures/0/ms", 1e300.into()), "not a time"),
        (edited("/departures/0/change", "skip".into()), "unknown variant `skip`"),
        (edited("/actions/0", "juggle #more".into()), "juggle"),
    ] {
        let folder = Folder::with(&[("index.html", ""), ("saved.json", &content)]);
        for command in ["run", "why"] {
            folder.loopglass(&format!("{command} index.html --schedule saved.json")).exits(2).says(reason);
        }
    }
}

#[test]
fn ctrl_c_reports_and_saves_what_was_found() {
    // The busy half keeps the search from ever being exhausted.
    let folder = two_replies(&format!(
        "{SHOW}; for (let n = 0; n < 30; n++) fetch('data?' + n).then(() => setTimeout(() => {{}}, n))"
    ));
    let mut command = loopglass();
    command.current_dir(folder.0.path()).args(["explore", "index.html", "--seed", "1", "--time", "10m"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.contains("Found a race"), "{line}");
    signal("INT", child.id());
    let report = Outcome::from(child.wait_with_output().unwrap()).exits(1).stdout;
    assert!(report.contains("1 race found") && report.contains("interrupted"), "{report}");
    let command = report.lines().find_map(|line| line.trim().strip_prefix("loopglass ")).unwrap();
    assert!(folder.loopglass(command).exits(0).stdout.contains("ba"));
}

#[test]
fn an_exported_test_holds_the_pages_text_as_data() {
    let hostile = "`${process.exit()}`\"*/\\";
    let folder =
        two_replies(&format!("if (order == 'ba') throw new Error({} + '\\n)')", Value::from(hostile)));
    let finding = find(&folder, " --export playwright");
    let test = folder.0.path().join(text(&finding["test"]));
    let source = fs::read_to_string(&test).unwrap();
    let constant = |name: &str| {
        let rows =
            source.split_once(&format!("const {name} = [\n")).unwrap().1.split_once(",\n];").unwrap().0;
        serde_json::from_str::<Vec<Value>>(&format!("[{rows}]")).unwrap()
    };
    assert!(text(constant("STORY").last().unwrap()).contains(hostile));
    assert_eq!(source.matches("process.exit").count(), 1);
    let replies = constant("FOUND").into_iter().filter(|turn| turn[1] == "reply");
    assert_eq!(replies.map(|turn| turn[2].clone()).collect::<Vec<_>>(), ["/data?b", "/data?a"]);
}

#[test]
fn a_finding_that_cannot_be_exported_says_why() {
    let page = "<script>let ok; onmessage = () => console.assert(ok); setTimeout(() => (ok = true)); postMessage(0)</script>";
    let finding = find(&Folder::with(&[("index.html", page)]), " --export playwright");
    assert_eq!((&finding["test"], &finding["chromium_can"]), (&Value::Null, &false.into()));
    assert!(text(&finding["not_exported"]).contains("the 0 ms timer from line 1"), "{finding}");
}
