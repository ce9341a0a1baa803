//! Page time, and what makes a run repeatable.

use crate::support::{Folder, eval};

#[test]
fn timing_each_piece_of_work_is_not_taken_for_a_busy_wait() {
    let length = |probe: &str| {
        let code = format!(
            "const start = performance.now();
            for (let piece = 0; piece < 5000; piece++) {{ {probe}; for (let turn = 0; turn < 500 + (piece % 7) * 90; turn++); }}
            console.log(performance.now() - start)"
        );
        eval(&code, &[]).stdout.trim().parse::<f64>().unwrap()
    };
    assert!(length("performance.now()") < length("") * 1.2);
}

#[test]
fn a_long_task_is_a_busy_wait_only_if_it_reads_the_clock_in_one_loop() {
    let turns = |reads: &str| {
        let code = format!(
            "const now = () => performance.now();
            const work = (turn) => {{ for (let left = 4 + (turn % 7); left; left--) for (let step = 0; step < 5000; step++); }};
            let turn = 0;
            for (; now() < 400; turn++) {{ work(turn); {reads} }}
            console.log(turn)"
        );
        eval(&code, &[]).stdout.trim().parse::<f64>().unwrap()
    };
    let profiled = "now(); work(turn + 2); now(); work(turn + 4);";
    let (waiting, measuring) = (turns("work(turn + 2); work(turn + 4);"), turns(profiled));
    assert!(waiting < measuring * 0.9, "{waiting} {measuring}");
}

#[test]
fn a_two_hour_timer_fires_on_time() {
    let code =
        "const t = Date.now(); setTimeout(() => console.log(Math.round((Date.now() - t) / 1000)), 7200e3)";
    eval(code, &[]).exits(0).prints("7200\n");
}

#[test]
fn a_busy_wait_ends_and_makes_timers_late() {
    let code = "const t = Date.now(); setTimeout(() => console.log(Math.floor((Date.now() - t) / 100)), 10);
        while (Date.now() - t < 3000);";
    eval(code, &[]).exits(0).prints("30\n");
}

#[test]
fn the_same_inputs_give_the_same_bytes() {
    let code = "const source = 'for (let i = 0; i < 50; i++) { for (let j = Math.random() * 1e5; j > 0; j--); postMessage(performance.now()) }';
        for (const name of 'ab') new Worker(URL.createObjectURL(new Blob([source]))).onmessage = (e) => console.log(name, e.data, Date.now());
        console.log(Math.random(), crypto.randomUUID(), new Date().toISOString())";
    let run = |seed| eval(code, &["--seed", seed, "--date", "2027-01-31"]).exits(0);
    let first = run("7");
    assert_eq!(first.stdout.lines().count(), 101);
    assert!(first.stdout.contains("2027-01-31T00:00:00."));
    (0..5).for_each(|_| assert_eq!(run("7"), first));
    assert_ne!(run("8"), first);
}

#[test]
fn randomness_is_fresh_without_a_seed() {
    assert_ne!(eval("console.log(Math.random())", &[]), eval("console.log(Math.random())", &[]));
}

#[test]
fn endless_work_stops_keeping_the_run_alive() {
    for (code, pending) in [
        ("setInterval(() => {}, 100)", "pending: setInterval at [eval]:1"),
        ("(function again() { setTimeout(again) })()", "pending: setTimeout at [eval]:1"),
        ("(function again() { requestAnimationFrame(again) })()", "pending: frame"),
        (
            "new Worker(URL.createObjectURL(new Blob(['setInterval(() => postMessage(1), 50)'])))",
            "pending in worker 1: setInterval",
        ),
    ] {
        eval(code, &[]).exits(0).says("repeats for ever").says(pending);
    }
}

#[test]
fn an_interval_does_not_cut_off_a_later_timer() {
    eval("setInterval(() => {}, 100); setTimeout(() => console.log('late'), 600e3)", &[])
        .exits(0)
        .prints("late\n");
}

#[test]
fn an_interval_sees_what_the_last_other_task_did() {
    let code = "let done; setTimeout(() => done = true, 600e3 + 50);
        const poll = setInterval(() => { if (done) { console.log('seen'); clearInterval(poll) } }, 100)";
    assert_eq!(eval(code, &[]).exits(0).prints("seen\n").stderr, "");
}

#[test]
fn until_stops_the_run_on_both_clocks() {
    let code = "setTimeout(() => console.log('early'), 0); setTimeout(() => console.log('late'), 3600e3)";
    for clock in ["virtual", "real"] {
        eval(code, &["--until", "1s", "--clock", clock])
            .exits(0)
            .prints("early\n")
            .says("stopped at 1000 ms")
            .says("pending: setTimeout");
    }
}

#[test]
fn waits_keep_the_page_open() {
    let folder = Folder::with(&[("a.js", ""), ("user.actions", "wait 1500\nwait 2s\n")]);
    let end = folder.loopglass("run a.js --actions user.actions --json").exits(0).json()["page_time_ms"]
        .as_f64()
        .unwrap();
    assert!((3500.0..3600.0).contains(&end), "{end}");
}

#[test]
fn a_worker_that_posts_from_an_endless_loop_can_be_terminated() {
    let code = "const worker = new Worker(URL.createObjectURL(new Blob(['for (let i = 0; ; i++) postMessage(i)'])));
        worker.onmessage = ({ data }) => { if (data === 1000) { worker.terminate(); console.log('stopped') } }";
    for clock in ["virtual", "real"] {
        eval(code, &["--clock", clock]).exits(0).prints("stopped\n");
    }
}
