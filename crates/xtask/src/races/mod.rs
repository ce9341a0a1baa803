//! `cargo xtask races`: full-size searches of the pages in `tests/races` and `tests/apps`. See `tests/races/README.md`.

mod cost;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::Deserialize;

use crate::markdown::table;
use crate::workspace::{Profile, Workspace};

const REPLAYERS: usize = 4;
const REPLAYS: usize = 100;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Each race is found with each seed
    Found,
    /// The schedule that the first seed finds replays 100 times alike, four at a time
    Replay,
    /// No fixed or lively page raises an alarm
    Quiet,
    /// No app raises an alarm
    Apps,
    /// Schedules a second on one core
    Speed,
    /// Time to the first finding, against random delays in Chromium
    Baseline,
    /// Memory over 100,000 schedules
    Memory,
}

#[derive(clap::Args)]
pub struct Options {
    /// The parts to run [default: all]
    #[arg(value_enum, value_name = "PART")]
    parts: Vec<Part>,
    /// Search with each seed from 1 to this
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// Only the pages whose name contains this; may be repeated
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// The runs of each search for alarms or speed [default: explore's]
    #[arg(long, value_name = "N")]
    runs: Option<String>,
    /// The most runs that Chromium gets for a case in the baseline
    #[arg(long, value_name = "N", default_value = "8")]
    random: String,
    /// Take the apps from this folder instead of building them
    #[arg(long, value_name = "DIR")]
    apps: Option<PathBuf>,
    /// Test this executable instead of building the release binary
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

struct Page {
    /// Such as `cases/lost-update`.
    name: String,
    path: PathBuf,
    actions: PathBuf,
}

/// From `explore --json`.
#[derive(Deserialize)]
struct Search {
    runs: u64,
    seconds: f64,
    findings: Vec<Finding>,
    undisturbed: Vec<serde_json::Value>,
}

#[derive(Deserialize)]
struct Finding {
    kind: String,
    schedule: PathBuf,
    story: Vec<String>,
    message: String,
}

struct Suite {
    workspace: Workspace,
    binary: PathBuf,
    apps: PathBuf,
    options: Options,
}

pub fn run(options: Options) -> Result<()> {
    let workspace = Workspace::find()?;
    let binary = workspace.binary(options.binary.as_deref(), Profile::Release)?;
    let apps = match &options.apps {
        Some(folder) => folder.canonicalize()?,
        None => crate::apps::build(&workspace)?,
    };
    let suite = Suite { workspace, binary, apps, options };
    let parts = if suite.options.parts.is_empty() { Part::value_variants() } else { &suite.options.parts };
    let mut faults = 0;
    for part in parts {
        faults += match part {
            Part::Found => suite.found()?,
            Part::Replay => suite.replay()?,
            Part::Quiet => {
                suite.quiet(suite.pages("fixed.html")?.into_iter().chain(suite.pages("index.html")?))?
            }
            Part::Apps => suite.quiet(suite.apps()?)?,
            Part::Speed => suite.speed().map(|()| 0)?,
            Part::Baseline => suite.baseline().map(|()| 0)?,
            Part::Memory => suite.memory().map(|()| 0)?,
        };
        println!();
    }
    ensure!(faults == 0, "{faults} misses, false alarms or failed replays");
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

impl Suite {
    fn is_wanted(&self, page: &Page) -> bool {
        self.options.only.is_empty() || self.options.only.iter().any(|part| page.name.contains(part))
    }

    /// Each page with this file name.
    fn pages(&self, file: &str) -> Result<Vec<Page>> {
        let ours = ["cases", "reported", "lively"]
            .map(|group| (group, self.workspace.root.join("tests/races").join(group)));
        let mut pages = Vec::new();
        for (group, folder) in ours.into_iter().chain([("apps", self.apps.join("races"))]) {
            pages.extend(self.workspace.shell.read_dir(folder)?.iter().map(|case| Page {
                name: format!("{group}/{}", case.file_name().unwrap_or_default().display()),
                path: case.join(file),
                actions: case.join("user.actions"),
            }));
        }
        pages.retain(|page| page.path.exists() && self.is_wanted(page));
        Ok(pages)
    }

    fn apps(&self) -> Result<Vec<Page>> {
        let apps = crate::apps::find(&self.workspace, &self.apps)?.into_iter();
        let pages = apps.map(|app| Page { name: app.name, path: app.target, actions: app.actions });
        Ok(pages.filter(|page| self.is_wanted(page)).collect())
    }

    /// `loopglass` is the start of the command.
    fn explore(&self, mut loopglass: Command, page: &Page, seed: u64) -> Command {
        loopglass.arg("explore").arg(&page.path).arg("--actions").arg(&page.actions);
        loopglass
            .args(["--json", "--seed", &seed.to_string(), "--save"])
            .arg(self.workspace.target.join("races"));
        loopglass
    }

    fn runs(&self) -> impl Iterator<Item = &str> {
        self.options.runs.iter().flat_map(|runs| ["--runs", runs])
    }

    /// The default search, cut off at its first finding, and the time of the whole command.
    fn first(&self, page: &Page, seed: u64) -> Result<(Search, Duration)> {
        let start = Instant::now();
        let output = self.explore(Command::new(&self.binary), page, seed).arg("--first").output()?;
        Ok((read(&output, page)?, start.elapsed()))
    }

    fn found(&self) -> Result<usize> {
        let (pages, mut rows, mut misses) = (self.pages("buggy.html")?, Vec::new(), 0);
        for page in &pages {
            let mut searches =
                (1..=self.options.seeds).map(|seed| self.first(page, seed)).collect::<Result<Vec<_>>>()?;
            searches.retain(|(search, _)| !search.findings.is_empty());
            misses += self.options.seeds as usize - searches.len();
            let most_runs = searches.iter().map(|(search, _)| search.runs).max().unwrap_or(0);
            let ms = median(searches.iter().map(|(_, time)| time.as_secs_f64() * 1e3).collect());
            let found = format!("{} of {}", searches.len(), self.options.seeds);
            rows.push((&*page.name, vec![found, most_runs.to_string(), format!("{ms:.0}")]));
        }
        println!("{}\n\n{misses} misses", table("race", &["found", "most runs", "median ms"], rows));
        Ok(misses)
    }

    fn quiet(&self, pages: impl IntoIterator<Item = Page>) -> Result<usize> {
        let (mut alarms, mut searches, mut runs) = (0, 0, 0);
        for page in pages {
            for seed in 1..=self.options.seeds {
                let search = read(
                    &self.explore(Command::new(&self.binary), &page, seed).args(self.runs()).output()?,
                    &page,
                )?;
                for Finding { story, message, .. } in &search.findings {
                    println!("ALARM {} with seed {seed}: {}; {message}", page.name, story.join("; "));
                }
                (alarms, searches, runs) = (alarms + search.findings.len(), searches + 1, runs + search.runs);
            }
        }
        println!("{alarms} false alarms in {searches} searches, of {runs} runs in all");
        Ok(alarms)
    }

    fn replay(&self) -> Result<usize> {
        let (pages, mut faults) = (self.pages("buggy.html")?, 0);
        for page in &pages {
            let finding =
                self.first(page, 1)?.0.findings.pop().with_context(|| format!("{} was missed", page.name))?;
            let binary = &self.binary;
            let run = |option: &str, file: &Path| {
                Command::new(binary)
                    .args(["run", "--print", "text"])
                    .arg(&page.path)
                    .arg(option)
                    .arg(file)
                    .output()
            };
            let (usual, first) = (run("--actions", &page.actions)?, run("--schedule", &finding.schedule)?);
            let shows_it = match &*finding.kind {
                "text" => first.stdout != usual.stdout,
                _ => String::from_utf8_lossy(&first.stderr).contains(&finding.message),
            };
            let is_alike = |_: &usize| {
                run("--schedule", &finding.schedule).is_ok_and(|output| shows_it && output == first)
            };
            let alike: usize = thread::scope(|scope| {
                let replayers = [(); REPLAYERS]
                    .map(|()| scope.spawn(|| (0..REPLAYS / REPLAYERS).filter(is_alike).count()));
                replayers.into_iter().map(|replayer| replayer.join().unwrap_or(0)).sum()
            });
            if alike < REPLAYS {
                println!(
                    "FAILED {}: {alike} of {REPLAYS}\n{}",
                    page.name,
                    fs::read_to_string(&finding.schedule)?
                );
            }
            faults += REPLAYS - alike;
        }
        println!(
            "{} of {} replays showed their finding",
            pages.len() * REPLAYS - faults,
            pages.len() * REPLAYS
        );
        Ok(faults)
    }
}

fn read(output: &Output, page: &Page) -> Result<Search> {
    let search: Search = serde_json::from_slice(&output.stdout)
        .with_context(|| format!("{}: {}", page.name, String::from_utf8_lossy(&output.stderr)))?;
    ensure!(search.undisturbed.is_empty(), "{} fails undisturbed: {}", page.name, search.undisturbed[0]);
    Ok(search)
}
