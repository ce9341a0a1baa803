//! `loopglass explore`

mod report;

use std::{
    fs, io,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use browser::{Browser, Schedule, Site, parse_duration, parse_selector};
use clap::Args;
use explore::{Exploration, Finding};
use indicatif::{ProgressBar, ProgressStyle};
use protocol::Job;
use trace::counted;

use crate::{
    Error, Status, diagnostics,
    network::recording_of,
    options::JobOptions,
    reruns::{Reruns, cores},
    terminal,
};

const DEFAULT_RUNS: u64 = 3000;
const DEFAULT_TIME: Duration = Duration::from_secs(30);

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

    /// Print the report as one JSON document
    #[arg(long)]
    json: bool,
}

/// All that there is to say of a search.
struct Results<'a> {
    job: &'a Job,
    site: &'a Site,
    exploration: Exploration,
    /// For each finding.
    schedules: Vec<PathBuf>,
    /// The arguments that name the target again.
    target: String,
    max_delay: Duration,
    elapsed: Duration,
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
        let mut reruns = Reruns(Browser::new(&site, self.jobs.map_or_else(cores, usize::from).min(256))?);
        let bar = ProgressBar::new(1000)
            .with_style(ProgressStyle::with_template("{bar:30} {msg}").map_err(io::Error::other)?);
        let mut show_progress = |runs: u64, findings: usize| {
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
        let schedules: Vec<_> = exploration
            .findings
            .iter()
            .map(|finding| save(finding, &site, &self.save))
            .collect::<io::Result<_>>()?;
        if site.network.borrow().has_recorded() {
            schedules.iter().try_for_each(|path| network.save(&site, &job, &recording_of(path)))?;
        }
        let results = Results {
            job: &job,
            site: &site,
            exploration,
            schedules,
            target,
            max_delay: self.max_delay,
            elapsed: started.elapsed(),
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

/// A file is named by its content, so no earlier schedule is ever overwritten.
fn save(finding: &Finding, site: &Site, folder: &Path) -> io::Result<PathBuf> {
    let story = finding.story.iter().cloned().chain([report::summarize(&finding.symptom)]).collect();
    let mut text = Vec::new();
    terminal::write_json(&mut text, &Schedule::of(&finding.job, site, story))?;
    let page = finding
        .job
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
    let unwritable = |error| io::Error::other(format!("cannot write {}: {error}", path.display()));
    fs::create_dir_all(folder).and_then(|()| fs::write(&path, text)).map_err(unwritable)?;
    Ok(path)
}
