//! Rendering: what is on the screen, and the layouts that cannot wait for a frame.

use base64::{Engine, engine::general_purpose::STANDARD};
use protocol::{Picture, Rendering};

use super::{Narrator, micros};
use crate::model::{Id, NONE, Paint, Screen, StepKind};

pub(super) fn of(pictures: &[Picture]) -> Screen {
    let widen = |(width, height): (u32, u32), Picture { extent, .. }: &Picture| {
        (width.max(extent.0), height.max(extent.1))
    };
    Screen {
        pictures: pictures.iter().map(|picture| STANDARD.encode(&picture.png)).collect(),
        extent: pictures.iter().fold((0, 0), widen),
        ..Screen::default()
    }
}

impl Narrator<'_> {
    pub(super) fn render(&mut self, event: &Rendering, tab: usize) {
        match event {
            // It is no step of its own, or two runs would part at the first frame that falls differently.
            Rendering::Shown { picture } => {
                let (step, time) = (self.next_step(), micros(self.now));
                let first = self.pictures.partition_point(|picture| picture.tab < tab) as Id;
                self.run.screen.paints.push(Paint {
                    thread: self.current as Id,
                    step,
                    time,
                    picture: picture.map_or(NONE, |index| first.saturating_add(index as Id)),
                });
            }
            Rendering::Forced(forced) => {
                self.move_to(forced.read);
                let [read, changed] =
                    [forced.read, forced.changed].map(|site| self.located("on", self.place_of(site)));
                let text = format!(
                    "The code{read} measures the page after a change{changed}, which forces a layout now. Nothing is painted."
                );
                self.step(StepKind::Other, text);
            }
            Rendering::Phase { .. } | Rendering::Done { .. } | Rendering::Unseen(_) => {}
        }
    }
}
