//! What windows and workers have in common. <https://html.spec.whatwg.org/#windoworworkerglobalscope-mixin>

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use engine::{Interface, IntoJs, Members, Native, Obj, Realm, Result, This, Thrown, Value};
use event_loop::{GlobalId, Time};
use rustc_hash::FxHashMap;
use url::Url;

use super::{messaging, scripting, structured_data, timers, workers};
use crate::{
    agent::{States, agent},
    console,
    dom::{self, events::EventTarget},
    scheduling, timing,
};

/// The interfaces that both kinds of global expose, standard by standard.
const EXPOSED: &[&[&Interface]] = &[
    dom::EXPOSED_EVERYWHERE,
    crate::crypto::EXPOSED,
    crate::encoding::EXPOSED,
    crate::fetch::EXPOSED,
    crate::file_api::EXPOSED,
    crate::geometry::EXPOSED,
    crate::streams::EXPOSED,
    crate::url::EXPOSED,
    crate::web_locks::EXPOSED,
    crate::xhr::EXPOSED,
    messaging::EXPOSED,
    scheduling::EXPOSED,
    scripting::EXPOSED,
    timing::EXPOSED,
    workers::EXPOSED,
];

/// A global object with its settings. <https://html.spec.whatwg.org/#environment-settings-object>
pub struct GlobalScope {
    pub target: EventTarget,
    pub realm: Realm,
    pub id: GlobalId,
    pub url: RefCell<Url>,
    pub origin: url::Origin,
    pub time_origin: Time,
    /// Its frame was removed or has navigated. It runs no more tasks.
    pub is_discarded: Cell<bool>,
    pub states: States,
    pub events: dom::events::GlobalEvents,
    /// A window's. Read it with `nodes::document_of`.
    pub document: RefCell<Option<Obj<dom::nodes::Node>>>,
    same_objects: RefCell<FxHashMap<&'static str, Value>>,
}

engine::trace!(GlobalScope { target, realm, events, document, same_objects });

impl Native for GlobalScope {
    engine::parts!(target);
}

impl GlobalScope {
    /// For the current realm.
    pub fn new(url: Url, origin: url::Origin) -> Self {
        let agent = agent();
        Self {
            target: EventTarget::default(),
            realm: Realm::current(),
            id: GlobalId(agent.tab.new_id() as u32),
            url: RefCell::new(url),
            origin,
            time_origin: agent.now(),
            is_discarded: Cell::new(false),
            states: States::default(),
            events: Default::default(),
            document: RefCell::default(),
            same_objects: RefCell::default(),
        }
    }

    /// Makes `data`, which inherits from `GlobalScope`, the current realm's global.
    pub fn install<T: Native>(
        data: T,
        interface: &'static Interface,
        exposed: &[&[&'static Interface]],
    ) -> Result<Obj<T>> {
        let global = Realm::current().become_global(data, interface)?;
        intl::install()?;
        agent().add_global(global.upcast());
        EXPOSED.iter().chain(exposed).copied().flatten().try_for_each(|interface| interface.expose())?;
        Ok(global)
    }

    /// <https://html.spec.whatwg.org/#current-global-object>
    #[inline]
    pub fn current() -> Obj<Self> {
        Realm::current_global().downcast().expect("a realm gets its global before it runs script")
    }

    /// This global's `T`, made on first use and dropped when the global is discarded.
    #[inline]
    pub fn state<T: Default + 'static>(&self) -> Rc<T> {
        self.states.get()
    }

    /// An object that is made in this realm on first use. <https://webidl.spec.whatwg.org/#SameObject>
    #[inline]
    pub fn same_object<R: IntoJs>(&self, name: &'static str, make: impl FnOnce() -> R) -> Result<Value> {
        if let Some(object) = self.same_objects.borrow().get(name) {
            return Ok(object.clone());
        }
        let _entered = self.realm.enter();
        let object = make().into_js()?;
        self.same_objects.borrow_mut().insert(name, object.clone());
        Ok(object)
    }

    /// <https://html.spec.whatwg.org/#api-base-url>
    pub fn base_url(&self) -> Url {
        self.document
            .borrow()
            .as_ref()
            .map_or_else(|| self.url.borrow().clone(), |document| document.base_url())
    }

    pub fn parse_url(&self, text: &str) -> Option<Url> {
        self.base_url().join(text).ok()
    }
}

pub(super) fn define_mixin(members: &mut Members) {
    members.getter("origin", |this: This<GlobalScope>| this.origin.ascii_serialization());
    // Pages are served from localhost, with no isolation headers.
    members.getter("isSecureContext", || true);
    members.getter("crossOriginIsolated", || false);
    members.method("queueMicrotask", scripting::queue_microtask);
    members.method("reportError", |this: This<GlobalScope>, error: Value| {
        scripting::report_exception(&this, &Thrown(error))
    });
    console::define(members);
    crate::crypto::define(members);
    crate::fetch::define(members);
    scheduling::define(members);
    structured_data::define(members);
    timers::define(members);
    timing::define(members);
}
