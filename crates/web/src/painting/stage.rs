//! A second mirror of each document, from which pictures are made.
//!
//! Updating the page's own mirror would start transitions, move scroll offsets and make its next layout cheaper.
//! This one changes nothing, and stays as the last frame left it while the page goes on.

use std::cell::RefCell;

use dom::{Change, NodeId, style::Viewport};
use protocol::Phase;
use render::{Image, Mirror, Picture, Vec2};

use crate::{
    animations::Moment,
    cssom_view::viewport::for_media_queries,
    dom::nodes::with_tree,
    fetch::loader,
    fonts,
    html::{GlobalScope, forms, loading::image, navigation::Navigable},
    layout,
    recorder::rendering::{in_phase, without_phases},
};

type Offsets = Vec<(NodeId, Vec2)>;

/// If it is the same, so is the picture.
#[derive(PartialEq)]
pub(super) struct Stamp {
    revision: u64,
    animations: Moment,
    viewport: Viewport,
    documents: Vec<(NodeId, Offsets)>,
}

struct Scenery {
    mirror: Mirror,
    offsets: Offsets,
    /// The page had laid itself out already, so the trace has that and needs no second.
    is_repeat: bool,
}

#[derive(Default)]
struct Stage(RefCell<Option<Scenery>>);

pub fn note_changes(window: &GlobalScope, changes: &[(NodeId, Change)]) {
    with_scenery(window, |scenery| scenery.mirror.note_changes(changes));
}

fn with_scenery<R>(window: &GlobalScope, act: impl FnOnce(&mut Scenery) -> R) -> Option<R> {
    window.states.existing::<Stage>()?.0.try_borrow_mut().ok()?.as_mut().map(act)
}

fn offsets_in(window: &GlobalScope) -> Offsets {
    layout::with_mirror(window, |mirror| mirror.scroll_offsets()).unwrap_or_default()
}

/// `None` while a script has not touched its empty page.
pub(super) fn stamp(animations: Moment) -> Option<Stamp> {
    let describe = |navigable: &std::rc::Rc<Navigable>| {
        let window = navigable.window();
        Some((layout::document_in(&window)?.id, offsets_in(&window)))
    };
    let documents: Vec<_> = Navigable::all().iter().filter_map(describe).collect();
    (!documents.is_empty()).then(|| Stamp {
        revision: layout::revision(),
        animations,
        viewport: for_media_queries(),
        documents,
    })
}

impl Scenery {
    fn phase<R>(
        &mut self,
        phase: Phase,
        act: impl FnOnce(&mut Mirror) -> R,
        count: impl FnOnce(&R) -> usize,
    ) {
        let traced = || _ = in_phase(phase, || act(&mut self.mirror), |result| Some(count(result)));
        if self.is_repeat { without_phases(traced) } else { traced() }
    }

    fn lay_out(&mut self) {
        if self.mirror.needs_layout() {
            self.phase(Phase::Layout, layout::lay_out_with_fonts, |work| work.nodes);
        }
        let earlier = self.mirror.scroll_offsets().into_iter().map(|(node, _)| (node, Vec2::ZERO));
        earlier
            .chain(self.offsets.iter().copied())
            .for_each(|(node, offset)| _ = self.mirror.set_scroll_offset(node, offset));
    }
}

/// An `iframe`'s takes a layout of its parent.
fn viewport_of(navigable: &Navigable) -> Option<Viewport> {
    let Some((iframe, _)) = &navigable.container else { return Some(for_media_queries()) };
    let boxes = with_scenery(&navigable.parent()?.window(), |parent| {
        parent.lay_out();
        parent.mirror.boxes(iframe.id)
    });
    let size = boxes??.content.size().round();
    Some(Viewport { width: size.width as f32, height: size.height as f32, ..for_media_queries() })
}

/// Takes over the page as it is now.
pub(super) fn copy_page(animations: Moment) {
    layout::hand_out_changes();
    for navigable in Navigable::all() {
        let window = navigable.window();
        let Some((document, viewport)) = layout::document_in(&window).zip(viewport_of(&navigable)) else {
            continue;
        };
        let stage = window.state::<Stage>();
        let kept =
            stage.0.take().map(|scenery| scenery.mirror).filter(|mirror| mirror.document() == document.id);
        let mirror = kept.unwrap_or_else(|| Mirror::new(document.id, document.base_url(), viewport));
        let mut scenery =
            Scenery { mirror, offsets: offsets_in(&window), is_repeat: layout::is_up_to_date(&window) };
        scenery.mirror.set_viewport(viewport);
        scenery.mirror.set_base_url(document.base_url());
        scenery.mirror.set_font_faces(fonts::faces_for_layout(&window));
        scenery.mirror.note_style_sheets_changed();
        let restyle =
            |mirror: &mut Mirror| with_tree(|tree| mirror.update_style(tree, &layout::Page(viewport)));
        scenery.phase(Phase::Style, restyle, |work| work.nodes);
        let needs_form_states = scenery.mirror.needs_form_states();
        stage.0.replace(Some(scenery));
        if needs_form_states && forms::refresh_all_states(document.id).is_ok() {
            layout::hand_out_changes();
            with_scenery(&window, |scenery| {
                scenery.mirror.needs_style().then(|| restyle(&mut scenery.mirror))
            });
        }
        with_scenery(&window, |scenery| animations.show_in(&mut scenery.mirror));
    }
}

/// The page as it was last copied. Frames come after their parents in the list, so they are painted first.
pub(super) fn paint() -> Option<Picture> {
    let (mut frames, mut top) = (Vec::<(NodeId, NodeId, Picture)>::new(), None);
    for navigable in Navigable::all().into_iter().rev() {
        let picture = with_scenery(&navigable.window(), |scenery| {
            scenery.lay_out();
            let mirror = &mut scenery.mirror;
            for (scroller, offset) in crate::cssom_view::put_off_scrolls(&navigable.window(), mirror) {
                mirror.set_scroll_offset(scroller, offset);
            }
            in_phase(Phase::Layers, || (), |()| Some(mirror.stacking_contexts()));
            let own = frames.extract_if(.., |(document, ..)| *document == mirror.document());
            let own = own.map(|(_, iframe, picture)| (iframe, picture)).collect();
            let fetch = |url: &_| -> Option<Image> { loader::take_for_rendering(url, image::read) };
            in_phase(Phase::Paint, || mirror.paint(own, fetch), |picture| Some(picture.commands()))
        });
        match (&navigable.container, picture) {
            (Some((iframe, _)), Some(picture)) => {
                frames.push((with_tree(|tree| tree.node_document(iframe.id)), iframe.id, picture))
            }
            (Some(_), None) => {}
            (None, picture) => top = picture,
        }
    }
    top
}
