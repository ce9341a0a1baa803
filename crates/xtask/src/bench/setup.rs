//! Builds our binary and installs the peers.

use std::path::PathBuf;

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;
use xshell::{Shell, cmd};

use super::Workload;
use super::runtime::Runtime;
use super::workload::Job;
use crate::apps;
use crate::workspace::{Profile, Workspace};

const ENGINE_SHELL_SOURCES: &str =
    "qjs.c quickjs.c quickjs-libc.c dtoa.c libregexp.c libunicode.c gen/repl.c gen/standalone.c";

pub struct Setup {
    /// In the workspace's root.
    pub shell: Shell,
    pub binary: PathBuf,
    /// The folder that the peers are installed in.
    pub peers: PathBuf,
    /// The folder of the built apps, if a workload needs them.
    pub apps: PathBuf,
    engine: cargo_metadata::Package,
}

impl Setup {
    /// Builds the release binary, unless another is given.
    pub fn new(binary: Option<PathBuf>, workloads: &[&Workload]) -> Result<Setup> {
        let packages = MetadataCommand::new().exec()?.packages;
        let engine = packages.into_iter().find(|package| package.name == "rquickjs-sys");
        let engine = engine.context("the workspace does not use rquickjs-sys")?;
        let workspace = Workspace::find()?;
        let binary = workspace.binary(binary.as_deref(), Profile::Release)?;
        let needs_apps = workloads.iter().any(|workload| matches!(workload.job, Job::App { .. }));
        let apps = if needs_apps { apps::build(&workspace)? } else { PathBuf::new() };
        let Workspace { shell, target, .. } = workspace;
        // Keeps deno and bun off the network.
        shell.set_var("DENO_NO_UPDATE_CHECK", "1");
        shell.set_var("DO_NOT_TRACK", "1");
        Ok(Setup { shell, binary, peers: target.join("bench-peers"), apps, engine })
    }

    pub fn install_peers(&self, workloads: &[&Workload]) -> Result<()> {
        self.install_packages()?;
        if workloads.iter().any(|workload| workload.peers.contains(&Runtime::BareEngine)) {
            self.build_bare_engine()?;
        }
        Ok(())
    }

    /// Named by version, so that an upgrade builds a new one.
    pub fn bare_engine(&self) -> PathBuf {
        self.peers.join(format!("qjs-{}", self.engine.version))
    }

    fn install_packages(&self) -> Result<()> {
        let Setup { shell, peers, .. } = self;
        shell.create_dir(peers)?;
        // Node looks for packages beside the driver that imports them.
        for file in shell.read_dir("bench/peers")?.iter().filter(|path| path.is_file()) {
            shell.copy_file(file, peers)?;
        }
        let _in_peers = shell.push_dir(peers);
        cmd!(shell, "npm install --no-package-lock --no-audit --no-fund --loglevel=error")
            .ignore_stdout()
            .run()?;
        Ok(())
    }

    fn build_bare_engine(&self) -> Result<()> {
        let (shell, output) = (&self.shell, self.bare_engine());
        if output.exists() {
            return Ok(());
        }
        let _in_engine = shell.push_dir(self.engine.manifest_path.with_file_name("quickjs"));
        let compiler = shell.var_os("CC").unwrap_or("cc".into());
        let sources = ENGINE_SHELL_SOURCES.split(' ');
        let flags = ["-O3", "-DNDEBUG", "-D_GNU_SOURCE", "-funsigned-char", "-w", "-I."];
        cmd!(shell, "{compiler} {flags...} {sources...} -o {output} -lm -ldl -pthread").run()?;
        Ok(())
    }
}
