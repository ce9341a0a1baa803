//! <https://dom.spec.whatwg.org/#interface-mutationobserver>

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use dom::LocalName;
use engine::{Dictionary, New, Obj, Result, This, Thrown, Value, interface, native};

use super::{delivery::Pending, record::Record};
use crate::{
    agent::agent,
    dom::{WeakList, nodes::Node},
    html::{GlobalScope, scripting::Callback},
};

pub(super) struct Observer {
    pub callback: Callback,
    pub global: Obj<GlobalScope>,
    /// Observers are notified in the order in which they were made.
    pub serial: u64,
    pub is_pending: Cell<bool>,
    pub records: RefCell<Vec<Record>>,
    observed: WeakList<Node>,
    transients: RefCell<Vec<Obj<Node>>>,
}

native!(Observer: MUTATION_OBSERVER, trace { callback, global, records, transients });

pub(super) struct Options {
    pub child_list: bool,
    pub attributes: bool,
    pub character_data: bool,
    pub subtree: bool,
    pub attribute_old_value: bool,
    pub character_data_old_value: bool,
    pub filter: Option<Vec<LocalName>>,
}

/// <https://dom.spec.whatwg.org/#registered-observer>
#[derive(Clone)]
pub(super) struct Registration {
    pub observer: Obj<Observer>,
    /// A transient registration shares them with its source.
    pub options: Rc<Options>,
    is_transient: bool,
}

#[derive(Default)]
pub(super) struct Registrations(pub RefCell<Vec<Registration>>);

engine::trace!(Registration { observer });
engine::trace!(Registrations { 0: list });

fn failure(reason: &str) -> Thrown {
    Thrown::type_error(format!("Failed to execute 'observe' on 'MutationObserver': {reason}"))
}

impl Options {
    fn read(init: &Dictionary) -> Result<Self> {
        let filter: Option<Vec<String>> = init.get("attributeFilter")?;
        let attribute_old_value: Option<bool> = init.get("attributeOldValue")?;
        let attributes = init.get("attributes")?.unwrap_or(attribute_old_value.is_some() || filter.is_some());
        let character_data: Option<bool> = init.get("characterData")?;
        let character_data_old_value: Option<bool> = init.get("characterDataOldValue")?;
        let options = Self {
            child_list: init.get_or_default("childList")?,
            subtree: init.get_or_default("subtree")?,
            attributes,
            character_data: character_data.unwrap_or(character_data_old_value.is_some()),
            attribute_old_value: attribute_old_value == Some(true),
            character_data_old_value: character_data_old_value == Some(true),
            filter: filter.map(|names| names.into_iter().map(LocalName::from).collect()),
        };
        let needs = |option, other| {
            failure(&format!(
                "The options object may only set '{option}' when '{other}' is true or not present."
            ))
        };
        match options {
            Self { attributes: false, attribute_old_value: true, .. } => {
                Err(needs("attributeOldValue", "attributes"))
            }
            Self { attributes: false, filter: Some(_), .. } => Err(needs("attributeFilter", "attributes")),
            Self { character_data: false, character_data_old_value: true, .. } => {
                Err(needs("characterDataOldValue", "characterData"))
            }
            Self { attributes: false, character_data: false, child_list: false, .. } => Err(failure(
                "The options object must set at least one of 'attributes', 'characterData', or 'childList' to true.",
            )),
            options => Ok(options),
        }
    }
}

impl Registration {
    pub fn add_transiently(self, node: Obj<Node>) {
        let mut list = node.state::<Registrations>().0.borrow_mut();
        if !list.iter().any(|other| Rc::ptr_eq(&other.options, &self.options)) {
            self.observer.transients.borrow_mut().push(node.clone());
            list.push(Self { is_transient: true, ..self });
        }
    }
}

impl Observer {
    fn unregister(&self, node: &Node, is_meant: impl Fn(&Registration) -> bool) {
        let mut list = node.state::<Registrations>().0.borrow_mut();
        list.retain(|entry| entry.observer.serial != self.serial || !is_meant(entry));
    }

    pub fn forget_transients(&self) {
        self.transients.take().iter().for_each(|node| self.unregister(node, |entry| entry.is_transient));
    }

    pub fn take_records(&self) -> Result<Vec<Obj<Record>>> {
        let _entered = self.global.realm.enter();
        self.records.take().into_iter().map(Obj::new).collect()
    }
}

fn observe(this: This<Observer>, target: Value, init: Dictionary) -> Result<()> {
    let target: Obj<Node> = target.to().map_err(|_| failure("parameter 1 is not of type 'Node'."))?;
    let options = Rc::new(Options::read(&init)?);
    let list = &target.state::<Registrations>().0;
    let is_ours = |entry: &&mut Registration| entry.observer == this.0 && !entry.is_transient;
    let old = list
        .borrow_mut()
        .iter_mut()
        .find(is_ours)
        .map(|entry| std::mem::replace(&mut entry.options, options.clone()));
    if let Some(old) = old {
        this.transients
            .borrow()
            .iter()
            .for_each(|node| this.unregister(node, |entry| Rc::ptr_eq(&entry.options, &old)));
        return Ok(());
    }
    list.borrow_mut().push(Registration { observer: this.0.clone(), options, is_transient: false });
    this.observed.push(&target);
    Ok(())
}

interface!(pub(super) MUTATION_OBSERVER: "MutationObserver", |members| {
    members.constructor(|new: New<Observer>, callback: Callback| {
        let pending = agent().state::<Pending>();
        pending.observers_made.update(|made| made + 1);
        new.create(Observer {
            callback,
            global: GlobalScope::current(),
            serial: pending.observers_made.get(),
            is_pending: Cell::new(false),
            records: RefCell::default(),
            observed: WeakList::default(),
            transients: RefCell::default(),
        })
    });
    members.method("observe", observe);
    members.method("takeRecords", |this: This<Observer>| this.take_records());
    members.method("disconnect", |this: This<Observer>| {
        this.observed.alive().iter().for_each(|node| this.unregister(node, |_| true));
        this.observed.clear();
        this.forget_transients();
        this.records.take();
    });
});
