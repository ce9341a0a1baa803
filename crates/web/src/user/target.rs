//! Whether what a step acts on is ready for it. <https://playwright.dev/docs/actionability>

use dom::{NodeId, Selectors, Tree, local_name};
use engine::{Obj, Result};
use protocol::Verb;

use super::{aim::Spot, top_document};
use crate::{
    dom::nodes::{Node, find, with_tree},
    html::{
        focus,
        forms::{self, InputType},
        shown,
    },
    layout::Reason,
    ui_events::flat_ancestors,
};

/// The most of an element's text that a message quotes.
const LONGEST_QUOTE: usize = 300;

pub struct Target {
    pub element: Obj<Node>,
    /// For a step that needs the mouse.
    pub spot: Option<Spot>,
}

/// The error is why the user cannot go on yet.
pub type Sighting = std::result::Result<Target, String>;

fn first_match(selector: &str) -> Result<Option<Obj<Node>>> {
    let (Some(document), Ok(selectors)) = (top_document()?, Selectors::parse(selector)) else {
        return Ok(None);
    };
    forms::refresh_states(document.id, selector)?;
    find(|tree| tree.query_selector_piercing(document.id, &selectors))
}

/// A label stands for its control.
pub fn control_of(element: &Obj<Node>) -> Result<Obj<Node>> {
    Ok(find(|tree| forms::labeled_control(tree, element.id))?.unwrap_or_else(|| element.clone()))
}

pub fn option_named(tree: &Tree, select: NodeId, name: &str) -> Option<NodeId> {
    let find_by = |text_of: fn(&Tree, NodeId) -> String| {
        forms::options_of(tree, select).find(|&option| text_of(tree, option) == name)
    };
    find_by(forms::option_value).or_else(|| find_by(forms::label_of))
}

/// What a reader sees in it, with each run of white space as one space.
fn text_in(element: &Node) -> String {
    let is_field = InputType::of_element(element).is_some() || forms::is_text_control(element);
    collapse(&if is_field {
        forms::value_of(element)
    } else {
        with_tree(|tree| match tree.is_html(element.id, &local_name!("select")) {
            true => forms::selected_options(tree, element.id)
                .map(|option| forms::label_of(tree, option) + " ")
                .collect(),
            false => shown::text(tree, element.id),
        })
    })
}

fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn text_obstacle(element: &Node, wanted: &str) -> Option<String> {
    let (text, wanted) = (text_in(element), collapse(wanted));
    let is_visible = with_tree(|tree| shown::is_visible(tree, element.id));
    let quoted = &text[..text.floor_char_boundary(LONGEST_QUOTE)];
    match wanted.is_empty() {
        true if text.is_empty() || !is_visible => None,
        false if !is_visible => Some("is not visible".into()),
        false if text.contains(&wanted) => None,
        _ => Some(format!("shows {quoted:?}{}, not {wanted:?}", if quoted == text { "" } else { "..." })),
    }
}

fn obstacle(tree: &Tree, element: NodeId, verb: &Verb) -> Option<String> {
    let control = forms::labeled_control(tree, element).unwrap_or(element);
    let says_disabled = |node| {
        tree.find_attribute(node, "aria-disabled").is_some_and(|at| tree.attributes(node)[at].value == "true")
    };
    let is_disabled = || {
        flat_ancestors(tree, control)
            .into_iter()
            .any(|node| forms::is_disabled(tree, node) || says_disabled(node))
    };
    Some(match verb {
        _ if !shown::is_visible(tree, element) => "is not visible".into(),
        Verb::ScrollIntoView => return None,
        _ if focus::is_inert(tree, element) => "is inert, or behind a modal dialog".into(),
        Verb::Hover | Verb::Wheel(..) => return None,
        _ if is_disabled() => "is disabled".into(),
        Verb::Select(_) if !tree.is_html(control, &local_name!("select")) => "is not a select".into(),
        Verb::Select(names) => {
            let can_choose = |name| {
                option_named(tree, control, name).is_some_and(|option| tree.disabled(option) != Some(true))
            };
            format!("has no option {:?} that can be chosen", names.iter().find(|name| !can_choose(name))?)
        }
        Verb::Check(_) if is_checked(tree, control).is_none() => "is not a checkbox or a radio button".into(),
        Verb::Type(_)
            if InputType::of(tree, control)
                .is_some_and(|kind| kind.is_temporal() && !kind.has_segments()) =>
        {
            "is a kind of date field that loopglass cannot type into".into()
        }
        Verb::Type(_) if focus::focusable_area(tree, element).is_none() => "cannot be focused".into(),
        _ => return None,
    })
}

/// `None` if it is neither a checkbox nor a radio button, native or by ARIA.
pub fn is_checked(tree: &Tree, control: NodeId) -> Option<bool> {
    match InputType::of(tree, control) {
        Some(kind) if kind.is_checkable() => Some(tree.is_checked(control)),
        _ => tree.attribute(control, &local_name!("aria-checked")).map(|state| state == "true"),
    }
}

pub fn look_for(selector: &str, verb: &Verb) -> Result<Sighting> {
    let Some(element) = first_match(selector)? else {
        return Ok(Err(format!("nothing matches `{selector}`")));
    };
    shown::update(&element, Reason::Outside);
    let obstacle = match verb {
        Verb::Expect(text) => text_obstacle(&element, text),
        _ => with_tree(|tree| obstacle(tree, element.id, verb)),
    };
    let spot = match (obstacle, aimed_at(&element, verb)?) {
        (Some(obstacle), _) => Err(obstacle),
        (None, Some(aimed_at)) => Spot::on(&aimed_at, matches!(verb, Verb::Wheel(..)))?.map(Some),
        (None, None) => Ok(None),
    };
    Ok(spot.map(|spot| Target { element, spot }).map_err(|obstacle| format!("`{selector}` {obstacle}")))
}

/// What the mouse goes to, if it is needed.
fn aimed_at(element: &Obj<Node>, verb: &Verb) -> Result<Option<Obj<Node>>> {
    let control = control_of(element)?;
    Ok(match verb {
        Verb::Check(wanted) if with_tree(|tree| is_checked(tree, control.id)) == Some(*wanted) => None,
        // A sheet may have shrunk the control to nothing, and drawn its label instead.
        Verb::Check(_)
            if with_tree(|tree| shown::is_visible(tree, control.id)) && !crate::layout::has_css(element) =>
        {
            Some(control)
        }
        _ => verb.uses_mouse().then(|| element.clone()),
    })
}
