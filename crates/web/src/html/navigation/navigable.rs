//! The tab and its frames: places that show one window after another. <https://html.spec.whatwg.org/#navigables>

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use engine::{Obj, Result};
use event_loop::TaskId;

use super::session_history::Entries;
use crate::{
    agent::{agent, cancel},
    dom::nodes::Node,
    html::{
        GlobalScope,
        loading::{Hold, Loading, resources},
    },
};

pub struct Navigable {
    /// The `iframe`, and the window that it is in.
    pub container: Option<(Obj<Node>, Obj<GlobalScope>)>,
    pub(super) window: RefCell<Obj<GlobalScope>>,
    pub name: RefCell<String>,
    pub(super) entries: Entries,
    /// <https://html.spec.whatwg.org/#is-initial-about:blank>
    pub(super) is_initial: Cell<bool>,
    /// The task that will go on with a navigation.
    pub(super) ongoing: Cell<Option<TaskId>>,
    pub(super) documents_loaded: Cell<u32>,
    parents_load_event: RefCell<Option<Hold>>,
}

/// What a window is or was shown in.
#[derive(Default)]
struct Owner(RefCell<Weak<Navigable>>);

/// Oldest first, as in Chromium's frame tree.
#[derive(Default)]
struct Children(RefCell<Vec<Rc<Navigable>>>);

#[derive(Default)]
struct Top {
    navigable: RefCell<Option<Rc<Navigable>>>,
    has_loaded: Cell<bool>,
}

impl Navigable {
    pub(super) fn create(
        window: &Obj<GlobalScope>,
        container: Option<(Obj<Node>, Obj<GlobalScope>)>,
    ) -> Rc<Self> {
        let navigable = Rc::new(Self {
            entries: Entries::new(window.url.borrow().clone(), container.is_none()),
            container,
            window: RefCell::new(window.clone()),
            name: RefCell::default(),
            is_initial: Cell::new(true),
            ongoing: Cell::new(None),
            documents_loaded: Cell::new(0),
            parents_load_event: RefCell::default(),
        });
        navigable.claim(window);
        match navigable.parent_window() {
            Some(parent) => parent.state::<Children>().0.borrow_mut().push(navigable.clone()),
            None => drop(agent().state::<Top>().navigable.replace(Some(navigable.clone()))),
        }
        navigable
    }

    /// For the window of a script's page, which needs no navigation.
    pub fn create_top(window: &Obj<GlobalScope>) {
        Self::create(window, None).is_initial.set(false);
    }

    pub(super) fn claim(self: &Rc<Self>, window: &GlobalScope) {
        window.state::<Owner>().0.replace(Rc::downgrade(self));
    }

    /// `None` in a worker.
    pub fn top() -> Option<Rc<Self>> {
        agent().state::<Top>().navigable.borrow().clone()
    }

    /// The one that shows this window, or has navigated away from it.
    pub fn of(window: &GlobalScope) -> Option<Rc<Self>> {
        let navigable = window.states.existing::<Owner>()?.0.borrow().upgrade();
        navigable.filter(|navigable| !navigable.window().is_discarded.get())
    }

    pub fn showing(window: &GlobalScope) -> Option<Rc<Self>> {
        Self::of(window).filter(|_| !window.is_discarded.get())
    }

    /// The window that has taken this one's place, or else itself.
    pub fn successor_of(window: &Obj<GlobalScope>) -> Obj<GlobalScope> {
        let navigable = window.is_discarded.get().then(|| Self::of(window)).flatten();
        navigable.map_or_else(|| window.clone(), |navigable| navigable.window())
    }

    /// <https://html.spec.whatwg.org/#nav-window>
    pub fn window(&self) -> Obj<GlobalScope> {
        self.window.borrow().clone()
    }

    pub fn parent_window(&self) -> Option<Obj<GlobalScope>> {
        self.container.as_ref().map(|(_, window)| window.clone())
    }

    /// Its `iframe`, unless that has gone to another window. A frame that is unloading could put it inside itself.
    pub fn element(&self) -> Option<Obj<Node>> {
        self.container
            .clone()
            .filter(|(element, parent)| element.global() == *parent)
            .map(|(element, _)| element)
    }

    pub fn parent(&self) -> Option<Rc<Self>> {
        Self::showing(&*self.parent_window()?)
    }

    pub fn children_of(window: &GlobalScope) -> Vec<Rc<Self>> {
        window.states.existing::<Children>().map(|children| children.0.borrow().clone()).unwrap_or_default()
    }

    /// <https://html.spec.whatwg.org/#content-navigable>
    pub fn inside(container: &Node) -> Option<Rc<Self>> {
        let children = container.global().states.existing::<Children>()?;
        let is_inside = |child: &&Rc<Self>| {
            child.container.as_ref().is_some_and(|(element, _)| element.id == container.id)
        };
        children.0.borrow().iter().find(is_inside).cloned()
    }

    /// Itself and its descendants, parents first.
    pub fn tree(self: &Rc<Self>) -> Vec<Rc<Self>> {
        let (mut found, mut stack) = (Vec::new(), vec![self.clone()]);
        while let Some(navigable) = stack.pop() {
            stack.extend(Self::children_of(&navigable.window()).into_iter().rev());
            found.push(navigable);
        }
        found
    }

    /// All of the tab's, parents first.
    pub fn all() -> Vec<Rc<Self>> {
        Self::top().map(|top| top.tree()).unwrap_or_default()
    }

    /// Takes it out of its parent's frames. Its windows work until they are discarded.
    pub(super) fn detach(self: &Rc<Self>) {
        if let Some(children) = self.parent_window().and_then(|parent| parent.states.existing::<Children>()) {
            children.0.borrow_mut().retain(|child| !Rc::ptr_eq(child, self));
        }
        self.stop_navigating();
        self.release_parent().inspect(|parent| parent.check_completion_later());
    }

    pub fn is_navigating(&self) -> bool {
        self.ongoing.get().is_some()
    }

    pub fn has_loaded_once() -> bool {
        agent().state::<Top>().has_loaded.get()
    }

    pub(super) fn stop_navigating(&self) {
        self.ongoing.take().into_iter().for_each(cancel);
    }

    /// <https://html.spec.whatwg.org/#delaying-load-events-mode>
    pub(super) fn delay_parent(&self) {
        let parent = self.parent_window().and_then(|parent| Loading::in_window(&parent));
        self.parents_load_event.replace(parent.map(|parent| parent.load_event.clone()));
    }

    fn release_parent(&self) -> Option<Rc<Loading>> {
        self.parents_load_event.take()?;
        Loading::in_window(&*self.parent_window()?)
    }

    /// <https://html.spec.whatwg.org/#iframe-load-event-steps>
    pub fn fire_load_at_container(&self) -> Result<()> {
        let Some((container, _)) = &self.container else { return Ok(()) };
        engine::check_stack()?;
        let _firing = Loading::in_window(&self.window()).map(|loading| loading.firing_load.clone());
        resources::fire(container, "load")
    }

    /// Its document has loaded, or never will. Whoever waited goes on, unless another is on its way.
    pub fn finish_loading(&self) -> Result<()> {
        if self.ongoing.get().is_some() {
            return Ok(());
        }
        super::refresh::start(&self.window());
        if self.container.is_none() && !agent().state::<Top>().has_loaded.replace(true) {
            crate::user::page_loaded();
        }
        self.release_parent().map_or(Ok(()), |parent| parent.check_completion())
    }
}
