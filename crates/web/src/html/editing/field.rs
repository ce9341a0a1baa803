//! Editing in an `input` or a `textarea`.

use std::ops::Range;

use dom::{local_name, utf16};
use engine::Obj;

use super::{Edit, Reach, travel};
use crate::{
    dom::nodes::Node,
    html::{
        focus::Trigger,
        forms::{self, Direction, InputType, Selection},
    },
};

/// The text and its selection, in bytes.
fn read(field: &Obj<Node>) -> (String, Range<usize>) {
    let (text, selection) = (forms::shown_text(field), forms::selection(field));
    let range = utf16::byte_offset(&text, selection.start)..utf16::byte_offset(&text, selection.end);
    (text, range)
}

fn select(field: &Obj<Node>, text: &str, anchor: usize, caret: usize) {
    let direction = if caret < anchor { Direction::Backward } else { Direction::Forward };
    let [start, end] = [anchor.min(caret), anchor.max(caret)].map(|at| utf16::len(&text[..at]));
    forms::select_range(field, Selection { start, end, direction }, start != end);
}

pub fn focused(field: &Obj<Node>, trigger: Trigger) {
    if trigger == Trigger::Key && field.is_html(&local_name!("input")) {
        forms::select_all(field);
    }
    forms::announce_selection(field);
}

pub fn clicked(field: &Obj<Node>, clicks: i32) {
    let text = forms::shown_text(field);
    let anchor = if clicks == 2 { travel(&text, text.len(), false, Reach::Word) } else { text.len() };
    select(field, &text, anchor, text.len());
}

pub fn move_caret(field: &Obj<Node>, forwards: bool, reach: Reach, extends: bool) {
    let (text, Range { start, end }) = read(field);
    let is_backward = forms::selection(field).direction == Direction::Backward;
    let (anchor, caret) = if is_backward { (end, start) } else { (start, end) };
    let edge = if forwards { end } else { start };
    let caret = match reach {
        Reach::Character if !extends && start != end => edge,
        _ => travel(&text, if extends { caret } else { edge }, forwards, reach),
    };
    select(field, &text, if extends { anchor } else { caret }, caret);
}

/// Whether the field takes `typed` between the two parts of its text.
fn accepts(field: &Obj<Node>, before: &str, typed: &str, after: &str) -> bool {
    if InputType::of_element(field) != Some(InputType::Number) {
        let length: usize = [before, typed, after].map(utf16::len).iter().sum();
        return forms::length_limit(field, &local_name!("maxlength")).is_none_or(|most| most >= length);
    }
    let has = |marks: &[char]| before.contains(marks) || after.contains(marks);
    match typed {
        "." => !has(&['.']) && !before.contains(['e', 'E']),
        "e" | "E" => !has(&['e', 'E']) && !after.contains('.'),
        "+" | "-" => before.matches(['+', '-']).count() + after.matches(['+', '-']).count() < 2,
        _ => typed.bytes().all(|byte| byte.is_ascii_digit()),
    }
}

/// Returns whether the text changed.
pub fn apply(field: &Obj<Node>, edit: Edit) -> bool {
    let (mut text, mut range) = read(field);
    let typed = match edit {
        Edit::Insert(typed) => typed,
        Edit::Break => "\n",
        Edit::Delete { forwards, reach } => {
            if range.is_empty() {
                let reached = travel(&text, range.start, forwards, reach);
                range = reached.min(range.start)..reached.max(range.end);
            }
            ""
        }
    };
    let typed = if accepts(field, &text[..range.start], typed, &text[range.end..]) { typed } else { "" };
    if typed.is_empty() && range.is_empty() {
        return false;
    }
    let caret = range.start + typed.len();
    text.replace_range(range, typed);
    forms::set_text_as_user(field, text.clone());
    select(field, &text, caret, caret);
    forms::announce_selection(field);
    true
}
