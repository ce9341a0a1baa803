//! The labels that the readers of a trace tell apart. Schedules name tasks by them, so none may change.

/// The user searches for an action's target. That is no input yet.
pub const LOOK: &str = "look";
/// The user pauses.
pub const WAIT: &str = "wait";

pub const MOUSE_MOVE: &str = "mousemove";
pub const MOUSE_DOWN: &str = "mousedown";
pub const MOUSE_UP: &str = "mouseup";
pub const WHEEL: &str = "wheel";
pub const SCROLL: &str = "scroll";
pub const RESIZE: &str = "resize";
pub const FOCUS: &str = "focus";
pub const KEY_DOWN: &str = "keydown";
pub const KEY_PRESS: &str = "keypress";
pub const KEY_UP: &str = "keyup";
pub const TEXT_INPUT: &str = "text input";
pub const SELECTION: &str = "selection";

pub const FETCH: &str = "fetch";
pub const SCRIPT: &str = "script";
pub const MODULE: &str = "module";
pub const STYLESHEET: &str = "stylesheet";

pub const FOCUS_FIXUP: &str = "focus fixup";
pub const LOCK_GRANT: &str = "lock";
pub const STORAGE_CHANGE: &str = "storage change";
pub const MESSAGE_TO_WORKER: &str = "message from its owner";
pub const MESSAGE_FROM_WORKER: &str = "message from";

pub const TIMEOUT: &str = "setTimeout";
pub const INTERVAL: &str = "setInterval";
pub const ANIMATION_FRAME: &str = "requestAnimationFrame";
pub const MUTATION_OBSERVER: &str = "MutationObserver";

/// The reading of a body goes by the method that asked for it, such as `json()`.
pub fn is_body_read(label: &str) -> bool {
    label.ends_with("()")
}

/// The detail of an input's task: its line of the actions file.
pub fn action_detail(line: &str) -> String {
    format!("({})", &line[..line.floor_char_boundary(80)])
}

/// The line in an [`action_detail`].
pub fn action_line(detail: &str) -> Option<&str> {
    detail.strip_prefix('(')?.strip_suffix(')')
}
