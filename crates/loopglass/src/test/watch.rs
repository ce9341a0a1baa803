//! `--watch`. It polls, since a watching thread would make it unsafe to fork renderers.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::Write,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant, SystemTime},
};

use test_runner::FileResult;
use trace::counted;

use super::{Test, project::Project, round::Round, snapshots};
use crate::{
    Error, Status, diagnostics,
    terminal::{self, DIM, paragraph},
};

const PERIOD: Duration = Duration::from_millis(100);
/// In a large project, the pause is this many times as long as looking takes.
const IDLE_FACTOR: u32 = 20;

/// When a file was last written, and which file has that name. A missing one has none.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.ino())))
}

#[derive(Default)]
struct Stamps(BTreeMap<PathBuf, Stamp>);

impl Stamps {
    /// A file that was written after `start` counts as changed, since the run may have read it before.
    fn since(start: SystemTime, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let during = start..SystemTime::now();
        let with_stamp = |path: PathBuf| {
            let stamp = stamp(&path).filter(|(time, _)| !during.contains(time));
            (path, stamp)
        };
        Self(paths.into_iter().map(with_stamp).collect())
    }

    fn have_changed(&self) -> bool {
        self.0.iter().any(|(path, old)| stamp(path) != *old)
    }
}

/// What is known of a test file since it last ran.
struct Known {
    /// All that it was made from, but for packages.
    inputs: Stamps,
    has_failed: bool,
}

#[derive(Default)]
struct Watcher {
    /// By project and file.
    known: BTreeMap<(Option<String>, PathBuf), Known>,
    /// The configs, and the folders in which tests are looked for.
    surroundings: Stamps,
}

impl Watcher {
    fn round(&mut self, options: &Test, is_first: bool) -> Result<(), Error> {
        let (start, mut round) = (SystemTime::now(), Round::new(options, None)?);
        let projects = options.projects()?;
        let around = projects.iter().flat_map(|project| project.searched.iter().chain(&project.config.files));
        self.surroundings = Stamps::since(start, around.cloned());
        let mut old = std::mem::take(&mut self.known);
        let mut stale = Vec::new();
        for project in &projects {
            let mut files = Vec::new();
            for key in project.files.iter().map(|file| (project.name.clone(), file.clone())) {
                match old.remove(&key).filter(|known| !known.inputs.have_changed()) {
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
        for (project, files) in projects.iter().zip(&stale) {
            let first = round.results.len();
            let Some(site) = round.run(project, files)? else { continue };
            let test = project.template(&site)?;
            for (file, result) in files.iter().zip(&round.results[first..]) {
                let setup = test.setup_files.iter().chain(&test.snapshot_serializers);
                let entries = setup.filter_map(|url| site.path_of(url)).chain([file.clone()]);
                let loaded = entries.flat_map(|entry| [site.files_loaded_by(&entry), vec![entry]].concat());
                let inputs = Stamps::since(start, inputs(project, file, result, loaded));
                let known = Known { inputs, has_failed: result.has_failed() };
                self.known.insert((project.name.clone(), file.clone()), known);
            }
        }
        round.finish(&projects)?;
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
            let mut all = self.known.values().map(|known| &known.inputs).chain([&self.surroundings]);
            if all.any(Stamps::have_changed) {
                // An editor may still be writing.
                return thread::sleep(PERIOD / 2);
            }
            pause = PERIOD.max(start.elapsed() * IDLE_FACTOR);
        }
    }
}

fn inputs(
    project: &Project,
    file: &Path,
    result: &FileResult,
    loaded: impl Iterator<Item = PathBuf>,
) -> BTreeSet<PathBuf> {
    let own = loaded.filter(|path| !path.iter().any(|name| name == "node_modules"));
    // A file that did not load may lack an import, which can appear in any folder.
    let folders = project.searched.iter().filter(|_| !result.errors.is_empty());
    own.chain(project.config.files.iter().chain(folders).cloned()).chain([snapshots::file_of(file)]).collect()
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
                let surroundings = Stamps::since(start, watcher.surroundings.0.into_keys());
                watcher = Watcher { surroundings, ..Watcher::default() };
            }
            outcome => outcome?,
        }
    }
}
