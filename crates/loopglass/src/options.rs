//! The options that say what to run and how, which all commands share.

use std::{io, path::PathBuf, time::Duration};

use browser::{Site, Source, parse_duration, read_actions};
use clap::{Args, ValueEnum};
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use protocol::{Job, Limits};

use crate::Error;

#[derive(Clone, Copy, ValueEnum)]
enum Clock {
    /// Waiting takes no time, and the order is the same on every run
    Virtual,
    /// Waiting takes as long as in a browser, and workers run in parallel
    Real,
}

#[derive(Args)]
pub struct JobOptions {
    /// A script (.js, .mjs, .ts, .jsx, .tsx), a page, a folder with an index.html, or - for standard input.
    /// A path may end in ?query or #fragment
    #[arg(required_unless_present = "eval", conflicts_with = "eval")]
    target: Option<PathBuf>,

    /// Run this code instead of a target
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Option<String>,

    /// The folder that the page sees as its site [default: the target's folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    /// What the user does, and how long replies take
    #[arg(long, value_name = "FILE")]
    actions: Option<PathBuf>,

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

    /// The most work that one task and its microtasks may do, in Chromium's time
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, default_value = "2s")]
    task_limit: Duration,

    /// The most memory that a thread's objects may take
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(8..=1 << 20), default_value = "1024")]
    memory_limit: u32,
}

/// Without an offset it is UTC, so that the instant is the same on every machine.
fn parse_date(text: &str) -> Result<Timestamp, jiff::Error> {
    text.parse().or_else(|_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?))
}

impl JobOptions {
    pub fn prepare(self) -> Result<(Job, Site), Error> {
        let source = match (self.eval, self.target) {
            (Some(code), _) => Source::Code(code),
            (None, Some(path)) if path.as_os_str() != "-" => Source::Path(path),
            _ => Source::StandardInput,
        };
        let site = Site::open(source, self.root.as_deref())?;
        let job = Job {
            target: site.target.clone(),
            actions: self.actions.as_deref().map(read_actions).transpose()?.unwrap_or_default(),
            clock: match self.clock {
                Clock::Virtual => protocol::Clock::Virtual,
                Clock::Real => protocol::Clock::Real,
            },
            until: self.until,
            // Small enough to type, and for any reader of JSON.
            seed: self.seed.map_or_else(|| getrandom::u32().map(u64::from).map_err(io::Error::other), Ok)?,
            date_ms: self.date.unwrap_or_else(Timestamp::now).as_millisecond(),
            limits: Limits { task: self.task_limit, memory_mib: self.memory_limit },
            steering: Default::default(),
            trace: None,
            snapshot: None,
        };
        Ok((job, site))
    }
}
