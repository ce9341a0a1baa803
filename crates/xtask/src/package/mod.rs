//! `cargo xtask package`: the release archive and the npm package, for the machine that builds them.

mod notices;
mod smoke;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::json;
use xshell::cmd;

use crate::workspace::{Profile, Workspace};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Each shell, with the name under which it looks for completions.
const COMPLETIONS: [(&str, &str); 3] =
    [("bash", "loopglass.bash"), ("fish", "loopglass.fish"), ("zsh", "_loopglass")];

#[derive(clap::Args)]
pub struct Options {
    /// Package this executable instead of building the release binary
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// Then install each package outside the checkout, and try every command
    #[arg(long)]
    check: bool,
    /// Check `cargo install` from this repository's last commit too, which compiles everything again
    #[arg(long, requires = "check")]
    cargo_install: bool,
}

pub fn run(options: Options) -> Result<()> {
    let workspace = Workspace::find()?;
    let (shell, binary) = (&workspace.shell, workspace.binary(options.binary.as_deref(), Profile::Release)?);
    let name = format!("loopglass-{VERSION}-{}-{}", std::env::consts::ARCH, std::env::consts::OS);
    let output = workspace.target.join("package");
    let folder = output.join(&name);
    shell.remove_path(&output)?;
    gather(&workspace, &binary, &folder)?;

    let archive = output.join(format!("{name}.tar.gz"));
    cmd!(shell, "tar --create --gzip --owner=0 --group=0 --file {archive} --directory {output} {name}")
        .run()?;
    shell.write_file(folder.join("package.json"), format!("{:#}\n", npm_manifest()?))?;
    let npm = output.join(cmd!(shell, "npm pack {folder} --pack-destination {output} --silent").read()?);
    println!("{}\n{}", archive.display(), npm.display());
    if !options.check {
        return Ok(());
    }

    let temporary = shell.create_temp_dir()?;
    let project = temporary.path();
    let _in_project = shell.push_dir(project);
    smoke::prepare(&workspace)?;
    cmd!(shell, "tar --extract --file {archive}").run()?;
    smoke::check(&workspace, &[project.join(&name).join("bin/loopglass").into()])?;
    cmd!(shell, "npm install --no-audit --no-fund --loglevel=error {npm}").run()?;
    smoke::check(&workspace, &["npx", "--no", "loopglass"].map(Into::into))?;
    if options.cargo_install {
        let (url, root) = (format!("file://{}", workspace.root.display()), project.join("cargo"));
        cmd!(shell, "cargo install --locked --git {url} --root {root} loopglass").run()?;
        smoke::check(&workspace, &[root.join("bin/loopglass").into()])?;
    }
    Ok(())
}

/// What both packages hold.
fn gather(Workspace { shell, .. }: &Workspace, binary: &Path, folder: &Path) -> Result<()> {
    let program = shell.create_dir(folder.join("bin"))?.join("loopglass");
    cmd!(shell, "strip -o {program} {binary}").run()?;
    cmd!(shell, "cp -R README.md CHANGELOG.md ARCHITECTURE.md LICENSE docs examples {folder}").run()?;
    for (kind, file) in COMPLETIONS {
        shell.write_file(
            folder.join("completions").join(file),
            cmd!(shell, "{program} completions {kind}").output()?.stdout,
        )?;
    }
    Ok(shell.write_file(folder.join("THIRD-PARTY-NOTICES.txt"), notices::write(shell)?)?)
}

/// npm links the executable itself, so `npx` starts no script of ours.
fn npm_manifest() -> Result<serde_json::Value> {
    let cpu = match std::env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => bail!("npm's name for the processor {other} is not known"),
    };
    let os = cfg!(target_os = "linux").then_some("linux").context("packages are built on Linux")?;
    Ok(json!({
        "name": "loopglass",
        "version": VERSION,
        "description": "The browser's event loop as a program",
        "license": env!("CARGO_PKG_LICENSE"),
        "bin": { "loopglass": "bin/loopglass" },
        "os": [os],
        "cpu": [cpu],
        "libc": ["glibc"],
    }))
}
