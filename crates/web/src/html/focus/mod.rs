//! <https://html.spec.whatwg.org/#focus>

mod areas;
mod autofocus;
pub mod fixup;
mod sequential;

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

pub use areas::{focus_delegate, focusable_area, is_focusable, is_inert, tab_index};
use dom::{ElementState, NodeId, Tree, local_name};
use engine::{Dictionary, Members, Obj, Result};
pub use sequential::navigate_sequentially;

pub use self::autofocus::{offer_autofocus, wants_autofocus};
use super::{editing, forms, navigation::Navigable, rendering, shown};
use crate::{
    agent::{agent, spend},
    cssom_view::Reveal,
    dom::{
        events,
        nodes::{Node, ThisDocument, ThisElement, attributes::AttributeChange, body_of, find, with_tree},
    },
    layout::{self, Reason},
    ui_events::{self, FOCUS_EVENT, Flags, Marked},
};

const MOVE_COST: Duration = Duration::from_micros(20);

/// What moved the focus. It decides where the caret goes, and `:focus-visible`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    Script,
    Click,
    Key,
}

#[derive(Default)]
struct Focus {
    element: RefCell<Option<Obj<Node>>>,
    /// The document that keys go to; `None` until the focus has moved.
    document: RefCell<Option<Obj<Node>>>,
    /// <https://html.spec.whatwg.org/#sequential-focus-navigation-starting-point>
    starting_point: RefCell<Option<Obj<Node>>>,
    was_clicked: Cell<bool>,
    /// The user has left the tab.
    is_away: Cell<bool>,
    marked: [Marked; 3],
}

impl Focus {
    fn set(&self, element: Option<&Obj<Node>>) -> Result<()> {
        self.element.replace(element.cloned());
        let is_visible =
            !self.was_clicked.get() || element.is_some_and(|element| editing::takes_text(element));
        let [focused, visible, within] = with_tree(|tree| {
            let Some(id) = element.map(|element| element.id) else { return Default::default() };
            let hosts = std::iter::successors(Some(id), |&node| tree.containing_shadow_host(node));
            [hosts.collect(), Vec::from_iter(is_visible.then_some(id)), ui_events::flat_ancestors(tree, id)]
        });
        self.marked[0].set(ElementState::FOCUS, focused)?;
        self.marked[1].set(ElementState::FOCUS_VISIBLE, visible)?;
        self.marked[2].set(ElementState::FOCUS_WITHIN, within)
    }
}

/// The tab's focused element, in whichever document.
pub fn focused_element() -> Option<Obj<Node>> {
    let element = agent().state::<Focus>().element.borrow().clone();
    element.filter(|element| element.window().is_some())
}

fn fire(element: &Obj<Node>, event_type: &'static str, related: Option<&Obj<Node>>) -> Result<()> {
    let flags = if matches!(event_type, "focus" | "blur") { Flags::COMPOSED } else { Flags::NOTICE };
    let related = related.filter(|other| other.global() == element.global()).cloned();
    ui_events::fire(element, &FOCUS_EVENT, event_type, flags, |event| event.with("relatedTarget", related))
        .map(drop)
}

/// A listener that moves the focus elsewhere has the last word. <https://html.spec.whatwg.org/#focus-update-steps>
fn move_focus(new: Option<&Obj<Node>>, trigger: Trigger) -> Result<()> {
    let (focus, old) = (agent().state::<Focus>(), focused_element());
    if trigger != Trigger::Script {
        focus.was_clicked.set(trigger == Trigger::Click);
    }
    if old.as_ref() == new {
        return Ok(());
    }
    engine::check_stack()?;
    spend(MOVE_COST);
    let is_vacant = || focused_element().is_none();
    if let Some(old) = &old {
        focus.set(None)?;
        forms::commit_edit(old)?;
        fire(old, "blur", new)?;
        fire(old, "focusout", new.filter(|_| is_vacant()))?;
    }
    let Some(new) = new else { return Ok(()) };
    focus_document(&new.document()?)?;
    update_style(new);
    if !is_vacant() || !with_tree(|tree| is_focusable(tree, new.id)) {
        return Ok(());
    }
    focus.set(Some(new))?;
    focus.starting_point.replace(Some(new.clone()));
    editing::place_caret(new, trigger)?;
    if layout::may_have_sheets() {
        rendering::watch_for_changes();
    }
    fire(new, "focus", old.as_ref())?;
    if focused_element().as_ref() == Some(new) { fire(new, "focusin", old.as_ref()) } else { Ok(()) }
}

/// The document that has the focus.
pub fn focused_document() -> Result<Option<Obj<Node>>> {
    let document = agent().state::<Focus>().document.borrow().clone();
    document
        .filter(|document| document.window().is_some())
        .map_or_else(crate::user::top_document, |it| Ok(Some(it)))
}

fn focus_document(document: &Obj<Node>) -> Result<()> {
    let old = focused_document()?;
    agent().state::<Focus>().document.replace(Some(document.clone()));
    let Some(old) = old.filter(|old| old != document) else { return Ok(()) };
    events::fire(&old.global().upcast(), "blur")?;
    events::fire(&document.global().upcast(), "focus")
}

/// The focused element is told, and stays the active one. <https://html.spec.whatwg.org/#system-focus>
pub fn set_tab_focus(has_focus: bool) -> Result<()> {
    agent().state::<Focus>().is_away.set(!has_focus);
    let tell_element = |event_types: [&'static str; 2]| {
        let element = focused_element();
        element
            .iter()
            .try_for_each(|element| event_types.into_iter().try_for_each(|name| fire(element, name, None)))
    };
    let tell_window =
        |name| focused_document()?.map_or(Ok(()), |document| events::fire(&document.global().upcast(), name));
    if has_focus {
        tell_window("focus").and_then(|()| tell_element(["focus", "focusin"]))
    } else {
        tell_element(["blur", "focusout"]).and_then(|()| tell_window("blur"))
    }
}

/// Comes before asking what can be focused in the node's document.
pub fn update_style(node: &Node) {
    shown::update(node, Reason::Forced("focus"));
}

/// <https://html.spec.whatwg.org/#focusing-steps>
pub fn focus(element: &Obj<Node>) -> Result<()> {
    focus_by_script(element, true)
}

fn focus_by_script(element: &Obj<Node>, scrolls: bool) -> Result<()> {
    update_style(element);
    let area = find(|tree| focusable_area(tree, element.id))?.filter(|area| area.window().is_some());
    match area {
        Some(area) if scrolls => move_focus_and_scroll(Some(&area), Trigger::Script),
        Some(area) => move_focus(Some(&area), Trigger::Script),
        None => Ok(()),
    }
}

fn move_focus_and_scroll(new: Option<&Obj<Node>>, trigger: Trigger) -> Result<()> {
    let had_focus = focused_element().as_ref() == new;
    move_focus(new, trigger)?;
    if let Some(new) = new.filter(|_| !had_focus && focused_element().as_ref() == new) {
        Reveal::FOCUS.perform_lazily(new, "focus");
    }
    Ok(())
}

/// A link's target takes the focus if it can, and Tab goes on from it either way.
pub fn focus_by_fragment(target: &Obj<Node>) -> Result<()> {
    update_style(target);
    let can_have_it = with_tree(|tree| is_focusable(tree, target.id));
    if can_have_it || focused_element().is_some_and(|focused| focused.global() == target.global()) {
        move_focus(can_have_it.then_some(target), Trigger::Script)?;
    }
    agent().state::<Focus>().starting_point.replace(Some(target.clone()));
    Ok(())
}

/// <https://html.spec.whatwg.org/#unfocusing-steps>
pub fn blur(element: &Obj<Node>) -> Result<()> {
    let has_focus = with_tree(|tree| tree.has_state(element.id, ElementState::FOCUS));
    if has_focus { move_focus(None, Trigger::Script) } else { Ok(()) }
}

/// The default action of `mousedown`.
pub fn focus_by_click(target: &Obj<Node>) -> Result<()> {
    shown::update(target, Reason::Outside);
    let area = find(|tree| {
        ui_events::flat_ancestors(tree, target.id).into_iter().find_map(|node| {
            // A label hands the focus on only when it is clicked.
            focusable_area(tree, node)
                .filter(|&area| area == node || !tree.is_html(node, &local_name!("label")))
        })
    })?;
    agent().state::<Focus>().starting_point.replace(Some(target.clone()));
    move_focus(area.as_ref(), Trigger::Click)
}

pub fn focus_by_key(element: &Obj<Node>) -> Result<()> {
    move_focus_and_scroll(Some(element), Trigger::Key)
}

/// Whether the focused element is `node` or inside it.
#[inline]
pub fn is_within(node: NodeId) -> bool {
    with_tree(|tree| tree.has_state(node, ElementState::FOCUS_WITHIN))
        && focused_element().is_some_and(|focused| {
            with_tree(|tree| tree.is_shadow_including_inclusive_ancestor(node, focused.id))
        })
}

/// Chromium fires `change`, `blur` and `focusout` just before the focused element is removed. HTML fires nothing.
pub fn blur_for_removal() -> Result<()> {
    move_focus(None, Trigger::Script)
}

/// Drops a focus that a listener has put back into what is being removed. Runs no script.
#[inline]
pub fn will_remove(node: NodeId) -> Result<()> {
    if is_within(node) { agent().state::<Focus>().set(None) } else { Ok(()) }
}

/// Chromium blurs an element as soon as it is hidden, and one that is disabled or inert only after a frame.
/// <https://html.spec.whatwg.org/#focus-fixup-rule>
#[inline]
pub fn attribute_changed(element: NodeId, change: &AttributeChange) -> Result<()> {
    if !with_tree(|tree| tree.has_state(element, ElementState::FOCUS_WITHIN)) {
        return Ok(());
    }
    let Some(focused) = focused_element() else { return Ok(()) };
    if with_tree(|tree| {
        areas::is_focusable_if_shown(tree, focused.id) && shown::is_plainly_visible(tree, focused.id)
    }) {
        return Ok(());
    }
    if focused.id == element && change.is(&local_name!("hidden")) {
        return blur(&focused);
    }
    rendering::request_layout();
    Ok(())
}

/// The focused element, and the `iframe` elements around the focused document. <https://html.spec.whatwg.org/#focus-chain>
fn focus_chain() -> Result<Vec<Obj<Node>>> {
    let container = |node: &Obj<Node>| Navigable::showing(&node.global())?.element();
    let containers = std::iter::successors(focused_document()?.as_ref().and_then(container), container);
    Ok(focused_element().into_iter().chain(containers).collect())
}

/// Of a document or a shadow root. <https://html.spec.whatwg.org/#dom-documentorshadowroot-activeelement>
pub fn active_element(root: &Obj<Node>) -> Result<Option<Obj<Node>>> {
    let focused = focus_chain()?.into_iter().find(|element| element.global() == root.global());
    find(|tree: &Tree| {
        let candidate = focused.map(|focused| tree.retarget(focused.id, Some(root.id)));
        candidate
            .filter(|&candidate| tree.root(candidate) == root.id)
            .or_else(|| tree.document(root.id).and_then(|_| body_of(tree, root.id)))
    })
}

/// <https://html.spec.whatwg.org/#htmlorsvgelement>
pub fn define_for_element(members: &mut Members) {
    members.method("focus", |this: ThisElement, options: Dictionary| {
        focus_by_script(&this, !options.get_or_default::<bool>("preventScroll")?)
    });
    members.method("blur", |this: ThisElement| blur(&this));
}

pub fn define_for_document(members: &mut Members) {
    members.getter("activeElement", |this: ThisDocument| active_element(&this));
    members.method("hasFocus", |this: ThisDocument| -> Result<bool> {
        let holds_it = |element: &Obj<Node>| element.document().is_ok_and(|document| document == this.0);
        Ok(!agent().state::<Focus>().is_away.get()
            && focus_chain()?.iter().chain(&focused_document()?).any(holds_it))
    });
}
