//! <https://html.spec.whatwg.org/#customelementregistry>

use std::{
    cell::{Cell, RefCell},
    ptr,
    time::Duration,
};

use dom::{ElementState, LocalName, NodeId, Tree, names};
use engine::{Deferred, Dictionary, IntoJs, New, Obj, Result, This, Thrown, Value, interface, native};
use rustc_hash::FxHashMap;

use super::{CeReactions, Definition, association, try_to_upgrade};
use crate::{
    agent::spend,
    dom::nodes::{Node, document_of, with_tree},
    html::{
        GlobalScope,
        elements::{interfaces::interface_of, plain::HTML_UNKNOWN_ELEMENT},
        scripting::Callback,
    },
};

const DEFINITION_COST: Duration = Duration::from_micros(5);
const VISIT_COST: Duration = Duration::from_nanos(5);

#[derive(Default)]
pub struct Registry {
    /// `None` for a scoped registry.
    window: Option<Obj<GlobalScope>>,
    /// Those in which a scoped registry has had nodes.
    documents: RefCell<Vec<Obj<Node>>>,
    by_name: RefCell<FxHashMap<LocalName, Obj<Definition>>>,
    by_class: RefCell<FxHashMap<u64, Obj<Definition>>>,
    awaited: RefCell<FxHashMap<LocalName, (Value, Deferred)>>,
    is_defining: Cell<bool>,
}

native!(Registry: CUSTOM_ELEMENT_REGISTRY, trace { window, documents, by_name, by_class, awaited });

fn valid_name(name: &str) -> Result<LocalName> {
    let invalid = || Thrown::dom("SyntaxError", format!("\"{name}\" is not a valid custom element name"));
    names::is_valid_custom_element_name(name).then(|| name.into()).ok_or_else(invalid)
}

fn unsupported<T>(message: impl AsRef<str>) -> Result<T> {
    Err(Thrown::dom("NotSupportedError", message))
}

impl Registry {
    /// A window's global registry.
    pub fn of(window: &Obj<GlobalScope>) -> Result<Obj<Self>> {
        let make = || Obj::new(Self { window: Some(window.clone()), ..Self::default() });
        window.same_object("customElements", make)?.to()
    }

    pub fn is_scoped(&self) -> bool {
        self.window.is_none()
    }

    /// Has later definitions upgrade this registry's elements in that document.
    pub fn serve(&self, document: &Obj<Node>) {
        if self.is_scoped() && !self.documents.borrow().contains(document) {
            self.documents.borrow_mut().push(document.clone());
        }
    }

    pub(super) fn definition(&self, name: &LocalName) -> Option<Obj<Definition>> {
        self.by_name.borrow().get(name).cloned()
    }

    pub(super) fn definition_of_class(&self, class: &Value) -> Option<Obj<Definition>> {
        self.by_class.borrow().get(&class.address()).cloned()
    }

    fn local_name_for(&self, name: &LocalName, extends: Option<String>) -> Result<LocalName> {
        let Some(extends) = extends else { return Ok(name.clone()) };
        if self.is_scoped() {
            return unsupported("A scoped registry cannot extend a built-in element");
        }
        if names::is_valid_custom_element_name(&extends) {
            return unsupported(format!("\"{extends}\" is a valid custom element name"));
        }
        if ptr::eq(interface_of(&names::html(&*extends)), &HTML_UNKNOWN_ELEMENT) {
            return unsupported(format!("\"{extends}\" is an HTMLUnknownElement"));
        }
        Ok(extends.into())
    }

    /// <https://html.spec.whatwg.org/#dom-customelementregistry-define>
    fn define(this: &Obj<Self>, name: &str, class: Callback, extends: Option<String>) -> Result<()> {
        spend(DEFINITION_COST);
        if !class.value.is_constructor() {
            return Err(Thrown::type_error("constructor argument is not a constructor"));
        }
        let name = valid_name(name)?;
        if this.definition(&name).is_some() {
            return unsupported(format!("the name \"{}\" has already been used with this registry", &*name));
        }
        if this.definition_of_class(&class.value).is_some() {
            return unsupported("this constructor has already been used with this registry");
        }
        let local_name = this.local_name_for(&name, extends)?;
        if this.is_defining.replace(true) {
            return unsupported("an element is already being defined");
        }
        let definition = Definition::read(name.clone(), local_name, class.clone());
        this.is_defining.set(false);
        let definition = definition?;
        this.by_name.borrow_mut().insert(name.clone(), definition.clone());
        this.by_class.borrow_mut().insert(class.value.address(), definition.clone());

        let own_document = this.window.as_ref().map(|window| document_of(window)).transpose()?;
        let documents = this.documents.borrow().clone();
        for document in own_document.iter().chain(&documents) {
            upgrade_in(this, document.id, |element| {
                element.name.local == definition.local_name
                    && (definition.is_autonomous() || element.is.as_ref() == Some(&name))
            })?;
        }
        let awaited = this.awaited.borrow_mut().remove(&name);
        awaited.into_iter().for_each(|(_, deferred)| deferred.settle(&class.value));
        Ok(())
    }

    fn when_defined(&self, name: &Value) -> Result<Value> {
        let name = valid_name(&name.to_text()?)?;
        if let Some(definition) = self.definition(&name) {
            return Value::settled_promise(&definition.constructor.value);
        }
        if let Some((promise, _)) = self.awaited.borrow().get(&name) {
            return Ok(promise.clone());
        }
        let (promise, deferred) = Deferred::promise()?;
        self.awaited.borrow_mut().insert(name, (promise.clone(), deferred));
        Ok(promise)
    }

    /// <https://html.spec.whatwg.org/#dom-customelementregistry-initialize>
    fn initialize(this: &Obj<Self>, root: &Obj<Node>) -> Result<()> {
        association::ensure_usable(this, root)?;
        if !this.is_scoped() && with_tree(|tree| tree.document(root.id).is_some()) {
            return unsupported("A document cannot be given a global registry.");
        }
        let has_registry = |tree: &Tree, node| {
            tree.is_element(node) || tree.document(node).is_some() || tree.shadow_root_data(node).is_some()
        };
        let nodes: Vec<_> = with_tree(|tree| {
            tree.inclusive_descendants(root.id).filter(|&node| has_registry(tree, node)).collect()
        });
        for node in nodes {
            spend(VISIT_COST);
            if association::registry_of(node).is_none_or(|registry| registry == *this) {
                association::associate(node, Some(this))?;
                try_to_upgrade(node)?;
            }
        }
        Ok(())
    }
}

/// Upgrades those of the registry's elements at or below `root` that pass the test.
fn upgrade_in(registry: &Obj<Registry>, root: NodeId, test: impl Fn(&dom::Element) -> bool) -> Result<()> {
    let is_candidate =
        |element: &dom::Element| !element.state.contains(ElementState::DEFINED) && test(element);
    let candidates: Vec<_> = with_tree(|tree| {
        let nodes = tree.shadow_including_inclusive_descendants(root).inspect(|_| spend(VISIT_COST));
        nodes.filter(|&node| tree.element(node).is_some_and(is_candidate)).collect()
    });
    let is_its = |&node: &NodeId| association::registry_of(node).as_ref() == Some(registry);
    candidates.into_iter().filter(is_its).try_for_each(try_to_upgrade)
}

interface!(pub CUSTOM_ELEMENT_REGISTRY: "CustomElementRegistry", |members| {
    members.constructor(|new: New<Registry>| new.create(Registry::default()));
    members.method("define", |this: This<Registry>, name: String, class: Callback, options: Dictionary| {
        let extends = options.get::<Option<String>>("extends")?.flatten();
        let _reactions = CeReactions::enter();
        Registry::define(&this, &name, class, extends)
    });
    members.method("get", |this: This<Registry>, name: String| {
        this.definition(&name.into()).map(|definition| definition.constructor.value.clone()).unwrap_or_default()
    });
    members.method("getName", |this: This<Registry>, class: engine::Function| {
        this.definition_of_class(&class).map(|definition| (*definition.name).into_js())
    });
    members.method("initialize", |this: This<Registry>, root: Obj<Node>, _: CeReactions| Registry::initialize(&this, &root));
    members.method("upgrade", |this: This<Registry>, root: Obj<Node>, _: CeReactions| upgrade_in(&this, root.id, |_| true));
    members.method("whenDefined", |this: This<Registry>, name: Value| Value::rejected_if_thrown(this.when_defined(&name)));
});
