//! Hiding and showing the tab. <https://html.spec.whatwg.org/#page-visibility>

use engine::Result;

use super::{focus, loading::Loading, navigation::Navigable, rendering};
use crate::agent::agent;

pub fn is_tab_hidden() -> bool {
    agent().event_loop().is_hidden()
}

pub fn hide_tab() -> Result<()> {
    if is_tab_hidden() {
        return Ok(());
    }
    focus::set_tab_focus(false)?;
    let agent = agent();
    let frame = agent.event_loop().hide(agent.now());
    drop(frame);
    announce()
}

pub fn show_tab() -> Result<()> {
    if !is_tab_hidden() {
        return Ok(());
    }
    focus::set_tab_focus(true)?;
    let agent = agent();
    agent.event_loop().show(agent.now());
    rendering::request_frame();
    announce()
}

/// <https://html.spec.whatwg.org/#update-the-visibility-state>
fn announce() -> Result<()> {
    let windows = Navigable::all().into_iter().map(|navigable| navigable.window());
    windows
        .filter_map(|window| Loading::in_window(&window))
        .try_for_each(|loading| loading.announce_visibility())
}
