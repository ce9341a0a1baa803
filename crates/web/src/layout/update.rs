//! The only places where style is recalculated and where layout runs.

use std::time::Duration;

use dom::{NodeId, style::Viewport};
use engine::Obj;
use render::{Host, Mirror, StyleSheet, Work};

use super::{Reason, Rendering, SheetsRevision, document_in, viewport, with_mirror};
use crate::{
    agent::{agent, spend},
    dom::nodes::{Node, with_tree, with_tree_mut, wrap},
    html::{GlobalScope, forms},
};

/// What Chromium takes for an update, for each node that changed, and for each byte of new CSS.
const STYLE_COST: [Duration; 3] =
    [Duration::from_micros(3), Duration::from_nanos(700), Duration::from_nanos(10)];
const LAYOUT_COST: [Duration; 3] = [Duration::from_micros(15), Duration::from_micros(2), Duration::ZERO];

struct Page(Viewport);

impl Host for Page {
    fn style_sheets(&self, root: NodeId) -> Vec<StyleSheet> {
        wrap(root).map(|root| crate::cssom::sheets_in(&root, self.0)).unwrap_or_default()
    }

    fn shown_text(&self, control: NodeId) -> String {
        wrap(control).map(|control| forms::shown_text(&control)).unwrap_or_default()
    }
}

/// A [style change event](https://drafts.csswg.org/css-transitions/#style-change-event), if anything has changed.
pub(super) fn style(window: &Obj<GlobalScope>, reason: Reason) {
    let Some(document) = document_in(window) else { return };
    if prepare(window, &document, reason) != Some(true) {
        return;
    }
    let base_url = document.base_url();
    let work = with_mirror(window, |mirror| {
        mirror.set_base_url(base_url);
        let (page, needed_form_states) = (Page(mirror.viewport()), mirror.needs_form_states());
        (with_tree(|tree| mirror.update_style(tree, &page)), mirror.needs_form_states() != needed_form_states)
    });
    let (work, lacks_form_states) = work.unwrap_or_default();
    charge(work, STYLE_COST, reason);
    if lacks_form_states {
        style(window, reason);
    }
}

pub(super) fn layout(window: &Obj<GlobalScope>, reason: Reason) {
    style(window, reason);
    let Some(work) =
        with_mirror(window, |mirror| mirror.needs_layout().then(|| mirror.update_layout())).flatten()
    else {
        return;
    };
    charge(work, LAYOUT_COST, reason);
}

/// Makes the mirror if there is none, tells it what has changed, and returns whether it needs an update.
fn prepare(window: &GlobalScope, document: &Obj<Node>, reason: Reason) -> Option<bool> {
    let viewport = viewport(window, reason);
    if with_mirror(window, |mirror| mirror.needs_form_states()) == Some(true) {
        _ = forms::refresh_all_states(document.id);
    }
    hand_out_changes();
    let rendering = window.state::<Rendering>();
    let mut slot = rendering.mirror.try_borrow_mut().ok()?;
    slot.take_if(|mirror| mirror.document() != document.id);
    let mirror = slot.get_or_insert_with(|| Mirror::new(document.id, document.base_url(), viewport));
    mirror.set_viewport(viewport);
    let sheets_revision = agent().state::<SheetsRevision>().0.get();
    if rendering.sheets_revision.replace(sheets_revision) != sheets_revision {
        mirror.note_style_sheets_changed();
    }
    Some(mirror.needs_style())
}

/// The thread has one tree for all its windows.
fn hand_out_changes() {
    let changes = with_tree_mut(dom::Tree::take_changes);
    if !changes.is_empty() {
        agent()
            .globals()
            .iter()
            .for_each(|window| _ = with_mirror(window, |mirror| mirror.note_changes(&changes)));
    }
}

fn charge(work: Work, [once, per_node, per_byte]: [Duration; 3], reason: Reason) {
    if reason != Reason::Outside {
        spend(
            once + per_node.saturating_mul(work.nodes as u32)
                + per_byte.saturating_mul(work.css_bytes as u32),
        );
    }
}
