//! Several tabs: what they share, how they are hidden, and that each fails alone.

use std::{
    io::{self, BufRead, BufReader},
    process::Stdio,
};

use crate::support::{Folder, Outcome, loopglass, repository, signal};

const CLOCKS: [&str; 2] = ["virtual", "real"];

/// Takes a lock that the other tab has by then, and so ends only after that tab has.
const HEALTHY: &str =
    "new BroadcastChannel('c').onmessage = () => navigator.locks.request('l', () => console.log('fine'));
    navigator.locks.request('ready', () => console.log('ready'))";

/// Runs `code` with the lock held, once the healthy tab is listening.
fn holding_the_lock(code: &str) -> String {
    format!(
        "const channel = new BroadcastChannel('c');
        navigator.locks.request('l', () => new Promise(() => setTimeout(() => {{ channel.postMessage(0); {code} }}, 500)))"
    )
}

fn lines_of(outcome: &Outcome, tab: usize) -> Vec<&str> {
    outcome.stdout.lines().filter_map(|line| line.strip_prefix(&format!("[tab {tab}] "))).collect()
}

#[test]
fn output_is_labelled_and_in_the_order_of_page_time() {
    let folder = Folder::with(&[
        ("a.js", "setTimeout(() => console.log('late'), 3600e3); console.log('two\\nlines')"),
        ("b.html", "<p>text<script>setTimeout(() => { console.log('soon'); missing() }, 10)</script>"),
    ]);
    folder
        .loopglass("run a.js b.html --print text")
        .exits(1)
        .prints("[tab 1] two\n[tab 1] lines\n[tab 2] soon\n[tab 1] late\n--- tab 1\n--- tab 2\ntext\n")
        .says("[tab 2] Uncaught ReferenceError");
    let report = folder.loopglass("run a.js b.html --json").json();
    assert_eq!((&report["lines"][1]["text"], &report["lines"][1]["tab"]), (&"soon".into(), &2.into()));
    assert_eq!(report["diagnostics"][0]["tab"], 2);
}

#[test]
fn tabs_of_one_site_share_storage_cookies_and_broadcasts() {
    let writer = "setTimeout(() => {
        document.cookie = 'c=1'; sessionStorage.own = 1; localStorage.k = 'v'; localStorage.clear();
        new BroadcastChannel('c').postMessage([new Map([[1n, /a/g]]), new Blob(['blob'])]);
    }, 500)";
    let reader = "onstorage = (e) => console.log(e.key, e.oldValue, e.newValue, e.url, document.cookie, sessionStorage.own);
        new BroadcastChannel('c').onmessage = async ({ data }) => console.log(data[0].get(1n).test('a'), await data[1].text())";
    let folder = Folder::with(&[("w.js", writer), ("r.js", reader), ("other/r.js", reader)]);
    for clock in CLOCKS {
        let outcome = folder.loopglass(&format!("run w.js r.js other/r.js --clock {clock}")).exits(0);
        let mut heard = lines_of(&outcome, 2);
        heard.sort();
        let events =
            ["k null v http://localhost/ c=1 undefined", "null null null http://localhost/ c=1 undefined"];
        assert_eq!(heard, [events[0], events[1], "true blob"]);
        assert!(lines_of(&outcome, 3).is_empty(), "{outcome:?}");
    }
    assert_eq!(lines_of(&folder.loopglass("run w.js other/r.js --root ."), 2).len(), 3);
}

#[test]
fn tabs_that_write_at_once_come_to_agree_and_every_run_is_the_same() {
    let page = "const mine = Math.floor(Math.random() * 1e6);
        for (let turn = 0; turn < 30; turn++) setTimeout(() => {
            const [key, dice] = ['abc'[Math.floor(Math.random() * 3)], Math.random()];
            if (dice < 0.05) localStorage.clear(); else if (dice < 0.2) delete localStorage[key]; else localStorage[key] = mine;
            document.cookie = 'c=' + mine;
        }, Math.random() * 3);
        setTimeout(() => console.log(localStorage.a, localStorage.b, localStorage.c, document.cookie), 100)";
    let folder = Folder::with(&[("a.js", page)]);
    for seed in 0..10 {
        let run = || folder.loopglass(&format!("run a.js a.js a.js --seed {seed}")).exits(0);
        let outcome = run();
        assert_eq!(lines_of(&outcome, 1).len(), 1);
        assert!([2, 3].iter().all(|&tab| lines_of(&outcome, tab) == lines_of(&outcome, 1)), "{outcome:?}");
        assert_eq!(outcome, run());
    }
}

#[test]
fn a_lock_keeps_the_tabs_and_their_workers_apart() {
    let count = "for (let turn = 0; turn < 5; turn++) navigator.locks.request('l', async () => {
        console.log('in'); await new Promise((done) => setTimeout(done, 1)); console.log('out') });";
    let folder = Folder::with(&[("a.js", format!("{count} new Worker('w.js')")), ("w.js", count.into())]);
    for clock in CLOCKS {
        let outcome = folder.loopglass(&format!("run a.js a.js --clock {clock}")).exits(0);
        let words: Vec<_> = outcome.stdout.lines().filter_map(|line| line.rsplit(' ').next()).collect();
        assert_eq!(words, ["in", "out"].repeat(20), "{outcome:?}");
    }
}

#[test]
fn tabs_that_answer_each_other_for_ever_are_endless_work() {
    let page = "const channel = new BroadcastChannel('c');
        channel.onmessage = () => setTimeout(() => channel.postMessage(0), 100); setTimeout(channel.onmessage, 10)";
    Folder::with(&[("a.js", page)]).loopglass("run a.js a.js").exits(0).says("repeats for ever");
}

#[test]
fn tabs_share_one_backend() {
    let routes = "let hits = 0; export default () => new Response(++hits)";
    let page = "fetch('/hit').then((reply) => reply.text()).then(console.log)";
    let folder = Folder::with(&[("routes.js", routes), ("a.js", page)]);
    folder.loopglass("run a.js a.js --routes routes.js").exits(0).prints("[tab 1] 1\n[tab 2] 2\n");
}

#[test]
fn a_tab_that_loops_or_exhausts_its_memory_ends_alone() {
    for (code, report) in [
        ("for (;;);", "[tab 1] a task was stopped"),
        (
            "for (const all = []; ; ) all.push(new Uint8Array(1 << 20))",
            "[tab 1] the page needs more than its 32 MiB",
        ),
    ] {
        let folder = Folder::with(&[("bad.js", holding_the_lock(code).as_str()), ("good.js", HEALTHY)]);
        for clock in CLOCKS {
            let arguments = format!("run bad.js good.js --task-limit 50ms --memory-limit 32 --clock {clock}");
            folder.loopglass(&arguments).exits(3).prints("[tab 2] ready\n[tab 2] fine\n").says(report);
        }
    }
}

#[test]
fn a_tab_that_is_stuck_in_native_code_ends_alone() {
    let code = "Array.prototype.includes.call({ length: 2 ** 53 - 1 }, 1)";
    let folder = Folder::with(&[("bad.js", holding_the_lock(code).as_str()), ("good.js", HEALTHY)]);
    let outcome = folder.loopglass("run bad.js good.js --task-limit 50ms").exits(3);
    outcome.prints("[tab 2] ready\n[tab 2] fine\n").says("[tab 1] a task was stopped");
}

#[cfg(target_os = "linux")]
#[test]
fn a_tab_that_is_killed_ends_alone() {
    let victim = holding_the_lock("console.warn('holding'); setInterval(() => {}, 1000)");
    let folder = Folder::with(&[("bad.js", victim.as_str()), ("good.js", HEALTHY)]);
    let mut command = loopglass();
    command.current_dir(folder.0.path()).args(["run", "bad.js", "good.js", "--clock", "real"]);
    let mut browser = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = BufReader::new(browser.stderr.take().unwrap());
    assert_eq!((&mut stderr).lines().next().unwrap().unwrap(), "[tab 1] holding");
    let children = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", browser.id())).unwrap();
    let renderers: Vec<_> = children.split_whitespace().collect();
    assert_eq!(renderers.len(), 2);
    signal("KILL", renderers[0]);
    let stderr = io::read_to_string(stderr).unwrap();
    let outcome = Outcome { stderr, ..browser.wait_with_output().unwrap().into() };
    outcome
        .exits(3)
        .prints("[tab 2] ready\n[tab 2] fine\n")
        .says("[tab 1] the renderer died: it was ended by SIGKILL");
}

/// The order is Chromium's, recorded by opening a second tab. Its wake-ups fall on whole seconds of another clock.
#[test]
fn a_hidden_tab_gets_no_frames_and_wakes_once_a_second() {
    let page = "<input autofocus><script>
        const log = (what) => () => console.log(what, Math.floor(performance.now() / 1000));
        onload = () => setTimeout(() => ['blur', 'focus', 'visibilitychange'].forEach((type) => addEventListener(type,
            (event) => console.log(type, event.target.nodeName, document.hidden, document.hasFocus()), true)), 100);
        document.onvisibilitychange = () => {
            if (!document.hidden) return;
            requestAnimationFrame(log('frame'));
            setTimeout(log('1500'), 1500); setTimeout(log('1'), 1); setTimeout(log('0'), 0);
            scheduler.postTask(log('urgent'), { delay: 20, priority: 'user-blocking' });
        };
    </script>";
    let folder =
        Folder::with(&[("a.html", page), ("b.js", ""), ("user", "wait 200\nswitch 2\nwait 5000\nswitch 1")]);
    let outcome = folder.loopglass("run a.html b.js --actions user").exits(0);
    let expected = [
        "blur INPUT false false",
        "blur undefined false false",
        "visibilitychange #document true false",
        "0 0",
        "urgent 1",
        "1 1",
        "1500 2",
        "focus undefined true true",
        "focus INPUT true true",
        "visibilitychange #document false true",
        "frame 5",
    ];
    assert_eq!(lines_of(&outcome, 1), expected);
    let reasons = folder.loopglass("why a.html b.js --actions user --json").stdout;
    assert!(reasons.contains("a hidden tab's timers wait for its next wake-up"), "{reasons}");
}

#[test]
fn after_a_while_nested_timers_wake_a_hidden_tab_once_a_minute() {
    let page = "let depth = 0; const go = () => { console.log(Math.floor(performance.now() / 1000)); if (++depth < 9) setTimeout(go, 10) };
        setTimeout(go, 369500)";
    let folder = Folder::with(&[("a.js", page), ("user", "hide")]);
    folder.loopglass("run a.js --actions user").prints("370\n371\n372\n373\n374\n375\n376\n420\n480\n");
}

#[test]
fn why_finds_a_long_task_in_any_tab_but_not_in_its_worker() {
    let wait = "for (const end = Date.now() + 80; Date.now() < end; );";
    let folder = Folder::with(&[("a.js", "new Worker('b.js')"), ("b.js", wait)]);
    let report = folder.loopglass("why a.js b.js --json").stdout;
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!((&finding["kind"], &finding["count"]), (&"long-task".into(), &1.into()));
    assert!(finding["message"].as_str().unwrap().contains("in tab 2 held the thread"), "{finding}");
}

#[test]
fn actions_that_do_not_fit_the_tabs_are_refused() {
    for (actions, code, message) in [
        ("switch 3", 2, "there is no tab 3"),
        ("switch b.html", 2, "`b.html` is not a tab's number"),
        ("at 5 switch 2", 2, "cannot follow `at`"),
        ("hide\nclick p", 1, "the tab is hidden"),
    ] {
        let folder = Folder::with(&[("a.html", "<p>text"), ("user", actions)]);
        folder.loopglass("run a.html a.html --actions user").exits(code).says(message);
    }
    Outcome::of(loopglass().arg("run").args(["a.html"; 201])).exits(2).says("at most 200 tabs");
}

#[test]
fn explore_finds_a_lost_update_and_none_under_a_lock() {
    let saved = Folder::with::<&str>(&[]);
    let command = |name: &str, page: &str| {
        let mut command = loopglass();
        command.current_dir(repository().join("tests/races/tabs")).args([name, page, page]);
        command
    };
    let explore = |page| {
        let options = ["--actions", "user.actions", "--seed", "1", "--runs", "300", "--json", "--save"];
        Outcome::of(command("explore", page).args(options).arg(saved.0.path()))
    };
    assert_eq!(explore("fixed.html").exits(0).json()["findings"], serde_json::json!([]));
    let report = explore("buggy.html").exits(1).json();
    let schedule = report["findings"][0]["schedule"].as_str().unwrap();
    let replay = Outcome::of(command("run", "buggy.html").args(["--print", "text", "--schedule", schedule]));
    assert_eq!((replay.stdout.matches("In the cart: 1").count(), &*replay.stderr), (2, ""), "{replay:?}");
    let alone = Outcome::of(loopglass().args(["run", "-e", "", "--schedule", schedule]));
    alone.exits(2).says("a run with 2 tabs");
}
