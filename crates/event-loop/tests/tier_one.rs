//! Whatever the chooser does, the loop keeps what the standards guarantee. The checks read only the trace.

use std::{cell::RefCell, collections::HashMap, rc::Rc, time::Duration};

use loopglass_event_loop::*;
use proptest::{prelude::*, test_runner::RngSeed};

#[derive(Clone, Debug)]
enum Request {
    Timer { global: u32, ms: u64 },
    Queue(TaskSource),
    Arrive { channel: u64, ms: u64 },
    Frame,
    Idle { timeout: Option<u64> },
    Cancel(usize),
    Busy { ms: u64 },
    Input,
}

fn request() -> impl Strategy<Value = Request> {
    use {Priority::*, TaskSource::*};
    let ms = || prop_oneof![3 => Just(0), 3 => 0..6u64, 1 => 0..150u64];
    let scheduler = [Low, LowContinuation, Normal, NormalContinuation, High, HighContinuation].map(Scheduler);
    let sources =
        [&scheduler[..], &[PostedMessage, Port(0), Port(1), DomManipulation, UserInteraction]].concat();
    prop_oneof![
        8 => (0..2u32, ms()).prop_map(|(global, ms)| Request::Timer { global, ms }),
        6 => proptest::sample::select(sources).prop_map(Request::Queue),
        2 => (0..3u64, ms()).prop_map(|(channel, ms)| Request::Arrive { channel, ms }),
        1 => Just(Request::Frame),
        2 => proptest::option::of(1..80u64).prop_map(|timeout| Request::Idle { timeout }),
        1 => any::<usize>().prop_map(Request::Cancel),
        1 => ms().prop_map(|ms| Request::Busy { ms }),
        1 => Just(Request::Input),
    ]
}

struct Arbitrary(std::iter::Cycle<std::vec::IntoIter<u8>>);

impl Chooser<Request> for Arbitrary {
    fn delay(&mut self, _: &Task<Request>) -> Duration {
        Duration::from_millis(self.0.next().unwrap().saturating_sub(160).into())
    }
}

struct Pending {
    request: Request,
    source: TaskSource,
    made: Time,
    level: u32,
    wait: u64,
    queued: Option<usize>,
}

#[derive(Default)]
struct Checker {
    pending: HashMap<TaskId, Pending>,
    running: Option<Pending>,
    queued: usize,
    started: usize,
}

impl Checker {
    fn record(&mut self, now: Time, event: Event<'_, Request>) {
        match event {
            Event::Scheduled(task) => self.scheduled(now, task),
            Event::Queued(task) => self.queued(now, task.id),
            Event::Throttled(_) => {}
            Event::Started(task) => self.started(task.id),
            Event::Finished(_) => assert!(self.running.take().is_some()),
            Event::Cancelled(task) => assert!(self.pending.remove(&task.id).is_some()),
        }
    }

    fn scheduled(&mut self, made: Time, task: &Task<Request>) {
        let (level, wait) = match (&task.payload, &self.running) {
            (Request::Timer { global, ms }, running) => {
                let outer = running
                    .iter()
                    .find(|outer| matches!(outer.request, Request::Timer { global: g, .. } if g == *global));
                let outer_level = outer.map_or(0, |outer| outer.level);
                (outer_level + 1, if outer_level > 5 { 4.max(*ms) } else { *ms })
            }
            (Request::Arrive { ms, .. }, _) => (0, *ms),
            _ => (0, 0),
        };
        self.pending.insert(
            task.id,
            Pending { request: task.payload.clone(), source: task.source, made, level, wait, queued: None },
        );
    }

    fn queued(&mut self, now: Time, id: TaskId) {
        let task = &self.pending[&id];
        assert!(now - task.made >= Duration::from_millis(task.wait), "queued early");
        for (_, earlier) in
            self.pending.iter().filter(|(other, earlier)| **other < id && earlier.queued.is_none())
        {
            match (&earlier.request, &task.request) {
                (Request::Timer { global: a, .. }, Request::Timer { global: b, .. }) => {
                    assert!(
                        a != b || earlier.wait > task.wait,
                        "overtook an earlier timer that was no longer"
                    );
                }
                (Request::Arrive { channel: a, .. }, Request::Arrive { channel: b, .. }) => assert_ne!(a, b),
                _ => {}
            }
        }
        if let Request::Idle { timeout } = task.request
            && timeout.is_none_or(|ms| now - task.made < Duration::from_millis(ms))
        {
            assert!(
                self.pending.values().all(|other| other.queued.is_none()),
                "idle while a task was runnable"
            );
            assert!(!self.pending.iter().any(|(other, task)| *other < id && task.source == TaskSource::Idle));
        }
        self.queued += 1;
        assert!(self.pending.get_mut(&id).unwrap().queued.replace(self.queued).is_none(), "queued twice");
    }

    fn started(&mut self, id: TaskId) {
        let task = self.pending.remove(&id).expect("ran twice, or after being cancelled");
        let position = task.queued.expect("ran without being queued");
        for other in self.pending.values().filter(|other| other.queued.is_some()) {
            if let (TaskSource::Scheduler(waiting), TaskSource::Scheduler(chosen)) =
                (other.source, task.source)
            {
                assert!(waiting <= chosen, "overtook a scheduler task of higher priority");
            }
            assert!(other.source != task.source || other.queued > Some(position), "overtook its own source");
        }
        self.started += 1;
        assert!(self.running.replace(task).is_none(), "two tasks at once");
    }
}

/// Each task that runs makes the next batch of requests. Returns how many tasks ran.
fn check(batches: Vec<Vec<Request>>, chooser: Box<dyn Chooser<Request>>) -> usize {
    let (clock, checker) = (VirtualClock::default(), Rc::new(RefCell::new(Checker::default())));
    let mut event_loop = EventLoop::new(chooser);
    let watcher = checker.clone();
    event_loop.set_tracer(Box::new(move |now: Time, event: Event<'_, Request>| {
        watcher.borrow_mut().record(now, event)
    }));
    let (mut batches, mut ids) = (batches.into_iter(), Vec::new());
    event_loop.queue(clock.now(), TaskSource::Parser, Request::Queue(TaskSource::Parser));
    event_loop.run(&clock, |event_loop, _| {
        if let Some(deadline) = event_loop.idle_deadline() {
            assert!(deadline - clock.now() <= Duration::from_millis(50));
        }
        for request in batches.next().unwrap_or_default() {
            let (now, ms) = (clock.now(), Duration::from_millis);
            match request {
                Request::Timer { global, ms: wait } => {
                    ids.push(event_loop.set_timer(now, GlobalId(global), ms(wait), request))
                }
                Request::Queue(source) => ids.push(event_loop.queue(now, source, request)),
                Request::Arrive { channel, ms: wait } => {
                    let arrival = Arrival {
                        at: now + ms(wait),
                        channel,
                        source: TaskSource::Networking,
                        chain: event_loop.chain(now),
                    };
                    ids.push(event_loop.arrive(now, arrival, request));
                }
                Request::Frame => ids.push(event_loop.request_frame(now, || request)),
                Request::Idle { timeout } => {
                    ids.push(event_loop.queue_when_idle(now, timeout.map(ms), request))
                }
                Request::Cancel(n) => {
                    ids.get(n % ids.len().max(1)).and_then(|&id| event_loop.cancel(now, id));
                }
                Request::Busy { ms: busy } => clock.sleep_until(now + ms(busy)),
                Request::Input => event_loop.handled_discrete_input(now, true),
            }
        }
        assert!(clock.now() < Time::NEVER, "slept for ever with work pending");
    });
    assert!(checker.borrow().pending.is_empty(), "a task was lost");
    checker.borrow().started
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn under_any_chooser(
        batches in prop::collection::vec(prop::collection::vec(request(), 1..5), 1..40),
        choices in prop::collection::vec(any::<u8>(), 1..64),
    ) {
        prop_assert!(check(batches, Box::new(Arbitrary(choices.into_iter().cycle()))) > 0);
    }

    #[test]
    fn under_chromiums_policy(batches in prop::collection::vec(prop::collection::vec(request(), 1..5), 1..40)) {
        prop_assert!(check(batches, Box::new(Chromium)) > 0);
    }

    #[test]
    fn in_deep_chains_of_timers(
        waits in prop::collection::vec(prop::collection::vec(0..6u64, 1..3), 10..60),
        choices in prop::collection::vec(any::<u8>(), 1..64),
    ) {
        let timers = |waits: Vec<u64>| waits.into_iter().map(|ms| Request::Timer { global: 0, ms }).collect();
        let count = waits.iter().map(Vec::len).sum::<usize>();
        prop_assert_eq!(check(waits.into_iter().map(timers).collect(), Box::new(Arbitrary(choices.into_iter().cycle()))), count + 1);
    }
}
