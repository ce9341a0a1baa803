//! What `fetch` and `XMLHttpRequest` do that no recording can show.

use crate::support::eval;

#[test]
fn a_failed_request_warns_once_and_names_its_line() {
    for request in [
        "fetch('missing.json').then((response) => response.text())",
        "const xhr = new XMLHttpRequest(); xhr.open('GET', 'missing.json'); xhr.send()",
        "const xhr = new XMLHttpRequest(); xhr.open('GET', 'missing.json', false); xhr.send()",
        "navigator.sendBeacon('missing.json')",
    ] {
        let outcome = eval(&format!("\n{request}"), &[]).exits(0);
        let outcome = outcome.says("missing.json: not found (404)").says("[eval]:2:");
        assert_eq!(outcome.stderr.matches("warning:").count(), 1, "{request}");
    }
}

#[test]
fn replies_of_equal_latency_complete_in_request_order() {
    let code =
        "for (const name of 'abcde') fetch(`?${name}`).then((r) => r.text()).then(() => console.log(name))";
    eval(code, &[]).exits(0).prints("a\nb\nc\nd\ne\n");
}

#[test]
fn a_blocking_request_makes_timers_late() {
    let code = "setTimeout(() => console.log('timer'), 1);
        const [xhr, start] = [new XMLHttpRequest(), performance.now()];
        xhr.open('GET', '', false);
        xhr.send();
        console.log(xhr.readyState, performance.now() - start > 2)";
    eval(code, &[]).exits(0).prints("4 true\ntimer\n");
}

#[test]
fn a_blob_cannot_outgrow_the_memory_limit() {
    let code = "for (let blob = new Blob(['x']); ; ) blob = new Blob([blob, blob])";
    eval(code, &["--memory-limit", "128"]).exits(1).says("would not fit in the memory limit");
}
