//! A document's flat tree in Blitz. It holds elements, text and shadow roots, and each keeps its node until it is removed.

mod controls;
mod element;
mod hints;
mod invalidation;
mod nodes;

use std::{
    cell::{Ref, RefCell, RefMut},
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use blitz_dom::{BaseDocument, DocumentConfig, NodeId as BlitzId, StyleThreading};
use blitz_traits::shell::{ColorScheme, Viewport as BlitzViewport};
use dom::{Change, NodeId, Tree, style::Viewport};
use rustc_hash::FxHashMap;
use style::{properties::ComputedValues, servo_arc::Arc};
use url::Url;

use crate::{
    StyleSheet,
    boxes::sticky::Stuck,
    css::{self, sheets::Sheets},
};

/// Elements that are nested deeper than this in the flat tree are not rendered, since layout recurses.
pub const MAX_DEPTH: usize = 600;

/// What the tree doesn't hold.
pub trait Host {
    /// The sheets that apply in a document or shadow root, in order, with each import before its importer.
    fn style_sheets(&self, root: NodeId) -> Vec<StyleSheet>;

    /// The value that a text field shows.
    fn shown_text(&self, control: NodeId) -> String;

    /// What an `img` shows.
    fn image(&self, element: NodeId) -> Option<crate::Image>;

    /// Whether an `img` has nothing to show, and nothing on its way.
    fn is_broken(&self, image: NodeId) -> bool;

    /// Something has been left out.
    fn warn_of_limit(&self, message: String);
}

/// How much an update had to do. It depends on the page alone, never on a cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Those that were new or changed.
    pub nodes: usize,
    /// Of style sheets that began to apply.
    pub css_bytes: usize,
}

pub struct Mirror {
    /// Shared, so that it can be the sub-document of an `iframe` in another mirror.
    pub(crate) blitz: Rc<RefCell<BaseDocument>>,
    pub(crate) document: NodeId,
    blitz_ids: FxHashMap<NodeId, BlitzId>,
    dom_ids: FxHashMap<BlitzId, NodeId>,
    pending: BTreeMap<NodeId, Change>,
    pub(crate) shadow_roots: BTreeSet<NodeId>,
    pub(crate) sheets: Sheets,
    /// Of elements under `display: none`, which Stylo skips, once they have been asked for.
    pub(crate) undisplayed_styles: RefCell<FxHashMap<NodeId, Option<Arc<ComputedValues>>>>,
    pub(crate) fonts: crate::fonts::Fonts,
    pub(crate) supplies: crate::paint::Supplies,
    pub(crate) stuck: Vec<Stuck>,
    pub(crate) base_url: Url,
    viewport: Viewport,
    top_layer_entries: i32,
    /// Set both after changing a node in Blitz.
    pub(crate) needs_style: bool,
    pub(crate) needs_layout: bool,
    changed_since_layout: usize,
    pub(crate) animated: crate::animation::Animated,
}

impl Mirror {
    /// It is empty until the first update.
    pub fn new(document: NodeId, base_url: Url, viewport: Viewport) -> Self {
        css::enable_features();
        let blitz = BaseDocument::new(DocumentConfig {
            viewport: Some(blitz_viewport(viewport)),
            ua_stylesheets: vec![css::sheets::default_sheet()],
            font_ctx: Some(crate::fonts::context()),
            style_threading: StyleThreading::Sequential,
            ..DocumentConfig::default()
        });
        let root = blitz.root_node().id;
        Self {
            blitz: Rc::new(RefCell::new(blitz)),
            document,
            blitz_ids: [(document, root)].into_iter().collect(),
            dom_ids: [(root, document)].into_iter().collect(),
            pending: [(document, Change::CHILDREN)].into(),
            shadow_roots: BTreeSet::new(),
            sheets: Sheets::default(),
            undisplayed_styles: RefCell::default(),
            fonts: Default::default(),
            supplies: Default::default(),
            stuck: Vec::new(),
            base_url,
            viewport,
            top_layer_entries: 0,
            needs_style: true,
            needs_layout: true,
            changed_since_layout: 0,
            animated: Default::default(),
        }
    }

    pub fn document(&self) -> NodeId {
        self.document
    }

    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    pub fn set_viewport(&mut self, viewport: Viewport) {
        if std::mem::replace(&mut self.viewport, viewport) != viewport {
            self.blitz_mut().set_viewport(blitz_viewport(viewport));
            self.note_style_sheets_changed();
            self.needs_layout = true;
        }
    }

    /// What URLs in `style` attributes are relative to.
    pub fn set_base_url(&mut self, url: Url) {
        self.base_url = url;
    }

    /// Takes what [`Tree::take_changes`] gave, and keeps what is about this document.
    pub fn note_changes(&mut self, changes: &[(NodeId, Change)]) {
        for &(node, change) in changes.iter().filter(|(node, _)| self.blitz_ids.contains_key(node)) {
            *self.pending.entry(node).or_default() |= change;
        }
    }

    /// The next update asks the host for all sheets again.
    pub fn note_style_sheets_changed(&mut self) {
        self.sheets.are_stale = true;
    }

    pub fn needs_style(&self) -> bool {
        self.needs_style || self.sheets.are_stale || !self.pending.is_empty()
    }

    /// Known only once style is up to date.
    pub fn needs_layout(&self) -> bool {
        self.needs_layout
    }

    /// Copies what has changed, and recalculates style.
    pub fn update_style(&mut self, tree: &Tree, host: &dyn Host) -> Work {
        let nodes = self.copy_changes(tree, host);
        self.blitz_mut().flush_pending_device_changes();
        self.blitz_mut().stylist.set_quirks_mode(css::quirks_mode(tree, self.document));
        let css_bytes = self.update_sheets(tree, host);
        self.changed_since_layout += nodes;
        self.recalculate_base_styles();
        Work { nodes, css_bytes }
    }

    pub(crate) fn recalculate_style(&mut self) {
        self.undisplayed_styles.take();
        let mut blitz = self.blitz.borrow_mut();
        if let Some(root) = blitz.try_root_element().map(|root| root.id) {
            blitz.resolve_stylist(0.0);
            self.needs_layout |= blitz.nodes[root].has_damaged_descendants();
        }
        self.needs_style = false;
    }

    /// Lays out if some style depends on a container's size, and returns whether style is then out of date.
    pub fn follow_containers(&mut self) -> bool {
        if !self.blitz().has_queried_containers() {
            return false;
        }
        if self.needs_layout {
            self.lay_out();
        }
        let has_resized = self.blitz_mut().restyle_resized_containers();
        self.needs_style |= has_resized;
        has_resized
    }

    fn lay_out(&mut self) {
        self.release_sticky_boxes();
        self.stuck.clear();
        self.blitz_mut().resolve(0.0);
    }

    /// Style must be up to date.
    pub fn update_layout(&mut self) -> Work {
        self.lay_out();
        self.settle_scrolling();
        self.needs_layout = false;
        Work { nodes: std::mem::take(&mut self.changed_since_layout), css_bytes: 0 }
    }

    /// How many nodes it holds.
    pub fn size(&self) -> usize {
        self.blitz_ids.len()
    }

    pub(crate) fn blitz(&self) -> Ref<'_, BaseDocument> {
        self.blitz.borrow()
    }

    pub(crate) fn blitz_mut(&self) -> RefMut<'_, BaseDocument> {
        self.blitz.borrow_mut()
    }

    /// `None` for a node that is not in the flat tree.
    pub(crate) fn blitz_id(&self, node: NodeId) -> Option<BlitzId> {
        self.blitz_ids.get(&node).copied()
    }

    /// `None` for an anonymous box or a pseudo-element.
    pub(crate) fn dom_id(&self, node: BlitzId) -> Option<NodeId> {
        self.dom_ids.get(&node).copied()
    }

    /// Reads an element's node in Blitz.
    pub(crate) fn with_element<R>(
        &self,
        element: NodeId,
        read: impl FnOnce(&blitz_dom::Node) -> Option<R>,
    ) -> Option<R> {
        read(self.blitz().get_node(self.blitz_id(element)?).filter(|node| node.is_element())?)
    }
}

fn blitz_viewport(Viewport { width, height, .. }: Viewport) -> BlitzViewport {
    BlitzViewport::new(width as u32, height as u32, 1.0, ColorScheme::Light)
}
