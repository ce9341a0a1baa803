//! Servers that misbehave, and a network process that dies.

use std::{
    io::{self, BufRead, BufReader},
    net::TcpListener,
    process::{Child, ChildStderr, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use super::server::Server;
use crate::support::{Outcome, eval, loopglass, signal};

#[test]
fn a_refused_connection_is_a_network_error() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let code = format!("fetch('http://{address}/').catch((error) => console.log(error.name))");
    eval(&code, &["--allow-net", &address]).exits(0).prints("TypeError\n").says("refused");
    Outcome::of(loopglass().args(["run", &format!("http://{address}/")])).exits(1).says("refused");
}

#[test]
fn a_body_that_stalls_never_ends_or_is_cut_short_is_a_network_error() {
    let script =
        "log(await Promise.all(['/stalled', '/endless', '/short', '/junk'].map((path) => text(path))) + '')";
    let server = Server::new(script, |mut request| match request.path.as_str() {
        "/junk" => _ = request.write("this is no HTTP\r\n\r\n"),
        "/short" => request.begin(200, &["content-length: 9"]),
        "/stalled" => _ = (request.begin(200, &[]), request.stall()),
        _ => {
            request.begin(200, &[]);
            while request.write("more") {
                thread::sleep(Duration::from_millis(20));
            }
        }
    });
    let outcome = server.run(&["--net-timeout", "2s"]).exits(0).says("--net-timeout");
    outcome.prints("TypeError,TypeError,TypeError,TypeError\n");
}

#[test]
fn a_worker_does_not_start_from_another_origin_or_from_what_is_no_script() {
    let script_type = "content-type: text/javascript";
    let other = Server::new("", move |mut request| request.reply(200, &[script_type], "postMessage(0)"));
    let location = format!("location: {}w.js", other.url);
    let script = "for (const url of ['/moved', '/text']) {
        log(await new Promise((done) => Object.assign(new Worker(url), { onmessage: done, onerror: done })).then((event) => event.type))
    }";
    let server = Server::new(script, move |mut request| match request.path.as_str() {
        "/moved" => request.reply(302, &[&location], ""),
        _ => request.reply(
            200,
            &["content-type: text/plain", "x-content-type-options: nosniff"],
            "postMessage(0)",
        ),
    });
    let outcome = server.run(&["--allow-net", &other.host]).prints("error\nerror\n");
    outcome.says("it redirects to another origin").says("is not JavaScript");
}

#[test]
fn a_body_that_floods_is_a_network_error() {
    let server = Server::new("log(await text('/flood'))", |mut request| {
        request.begin(200, &[]);
        while request.write(vec![b'x'; 1 << 20]) {}
    });
    server.run(&["--net-timeout", "1h"]).exits(0).prints("TypeError\n").says("its body is over 256 MiB");
}

#[test]
fn a_script_or_a_target_that_stalls_fails_to_load() {
    let script = "await import('/stalled.js').catch((error) => log(error.name))";
    let server = Server::new(script, |mut request| _ = (request.begin(200, &[]), request.stall()));
    server.run(&["--net-timeout", "3s"]).prints("TypeError\n").says("--net-timeout");
    let target = format!("{}stalled", server.url);
    Outcome::of(loopglass().args(["run", &target, "--net-timeout", "100ms"])).exits(1).says("--net-timeout");
}

/// Starts a run that waits for a reply which never comes. Also returns the network process's id.
fn waiting_run() -> (Child, String, BufReader<ChildStderr>) {
    let (asked, was_asked) = mpsc::channel();
    let server = Server::new("log(await text('/never'), await text('/next'))", move |mut request| {
        let _ = asked.send(());
        request.stall();
    });
    let mut command = loopglass();
    command.args(["run", &server.url, "--verbose", "--net-timeout", "1h"]);
    let mut browser = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = BufReader::new(browser.stderr.take().unwrap());
    let line =
        (&mut stderr).lines().map(Result::unwrap).find(|line| line.contains("network process")).unwrap();
    was_asked.recv().unwrap();
    (browser, line.split(' ').nth(3).unwrap().into(), stderr)
}

#[test]
fn a_dead_network_process_is_a_network_error() {
    let (browser, network, stderr) = waiting_run();
    signal("KILL", &network);
    assert!(io::read_to_string(stderr).unwrap().contains("the network process has ended"));
    Outcome::from(browser.wait_with_output().unwrap()).exits(0).prints("TypeError TypeError\n");
}

#[test]
fn no_process_outlives_the_browser() {
    for (name, code) in [("KILL", None), ("HUP", None), ("INT", Some(130)), ("TERM", Some(130))] {
        let (mut browser, _, stderr) = waiting_run();
        signal(name, browser.id());
        // The pipe ends only when every process that holds it has.
        io::read_to_string(stderr).unwrap();
        assert_eq!(browser.wait().unwrap().code(), code);
    }
}
