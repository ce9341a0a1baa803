//! The methods and constructors that make nodes.

use dom::{
    Attr, DomError, LocalName, NodeData, QualName,
    names::{self, NameContext},
    ns,
};
use engine::{Dictionary, JsString, Members, New, Obj, Opt, Result, Thrown, Value};

use super::{Node, OrThrow, ThisDocument, cloning, document_of, mutation, store, with_tree};
use crate::html::custom_elements::{self, association};
use crate::html::{
    GlobalScope,
    elements::reactions::{self, CeReactions},
};

/// Makes a node for the likes of `new Text()`.
pub(super) fn construct(new: &New<Node>, data: NodeData) -> Result<Obj<Node>> {
    as_instance(new, mutation::create(document_of(&GlobalScope::current())?.id, data)?)
}

pub(super) fn as_instance(new: &New<Node>, node: Obj<Node>) -> Result<Obj<Node>> {
    let prototype = new.target.get("prototype")?;
    if prototype.is_object() {
        node.as_value().set_prototype(&prototype)?;
    }
    Ok(node)
}

pub(super) fn lowercase(name: &str) -> LocalName {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        name.to_ascii_lowercase().into()
    } else {
        name.into()
    }
}

fn is_html(document: &Node) -> bool {
    with_tree(|tree| tree.is_in_html_document(document.id))
}

fn create_element(
    this: ThisDocument,
    name: JsString,
    Opt(options): Opt<Value>,
    _: CeReactions,
) -> Result<Obj<Node>> {
    let ((is, registry), name) = (reactions::creation_options(&this, options)?, name.text());
    if !names::is_valid_element_local_name(&name) {
        let reason = format!("The tag name provided ('{name}') is not a valid name.");
        return Err(Thrown::dom(
            "InvalidCharacterError",
            format!("Failed to execute 'createElement' on 'Document': {reason}"),
        ));
    }
    let name = with_tree(|tree| match tree.document(this.id) {
        Some(document) if document.is_html => names::html(lowercase(&name)),
        Some(document) if document.content_type == "application/xhtml+xml" => names::html(&*name),
        _ => QualName::new(None, ns!(), (*name).into()),
    });
    store::sweep()?;
    custom_elements::create_element(&this, name, is, registry)
}

/// <https://dom.spec.whatwg.org/#internal-createelementns-steps>
pub(super) fn create_element_ns(
    document: &Obj<Node>,
    namespace: &str,
    name: &str,
    options: Option<Value>,
) -> Result<Obj<Node>> {
    let (is, registry) = reactions::creation_options(document, options)?;
    let name = names::validate_and_extract(namespace, name, NameContext::Element).or_throw()?;
    store::sweep()?;
    custom_elements::create_element(document, name, is, registry)
}

fn create_attribute(document: &Node, name: QualName) -> Result<Obj<Node>> {
    mutation::create(document.id, NodeData::Attr(Attr { name, value: String::new() }))
}

fn import_node(
    this: ThisDocument,
    node: Obj<Node>,
    Opt(options): Opt<Value>,
    _: CeReactions,
) -> Result<Obj<Node>> {
    let (registry, deep) = match options {
        Some(options) if options.is_object() || options.is_null() => {
            let options = Dictionary::new(&options)?;
            let null = || Thrown::type_error("The provided value is not of type 'CustomElementRegistry'.");
            let registry =
                association::read_option(&options, &this)?.map(|registry| registry.ok_or_else(null));
            (registry.transpose()?, !options.get_or_default::<bool>("selfOnly")?)
        }
        options => (None, options.is_some_and(|deep| deep.is_truthy())),
    };
    if with_tree(|tree| matches!(tree.data(node.id), NodeData::Document(_) | NodeData::ShadowRoot(_))) {
        return Err(DomError::NotSupported("A document or a shadow root may not be imported.")).or_throw();
    }
    store::sweep()?;
    cloning::import(node.id, this.id, deep, registry.or_else(|| association::registry_of(this.id)))
}

fn adopt_node(this: ThisDocument, node: Obj<Node>, _: CeReactions) -> Result<Obj<Node>> {
    let owner = with_tree(|tree| match tree.data(node.id) {
        NodeData::Document(_) => Err(DomError::NotSupported("A document may not be adopted.")),
        NodeData::ShadowRoot(_) => Err(DomError::HierarchyRequest("A shadow root may not be adopted.")),
        _ => Ok(tree.owner_element(node.id)),
    });
    if let Some(element) = owner.or_throw()? {
        let index = with_tree(|tree| tree.attributes(element).iter().position(|a| a.node == Some(node.id)));
        super::attributes::remove_at(element, index)?;
    }
    // Template contents stay with their template's inert document.
    if with_tree(|tree| tree.host(node.id).is_none()) {
        mutation::adopt(node.id, this.id)?;
    }
    Ok(node)
}

pub(super) fn define(members: &mut Members) {
    const INVALID: DomError = DomError::InvalidCharacter("The string contains invalid characters.");
    members.method("createElement", create_element);
    members.method(
        "createElementNS",
        |this: ThisDocument, namespace: Option<String>, name: String, Opt(options), _: CeReactions| {
            create_element_ns(&this, &namespace.unwrap_or_default(), &name, options)
        },
    );
    members.method("createDocumentFragment", |this: ThisDocument| {
        mutation::create(this.id, NodeData::DocumentFragment)
    });
    members
        .method("createTextNode", |this: ThisDocument, data| mutation::create(this.id, NodeData::Text(data)));
    members.method("createComment", |this: ThisDocument, data| {
        mutation::create(this.id, NodeData::Comment(data))
    });
    members.method("createCDATASection", |this: ThisDocument, data: String| {
        if is_html(&this) {
            return Err(DomError::NotSupported("This operation is not supported for HTML documents."))
                .or_throw();
        }
        if data.contains("]]>") {
            Err(INVALID).or_throw()
        } else {
            mutation::create(this.id, NodeData::CdataSection(data))
        }
    });
    members.method("createProcessingInstruction", |this: ThisDocument, target: String, data: String| {
        if !names::is_xml_name(&target) || data.contains("?>") {
            return Err(INVALID).or_throw();
        }
        mutation::create(this.id, NodeData::ProcessingInstruction { target, data })
    });
    members.method("createAttribute", |this: ThisDocument, name: String| {
        if !names::is_valid_attribute_local_name(&name) {
            return Err(INVALID).or_throw();
        }
        create_attribute(&this, names::plain(if is_html(&this) { lowercase(&name) } else { name.into() }))
    });
    members.method("createAttributeNS", |this: ThisDocument, namespace: Option<String>, name: String| {
        let name = names::validate_and_extract(&namespace.unwrap_or_default(), &name, NameContext::Attribute);
        create_attribute(&this, name.or_throw()?)
    });
    members.method("importNode", import_node);
    members.method("adoptNode", adopt_node);
}
