//! HAR files, and reruns that leave the server alone.

use std::fs;

use super::{
    server::Server,
    streams::{CONVERSATION, TRANSCRIPT, echo_server},
};
use crate::support::{Folder, Outcome, loopglass, repository};

fn empty_folder() -> Folder {
    Folder::with::<&str>(&[])
}

#[test]
fn a_recording_replays_without_the_server_and_holds_no_secret() {
    let script = "const body = JSON.stringify({ user: 'u', password: atob('aHVzaA==') });
        await fetch(`/login?api_key=${atob('aHVzaA==')}`, { method: 'POST', body, headers: { authorization: atob('aHVzaA==') } });
        log(await text('/me'), Math.random())";
    let server = Server::new(script, |mut request| match request.method.as_str() {
        "POST" => request.reply(200, &["set-cookie: session=hush; HttpOnly"], r#"{"access_token":"hush"}"#),
        _ => request.reply(200, &[], [0xff, b'!']),
    });
    let (folder, url) = (empty_folder(), &server.url);
    let secrets = || fs::read_to_string(folder.0.path().join("a.har")).unwrap().matches("hush").count();
    let live = folder.loopglass(&format!("run {url} --record a.har")).exits(0);
    assert_eq!(folder.loopglass(&format!("run {url} --replay a.har")), live);
    assert_eq!((server.requests().len(), secrets()), (3, 0));
    folder.loopglass(&format!("run {url}other --replay a.har")).exits(1).says("not in the recording");
    folder.loopglass(&format!("run {url} --record a.har --record-secrets")).exits(0);
    assert_eq!(secrets(), 7);
}

#[test]
fn a_socket_is_replayed() {
    let (server, folder) = (echo_server(CONVERSATION), empty_folder());
    folder.loopglass(&format!("why {} --record a.har", server.url)).exits(0);
    folder.loopglass(&format!("run {} --replay a.har", server.url)).exits(0).prints(TRANSCRIPT);
    assert_eq!(server.requests(), ["GET /", "GET /socket"]);
}

#[test]
fn reruns_repeat_no_write_unless_told_to() {
    let script = "const show = (result) => (log(result), document.body.textContent = result);
        text('/a', { method: 'POST' }).then(show);
        text('/b').then((result) => {
            if (document.body.textContent != '/a') text('/only-in-a-race', { method: 'POST' });
            show(result);
        })";
    for (command, code) in [("why", 0), ("explore", 1)] {
        let (server, folder) =
            (Server::new(script, |mut asked| asked.reply(200, &[], asked.path.clone())), empty_folder());
        let outcome =
            folder.loopglass(&format!("{command} {}", server.url)).exits(code).says("only-in-a-race");
        let mut saved =
            outcome.stdout.split_whitespace().filter(|word| word.starts_with("loopglass-schedules/"));
        if command == "explore" {
            let replay = format!("run {} --schedule {}", server.url, saved.next().unwrap());
            folder.loopglass(&replay).exits(0).prints("/b\n/a\n");
        }
        assert_eq!(server.requests(), ["GET /", "POST /a", "GET /b"]);
        folder.loopglass(&format!("{command} {} --live", server.url)).exits(code);
        assert!(server.requests().contains(&"POST /only-in-a-race".into()));
    }
}

#[test]
fn stored_archives_replay() {
    for name in ["version-1", "playwright"] {
        let path = repository().join(format!("tests/recordings/{name}.har"));
        let archive: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let url = archive["log"]["entries"][0]["request"]["url"].as_str().unwrap();
        let outcome = Outcome::of(loopglass().args(["run", url, "--replay"]).arg(&path));
        outcome.exits(0).prints("1 2 moved 0,255 theme\n");
    }
}

#[test]
fn what_devtools_adds_to_an_archive_is_understood() {
    let page = "<script>new WebSocket('/s').onmessage = ({ data, target }) => (console.log(data), target.send(''))</script>";
    let message =
        |kind, time, data| serde_json::json!({ "type": kind, "time": time, "opcode": 1, "data": data });
    let archive = serde_json::json!({ "log": { "entries": [
        {
            "request": { "method": "GET", "url": "http://app.test/" },
            "response": { "status": 304, "content": { "size": 9, "mimeType": "text/html", "text": page } },
        },
        {
            "request": { "method": "GET", "url": "ws://app.test/s" },
            "response": { "status": 101 },
            "_webSocketMessages": [message("receive", 5.0, "a"), message("send", 6.0, ""), message("receive", 9.0, "b")],
        },
    ] } });
    let folder = Folder::with(&[("a.har", archive.to_string())]);
    folder.loopglass("run http://app.test/ --replay a.har").exits(0).prints("a\nb\n");
}

#[test]
fn an_archive_that_devtools_saved_replays() {
    let path = repository().join("tests/recordings/devtools.har");
    let archive: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let url = archive["log"]["entries"][0]["request"]["url"].as_str().unwrap();
    // What Chromium printed.
    let line = "ü😀 | 1 | 2 | é | a=b+c | \"möved\" | fresh | fresh | etag | etag | 0,255 | 204 | 404 | gone | TypeError \
        | brotli | cors | hi | event | worker\n";
    Outcome::of(loopglass().args(["run", url, "--replay"]).arg(&path)).exits(0).prints(line);
}

#[test]
fn playwright_times_a_socket_in_milliseconds_and_may_keep_it_in_a_file() {
    let page = "<script>new WebSocket('/s').onmessage = ({ data }) => console.log(data, Math.round(performance.now() / 500))</script>";
    let message = |time: f64, data| serde_json::json!({ "type": "receive", "time": 1.8e12 + time, "opcode": 1, "data": data });
    let archive = serde_json::json!({ "log": { "entries": [
        {
            "request": { "method": "GET", "url": "http://app.test/" },
            "response": { "status": 200, "headers": [{ "name": "Content-Type", "value": "text/html" }], "content": { "text": page } },
        },
        {
            "request": { "method": "GET", "url": "ws://app.test/s" },
            "response": { "status": 101, "content": { "size": -1, "_file": "s.jsonl" } },
        },
    ] } });
    let lines = format!("{}\n{}\n", message(0.0, "a"), message(500.0, "b"));
    let folder = Folder::with(&[("a.har", archive.to_string()), ("s.jsonl", lines)]);
    folder.loopglass("run http://app.test/ --replay a.har").exits(0).prints("a 0\nb 1\n");
    folder.loopglass("run http://app.test/ --replay a.zip").exits(2).says("unzip it");
}

#[test]
fn a_damaged_or_newer_archive_is_refused() {
    let folder = Folder::with(&[
        ("cut.har", r#"{"log":{"ent"#),
        ("new.har", r#"{"log":{"_loopglass":{"version":2}}}"#),
    ]);
    folder.loopglass("run -e 1 --replay cut.har").exits(2).says("cannot replay cut.har");
    folder.loopglass("run -e 1 --replay new.har").exits(2).says("format version 2");
}
