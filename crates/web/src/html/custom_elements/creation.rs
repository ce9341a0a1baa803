//! Creating an element whose constructor runs at once. <https://dom.spec.whatwg.org/#concept-create-element>

use dom::{ElementState, LocalName, QualName, Tree, ns};
use engine::{Obj, Result, Thrown};

use super::{Custom, Definition, Registry, State, association, constructor::construct, upgrade::upgrade};
use crate::{
    dom::nodes::{Node, with_tree, with_tree_mut, wrap},
    html::elements::plain::HTML_UNKNOWN_ELEMENT,
};

/// <https://html.spec.whatwg.org/#look-up-a-custom-element-definition>
pub fn definition_for(
    registry: Option<&Obj<Registry>>,
    name: &QualName,
    is: Option<&LocalName>,
) -> Option<Obj<Definition>> {
    let registry = registry.filter(|_| name.ns == ns!(html))?;
    let mut named = [Some(&name.local), is].into_iter().filter_map(|name| registry.definition(name?));
    named.find(|definition| definition.local_name == name.local)
}

pub(super) fn create_plain(document: &Obj<Node>, name: QualName, is: Option<LocalName>) -> Result<Obj<Node>> {
    wrap(with_tree_mut(|tree| {
        let id = tree.create_element(document.id, name);
        if let Some(element) = tree.element_mut(id).filter(|_| is.is_some()) {
            element.is = is;
            element.state.set(ElementState::DEFINED, element.name.ns != ns!(html));
        }
        id
    }))
}

#[inline]
pub fn create_element(
    document: &Obj<Node>,
    name: QualName,
    is: Option<LocalName>,
    registry: association::Choice,
) -> Result<Obj<Node>> {
    if registry.is_none() && is.is_none() && !name.local.contains('-') && !association::is_in_use() {
        return create_plain(document, name, None);
    }
    let registry = registry.unwrap_or_else(|| association::registry_of(document.id));
    let create = |is| {
        let element = create_plain(document, name.clone(), is)?;
        association::associate(element.id, registry.as_ref()).map(|()| element)
    };
    match definition_for(registry.as_ref(), &name, is.as_ref()) {
        None => create(is),
        Some(definition) if !definition.is_autonomous() => {
            create(is).inspect(|element| upgrade(element, &definition))
        }
        Some(definition) => construct_autonomous(document, &name, &definition, &registry).or_else(|thrown| {
            definition.constructor.report(&thrown);
            let element = create(None)?;
            element.state::<Custom>().state.set(State::Failed);
            let global = document.global();
            let _entered = global.realm.enter();
            element.as_value().set_prototype(&HTML_UNKNOWN_ELEMENT.prototype()?).map(|()| element)
        }),
    }
}

fn construct_autonomous(
    document: &Obj<Node>,
    name: &QualName,
    definition: &Definition,
    registry: &Option<Obj<Registry>>,
) -> Result<Obj<Node>> {
    // An upgrade that is under way must not be taken for this element.
    let upgrading = definition.construction_stack.take();
    let result = construct(definition, registry.clone());
    definition.construction_stack.replace(upgrading);
    let element =
        result?.downcast::<Node>().filter(|node| with_tree(|tree| tree.html_name(node.id).is_some()));
    let realm = engine::Realm::of(&definition.constructor.value);
    let _entered = realm.enter();
    let element =
        element.ok_or_else(|| Thrown::type_error("The result must implement HTMLElement interface"))?;
    if let Some(fault) = with_tree(|tree| fault_of(tree, &element, document, name)) {
        return Err(Thrown::dom("NotSupportedError", format!("The result must {fault}")));
    }
    with_tree_mut(|tree| {
        tree.element_mut(element.id).map(|data| (data.name, data.is) = (name.clone(), None))
    });
    association::associate(element.id, registry.as_ref()).map(|()| element)
}

fn fault_of(tree: &Tree, element: &Node, document: &Node, name: &QualName) -> Option<&'static str> {
    let faults = [
        (!tree.attributes(element.id).is_empty(), "not have attributes"),
        (tree.first_child(element.id).is_some(), "not have children"),
        (tree.parent(element.id).is_some(), "not have a parent"),
        (tree.node_document(element.id) != document.id, "be in the same document"),
        (!tree.is_html(element.id, &name.local), "have the same localName"),
    ];
    faults.into_iter().find_map(|(is_at_fault, fault)| is_at_fault.then_some(fault))
}
