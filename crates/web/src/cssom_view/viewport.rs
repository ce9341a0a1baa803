//! The sizes of the tab and of its windows. <https://drafts.csswg.org/cssom-view/#resizing-viewports>

use std::cell::Cell;

use protocol::Viewport;

use crate::agent::agent;

/// What the user has resized the tab to.
#[derive(Default)]
struct Resized(Cell<Option<Viewport>>);

/// The top-level window's, and the screen's, which it fills.
pub fn tab_size() -> Viewport {
    let agent = agent();
    agent.state::<Resized>().0.get().unwrap_or(agent.tab.job.viewport)
}

/// What a window's media queries are about.
pub fn for_media_queries() -> dom::style::Viewport {
    let Viewport { width, height } = tab_size();
    dom::style::Viewport::filling_screen(width as f32, height as f32)
}
