//! The entries that the tab and each frame have been at, and going back to one.
//! <https://html.spec.whatwg.org/#navigation-and-session-history>

use std::{
    cell::{Cell, RefCell, RefMut},
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use engine::{JsString, Result, Value};
use event_loop::TaskSource;
use render::Vec2;
use url::{Position, Url};

use super::{
    Navigable,
    navigate::{Handling, Navigation},
};
use crate::{
    agent::{Task, agent, spend},
    cssom_view::scrolling,
    dom::events::{EVENT, Event, event_kind},
    html::{GlobalScope, structured_data::Serialized},
    layout::Reason,
};

/// Chromium forgets older ones.
const MOST_ENTRIES: u32 = 50;
const UPDATE_TIME: Duration = Duration::from_micros(100);
/// Chromium's browser process decides where a traversal leads.
const TRAVERSAL_LATENCY: Duration = Duration::from_millis(3);

event_kind!(pub POP_STATE_EVENT: "PopStateEvent" extends EVENT { hasUAVisualTransition: bool, state: Option<Value> });
event_kind!(pub HASH_CHANGE_EVENT: "HashChangeEvent" extends EVENT { newURL: String, oldURL: String });

/// <https://html.spec.whatwg.org/#session-history-entry>
#[derive(Clone)]
pub(super) struct Entry {
    step: u32,
    url: Url,
    /// Equal for the entries of one document.
    document: u64,
    srcdoc: Option<Arc<str>>,
    state: Option<Rc<Serialized<JsString>>>,
    pub restores_scroll: bool,
    /// Of the viewport, when the entry was last left.
    scroll: Vec2,
}

/// The steps that all frames share.
#[derive(Default)]
struct Steps {
    current: Cell<u32>,
    last: Cell<u32>,
    channel: Cell<u64>,
    /// How many have been added, in all and by the time of the last traversal.
    added: Cell<u32>,
    added_before_traversal: Cell<u32>,
}

/// One navigable's. There is always a current one.
pub(super) struct Entries {
    list: RefCell<Vec<Entry>>,
    current: Cell<usize>,
    /// `history.state`, once it has been read.
    state: RefCell<Option<Value>>,
}

impl Entry {
    fn of_new_document(step: u32, url: Url, srcdoc: Option<Arc<str>>) -> Self {
        Self {
            step,
            url,
            document: agent().tab.new_id(),
            srcdoc,
            state: None,
            restores_scroll: true,
            scroll: Vec2::ZERO,
        }
    }
}

impl Entries {
    /// A tab was at `about:blank` before its first page.
    pub fn new(url: Url, is_top: bool) -> Self {
        let mut list = vec![Entry::of_new_document(is_top.into(), url, None)];
        if is_top {
            list.splice(..0, Url::parse("about:blank").map(|blank| Entry::of_new_document(0, blank, None)));
            let steps = agent().state::<Steps>();
            steps.current.set(1);
            steps.last.set(1);
            steps.channel.set(agent().tab.new_id());
        }
        Self { current: Cell::new(list.len() - 1), list: list.into(), state: RefCell::default() }
    }

    pub fn current(&self) -> RefMut<'_, Entry> {
        RefMut::map(self.list.borrow_mut(), |list| &mut list[self.current.get()])
    }

    fn index_at(&self, step: u32) -> usize {
        self.list.borrow().iter().rposition(|entry| entry.step <= step).unwrap_or(0)
    }

    pub fn reload(&self, source: &engine::Obj<GlobalScope>) -> Navigation {
        self.revisit(self.current.get(), source)
    }

    fn revisit(&self, index: usize, source: &engine::Obj<GlobalScope>) -> Navigation {
        let Entry { step, url, srcdoc, .. } = self.list.borrow()[index].clone();
        Navigation { srcdoc, ..Navigation::to(url, Handling::Revisit(step), source) }
    }

    fn add(&self, mut entry: Entry, handling: Handling) {
        self.state.take();
        entry.step = self.current().step;
        if handling != Handling::Push {
            return *self.current() = entry;
        }
        let steps = agent().state::<Steps>();
        for navigable in Navigable::all() {
            let kept = navigable.entries.index_at(steps.current.get()).max(navigable.entries.current.get());
            navigable.entries.list.borrow_mut().truncate(kept + 1);
        }
        entry.step = steps.current.get() + 1;
        steps.current.set(entry.step);
        steps.last.set(entry.step);
        steps.added.update(|count| count.saturating_add(1));
        let mut list = self.list.borrow_mut();
        list.push(entry);
        if list.len() > MOST_ENTRIES as usize {
            list.remove(0);
        }
        self.current.set(list.len() - 1);
    }

    /// For a new document.
    pub fn commit(&self, url: Url, srcdoc: Option<Arc<str>>, handling: Handling) {
        let Handling::Revisit(step) = handling else {
            return self.add(Entry::of_new_document(0, url, srcdoc), handling);
        };
        self.state.take();
        self.current.set(self.index_at(step));
    }

    /// In the current realm.
    pub fn state(&self) -> Value {
        let serialized = self.current().state.clone();
        let deserialize = || Some(serialized?.deserialize().ok()?.value);
        let state = self.state.take().or_else(deserialize).unwrap_or(Value::NULL);
        self.state.replace(Some(state.clone()));
        state
    }
}

/// `history.length`
pub(super) fn length() -> u32 {
    MOST_ENTRIES.min(agent().state::<Steps>().last.get() + 1)
}

/// <https://html.spec.whatwg.org/#traverse-the-history-by-a-delta>
pub(super) fn traverse_by(delta: i32, label: &'static str) {
    let Some(top) = Navigable::top() else { return };
    let (steps, window) = (agent().state::<Steps>(), top.window());
    let (channel, added) = (steps.channel.get(), steps.added.get());
    let traverse = move || {
        // It counts from where the page was when it asked, and not from an entry that it has pushed since.
        let since = steps.added.get() - added.max(steps.added_before_traversal.get());
        let from = steps.current.get().saturating_sub(since);
        let known = steps.last.get() + 1 - length()..=steps.last.get();
        let Some(step) = from.checked_add_signed(delta).filter(|step| known.contains(step)) else {
            return Ok(());
        };
        steps.current.set(step);
        steps.added_before_traversal.set(steps.added.get());
        top.tree().iter().try_for_each(|navigable| navigable.traverse_to(step))
    };
    Task::new(&window, label, traverse).arrive_after(
        TRAVERSAL_LATENCY,
        channel,
        TaskSource::NavigationAndTraversal,
    );
}

impl Navigable {
    /// <https://html.spec.whatwg.org/#url-and-history-update-steps>
    pub(super) fn update_url(&self, url: Url, state: Option<Serialized<JsString>>, handling: Handling) {
        spend(UPDATE_TIME);
        self.save_scroll();
        let entry = Entry { url: url.clone(), state: state.map(Rc::new), ..self.entries.current().clone() };
        self.entries.add(entry, if self.is_initial.get() { Handling::Replace } else { handling });
        self.window().url.replace(url);
    }

    /// <https://html.spec.whatwg.org/#navigate-fragid>
    pub(super) fn navigate_to_fragment(&self, url: Url, handling: Handling) -> Result<()> {
        let old_url = self.window().url.borrow().clone();
        self.update_url(url, None, handling);
        self.announce_entry(old_url, None)
    }

    fn save_scroll(&self) {
        let scroll = scrolling::last_position_of(&self.window());
        self.entries.current().scroll = scroll;
    }

    fn traverse_to(self: &Rc<Self>, step: u32) -> Result<()> {
        let (entries, window) = (&self.entries, self.window());
        let index = entries.index_at(step);
        if index == entries.current.get() || window.is_discarded.get() {
            return Ok(());
        }
        let Entry { url, document, scroll, .. } = entries.list.borrow()[index].clone();
        if document != entries.current().document {
            return self.navigate(entries.revisit(index, &self.parent_window().unwrap_or(window)));
        }
        self.save_scroll();
        entries.current.set(index);
        entries.state.take();
        self.announce_entry(window.url.replace(url), Some(scroll))
    }

    /// <https://html.spec.whatwg.org/#update-document-for-history-step-application>
    fn announce_entry(&self, old_url: Url, saved_scroll: Option<Vec2>) -> Result<()> {
        engine::check_stack()?;
        let window = self.window();
        let (_entered, new_url) = (window.realm.enter(), window.url.borrow().clone());
        // HTML would announce a change of the fragment even if the rest had changed too, and would queue
        // this only after `popstate`.
        if old_url != new_url && old_url[..Position::AfterQuery] == new_url[..Position::AfterQuery] {
            let announce = move || {
                let event =
                    Event::trusted(&HASH_CHANGE_EVENT, "hashchange").with("oldURL", old_url.as_str())?;
                event.with("newURL", new_url.as_str())?.fire_at(&GlobalScope::current().upcast()).map(drop)
            };
            Task::new(&window, "hashchange", announce).queue(TaskSource::DomManipulation);
        }
        Event::trusted(&POP_STATE_EVENT, "popstate")
            .with("state", self.entries.state())?
            .fire_at(&window.upcast())?;
        super::follow_fragment(&window, saved_scroll.is_none())?;
        if let Some(scroll) = saved_scroll.filter(|_| self.entries.current().restores_scroll) {
            scrolling::scroll_viewport_to(&window, scroll, Reason::Outside);
        }
        Ok(())
    }
}
