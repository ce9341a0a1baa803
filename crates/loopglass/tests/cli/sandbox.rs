//! What confines a renderer.
#![cfg(target_os = "linux")]

use std::{
    fs,
    io::{self, BufRead, BufReader},
    process::Stdio,
};

use crate::support::{Outcome, eval, loopglass};

#[test]
fn a_renderer_that_tries_is_refused_files_and_sockets() {
    let outcome = eval("console.log(1)", &["--verbose"]).exits(0).prints("1\n");
    outcome
        .says("seccomp; opening a file: refused; opening a socket: refused")
        .says("may take at most 3584 MiB of memory; the kernel refuses more");
}

#[test]
fn the_kernel_refuses_memory_outside_the_javascript_heap() {
    // One call copies 5 GB, so no watching thread can stop it at a line.
    let code = "console.log('before'); const text = 'x'.repeat(5e6);
        document.body.append(...Array(1000).fill(text)); console.log('after')";
    let outcome = eval(code, &["--memory-limit", "16"]).exits(3).prints("before\n");
    assert!(!outcome.says("its memory cap; allow it more with --memory-limit").stderr.contains("allocation"));
}

#[test]
fn the_stacks_of_workers_are_not_counted_against_the_cap() {
    let code = "const url = URL.createObjectURL(new Blob(['postMessage(0)']));
        const start = () => new Promise((done) => new Worker(url).onmessage = ({ target }) => done(target));
        for (let round = 0; round < 3; round++) {
            const workers = await Promise.all(Array.from({ length: 100 }, start));
            workers.forEach((worker) => worker.terminate());
            console.log(workers.length);
        }";
    eval(code, &["--memory-limit", "16"]).exits(0).prints("100\n100\n100\n");
}

#[test]
fn the_time_zone_is_known_inside() {
    let code = "console.log(new Date(0).getHours(), Intl.DateTimeFormat().resolvedOptions().timeZone)";
    Outcome::of(loopglass().env("TZ", "Asia/Tokyo").args(["run", "-e", code])).prints("9 Asia/Tokyo\n");
}

#[test]
fn a_renderer_has_none_of_the_browsers_files_and_dies_with_it() {
    let code = "console.warn('running'); setInterval(() => {}, 1000)";
    let mut command = loopglass();
    command.args(["run", "--verbose", "--clock", "real", "-e", code]).stderr(Stdio::piped());
    let mut browser = command.spawn().unwrap();
    let mut stderr = BufReader::new(browser.stderr.take().unwrap());
    let lines: Vec<_> = (&mut stderr).lines().take(3).map(Result::unwrap).collect();
    let renderer = lines[0].split(' ').nth(2).unwrap();
    let descriptors: Vec<_> = fs::read_dir(format!("/proc/{renderer}/fd")).unwrap().flatten().collect();
    let held = descriptors.iter().filter(|entry| entry.file_name() != "2");
    let held = held.map(|entry| fs::read_link(entry.path()).unwrap().display().to_string());
    let files: Vec<_> = held.filter(|name| !name.starts_with("socket:")).collect();
    browser.kill().unwrap();
    browser.wait().unwrap();
    assert_eq!(files, [format!("/proc/{renderer}/statm")]);
    // The pipe ends only when every process that holds it has.
    assert_eq!(io::read_to_string(stderr).unwrap(), "");
}
