//! Where things are, and the binary under test.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Metadata, MetadataCommand};
use xshell::{Cmd, Shell, cmd};

pub struct Workspace {
    /// In the workspace's root.
    pub shell: Shell,
    pub root: PathBuf,
    pub target: PathBuf,
}

#[derive(Clone, Copy)]
pub enum Profile {
    Debug,
    Release,
}

impl Workspace {
    pub fn find() -> Result<Workspace> {
        let Metadata { workspace_root, target_directory, .. } = MetadataCommand::new().no_deps().exec()?;
        let shell = Shell::new()?;
        shell.change_dir(&workspace_root);
        Ok(Workspace { shell, root: workspace_root.into(), target: target_directory.into() })
    }

    /// Builds loopglass, unless a binary is given.
    pub fn binary(&self, given: Option<&Path>, profile: Profile) -> Result<PathBuf> {
        let (flag, folder) = match profile {
            Profile::Debug => (None, "debug"),
            Profile::Release => (Some("--release"), "release"),
        };
        if given.is_none() {
            build(cmd!(self.shell, "cargo build {flag...} -p loopglass"))?;
        }
        let binary = given.map_or_else(|| self.target.join(folder).join("loopglass"), Into::into);
        binary.canonicalize().with_context(|| format!("cannot find {}", binary.display()))
    }

    /// Builds it with the engine under AddressSanitizer. What is not built on the engine is shared with `cargo test`.
    pub fn sanitized_binary(&self) -> Result<PathBuf> {
        let targets = ["--workspace", "--bin", "loopglass", "--examples"];
        build(cmd!(self.shell, "cargo build {targets...} --features loopglass-engine/sanitize"))?;
        let binary = self.target.join("debug/loopglass-sanitized");
        let built = self.target.join("debug/loopglass");
        self.shell.copy_file(&built, &binary)?;
        self.shell.remove_path(built)?;
        Ok(binary)
    }
}

fn build(mut cargo: Cmd) -> Result<()> {
    // `cargo run` describes xtask in these. Build scripts that watch them would run again.
    for (name, _) in std::env::vars_os() {
        if name
            .to_str()
            .is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        {
            cargo = cargo.env_remove(name);
        }
    }
    Ok(cargo.run()?)
}
