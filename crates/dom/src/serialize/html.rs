//! [Serialising HTML fragments](https://html.spec.whatwg.org/#serialising-html-fragments).

use std::borrow::Cow;

use super::{escape, serializes_as_void};
use crate::{Element, NodeData, NodeId, QualName, ShadowRootInit, Tree, names, ns};

/// The shadow roots that `getHTML` includes.
#[derive(Clone, Copy, Default)]
pub struct ShadowRoots<'a> {
    pub serializable: bool,
    pub listed: &'a [NodeId],
}

enum Step<'a> {
    /// A node, and then its following siblings.
    From(NodeId),
    EndTag(Cow<'a, str>),
}

struct Serializer<'a> {
    tree: &'a Tree,
    shadow_roots: ShadowRoots<'a>,
    output: String,
    steps: Vec<Step<'a>>,
}

impl Tree {
    /// The HTML of a node's children.
    pub fn inner_html(&self, node: NodeId) -> String {
        self.get_html(node, ShadowRoots::default())
    }

    /// <https://html.spec.whatwg.org/#dom-element-gethtml>
    pub fn get_html(&self, node: NodeId, shadow_roots: ShadowRoots) -> String {
        let mut serializer = Serializer::new(self, shadow_roots);
        if !serializes_as_void(self.html_tag(node)) {
            serializer.queue_contents(node);
        }
        serializer.finish()
    }

    /// The HTML of a node and its children.
    pub fn outer_html(&self, node: NodeId) -> String {
        let mut serializer = Serializer::new(self, ShadowRoots::default());
        serializer.node(node);
        serializer.finish()
    }
}

impl<'a> Serializer<'a> {
    fn new(tree: &'a Tree, shadow_roots: ShadowRoots<'a>) -> Self {
        Self { tree, shadow_roots, output: String::new(), steps: Vec::new() }
    }

    fn finish(mut self) -> String {
        while let Some(step) = self.steps.pop() {
            match step {
                Step::From(node) => {
                    self.steps.extend(self.tree.next_sibling(node).map(Step::From));
                    self.node(node);
                }
                Step::EndTag(name) => self.output.extend(["</", &name, ">"]),
            }
        }
        self.output
    }

    fn queue_contents(&mut self, node: NodeId) {
        let (tree, wanted) = (self.tree, self.shadow_roots);
        self.steps.extend(tree.first_child(tree.template_contents(node).unwrap_or(node)).map(Step::From));
        let shadow = tree.shadow_root(node).filter(|root| {
            wanted.listed.contains(root)
                || (wanted.serializable
                    && tree.shadow_root_data(*root).is_some_and(|data| data.init.serializable))
        });
        self.steps.extend(shadow.map(Step::From));
    }

    fn node(&mut self, node: NodeId) {
        match self.tree.data(node) {
            NodeData::Element(element) => {
                self.start_tag(node, element);
                if serializes_as_void(self.tree.html_tag(node)) {
                    return;
                }
            }
            NodeData::ShadowRoot(shadow) => self.shadow_template(shadow.init),
            NodeData::Text(text) | NodeData::CdataSection(text) if self.is_raw_text(node) => {
                self.output.push_str(text)
            }
            NodeData::Text(text) | NodeData::CdataSection(text) => {
                escape(&mut self.output, text, &['&', '<', '>', '\u{A0}']);
            }
            NodeData::Comment(data) => self.output.extend(["<!--", data, "-->"]),
            NodeData::ProcessingInstruction { target, data } => {
                self.output.extend(["<?", target, " ", data, "?>"])
            }
            NodeData::Doctype(doctype) => self.output.extend(["<!DOCTYPE ", &doctype.name, ">"]),
            NodeData::Document(_) | NodeData::DocumentFragment | NodeData::Attr(_) => {}
        }
        self.queue_contents(node);
    }

    fn start_tag(&mut self, node: NodeId, element: &'a Element) {
        let name = match element.name.ns {
            ns!(html) | ns!(svg) | ns!(mathml) => Cow::Borrowed(&*element.name.local),
            _ => names::qualified(&element.name),
        };
        self.output.extend(["<", &name]);
        if let Some(is) = element.is.as_ref().filter(|_| element.attribute(&"is".into()).is_none()) {
            self.attribute("is", is);
        }
        for attribute in self.tree.attributes(node) {
            self.attribute(&attribute_name(&attribute.name), &attribute.value);
        }
        self.output.push('>');
        if !serializes_as_void(self.tree.html_tag(node)) {
            self.steps.push(Step::EndTag(name));
        }
    }

    fn shadow_template(&mut self, init: ShadowRootInit) {
        self.output.push_str("<template");
        self.attribute("shadowrootmode", if init.closed { "closed" } else { "open" });
        for (on, name) in [
            (init.delegates_focus, "shadowrootdelegatesfocus"),
            (init.serializable, "shadowrootserializable"),
            (init.clonable, "shadowrootclonable"),
        ] {
            if on {
                self.attribute(name, "");
            }
        }
        self.output.push('>');
        self.steps.push(Step::EndTag("template".into()));
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.output.extend([" ", name, "=\""]);
        escape(&mut self.output, value, &['&', '"', '<', '>', '\u{A0}']);
        self.output.push('"');
    }

    fn is_raw_text(&self, text: NodeId) -> bool {
        match self.tree.parent(text).map(|parent| self.tree.html_tag(parent)) {
            Some("style" | "script" | "xmp" | "iframe" | "noembed" | "noframes" | "plaintext") => true,
            Some("noscript") => {
                self.tree.document(self.tree.node_document(text)).is_some_and(|d| d.scripting)
            }
            _ => false,
        }
    }
}

/// <https://html.spec.whatwg.org/#attribute's-serialised-name>
fn attribute_name(name: &QualName) -> Cow<'_, str> {
    let prefix = match name.ns {
        ns!(xml) => "xml:",
        ns!(xlink) => "xlink:",
        ns!(xmlns) if &*name.local == "xmlns" => "",
        ns!(xmlns) => "xmlns:",
        _ => return names::qualified(name),
    };
    [prefix, &name.local].concat().into()
}
