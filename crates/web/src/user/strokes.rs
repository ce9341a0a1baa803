//! What an action comes to: movements of the mouse and the keys, each of which reaches the page as one task.

use std::{collections::VecDeque, rc::Rc};

use dom::{NodeId, Tree, local_name};
use engine::{Obj, Result};
use protocol::{Key, Verb};

use super::{Pause, target, top_document};
use crate::{
    dom::nodes::{Node, find, with_tree, wrap, wrap_all},
    html::{
        editing, focus,
        forms::{self, Selection},
    },
    ui_events::{flat_ancestors, keyboard, mouse},
};

/// Where the mouse is.
#[derive(Clone)]
pub struct Spot {
    element: Obj<Node>,
    /// The way down to it from the document: its place, and each ancestor's, among the elements beside it.
    way: Rc<[usize]>,
}

fn shown_children(tree: &Tree, parent: NodeId) -> impl Iterator<Item = NodeId> {
    tree.flat_children(parent).into_iter().filter(|&child| tree.is_element(child))
}

impl Spot {
    fn on(element: &Node) -> Result<Self> {
        with_tree(|tree| {
            let centre = tree.element_at_centre(element.id);
            let place = |pair: &[NodeId]| shown_children(tree, pair[1]).position(|child| child == pair[0]);
            let way = flat_ancestors(tree, centre).windows(2).rev().filter_map(place).collect();
            Ok(Self { element: wrap(centre)?, way })
        })
    }

    /// If the page has removed the element, the mouse is over whatever has taken its place.
    fn element(&self) -> Result<Option<Obj<Node>>> {
        if self.element.is_connected() {
            return Ok(Some(self.element.clone()).filter(|element| element.window().is_some()));
        }
        let Some(document) = top_document()? else { return Ok(None) };
        find(|tree| {
            let descend = |node: &mut NodeId, &place| {
                shown_children(tree, *node).nth(place).inspect(|&child| *node = child)
            };
            self.way.iter().scan(document.id, descend).last()
        })
    }
}

pub enum Stroke {
    Move(Spot),
    /// With the click's number in its series.
    Down(Spot, i32),
    Up(Spot, i32),
    Focus(Obj<Node>),
    KeyDown(Key),
    KeyPress(Key),
    KeyUp(Key),
    /// A character that has no key arrives as text alone, as from an input method.
    Insert(char),
    Choose(Obj<Node>, Vec<Obj<Node>>),
}

/// Each group of strokes arrives together, after its pause.
pub type Gesture = VecDeque<(Pause, Vec<Stroke>)>;

impl Stroke {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Move(_) => "mousemove",
            Self::Down(..) => "mousedown",
            Self::Up(..) => "mouseup",
            Self::Focus(_) => "focus",
            Self::KeyDown(_) => "keydown",
            Self::KeyPress(_) => "keypress",
            Self::KeyUp(_) => "keyup",
            Self::Insert(_) => "text input",
            Self::Choose(..) => "selection",
        }
    }

    /// Whether Chromium hurries the next frame after it.
    pub fn is_discrete(&self) -> bool {
        !matches!(self, Self::Move(_) | Self::Focus(_) | Self::Insert(_) | Self::Choose(..))
    }

    pub fn perform(self) -> Result<()> {
        match self {
            Self::Move(spot) => spot.element()?.map_or(Ok(()), |element| mouse::move_to(&element)),
            Self::Down(spot, clicks) => {
                spot.element()?.map_or(Ok(()), |element| mouse::press(&element, clicks))
            }
            Self::Up(spot, clicks) => {
                spot.element()?.map_or(Ok(()), |element| mouse::release(&element, clicks))
            }
            Self::Focus(element) => focus_for_typing(&element),
            Self::KeyDown(key) => keyboard::key_down(&key),
            Self::KeyPress(key) => keyboard::key_press(&key),
            Self::KeyUp(key) => keyboard::key_up(&key),
            Self::Insert(character) => editing::insert_text(&character.to_string()),
            Self::Choose(select, options) => forms::choose_as_user(&select, &options),
        }
    }
}

/// As in Playwright, typing starts before the text of an input that did not have the focus.
fn focus_for_typing(element: &Obj<Node>) -> Result<()> {
    let had_focus = focus::focused_element().as_ref() == Some(element);
    focus::focus(element)?;
    if !had_focus && element.is_html(&local_name!("input")) && forms::is_text_control(element) {
        forms::select_range(element, Selection::caret(0), false);
    }
    Ok(())
}

fn going_down(key: &Key) -> Vec<Stroke> {
    let press = key.character().map(|_| Stroke::KeyPress(key.clone()));
    [Stroke::KeyDown(key.clone())].into_iter().chain(press).collect()
}

pub fn pressing(keys: &[Key]) -> Gesture {
    let groups =
        keys.iter().map(going_down).chain(keys.iter().rev().map(|key| vec![Stroke::KeyUp(key.clone())]));
    [Pause::NONE].into_iter().chain(std::iter::repeat(Pause::Press)).zip(groups).collect()
}

fn typing(element: Obj<Node>, text: &str) -> Gesture {
    let groups = text.chars().flat_map(|character| match Key::typing(character) {
        Some(key) => vec![(Pause::Press, going_down(&key)), (Pause::Keystroke, vec![Stroke::KeyUp(key)])],
        None => vec![(Pause::Keystroke, vec![Stroke::Insert(character)])],
    });
    [(Pause::NONE, vec![Stroke::Focus(element)])].into_iter().chain(groups).collect()
}

pub fn acting_on(element: Obj<Node>, verb: &Verb) -> Result<Gesture> {
    let control = target::control_of(&element)?;
    let clicks = match verb {
        Verb::Hover => 0,
        Verb::Check(wanted) if with_tree(|tree| target::is_checked(tree, control.id)) == Some(*wanted) => {
            return Ok(Gesture::new());
        }
        Verb::Click | Verb::Check(_) => 1,
        Verb::DoubleClick => 2,
        Verb::Type(text) => return Ok(typing(element, text)),
        Verb::Expect(_) => return Ok(Gesture::new()),
        Verb::Select(names) => {
            let options = with_tree(|tree| {
                wrap_all(names.iter().filter_map(|name| target::option_named(tree, control.id, name)))
            })?;
            return Ok([(Pause::NONE, vec![Stroke::Choose(control, options)])].into());
        }
    };
    let aims_at_control = matches!(verb, Verb::Check(_)) && with_tree(|tree| tree.is_visible(control.id));
    let spot = Spot::on(if aims_at_control { &control } else { &element })?;
    let presses =
        (1..=clicks).flat_map(|click| [Stroke::Down(spot.clone(), click), Stroke::Up(spot.clone(), click)]);
    Ok([(Pause::NONE, [Stroke::Move(spot.clone())].into_iter().chain(presses).collect())].into())
}
