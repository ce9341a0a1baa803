//! Runs, each in a process of its own: the server has threads, and so cannot fork renderers.
//!
//! The process writes three lines of JSON: the [`Stamps`] of the files that it read, the picture, and later its verdicts.

use std::{
    ffi::OsString,
    fs,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
    sync::atomic::{AtomicU64, Ordering},
    time::SystemTime,
};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::gallery::{self, Draft};

/// How to start that process.
pub struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub standard_input: Vec<u8>,
}

/// When some files were last written. A missing file has no time.
#[derive(Default, Serialize, Deserialize)]
pub struct Stamps(Vec<(OsString, Option<SystemTime>)>);

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

impl Stamps {
    /// A file that was written after `start` counts as changed, since the run may have read it before.
    pub fn since(start: SystemTime, files: Vec<PathBuf>) -> Self {
        let during = start..SystemTime::now();
        Self(
            files
                .into_iter()
                .map(|path| (modified(&path), path))
                .map(|(time, path)| (path.into(), time.filter(|time| !during.contains(time))))
                .collect(),
        )
    }

    pub fn have_changed(&self) -> bool {
        self.0.iter().any(|(path, time)| modified(Path::new(path)) != *time)
    }
}

/// It is ended when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The runs of one open page. A new one ends the one before.
#[derive(Default)]
pub(crate) struct Runner {
    running: Mutex<Option<Running>>,
    /// The page numbers its requests, since they may overtake each other.
    latest: AtomicU64,
    /// The output of the run with that process id, once its picture has been read.
    rest: Mutex<Option<(u32, BufReader<ChildStdout>)>>,
    stamps: Mutex<Stamps>,
    folder: Mutex<Option<TempDir>>,
}

fn next_line(output: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    output.read_until(b'\n', &mut line)?;
    if line.ends_with(b"\n") { Ok(line) } else { Err(io::Error::other("the run ended early")) }
}

impl Runner {
    fn command(&self, launch: &Launch, draft: Option<&Draft>) -> io::Result<Command> {
        let mut command = Command::new(&launch.program);
        command.args(&launch.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(draft) = draft {
            let mut folder = self.folder.lock();
            let folder = match &mut *folder {
                Some(folder) => folder,
                empty => {
                    let folder = empty.insert(TempDir::with_prefix("loopglass-view-")?);
                    gallery::unpack(folder.path())?;
                    folder
                }
            };
            command.args(draft.write(folder.path())?).current_dir(folder.path());
        }
        Ok(command)
    }

    /// The picture of the draft, or else of the target. An error is what the process said.
    pub fn run(&self, number: u64, launch: &Launch, draft: Option<&Draft>) -> io::Result<Vec<u8>> {
        let mut running = self.running.lock();
        if self.latest.fetch_max(number, Ordering::Relaxed) > number {
            return Err(io::Error::other("a later run has been asked for"));
        }
        running.take();
        self.stamps.lock().0.iter_mut().for_each(|(path, time)| *time = modified(Path::new(path)));
        let child = &mut running.insert(Running(self.command(launch, draft)?.spawn()?)).0;
        let (id, pipes) = (child.id(), (child.stdin.take(), child.stdout.take(), child.stderr.take()));
        drop(running);
        let (Some(mut input), Some(output), Some(mut errors)) = pipes else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        // A process that fails before it reads this says why.
        let _ = input.write_all(&launch.standard_input);
        drop(input);
        let mut output = BufReader::with_capacity(1 << 16, output);
        let (stamps, picture) = next_line(&mut output)
            .and_then(|stamps| Ok((stamps, next_line(&mut output)?)))
            .map_err(|error| {
                let mut message = String::new();
                errors
                    .read_to_string(&mut message)
                    .ok()
                    .filter(|&length| length > 0)
                    .map_or(error, |_| io::Error::other(message))
            })?;
        let running = self.running.lock();
        if running.as_ref().is_some_and(|running| running.0.id() == id) {
            (*self.stamps.lock(), *self.rest.lock()) = (serde_json::from_slice(&stamps)?, Some((id, output)));
        }
        Ok(picture)
    }

    /// Those of the latest picture, if it has that number.
    pub fn verdicts(&self, number: u64) -> io::Result<Vec<u8>> {
        let (id, mut output) = self
            .rest
            .lock()
            .take_if(|_| self.latest.load(Ordering::Relaxed) == number)
            .ok_or_else(|| io::Error::other("nothing is running"))?;
        let verdicts = next_line(&mut output);
        self.running.lock().take_if(|running| running.0.id() == id);
        verdicts
    }

    pub fn files_have_changed(&self) -> bool {
        self.stamps.lock().have_changed()
    }

    pub fn close(&self) {
        self.running.lock().take();
        self.folder.lock().take();
    }
}
