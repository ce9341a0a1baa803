//! `--trace FILE`, read back by the rules that Perfetto has for slices and arrows.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use crate::support::{Folder, Outcome, loopglass, repository, signal};

/// A protobuf message: each field's number, its value if that is a number, and its bytes if not.
struct Message<'a>(Vec<(u64, u64, &'a [u8])>);

fn varint(bytes: &mut &[u8]) -> u64 {
    let byte = *bytes.split_off_first().unwrap();
    u64::from(byte & 0x7f) | if byte < 0x80 { 0 } else { varint(bytes) << 7 }
}

impl<'a> Message<'a> {
    fn parse(mut bytes: &'a [u8]) -> Self {
        let mut fields = Vec::new();
        while !bytes.is_empty() {
            let tag = varint(&mut bytes);
            let (number, length) = match tag & 7 {
                0 => (varint(&mut bytes), 0),
                1 => (u64::from_le_bytes(*bytes.first_chunk().unwrap()), 8),
                2 => (0, varint(&mut bytes) as usize),
                other => panic!("wire type {other}"),
            };
            fields.push((tag >> 3, number, bytes.split_off(..length).unwrap()));
        }
        Self(fields)
    }

    fn numbers(&self, field: u64) -> impl Iterator<Item = u64> {
        self.0.iter().filter(move |entry| entry.0 == field).map(|entry| entry.1)
    }

    fn number(&self, field: u64) -> Option<u64> {
        self.numbers(field).next()
    }

    fn messages(&self, field: u64) -> impl Iterator<Item = Self> {
        self.0.iter().filter(move |entry| entry.0 == field).map(|entry| Self::parse(entry.2))
    }

    fn text(&self, field: u64) -> Option<String> {
        self.0.iter().find(|entry| entry.0 == field).map(|entry| str::from_utf8(entry.2).unwrap().into())
    }
}

#[derive(Debug, Default)]
pub struct Trace {
    /// As `process: track`.
    pub tracks: BTreeSet<String>,
    /// Each slice and instant as `track > outer slice > name`, with its arguments.
    slices: Vec<(String, HashMap<String, String>)>,
    arrows: Vec<(String, String)>,
}

impl Trace {
    /// Checks that every string is defined, every slice ends, and time never goes back on a track.
    pub fn read(folder: &Folder) -> Self {
        Self::parse(fs::read(folder.0.path().join("out")).unwrap())
    }

    fn parse(bytes: Vec<u8>) -> Self {
        let (mut trace, mut strings, mut flows) = (Self::default(), HashMap::new(), HashMap::new());
        let (mut tracks, mut default_tracks, mut processes) =
            (HashMap::new(), HashMap::new(), HashMap::new());
        for packet in Message::parse(&bytes).messages(1) {
            let sequence = packet.number(10);
            for defaults in packet.messages(59) {
                default_tracks.insert(sequence, defaults.messages(11).next().unwrap().number(11));
            }
            for track in packet.messages(60) {
                processes
                    .extend(track.messages(3).map(|process| (process.number(1), process.text(6).unwrap())));
                let thread = track.messages(4).next();
                let name = thread.as_ref().map_or(track.text(2), |thread| thread.text(5)).unwrap_or_default();
                let process = thread.map_or(track.number(5), |thread| thread.number(1));
                trace.tracks.extend(process.map(|_| format!("{}: {name}", processes[&process])));
                tracks.insert(track.number(1), (0, vec![name]));
            }
            for (table, _, entry) in packet.messages(12).flat_map(|data| data.0) {
                let entry = Message::parse(entry);
                strings.insert((sequence, table, entry.number(1)), entry.text(2).unwrap());
            }
            let Some(event) = packet.messages(11).next() else { continue };
            let string = |table, id| strings[&(sequence, table, id)].clone();
            let (time, path) = tracks.get_mut(&event.number(11).or(default_tracks[&sequence])).unwrap();
            assert!(std::mem::replace(time, packet.number(8).unwrap()) <= *time);
            if event.number(9) != Some(2) {
                path.push(event.text(23).unwrap_or_else(|| string(2, event.number(10))));
                let arguments = event.messages(4).map(|argument| {
                    let double = argument.number(5).map(|bits| format!("{:.0}", f64::from_bits(bits)));
                    let value =
                        argument.text(6).or(double).unwrap_or_else(|| string(29, argument.number(17)));
                    (string(3, argument.number(1)), value)
                });
                let name = path.join(" > ");
                event.numbers(47).for_each(|id| assert_eq!(flows.insert(id, name.clone()), None));
                trace
                    .arrows
                    .extend(event.numbers(48).filter_map(|id| Some((flows.remove(&id)?, name.clone()))));
                trace.slices.push((name, arguments.collect()));
            }
            if event.number(9) != Some(1) {
                path.pop();
                assert!(!path.is_empty());
            }
        }
        assert!(tracks.values().all(|(_, path)| path.len() == 1), "{tracks:?}");
        trace
    }

    #[track_caller]
    pub fn slice(&self, path_end: &str) -> &HashMap<String, String> {
        let found = self.slices.iter().find(|(path, _)| path.ends_with(path_end));
        &found.unwrap_or_else(|| panic!("no {path_end} in {self:#?}")).1
    }

    #[track_caller]
    pub fn has_arrow(&self, from: &str, to: &str) {
        assert!(self.arrows.iter().any(|(a, b)| a.ends_with(from) && b.ends_with(to)), "{:#?}", self.arrows);
    }
}

#[test]
fn slices_nest_and_arrows_lead_from_causes() {
    let code = "const wait = new Promise((resolve) => setTimeout(resolve, 100));
        (async () => { await wait; console.log('woke') })();
        Promise.resolve().then(() => console.warn('say \"世界\"\\n\\0'));
        clearTimeout(setTimeout(() => {}, 5));
        setTimeout(() => { for (const end = Date.now() + 80; Date.now() < end; ); throw Error('oops') }, 50);";
    let folder = Folder::with(&[("a.js", code)]);
    let untraced = folder.loopglass("run a.js");
    assert_eq!(folder.loopglass("run a.js --trace out").exits(1).prints("woke\n"), untraced);
    let trace = Trace::read(&folder);

    let timers = trace.slices.iter().filter(|(path, _)| path == "page > setTimeout");
    let late = &timers.map(|(_, arguments)| arguments).collect::<Vec<_>>()[1];
    let shown = ["detail", "source", "priority", "due_ms", "waited_ms"].map(|name| &late[name]);
    assert_eq!(shown, ["100 ms", "Timer", "Normal", "100", "30"]);
    assert!(late["site"].starts_with("http://localhost/a.js:1:"));
    assert!(trace.slice("page > setTimeout > await")["code"].contains("await wait"));
    assert_eq!(trace.slice("await > Log: woke")["text"], "woke");
    assert_eq!(trace.slice("then > Warn: say \"世界\"  ")["text"], "say \"世界\"\n\0");
    assert!(trace.slice("setTimeout > UncaughtError: Uncaught Error: oops")["site"].contains("a.js:5:"));

    trace.has_arrow("script > setTimeout scheduled", "page > setTimeout");
    trace.has_arrow("script > setTimeout scheduled", "script > setTimeout cancelled");
    trace.has_arrow("script > await begins", "page > setTimeout > await");
    trace.has_arrow("setTimeout > setTimeout > microtask queued", "page > setTimeout > await");
    trace.has_arrow("script > then called", " > then");
}

#[test]
fn all_that_the_stored_trace_has_is_still_written() {
    let (stored, folder) = (repository().join("tests/traces"), Folder::with::<&str>(&[]));
    let mut run = loopglass();
    run.current_dir(folder.0.path()).arg("run").arg(stored.join("page.html")).args(["--trace", "out"]);
    Outcome::of(&mut run).exits(0).prints("wide: true\n");
    let names = |Trace { tracks, slices, arrows }| -> BTreeSet<_> {
        let arguments =
            slices.iter().flat_map(|(path, all)| all.keys().map(move |key| format!("{path}: {key}")));
        let arrows = arrows.iter().map(|(from, to)| format!("{from} -> {to}"));
        slices.iter().map(|(path, _)| path.clone()).chain(arguments).chain(arrows).chain(tracks).collect()
    };
    let old = names(Trace::parse(fs::read(stored.join("version-1.pftrace")).unwrap()));
    assert!(old.len() > 100);
    assert_eq!(Vec::from_iter(old.difference(&names(Trace::read(&folder)))), [""; 0]);
}

#[test]
fn workers_and_requests_have_tracks_of_their_own() {
    let folder = Folder::with(&[
        ("a.js", "new Worker('w.js').onmessage = (event) => import(event.data)"),
        ("w.js", "importScripts('b.js'); postMessage('./b.js')"),
        ("b.js", ""),
    ]);
    folder.loopglass("run a.js --trace out").exits(0);
    let trace = Trace::read(&folder);
    assert_eq!(trace.slice("script > synchronous request")["url"], "http://localhost/b.js");
    assert!(trace.slice("requests of page > /b.js")["site"].contains("a.js:1:"));
    assert!(trace.slice("message listener")["site"].contains("a.js:1:"));
    let crosses = |(from, to): &(String, String)| {
        from.starts_with("worker") && from.ends_with("message posted") && to.starts_with("page > ")
    };
    assert!(trace.arrows.iter().any(crosses), "{:#?}", trace.arrows);
}

#[test]
fn a_run_that_hits_a_limit_is_traced_up_to_there() {
    let folder = Folder::with(&[("a.js", "setTimeout(() => { console.log('stuck'); for (;;); })")]);
    folder.loopglass("run a.js --task-limit 10ms --trace out").exits(3);
    let trace = Trace::read(&folder);
    trace.slice("page > setTimeout > setTimeout > Log: stuck");
    assert!(
        trace.slices.iter().any(|(path, _)| path.starts_with("page > setTimeout > setTimeout > Limit: "))
    );
}

#[test]
fn the_file_is_whole_after_ctrl_c_or_a_dead_renderer() {
    // Events are handed over before each sleep, so those of the first line have been when the second is printed.
    let code =
        "console.log('first'); setTimeout(() => console.log('second'), 100); setTimeout(() => {}, 1e6)";
    for (name, status) in [("INT", 130), ("KILL", 3)] {
        let folder = Folder::with(&[("a.js", code)]);
        let mut command = loopglass();
        command.current_dir(folder.0.path()).args("run a.js --clock real --trace out".split(' '));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(lines.nth(1).unwrap().unwrap(), "second");
        let id = child.id().to_string();
        let renderer = fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap();
        let victim = if name == "INT" { &id } else { renderer.trim() };
        signal(name, victim);
        assert_eq!(child.wait().unwrap().code(), Some(status));
        let trace = Trace::read(&folder);
        trace.slice("script > Log: first");
        trace.slice("Log: second");
    }
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_run() {
    let folder = Folder::with(&[("a.js", "console.log('ran')")]);
    folder.loopglass("run a.js --trace missing/out").exits(2).prints("").says("cannot write missing/out");
}

#[test]
fn frames_and_forced_layouts_show_their_phases() {
    let page = "<p id=a>Text</p><script>setTimeout(() => { a.innerHTML = '<b>More</b>';
        a.offsetWidth; requestAnimationFrame(() => a.append('!')) }, 100)</script>";
    let folder = Folder::with(&[("a.html", page)]);
    folder.loopglass("run a.html --trace out").exits(0);
    let trace = Trace::read(&folder);
    for phase in ["style", "layout", "layers", "paint"] {
        trace.slice(&format!("page > {phase}"));
        trace.slice(&format!("page > frame > {phase}"));
    }
    trace.slice("page > parse > parse HTML");
    assert!(trace.slice("setTimeout > parse HTML")["site"].contains("a.html:1:"));
    assert!(trace.slice("setTimeout > layout")["site"].contains("a.html:2:"));
    assert!(trace.slice("setTimeout > forced layout")["changed_at"].contains("a.html:1:"));
}
