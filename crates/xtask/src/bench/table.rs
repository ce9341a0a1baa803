//! Prints results as Markdown.

use std::collections::BTreeSet;

use super::race::{Race, Score};
use super::runtime::Runtime;
use crate::markdown;

/// A table of times and one of memory.
pub fn report(races: &[Race]) -> String {
    let times = by_runtime(races, |score, ours| {
        let time = format!("{:.1}", score.time.as_secs_f64() * 1e3);
        match ours.map(|ours| score.time.div_duration_f64(ours.time)) {
            Some(ratio) => format!("{time} ({ratio:.2}x)"),
            None => time,
        }
    });
    let memory = by_runtime(races, |score, _| format!("{:.1}", score.peak_bytes as f64 / 1e6));
    format!(
        "Median wall time in ms. A ratio is the peer's time over ours: below 1x, we lose.\n\n{times}\n\n\
         Median peak memory of the largest process, in MB.\n\n{memory}"
    )
}

/// A row per race and a column per runtime. For a peer, `cell` also gets our score, if we have one.
fn by_runtime(races: &[Race], cell: impl Fn(Score, Option<Score>) -> String) -> String {
    let runtimes: BTreeSet<_> =
        races.iter().flat_map(|race| &race.outcomes).map(|&(runtime, _)| runtime).collect();
    let rows = races.iter().map(|race| {
        let outcome =
            |wanted| race.outcomes.iter().find(|(runtime, _)| *runtime == wanted).map(|found| &found.1);
        let ours = outcome(Runtime::Loopglass).and_then(|outcome| outcome.as_ref().ok().copied());
        let cells = runtimes.iter().map(|&runtime| match outcome(runtime) {
            Some(Ok(score)) => cell(*score, ours.filter(|_| runtime != Runtime::Loopglass)),
            Some(Err(_)) => "failed".into(),
            None => String::new(),
        });
        (race.workload, cells.collect())
    });
    markdown::table("workload", &runtimes.iter().map(|runtime| runtime.name()).collect::<Vec<_>>(), rows)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use Runtime::{Bun, Loopglass, Node};

    #[test]
    fn wins_losses_and_failures_all_show() {
        let took = |ms| Ok(Score { time: Duration::from_millis(ms), peak_bytes: 2_500_000 });
        let report = report(&[
            Race { workload: "a", outcomes: vec![(Loopglass, took(10)), (Node, took(30)), (Bun, took(5))] },
            Race { workload: "b", outcomes: vec![(Loopglass, Err("wrong".into())), (Bun, took(5))] },
        ]);
        for line in [
            "| workload | loopglass | node | bun |",
            "| a | 10.0 | 30.0 (3.00x) | 5.0 (0.50x) |",
            "| b | failed |  | 5.0 |",
            "| a | 2.5 | 2.5 | 2.5 |",
        ] {
            assert!(report.contains(line), "no {line} in\n{report}");
        }
    }
}
