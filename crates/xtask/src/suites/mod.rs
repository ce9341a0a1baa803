//! `cargo xtask suites`: other projects' Vitest suites, run by Vitest and by us. See `tests/vitest/README.md`.

mod mutations;
mod results;
mod timing;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::markdown::table;
use crate::workspace::{Profile, Workspace};
use results::Results;

#[derive(clap::Args)]
pub struct Options {
    /// Folders in which `vitest run` works, with their packages installed
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Test this executable instead of building the release binary
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// Keep Vitest's results here as NAME.json, and use those that are there
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Also break each project's src folder in this many ways, one at a time, and compare again
    #[arg(long = "break", value_name = "N", default_value_t = 0)]
    breaks: usize,
    /// Also time each suite this many times, beside Vitest with jsdom and with happy-dom
    #[arg(long, value_name = "N", default_value_t = 0)]
    time: usize,
}

struct Suite {
    name: String,
    /// In the suite's folder.
    shell: Shell,
    vitest: PathBuf,
    loopglass: PathBuf,
}

impl Suite {
    fn open(folder: &Path, loopglass: &Path) -> Result<Self> {
        let folder = folder.canonicalize().with_context(|| format!("cannot find {}", folder.display()))?;
        let mut places = folder.ancestors().map(|above| above.join("node_modules/vitest/vitest.mjs"));
        let vitest = places.find(|path| path.exists());
        let vitest = vitest.with_context(|| format!("Vitest is not installed for {}", folder.display()))?;
        let (name, shell) = (folder.file_name().unwrap_or_default().to_string_lossy().into(), Shell::new()?);
        shell.change_dir(folder);
        Ok(Self { name, shell, vitest, loopglass: loopglass.into() })
    }

    /// Vitest writes its results to `report`.
    fn vitest_command(&self, report: &Path) -> Vec<OsString> {
        let words = ["run", "--reporter=json", "--outputFile"].map(Into::into);
        [&["node".into(), self.vitest.clone().into()][..], &words, &[report.into()]].concat()
    }

    /// Runs Vitest, unless `report` is there already.
    fn theirs(&self, report: &Path) -> Result<Results> {
        if !report.exists() {
            let command = self.vitest_command(report);
            cmd!(self.shell, "timeout 900 {command...}").ignore_status().output()?;
        }
        Results::of_vitest(&self.shell.read_file(report)?, &self.shell.current_dir())
    }

    fn ours(&self) -> Result<Results> {
        let loopglass = &self.loopglass;
        Results::of_loopglass(&cmd!(self.shell, "{loopglass} test --json").ignore_status().read()?)
    }
}

pub fn run(options: Options) -> Result<()> {
    let workspace = Workspace::find()?;
    let binary = workspace.binary(options.binary.as_deref(), Profile::Release)?;
    let scratch = workspace.shell.create_temp_dir()?;
    let kept = std::path::absolute(options.results.as_deref().unwrap_or(scratch.path()))?;
    let suites: Vec<_> =
        options.folders.iter().map(|folder| Suite::open(folder, &binary)).collect::<Result<_>>()?;

    let (mut rows, mut differences) = (Vec::new(), 0);
    for suite in &suites {
        let (theirs, ours) = (suite.theirs(&kept.join(format!("{}.json", suite.name)))?, suite.ours()?);
        let (total, different) = (theirs.len(), ours.print_differences(&theirs, &suite.name));
        ensure!(total > 0, "Vitest found no test in {}", suite.name);
        let same = total.saturating_sub(different);
        let share = format!("{:.1}%", 100.0 * same as f64 / total as f64);
        rows.push((&*suite.name, vec![total.to_string(), same.to_string(), share]));
        differences += different;
    }
    println!("\n{}\n", table("suite", &["tests", "with Vitest's result", "share"], rows));
    if options.breaks > 0 {
        differences += mutations::compare(&suites, options.breaks, scratch.path())?;
    }
    if options.time > 0 {
        timing::compare(&suites, options.time, scratch.path())?;
    }
    ensure!(differences == 0, "{differences} results differ from Vitest's");
    Ok(())
}
