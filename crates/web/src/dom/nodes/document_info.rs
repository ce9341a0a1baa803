//! What a document has beyond its nodes: a global, a URL and perhaps a window.

use std::cell::{Cell, RefCell};

use dom::local_name;
use engine::{Obj, Result};
use url::Url;

use super::{Node, with_tree, with_tree_mut, wrap};
use crate::html::GlobalScope;

pub struct DocumentInfo {
    /// Whose realm its nodes are wrapped in.
    pub global: Obj<GlobalScope>,
    /// It was made as `global`'s document, and shares its URL.
    belongs_to_window: Cell<bool>,
    /// Of a document that has no window; `None` is `about:blank`.
    pub own_url: RefCell<Option<Url>>,
    /// <https://html.spec.whatwg.org/#concept-document-about-base-url>
    pub about_base_url: RefCell<Option<Url>>,
    /// The name of its encoding.
    pub encoding: Cell<&'static str>,
    /// Spares most documents the search for a `base` element.
    pub has_had_base: Cell<bool>,
}

engine::trace!(DocumentInfo { global });

impl DocumentInfo {
    pub(super) fn new(global: Obj<GlobalScope>) -> Self {
        Self {
            global,
            belongs_to_window: Cell::new(false),
            own_url: RefCell::default(),
            about_base_url: RefCell::default(),
            encoding: Cell::new("UTF-8"),
            has_had_base: Cell::new(false),
        }
    }

    /// <https://dom.spec.whatwg.org/#concept-document-url>
    pub fn url(&self) -> Url {
        if self.belongs_to_window.get() {
            return self.global.url.borrow().clone();
        }
        self.own_url.borrow().clone().unwrap_or_else(|| Url::parse("about:blank").expect("it is a URL"))
    }

    /// <https://html.spec.whatwg.org/#fallback-base-url>
    pub fn fallback_base_url(&self) -> Url {
        self.about_base_url.borrow().clone().unwrap_or_else(|| self.url())
    }
}

impl Node {
    /// <https://dom.spec.whatwg.org/#concept-node-document>
    pub fn document(&self) -> Result<Obj<Node>> {
        wrap(with_tree(|tree| tree.node_document(self.id)))
    }

    /// Reads the node document's [`DocumentInfo`].
    pub fn info<R>(&self, read: impl FnOnce(&DocumentInfo) -> R) -> R {
        let document = with_tree(|tree| tree.node_document(self.id));
        let document = wrap(document).ok();
        match document.as_ref().and_then(|document| document.document_info.as_deref()) {
            Some(info) => read(info),
            None => read(&DocumentInfo::new(GlobalScope::current())),
        }
    }

    /// The global that the node's tasks belong to.
    pub fn global(&self) -> Obj<GlobalScope> {
        self.info(|info| info.global.clone())
    }

    /// The window that shows the node document, unless it has none or that has been discarded.
    pub fn window(&self) -> Option<Obj<GlobalScope>> {
        self.info(|info| {
            (info.belongs_to_window.get() && !info.global.is_discarded.get()).then(|| info.global.clone())
        })
    }

    /// The node document's. <https://html.spec.whatwg.org/#document-base-url>
    pub fn base_url(&self) -> Url {
        let (fallback, may_have_base) = self.info(|info| {
            (info.fallback_base_url(), info.has_had_base.get() || !info.belongs_to_window.get())
        });
        let from_base = with_tree(|tree| {
            let nodes = tree.descendants(tree.node_document(self.id)).take_while(|_| may_have_base);
            let mut bases = nodes.filter(|&node| tree.is_html(node, &local_name!("base")));
            fallback.join(bases.find_map(|base| tree.attribute(base, &local_name!("href")))?).ok()
        });
        from_base.filter(|url| !matches!(url.scheme(), "data" | "javascript")).unwrap_or(fallback)
    }
}

/// Gives a window a new, empty document, in which scripting is enabled.
pub fn create_window_document(window: &GlobalScope, content_type: &str) -> Result<Obj<Node>> {
    let _entered = window.realm.enter();
    let document = wrap(with_tree_mut(|tree| {
        let document = tree.create_document(content_type);
        tree.document_mut(document).into_iter().for_each(|data| data.scripting = true);
        document
    }))?;
    document.info(|info| info.belongs_to_window.set(true));
    if let Some(initial) = window.document.replace(Some(document.clone())) {
        initial.info(|info| info.belongs_to_window.set(false));
    }
    Ok(document)
}

/// A window's document. One that was given none gets an empty page.
pub fn document_of(window: &GlobalScope) -> Result<Obj<Node>> {
    if let Some(document) = window.document.borrow().clone() {
        return Ok(document);
    }
    crate::html::loading::target::create_empty_page(window)
}
