//! Carries out html5ever's tree operations through a [`ParserHost`].

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use html5ever::interface::{ElementFlags, NodeOrText, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, ExpandedName};

use super::depth::MAX_TREE_DEPTH;
use super::host::{NewElement, ParserHost, insert_leaf, insert_text, place};
use crate::{Doctype, NodeData, NodeId, QualName, QuirksMode, ShadowRoot, ShadowRootInit, names};

/// A node as the tree builder knows it. It is created only once it has a place, because html5ever
/// doesn't say earlier which document it is for.
pub(super) struct Item<T> {
    pub name: QualName,
    pub handle: OnceCell<T>,
    /// Its height on the stack of open elements when it was inserted.
    pub depth: Cell<usize>,
    /// The line on which its start tag ends.
    pub line: u64,
    attributes: Cell<Vec<Attribute>>,
    form: Cell<Option<T>>,
    /// Set if this is a comment or the like.
    leaf: Cell<Option<Box<NodeData>>>,
    /// Set if this is a template that stands for a shadow root.
    shadow_root: OnceCell<T>,
    is_integration_point: bool,
}

impl<T> Item<T> {
    fn new(name: QualName) -> Self {
        Self {
            name,
            handle: OnceCell::new(),
            depth: Cell::new(0),
            line: 0,
            attributes: Cell::default(),
            form: Cell::new(None),
            leaf: Cell::new(None),
            shadow_root: OnceCell::new(),
            is_integration_point: false,
        }
    }

    pub(super) fn existing(name: QualName, handle: T) -> Self {
        Self { handle: handle.into(), ..Self::new(name) }
    }

    pub(super) fn integration_point(self, is_integration_point: bool) -> Self {
        Self { is_integration_point, ..self }
    }
}

pub(super) type Ref<H> = Rc<Item<<H as ParserHost>::Handle>>;

pub(super) struct Sink<H: ParserHost> {
    pub host: H,
    /// The document, or the fragment that receives the nodes.
    root: Ref<H>,
    /// A fragment plays the algorithm's `html` element too, which saves moving the children afterwards.
    root_plays_html: Cell<bool>,
    allow_shadow_roots: bool,
    pub line: Cell<u64>,
    /// Lines that scripts wrote, which the source does not have.
    pub written_lines: Cell<u64>,
    /// The last element created; it is gone once the tree builder has let go of it.
    pub newest: RefCell<Weak<Item<H::Handle>>>,
    pub newest_depth: Cell<usize>,
}

impl<H: ParserHost> Sink<H> {
    pub(super) fn new(host: H, root: NodeId, allow_shadow_roots: bool) -> Self {
        let is_fragment = host.with_tree(|tree| tree.document(root).is_none());
        let root = Rc::new(Item::existing(names::html("html"), host.handle(root)));
        root.depth.set(is_fragment.into());
        let (line, written_lines, newest, newest_depth) = Default::default();
        Self {
            host,
            root,
            root_plays_html: is_fragment.into(),
            allow_shadow_roots,
            line,
            written_lines,
            newest,
            newest_depth,
        }
    }

    /// The item's node, created now if need be, for the document of `parent`.
    fn realize(&self, item: &Item<H::Handle>, parent: Option<NodeId>) -> NodeId {
        self.host.node(item.handle.get_or_init(|| {
            let parent = parent.unwrap_or_else(|| self.node(&self.root));
            let form = item.form.take();
            self.host.create_element(NewElement {
                document: self.host.with_tree(|tree| tree.node_document(parent)),
                name: item.name.clone(),
                attributes: item.attributes.take().into_iter().map(|a| (a.name, (*a.value).into())).collect(),
                form: form.as_ref().map(|form| self.host.node(form)),
                line: item.line.saturating_sub(self.written_lines.get()).max(1),
            })
        }))
    }

    fn node(&self, item: &Item<H::Handle>) -> NodeId {
        self.realize(item, None)
    }

    fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.host.with_tree(|tree| tree.parent(node))
    }

    fn leaf(&self, data: NodeData) -> Ref<H> {
        Rc::new(Item { leaf: Some(Box::new(data)).into(), ..Item::new(names::plain("")) })
    }

    fn insert(&self, parent: NodeId, depth: usize, child: NodeOrText<Ref<H>>, before: Option<NodeId>) {
        let item = match child {
            NodeOrText::AppendText(text) => return insert_text(&self.host, parent, &text, before),
            NodeOrText::AppendNode(item) if Rc::ptr_eq(&item, &self.root) => return,
            NodeOrText::AppendNode(item) => item,
        };
        let is_new = item.handle.get().is_none();
        let too_deep = is_new && before.is_none() && depth > MAX_TREE_DEPTH;
        let parent = self.parent(parent).filter(|_| too_deep).unwrap_or(parent);
        if let Some(data) = item.leaf.take() {
            return insert_leaf(&self.host, parent, *data, before);
        }
        if is_new {
            item.depth.set(depth);
            self.newest_depth.set(depth);
        }
        // A constructor may detach the parent, which the tree builder need not hold.
        let _parent = (too_deep || before.is_some()).then(|| self.host.handle(parent));
        place(&self.host, parent, self.realize(&item, Some(parent)), before);
    }
}

impl<H: ParserHost> TreeSink for Sink<H> {
    type Handle = Ref<H>;
    type Output = ();
    type ElemName<'a>
        = ExpandedName<'a>
    where
        Self: 'a;

    fn finish(self) {}

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn get_document(&self) -> Ref<H> {
        self.root.clone()
    }

    fn elem_name<'a>(&'a self, item: &'a Ref<H>) -> ExpandedName<'a> {
        item.name.expanded()
    }

    fn same_node(&self, a: &Ref<H>, b: &Ref<H>) -> bool {
        Rc::ptr_eq(a, b)
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, flags: ElementFlags) -> Ref<H> {
        if self.root_plays_html.take() {
            return self.root.clone();
        }
        let item = Rc::new(Item {
            attributes: attributes.into(),
            line: self.line.get(),
            depth: self.newest_depth.clone(),
            is_integration_point: flags.mathml_annotation_xml_integration_point,
            ..Item::new(name)
        });
        self.newest.replace(Rc::downgrade(&item));
        item
    }

    fn create_comment(&self, text: StrTendril) -> Ref<H> {
        self.leaf(NodeData::Comment(text.into()))
    }

    fn create_pi(&self, target: StrTendril, data: StrTendril) -> Ref<H> {
        self.leaf(NodeData::ProcessingInstruction { target: target.into(), data: data.into() })
    }

    fn append(&self, parent: &Ref<H>, child: NodeOrText<Ref<H>>) {
        self.insert(self.node(parent), parent.depth.get() + 1, child, None);
    }

    fn append_before_sibling(&self, sibling: &Ref<H>, child: NodeOrText<Ref<H>>) {
        let next = self.node(sibling);
        if let Some(parent) = self.parent(next) {
            self.insert(parent, sibling.depth.get() + 1, child, Some(next));
        }
    }

    fn append_based_on_parent_node(&self, table: &Ref<H>, below: &Ref<H>, child: NodeOrText<Ref<H>>) {
        match self.parent(self.node(table)) {
            Some(_) => self.append_before_sibling(table, child),
            None => self.append(below, child),
        }
    }

    fn append_doctype_to_document(&self, name: StrTendril, public_id: StrTendril, system_id: StrTendril) {
        let doctype = Doctype { name: name.into(), public_id: public_id.into(), system_id: system_id.into() };
        insert_leaf(&self.host, self.node(&self.root), NodeData::Doctype(doctype.into()), None);
    }

    fn pop(&self, item: &Ref<H>) {
        if let Some(handle) = item.handle.get().filter(|_| !Rc::ptr_eq(item, &self.root)) {
            self.host.finish_element(self.host.node(handle));
        }
    }

    fn get_template_contents(&self, template: &Ref<H>) -> Ref<H> {
        let contents = template.shadow_root.get().cloned().unwrap_or_else(|| {
            let node = self.node(template);
            self.host.handle(self.host.with_tree(|tree| tree.template_contents(node)).unwrap_or(node))
        });
        Rc::new(Item { depth: template.depth.clone(), ..Item::existing(names::plain(""), contents) })
    }

    fn set_quirks_mode(&self, mode: QuirksMode) {
        let root = self.node(&self.root);
        self.host.with_tree(|tree| tree.document_mut(root).map(|document| document.mode = mode));
    }

    fn add_attrs_if_missing(&self, item: &Ref<H>, attributes: Vec<Attribute>) {
        let node = self.node(item);
        for Attribute { name, value } in attributes {
            if self.host.with_tree(|tree| tree.is_element(node) && !tree.has_attribute(node, &name.local)) {
                self.host.add_attribute(node, name, value.into());
            }
        }
    }

    fn associate_with_form(&self, item: &Ref<H>, form: &Ref<H>, _: (&Ref<H>, Option<&Ref<H>>)) {
        item.form.set(form.handle.get().cloned());
    }

    fn remove_from_parent(&self, item: &Ref<H>) {
        let node = item.handle.get().map(|handle| self.host.node(handle));
        if let Some(node) = node.filter(|&node| self.parent(node).is_some()) {
            self.host.remove(node);
        }
    }

    fn reparent_children(&self, from: &Ref<H>, to: &Ref<H>) {
        let from = self.node(from);
        let to = self.realize(to, Some(from));
        let children: Vec<_> = self.host.with_tree(|tree| tree.children(from).collect());
        let handles: Vec<_> = children.into_iter().map(|child| self.host.handle(child)).collect();
        for child in &handles {
            place(&self.host, to, self.host.node(child), None);
        }
    }

    fn is_mathml_annotation_xml_integration_point(&self, item: &Ref<H>) -> bool {
        item.is_integration_point
    }

    fn allow_declarative_shadow_roots(&self, _: &Ref<H>) -> bool {
        self.allow_shadow_roots
    }

    fn attach_declarative_shadow(&self, host: &Ref<H>, template: &Ref<H>, attributes: &[Attribute]) -> bool {
        let value = |name: &str| attributes.iter().find(|a| &*a.name.local == name).map(|a| &*a.value);
        let init = ShadowRootInit {
            closed: value("shadowrootmode") == Some("closed"),
            manual_slot_assignment: false,
            delegates_focus: value("shadowrootdelegatesfocus").is_some(),
            clonable: value("shadowrootclonable").is_some(),
            serializable: value("shadowrootserializable").is_some(),
        };
        template.depth.set(host.depth.get() + 1);
        let root = self.host.attach_shadow_root(self.node(host), ShadowRoot { init, declarative: true });
        root.is_some_and(|root| template.shadow_root.set(self.host.handle(root)).is_ok())
    }
}
