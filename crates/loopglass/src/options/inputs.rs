//! The options that every run has, whatever it runs.

use std::{io, time::Duration};

use browser::{RecordedRun, Schedule, parse_duration};
use clap::{Args, builder::RangedI64ValueParser};
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use protocol::{Clock, Job, Limits, Target, Viewport};

#[derive(Args)]
pub struct Inputs {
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
}

/// The same, with nothing left to chance.
#[derive(Clone, Copy)]
pub struct Pinned {
    pub seed: u64,
    pub date_ms: i64,
    viewport: Viewport,
    pub limits: Limits,
}

/// Without an offset it is UTC, so that the instant is the same on every machine.
fn parse_date(text: &str) -> Result<Timestamp, jiff::Error> {
    text.parse().or_else(|_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?))
}

fn memory_parser() -> RangedI64ValueParser<u32> {
    RangedI64ValueParser::new()
        .range(i64::from(*Limits::MEMORY_MIB.start())..=i64::from(*Limits::MEMORY_MIB.end()))
}

impl Inputs {
    /// What was not given comes from the schedule, or else from the recording. `viewport` is the default.
    pub fn pin(
        &self,
        schedule: Option<&Schedule>,
        recorded: Option<RecordedRun>,
        viewport: Viewport,
    ) -> io::Result<Pinned> {
        if self.verbose {
            browser::be_verbose();
        }
        let seed = self.seed.or(schedule.map(|schedule| schedule.seed)).or(recorded.map(|run| run.seed));
        let date_ms = self.date.map(Timestamp::as_millisecond).or(schedule.map(|schedule| schedule.date_ms));
        let date_ms = date_ms.or(recorded.map(|run| run.date_ms).filter(|date| Job::DATE_MS.contains(date)));
        let limits = schedule.map(Schedule::limits).unwrap_or_default();
        Ok(Pinned {
            // Small enough to type, and for any reader of JSON.
            seed: seed.map_or_else(|| getrandom::u32().map(u64::from).map_err(io::Error::other), Ok)?,
            date_ms: date_ms.unwrap_or_else(|| Timestamp::now().as_millisecond()),
            viewport: self.viewport.or(schedule.map(|schedule| schedule.viewport)).unwrap_or(viewport),
            limits: Limits {
                task: self.task_limit.unwrap_or(limits.task),
                memory_mib: self.memory_limit.unwrap_or(limits.memory_mib),
                ..limits
            },
        })
    }
}

impl Pinned {
    pub fn job(self, target: Target) -> Job {
        let Self { seed, date_ms, viewport, limits } = self;
        Job { seed, date_ms, viewport, limits, ..Job::new(target, Clock::Virtual) }
    }
}
