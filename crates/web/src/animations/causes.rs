//! Whether style has to be watched, and what the page did to it.
//!
//! Until some CSS mentions a transition or an animation, no frame calculates style. But the first mention may come with
//! the change that it is meant for, and then the style of the last frame is needed. So changes to `class` and `style`
//! are remembered for one frame's time, to be undone for that one calculation.

use std::cell::{Cell, RefCell};

use dom::{LocalName, NodeId, local_name, names};
use event_loop::{Time, last_vsync};
use rustc_hash::FxHashMap;

use crate::{
    agent::{Agent, Origin, agent},
    dom::nodes::{Node, attributes::AttributeChange, with_tree, with_tree_mut},
    html::{GlobalScope, loading::Loading, rendering},
    layout,
};

/// For each element.
const MOST_CAUSES: usize = 16;

const MOST_NEW_TEXTS: usize = 8;

#[derive(Default)]
struct WasRead(Cell<bool>);

engine::trace!(WasRead {});

enum Edit {
    /// The `style` attribute, before and after.
    Style(String, String),
    /// Its class or its place.
    Major,
    Other,
}

#[derive(Default)]
pub struct StyleLog {
    is_mentioned: Cell<bool>,
    pub(super) has_animations: Cell<bool>,
    /// A bit for each type of CSS event that has had a listener.
    pub(super) heard: Cell<u16>,
    vsync: Cell<Time>,
    /// The tree's revision at what would have been the last style change event, and the attributes as they were then.
    settled: Cell<u64>,
    undo: RefCell<FxHashMap<(NodeId, LocalName), String>>,
    causes: RefCell<FxHashMap<NodeId, Vec<(Edit, Origin)>>>,
}

/// A window's mirror has had a style change event since the first mention.
#[derive(Default)]
struct IsWatched(Cell<bool>);

fn mentions_animation(css: &str) -> bool {
    let is_it =
        |word: &[u8]| word.eq_ignore_ascii_case(b"ransition") || word.eq_ignore_ascii_case(b"animation");
    css.as_bytes().windows(9).any(|word| word[8] | 0x20 == b'n' && is_it(word))
}

impl StyleLog {
    #[inline]
    pub fn is_mentioned(&self) -> bool {
        self.is_mentioned.get()
    }

    /// Call it with each piece of CSS that the page comes to have.
    pub fn note_css(&self, css: &str) {
        if !self.is_mentioned() && mentions_animation(css) {
            self.is_mentioned.set(true);
            rendering::watch_for_changes();
            rendering::request_layout();
        }
    }

    /// Its text has changed. Libraries add a text node for each rule, so only the last few are read again.
    pub fn note_style_element(&self, style: &Node) {
        let was_read = style.state::<WasRead>().0.replace(true);
        with_tree(|tree| {
            let newest_first =
                std::iter::successors(tree.last_child(style.id), |&child| tree.previous_sibling(child));
            let unread = newest_first.take(if was_read { MOST_NEW_TEXTS } else { usize::MAX });
            unread.filter_map(|child| tree.text(child)).for_each(|css| self.note_css(css));
        });
    }

    #[inline]
    pub fn attribute_changed(&self, element: NodeId, change: &AttributeChange) {
        let is_style = change.is(&local_name!("style"));
        if !(is_style || change.is(&local_name!("class")) || self.is_mentioned()) {
            return;
        }
        let (old, new) = (change.old.unwrap_or_default(), change.new.unwrap_or_default());
        let was_mentioned = self.is_mentioned();
        if is_style {
            self.note_css(new);
        }
        let Some(since) = with_tree(|tree| tree.connected_since(element)) else { return };
        let is_class = change.is(&local_name!("class"));
        if (is_style || is_class) && since <= self.settled.get() {
            self.undo.borrow_mut().entry((element, change.name.local.clone())).or_insert_with(|| old.into());
        }
        if self.is_mentioned()
            && (old != new || !was_mentioned || change.old.is_none() != change.new.is_none())
        {
            let other = if is_class { Edit::Major } else { Edit::Other };
            self.note_cause(element, if is_style { Edit::Style(old.into(), new.into()) } else { other });
        }
    }

    /// Into a document.
    #[inline]
    pub fn inserted(&self, node: NodeId) {
        if self.is_mentioned() {
            self.note_cause(node, Edit::Major);
        }
    }

    fn note_cause(&self, node: NodeId, edit: Edit) {
        let origin = Origin::here();
        let mut causes = self.causes.borrow_mut();
        let causes = causes.entry(node).or_default();
        if causes.len() == MOST_CAUSES {
            causes.remove(0);
        }
        causes.push((edit, origin));
    }

    /// Chromium would have had a frame at each refresh of the display that follows a change.
    #[inline]
    pub fn before_task(&self, agent: &Agent, now: Time) {
        let vsync = last_vsync(now);
        if self.vsync.replace(vsync) != vsync && !self.is_mentioned() {
            let is_blocked = |window: engine::Obj<GlobalScope>| {
                Loading::in_window(&window).is_some_and(|loading| loading.holds_back_frame())
            };
            if !agent.principal_global().is_some_and(is_blocked) {
                self.settle();
            }
        }
    }

    fn settle(&self) {
        self.undo.borrow_mut().clear();
        // Once style is watched there is nothing to undo, as no node has been connected since before 0.
        self.settled.set(if self.is_mentioned() { 0 } else { with_tree(dom::Tree::revision) });
    }

    pub(super) fn frame_ended(&self) {
        if self.is_mentioned() {
            rendering::watch_for_changes();
        }
        self.settle();
        self.clear();
    }

    pub(super) fn style_was_updated(&self, window: &GlobalScope) {
        if !self.is_mentioned() {
            return self.settle();
        }
        let document = window.document.borrow().as_ref().map(|document| document.id);
        with_tree(|tree| {
            self.causes
                .borrow_mut()
                .retain(|&node, _| tree.is_connected(node) && Some(tree.node_document(node)) != document);
        });
    }

    /// Before a window's first style change event since the mention, has `update` calculate the style of the last one.
    pub fn catch_up(&self, window: &GlobalScope, update: impl FnOnce()) {
        if !self.is_mentioned() || window.state::<IsWatched>().0.replace(true) {
            return;
        }
        let settled = self.settled.get();
        let was_rendered =
            |node| with_tree(|tree| tree.connected_since(node)).is_some_and(|since| since <= settled);
        let mut edits: Vec<_> = self.undo.borrow().clone().into_iter().collect();
        edits.sort();
        edits.retain(|((element, _), _)| {
            was_rendered(*element) && with_tree(|tree| tree.is_element(*element))
        });
        let swap = |((element, name), text): &mut ((NodeId, LocalName), Option<String>)| {
            *text = with_tree_mut(|tree| match text.take() {
                Some(text) => tree.set_attribute(*element, names::plain(name.clone()), text),
                None => tree
                    .find_attribute_ns(*element, "", name)
                    .and_then(|at| tree.remove_attribute(*element, at))
                    .and(None),
            });
        };
        let mut edits: Vec<_> = edits.into_iter().map(|(key, text)| (key, Some(text))).collect();
        edits.iter_mut().for_each(swap);
        update();
        layout::with_mirror(window, |mirror| mirror.assume_style_change_event(was_rendered));
        edits.iter_mut().for_each(swap);
    }

    /// Lets go of the page's values.
    pub fn clear(&self) {
        self.causes.take();
    }
}

/// The change that most likely started an animation of this property: the last to set it in `style`, or else the
/// last to the class, or else any, of the element or else its nearest ancestor.
pub fn origin_of(element: NodeId, property: &str) -> Origin {
    let family = property.split('-').find(|word| !word.is_empty()).unwrap_or(property);
    fn declarations<'a>(text: &'a str, family: &'a str) -> impl Iterator<Item = &'a str> {
        text.split(';')
            .map(str::trim)
            .filter(move |declaration| declaration.trim_start_matches('-').starts_with(family))
    }
    let likelihood = |edit: &Edit| match edit {
        Edit::Style(old, new) if !declarations(old, family).eq(declarations(new, family)) => 2,
        Edit::Major => 1,
        _ => 0,
    };
    let agent = agent();
    let causes = agent.style_log.causes.borrow();
    with_tree(|tree| {
        let lineage = || std::iter::successors(Some(element), |&node| tree.parent_or_owner(node));
        let best = || {
            lineage().filter_map(|node| causes.get(&node)?.iter().max_by_key(|(edit, _)| likelihood(edit)))
        };
        let cause = best().find(|(edit, _)| likelihood(edit) > 0).or_else(|| best().next());
        cause.map(|(_, origin)| origin.clone()).unwrap_or_default()
    })
}
