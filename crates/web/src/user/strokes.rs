//! What an action comes to: movements of the mouse and the keys, each of which reaches the page as one task.

use std::collections::VecDeque;

use dom::local_name;
use engine::{Obj, Result};
use protocol::{Key, Verb, Viewport, labels};
use render::{Point, Vec2};

use super::{
    Pause,
    aim::{self, Spot},
    target::{self, Target},
};
use crate::{
    cssom_view::{Alignment, viewport},
    dom::nodes::{Node, with_tree, wrap_all},
    html::{
        editing, focus,
        forms::{self, Selection},
    },
    ui_events::{keyboard, mouse, wheel},
};

pub enum Stroke {
    Move(Spot),
    /// With the click's number in its series.
    Down(Spot, i32),
    Up(Spot, i32),
    Wheel(i32, i32),
    ScrollIntoView(Obj<Node>),
    Resize(Viewport),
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
            Self::Move(_) => labels::MOUSE_MOVE,
            Self::Down(..) => labels::MOUSE_DOWN,
            Self::Up(..) => labels::MOUSE_UP,
            Self::Wheel(..) => labels::WHEEL,
            Self::ScrollIntoView(_) => labels::SCROLL,
            Self::Resize(_) => labels::RESIZE,
            Self::Focus(_) => labels::FOCUS,
            Self::KeyDown(_) => labels::KEY_DOWN,
            Self::KeyPress(_) => labels::KEY_PRESS,
            Self::KeyUp(_) => labels::KEY_UP,
            Self::Insert(_) => labels::TEXT_INPUT,
            Self::Choose(..) => labels::SELECTION,
        }
    }

    /// Whether Chromium hurries the next frame after it.
    pub fn is_discrete(&self) -> bool {
        matches!(self, Self::Down(..) | Self::Up(..) | Self::KeyDown(_) | Self::KeyPress(_) | Self::KeyUp(_))
    }

    pub fn perform(self) -> Result<()> {
        match self {
            Self::Move(spot) => {
                spot.element()?.map_or(Ok(()), |element| mouse::move_to(&element, spot.point()))
            }
            Self::Down(spot, clicks) => {
                spot.element()?.map_or(Ok(()), |element| mouse::press(&element, clicks))
            }
            Self::Up(spot, clicks) => {
                spot.element()?.map_or(Ok(()), |element| mouse::release(&element, clicks))
            }
            Self::Wheel(right, down) => {
                let resting = mouse::hovered().filter(|_| mouse::point().is_none());
                let target = resting.map_or_else(
                    || mouse::element_at(mouse::point().unwrap_or(Point::ZERO), None),
                    |over| Ok(Some(over)),
                )?;
                target.map_or(Ok(()), |target| wheel::turn(&target, Vec2::new(right.into(), down.into())))
            }
            Self::ScrollIntoView(element) => {
                aim::scroll_into_view(&element, Alignment::IfNeeded);
                Ok(())
            }
            Self::Resize(size) => {
                viewport::resize_tab(size);
                Ok(())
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

pub fn acting_on(Target { element, spot }: Target, verb: &Verb) -> Result<Gesture> {
    let strokes = match (verb, spot) {
        (Verb::Type(text), _) => return Ok(typing(element, text)),
        (Verb::ScrollIntoView, _) => vec![Stroke::ScrollIntoView(element)],
        (Verb::Select(names), _) => {
            let control = target::control_of(&element)?;
            let options = with_tree(|tree| {
                wrap_all(names.iter().filter_map(|name| target::option_named(tree, control.id, name)))
            })?;
            vec![Stroke::Choose(control, options)]
        }
        (_, None) => return Ok(Gesture::new()),
        (&Verb::Wheel(right, down), Some(spot)) => vec![Stroke::Move(spot), Stroke::Wheel(right, down)],
        (_, Some(spot)) => {
            let clicks = match verb {
                Verb::Hover => 0,
                Verb::DoubleClick => 2,
                _ => 1,
            };
            let presses = (1..=clicks)
                .flat_map(|click| [Stroke::Down(spot.clone(), click), Stroke::Up(spot.clone(), click)]);
            [Stroke::Move(spot.clone())].into_iter().chain(presses).collect()
        }
    };
    Ok([(Pause::NONE, strokes)].into())
}
