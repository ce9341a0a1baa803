//! What a search costs in time and memory.

use std::fs;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use xshell::cmd;

use super::{Suite, median, read};
use crate::markdown::table;

/// Its search is not exhausted this soon.
const LONG_SEARCH: (&str, &str) = ("cases/search-stale-reply", "100000");

fn resident_mib(process: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kib.parse::<f64>().ok()? / 1024.0)
}

impl Suite {
    /// The search and its one renderer share a core. Fixed pages are used, so that no time goes to shrinking.
    pub(super) fn speed(&self) -> Result<()> {
        let (pages, mut rates) = (self.pages("fixed.html")?, Vec::new());
        for page in pages.iter().filter(|page| !page.name.starts_with("reported/")) {
            let mut pinned = Command::new("taskset");
            pinned.args(["--cpu-list", "0"]).arg(&self.binary);
            let search =
                read(&self.explore(pinned, page, 1).args(["--jobs", "1"]).args(self.runs()).output()?, page)?;
            rates.push((&*page.name, search.runs as f64 / search.seconds));
        }
        let rows = rates.iter().map(|&(name, rate)| (name, vec![format!("{rate:.0}")]));
        let small = rates.iter().filter(|(name, _)| name.starts_with("cases/")).map(|&(_, rate)| rate);
        println!(
            "{}\n\nmedian of cases/: {:.0}",
            table("page", &["schedules a second"], rows),
            median(small.collect())
        );
        Ok(())
    }

    /// Where Chromium misses a race, the time that it spent stands in, so the ratio is a lower bound.
    pub(super) fn baseline(&self) -> Result<()> {
        let verdict = Regex::new(r"(found in run|missed in) (\d+)(?: runs)?, ([\d.]+) s a run")?;
        let (pages, limit) = (self.pages("buggy.html")?, &self.options.random);
        let pages: Vec<_> = pages.iter().filter(|page| page.name.starts_with("cases/")).collect();
        let folders = pages.iter().filter_map(|page| page.path.parent());
        let lines = cmd!(self.workspace.shell, "node tests/races/confirm.mjs --random {limit} {folders...}")
            .read()?;
        ensure!(lines.lines().count() == pages.len(), "not one line for each case:\n{lines}");
        let (mut rows, mut all_ours, mut all_theirs) = (Vec::new(), Vec::new(), Vec::new());
        for (page, line) in pages.iter().zip(lines.lines()) {
            let parts = verdict.captures(line).with_context(|| format!("cannot read: {line}"))?;
            let theirs = parts[2].parse::<f64>()? * parts[3].parse::<f64>()? * 1e3;
            let time = |seed| {
                let (search, time) = self.first(page, seed)?;
                Ok(if search.findings.is_empty() { f64::INFINITY } else { time.as_secs_f64() * 1e3 })
            };
            let ours = median((1..=self.options.seeds).map(time).collect::<Result<_>>()?);
            let bound = if &parts[1] == "missed in" { "missed in " } else { "" };
            rows.push((&*page.name, vec![format!("{ours:.0}"), format!("{bound}{theirs:.0}")]));
            all_ours.push(ours);
            all_theirs.push(theirs);
        }
        let (ours, theirs) = (median(all_ours), median(all_theirs));
        println!("{}\n", table("race", &["explore --first, ms", "random delays in Chromium, ms"], rows));
        println!("medians: {ours:.0} ms against {theirs:.0} ms, {:.0} times shorter", theirs / ours);
        Ok(())
    }

    pub(super) fn memory(&self) -> Result<()> {
        let (name, runs) = (LONG_SEARCH.0, self.options.runs.as_deref().unwrap_or(LONG_SEARCH.1));
        let page = self.pages("fixed.html")?.into_iter().find(|page| page.name == name);
        let page = page.with_context(|| format!("--only leaves out {name}"))?;
        let mut command = self.explore(Command::new(&self.binary), &page, 1);
        let mut child = command.args(["--runs", runs]).stdout(Stdio::piped()).spawn()?;
        let (id, mut samples) = (child.id().to_string(), Vec::new());
        while child.try_wait()?.is_none() {
            let renderers = fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap_or_default();
            let largest = renderers.split_whitespace().filter_map(resident_mib).reduce(f64::max);
            samples.extend(largest.zip(resident_mib(&id)));
            thread::sleep(Duration::from_millis(100));
        }
        let search = read(&child.wait_with_output()?, &page)?;
        ensure!(samples.len() >= 10, "the search was too short to sample");
        let rows = [("10%", 1), ("50%", 5), ("the end", 10)].map(|(label, tenths)| {
            let (renderer, search) = samples[samples.len() * tenths / 10 - 1];
            (label, vec![format!("{renderer:.1}"), format!("{search:.1}")])
        });
        println!(
            "{}\n\n{} runs of {name}",
            table("at", &["largest renderer, MiB", "search, MiB"], rows),
            search.runs
        );
        Ok(())
    }
}
