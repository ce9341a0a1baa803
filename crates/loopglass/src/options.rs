//! The options that say what to run and how, which all commands share.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use browser::{InputError, MOST_TABS, Routes, Schedule, Site, Source, parse_duration, read_actions};
use clap::{Args, ValueEnum, builder::RangedI64ValueParser};
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use protocol::{Job, Limits, Viewport};

use crate::{Error, network::NetworkOptions};

#[derive(Clone, Copy, ValueEnum)]
enum Clock {
    /// Waiting takes no time, and the order is the same on every run
    Virtual,
    /// Waiting takes as long as in a browser, and workers run in parallel
    Real,
}

#[derive(Args)]
pub struct JobOptions {
    /// A script (.js, .mjs, .ts, .jsx, .tsx), a page, a folder with an index.html, a URL, or - for standard input.
    /// A path may end in ?query or #fragment. Several targets are several tabs
    #[arg(required_unless_present = "eval", conflicts_with = "eval")]
    target: Vec<PathBuf>,

    /// Run this code instead of a target
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Option<String>,

    /// The folder that the page sees as its site [default: the target's folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    /// What the user does, and how long replies take
    #[arg(long, value_name = "FILE")]
    actions: Option<PathBuf>,

    /// Replay a run that `explore` saved, with its actions, seed, date, viewport and limits unless they are given too
    #[arg(long, value_name = "FILE")]
    schedule: Option<PathBuf>,

    /// Which clock the page runs on
    #[arg(long, value_enum, default_value = "virtual", ignore_case = true)]
    clock: Clock,

    /// Stop at this page time, such as 500ms or 2h, and say what was still pending
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    until: Option<Duration>,

    /// Pin Math.random and crypto [default: fresh]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The date at which the run starts, such as 2027-01-31 or 2027-01-31T09:00:00Z [default: now]
    #[arg(long, value_name = "ISO", value_parser = parse_date)]
    date: Option<Timestamp>,

    /// The size of the window and the screen in pixels, up to 8192 a side [default: 800x600]
    #[arg(long, value_name = "WxH")]
    viewport: Option<Viewport>,

    /// The most work that one task and its microtasks may do, in Chromium's time [default: 2s]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    task_limit: Option<Duration>,

    /// The most memory that a thread's objects may take [default: 1024]
    #[arg(long, value_name = "MIB", value_parser = memory_parser())]
    memory_limit: Option<u32>,

    /// Say which processes start, and what confines them
    #[arg(long)]
    verbose: bool,

    /// A module whose default export takes a Request and returns a Response, in place of a backend
    #[arg(long, value_name = "FILE", help_heading = "Network")]
    routes: Option<PathBuf>,

    /// The most real time to wait for one resource, and for all slow replies and open connections together [default: 10s]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, help_heading = "Network")]
    net_timeout: Option<Duration>,

    #[command(flatten)]
    pub network: NetworkOptions,
}

/// Without an offset it is UTC, so that the instant is the same on every machine.
fn parse_date(text: &str) -> Result<Timestamp, jiff::Error> {
    text.parse().or_else(|_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?))
}

fn is_url(target: &str) -> bool {
    target.split_once("://").is_some_and(|(scheme, _)| matches!(&*scheme.to_lowercase(), "http" | "https"))
}

fn source_of(target: &Path) -> Result<Source, InputError> {
    match target.to_str() {
        Some("-") => Ok(Source::StandardInput),
        Some(text) if is_url(text) => text
            .parse()
            .map(Source::Url)
            .map_err(|error| InputError::Unusable(format!("{text} is not a URL: {error}"))),
        _ => Ok(Source::Path(target.into())),
    }
}

fn memory_parser() -> RangedI64ValueParser<u32> {
    RangedI64ValueParser::new()
        .range(i64::from(*Limits::MEMORY_MIB.start())..=i64::from(*Limits::MEMORY_MIB.end()))
}

/// Quoted, if a shell would make anything else of it.
pub fn shell_word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| text.replace('\0', ""), Into::into)
}

impl JobOptions {
    /// The arguments that name the target, to put in a command that the user can paste.
    pub fn target_arguments(&self) -> String {
        let word = |path: &PathBuf| shell_word(&path.to_string_lossy());
        let code = self.eval.iter().map(|code| format!("-e {}", shell_word(code)));
        code.chain(self.target.iter().map(word))
            .chain(self.root.as_ref().map(|root| format!("--root {}", word(root))))
            .chain(self.network.arguments())
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn has_target(&self) -> bool {
        !self.target.is_empty() || self.eval.is_some()
    }

    /// The files that the options name, apart from the target.
    pub fn files(&self) -> Vec<PathBuf> {
        self.actions.iter().chain(&self.schedule).chain(&self.routes).cloned().collect()
    }

    pub fn refuse_for_a_search(&self) -> Result<(), InputError> {
        let problem = match (self.clock, &self.schedule) {
            (Clock::Real, _) => "explore needs the virtual clock, on which a run can be repeated",
            (_, Some(_)) => "explore starts from the default order; replay a schedule with run or why",
            _ => return Ok(()),
        };
        Err(InputError::Unusable(problem.into()))
    }

    fn open_tabs(&self) -> Result<Site, InputError> {
        if self.target.len() > MOST_TABS {
            return Err(InputError::Unusable(format!(
                "{} targets are too many; a run has at most {MOST_TABS} tabs",
                self.target.len()
            )));
        }
        let open = |source| Site::open(source, self.root.as_deref());
        let first = self
            .eval
            .clone()
            .map(|code| Ok(Source::Code(code)))
            .or(self.target.first().map(|path| source_of(path)));
        let mut site = open(first.unwrap_or(Ok(Source::StandardInput))?)?;
        for path in self.target.iter().skip(1) {
            site.add_tab(open(source_of(path)?)?);
        }
        Ok(site)
    }

    pub fn prepare(self) -> Result<(Job, Site), Error> {
        if self.verbose {
            browser::be_verbose();
        }
        let mut site = self.open_tabs()?;
        let tabs: Vec<_> = site.tabs().map(|tab| tab.target.clone()).collect();
        let schedule = self.schedule.as_deref().map(Schedule::read).transpose()?;
        let routes = self.routes.as_deref().map(Routes::read).transpose()?;
        site.routes = routes.or_else(|| schedule.as_ref()?.routes.clone());
        let recorded = self.network.apply(&site, self.schedule.as_deref())?;
        let actions =
            self.actions.as_deref().map(read_actions).or_else(|| schedule.as_ref().map(Schedule::actions));
        let (actions, limits) = (
            actions.transpose()?.unwrap_or_default(),
            schedule.as_ref().map(Schedule::limits).unwrap_or_default(),
        );
        if let Some(saved) = schedule.as_ref().map(Schedule::tab_count).filter(|&saved| saved != tabs.len()) {
            let problem = format!(
                "the schedule is of a run with {}; give a target for each",
                trace::counted(saved as u64, "tab")
            );
            return Err(InputError::Unusable(problem).into());
        }
        browser::check_tabs(&actions, tabs.len())?;
        let seed =
            self.seed.or(schedule.as_ref().map(|schedule| schedule.seed)).or(recorded.map(|run| run.seed));
        let date_ms =
            self.date.map(Timestamp::as_millisecond).or(schedule.as_ref().map(|schedule| schedule.date_ms));
        let date_ms = date_ms.or(recorded.map(|run| run.date_ms).filter(|date| Job::DATE_MS.contains(date)));
        let job = Job {
            painting: Default::default(),
            target: site.target.clone(),
            tabs: if tabs.len() > 1 { tabs } else { Vec::new() },
            tab: 0,
            clock: match self.clock {
                Clock::Virtual => protocol::Clock::Virtual,
                Clock::Real => protocol::Clock::Real,
            },
            until: self.until.or(schedule.as_ref().and_then(Schedule::until)),
            // Small enough to type, and for any reader of JSON.
            seed: seed.map_or_else(|| getrandom::u32().map(u64::from).map_err(io::Error::other), Ok)?,
            date_ms: date_ms.unwrap_or_else(|| Timestamp::now().as_millisecond()),
            viewport: self
                .viewport
                .or(schedule.as_ref().map(|schedule| schedule.viewport))
                .unwrap_or_default(),
            limits: Limits {
                task: self.task_limit.unwrap_or(limits.task),
                memory_mib: self.memory_limit.unwrap_or(limits.memory_mib),
                network: self.net_timeout.unwrap_or(limits.network),
            },
            steering: schedule.map(|schedule| schedule.into_steering(&site, &actions)).unwrap_or_default(),
            actions,
            trace: None,
            snapshot: None,
            ignored: Vec::new(),
            test: None,
        };
        Ok((job, site))
    }
}
