//! How fast the user is: as fast as Playwright on an idle machine. None of it is a promise to the page. Each pause is
//! the latency of a task, which a departure can make shorter or longer.

use std::time::Duration;

/// How many frames a target stands still before the mouse goes for it.
pub const FRAMES_TO_SETTLE: u32 = 2;
/// For this long, work that repeats for ever may yet bring what the user is waiting for.
pub const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub enum Pause {
    Of(Duration),
    /// From the `load` event to the first action.
    AfterLoad,
    BetweenActions,
    /// From seeing the target stand still to reaching it.
    Aim,
    /// How long `press` holds a key down, and the time between two keys.
    Press,
    /// How long `type` holds a key down.
    Keystroke,
    /// After this many earlier looks that did not find the target ready.
    LookAgain(usize),
    /// After finding other text than `expect` wants.
    ReadAgain,
}

impl Pause {
    pub const NONE: Self = Self::Of(Duration::ZERO);

    pub fn length(self) -> Duration {
        Duration::from_millis(match self {
            Self::Of(length) => return length,
            Self::AfterLoad => 40,
            Self::BetweenActions => 3,
            Self::Aim => 4,
            Self::Press => 2,
            Self::Keystroke => 50,
            Self::LookAgain(looks) => [20, 50, 100, 100].get(looks).copied().unwrap_or(500),
            Self::ReadAgain => 10,
        })
    }
}
