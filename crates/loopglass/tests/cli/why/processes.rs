//! What `why` and `--trace` say of processes, threads and the messages between them.

use serde_json::{Value, json};

use super::trace_file::Trace;
use crate::{network::server::Server, support::Folder};

/// Each as `from → to: text`.
fn messages(report: &Value) -> Vec<String> {
    let text = |message: &Value, field: &str| message[field].as_str().unwrap().to_owned();
    let row =
        |message| format!("{} → {}: {}", text(message, "from"), text(message, "to"), text(message, "text"));
    report["messages"].as_array().unwrap().iter().map(row).collect()
}

fn worker_and_click() -> Folder {
    let page = "<button></button><script>const worker = new Worker('w.js');
        document.querySelector('button').onmousedown = () => worker.postMessage(0);
        worker.onmessage = async () => console.log(await (await fetch('a.txt')).text(), (await fetch('data:,')).ok);
        </script>";
    let worker = "onmessage = () => postMessage(0)";
    Folder::with(&[("a.html", page), ("w.js", worker), ("a.txt", "a"), ("actions", "click button")])
}

#[test]
fn files_input_and_mail_are_each_listed_once() {
    let folder = worker_and_click();
    let report =
        folder.loopglass("why a.html --actions actions --reruns 0 --messages --json").exits(0).json();
    let renderer = json!({ "name": "renderer", "threads": ["page", "worker 1"] });
    assert_eq!(report["processes"], json!([{ "name": "browser process", "threads": [] }, renderer]));
    let mut messages = messages(&report);
    messages.retain(|message| !message.contains("mousemove") && !message.contains("mouseup"));
    let expected = [
        "page → browser process: GET /a.html, answered from the folder",
        "browser process → page: the document /a.html",
        "page → browser process: GET /w.js on line 1, answered from the folder",
        "browser process → page: the reply for /w.js (line 1)",
        "page → worker 1: its script, /w.js",
        "worker 1 → page: the start of worker 1",
        "browser process → page: the user's mousedown (click button)",
        "page → worker 1: message 1 to worker 1 posted on line 2",
        "worker 1 → page: message 1 from worker 1 posted on w.js:1",
        "page → browser process: GET /a.txt on line 3, answered from the folder",
        "browser process → page: the reply for /a.txt (line 3)",
    ];
    assert_eq!(messages, expected);

    let text = folder.loopglass("why a.html --actions actions --reruns 0 --trace out").stdout;
    assert!(text.contains("renderer         page, worker 1") && text.contains("3 replies"), "{text}");
    let trace = Trace::read(&folder);
    trace.has_arrow("GET /a.txt", "asked by page > GET /a.txt");
    trace.has_arrow("requests of page > /a.txt", "page > fetch");
    trace.has_arrow("input for page > mousedown", "page > mousedown");
    assert!(trace.tracks.contains("browser process: input for page"), "{:?}", trace.tracks);
    assert!(trace.tracks.iter().all(|track| !track.starts_with("network")));
}

#[test]
fn a_chain_of_causes_shows_where_it_crosses() {
    let report =
        worker_and_click().loopglass("why a.html --actions actions --reruns 0 --line 1 --json").json();
    let causes = report["lines"][0]["causes"].as_array().unwrap();
    let routes: Vec<_> = causes.iter().filter_map(|cause| cause["route"].as_str()).collect();
    let from_browser = "browser process → page";
    assert_eq!(routes, [from_browser, from_browser, "page → worker 1", "worker 1 → page", from_browser]);
}

#[test]
fn a_request_is_shown_going_to_whoever_answered_it() {
    let script = "await text('/live'); await text('/routed'); await text('http://refused.invalid/')";
    let server = Server::new(script, |mut request| request.reply(200, &[], "x"));
    let routes = "export default ({ url }) => url.endsWith('routed') ? new Response('') : undefined";
    let folder = Folder::with(&[("routes.js", routes)]);
    let why = |option: &str| {
        let options = "--routes routes.js --reruns 0 --messages --json --trace out";
        let report =
            folder.loopglass(&format!("why {} {options} {option} a.har", server.url)).exits(0).json();
        (messages(&report).join("\n"), report["processes"].to_string(), Trace::read(&folder))
    };

    let (live, processes, trace) = why("--record");
    for part in [
        "page → network process: GET /live",
        "network process → page: the reply for /live",
        "page → routes: GET /routed",
        "routes → page: the reply for /routed",
        "page → browser process: GET http://refused.invalid/ on line 2, refused",
    ] {
        assert!(live.contains(part), "no {part} in {live}");
    }
    assert!(processes.contains("network process") && processes.contains(r#"["page","routes"]"#));
    trace.has_arrow("asked by page > GET /live", "asked by page > GET /live");
    assert!(trace.tracks.contains("network process: requests of page"), "{:?}", trace.tracks);

    let (replayed, processes, trace) = why("--replay");
    assert!(replayed.contains("GET /live on line 2, answered from the recording"), "{replayed}");
    assert!(!format!("{replayed} {processes} {:?}", trace.tracks).contains("network process"));
}

#[test]
fn tabs_hear_each_other_through_the_browser_process() {
    let holder = "navigator.locks.request('door', async () => {
            await new Promise((resolve) => setTimeout(resolve, 30));
            localStorage.n = 1;
            new BroadcastChannel('c').postMessage(0);
        });
        document.onvisibilitychange = () => setTimeout(() => console.log('late'), 10);";
    let waiter = "new BroadcastChannel('c').onmessage = onstorage = () => {};
        setTimeout(() => navigator.locks.request('door', () => console.log('in')), 5);";
    let listener = "new BroadcastChannel('c').onmessage = () => fetch('routed')";
    let routes = "export default () => new Response('')";
    let files =
        [("a.js", holder), ("b.js", waiter), ("c.js", listener), ("r.js", routes), ("act", "wait 100\nhide")];
    let folder = Folder::with(&files);
    let command = "why a.js b.js c.js --actions act --routes r.js --reruns 0 --messages --json --trace out";
    let report = folder.loopglass(command).exits(0).json();
    let threads: Vec<_> =
        report["processes"].as_array().unwrap().iter().map(|process| &process["threads"]).collect();
    assert_eq!(json!(threads), json!([[], ["tab 1"], ["tab 2"], ["tab 3"], ["routes"]]));
    let messages = messages(&report);
    for message in [
        "tab 1 → tab 2: the change to localStorage made on line 3",
        "tab 1 → tab 2: the broadcast message posted on line 4",
        "tab 1 → tab 3: the broadcast message posted on line 4",
        "tab 1 → tab 2: the grant of the lock `door` requested on b.js:2",
        "tab 3 → routes: GET /routed on c.js:1",
    ] {
        let position = messages.iter().position(|other| other == message);
        assert_eq!(report["messages"][position.expect(message)]["is_relayed"], true);
    }
    let reason = |line: usize| report["lines"][line]["reason"].as_str().unwrap();
    assert!(
        reason(0).starts_with("in tab 2: ") && reason(0).ends_with("waited for tab 1 to let go"),
        "{}",
        reason(0)
    );
    assert!(
        reason(1).starts_with("in tab 1: 10 ms timer from line 6, due") && reason(1).contains("hidden tab")
    );

    let trace = Trace::read(&folder);
    for tab in ["tab 2", "tab 3"] {
        assert!(trace.tracks.contains(&format!("renderer of {tab}: {tab}")), "{:?}", trace.tracks);
        assert!(trace.tracks.contains(&format!("renderer of tab 1: sent to {tab}")));
        trace.has_arrow(&format!("sent to {tab} > notice"), &format!("passed on to {tab} > notice"));
        trace.has_arrow(
            &format!("passed on to {tab} > notice"),
            &format!("{tab} > broadcast message > message received"),
        );
    }
    trace.has_arrow("passed on to tab 2 > notice", "tab 2 > lock > message received");
    trace.slice("tab 1 > timer throttled");
    assert!(trace.tracks.contains("renderer of the routes: routes for tab 3"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_tab_that_reaches_the_kernels_cap_is_listed_beside_a_healthy_one() {
    let bomb = "console.log('last'); document.body.append(...Array(1000).fill('x'.repeat(5e6)))";
    let folder = Folder::with(&[("a.js", bomb), ("b.js", "setTimeout(() => console.log('healthy'), 500)")]);
    let outcome = folder
        .loopglass("why a.js b.js --memory-limit 16 --reruns 0")
        .exits(3)
        .says("[tab 1] the renderer died");
    for part in ["last     in tab 1: ", "healthy  ", "renderer         tab 1\n"] {
        assert!(outcome.stdout.contains(part), "no {part} in {}", outcome.stdout);
    }
}
