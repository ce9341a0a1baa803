//! The wait for one step's target.

use std::time::Duration;

use event_loop::Time;

use super::pace::{PATIENCE, Pause};

#[derive(Default)]
pub struct Search {
    since: Time,
    last_look: Time,
    /// How many were in vain.
    looks: usize,
    /// Why the last look was.
    pub obstacle: Option<String>,
    pub frames_seen: u32,
    /// Where the target was before those frames.
    pub rect: Option<render::Rect>,
}

impl Search {
    pub fn starting_at(since: Time) -> Self {
        Self { since, ..Self::default() }
    }

    pub fn is_patient(&self, now: Time) -> bool {
        self.obstacle.is_none() || now - self.since < PATIENCE
    }

    pub fn note_look(&mut self, now: Time, obstacle: Option<String>) {
        if obstacle.is_some() {
            (self.last_look, self.looks, self.frames_seen) = (now, self.looks + 1, 0);
        }
        self.obstacle = obstacle;
    }

    /// The next look comes when it would have, had the user been looking all along.
    pub fn pause_until_next_look(&mut self, now: Time, reads: bool) -> Pause {
        let interval = |looks| if reads { Pause::ReadAgain } else { Pause::LookAgain(looks) }.length();
        let (mut next, longest) = (self.last_look + interval(self.looks - 1), interval(usize::MAX));
        while next < now && interval(self.looks) != longest {
            (next, self.looks) = (next + interval(self.looks), self.looks + 1);
        }
        let missed = (now - next).as_nanos().next_multiple_of(longest.as_nanos());
        Pause::Of(next + Duration::from_nanos(missed as u64) - now)
    }
}
