//! A document's way from `loading` to `load`. <https://html.spec.whatwg.org/#the-end>

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::{Rc, Weak},
};

use engine::{Obj, Result, enumeration};
use event_loop::TaskSource;

use super::{parser::Parser, script_runner::PendingScript};
use crate::{
    agent::{Task, agent},
    dom::{
        events::{EVENT, Event, event_kind},
        nodes::{Node, body_of, document_of, with_tree},
    },
    html::{GlobalScope, navigation::Navigable, rendering, scripting::perform_microtask_checkpoint},
};

event_kind!(pub PAGE_TRANSITION_EVENT: "PageTransitionEvent" extends EVENT { persisted: bool });

enumeration!(
    pub enum ReadyState {
        Loading = "loading",
        Interactive = "interactive",
        Complete = "complete",
    }
);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Parsing,
    RunningDeferredScripts,
    /// `DOMContentLoaded` is being fired.
    Parsed,
    WaitingForResources,
    /// `load` is being fired.
    Completing,
    Loaded,
}

/// Holds something up for as long as it lives. Whoever drops it tells those who wait.
#[derive(Clone, Default)]
pub struct Hold(Rc<()>);

impl Hold {
    /// Whether there is a copy of this one.
    pub(super) fn is_held(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    /// The means to take a hold later.
    pub(super) fn downgrade(&self) -> Weak<()> {
        Rc::downgrade(&self.0)
    }

    pub(super) fn upgrade(means: &Weak<()>) -> Option<Self> {
        means.upgrade().map(Self)
    }
}

/// The progress of a window's document.
pub struct Loading {
    pub global: Obj<GlobalScope>,
    pub(super) stage: Cell<Stage>,
    pub(super) parser: RefCell<Option<Rc<Parser>>>,
    /// <https://html.spec.whatwg.org/#delay-the-load-event>
    pub load_event: Hold,
    /// <https://html.spec.whatwg.org/#has-a-style-sheet-that-is-blocking-scripts>
    pub(super) scripts: Hold,
    /// <https://html.spec.whatwg.org/#render-blocking-mechanism>
    pub(super) rendering: Hold,
    missed_a_frame: Cell<bool>,
    pub(super) deferred_scripts: RefCell<VecDeque<Rc<PendingScript>>>,
    pub(super) in_order_scripts: RefCell<VecDeque<Rc<PendingScript>>>,
    pub(super) current_script: RefCell<Option<Obj<Node>>>,
    /// While it is held, `document.write` may not replace the document.
    pub destructive_writes: Hold,
    pub firing_load: Hold,
    /// A listener for `load` has reopened the document, which then does not fire it again.
    /// <https://html.spec.whatwg.org/#mute-iframe-load>
    pub(super) is_load_muted: Cell<bool>,
    pub is_unloading: Cell<bool>,
    pub(super) is_hidden: Cell<bool>,
    pub(super) was_aborted: Cell<bool>,
    pub referrer: String,
}

#[derive(Default)]
struct Current(RefCell<Option<Rc<Loading>>>);

impl Loading {
    /// For a window's new document.
    pub fn begin(global: &Obj<GlobalScope>, referrer: String) -> Rc<Self> {
        let loading = Rc::new(Self {
            global: global.clone(),
            stage: Cell::new(Stage::Parsing),
            parser: RefCell::default(),
            load_event: Hold::default(),
            scripts: Hold::default(),
            rendering: Hold::default(),
            missed_a_frame: Cell::new(false),
            deferred_scripts: RefCell::default(),
            in_order_scripts: RefCell::default(),
            current_script: RefCell::default(),
            destructive_writes: Hold::default(),
            firing_load: Hold::default(),
            is_load_muted: Cell::new(false),
            is_unloading: Cell::new(false),
            is_hidden: Cell::new(false),
            was_aborted: Cell::new(false),
            referrer,
        });
        if let Some(previous) = global.state::<Current>().0.replace(Some(loading.clone())) {
            previous.abort();
        }
        loading
    }

    /// For a frame's initial `about:blank`, which fires no events.
    pub fn begin_complete(global: &Obj<GlobalScope>, referrer: String) {
        Self::begin(global, referrer).stage.set(Stage::Loaded);
    }

    /// `None` for a worker, and for a window that has been discarded.
    pub fn in_window(global: &GlobalScope) -> Option<Rc<Self>> {
        global.states.existing::<Current>()?.0.borrow().clone()
    }

    /// `None` unless a window shows the node's document.
    pub fn of(node: &Node) -> Option<Rc<Self>> {
        Self::in_window(&*node.window()?)
    }

    pub fn ready_state(&self) -> ReadyState {
        match self.stage.get() {
            Stage::Parsing => ReadyState::Loading,
            Stage::Completing | Stage::Loaded => ReadyState::Complete,
            _ => ReadyState::Interactive,
        }
    }

    /// <https://html.spec.whatwg.org/#completely-loaded>
    pub fn is_completely_loaded(&self) -> bool {
        self.stage.get() == Stage::Loaded
    }

    pub(super) fn parser(&self) -> Option<Rc<Parser>> {
        self.parser.borrow().clone()
    }

    pub(super) fn has_body(&self) -> bool {
        let Some(document) = self.global.document.borrow().clone() else { return true };
        with_tree(|tree| !tree.is_in_html_document(document.id) || body_of(tree, document.id).is_some())
    }

    pub fn is_render_blocked(&self) -> bool {
        self.rendering.is_held() || (self.stage.get() == Stage::Parsing && !self.has_body())
    }

    /// If so, the frame is asked for again once the document can be rendered.
    pub fn holds_back_frame(&self) -> bool {
        let is_blocked = self.is_render_blocked();
        self.missed_a_frame.set(is_blocked);
        is_blocked
    }

    pub(super) fn make_up_for_missed_frame(&self) {
        if self.missed_a_frame.get() && !self.holds_back_frame() {
            rendering::request_frame();
        }
    }

    /// A script's page is built only once something could see it.
    fn fire_at_document(&self, event_type: &'static str, bubbles: bool) -> Result<()> {
        if self.global.document.borrow().is_none() && !self.global.target.has_listener(event_type) {
            return Ok(());
        }
        let _entered = self.global.realm.enter();
        let event = Event::trusted(&EVENT, event_type);
        event.bubbles.set(bubbles);
        event.fire_at(&document_of(&self.global)?.upcast()).map(drop)
    }

    /// Returns whether the listeners left the document at that stage.
    pub(super) fn enter(&self, stage: Stage) -> Result<bool> {
        let before = self.ready_state();
        self.stage.set(stage);
        if self.ready_state() != before {
            self.fire_at_document("readystatechange", false)?;
        }
        Ok(self.is_at(stage))
    }

    fn is_at(&self, stage: Stage) -> bool {
        self.stage.get() == stage && !self.global.is_discarded.get()
    }

    /// <https://html.spec.whatwg.org/#stop-parsing>
    pub(super) fn stop_parsing(self: &Rc<Self>) -> Result<()> {
        self.parser.take();
        self.enter(Stage::RunningDeferredScripts)?;
        self.make_up_for_missed_frame();
        self.run_deferred_scripts()
    }

    /// Goes as far as the scripts that have arrived allow.
    pub(super) fn run_deferred_scripts(self: &Rc<Self>) -> Result<()> {
        while self.is_at(Stage::RunningDeferredScripts) {
            if self.deferred_scripts.borrow().is_empty() {
                return self.announce_content();
            }
            let is_due = |script: &mut Rc<PendingScript>| script.is_ready() && !self.scripts.is_held();
            let Some(script) = self.deferred_scripts.borrow_mut().pop_front_if(is_due) else { break };
            script.execute()?;
        }
        Ok(())
    }

    pub(super) fn announce_content(self: &Rc<Self>) -> Result<()> {
        self.stage.set(Stage::Parsed);
        perform_microtask_checkpoint(&agent());
        self.fire_at_document("DOMContentLoaded", true)?;
        if self.is_at(Stage::Parsed) {
            self.stage.set(Stage::WaitingForResources);
            crate::html::navigation::follow_fragment(&self.global, true)?;
        }
        self.check_completion()
    }

    /// Fires `load` if nothing delays it any more.
    pub fn check_completion(self: &Rc<Self>) -> Result<()> {
        if !self.is_at(Stage::WaitingForResources)
            || self.load_event.is_held()
            || !self.enter(Stage::Completing)?
        {
            return Ok(());
        }
        let (_entered, navigable) = (self.global.realm.enter(), Navigable::showing(&self.global));
        let document = self.global.document.borrow().clone();
        document.map_or(Ok(()), |document| crate::svg::load_event::fire_at_outermost(document.id))?;
        if !self.is_at(Stage::Completing) {
            return Ok(());
        }
        if !self.is_load_muted.get() {
            let _firing = self.firing_load.clone();
            if self.global.target.has_listener("load") {
                Event::trusted(&EVENT, "load").fire_with_target_override(&self.global)?;
            }
            navigable.iter().try_for_each(|navigable| navigable.fire_load_at_container())?;
            if self.is_at(Stage::Completing) {
                fire_page_transition(&self.global, "pageshow")?;
            }
        }
        if self.is_at(Stage::Completing) {
            self.stage.set(Stage::Loaded);
        }
        Navigable::showing(&self.global).map_or(Ok(()), |navigable| navigable.finish_loading())
    }

    /// For a caller that may not run script, or where Chromium waits a task.
    pub fn check_completion_later(self: &Rc<Self>) {
        if self.is_at(Stage::WaitingForResources) && !self.load_event.is_held() {
            let loading = self.clone();
            Task::new(&self.global, "load", move || loading.check_completion())
                .queue(TaskSource::DomManipulation);
        }
    }

    /// Ends the parsing, and with it the hope of `load`. <https://html.spec.whatwg.org/#abort-a-document>
    pub fn abort(&self) {
        self.deferred_scripts.take();
        self.was_aborted.set(self.parser.take().inspect(|parser| parser.abort()).is_some());
        self.stage.update(|stage| if stage < Stage::Completing { Stage::Loaded } else { stage });
    }

    /// <https://html.spec.whatwg.org/#update-the-visibility-state>
    pub fn hide(&self) -> Result<()> {
        self.is_hidden.set(true);
        if crate::html::visibility::is_tab_hidden() { Ok(()) } else { self.announce_visibility() }
    }

    pub fn announce_visibility(&self) -> Result<()> {
        self.fire_at_document("visibilitychange", true)
    }
}

/// <https://html.spec.whatwg.org/#fire-a-page-transition-event>
pub fn fire_page_transition(window: &Obj<GlobalScope>, event_type: &'static str) -> Result<()> {
    if window.target.has_listener(event_type) {
        let event = Event::trusted(&PAGE_TRANSITION_EVENT, event_type).cancelable();
        event.bubbles.set(true);
        event.fire_with_target_override(window)?;
    }
    Ok(())
}
