//! A run is the same whether its code is compiled, is being cached, or comes from the cache.

use std::{fs, path::Path, sync::Arc, thread, time::Duration};

use loopglass_browser::{Site, Source, read_actions};
use parking_lot::Mutex;
use protocol::{Answer, Ask, Clock, Embedder, Job, Limits, Report, trace::Level};
use web::{CodeCache, Tab};

struct Recording {
    site: Mutex<Site>,
    reports: Mutex<Vec<Report>>,
    requests: Mutex<Vec<String>>,
}

impl Embedder for Recording {
    fn report(&self, report: Report) {
        self.reports.lock().push(report);
    }

    fn ask(&self, ask: Ask) -> Answer {
        let Ask::Open { request, .. } = ask else { unreachable!("a file comes whole") };
        self.requests.lock().push(request.url.path().into());
        self.site.lock().fetch(request).into()
    }
}

/// Runs the target three times on one thread, and compares all the reports, with their times and counts of work.
fn run_thrice(target: &Path) -> [Arc<Recording>; 3] {
    let actions = Some(target.with_extension("actions")).filter(|path| path.exists());
    let run = |cache| {
        let site = Site::open(Source::Path(target.into()), None).unwrap();
        let job = Job {
            actions: actions.as_ref().map(|path| read_actions(path).unwrap()).unwrap_or_default(),
            seed: 1,
            limits: Limits { task: Duration::from_secs(2), memory_mib: 256, ..Limits::default() },
            trace: Some(Level::Tasks),
            ..Job::new(site.target.clone(), Clock::Virtual)
        };
        let recording =
            Arc::new(Recording { site: site.into(), reports: Mutex::default(), requests: Mutex::default() });
        Tab::new(job, recording.clone(), cache).run();
        recording
    };
    let cache = Some(Arc::new(CodeCache::default()));
    let runs = thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(web::STACK_SIZE);
        thread.spawn_scoped(scope, || [None, cache.clone(), cache].map(run)).unwrap().join().unwrap()
    });
    let [first, later @ ..] = runs.each_ref().map(|run| {
        let (mut reports, mut bytes) = (run.reports.lock(), Vec::new());
        // When a run is over, its threads hand in their last events all at once.
        reports
            .sort_by_key(|report| if let Report::Trace(batch) = report { Some(batch.thread) } else { None });
        protocol::send(&mut bytes, &*reports).map(|()| bytes).unwrap()
    });
    assert!(later.iter().all(|reports| *reports == first), "{}", target.display());
    runs
}

#[test]
fn a_sample_of_the_order_cases_runs_the_same_from_the_cache() {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let groups = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/order/cases"));
    let is_case = |path: &Path| {
        path.with_extension("expected").exists()
            && path.extension().is_some_and(|end| end == "js" || end == "html")
    };
    let mut cases: Vec<_> = groups.flat_map(|group| entries(&group)).filter(|path| is_case(path)).collect();
    cases.sort();
    assert!(cases.len() > 100);
    cases.iter().step_by(4).for_each(|path| drop(run_thrice(path)));
}

#[test]
fn cached_code_runs_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("index.html", "<script src=first.js></script><script type=module src=main.ts></script>"),
        (
            "first.js",
            "Object.defineProperty(Array.prototype, 'raw', { get() { console.log('getter') } });
            Object.prototype.type = 'css';
            console.assert(false);\n//# sourceMappingURL=first.map",
        ),
        ("first.map", r#"{"version": 3, "sources": ["source.js"], "mappings": ";;AAIA"}"#),
        ("data.json", "7"),
        ("other.js", "export * as all from './other.js'; export default await (8n ** 30n)"),
        (
            "main.ts",
            "import data from './data.json' with { type: 'json' };
            import big, { all } from './other.js' with { };
            class Box { #n: number = data; static has = (box: Box) => #n in box }
            const tag = (parts) => [Object.isFrozen(parts), Object.isFrozen(parts.raw), parts.raw.raw];
            console.log(data, big > 0, all.default == big, Box.has(new Box), /(?<a>é)/.exec('é').index, ...tag`\\u`);
            console.log(String((a) => a));
            null.x",
        ),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let runs = run_thrice(&folder.path().join("index.html"));

    let said = |report: &Report| match report {
        Report::Console(line) => Some(line.text.clone()),
        Report::Diagnostic(diagnostic) => {
            diagnostic.place.as_ref().map(|at| format!("{}:{}", at.file, at.line))
        }
        _ => None,
    };
    let expected = [
        "http://localhost/source.js:5",
        "getter",
        "7 true true true 0 true true undefined",
        "(a) => a",
        "http://localhost/main.ts:7",
    ];
    assert_eq!(runs[2].reports.lock().iter().filter_map(said).collect::<Vec<_>>(), expected);
    assert_eq!(runs.map(|run| run.requests.lock().contains(&"/first.map".into())), [true, true, false]);
}
