//! `loopglass explore`

mod playwright;
mod report;

use std::{
    fs,
    io::{self, Write},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use browser::{Browser, Schedule, Site, parse_duration, parse_selector};
use clap::{Args, ValueEnum};
use explore::{Exploration, Finding, Turn};
use indicatif::{ProgressBar, ProgressStyle};
use protocol::Job;
use trace::counted;

use crate::{
    Error, Status,
    options::{JobOptions, network::recording_of},
    output::{diagnostics, terminal, unwritable},
    reruns::{Reruns, renderers},
};

pub use report::print_who_can;

const DEFAULT_RUNS: u64 = 3000;
const DEFAULT_TIME: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, ValueEnum)]
enum Export {
    /// A test that holds back replies and times the user in real Chromium
    Playwright,
}

#[derive(Args)]
#[command(mut_arg("clock", |clock| clock.hide(true)), mut_arg("schedule", |schedule| schedule.hide(true)))]
pub struct Explore {
    #[command(flatten)]
    job: JobOptions,

    /// Stop after this many runs [default: 3000, or no limit with --time]
    #[arg(long, value_name = "N")]
    runs: Option<u64>,

    /// Stop after this long [default: 30s, or no limit with --runs]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    time: Option<Duration>,

    /// Stop at the first finding
    #[arg(long)]
    first: bool,

    /// The longest that a reply, a timer or the user is held up
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, default_value = "4s")]
    max_delay: Duration,

    /// Leave out a part of the page whose text is meant to vary with the order; may be repeated
    #[arg(long, value_name = "SELECTOR", value_parser = parse_selector)]
    ignore: Vec<String>,

    /// How many renderers run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Where to save a schedule for each finding
    #[arg(long, value_name = "DIR", default_value = "loopglass-schedules")]
    save: PathBuf,

    /// Also save a test for each finding, beside its schedule
    #[arg(long, value_enum, value_name = "FORMAT")]
    export: Option<Export>,

    /// Print the report as one JSON document
    #[arg(long)]
    json: bool,
}

/// The files of one finding.
struct Saved {
    schedule: PathBuf,
    /// If one was asked for: the test, or why there is none.
    test: Option<Result<PathBuf, String>>,
}

/// All that there is to say of a search.
struct Results<'a> {
    job: &'a Job,
    site: &'a Site,
    exploration: Exploration,
    /// For each finding.
    saved: Vec<Saved>,
    /// The arguments that name the target again.
    target: String,
    max_delay: Duration,
    elapsed: Duration,
    was_interrupted: bool,
    status: Status,
}

impl Explore {
    pub fn execute(self) -> Result<Status, Error> {
        let (started, target) = (Instant::now(), self.job.target_arguments());
        self.job.refuse_for_a_search()?;
        let network = self.job.network.clone();
        let (job, site) = self.job.prepare()?;
        let job = Job { ignored: self.ignore, ..job };
        let options = explore::Options {
            runs: self.runs.unwrap_or(if self.time.is_some() { u64::MAX } else { DEFAULT_RUNS }),
            time: self.time.unwrap_or(if self.runs.is_some() { Duration::MAX } else { DEFAULT_TIME }),
            max_delay: self.max_delay,
            stop_at_first: self.first,
        };
        let mut reruns = Reruns(Browser::new(&site, renderers(self.jobs))?);
        let bar = ProgressBar::new(1000)
            .with_style(ProgressStyle::with_template("{bar:30} {msg}").map_err(io::Error::other)?);
        // A search that may be long, and has no terminal for its bar, leaves a line in the log.
        let mut owes_a_line = bar.is_hidden() && self.time.is_some() && !self.json && !self.first;
        let mut show_progress = |runs: u64, findings: usize| {
            if findings > 0 && std::mem::take(&mut owes_a_line) {
                writeln!(io::stderr(), "Found a race. The search goes on; Ctrl-C ends it with a report.")
                    .ok();
            }
            let share =
                (runs as f64 / options.runs as f64).max(started.elapsed().div_duration_f64(options.time));
            bar.set_position((share * 1000.0) as u64);
            bar.set_message(format!("{}, {}", counted(runs, "run"), counted(findings as u64, "finding")));
        };
        let exploration = explore::explore(&job, &options, &mut reruns, &mut show_progress)?;
        bar.finish_and_clear();
        let worst =
            exploration.undisturbed.iter().map(|diagnostic| diagnostics::status(diagnostic.kind)).max();
        let status = match worst {
            _ if !exploration.findings.is_empty() => Status::PageFailed,
            _ if reruns.0.is_interrupted() => Status::Interrupted,
            _ => worst.unwrap_or_default(),
        };
        network.finish(&site, &job)?;
        let usual = self.export.map(|Export::Playwright| &*exploration.usual);
        let saved: Vec<_> = exploration
            .findings
            .iter()
            .map(|finding| save(finding, usual, &site, &self.save))
            .collect::<io::Result<_>>()?;
        if site.network.borrow().has_recorded() {
            saved.iter().try_for_each(|saved| network.save(&site, &job, &recording_of(&saved.schedule)))?;
        }
        let results = Results {
            job: &job,
            site: &site,
            exploration,
            saved,
            target,
            max_delay: self.max_delay,
            elapsed: started.elapsed(),
            was_interrupted: reruns.0.is_interrupted(),
            status,
        };
        if self.json {
            terminal::write_json(&mut io::stdout().lock(), &results.document())?;
        } else {
            results.print()?;
        }
        Ok(status)
    }
}

fn write(path: PathBuf, text: &[u8]) -> io::Result<PathBuf> {
    match path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text)) {
        Ok(()) => Ok(path),
        Err(error) => Err(unwritable(&path)(error)),
    }
}

/// A file is named by its content, so no earlier schedule is ever overwritten.
pub fn save_schedule(schedule: &Schedule, job: &Job, folder: &Path) -> io::Result<PathBuf> {
    let mut text = Vec::new();
    terminal::write_json(&mut text, schedule)?;
    let page = job
        .target
        .url()
        .path()
        .rsplit('/')
        .next()
        .and_then(|name| name.split('.').next())
        .unwrap_or_default();
    let stem: String = page
        .chars()
        .filter(|character| character.is_ascii_alphanumeric() || *character == '-')
        .take(40)
        .collect();
    let path = folder.join(format!(
        "{}-{}.json",
        if stem.is_empty() { "page" } else { &stem },
        &browser::checksum(&text)[..8]
    ));
    write(path, &text)
}

/// With `usual`, a test is saved too.
fn save(finding: &Finding, usual: Option<&[Turn]>, site: &Site, folder: &Path) -> io::Result<Saved> {
    let story: Vec<_> = finding.story.iter().cloned().chain([report::summarize(&finding.symptom)]).collect();
    let schedule = save_schedule(&Schedule::of(&finding.job, site, story.clone()), &finding.job, folder)?;
    let Some(usual) = usual else { return Ok(Saved { schedule, test: None }) };
    let root = site.root.as_ref().map(|root| playwright::relative(folder, root)).transpose()?;
    let test = match playwright::test(finding, usual, &story, root.as_deref()) {
        Ok(_) if site.routes.is_some() => {
            Err("its replies come from a routes file, which a test cannot run".into())
        }
        Ok(test) => Ok(write(schedule.with_extension("spec.mjs"), test.as_bytes())?),
        Err(reason) => Err(reason),
    };
    Ok(Saved { schedule, test: Some(test) })
}
