//! Pictures of a page, and what its trace says about rendering.

use bytes::Bytes;
use event_loop::Time;
use serde::{Deserialize, Serialize};

use crate::trace::SiteId;

/// What is wanted of a run's frames. None of it changes the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Painting {
    /// A [`Picture`] of the page as the run ends.
    pub screenshot: bool,
    /// A [`Picture`] of each frame that differs from the one before, up to this many.
    pub frames: u32,
    /// Frames are laid out and painted, for the sake of [`Rendering::Phase`].
    pub phases: bool,
    /// The trace says which changes no frame showed, and which reads forced a layout.
    pub findings: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    pub kind: PictureKind,
    /// Counts from 0. Each tab numbers its own pictures.
    pub tab: usize,
    pub time: Time,
    pub png: Bytes,
    /// To the right of this and below it, there is only background.
    pub extent: (u32, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PictureKind {
    Screenshot,
    Frame,
    /// The page as the run ends, after frames that were left out at the limit.
    FrameAfterGap,
}

/// The system's font files are known by their rank, best first. The answer is one chunk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FontAsk {
    /// For each character, the first file that has it, as four bytes in little-endian order.
    Find(Vec<char>),
    Read(u32),
}

impl FontAsk {
    pub const NOWHERE: u32 = u32::MAX;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Parse,
    Style,
    Layout,
    Layers,
    Paint,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Rendering {
    /// It lasts until the matching [`Rendering::Done`].
    Phase { phase: Phase, site: SiteId },
    /// `count` is of bytes, elements, boxes, stacking contexts or drawing commands, if it is known.
    Done { count: Option<u32> },
    /// A frame is on the screen. `picture` counts the run's pictures of frames from 0. `None` is the first frame that
    /// was left out at the limit.
    Shown { picture: Option<u32> },
    /// Script has changed the page, and asks for its layout within the same task.
    Forced(Box<Forced>),
    /// Comes at the end of the run.
    Unseen(Box<Unseen>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forced {
    pub changed: SiteId,
    pub read: SiteId,
    /// `read` is the call into a library that reads.
    pub is_in_library: bool,
}

/// The longest-lived of the changes from one place that no frame showed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unseen {
    /// Such as `the text "Saving" in button#save`.
    pub what: String,
    pub made: (SiteId, Time),
    pub ended: (SiteId, Time),
    /// The page went back to what it was, and not on to something else.
    pub was_undone: bool,
    pub count: u64,
}
