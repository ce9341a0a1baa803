//! The keyboard. <https://w3c.github.io/uievents/#events-keyboard-event-order>

use std::cell::{Cell, RefCell};

use dom::{NodeId, Tree, local_name};
use engine::{Obj, Result};
use protocol::Key;

use super::{Flags, KEYBOARD_EVENT, MODIFIERS, fire, mouse::synthetic_click};
use crate::{
    agent::agent,
    dom::{
        events::Event,
        nodes::{Node, body_of, find, with_tree},
    },
    html::{
        editing, focus,
        forms::{self, InputType},
        interactive::close_requests,
        rendering,
    },
};

#[derive(Default)]
struct Keyboard {
    /// The modifiers that are down.
    held: RefCell<Vec<String>>,
    /// The last `keydown` was cancelled or acted on, so it types nothing.
    is_used_up: Cell<bool>,
    /// What Space went down on. It is clicked when Space comes up.
    armed: RefCell<Option<Obj<Node>>>,
}

pub fn is_held(modifier: &str) -> bool {
    agent().state::<Keyboard>().held.borrow().iter().any(|held| held == modifier)
}

/// Whether a modifier makes keys commands instead of text.
pub fn is_commanding() -> bool {
    ["Control", "Alt", "Meta"].into_iter().any(is_held)
}

pub(super) fn with_modifiers(event: Event) -> Result<Event> {
    MODIFIERS.iter().try_fold(event, |event, (name, member)| event.with(member, is_held(name)))
}

/// Each stage of a key press goes to whatever has the focus by then.
fn target() -> Result<Option<Obj<Node>>> {
    if let Some(focused) = focus::focused_element() {
        return Ok(Some(focused));
    }
    let Some(document) = focus::focused_document()? else { return Ok(None) };
    find(|tree| body_of(tree, document.id).or_else(|| tree.first_element_child(document.id)))
}

/// Returns the target, unless a listener cancelled the event.
fn fire_key(event_type: &'static str, key: &Key, character: Option<char>) -> Result<Option<Obj<Node>>> {
    let Some(target) = target()? else { return Ok(None) };
    let goes_ahead = fire(&target, &KEYBOARD_EVENT, event_type, Flags::all(), |event| {
        with_modifiers(event)?
            .with("key", &key.key)?
            .with("code", &key.code)?
            .with("keyCode", character.map_or(key.key_code, u32::from))?
            .with("charCode", character.map_or(0, u32::from))?
            .with("location", u32::from(key.is_modifier()))
    })?;
    Ok(goes_ahead.then_some(target))
}

fn is_button(tree: &Tree, element: NodeId) -> bool {
    matches!(tree.html_name(element), Some(&local_name!("button") | &local_name!("summary")))
        || InputType::of(tree, element).is_some_and(InputType::is_button)
}

pub fn key_down(key: &Key) -> Result<()> {
    let keyboard = agent().state::<Keyboard>();
    if key.is_modifier() {
        keyboard.held.borrow_mut().push(key.key.clone());
    } else if key.key != "Escape" {
        target()?.iter().for_each(|target| close_requests::note_user_activation(&target.global()));
    }
    let is_used_up =
        fire_key("keydown", key, None)?.map_or(Ok(true), |target| act_on_key_down(&target, &key.key))?;
    keyboard.is_used_up.set(is_used_up);
    Ok(())
}

/// Returns whether the key did something.
fn act_on_key_down(target: &Obj<Node>, key: &str) -> Result<bool> {
    let is_checkable = || InputType::of_element(target).is_some_and(InputType::is_checkable);
    match key {
        "Tab" if !is_commanding() => focus::navigate_sequentially(is_held("Shift"))?,
        "Enter" if with_tree(|tree| tree.is_link(target.id)) => synthetic_click(target, true)?,
        " " if with_tree(|tree| is_button(tree, target.id)) || is_checkable() => {
            agent().state::<Keyboard>().armed.replace(Some(target.clone()));
            return Ok(false);
        }
        _ if forms::handle_key(target, key)? || editing::handle_key(key)? => {}
        "Escape" => close_requests::request_close(&target.global())?,
        _ => return Ok(false),
    }
    rendering::request_frame();
    Ok(true)
}

/// The stage that follows `key_down` for a key that has a character.
pub fn key_press(key: &Key) -> Result<()> {
    let is_wanted = !agent().state::<Keyboard>().is_used_up.get() && !is_commanding();
    let Some(character) = key.character().filter(|_| is_wanted) else { return Ok(()) };
    let Some(target) = fire_key("keypress", key, Some(character))? else { return Ok(()) };
    match character {
        '\r' if with_tree(|tree| is_button(tree, target.id)) => synthetic_click(&target, true),
        '\r' if target.is_html(&local_name!("input")) => forms::handle_enter(&target),
        '\r' => editing::insert_line_break(),
        _ if forms::handle_character(&target, character)? => Ok(()),
        _ => editing::insert_text(&key.key),
    }
}

pub fn key_up(key: &Key) -> Result<()> {
    let keyboard = agent().state::<Keyboard>();
    keyboard.held.borrow_mut().retain(|held| *held != key.key);
    let target = fire_key("keyup", key, None)?;
    let armed = if key.key == " " { keyboard.armed.take() } else { None };
    let is_chosen_radio = |element: &Obj<Node>| {
        with_tree(|tree| {
            InputType::of(tree, element.id) == Some(InputType::Radio) && tree.is_checked(element.id)
        })
    };
    match armed {
        Some(armed) if target.as_ref() == Some(&armed) && !is_chosen_radio(&armed) => {
            synthetic_click(&armed, true)
        }
        _ => Ok(()),
    }
}
