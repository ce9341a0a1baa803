//! <https://html.spec.whatwg.org/#the-input-element>

mod bounds;
mod checkedness;
mod kind;
pub(super) mod microsyntaxes;
mod segments;

pub use bounds::{Bounds, tidy};
pub use checkedness::{radio_group, set_checked};
use std::cell::RefCell;

use dom::{ElementState, local_name};
use engine::{Class, IntoJs, Obj, Object, Opt, Result, Thrown, Value};

use super::{
    association, button, label, selection,
    text_control::{self, Text, set_value},
    validation::constraints,
    value_of,
};
use crate::{
    dom::nodes::{
        Node, NullAsEmpty,
        attributes::{self, AttributeChange},
        find, receiver, with_tree, with_tree_mut,
    },
    file_api::FileList,
    html::elements::{
        html_interface,
        reactions::CeReactions,
        reflection::{boolean, non_negative, positive, string, unsigned, url},
        steps::Steps,
    },
};

pub use kind::{InputType, ValueMode};
pub use segments::{rewind_segments, type_into_segment};

receiver!(ThisInput: html "input");

impl InputType {
    pub fn of_element(element: &Node) -> Option<Self> {
        with_tree(|tree| Self::of(tree, element.id))
    }
}

fn type_of(input: &Node) -> InputType {
    InputType::of_element(input).unwrap_or(InputType::Text)
}

pub fn bounds_of(input: &Node) -> Bounds {
    with_tree(|tree| Bounds::of(tree, input.id, type_of(input)))
}

pub static STEPS: Steps = Steps {
    inserted: Some(checkedness::uncheck_others),
    attribute_changed: Some(attribute_changed),
    cloned: Some(|original, copy| {
        checkedness::copy(original, copy)?;
        text_control::copy_value(original, copy)
    }),
    pre_activate: Some(checkedness::pre_activate),
    cancel_activation: Some(checkedness::cancel_activation),
    activate: Some(|input, click| match type_of(input) {
        InputType::Checkbox | InputType::Radio => checkedness::activate(input),
        _ => button::activate(input, click),
    }),
    ..Steps::NONE
};

fn attribute_changed(input: &Obj<Node>, change: &AttributeChange) -> Result<()> {
    match &*change.name.local {
        _ if !change.name.ns.is_empty() => Ok(()),
        "type" => type_changed(input, InputType::from_attribute(change.old)),
        "checked" if change.old.is_some() != change.new.is_some() => checkedness::follow_attribute(input),
        "name" | "form" => checkedness::uncheck_others(input),
        "min" | "max" | "step" if type_of(input) == InputType::Range => {
            sanitize_again(input);
            Ok(())
        }
        _ => Ok(()),
    }
}

fn sanitize_again(input: &Obj<Node>) {
    if let Some(text) = text_control::dirty_text(input) {
        set_value(input, Some(&text));
    }
}

/// <https://html.spec.whatwg.org/#input-type-change>
fn type_changed(input: &Obj<Node>, old: InputType) -> Result<()> {
    let new = type_of(input);
    if new.mode() == ValueMode::Value {
        return {
            if new != old {
                sanitize_again(input);
            }
            Ok(())
        };
    }
    let text = input.existing_state::<Text>().and_then(|state| state.dirty.take());
    if let Some(text) = text.filter(|text| !text.is_empty() && new.mode() != ValueMode::Filename) {
        attributes::set(input.id, local_name!("value"), &text)?;
    }
    checkedness::uncheck_others(input)
}

/// <https://html.spec.whatwg.org/#the-input-element:concept-form-reset-control>
pub fn reset(input: &Obj<Node>) -> Result<()> {
    set_value(input, None);
    checkedness::reset(input)
}

/// <https://html.spec.whatwg.org/#concept-input-type-file-selected>
#[derive(Default)]
struct SelectedFiles(RefCell<Option<Obj<FileList>>>);

engine::trace!(SelectedFiles { 0: list });

pub fn files(input: &Node) -> Result<Obj<FileList>> {
    let selected = &input.state::<SelectedFiles>().0;
    let list = selected.take().map_or_else(|| Obj::new(FileList::default()), Ok)?;
    selected.replace(Some(list.clone()));
    Ok(list)
}

fn invalid_state(message: &str) -> Thrown {
    Thrown::dom("InvalidStateError", message)
}

fn assign_value(this: ThisInput, NullAsEmpty(value): NullAsEmpty, _: CeReactions) -> Result<()> {
    match type_of(&this).mode() {
        ValueMode::Value => {
            set_value(&this, Some(&value.text()));
            Ok(())
        }
        ValueMode::Default | ValueMode::DefaultOn => {
            attributes::set(this.id, local_name!("value"), &value.text())
        }
        ValueMode::Filename if value.text().is_empty() => Ok(()),
        ValueMode::Filename => Err(invalid_state(
            "This input element accepts a filename, which may only be programmatically set to the empty string.",
        )),
    }
}

fn assign_number(this: ThisInput, number: f64) -> Result<()> {
    match type_of(&this) {
        _ if number.is_infinite() => Err(Thrown::type_error("The value provided is infinite.")),
        kind if kind.is_numeric() => {
            set_value(&this, Some(&kind.format(number)));
            Ok(())
        }
        _ => Err(invalid_state("This input element does not support Number values.")),
    }
}

/// The type, if `valueAsDate` applies to it.
fn date_type_of(input: &Node) -> Option<InputType> {
    Some(type_of(input)).filter(|&kind| kind.is_temporal() && kind != InputType::DateTime)
}

fn assign_date(this: ThisInput, date: Option<Object>) -> Result<()> {
    let kind = date_type_of(&this)
        .ok_or_else(|| invalid_state("This input element does not support Date values."))?;
    let milliseconds = match date {
        Some(date) if date.class() == Class::Date => date.inner_value()?.to()?,
        Some(_) => return Err(Thrown::type_error("The provided value is not a Date.")),
        None => f64::NAN,
    };
    set_value(&this, Some(&kind.format_time_value(milliseconds)));
    Ok(())
}

/// The value after so many steps, unless it stays.
pub fn stepped_value(input: &Node, count: f64) -> Option<String> {
    let kind = type_of(input);
    bounds_of(input).step_by(kind.to_number(&value_of(input)), count).map(|number| kind.format(number))
}

fn step(input: &Obj<Node>, count: f64) -> Result<()> {
    if !type_of(input).is_numeric() {
        return Err(invalid_state("This form element is not steppable."));
    }
    bounds_of(input)
        .step
        .ok_or_else(|| invalid_state("This form element does not have an allowed value step."))?;
    stepped_value(input, count).iter().for_each(|value| set_value(input, Some(value)));
    Ok(())
}

html_interface!(pub HTML_INPUT_ELEMENT: "HTMLInputElement", [
    string("accept"), string("align"), string("alt"), string("autocomplete"), boolean("defaultChecked").of("checked"),
    string("defaultValue").of("value"), string("dirName"), boolean("disabled"), unsigned("height", 0), string("max"),
    non_negative("maxLength"), string("min"), non_negative("minLength"), boolean("multiple"), string("name"),
    string("pattern"), string("placeholder"), boolean("readOnly"), boolean("required"), positive("size", 20), url("src"),
    string("step"), string("useMap"), unsigned("width", 0),
], |members| {
    members.attribute(
        "type",
        |this: ThisInput| type_of(&this),
        |this: ThisInput, kind: String, _: CeReactions| attributes::set(this.id, local_name!("type"), &kind),
    );
    members.attribute("value", |this: ThisInput| value_of(&this), assign_value);
    members.attribute(
        "checked",
        |this: ThisInput| checkedness::is_checked(&this),
        |this: ThisInput, checked: bool| checkedness::set_checked(&this, checked),
    );
    members.attribute(
        "indeterminate",
        |this: ThisInput| with_tree(|tree| tree.has_state(this.id, ElementState::INDETERMINATE)),
        |this: ThisInput, on: bool| with_tree_mut(|tree| tree.set_state(this.id, ElementState::INDETERMINATE, on)),
    );
    members.attribute("valueAsNumber", |this: ThisInput| type_of(&this).to_number(&value_of(&this)).unwrap_or(f64::NAN), assign_number);
    members.attribute(
        "valueAsDate",
        |this: ThisInput| date_type_of(&this).and_then(|kind| kind.to_time_value(&value_of(&this))).map(Value::new_date).into_js(),
        assign_date,
    );
    members.attribute(
        "files",
        |this: ThisInput| (type_of(&this) == InputType::File).then(|| files(&this)),
        |this: ThisInput, list: Option<Obj<FileList>>| list.into_iter().for_each(|list| drop(this.state::<SelectedFiles>().0.replace(Some(list)))),
    );
    members.getter("list", |this: ThisInput| find(|tree| {
        let list = tree.element_by_id(tree.root(this.id), tree.attribute(this.id, &local_name!("list"))?);
        list.filter(|&list| tree.is_html(list, &local_name!("datalist")))
    }));
    for (name, sign) in [("stepUp", 1.0), ("stepDown", -1.0)] {
        members.method(name, move |this: ThisInput, Opt::<i32>(count)| step(&this, sign * f64::from(count.unwrap_or(1))));
    }
    for define in [association::define_form, button::define_overrides, constraints::define, label::define_labels, selection::define] {
        define(members, &HTML_INPUT_ELEMENT);
    }
});
