//! Typing into the focused element. <https://w3c.github.io/input-events/#event-order>

mod content;
mod field;

use dom::local_name;
use engine::{Obj, Result};

use super::{
    focus::{self, Trigger},
    forms, rendering,
};
use crate::{
    dom::nodes::{Node, with_tree},
    ui_events::{self, Flags, INPUT_EVENT, TEXT_EVENT, keyboard},
};

/// How far a key reaches from the caret.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Character,
    Word,
    /// To the start or end of the line.
    LineEdge,
    /// To the line above or below.
    Line,
    All,
}

#[derive(Clone, Copy)]
enum Edit<'a> {
    Insert(&'a str),
    Break,
    Delete { forwards: bool, reach: Reach },
}

pub fn takes_text(element: &Node) -> bool {
    forms::is_text_control(element) || is_editable_content(element)
}

fn is_editable_content(element: &Node) -> bool {
    !element.is_html(&local_name!("input")) && with_tree(|tree| tree.is_content_editable(element.id))
}

fn focused_editable() -> Option<Obj<Node>> {
    focus::focused_element().filter(|element| takes_text(element))
}

/// The element has just been focused.
pub fn place_caret(element: &Obj<Node>, trigger: Trigger) -> Result<()> {
    forms::rewind_segments(element);
    if forms::is_text_control(element) {
        field::focused(element, trigger);
    } else if is_editable_content(element) {
        content::move_to_edge(element, false)?;
    }
    Ok(())
}

/// A click is taken to land after the text, wherever the mouse is.
pub fn select_by_click(element: &Obj<Node>, clicks: i32) -> Result<()> {
    if forms::is_text_control(element) {
        field::clicked(element, clicks);
    } else if is_editable_content(element) {
        content::move_to_edge(element, true)?;
    }
    Ok(())
}

pub fn fire_input_event(
    element: &Obj<Node>,
    event_type: &'static str,
    input_type: &str,
    data: Option<&str>,
) -> Result<bool> {
    let flags = if event_type == "input" { Flags::NOTICE } else { Flags::all() };
    ui_events::fire(element, &INPUT_EVENT, event_type, flags, |event| {
        event.with("inputType", input_type)?.with("data", data)
    })
}

fn perform(edit: Edit) -> Result<()> {
    let is_writable = |element: &Obj<Node>| with_tree(|tree| tree.is_read_write(element.id));
    // Even a read-only field hears of the text that it is about to refuse.
    let is_told = |element: &Obj<Node>| is_writable(element) || matches!(edit, Edit::Insert(_));
    let Some(element) = focused_editable().filter(is_told) else { return Ok(()) };
    let is_field = forms::is_text_control(&element);
    let (input_type, data, typed) = match edit {
        Edit::Insert(text) => ("insertText", Some(text), Some(text)),
        Edit::Break if is_field || keyboard::is_held("Shift") => ("insertLineBreak", None, Some("\n")),
        Edit::Break => ("insertParagraph", None, Some("\n")),
        Edit::Delete { forwards: true, reach: Reach::Word } => ("deleteWordForward", None, None),
        Edit::Delete { forwards: false, reach: Reach::Word } => ("deleteWordBackward", None, None),
        Edit::Delete { forwards: true, .. } => ("deleteContentForward", None, None),
        Edit::Delete { forwards: false, .. } => ("deleteContentBackward", None, None),
    };
    let announce = |text: &str| {
        ui_events::fire(&element, &TEXT_EVENT, "textInput", Flags::all(), |event| event.with("data", text))
    };
    if !fire_input_event(&element, "beforeinput", input_type, data)? || !typed.map_or(Ok(true), announce)? {
        return Ok(());
    }
    // The listeners may have moved the focus, and the text follows it.
    let Some(element) = focused_editable().filter(is_writable) else { return Ok(()) };
    let has_changed = if forms::is_text_control(&element) {
        field::apply(&element, edit)
    } else {
        content::apply(&element, edit)?
    };
    if has_changed {
        rendering::request_frame();
        fire_input_event(&element, "input", input_type, data)?;
    }
    Ok(())
}

pub fn insert_text(text: &str) -> Result<()> {
    perform(Edit::Insert(text))
}

pub fn insert_line_break() -> Result<()> {
    perform(Edit::Break)
}

/// Deletes, selects or moves the caret, with the key bindings of Linux. Returns whether the key is one of those.
pub fn handle_key(key: &str) -> Result<bool> {
    let Some(element) = focused_editable() else { return Ok(false) };
    let (is_field, with_control) = (forms::is_text_control(&element), keyboard::is_held("Control"));
    let (step, edge) =
        if with_control { (Reach::Word, Reach::All) } else { (Reach::Character, Reach::LineEdge) };
    let reach = match key {
        "Backspace" | "Delete" => {
            return perform(Edit::Delete { forwards: key == "Delete", reach: step }).map(|()| true);
        }
        "a" | "A" if with_control => {
            if ui_events::fire_plain(&element, "selectstart", Flags::BUBBLES | Flags::CANCELABLE)? {
                if is_field { forms::select_all(&element) } else { content::select_all(&element) }
            }
            return Ok(true);
        }
        "ArrowLeft" | "ArrowRight" => step,
        "ArrowUp" | "ArrowDown" => Reach::Line,
        "Home" | "End" => edge,
        _ => return Ok(false),
    };
    let forwards = matches!(key, "ArrowRight" | "ArrowDown" | "End");
    if is_field {
        field::move_caret(&element, forwards, reach, keyboard::is_held("Shift"));
    } else {
        content::move_caret(&element, forwards, reach)?;
    }
    Ok(true)
}

/// Where a key takes a caret that is `at` bytes into the text.
fn travel(text: &str, at: usize, forwards: bool, reach: Reach) -> usize {
    use unicode_segmentation::UnicodeSegmentation;

    let (before, after) = text.split_at(at);
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = at + after.find('\n').unwrap_or(after.len());
    let in_same_column = |start: usize| {
        let line = text[start..].split('\n').next().unwrap_or_default();
        start + line.chars().take(before[line_start..].chars().count()).map(char::len_utf8).sum::<usize>()
    };
    match (reach, forwards) {
        (Reach::Character, true) => at + after.graphemes(true).next().map_or(0, str::len),
        (Reach::Character, false) => at - before.graphemes(true).next_back().map_or(0, str::len),
        (Reach::Word, true) => {
            at + after.unicode_word_indices().next().map_or(after.len(), |(start, word)| start + word.len())
        }
        (Reach::Word, false) => before.unicode_word_indices().next_back().map_or(0, |(start, _)| start),
        (Reach::LineEdge, true) => line_end,
        (Reach::LineEdge, false) => line_start,
        (Reach::Line, true) if line_end < text.len() => in_same_column(line_end + 1),
        (Reach::Line, false) if line_start > 0 => {
            in_same_column(travel(text, line_start - 1, false, Reach::LineEdge))
        }
        (Reach::Line | Reach::All, true) => text.len(),
        (Reach::Line | Reach::All, false) => 0,
    }
}
