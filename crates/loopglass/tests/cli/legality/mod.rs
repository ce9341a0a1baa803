//! No departure, and no schedule of a search, breaks an order that the standards force.

mod checker;

use std::{io, time::Duration};

use browser::Source;
use checker::{Entry, Rule, check};
use event_loop::{TaskSource, Time, Wait};
use protocol::{
    Job, Report,
    trace::{Event, Scheduled},
};
use trace::{Graph, Runner};

use crate::{
    in_process::{InProcess, graph_of, with_a_page_stack},
    support::race_pages,
};

/// Two or more tasks of each kind that has a rule.
const EVERY_SOURCE: &str = "
    const nothing = () => {};
    setTimeout(nothing, 10);
    setTimeout(nothing, 10);
    setTimeout(() => Promise.resolve().then(nothing), 0);
    (function nest(level) { if (level < 9) setTimeout(nest, 1, level + 1) })(0);
    const interval = setInterval(nothing, 7);
    setTimeout(() => clearInterval(interval), 30);
    onmessage = nothing;
    postMessage(1), postMessage(2);
    const { port1, port2 } = new MessageChannel();
    port2.onmessage = nothing;
    port1.postMessage(1), port1.postMessage(2);
    for (const priority of ['background', 'user-blocking', 'user-visible']) scheduler.postTask(nothing, { priority });
    requestIdleCallback(nothing), requestIdleCallback(nothing, { timeout: 5 });
    requestAnimationFrame(() => requestAnimationFrame(nothing));
    fetch('?1').then((reply) => reply.text()), fetch('?2');
    const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => setTimeout(postMessage, 1, 0)'])));
    worker.onmessage = nothing;
    worker.postMessage(1), worker.postMessage(2);
";

fn entries(reports: &[Report]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for report in reports {
        if let Report::Trace(batch) = report {
            entries.extend(batch.events.iter().map(|(time, event)| (batch.thread, *time, event.clone())));
        }
    }
    entries
}

struct Checked(InProcess);

impl Checked {
    fn graph(&self, job: &Job) -> Graph {
        let reports = self.0.reports(job);
        let entries = entries(&reports);
        assert!(entries.iter().any(|(.., event)| matches!(event, Event::Started { .. })));
        if let Err((rule, index)) = check(&entries) {
            panic!("{rule:?} is broken by {:?} under {:#?}", entries[index], job.steering);
        }
        graph_of(reports)
    }
}

impl Runner for Checked {
    fn run(&mut self, jobs: &[Job]) -> io::Result<Option<Vec<Graph>>> {
        Ok(Some(jobs.iter().map(|job| self.graph(job)).collect()))
    }
}

/// Checks `count` schedules of a search and as many random ones, or `LOOPGLASS_SCHEDULES` of each.
fn check_schedules((page, job): (InProcess, Job), count: u64) {
    let count = std::env::var("LOOPGLASS_SCHEDULES").map_or(count, |count| count.parse().unwrap());
    let (mut page, max_delay) = (Checked(page), Duration::from_secs(4));
    let options = explore::Options { runs: count, time: Duration::MAX, max_delay, stop_at_first: false };
    let exploration = explore::explore(&job, &options, &mut page, &mut |_, _| {}).unwrap();
    assert!(exploration.coverage.distinct_orders > 1, "{}", job.target.url());
    let (base, mut random) = (page.graph(&job), fastrand::Rng::with_seed(2027));
    for _ in 0..count {
        let graph =
            page.graph(&job.departing(trace::random_departures(&base, &mut random, max_delay, false)));
        assert!(graph.tasks.iter().any(|task| !task.departures.is_empty()));
    }
}

#[test]
fn on_the_race_pages() {
    with_a_page_stack(|| {
        for page in race_pages("fixed.html") {
            let actions = browser::read_actions(&page.with_file_name("user.actions")).unwrap();
            check_schedules(InProcess::open(Source::Path(page), actions), 16);
        }
    });
}

fn every_source() -> (InProcess, Job) {
    InProcess::open(Source::Code(EVERY_SOURCE.into()), Default::default())
}

#[test]
fn on_every_task_source() {
    with_a_page_stack(|| check_schedules(every_source(), 200));
}

/// The page's tasks of some kind, oldest first.
fn tasks(entries: &[Entry], is_wanted: impl Fn(&Scheduled) -> bool) -> Vec<u64> {
    let id = |entry: &Entry| match entry {
        (0, _, Event::Scheduled(task)) if is_wanted(task) => Some(task.task),
        _ => None,
    };
    entries.iter().filter_map(id).collect()
}

/// The first two tasks start in each other's place, and with `in_the_queue` are also queued so.
fn swap(entries: &mut [Entry], tasks: &[u64], in_the_queue: bool) {
    for (.., event) in entries.iter_mut().filter(|(thread, ..)| *thread == 0) {
        if let (Event::Started { task, .. }, _) | (Event::Queued { task }, true) = (event, in_the_queue)
            && tasks[..2].contains(task)
        {
            *task = tasks[0] + tasks[1] - *task;
        }
    }
}

#[test]
fn the_checker_refuses_a_trace_that_breaks_any_one_rule() {
    let legal = with_a_page_stack(|| {
        let (page, job) = every_source();
        entries(&page.reports(&job))
    });
    assert_eq!(check(&legal), Ok(()));
    let breaks = |rule: Rule, edit: &dyn Fn(&mut Vec<Entry>)| {
        let mut edited = legal.clone();
        edit(&mut edited);
        assert_eq!(check(&edited).map_err(|(broken, _)| broken), Err(rule));
    };
    let first = |is_it: &dyn Fn(&Event) -> bool| {
        legal.iter().position(|(thread, _, event)| *thread == 0 && is_it(event)).unwrap()
    };
    let queueing = |id: u64| first(&|event| matches!(event, Event::Queued { task } if *task == id));
    let timers = tasks(&legal, |task| task.requested_ms == Some(10));
    let messages = tasks(&legal, |task| task.source == TaskSource::PostedMessage);
    let scheduled = tasks(&legal, |task| matches!(task.source, TaskSource::Scheduler(_)));
    let reply = tasks(&legal, |task| task.detail.ends_with("?1"));
    let idle = tasks(&legal, |task| task.wait == Wait::Idle { has_timeout: false });

    breaks(Rule::OneTaskAtATime, &|all| {
        drop(all.remove(first(&|event| matches!(event, Event::Finished(_)))))
    });
    breaks(Rule::OnlyQueuedTasksRun, &|all| drop(all.remove(queueing(messages[0]))));
    breaks(Rule::SourcesAreFifo, &|all| swap(all, &messages, false));
    breaks(Rule::HigherPriorityFirst, &|all| swap(all, &scheduled, false));
    breaks(Rule::MicrotasksDrain, &|all| {
        drop(all.remove(first(&|event| matches!(event, Event::MicrotaskStarted))))
    });
    breaks(Rule::TimersAreNeverEarly, &|all| {
        all[queueing(timers[0])].1 = Time::default() + Duration::from_millis(9)
    });
    breaks(Rule::TimersWaitForEarlierOnes, &|all| {
        swap(all, &timers, true);
        all[queueing(timers[0])].1 = Time::NEVER;
    });
    breaks(Rule::ChannelsKeepTheirOrder, &|all| swap(all, &reply, true));
    breaks(Rule::MessagesFollowTheirPosting, &|all| {
        all[first(&|event| matches!(event, Event::Received(_)))].1 = Time::default();
    });
    breaks(Rule::IdleOnlyWhenNothingIsRunnable, &|all| {
        let queued = all.remove(queueing(idle[0]));
        all.insert(
            first(&|event| matches!(event, Event::Scheduled(task) if task.task == idle[0])) + 1,
            queued,
        );
    });
}
