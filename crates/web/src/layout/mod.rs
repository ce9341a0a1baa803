//! Keeps each window's [`Mirror`] in step with its document. A window has none until something asks.
//!
//! | to | call |
//! | --- | --- |
//! | read style, or whether something has a box | [`with_style`] |
//! | measure, scroll or hit test | [`with_layout`] |
//! | read what is there, without updating it | [`with_existing`] |
//! | know whether to ask at all | [`has_css`], [`revision`] |
//!
//! Each takes any node of the document, and gives `None` if no window shows that. The closures must run no script.

mod update;

use std::cell::{Cell, RefCell};

use dom::{local_name, style::Viewport};
use engine::Obj;
use render::Mirror;
pub use update::base_style as update_base_style;
pub use update::{Page, hand_out_changes, lay_out_with_fonts};

use crate::{
    agent::agent,
    dom::nodes::{Node, with_tree},
    html::{GlobalScope, navigation::Navigable},
};

/// Why style or layout is brought up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A script needed it at once, for the named API, such as `offsetWidth`.
    Forced(&'static str),
    /// The rendering is being updated.
    Frame,
    /// The user or the command line is looking. It costs the page no time.
    Outside,
}

#[derive(Default)]
struct Rendering {
    mirror: RefCell<Option<Mirror>>,
    /// Of the sheets that the mirror has.
    sheets_revision: Cell<u64>,
    /// The [`revision`] of the last layout.
    laid_out: Cell<Option<u64>>,
}

#[derive(Default)]
struct SheetsRevision(Cell<u64>);

/// Some sheet has come, gone or been edited.
pub fn style_sheets_changed() {
    agent().state::<SheetsRevision>().0.update(|revision| revision + 1);
}

/// Updates style, and reads it.
pub fn with_style<R>(node: &Node, reason: Reason, read: impl FnOnce(&mut Mirror) -> R) -> Option<R> {
    update::style(&node.window()?, reason);
    with_existing(node, read)
}

/// Updates style and layout, and reads them.
pub fn with_layout<R>(node: &Node, reason: Reason, read: impl FnOnce(&mut Mirror) -> R) -> Option<R> {
    let window = node.window()?;
    update::layout(&window, reason);
    crate::cssom_view::catch_up(&window);
    with_existing(node, read)
}

/// The mirror as it was last updated, if there is one. Ids in it may since have gone to other nodes.
pub fn with_existing<R>(node: &Node, read: impl FnOnce(&mut Mirror) -> R) -> Option<R> {
    with_mirror(&*node.window()?, read)
}

pub fn with_mirror<R>(window: &GlobalScope, read: impl FnOnce(&mut Mirror) -> R) -> Option<R> {
    window.states.existing::<Rendering>()?.mirror.try_borrow_mut().ok()?.as_mut().map(read)
}

/// Whether nothing has changed since the window was last laid out.
pub fn is_up_to_date(window: &GlobalScope) -> bool {
    window
        .states
        .existing::<Rendering>()
        .is_some_and(|rendering| rendering.laid_out.get() == Some(revision()))
}

/// The size of a window's viewport. In an `iframe`, that takes a layout of the parent.
pub fn viewport(window: &GlobalScope, reason: Reason) -> Viewport {
    let Some(frame) = Navigable::of(window).filter(|navigable| navigable.container.is_some()) else {
        return crate::cssom_view::viewport::for_media_queries();
    };
    let size = frame
        .element()
        .and_then(|iframe| with_layout(&iframe, reason, |mirror| mirror.boxes(iframe.id))?)
        .map(|boxes| boxes.content.size());
    let size = size.unwrap_or_default().round();
    Viewport {
        width: size.width as f32,
        height: size.height as f32,
        ..crate::cssom_view::viewport::for_media_queries()
    }
}

/// Grows with each change to a connected node or a style sheet, in any document of this thread. It costs nothing.
pub fn revision() -> u64 {
    with_tree(dom::Tree::revision) + agent().state::<SheetsRevision>().0.get()
}

/// False until some document of this thread has a style sheet. It costs nothing.
pub fn may_have_sheets() -> bool {
    revision() != with_tree(dom::Tree::revision)
}

/// Whether the document has any style sheet or `style` attribute. If not, the default styles are all there is.
pub fn has_css(node: &Node) -> bool {
    #[derive(Default)]
    struct Answer(Cell<Option<(u64, bool)>>);

    let Some(window) = node.window() else { return false };
    let (known, now) = (window.state::<Answer>(), revision());
    let answer =
        known.0.get().filter(|&(then, _)| then == now).map(|(_, answer)| answer).unwrap_or_else(|| {
            with_tree(|tree| {
                tree.shadow_including_inclusive_descendants(tree.node_document(node.id)).any(|node| {
                    tree.has_attribute(node, &local_name!("style")) || crate::cssom::brings_sheets(tree, node)
                })
            })
        });
    known.0.set(Some((now, answer)));
    answer
}

pub fn document_in(window: &GlobalScope) -> Option<Obj<Node>> {
    window.document.borrow().clone()
}
