//! An error says so when its cause is an API that Chromium has and we lack.

use crate::support::{Folder, eval};

fn blames_us(code: &str) -> bool {
    let outcome = eval(code, &[]).exits(1);
    outcome.stderr.contains("the gap is ours")
}

#[test]
fn the_missing_api_is_named() {
    for (code, api) in [
        ("new RTCPeerConnection()", "`RTCPeerConnection`"),
        ("new window.AudioContext()", "`AudioContext`"),
        ("(async () => indexedDB.open('a'))()", "`indexedDB`"),
        ("navigator.getGamepads()", "`Navigator.prototype.getGamepads`"),
        ("'\u{1F600}'; navigator.usb.getDevices()", "`Navigator.prototype.usb`"),
        ("navigator.usb.onconnect = null", "`Navigator.prototype.usb`"),
        ("const el = document.body; el.requestPointerLock()", "`requestPointerLock` on Element"),
        ("const w = window; w.showOpenFilePicker()", "`showOpenFilePicker` on the global object"),
    ] {
        eval(code, &[]).exits(1).says(&format!("Chromium has {api}"));
    }
}

#[test]
fn an_error_that_the_page_logs_is_explained_once() {
    let code = "for (const _ of [1, 2]) try { indexedDB } catch (error) { console.error('caught', error) }";
    assert_eq!(eval(code, &[]).exits(0).stderr.matches("Chromium has `indexedDB`").count(), 1);
}

#[test]
fn the_page_s_own_mistakes_are_not_called_ours() {
    for code in [
        "noSuchThing()",
        "document.body.noSuchMethod()",
        "({}).appendChild()",
        "const data = {}; data.find(Boolean)",
        "delete window.setTimeout; setTimeout(() => {})",
        "navigator.usb = undefined; navigator.__proto__.usb = undefined; navigator.usb.getDevices()",
    ] {
        assert!(!blames_us(code), "{code}");
    }
}

#[test]
fn a_worker_is_compared_with_chromium_s_workers() {
    let run = |code: &str| {
        Folder::with(&[("page.js", "new Worker('worker.js')"), ("worker.js", code)])
            .loopglass("run page.js")
            .exits(1)
    };
    run("indexedDB").says("Chromium has `indexedDB`");
    assert!(!run("new AudioContext()").stderr.contains("the gap is ours"));
}
