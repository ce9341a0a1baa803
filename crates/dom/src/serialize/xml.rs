//! [XML serialisation](https://w3c.github.io/DOM-Parsing/#xml-serialization). As in Chromium, nothing
//! checks that the result is well-formed.

use super::{escape, serializes_as_void};
use crate::{Doctype, Element, NodeData, NodeId, Tree, names, ns};

enum Step<'a> {
    /// A node and then its following siblings, under this default namespace.
    From(NodeId, &'a str),
    /// The name to close, and how many prefixes were in scope before it opened.
    EndTag(String, usize),
}

struct Serializer<'a> {
    tree: &'a Tree,
    output: String,
    steps: Vec<Step<'a>>,
    /// The prefixes in scope with their namespaces, innermost last.
    prefixes: Vec<(String, &'a str)>,
    generated_prefixes: usize,
}

impl Tree {
    /// `XMLSerializer.serializeToString`, and `outerHTML` in an XML document.
    pub fn serialize_xml(&self, node: NodeId) -> String {
        let prefixes = vec![("xml".into(), "http://www.w3.org/XML/1998/namespace")];
        let mut serializer = Serializer {
            tree: self,
            output: String::new(),
            steps: Vec::new(),
            prefixes,
            generated_prefixes: 0,
        };
        serializer.node(node, "");
        while let Some(step) = serializer.steps.pop() {
            match step {
                Step::From(node, default) => {
                    serializer.steps.extend(self.next_sibling(node).map(|next| Step::From(next, default)));
                    serializer.node(node, default);
                }
                Step::EndTag(name, in_scope) => {
                    serializer.output.extend(["</", &name, ">"]);
                    serializer.prefixes.truncate(in_scope);
                }
            }
        }
        serializer.output
    }

    /// `innerHTML` in an XML document.
    pub fn inner_xml(&self, node: NodeId) -> String {
        self.children(self.template_contents(node).unwrap_or(node))
            .map(|child| self.serialize_xml(child))
            .collect()
    }
}

impl<'a> Serializer<'a> {
    fn node(&mut self, node: NodeId, default: &'a str) {
        match self.tree.data(node) {
            NodeData::Element(element) => self.element(node, element, default),
            NodeData::Text(text) => escape(&mut self.output, text, &['&', '<', '>']),
            NodeData::CdataSection(data) => self.output.extend(["<![CDATA[", data, "]]>"]),
            NodeData::Comment(data) => self.output.extend(["<!--", data, "-->"]),
            NodeData::ProcessingInstruction { target, data } => {
                self.output.extend(["<?", target, " ", data, "?>"])
            }
            NodeData::Doctype(doctype) => self.doctype(doctype),
            NodeData::Attr(_) => {}
            NodeData::Document(_) | NodeData::DocumentFragment | NodeData::ShadowRoot(_) => {
                self.steps.extend(self.tree.first_child(node).map(|child| Step::From(child, default)));
            }
        }
    }

    fn doctype(&mut self, Doctype { name, public_id, system_id }: &Doctype) {
        self.output.extend(["<!DOCTYPE ", name]);
        if !public_id.is_empty() {
            self.output.extend([" PUBLIC \"", public_id, "\""]);
        }
        if !system_id.is_empty() {
            self.output.extend([if public_id.is_empty() { " SYSTEM \"" } else { " \"" }, system_id, "\""]);
        }
        self.output.push('>');
    }

    fn element(&mut self, node: NodeId, element: &'a Element, inherited: &'a str) {
        let in_scope = self.prefixes.len();
        let mut own_default = None;
        for (prefix, namespace) in element.namespace_declarations() {
            match prefix {
                Some(prefix) => self.prefixes.push((prefix.into(), namespace)),
                None => own_default = Some(namespace),
            }
        }
        let (namespace, wanted) = (&*element.name.ns, element.name.prefix.as_deref());
        let mut prefix = None;
        if namespace != inherited && !(wanted.is_none() && own_default == Some(namespace)) {
            prefix = self.prefix_in_scope(namespace, wanted);
        }
        let needs_prefix = namespace != inherited && prefix.is_none() && wanted.is_some();
        if needs_prefix {
            prefix = Some(self.bind_prefix(namespace, wanted, in_scope));
        }
        let name =
            prefix.iter().flat_map(|prefix| [prefix, ":"]).chain([&*element.name.local]).collect::<String>();
        self.output.extend(["<", &name]);

        // An element without a prefix decides the default namespace, whatever its attributes say.
        let default = if prefix.is_some() { own_default.unwrap_or(inherited) } else { namespace };
        let keeps_own_default = own_default == Some(default) && (default != inherited || prefix.is_some());
        match prefix {
            Some(prefix) if needs_prefix => self.attribute(&format!("xmlns:{prefix}"), namespace),
            None if default != inherited && !keeps_own_default => self.attribute("xmlns", default),
            _ => {}
        }
        self.attributes(node, keeps_own_default, in_scope);

        let first_child = self.tree.first_child(self.tree.template_contents(node).unwrap_or(node));
        let is_html = element.name.ns == ns!(html);
        if first_child.is_none() && (!is_html || serializes_as_void(&element.name.local)) {
            self.output.push_str(if is_html { " />" } else { "/>" });
            return self.prefixes.truncate(in_scope);
        }
        self.output.push('>');
        self.steps.push(Step::EndTag(name, in_scope));
        self.steps.extend(first_child.map(|child| Step::From(child, default)));
    }

    fn attributes(&mut self, node: NodeId, keeps_own_default: bool, in_scope: usize) {
        for attribute in self.tree.attributes(node) {
            let (name, wanted) = (&attribute.name, attribute.name.prefix.as_deref());
            if wanted.is_none() && &*name.local == "xmlns" && !keeps_own_default {
                continue;
            }
            if matches!(name.ns, ns!() | ns!(xmlns)) {
                self.attribute(&names::qualified(name), &attribute.value);
                continue;
            }
            let prefix = self.prefix_in_scope(&name.ns, wanted).unwrap_or_else(|| {
                let prefix = self.bind_prefix(&name.ns, wanted, in_scope);
                self.attribute(&format!("xmlns:{prefix}"), &name.ns);
                prefix
            });
            self.attribute(&format!("{prefix}:{}", &*name.local), &attribute.value);
        }
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.output.extend([" ", name, "=\""]);
        escape(&mut self.output, value, &['&', '"', '<', '>', '\t', '\n', '\r']);
        self.output.push('"');
    }

    /// <https://w3c.github.io/DOM-Parsing/#dfn-retrieving-a-preferred-prefix-string>, skipping shadowed prefixes.
    fn prefix_in_scope(&self, namespace: &str, preferred: Option<&str>) -> Option<String> {
        let bindings = || self.prefixes.iter().rev();
        let means_it =
            |prefix: &&str| bindings().find(|(p, _)| p == prefix).is_some_and(|(_, n)| *n == namespace);
        let candidates = bindings().filter(|(_, n)| *n == namespace).map(|(prefix, _)| prefix.as_str());
        preferred
            .into_iter()
            .chain(candidates)
            .find(means_it)
            .filter(|_| !namespace.is_empty())
            .map(Into::into)
    }

    /// Binds the wanted prefix, or a generated one if the current element has bound that already.
    fn bind_prefix(&mut self, namespace: &'a str, wanted: Option<&str>, in_scope: usize) -> String {
        let is_free = |prefix: &str| self.prefixes[in_scope..].iter().all(|(bound, _)| bound != prefix);
        let mut prefix = String::from(wanted.unwrap_or_default());
        while prefix.is_empty() || !is_free(&prefix) {
            self.generated_prefixes += 1;
            prefix = format!("ns{}", self.generated_prefixes);
        }
        self.prefixes.push((prefix.clone(), namespace));
        prefix
    }
}
