//! <https://dom.spec.whatwg.org/#interface-domimplementation>

use dom::{Doctype, DomError, Namespace, NodeData, NodeId, Tree, names, ns};
use engine::{FromJs, Obj, Opt, Result, This, Value, interface, native};

use super::{
    Node, NullAsEmpty, OrThrow, factories, mutation, parameters::node_of_type, store, with_tree_mut, wrap,
};

pub(super) struct Implementation {
    pub document: Obj<Node>,
}

native!(Implementation: DOM_IMPLEMENTATION, trace { document });

struct DoctypeArgument(Obj<Node>);

impl FromJs for DoctypeArgument {
    fn from_js(value: &Value) -> Result<Self> {
        node_of_type(value, "DocumentType", |tree, id| tree.data(id).is_doctype()).map(Self)
    }
}

/// A document with no window, in the current realm.
pub fn create_document(content_type: &str) -> Result<Obj<Node>> {
    store::sweep()?;
    wrap(with_tree_mut(|tree| tree.create_document(content_type)))
}

/// Gives an empty document a doctype, `html`, `head` and `body`.
fn fill_with_empty_page(tree: &mut Tree, document: NodeId, title: Option<String>) {
    let doctype = Doctype { name: "html".into(), public_id: String::new(), system_id: String::new() };
    let doctype = tree.create(document, NodeData::Doctype(doctype.into()));
    let [html, head, body] =
        ["html", "head", "body"].map(|name| tree.create_element(document, names::html(name)));
    let mut links = vec![(document, doctype), (document, html), (html, head), (html, body)];
    if let Some(text) = title {
        let title = tree.create_element(document, names::html("title"));
        links.extend([(head, title), (title, tree.create(document, NodeData::Text(text)))]);
    }
    links.into_iter().for_each(|(parent, child)| tree.link(parent, child, None));
}

impl Implementation {
    fn create_document(&self, content_type: &str) -> Result<Obj<Node>> {
        let global = self.document.global();
        let _entered = global.realm.enter();
        create_document(content_type)
    }
}

fn create_xml_document(
    this: This<Implementation>,
    namespace: Option<String>,
    NullAsEmpty(name): NullAsEmpty,
    Opt(doctype): Opt<Option<DoctypeArgument>>,
) -> Result<Obj<Node>> {
    let (namespace, name) = (namespace.unwrap_or_default(), name.text());
    let document = this.create_document(match Namespace::from(&*namespace) {
        ns!(html) => "application/xhtml+xml",
        ns!(svg) => "image/svg+xml",
        _ => "application/xml",
    })?;
    let element =
        (!name.is_empty()).then(|| factories::create_element_ns(&document, &namespace, &name, None));
    for child in [doctype.flatten().map(|doctype| doctype.0), element.transpose()?].into_iter().flatten() {
        mutation::append(document.id, child.id)?;
    }
    Ok(document)
}

interface!(pub(super) DOM_IMPLEMENTATION: "DOMImplementation", |members| {
    members.method("createDocumentType", |this: This<Implementation>, name: String, public_id, system_id| {
        if !names::is_valid_doctype_name(&name) {
            return Err(DomError::InvalidCharacter("The name is not a valid doctype name.")).or_throw();
        }
        mutation::create(this.document.id, NodeData::Doctype(Doctype { name, public_id, system_id }.into()))
    });
    members.method("createDocument", create_xml_document);
    members.method("createHTMLDocument", |this: This<Implementation>, Opt(title)| {
        this.create_document("text/html").inspect(|document| with_tree_mut(|tree| fill_with_empty_page(tree, document.id, title)))
    });
    members.method("hasFeature", |_: This<Implementation>| true);
});
