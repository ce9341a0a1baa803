//! `cargo xtask apps`: real libraries, against what Chromium printed. See `tests/apps/README.md`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;
use xshell::cmd;

use crate::workspace::{Profile, Workspace};

#[derive(clap::Args)]
pub struct Options {
    /// The apps to run, such as react or starters/vue [default: all]
    #[arg(value_name = "APP")]
    names: Vec<String>,
    /// Test this executable instead of building the debug binary
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

pub struct App {
    pub name: String,
    pub target: PathBuf,
    pub actions: PathBuf,
    /// What it prints. A starter prints nothing, and is checked by the `expect` lines of its actions.
    expected: String,
}

/// From `run --json`, since only `console.log` lines are recorded and standard output has other levels too.
#[derive(Default, Deserialize)]
struct Report {
    lines: Vec<Line>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Line {
    level: String,
    text: String,
}

#[derive(Deserialize)]
struct Diagnostic {
    message: String,
}

/// Builds the apps, and returns the folder that holds them.
pub fn build(Workspace { shell, target, .. }: &Workspace) -> Result<PathBuf> {
    let folder = target.join("apps");
    cmd!(shell, "node tests/apps/build.mjs {folder}").run()?;
    Ok(folder)
}

pub fn run(options: Options) -> Result<()> {
    let workspace = Workspace::find()?;
    let binary = workspace.binary(options.binary.as_deref(), Profile::Debug)?;
    let mut apps = find(&workspace, &build(&workspace)?)?;
    for name in &options.names {
        ensure!(apps.iter().any(|app| app.name == *name), "there is no app named {name}");
    }
    apps.retain(|app| options.names.is_empty() || options.names.contains(&app.name));

    let mut passed = 0;
    for App { name, target, actions, expected } in &apps {
        let run = cmd!(workspace.shell, "timeout 120 {binary} run {target} --actions {actions} --json");
        let output = run.quiet().ignore_status().output()?;
        let Report { lines, diagnostics } = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let logged = lines.iter().filter(|line| line.level == "log");
        let logged: String = logged.map(|line| format!("{}\n", line.text)).collect();
        let fault = first_difference(&logged, expected);
        let Some(fault) = fault.or_else(|| (!output.status.success()).then(|| output.status.to_string()))
        else {
            println!("ok {name}");
            passed += 1;
            continue;
        };
        println!("FAILED {name}: {fault}");
        println!("  loopglass run {} --actions {}", target.display(), actions.display());
        diagnostics.iter().for_each(|diagnostic| println!("  {}", diagnostic.message));
    }
    println!("{passed} of {} apps passed", apps.len());
    ensure!(passed == apps.len(), "some apps failed");
    Ok(())
}

pub fn find(Workspace { shell, root, .. }: &Workspace, built: &Path) -> Result<Vec<App>> {
    let name_of = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut apps = Vec::new();
    for page in shell.read_dir("tests/apps/src")? {
        if page.extension().is_some_and(|extension| extension == "html") {
            let (name, expected) = (name_of(&page), fs::read_to_string(page.with_extension("expected"))?);
            let (target, actions) = (built.join(format!("{name}.html")), page.with_extension("actions"));
            apps.push(App { name, target, actions, expected });
        }
    }
    apps.extend(shell.read_dir(built.join("starters"))?.iter().map(|starter| App {
        name: format!("starters/{}", name_of(starter)),
        target: starter.join("dist"),
        actions: root.join("tests/apps/starter.actions"),
        expected: String::new(),
    }));
    Ok(apps)
}

fn first_difference(ours: &str, chromium: &str) -> Option<String> {
    let line = ours.lines().zip(chromium.lines()).take_while(|(a, b)| a == b).count();
    let show = |text: &str| text.lines().nth(line).map_or("nothing".into(), |line| format!("{line:?}"));
    (ours != chromium)
        .then(|| format!("line {} is {}, where Chromium has {}", line + 1, show(ours), show(chromium)))
}

#[cfg(test)]
mod tests {
    use super::first_difference;

    #[test]
    fn output_that_stops_early_differs() {
        assert_eq!(first_difference("a\nb\n", "a\nb\n"), None);
        assert_eq!(first_difference("a\n", "a\nb\n").unwrap(), "line 2 is nothing, where Chromium has \"b\"");
    }
}
