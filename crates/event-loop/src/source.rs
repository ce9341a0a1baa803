//! Task sources, and the priority that Chromium gives each.

use serde::{Deserialize, Serialize};

/// Tasks of one source run in the order they were queued. Which source goes next is free.
/// <https://html.spec.whatwg.org/#task-source>
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TaskSource {
    Timer,
    /// `window.postMessage`
    PostedMessage,
    /// One port, broadcast channel or worker. HTML orders some ports against each other; Chromium does not.
    Port(u64),
    DomManipulation,
    Networking,
    /// Continuing to parse a document.
    Parser,
    NavigationAndTraversal,
    FileReading,
    PerformanceTimeline,
    UserInteraction,
    Rendering,
    /// Idle callbacks, in an idle period or timed out.
    Idle,
    /// `scheduler.postTask` and `scheduler.yield`: one source, in which a higher priority goes first.
    Scheduler(Priority),
    IntersectionObserver,
}

/// Strict priorities, lowest first: those of Blink's `task_priority.h` that a page's tasks can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Priority {
    Low,
    LowContinuation,
    Normal,
    NormalContinuation,
    High,
    HighContinuation,
    VeryHigh,
    Highest,
}

impl Priority {
    pub(crate) const COUNT: usize = Self::Highest as usize + 1;
}

impl TaskSource {
    /// As in Blink's `frame_scheduler_impl.cc`. Rendering is raised from here as a frame gets urgent.
    pub(crate) fn priority(self) -> Priority {
        match self {
            Self::UserInteraction => Priority::Highest,
            Self::Scheduler(priority) => priority,
            _ => Priority::Normal,
        }
    }

    /// Equal for tasks that the standards order against each other.
    pub fn lane(self) -> Self {
        if let Self::Scheduler(_) = self { Self::Scheduler(Priority::Normal) } else { self }
    }
}
