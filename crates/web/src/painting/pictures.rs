//! Which frames are painted, and which of those are sent.

use bytes::Bytes;
use event_loop::Time;
use protocol::{Diagnostic, DiagnosticKind, Painting, PictureKind, Report, trace::Level};
use render::{Picture, Rasterizer};

use super::stage;
use crate::{agent::Agent, animations::Moment, cssom_view::viewport::tab_size, recorder::rendering as trace};

/// How many frames with a change are painted for a trace, and how many for each picture that may be sent.
const MOST_TRACED: u32 = 1000;
const TRIES_PER_PICTURE: u32 = 10;

#[derive(Default)]
pub(super) struct Pictures {
    /// What the page was like at the latest frame.
    stamp: Option<stage::Stamp>,
    painted: u32,
    sent: u32,
    /// Frames have been left out since the last that was sent.
    has_gap: bool,
    last: Option<(Picture, Bytes)>,
    rasterizer: Rasterizer,
}

/// With several tabs, files are of the first. The viewer shows each, and they share its room.
fn wanted(agent: &Agent) -> Painting {
    let (job, painting) = (&agent.tab.job, agent.tab.job.painting);
    match job.trace {
        Some(Level::Calls) => {
            Painting { frames: painting.frames.div_ceil(job.tabs.len().max(1) as u32), ..painting }
        }
        _ if job.tab == 0 => painting,
        _ => Painting { screenshot: false, frames: 0, ..painting },
    }
}

fn paint() -> Picture {
    let size = tab_size();
    stage::paint().map_or_else(|| Picture::blank((size.width as _, size.height as _)), Picture::on_white)
}

impl Pictures {
    /// Whether another frame could be sent.
    pub fn has_room(&self, agent: &Agent) -> bool {
        let frames = wanted(agent).frames;
        self.sent < frames && self.painted < frames * TRIES_PER_PICTURE
    }

    pub fn frame(&mut self, agent: &Agent, time: Time, is_last: bool) {
        let Painting { screenshot, frames, phases, .. } = wanted(agent);
        let animations = Moment::at(time);
        let Some(stamp) = (screenshot || phases || frames > 0).then(|| stage::stamp(animations)).flatten()
        else {
            return;
        };
        let is_new = self.stamp.as_ref() != Some(&stamp);
        if !(is_new || is_last && self.has_gap) {
            return;
        }
        self.stamp = Some(stamp);
        let is_sent = frames > 0 && (is_last || self.has_room(agent));
        let is_painted = is_sent || phases && self.painted < MOST_TRACED;
        // A screenshot may turn out to be of this frame, so it is kept, but not yet laid out.
        if is_painted || screenshot {
            stage::copy_page(animations);
        }
        self.painted += u32::from(is_painted);
        match is_painted.then(paint) {
            Some(picture) if is_sent => self.send(agent, time, picture),
            _ if frames > 0 && !std::mem::replace(&mut self.has_gap, true) => trace::picture_shown(None),
            _ => {}
        }
    }

    fn send(&mut self, agent: &Agent, time: Time, picture: Picture) {
        if self.has_gap || self.last.as_ref().is_none_or(|(last, _)| *last != picture) {
            let png = self.rasterizer.png(&picture);
            let differs =
                self.last.as_ref().map_or(!png.is_blank, |(_, last)| self.has_gap || *last != png.file);
            if differs {
                let kind = if self.has_gap { PictureKind::FrameAfterGap } else { PictureKind::Frame };
                report(agent, kind, time, &png);
                (self.sent, self.last) = (self.sent + 1, Some((picture, png.file)));
            }
        }
        self.sent.checked_sub(1).inspect(|&latest| trace::picture_shown(Some(latest)));
    }

    pub fn finish(&mut self, agent: &Agent, time: Time) {
        if wanted(agent).screenshot {
            let picture = trace::without_phases(paint);
            report(agent, PictureKind::Screenshot, time, &self.rasterizer.png(&picture));
        }
        if let Some(omission) = self.rasterizer.omission() {
            let message = format!("the rasterizer failed, so pictures lack {omission}");
            agent
                .tab
                .embedder
                .report(Report::Diagnostic(Diagnostic::new(DiagnosticKind::Warning, message).into()));
        }
    }
}

fn report(agent: &Agent, kind: PictureKind, time: Time, png: &render::Png) {
    agent.tab.embedder.report(Report::Picture(protocol::Picture {
        kind,
        tab: agent.tab.job.tab,
        time,
        png: png.file.clone(),
        extent: png.extent,
    }));
}
