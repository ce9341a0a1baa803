//! The options that say what to run and how, which all commands share.

pub mod inputs;
pub mod network;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use browser::{InputError, MOST_TABS, Routes, Schedule, Site, Source, parse_duration, read_actions};
use clap::{Args, ValueEnum};
use inputs::Inputs;
use network::NetworkOptions;
use protocol::{Job, Viewport};

use crate::{
    Error,
    test::{NEEDS_ITS_FILE, open_saved_test},
};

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

    #[command(flatten)]
    inputs: Inputs,

    /// A module whose default export takes a Request and returns a Response, in place of a backend
    #[arg(long, value_name = "FILE", help_heading = "Network")]
    routes: Option<PathBuf>,

    /// The most real time to wait for one resource, and for all slow replies and open connections together [default: 10s]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, help_heading = "Network")]
    net_timeout: Option<Duration>,

    #[command(flatten)]
    pub network: NetworkOptions,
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
        let schedule = self.schedule.as_deref().map(Schedule::read).transpose()?;
        let (mut site, test) =
            match (schedule.as_ref().and_then(|schedule| schedule.test.as_ref()), &self.target[..]) {
                (None, _) => (self.open_tabs()?, None),
                (Some(saved), [file]) => open_saved_test(saved, file, self.root.as_deref())
                    .map(|(site, test)| (site, Some(test)))?,
                (Some(_), _) => return Err(InputError::Unusable(NEEDS_ITS_FILE.into()).into()),
            };
        let tabs: Vec<_> = site.tabs().map(|tab| tab.target.clone()).collect();
        let routes = self.routes.as_deref().map(Routes::read).transpose()?;
        site.routes = routes.or_else(|| schedule.as_ref()?.routes.clone());
        let recorded = self.network.apply(&site, self.schedule.as_deref())?;
        let actions =
            self.actions.as_deref().map(read_actions).or_else(|| schedule.as_ref().map(Schedule::actions));
        let actions = actions.transpose()?.unwrap_or_default();
        if let Some(saved) = schedule.as_ref().map(Schedule::tab_count).filter(|&saved| saved != tabs.len()) {
            let problem = format!(
                "the schedule is of a run with {}; give a target for each",
                trace::counted(saved as u64, "tab")
            );
            return Err(InputError::Unusable(problem).into());
        }
        browser::check_tabs(&actions, tabs.len())?;
        let mut pinned = self.inputs.pin(schedule.as_ref(), recorded, Viewport::default())?;
        pinned.limits.network = self.net_timeout.unwrap_or(pinned.limits.network);
        let job = Job {
            tabs: if tabs.len() > 1 { tabs } else { Vec::new() },
            clock: match self.clock {
                Clock::Virtual => protocol::Clock::Virtual,
                Clock::Real => protocol::Clock::Real,
            },
            until: self.until.or(schedule.as_ref().and_then(Schedule::until)),
            steering: schedule.map(|schedule| schedule.into_steering(&site, &actions)).unwrap_or_default(),
            actions,
            test,
            ..pinned.job(site.target.clone())
        };
        Ok((job, site))
    }
}
