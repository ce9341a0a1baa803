//! The only places where style is recalculated and where layout runs.

use std::time::Duration;

use dom::{NodeId, style::Viewport};
use engine::Obj;
use protocol::Phase;
use render::{Host, Mirror, StyleSheet, Work};

use super::{Reason, Rendering, SheetsRevision, document_in, viewport, with_mirror};
use crate::{
    agent::{agent, spend},
    animations,
    dom::nodes::{Node, with_tree, with_tree_mut, wrap},
    fonts,
    html::{GlobalScope, focus, forms},
    recorder::rendering as trace,
};

/// What Chromium takes for an update, for each node that changed, and for each byte of new CSS.
const STYLE_COST: [Duration; 3] =
    [Duration::from_micros(3), Duration::from_nanos(700), Duration::from_nanos(10)];
const LAYOUT_COST: [Duration; 3] = [Duration::from_micros(15), Duration::from_micros(2), Duration::ZERO];

pub struct Page(pub Viewport);

impl Host for Page {
    fn style_sheets(&self, root: NodeId) -> Vec<StyleSheet> {
        wrap(root).map(|root| crate::cssom::sheets_in(&root, self.0)).unwrap_or_default()
    }

    fn shown_text(&self, control: NodeId) -> String {
        wrap(control).map(|control| forms::shown_text(&control)).unwrap_or_default()
    }

    fn image(&self, element: NodeId) -> Option<render::Image> {
        crate::html::loading::image::shown_by(element)
    }

    fn is_broken(&self, image: NodeId) -> bool {
        crate::html::loading::image::is_broken(image)
    }

    fn warn_of_limit(&self, message: String) {
        crate::agent::warn_of_limit(message);
    }
}

pub(super) fn style(window: &Obj<GlobalScope>, reason: Reason) {
    let update = || {
        base_style(window, reason);
        with_mirror(window, |mirror| animations::show(window, reason, mirror));
    };
    update();
    // An animated value may have resized a container.
    if with_mirror(window, |mirror| mirror.needs_layout() && mirror.follow_containers()) == Some(true) {
        update();
    }
}

/// Style without animated values. Unless the page can't know of it, this is a
/// [style change event](https://drafts.csswg.org/css-transitions/#style-change-event).
pub fn base_style(window: &Obj<GlobalScope>, reason: Reason) {
    if reason == Reason::Outside {
        return recalculate(window, reason);
    }
    agent().style_log.catch_up(window, || recalculate(window, reason));
    recalculate(window, reason);
    animations::style_change_event(window);
}

fn recalculate(window: &Obj<GlobalScope>, reason: Reason) {
    let Some(document) = document_in(window) else { return };
    if let Reason::Forced(_) = reason {
        trace::page_measures(false);
    }
    if prepare(window, &document, reason) != Some(true) {
        return;
    }
    let base_url = document.base_url();
    let update = || {
        let work = with_mirror(window, |mirror| {
            mirror.set_base_url(base_url);
            mirror.set_font_faces(fonts::faces_for_layout(window));
            let (page, needed_form_states) = (Page(mirror.viewport()), mirror.needs_form_states());
            (
                with_tree(|tree| mirror.update_style(tree, &page)),
                mirror.needs_form_states() != needed_form_states,
            )
        });
        work.inspect(|&(work, _)| charge(work, STYLE_COST, reason)).unwrap_or_default()
    };
    let (_, lacks_form_states) = trace::in_phase(Phase::Style, update, |(work, _)| Some(work.nodes));
    if lacks_form_states {
        recalculate(window, reason);
    } else if let Reason::Forced(_) = reason {
        focus::fixup::after_style();
    }
}

pub(super) fn layout(window: &Obj<GlobalScope>, reason: Reason) {
    style(window, reason);
    window.state::<Rendering>().laid_out.set(Some(super::revision()));
    let is_needed = with_mirror(window, |mirror| mirror.needs_layout()) == Some(true);
    if is_needed && matches!(reason, Reason::Forced(_)) {
        trace::page_measures(true)
    } else {
        trace::laid_out()
    }
    if is_needed {
        let update =
            || with_mirror(window, lay_out_with_fonts).inspect(|&work| charge(work, LAYOUT_COST, reason));
        trace::in_phase(Phase::Layout, update, |work| work.map(|work| work.nodes));
    }
}

/// A layout may find that it lacks a font.
pub fn lay_out_with_fonts(mirror: &mut Mirror) -> Work {
    let work = mirror.update_layout();
    mirror.supply_fonts(&fonts::Supplier);
    if mirror.needs_layout() {
        mirror.update_layout();
    }
    work
}

/// Makes the mirror if there is none, tells it what has changed, and returns whether it needs an update.
fn prepare(window: &GlobalScope, document: &Obj<Node>, reason: Reason) -> Option<bool> {
    let viewport = viewport(window, reason);
    // A new mirror starts from fresh states, whether or not a picture has needed them before.
    if with_mirror(window, |mirror| mirror.needs_form_states()) != Some(false) {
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
pub fn hand_out_changes() {
    let changes = with_tree_mut(dom::Tree::take_changes);
    if !changes.is_empty() {
        for window in agent().globals() {
            with_mirror(&window, |mirror| mirror.note_changes(&changes));
            crate::painting::note_changes(&window, &changes);
        }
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
