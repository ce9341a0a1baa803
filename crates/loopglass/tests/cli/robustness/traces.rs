//! A renderer's reports, damaged but still decodable, go to all that reads them in the browser process.

use std::{io, thread, time::Duration};

use browser::Source;
use fastrand::Rng;
use protocol::{
    Change, Job, Report,
    trace::{Batch, Event, Heard, Level},
};
use serde_json::Value;
use trace::{Graph, Runner, Words};

use super::{damage_json, pick, seeds};
use crate::{
    in_process::{InProcess, graph_of, with_a_page_stack},
    support::repository,
};

/// It has each kind of event but those of tabs, which `damage` makes up.
const PAGE: &str = "tests/fuzz/every-event.html";
/// What the browser process has.
const MAIN_STACK: usize = 8 << 20;

/// With a batch for each event, so that they can be moved about.
fn one_by_one(reports: Vec<Report>) -> Vec<Report> {
    let split = |report| match report {
        Report::Trace(Batch { thread, events }) => {
            events.into_iter().map(|event| Report::Trace(Batch { thread, events: vec![event] })).collect()
        }
        other => vec![other],
    };
    reports.into_iter().flat_map(split).collect()
}

/// Most small numbers name something, and a near miss names something else.
fn nudge_numbers(rng: &mut Rng, value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| nudge_numbers(rng, item)),
        Value::Object(fields) => fields.values_mut().for_each(|field| nudge_numbers(rng, field)),
        _ => {
            if let Some(number) = value.as_u64().filter(|_| rng.u8(..4) == 0) {
                *value = number.saturating_add_signed(rng.i64(-4..5)).into();
            }
        }
    }
}

fn damage(rng: &mut Rng, reports: &mut Vec<Report>) {
    let index = rng.usize(..reports.len());
    let elsewhere =
        if rng.bool() { rng.usize(..reports.len()) } else { index.saturating_sub(rng.usize(..9)) };
    match (rng.u8(..12), &mut reports[index]) {
        (0, _) => drop(reports.remove(index)),
        (1, _) => reports.swap(index, elsewhere),
        (2, report) => {
            let copy = report.clone();
            reports.insert(elsewhere, copy);
        }
        (_, Report::Trace(batch)) if batch.events.is_empty() => {}
        (3, Report::Trace(Batch { thread, events })) => {
            let [tab, index] = [0; 2].map(|_| *pick(rng, &[0, 1, rng.clone().u32(..60), u32::MAX]));
            let (time, mark) = (events[0].0, protocol::trace::Mark { thread: *thread, index });
            let made_up = [
                Event::Received(mark),
                Event::Heard(Heard { tab, sent: time, mark }.into()),
                Event::Throttled { task: index.into() },
            ];
            events.push((time, pick(rng, &made_up).clone()));
        }
        (4, Report::Trace(Batch { events, .. })) => {
            if let Event::Scheduled(task) = &mut events[0].1 {
                task.departures
                    .push((0, Change::Delay(*pick(rng, &[Duration::from_millis(60), Duration::MAX]))));
                task.departures.extend_from_within(..rng.usize(..2));
            }
        }
        (4, Report::Console(line)) => line.tab = Some(*pick(rng, &[0, 2, 999, usize::MAX])),
        (4, Report::Diagnostic(diagnostic)) => diagnostic.tab = Some(*pick(rng, &[0, 2, 999, usize::MAX])),
        (kind, report) => {
            let mut value = serde_json::to_value(&report).unwrap();
            if kind < 8 {
                nudge_numbers(rng, &mut value)
            } else {
                damage_json(rng, &mut value)
            }
            serde_json::from_value(value).into_iter().for_each(|damaged| *report = damaged);
        }
    }
}

/// Answers each job with newly damaged reports.
struct Liar<'a> {
    rng: Rng,
    truth: &'a [Report],
}

impl Liar<'_> {
    fn reports(&mut self) -> Vec<Report> {
        let mut reports = self.truth.to_vec();
        (0..*pick(&mut self.rng, &[3, 30, 200])).for_each(|_| damage(&mut self.rng, &mut reports));
        reports
    }
}

impl Runner for Liar<'_> {
    fn run(&mut self, jobs: &[Job]) -> io::Result<Option<Vec<Graph>>> {
        Ok(Some(jobs.iter().map(|_| graph_of(self.reports())).collect()))
    }
}

fn read_in_every_way(liar: &mut Liar, job: &Job) {
    let (reports, home) = (liar.reports(), job.target.url().as_str());
    let mut exporter = perfetto::Exporter::new(io::sink(), liar.rng.usize(..3));
    reports.iter().for_each(|report| exporter.report(report).unwrap());
    exporter.finish().unwrap();

    let mut recording = viewer::Recording::default();
    reports.into_iter().for_each(|report| recording.add(report));
    let trace = recording.finish();
    let (graph, words) = (&trace.graph, Words::new(&trace.graph, home));
    viewer::narrate(&trace, &words);

    (0..graph.lines.len()).for_each(|line| _ = (words.reason(line), words.causes(line, 9)));
    trace::findings(&words);
    viewer::verdicts(&trace::judge(graph, job, 3, liar).unwrap(), &words);

    let options = explore::Options {
        runs: 8,
        time: Duration::MAX,
        max_delay: Duration::from_secs(1),
        stop_at_first: true,
    };
    if liar.rng.u8(..8) == 0 {
        explore::explore(job, &options, liar, &mut |_, _| ()).unwrap();
    }
}

#[test]
fn damaged_traces_are_read() {
    let (job, truth) = with_a_page_stack(|| {
        let (page, job) = InProcess::open(Source::Path(repository().join(PAGE)), Default::default());
        let job = Job { trace: Some(Level::Calls), ..job };
        let reports = one_by_one(page.reports(&job));
        (job, reports)
    });
    let graph = graph_of(truth.clone());
    assert_eq!((graph.threads.len(), graph.blocks.len()), (2, 1), "{:?}", graph.diagnostics);
    let panics = |&seed: &u64| {
        let mut liar = Liar { rng: Rng::with_seed(seed), truth: &truth };
        let reader = thread::Builder::new().stack_size(MAIN_STACK);
        thread::scope(|scope| {
            reader.spawn_scoped(scope, || read_in_every_way(&mut liar, &job)).unwrap().join().is_err()
        })
    };
    assert_eq!(Vec::from_iter(seeds().filter(panics)), [0; 0], "these seeds panicked");
}
