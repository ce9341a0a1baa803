//! `--watch`. It polls, since a watching thread would make it unsafe to fork renderers.

use std::{
    collections::BTreeMap,
    io::Write,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant, SystemTime},
};

use trace::counted;
use viewer::Stamps;

use super::{Test, project::Project, round::Round, snapshots};
use crate::{
    Error, Status,
    output::{
        diagnostics,
        terminal::{self, DIM, paragraph},
    },
};

const PERIOD: Duration = Duration::from_millis(100);
/// In a large project, the pause is this many times as long as looking takes.
const IDLE_FACTOR: u32 = 20;

/// These change how files are resolved and compiled.
const SETTINGS: [&str; 6] =
    ["package.json", "tsconfig.json", ".env", ".env.local", ".env.test", ".env.test.local"];

/// What is known of a test file since it last ran.
struct Known {
    /// All that it was made from, but for packages.
    inputs: Stamps,
    /// If it did not load, it may lack an import, which can appear in any of these.
    folders: Stamps,
    has_failed: bool,
}

impl Known {
    fn is_stale(&self) -> bool {
        self.inputs.have_changed() || self.folders.have_changed()
    }
}

#[derive(Default)]
struct Watcher {
    /// By project and file.
    known: BTreeMap<(Option<String>, PathBuf), Known>,
    /// The configs, and the folders in which tests are looked for.
    around: Vec<PathBuf>,
    surroundings: Stamps,
}

impl Watcher {
    fn round(&mut self, options: &Test, is_first: bool) -> Result<(), Error> {
        let (start, mut round) = (SystemTime::now(), Round::new(options, None)?);
        let projects = options.projects()?;
        let around = projects.iter().flat_map(|project| project.searched.iter().chain(&project.config.files));
        self.around = around.cloned().collect();
        self.surroundings = Stamps::since(start, self.around.clone());
        let mut old = std::mem::take(&mut self.known);
        let mut stale = Vec::new();
        for project in &projects {
            let mut files = Vec::new();
            for key in project.files.iter().map(|file| (project.name.clone(), file.clone())) {
                match old.remove(&key).filter(|known| !known.is_stale()) {
                    Some(known) => drop(self.known.insert(key, known)),
                    None => files.push(key.1),
                }
            }
            stale.push(files);
        }
        if stale.iter().all(Vec::is_empty) && !is_first {
            return Ok(());
        }
        let failing_elsewhere = self.known.values().filter(|known| known.has_failed).count();
        round.announce(&projects)?;
        let mut ran = Vec::new();
        for (project, files) in projects.iter().zip(&stale) {
            let Some(site) = round.run(project, files)? else { continue };
            let test = project.template(&site)?;
            for file in files {
                let setup = test.setup_files.iter().chain(&test.snapshot_serializers);
                let entries = setup.filter_map(|url| site.path_of(url)).chain([file.clone()]);
                let loaded = entries.flat_map(|entry| site.files_loaded_by(&entry));
                ran.push((project, file, Stamps::since(start, inputs(project, file, loaded))));
            }
        }
        round.finish(&projects)?;
        for ((project, file, inputs), result) in ran.into_iter().zip(&round.results) {
            // As they are now, so that the reports which we have written there start no round.
            let folders = if result.tests.is_empty() { project.searched.clone() } else { Vec::new() };
            let folders = Stamps::since(SystemTime::now(), folders);
            self.known.insert(
                (project.name.clone(), file.clone()),
                Known { inputs, folders, has_failed: result.has_failed() },
            );
        }
        let others = (failing_elsewhere > 0)
            .then(|| format!("Still failing: {}. ", counted(failing_elsewhere as u64, "other file")));
        let out = &mut terminal::stdout();
        paragraph(
            out,
            "",
            DIM,
            &format!("{}Watching for changes; Ctrl-C ends it.", others.unwrap_or_default()),
        )?;
        Ok(writeln!(out).and_then(|()| out.flush())?)
    }

    /// Returns on Ctrl-C too.
    fn wait(&self) {
        let mut pause = PERIOD;
        while !browser::is_interrupted() {
            thread::sleep(pause);
            let start = Instant::now();
            if self.surroundings.have_changed() || self.known.values().any(Known::is_stale) {
                // An editor may still be writing.
                return thread::sleep(PERIOD / 2);
            }
            pause = PERIOD.max(start.elapsed() * IDLE_FACTOR);
        }
    }
}

fn inputs(project: &Project, file: &Path, loaded: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let own = loaded.filter(|path| !path.iter().any(|name| name == "node_modules"));
    let settings = SETTINGS.map(|name| project.config.root.join(name));
    own.chain(project.config.files.clone()).chain(settings).chain([snapshots::file_of(file)]).collect()
}

pub fn watch(options: &Test) -> Result<Status, Error> {
    let mut watcher = Watcher::default();
    watcher.round(options, true)?;
    loop {
        watcher.wait();
        if browser::is_interrupted() {
            return Ok(Status::Interrupted);
        }
        let start = SystemTime::now();
        match watcher.round(options, false) {
            // Such as a config that is half edited. Once it is mended, every file runs.
            Err(error @ Error::Input(_)) => {
                diagnostics::print(&diagnostics::from_error(error))?;
                watcher.known.clear();
                watcher.surroundings = Stamps::since(start, watcher.around.clone());
            }
            outcome => outcome?,
        }
    }
}
