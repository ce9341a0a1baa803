//! What keys do to controls, other than editing text.

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use dom::{NodeId, Tree, local_name};
use engine::{Obj, Result};
use event_loop::{TaskSource, Time};

use super::{
    InputType, choose_as_user, commit_edit, input, label_of, options_of, radio_group, submission,
    text_control::{announce_change, set_value},
    value_of,
};
use crate::{
    agent::{Task, agent},
    dom::nodes::{Node, find, with_tree},
    html::{editing, focus},
    ui_events::{Flags, fire_plain, keyboard, mouse},
};

/// Letters that come closer together than this spell one option's name.
const TYPE_AHEAD_PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
struct TypeAhead {
    typed: RefCell<String>,
    last: Cell<Time>,
}

engine::trace!(TypeAhead {});

/// Acts on a `keydown`. Returns whether the key means something to the control.
pub fn handle_key(control: &Obj<Node>, key: &str) -> Result<bool> {
    let is_writable = || with_tree(|tree| tree.is_read_write(control.id));
    match (InputType::of_element(control), key) {
        _ if keyboard::is_commanding() => return Ok(false),
        (Some(InputType::Radio), "ArrowDown" | "ArrowRight") => choose_next_radio(control, false)?,
        (Some(InputType::Radio), "ArrowUp" | "ArrowLeft") => choose_next_radio(control, true)?,
        (Some(InputType::Number), "ArrowUp" | "ArrowDown") if is_writable() => {
            let stepped = input::stepped_value(control, if key == "ArrowUp" { 1.0 } else { -1.0 });
            if editing::fire_input_event(control, "beforeinput", "insertText", stepped.as_deref())? {
                change_value(control, stepped)?;
            }
        }
        (Some(InputType::Range), _) => return slide(control, key),
        (Some(InputType::Search), "Escape") if is_writable() && !value_of(control).is_empty() => {
            super::set_text_as_user(control, String::new());
            fire_plain(control, "input", Flags::NOTICE)?;
            fire_plain(control, "search", Flags::BUBBLES)?;
        }
        (None, _) if control.is_html(&local_name!("select")) => return move_through_options(control, key),
        _ => return Ok(false),
    }
    Ok(true)
}

fn change_value(input: &Obj<Node>, value: Option<String>) -> Result<()> {
    let old = value_of(input);
    value.iter().for_each(|value| set_value(input, Some(value)));
    if value_of(input) == old { Ok(()) } else { announce_change(input) }
}

fn slide(range: &Obj<Node>, key: &str) -> Result<bool> {
    let bounds = input::bounds_of(range);
    let span = bounds.max.unwrap_or_default() - bounds.min.unwrap_or_default();
    let step = bounds.step.unwrap_or(span / 100.0);
    let distance = match key {
        "ArrowUp" | "ArrowRight" => step,
        "ArrowDown" | "ArrowLeft" => -step,
        "PageUp" => step.max(span / 10.0),
        "PageDown" => -step.max(span / 10.0),
        "End" => span,
        "Home" => -span,
        _ => return Ok(false),
    };
    let moved = InputType::Range
        .to_number(&value_of(range))
        .map(|value| InputType::Range.format(input::tidy(value + distance)));
    change_value(range, moved).map(|()| true)
}

fn choose_next_radio(radio: &Obj<Node>, backwards: bool) -> Result<()> {
    let next = find(|tree| {
        let mut group = radio_group(tree, radio.id);
        if backwards {
            group.reverse();
        }
        let place = group.iter().position(|&other| other == radio.id)?;
        group.rotate_left(place);
        group.into_iter().skip(1).find(|&other| focus::is_focusable(tree, other))
    })?;
    next.map_or(Ok(()), |next| focus::focus_by_key(&next).and_then(|()| mouse::synthetic_click(&next, true)))
}

/// Chooses what `pick` makes of the enabled options and the place of the selected one among them.
fn choose_option(
    select: &Obj<Node>,
    pick: impl FnOnce(&Tree, &[NodeId], Option<usize>) -> Option<usize>,
) -> Result<()> {
    let chosen = find(|tree| {
        let options: Vec<_> =
            options_of(tree, select.id).filter(|&option| tree.disabled(option) != Some(true)).collect();
        let current = options.iter().position(|&option| tree.is_checked(option));
        options.get(pick(tree, &options, current).filter(|&picked| Some(picked) != current)?).copied()
    })?;
    chosen.map_or(Ok(()), |option| choose_as_user(select, &[option]))
}

fn move_through_options(select: &Obj<Node>, key: &str) -> Result<bool> {
    match key {
        "ArrowDown" | "ArrowRight" => {
            choose_option(select, |_, _, current| Some(current.map_or(0, |at| at + 1)))
        }
        "ArrowUp" | "ArrowLeft" => choose_option(select, |_, _, current| current?.checked_sub(1)),
        "Home" => choose_option(select, |_, _, _| Some(0)),
        "End" => choose_option(select, |_, options, _| options.len().checked_sub(1)),
        _ => return Ok(false),
    }
    .map(|()| true)
}

/// Acts on a `keypress`. Returns whether the control takes characters in a way of its own.
pub fn handle_character(control: &Obj<Node>, character: char) -> Result<bool> {
    if InputType::of_element(control).is_some_and(InputType::has_segments) {
        let is_writable = with_tree(|tree| tree.is_read_write(control.id));
        return change_value(control, is_writable.then(|| input::type_into_segment(control, character)))
            .map(|()| true);
    }
    if !control.is_html(&local_name!("select")) {
        return Ok(false);
    }
    let (state, now) = (control.state::<TypeAhead>(), agent().now());
    let mut typed =
        if now - state.last.replace(now) < TYPE_AHEAD_PAUSE { state.typed.take() } else { String::new() };
    typed.extend(character.to_lowercase());
    state.typed.replace(typed.clone());
    // The same letter again and again goes round the options that start with it.
    let goes_round = typed.chars().all(|letter| typed.starts_with(letter));
    let prefix = if goes_round { character.to_lowercase().collect() } else { typed };
    choose_option(control, |tree, options, current| {
        let start = current.map_or(0, |at| at + usize::from(goes_round));
        (start..options.len())
            .chain(0..start)
            .find(|&at| label_of(tree, options[at]).to_lowercase().starts_with(&prefix))
    })
    .map(|()| true)
}

/// Enter in an `input` that is no button. <https://html.spec.whatwg.org/#implicit-submission>
pub fn handle_enter(input: &Obj<Node>) -> Result<()> {
    let is_edited = super::is_text_control(input) && with_tree(|tree| tree.is_read_write(input.id));
    if is_edited && !editing::fire_input_event(input, "beforeinput", "insertLineBreak", None)? {
        return Ok(());
    }
    if InputType::of_element(input) == Some(InputType::Search) {
        let target = input.clone();
        let search = move || fire_plain(&target, "search", Flags::BUBBLES).map(drop);
        Task::new(&input.global(), "search", search).queue(TaskSource::DomManipulation);
    }
    commit_edit(input)?;
    let Some(form) = find(|tree| super::form_owner(tree, input.id))? else { return Ok(()) };
    let controls = with_tree(|tree| super::association::controls_of(tree, form.id));
    if let Some(button) =
        find(|tree| controls.iter().copied().find(|&control| super::button::role(tree, control) == "submit"))?
    {
        return mouse::synthetic_click(&button, true);
    }
    let is_field = |control| {
        with_tree(|tree| InputType::of(tree, control))
            .is_some_and(|kind| kind.is_text_field() || kind.is_temporal())
    };
    let is_only_field = controls.into_iter().filter(|&control| is_field(control)).eq([input.id]);
    if is_only_field { submission::request_submit(&form, None) } else { Ok(()) }
}
