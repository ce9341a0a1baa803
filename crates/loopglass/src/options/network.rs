//! The options that say where a page's requests go.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use browser::{AllowedHost, InputError, RecordedRun, Site};
use clap::Args;
use protocol::{Diagnostic, DiagnosticKind, Job};

use crate::{
    options::shell_word,
    output::{diagnostics, unwritable},
};

#[derive(Args, Clone)]
pub struct NetworkOptions {
    /// Let the page reach this host besides its own origin: HOST, HOST:PORT or *.DOMAIN; may be repeated
    #[arg(long, value_name = "HOST", value_delimiter = ',', help_heading = "Network")]
    allow_net: Vec<AllowedHost>,

    /// Save what servers answered as a HAR file, without credentials and cookie values
    #[arg(long, value_name = "FILE", conflicts_with = "replay", help_heading = "Network")]
    record: Option<PathBuf>,

    /// Keep credentials and cookie values in recordings
    #[arg(long, help_heading = "Network")]
    record_secrets: bool,

    /// Answer from a HAR file, and reach no server
    #[arg(long, value_name = "FILE", conflicts_with = "live", help_heading = "Network")]
    replay: Option<PathBuf>,

    /// Let reruns and schedules reach the servers, which repeats the page's writes
    #[arg(long, help_heading = "Network")]
    live: bool,
}

/// Where a schedule's replies are kept.
pub fn recording_of(schedule: &Path) -> PathBuf {
    schedule.with_extension("har")
}

impl NetworkOptions {
    /// Those that a later command needs to run the same page.
    pub fn arguments(&self) -> impl Iterator<Item = String> {
        let hosts = self.allow_net.iter().map(|host| ("--allow-net", host.to_string()));
        let replay = self.replay.iter().map(|path| ("--replay", path.to_string_lossy().into()));
        hosts.chain(replay).map(|(option, value)| format!("{option} {}", shell_word(&value)))
    }

    /// Returns the seed and date of the recording that is replayed.
    pub fn apply(&self, site: &Site, schedule: Option<&Path>) -> Result<Option<RecordedRun>, InputError> {
        let mut network = site.network.borrow_mut();
        (network.policy.allowed, network.stays_live) = (self.allow_net.clone(), self.live);
        let saved = schedule.map(recording_of).filter(|path| !self.live && path.exists());
        self.replay.clone().or(saved).map_or(Ok(None), |path| network.replay(&path))
    }

    pub fn save(&self, site: &Site, job: &Job, path: &Path) -> io::Result<()> {
        let run = RecordedRun { seed: job.seed, date_ms: job.date_ms };
        fs::write(path, site.network.borrow().to_har(run, self.record_secrets)).map_err(unwritable(path))
    }

    /// Call it when all runs have ended.
    pub fn finish(&self, site: &Site, job: &Job) -> io::Result<()> {
        let withheld = site.network.borrow().withheld.clone();
        if !withheld.is_empty() {
            let message =
                "some reruns made writes that the first run did not, which failed instead of being sent";
            diagnostics::print(&Diagnostic {
                notes: withheld,
                help: Some("send them with --live".into()),
                ..Diagnostic::new(DiagnosticKind::Warning, message)
            })?;
        }
        self.record.iter().try_for_each(|path| self.save(site, job, path))
    }
}
