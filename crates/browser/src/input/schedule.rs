//! The schedule file: the inputs of one run, as JSON that people can read. `docs/schedules.md` describes it.
//!
//! Users keep these files, so the types here are the format. They must not change with the protocol's.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use event_loop::Patience;
use protocol::{Actions, Change, Departure, Job, Limits, Place, Steering, TaskName, Viewport};
use serde::{Deserialize, Serialize};

use super::{actions::parse_actions, duration::LONGEST};
use crate::{InputError, Routes, Site, input::read_text};

const VERSION: u64 = 1;
const MOST_DEPARTURES: usize = 10_000;

#[derive(Deserialize)]
struct Header {
    loopglass_schedule: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    loopglass_schedule: u64,
    /// For the reader alone.
    #[serde(default)]
    story: Vec<String>,
    pub seed: u64,
    pub date_ms: i64,
    #[serde(default, skip_serializing_if = "Viewport::is_default")]
    pub viewport: Viewport,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    until_ms: Option<Milliseconds>,
    task_limit_ms: Milliseconds,
    memory_limit_mib: u32,
    #[serde(default)]
    actions: Vec<String>,
    #[serde(default)]
    user_is_early: bool,
    departures: Vec<StoredDeparture>,
    /// For a page that never rests: when the search took it to have settled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    settle: Option<Settle>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub routes: Option<Routes>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<SavedTest>,
    /// The page's URL, and a checksum of each document and script, to tell whether it has been edited.
    target: String,
    files: BTreeMap<String, String>,
    /// The same for the second tab and the rest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    further_tabs: Vec<Page>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Page {
    target: String,
    files: BTreeMap<String, String>,
}

impl Page {
    fn of(site: &Site) -> Self {
        let files = site.code_served().into_iter().map(|path| (path.clone(), site.checksum(&path)));
        Self { target: site.target.url().to_string(), files: files.collect() }
    }

    fn is_served_by(&self, site: &Site) -> bool {
        self.target == site.target.url().as_str()
            && self.files.iter().all(|(path, checksum)| site.checksum(path) == *checksum)
    }
}

/// The target is a test file, of which one test runs.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedTest {
    pub name: String,
    /// From the root, if the user named one.
    pub config: Option<PathBuf>,
    /// If the config has several.
    pub project: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settle {
    repeats: u16,
    ms: Milliseconds,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredDeparture {
    change: ChangeKind,
    ms: Milliseconds,
    task: String,
    detail: String,
    site: String,
    cause: String,
    occurrence: u32,
    nth: u32,
    thread: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ChangeKind {
    Delay,
    Hasten,
    Stall,
    Slow,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
struct Milliseconds(Duration);

impl TryFrom<f64> for Milliseconds {
    type Error = String;

    fn try_from(ms: f64) -> Result<Self, String> {
        let in_range = (0.0..=LONGEST.as_millis() as f64)
            .contains(&ms)
            .then(|| Self(Duration::from_nanos((ms * 1e6).round() as u64)));
        in_range.ok_or_else(|| format!("{ms} is not a time in milliseconds"))
    }
}

impl From<Milliseconds> for f64 {
    fn from(Milliseconds(duration): Milliseconds) -> Self {
        duration.as_nanos() as f64 / 1e6
    }
}

impl From<&Departure> for StoredDeparture {
    fn from(Departure { task, change }: &Departure) -> Self {
        let TaskName { thread, label, detail, site, cause, occurrence, nth } = task.clone();
        let kind = match change {
            Change::Delay(_) => ChangeKind::Delay,
            Change::Hasten(_) => ChangeKind::Hasten,
            Change::Stall(_) => ChangeKind::Stall,
            Change::Slow(_) => ChangeKind::Slow,
        };
        Self {
            change: kind,
            ms: Milliseconds(change.amount()),
            task: label,
            detail,
            site,
            cause,
            occurrence,
            nth,
            thread,
        }
    }
}

impl From<StoredDeparture> for Departure {
    fn from(
        StoredDeparture { change, ms, task, detail, site, cause, occurrence, nth, thread }: StoredDeparture,
    ) -> Self {
        let change = match change {
            ChangeKind::Delay => Change::Delay(ms.0),
            ChangeKind::Hasten => Change::Hasten(ms.0),
            ChangeKind::Stall => Change::Stall(ms.0),
            ChangeKind::Slow => Change::Slow(ms.0),
        };
        Self { task: TaskName { thread, label: task, detail, site, cause, occurrence, nth }, change }
    }
}

fn lines_of(actions: &Actions) -> Vec<String> {
    let quoted = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
    let latencies = actions.latencies.iter().map(|rule| {
        format!("latency \"{}\" {}", quoted(&rule.url_part), f64::from(Milliseconds(rule.delay)))
    });
    latencies.chain(actions.steps.iter().map(|step| step.text.clone())).collect()
}

impl Schedule {
    pub fn of(job: &Job, site: &Site, story: Vec<String>) -> Self {
        let Page { target, files } = Page::of(site);
        Self {
            loopglass_schedule: VERSION,
            story,
            seed: job.seed,
            date_ms: job.date_ms,
            viewport: job.viewport,
            until_ms: job.until.map(Milliseconds),
            task_limit_ms: Milliseconds(job.limits.task),
            memory_limit_mib: job.limits.memory_mib,
            actions: lines_of(&job.actions),
            user_is_early: job.steering.user_is_early,
            departures: job.steering.departures.iter().map(Into::into).collect(),
            settle: job.steering.settle.map(|Patience { repeats, span }| Settle {
                repeats: repeats.try_into().unwrap_or(u16::MAX),
                ms: Milliseconds(span),
            }),
            routes: site.routes.clone(),
            test: None,
            target,
            files,
            further_tabs: site.tabs().skip(1).map(Page::of).collect(),
        }
    }

    pub fn read(path: &Path) -> Result<Self, InputError> {
        let (text, name) = (read_text(path)?, path.display());
        let damaged = |error: serde_json::Error| InputError::Malformed {
            message: format!("this is not a whole loopglass schedule: {error}"),
            place: Place {
                file: name.to_string(),
                line: error.line().max(1) as u32,
                column: error.column() as u32,
            },
            line: text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default().into(),
        };
        let Header { loopglass_schedule: version } = serde_json::from_str(&text).map_err(damaged)?;
        if version != VERSION {
            let advice =
                if version > VERSION { "; it was written by a newer loopglass, so upgrade" } else { "" };
            return Err(InputError::Unusable(format!(
                "{name} has format version {version}, and this release reads {VERSION}{advice}"
            )));
        }
        let schedule: Self = serde_json::from_str(&text).map_err(damaged)?;
        let (departures, memory) = (schedule.departures.len(), Limits::MEMORY_MIB);
        let problem = if departures > MOST_DEPARTURES {
            format!("{departures} departures, and the limit is {MOST_DEPARTURES}")
        } else if !memory.contains(&schedule.memory_limit_mib) {
            format!("a `memory_limit_mib` that is not from {} to {}", memory.start(), memory.end())
        } else if !Job::DATE_MS.contains(&schedule.date_ms) {
            "a `date_ms` that no `Date` can hold".into()
        } else {
            return Ok(schedule);
        };
        Err(InputError::Unusable(format!("{name} has {problem}")))
    }

    pub fn tab_count(&self) -> usize {
        1 + self.further_tabs.len()
    }

    pub fn until(&self) -> Option<Duration> {
        self.until_ms.map(|ms| ms.0)
    }

    pub fn limits(&self) -> Limits {
        Limits { task: self.task_limit_ms.0, memory_mib: self.memory_limit_mib, ..Limits::default() }
    }

    pub fn actions(&self) -> Result<Actions, InputError> {
        parse_actions(&self.actions.join("\n"), "the schedule's actions")
    }

    /// `actions` are those that the replay will have.
    pub fn into_steering(self, site: &Site, actions: &Actions) -> Steering {
        let pages = std::iter::once(Page { target: self.target, files: self.files }).chain(self.further_tabs);
        // Code that comes from a server may have changed.
        let is_live = site.tabs().any(|tab| tab.root.is_none()) && !site.network.borrow().is_replaying();
        let is_same_page = !is_live && pages.zip(site.tabs()).all(|(page, site)| page.is_served_by(site));
        Steering {
            page_has_changed: !is_same_page || lines_of(actions) != self.actions,
            is_replay: true,
            user_is_early: self.user_is_early,
            departures: self.departures.into_iter().map(Into::into).collect(),
            settle: self
                .settle
                .map(|Settle { repeats, ms }| Patience { repeats: repeats.into(), span: ms.0 }),
            ..Steering::default()
        }
    }
}
