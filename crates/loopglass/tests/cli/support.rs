//! Running the binary on files that a test sets up.

use std::{
    fmt::Display,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use tempfile::TempDir;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Through the shell, since a minimal system has no `kill` program.
pub fn signal(name: &str, process: impl Display) {
    Outcome::of(Command::new("sh").args(["-c", &format!("kill -{name} {process}")])).exits(0);
}

pub fn loopglass() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_loopglass"));
    command.env("TZ", "UTC").env("NO_COLOR", "1");
    command
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, stdout: &str) -> Self {
        assert_eq!(self.stdout, stdout, "{self:#?}");
        self
    }

    /// On standard error.
    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.stderr.contains(part), "no {part:?} in:\n{}", self.stderr);
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

/// `loopglass run -e CODE OPTIONS...`
pub fn eval(code: &str, options: &[&str]) -> Outcome {
    Outcome::of(loopglass().args(["run", "-e", code]).args(options))
}

/// A temporary folder of files.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn with<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, content) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        Self(folder)
    }

    /// Runs the binary in the folder. The arguments are split at spaces.
    pub fn loopglass(&self, arguments: &str) -> Outcome {
        Outcome::of(loopglass().current_dir(self.0.path()).args(arguments.split(' ')))
    }
}

/// A program in `tests/order/cases`, with what Chromium printed for it.
pub struct Case {
    /// Such as `timers/string-handlers`.
    pub name: String,
    pub path: PathBuf,
    pub expected: String,
}

impl Case {
    pub fn all() -> Vec<Self> {
        let order = repository().join("tests/order");
        let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let mut cases = Vec::new();
        for path in entries(&order.join("cases")).flat_map(|group| entries(&group)) {
            let name =
                path.strip_prefix(order.join("cases")).unwrap().with_extension("").display().to_string();
            cases.extend(Self::at(name, path));
        }
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        assert!(cases.len() > 100);
        cases
    }

    pub fn examples() -> Vec<Self> {
        let paths = fs::read_dir(repository().join("examples")).unwrap().map(|entry| entry.unwrap().path());
        paths.filter_map(|path| Self::at(path.file_stem().unwrap().display().to_string(), path)).collect()
    }

    fn at(name: String, path: PathBuf) -> Option<Self> {
        let is_program = path.extension().is_some_and(|extension| extension == "js" || extension == "html");
        is_program.then(|| Self {
            name,
            expected: fs::read_to_string(path.with_extension("expected")).unwrap(),
            path,
        })
    }

    pub fn actions(&self) -> Option<PathBuf> {
        Some(self.path.with_extension("actions")).filter(|path| path.exists())
    }

    pub fn run(&self, command: &str, options: &[&str]) -> Outcome {
        let actions = self.actions();
        let mut loopglass = loopglass();
        loopglass.arg(command).arg(&self.path).args(options);
        Outcome::of(loopglass.args(actions.iter().flat_map(|path| ["--actions".as_ref(), path.as_os_str()])))
    }
}

/// The recorded sample of generated programs, each with what Chromium printed for it.
pub fn generated_programs() -> Vec<(String, String)> {
    let sample = fs::read_to_string(repository().join("tests/order/generated.jsonl")).unwrap();
    let entries = sample.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    entries
        .map(|entry| ["program", "expected"].map(|key| entry[key].as_str().unwrap().to_owned()).into())
        .collect()
}

/// Each page of this name in `tests/races`: `buggy.html`, `fixed.html`, or `index.html` for the lively ones.
pub fn race_pages(name: &str) -> Vec<PathBuf> {
    let entries = |group| fs::read_dir(repository().join("tests/races").join(group)).unwrap();
    let folders = ["cases", "reported", "lively"].into_iter().flat_map(entries);
    let mut pages: Vec<_> =
        folders.map(|entry| entry.unwrap().path().join(name)).filter(|page| page.exists()).collect();
    pages.sort();
    assert!(pages.len() >= 10);
    pages
}
