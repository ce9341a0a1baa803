//! The workloads, what each must print, and who else runs it.

use super::runtime::Runtime::{self, BareEngine, Bun, Chromium, Deno, FakeTimers, HappyDom, Jsdom, Node};
use crate::measure::Measurement;

pub struct Workload {
    pub name: &'static str,
    pub job: Job,
    pub peers: &'static [Runtime],
    /// Options for `loopglass run`.
    pub options: &'static [&'static str],
    /// Multiplies the number of runs, for a workload so short that noise would decide it.
    pub repeat: usize,
}

pub enum Job {
    /// In `bench/workloads`. It prints one line: its name and the checksum.
    Script { checksum: &'static str },
    /// In `tests/apps`, with its actions.
    App { expected: &'static str },
    /// Of `bench/peers/bootstrap.html`. It prints nothing.
    Screenshot,
}

const DOMS: &[Runtime] = &[Jsdom, HappyDom, Chromium];
const SERVERS: &[Runtime] = &[Node, Deno, Bun];
const ENGINES: &[Runtime] = &[Node, Deno, Bun, BareEngine];

pub const WORKLOADS: &[Workload] = &[
    Workload { repeat: 10, ..Workload::new("hello", "1", &[Node, Deno, Bun, Jsdom, HappyDom]) },
    Workload::new("timers-burst", "200000 880006", SERVERS),
    Workload {
        options: &["--until", "2h"],
        ..Workload::new("timers-chain", "133260 80366 60min", &[FakeTimers])
    },
    Workload::new("message-ping-pong", "100000 36212", SERVERS),
    Workload::new("event-dispatch", "339741 39895", SERVERS),
    Workload::new("structured-clone", "885906", SERVERS),
    Workload::new("dom-build", "16500 29900 316800 97400", DOMS),
    Workload {
        name: "react",
        job: Job::App { expected: include_str!("../../../../tests/apps/src/react.expected") },
        peers: DOMS,
        options: &[],
        repeat: 1,
    },
    Workload { name: "screenshot", job: Job::Screenshot, peers: &[Chromium], options: &[], repeat: 2 },
    Workload::new("promise-chain", "27055", ENGINES),
    Workload::new("await-loop", "970618", ENGINES),
    Workload::new("queue-microtask", "582662", ENGINES),
    Workload::new("compute", "2178309 890793 w6wn:24 175721", ENGINES),
];

impl Workload {
    const fn new(name: &'static str, checksum: &'static str, peers: &'static [Runtime]) -> Workload {
        Workload { name, job: Job::Script { checksum }, peers, options: &[], repeat: 1 }
    }

    /// Accepts a run that succeeded and printed exactly the expected lines, or says what was wrong.
    pub fn check(&self, run: &Measurement) -> Result<(), String> {
        let expected = match self.job {
            Job::Script { checksum } => format!("{} {checksum}\n", self.name),
            Job::App { expected } => expected.into(),
            Job::Screenshot => String::new(),
        };
        match &run.failure {
            Some(failure) => Err(format!("ended with {failure}")),
            None if run.stdout != expected => Err(format!("printed {:?}, not {expected:?}", run.stdout)),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_must_succeed_and_print_only_its_line() {
        let check = |stdout: &str, failure: Option<&str>| {
            let (stdout, failure) = (stdout.into(), failure.map(Into::into));
            WORKLOADS[0].check(&Measurement { time: Default::default(), peak_bytes: 0, stdout, failure })
        };
        assert_eq!(check("hello 1\n", None), Ok(()));
        assert_eq!(check("hello 2\n", None), Err(r#"printed "hello 2\n", not "hello 1\n""#.into()));
        assert!(check("hello 1\nhello 1\n", None).is_err());
        assert!(check("hello 1\n", Some("exit status: 3")).is_err());
    }

    #[test]
    fn every_script_is_listed_and_documented() {
        let scripts =
            std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../bench/workloads")).unwrap();
        let lines = WORKLOADS.iter().filter_map(|workload| match workload.job {
            Job::Script { checksum } => Some(format!("`{} {checksum}`", workload.name)),
            Job::App { .. } | Job::Screenshot => None,
        });
        assert_eq!(scripts.count(), lines.clone().count());
        let readme = include_str!("../../../../bench/README.md");
        for line in lines {
            assert!(readme.contains(&line), "{line}");
        }
    }
}
