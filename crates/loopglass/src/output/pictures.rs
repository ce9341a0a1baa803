//! `--screenshot FILE` and `--frames DIR`

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use clap::Args;
use protocol::{Diagnostic, DiagnosticKind, Painting, Picture, PictureKind};

use super::unwritable;

const MOST_FRAMES: u32 = 1000;

#[derive(Args)]
pub struct Pictures {
    /// Write a picture of the page as the run ends, such as page.png
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    screenshot: Option<PathBuf>,

    /// Write a picture of each frame that differs from the one before into this folder
    #[arg(long, value_name = "DIR")]
    frames: Option<PathBuf>,

    #[arg(skip)]
    frames_written: u32,

    #[arg(skip)]
    has_screenshot: bool,
}

/// This also keeps `--screenshot index.html` from overwriting the page.
fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_png = Path::new(text).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    if is_png { Ok(text.into()) } else { Err("a screenshot is a PNG, so its name must end in .png") }
}

fn frame_name(number: u32, picture: &Picture) -> String {
    format!("frame-{number:04}-{}ms.png", picture.time.as_millis().round())
}

fn is_frame_name(name: &str) -> bool {
    let numbers = name.strip_prefix("frame-").and_then(|rest| rest.strip_suffix("ms.png")?.split_once('-'));
    numbers.is_some_and(|(number, time)| {
        number.len() == 4 && [number, time].iter().all(|text| text.parse::<u64>().is_ok())
    })
}

/// Takes out an earlier run's frames, which would pass for this one's.
fn prepare_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    fs::read_dir(folder)?.try_for_each(|entry| {
        let entry = entry?;
        if entry.file_name().to_str().is_some_and(is_frame_name) {
            fs::remove_file(entry.path())
        } else {
            Ok(())
        }
    })
}

impl Pictures {
    /// Refuses a place that cannot be written before anything runs.
    pub fn prepare(&self) -> io::Result<Painting> {
        self.frames.iter().try_for_each(|folder| prepare_folder(folder).map_err(unwritable(folder)))?;
        self.screenshot.iter().try_for_each(|path| fs::write(path, []).map_err(unwritable(path)))?;
        let frames = if self.frames.is_some() { MOST_FRAMES } else { 0 };
        Ok(Painting { screenshot: self.screenshot.is_some(), frames, ..Painting::default() })
    }

    /// Returns what the user should know about it.
    pub fn write(&mut self, picture: &Picture) -> io::Result<Option<Diagnostic>> {
        let path = if picture.kind == PictureKind::Screenshot {
            self.has_screenshot = true;
            self.screenshot.clone()
        } else {
            self.frames_written += 1;
            self.frames.as_ref().map(|folder| folder.join(frame_name(self.frames_written, picture)))
        };
        path.iter().try_for_each(|path| fs::write(path, &picture.png).map_err(unwritable(path)))?;
        let message = "--frames has written the first 1,000 frames and the last, and none between them";
        Ok((picture.kind == PictureKind::FrameAfterGap)
            .then(|| Diagnostic::new(DiagnosticKind::Note, message)))
    }

    /// A renderer that dies takes the page with it.
    pub fn finish(&self) -> Option<Diagnostic> {
        let path = self.screenshot.as_ref().filter(|_| !self.has_screenshot)?;
        let _ = fs::remove_file(path);
        Some(Diagnostic::new(DiagnosticKind::Note, "there is no screenshot, as the renderer ended too soon"))
    }
}
