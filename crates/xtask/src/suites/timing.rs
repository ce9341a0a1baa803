//! Whole runs from start to exit. Each runner uses all the cores that this process may.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;

use super::{Suite, results::Results};
use crate::markdown::table;
use crate::measure::{measure, median};

/// Vitest's environments, and then us.
const RUNNERS: [Option<&str>; 3] = [Some("jsdom"), Some("happy-dom"), None];
/// What Vitest keeps in a `node_modules`.
const CACHES: [&str; 4] = [".vite", ".vitest", ".vitest-cache", ".experimental-vitest-cache"];

fn empty_caches(suite: &Suite, own: &Path) -> Result<()> {
    for folder in suite.shell.current_dir().ancestors() {
        CACHES.iter().try_for_each(|name| suite.shell.remove_path(folder.join("node_modules").join(name)))?;
    }
    Ok(suite.shell.remove_path(own)?)
}

/// Milliseconds, and how many tests passed.
fn time(suite: &Suite, environment: Option<&str>, report: &Path) -> Result<(u128, usize)> {
    let command: Vec<OsString> = match environment {
        Some(name) => [suite.vitest_command(report), vec![format!("--environment={name}").into()]].concat(),
        None => vec![suite.loopglass.clone().into(), "test".into(), "--json".into()],
    };
    suite.shell.remove_path(report)?;
    let run = measure(&suite.shell, &command)?;
    let results = match environment {
        Some(_) => Results::of_vitest(&fs::read_to_string(report)?, &suite.shell.current_dir()),
        None => Results::of_loopglass(&run.stdout),
    };
    Ok((run.time.as_millis(), results?.count("passed")))
}

pub fn compare(suites: &[Suite], runs: usize, scratch: &Path) -> Result<()> {
    let (report, cache, mut rows) = (scratch.join("timed.json"), scratch.join("cache"), Vec::new());
    for suite in suites {
        let _cache = suite.shell.push_env("XDG_CACHE_HOME", &cache);
        // By cold or warm, and then by runner. The runners take turns, so a slow minute hurts them alike.
        let mut samples: [[Vec<_>; 3]; 2] = Default::default();
        for (index, environment) in (0..runs).flat_map(|_| RUNNERS.into_iter().enumerate()) {
            empty_caches(suite, &cache)?;
            for by_runner in &mut samples {
                by_runner[index].push(time(suite, environment, &report)?);
            }
        }
        for (state, by_runner) in ["cold", "warm"].into_iter().zip(samples) {
            let medians @ [jsdom, happy_dom, ours] = by_runner.map(median);
            let times = medians.map(|(ms, passed)| format!("{:.2} s ({passed} pass)", ms as f64 / 1e3));
            let ratios = [jsdom, happy_dom].map(|(ms, _)| format!("{:.1}x", ms as f64 / ours.0 as f64));
            rows.push((format!("{}, {state}", suite.name), [&times[..], &ratios].concat()));
        }
    }
    let columns = ["Vitest, jsdom", "Vitest, happy-dom", "loopglass", "against jsdom", "against happy-dom"];
    println!("{}", table("suite", &columns, rows.iter().map(|(name, cells)| (&**name, cells.clone()))));
    Ok(())
}
