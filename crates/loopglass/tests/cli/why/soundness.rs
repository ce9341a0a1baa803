//! No legal order flips a `guaranteed` pair of lines, and no speed flips a `chromium` pair.
//!
//! By default every tenth program gets 10 schedules of each kind. `LOOPGLASS_SCHEDULES=200` gives that many to all.

use std::time::Duration;

use browser::Source;
use trace::{Matching, Order};

use crate::{
    in_process::{InProcess, with_a_page_stack},
    support::{Case, generated_programs},
};

#[derive(Default)]
struct Tally {
    pairs: usize,
    /// Verdicts that are weaker than `guaranteed` although nothing flipped the pair.
    unjustified: Vec<String>,
    refuted: Vec<String>,
}

fn schedules() -> Option<usize> {
    std::env::var("LOOPGLASS_SCHEDULES").ok().map(|count| count.parse().unwrap())
}

fn stride() -> usize {
    if schedules().is_some() { 1 } else { 10 }
}

fn check(name: &str, source: Source, actions: protocol::Actions, tally: &mut Tally) {
    let (mut page, job) = InProcess::open(source, actions);
    let base = page.graph(&job);
    // A few cases are about size, and take seconds to run once.
    if base.work > 20_000_000 {
        return println!("too large to run hundreds of times: {name}");
    }
    let verdicts = trace::judge(&base, &job, usize::MAX, &mut page).unwrap().verdicts;
    let pairs = || verdicts.iter().enumerate().filter_map(|(line, verdict)| Some((line, (*verdict)?)));
    let describe = |line: usize, order| {
        format!(
            "{name}: {order:?}: {:?} then {:?}",
            base.lines[line - 1].console.text,
            base.lines[line].console.text
        )
    };
    tally.pairs += pairs().count();
    let unjustified =
        pairs().filter(|(_, verdict)| verdict.order != Order::Guaranteed && verdict.flip.is_none());
    tally.unjustified.extend(unjustified.map(|(line, verdict)| describe(line, verdict.order)));

    let schedules = schedules().unwrap_or(10);
    // Not the seed that the verdicts were checked with.
    let mut random = fastrand::Rng::with_seed(2027);
    for (as_chromium, weakest) in [(false, Order::Guaranteed), (true, Order::Chromium)] {
        for _ in 0..schedules {
            let mut other = job.departing(trace::random_departures(
                &base,
                &mut random,
                Duration::from_secs(5),
                as_chromium,
            ));
            // A second round reaches the tasks that only the first one brings about.
            if random.bool() {
                other = other.departing(trace::random_departures(
                    &page.graph(&other),
                    &mut random,
                    Duration::from_secs(5),
                    as_chromium,
                ));
            }
            let graph = page.graph(&other);
            let matching = Matching::new(&base, &graph);
            let refuted = pairs().filter(|&(line, verdict)| verdict.order >= weakest && matching.flips(line));
            tally.refuted.extend(refuted.map(|(line, verdict)| describe(line, verdict.order)));
        }
    }
}

fn check_all(programs: impl FnOnce(&mut Tally) + Send + 'static) {
    let run = || {
        let mut tally = Tally::default();
        programs(&mut tally);
        tally
    };
    let Tally { pairs, unjustified, mut refuted } = with_a_page_stack(run);
    refuted.sort();
    refuted.dedup();
    println!("{pairs} pairs, {} refuted, {} unjustified: {unjustified:#?}", refuted.len(), unjustified.len());
    assert!(refuted.is_empty(), "{refuted:#?}");
    assert!(unjustified.len() * 20 < pairs);
}

/// Promises that `race`, `any`, shared flags and cancellation give more than one way of being settled.
fn racing_program(seed: u64) -> String {
    fn promise(random: &mut fastrand::Rng, depth: u32, count: &mut u32) -> String {
        *count += 1;
        let (id, ms) = (*count, [0, 1, 5, 20, 500][random.usize(..5)]);
        let kind = if depth == 0 { random.usize(..5) } else { random.usize(3..13) };
        let mut inner = || promise(random, depth - 1, count);
        let body = match kind {
            0 | 3 => format!("sleep({ms})"),
            1 | 4 => format!("fetch('?{id}')"),
            2 => "new Promise((done) => scheduler.postTask(done))".into(),
            5 | 6 => format!("Promise.race([{}, {}])", inner(), inner()),
            7 => format!("Promise.any([{}, {}])", inner(), inner()),
            8 => format!("Promise.all([{}, {}])", inner(), inner()),
            9 => format!("{}.then(() => {})", inner(), inner()),
            10 => format!(
                "new Promise((done) => {{ let flag; const once = () => flag || (flag = true, console.log('first {id}'), done()); {}.then(once); {}.then(once) }})",
                inner(),
                inner()
            ),
            11 => format!(
                "new Promise((done) => {{ const timer = setTimeout(() => done(console.log('timeout {id}')), {ms}); {}.then(() => done(clearTimeout(timer))) }})",
                inner()
            ),
            _ => format!(
                "((stop) => ({}.then(() => stop.abort()), fetch('?{id}', stop).then(() => console.log('reply {id}')).catch(() => {{}})))(new AbortController())",
                inner()
            ),
        };
        if random.usize(..3) == 0 { body } else { format!("{body}.then(() => console.log({id}))") }
    }
    let (mut random, mut count) = (fastrand::Rng::with_seed(seed), 0);
    let roots = [2, 1].map(|depth| promise(&mut random, depth, &mut count));
    format!("const sleep = (ms) => new Promise((done) => setTimeout(done, ms));\n{}", roots.join(";\n"))
}

#[test]
fn on_the_order_cases() {
    check_all(|tally| {
        for case in Case::all().into_iter().step_by(stride()) {
            let actions =
                case.actions().map(|path| browser::read_actions(&path).unwrap()).unwrap_or_default();
            check(&case.name, Source::Path(case.path), actions, tally);
        }
    });
}

#[test]
fn on_generated_programs() {
    check_all(|tally| {
        let racing = (0..100).map(racing_program);
        for (number, program) in generated_programs()
            .into_iter()
            .map(|(program, _)| program)
            .chain(racing)
            .enumerate()
            .step_by(stride())
        {
            check(&format!("program {number}"), Source::Code(program), Default::default(), tally);
        }
    });
}
