//! The strings that a thread's packets refer to by number.

use protocol::trace::{NameId, SiteId};

macro_rules! words {
    ($($word:ident = $text:literal,)*) => {
        /// Those that we know beforehand: names of slices and of their arguments.
        #[derive(Clone, Copy)]
        pub enum Word { $($word,)* }

        pub const WORDS: &[(Word, &str)] = &[$((Word::$word, $text),)*];
    };
}

words! {
    Script = "script",
    Await = "await",
    Then = "then",
    Reaction = "promise reaction",
    Thenable = "adopt thenable",
    QueueMicrotask = "queueMicrotask",
    Microtask = "microtask",
    Blocked = "synchronous request",
    AwaitBegins = "await begins",
    ThenCalled = "then called",
    MicrotaskQueued = "microtask queued",
    Registered = "registered",
    MessagePosted = "message posted",
    MessageReceived = "message received",
    AnsweredBy = "answered_by",
    Parse = "parse HTML",
    Style = "style",
    Layout = "layout",
    Layers = "layers",
    Paint = "paint",
    ForcedLayout = "forced layout",
    Boxes = "boxes",
    Bytes = "bytes",
    ChangedAt = "changed_at",
    Commands = "commands",
    Elements = "elements",
    StackingContexts = "stacking_contexts",
    Notice = "notice",
    Throttled = "timer throttled",
    Api = "api",
    Code = "code",
    Detail = "detail",
    DueMs = "due_ms",
    Level = "level",
    Priority = "priority",
    Site = "site",
    Source = "source",
    Text = "text",
    Url = "url",
    WaitedMs = "waited_ms",
}

/// A string that has a number in the thread's sequence.
#[derive(Clone, Copy)]
pub enum Interned {
    Word(Word),
    /// A task source or a priority, in order of appearance.
    Constant(u32),
    Name(NameId),
    /// The name with ` scheduled`, ` cancelled` or ` listener` after it.
    Scheduled(NameId),
    Cancelled(NameId),
    Listener(NameId),
    Place(SiteId),
    Code(SiteId),
}

impl Interned {
    /// Never 0.
    #[inline]
    pub fn number(self) -> u64 {
        let (index, kind) = match self {
            Self::Word(word) => return word as u64 + 1,
            Self::Constant(index) => (index, 1),
            Self::Name(name) => (name, 2),
            Self::Scheduled(name) => (name, 3),
            Self::Cancelled(name) => (name, 4),
            Self::Listener(name) => (name, 5),
            Self::Place(site) => (site, 6),
            Self::Code(site) => (site, 7),
        };
        WORDS.len() as u64 + 8 * u64::from(index) + kind
    }
}
