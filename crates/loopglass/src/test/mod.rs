//! `loopglass test`
//!
//! The config gives one or more [`project`]s. A [`round`] runs their files and has [`text`] print the results, which
//! [`races`] may first add to. [`watch`] starts a round after each change.

mod failure;
mod gatherer;
mod project;
mod races;
mod round;
mod snapshots;
mod text;
mod watch;

use std::{
    io::{self, Write},
    num::{NonZeroU64, NonZeroUsize},
    path::PathBuf,
    time::Duration,
};

use browser::{AllowedHost, InputError, Schedule, parse_duration};
use clap::Args;
use project::Project;
use round::Round;

use crate::{Error, Status, options::inputs::Inputs, output::terminal};

pub use project::open_saved_test;

pub const NEEDS_ITS_FILE: &str = "this schedule is of a test; give the path of its file, and no other";

#[derive(Args)]
#[command(
    mut_arg("viewport", |arg| arg.help("The size of the window in pixels [default: 1024x768]")),
    after_help = crate::examples::TEST
)]
pub struct Test {
    /// Run only the test files whose path holds one of these
    #[arg(value_name = "PATH")]
    filters: Vec<String>,

    /// Run only the tests whose full name matches this regular expression
    #[arg(
        short = 't',
        long,
        visible_alias = "testNamePattern",
        value_name = "REGEX",
        allow_hyphen_values = true
    )]
    name: Option<String>,

    /// The project's folder [default: the current one]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    /// The config file, from the project's folder [default: vitest.config.* or vite.config.*]
    #[arg(short, long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Do without this option or plugin of the config, such as test.typecheck, and don't mention it; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    without: Vec<String>,

    /// After each change, run the files that it affects
    #[arg(short, long, conflicts_with_all = ["json", "list", "schedule"])]
    watch: bool,

    /// Write the snapshots that are missing or differ, and remove obsolete ones
    #[arg(short, long, conflicts_with_all = ["explore", "schedule"])]
    update: bool,

    /// How many files run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Let tests reach this host: HOST, HOST:PORT or *.DOMAIN; may be repeated
    #[arg(long, value_name = "HOST", value_delimiter = ',', conflicts_with_all = ["explore", "schedule"])]
    allow_net: Vec<AllowedHost>,

    #[command(flatten)]
    inputs: Inputs,

    /// Also run each test that passes in up to N other legal orders
    #[arg(long, value_name = "N", help_heading = "Races")]
    explore: Option<NonZeroU64>,

    /// The longest that --explore holds up a timer, a frame or a reply
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, default_value = "500ms", help_heading = "Races")]
    max_delay: Duration,

    /// Where to save a schedule for each race
    #[arg(long, value_name = "DIR", default_value = "loopglass-schedules", help_heading = "Races")]
    save: PathBuf,

    /// Replay the test and the order that --explore saved
    #[arg(long, value_name = "FILE", conflicts_with_all = ["explore", "name", "config"], help_heading = "Races")]
    schedule: Option<PathBuf>,

    /// Print the test files, and run nothing
    #[arg(long, conflicts_with_all = ["json", "junit", "schedule"], help_heading = "Output")]
    list: bool,

    /// Leave out what tests that pass have printed
    #[arg(long, help_heading = "Output")]
    silent: bool,

    /// Print the report as one JSON document
    #[arg(long, help_heading = "Output")]
    json: bool,

    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    junit: Option<PathBuf>,
}

impl From<test_runner::Error> for Error {
    fn from(error: test_runner::Error) -> Self {
        InputError::Unusable(error.to_string()).into()
    }
}

impl Test {
    pub fn execute(self) -> Result<Status, Error> {
        match self.run() {
            // Not every test has run, so this must not look like a pass.
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Status::Interrupted),
            outcome => outcome,
        }
    }

    fn run(self) -> Result<Status, Error> {
        if self.watch {
            return watch::watch(&self);
        }
        if let Some(path) = &self.schedule {
            return self.replay(Schedule::read(path)?);
        }
        let mut round = Round::new(&self, None)?;
        let projects = self.projects()?;
        if self.list {
            return list(&projects);
        }
        round.announce(&projects)?;
        projects.iter().try_for_each(|project| round.run(project, &project.files).map(drop))?;
        round.finish(&projects)
    }

    /// Each has only the files that the filters pick.
    fn projects(&self) -> Result<Vec<Project>, Error> {
        let mut projects = Project::all(self.root.as_deref(), self.config.as_deref())?;
        projects.iter_mut().try_for_each(|project| project.find_files(&self.filters))?;
        Ok(projects)
    }

    fn replay(&self, schedule: Schedule) -> Result<Status, Error> {
        let (Some(saved), [file]) = (schedule.test.clone(), &self.filters[..]) else {
            let problem = match schedule.test {
                Some(_) => NEEDS_ITS_FILE,
                None => "this schedule is of a page and not of a test; replay it with run, why or view",
            };
            return Err(InputError::Unusable(problem.into()).into());
        };
        let (project, file) = Project::of_saved_test(&saved, file.as_ref(), self.root.as_deref())?;
        let (mut round, projects) = (Round::new(self, Some(&schedule))?, [project]);
        round.announce(&projects)?;
        round.replay(&projects[0], &file, schedule, saved.name)?;
        round.finish(&projects)
    }
}

fn list(projects: &[Project]) -> Result<Status, Error> {
    let mut out = io::stdout().lock();
    for project in projects {
        for file in &project.files {
            writeln!(out, "{}", terminal::defuse(&project.result_for(file).title()))?;
        }
    }
    if projects.iter().all(|project| project.files.is_empty()) {
        crate::output::diagnostics::print(&project::no_files(projects))?;
        return Ok(Status::PageFailed);
    }
    Ok(Status::Fine)
}
