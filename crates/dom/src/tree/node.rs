//! What each kind of node holds.

use crate::{ElementState, LocalName, NodeId, QualName, QuirksMode, local_name, ns};

/// A node's kind and its own data.
#[derive(Debug)]
pub enum NodeData {
    Document(Document),
    Doctype(Box<Doctype>),
    /// Template contents too, which have a [`host`](crate::Tree::host).
    DocumentFragment,
    ShadowRoot(ShadowRoot),
    Element(Element),
    Attr(Attr),
    Text(String),
    CdataSection(String),
    Comment(String),
    ProcessingInstruction {
        target: String,
        data: String,
    },
}

impl NodeData {
    /// <https://dom.spec.whatwg.org/#dom-node-nodetype>
    pub fn node_type(&self) -> u16 {
        match self {
            Self::Element(_) => 1,
            Self::Attr(_) => 2,
            Self::Text(_) => 3,
            Self::CdataSection(_) => 4,
            Self::ProcessingInstruction { .. } => 7,
            Self::Comment(_) => 8,
            Self::Document(_) => 9,
            Self::Doctype(_) => 10,
            Self::DocumentFragment | Self::ShadowRoot(_) => 11,
        }
    }

    /// Whether this implements `Text`, as a CDATA section does.
    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_) | Self::CdataSection(_))
    }

    /// Whether this implements `DocumentFragment`, as a shadow root does.
    pub fn is_fragment(&self) -> bool {
        matches!(self, Self::DocumentFragment | Self::ShadowRoot(_))
    }

    pub fn is_doctype(&self) -> bool {
        matches!(self, Self::Doctype(_))
    }
}

#[derive(Debug)]
pub struct Document {
    pub content_type: String,
    pub is_html: bool,
    pub mode: QuirksMode,
    /// Whether scripts run here, which decides how `noscript` is parsed and serialised. Off at first.
    pub scripting: bool,
    pub(super) inert: Option<NodeId>,
}

impl Document {
    pub(super) fn new(content_type: &str) -> Self {
        let is_html = content_type == "text/html";
        Self {
            content_type: content_type.into(),
            is_html,
            mode: QuirksMode::NoQuirks,
            scripting: false,
            inert: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doctype {
    pub name: String,
    pub public_id: String,
    pub system_id: String,
}

/// The options that a shadow root is attached with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShadowRootInit {
    pub closed: bool,
    pub manual_slot_assignment: bool,
    pub delegates_focus: bool,
    pub clonable: bool,
    pub serializable: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct ShadowRoot {
    pub init: ShadowRootInit,
    /// Made by the parser, and not yet claimed by `attachShadow`.
    pub declarative: bool,
}

/// An `Attr` node. While it has an element, the tree keeps the two values equal.
#[derive(Clone, Debug)]
pub struct Attr {
    pub name: QualName,
    pub value: String,
}

/// An entry in an element's attribute list.
#[derive(Debug)]
pub struct Attribute {
    pub name: QualName,
    pub value: String,
    /// Its `Attr` node, once someone has asked for it.
    pub node: Option<NodeId>,
}

#[derive(Debug)]
pub struct Element {
    pub name: QualName,
    pub state: ElementState,
    /// <https://dom.spec.whatwg.org/#concept-element-is-value>
    pub is: Option<LocalName>,
    /// What `:state()` matches.
    pub custom_states: Box<[String]>,
    pub(super) attributes: Vec<Attribute>,
    /// The shadow root or the template contents: no element has both.
    pub(super) hosted: Option<NodeId>,
}

impl Element {
    pub(super) fn new(name: QualName) -> Self {
        let state = ElementState::empty();
        Self { name, state, is: None, custom_states: Box::default(), attributes: Vec::new(), hosted: None }
    }

    /// The value of an attribute in no namespace.
    #[inline]
    pub fn attribute(&self, local: &LocalName) -> Option<&str> {
        let found = self.attributes.iter().find(|a| a.name.local == *local && a.name.ns == ns!());
        found.map(|attribute| attribute.value.as_str())
    }

    /// <https://dom.spec.whatwg.org/#concept-id>
    pub fn id(&self) -> Option<&str> {
        self.attribute(&local_name!("id")).filter(|id| !id.is_empty())
    }

    /// The tokens of `class`, with any duplicates.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.attribute(&local_name!("class")).unwrap_or_default().split_ascii_whitespace()
    }
}
