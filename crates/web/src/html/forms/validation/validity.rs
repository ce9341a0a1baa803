//! What is wrong with a control's value. <https://html.spec.whatwg.org/#constraints>

use std::cell::{Cell, RefCell};

use dom::{NodeId, Tree, local_name, utf16};
use engine::{IntoJs, Realm, Result};
use url::Url;

use super::pseudo_classes;
use crate::{
    dom::nodes::{Node, with_tree},
    html::forms::{
        InputType, association, button, input, length_limit, option_value, options_of, radio_group,
        select::selectedness, shown_text, tag, text_control::Text, value_of,
    },
};

bitflags::bitflags! {
    /// <https://html.spec.whatwg.org/#validity-states>
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Faults: u16 {
        const VALUE_MISSING = 1;
        const TYPE_MISMATCH = 1 << 1;
        const PATTERN_MISMATCH = 1 << 2;
        const TOO_LONG = 1 << 3;
        const TOO_SHORT = 1 << 4;
        const RANGE_UNDERFLOW = 1 << 5;
        const RANGE_OVERFLOW = 1 << 6;
        const STEP_MISMATCH = 1 << 7;
        const BAD_INPUT = 1 << 8;
        const CUSTOM_ERROR = 1 << 9;
    }
}

impl Faults {
    /// Each with its name in `ValidityState`.
    pub fn named() -> impl Iterator<Item = (&'static str, Self)> {
        let names = "valueMissing typeMismatch patternMismatch tooLong tooShort rangeUnderflow rangeOverflow \
            stepMismatch badInput customError";
        names.split(' ').zip(Self::all())
    }
}

/// What script has said about a control.
#[derive(Default)]
pub struct Stated {
    faults: Cell<Faults>,
    pub message: RefCell<String>,
}

engine::trace!(Stated {});

/// For `setCustomValidity`, and a custom element's `setValidity`.
pub fn state_validity(control: &Node, faults: Faults, message: String) {
    let stated = control.state::<Stated>();
    stated.faults.set(faults);
    stated.message.replace(if faults.is_empty() { String::new() } else { message });
    pseudo_classes::note_change(control);
}

/// <https://html.spec.whatwg.org/#candidate-for-constraint-validation>
pub fn will_validate(tree: &Tree, control: NodeId) -> bool {
    let is_barred = match (tag(tree, control), InputType::of(tree, control)) {
        (_, Some(InputType::Hidden | InputType::Reset | InputType::Button | InputType::Image)) => true,
        ("button", _) => button::role(tree, control) != "submit",
        ("select", _) => false,
        _ => tree.has_attribute(control, &local_name!("readonly")),
    };
    association::is_submittable(tree, control)
        && !is_barred
        && !association::is_disabled(tree, control)
        && !tree.inclusive_ancestors(control).any(|node| tag(tree, node) == "datalist")
}

fn is_missing(tree: &Tree, control: &Node, value: &str) -> bool {
    let is_required = |node| tree.required(node) == Some(true);
    match InputType::of(tree, control.id) {
        Some(InputType::Radio) => {
            let group = radio_group(tree, control.id);
            group.iter().any(|&radio| is_required(radio))
                && !group.iter().any(|&radio| tree.is_checked(radio))
        }
        _ if !is_required(control.id) => false,
        Some(InputType::Checkbox) => !tree.is_checked(control.id),
        Some(InputType::File) => true,
        None if tag(tree, control.id) == "select" => {
            let placeholder = options_of(tree, control.id).next().filter(|&first| {
                selectedness::is_drop_down(tree, control.id)
                    && tree.parent(first) == Some(control.id)
                    && option_value(tree, first).is_empty()
            });
            selectedness::selected_options(tree, control.id).all(|option| Some(option) == placeholder)
        }
        _ => value.is_empty() && tree.is_read_write(control.id),
    }
}

pub fn is_local_part_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || ".!#$%&'*+/=?^_`{|}~-".contains(character)
}

/// <https://html.spec.whatwg.org/#valid-e-mail-address>
pub fn is_email_address(text: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.chars().all(|character| character.is_ascii_alphanumeric() || character == '-')
            && label.trim_matches('-') == label
    };
    text.split_once('@').is_some_and(|(local, domain)| {
        !local.is_empty() && local.chars().all(is_local_part_character) && domain.split('.').all(is_label)
    })
}

/// The addresses of an email field that takes several, or else the value.
pub fn values_in<'a>(input: &Node, value: &'a str) -> Vec<&'a str> {
    let is_list = InputType::of_element(input) == Some(InputType::Email)
        && input.has_attribute(&local_name!("multiple"));
    if is_list { value.split(',').collect() } else { vec![value] }
}

/// A pattern that does not compile is no constraint. <https://html.spec.whatwg.org/#the-pattern-attribute>
fn breaks_pattern(input: &Node, values: &[&str]) -> Result<bool> {
    let Some(pattern) = input.attribute(&local_name!("pattern")) else { return Ok(false) };
    let compile =
        |source: &str| Realm::current_global().get("RegExp")?.construct(&[source.into_js()?, "v".into_js()?]);
    let Ok(regexp) = compile(&pattern).and_then(|_| compile(&format!("^(?:{pattern})$"))) else {
        return Ok(false);
    };
    values
        .iter()
        .try_fold(false, |broken, value| Ok(broken || regexp.invoke("exec", &[value.into_js()?])?.is_null()))
}

pub fn faults_of(control: &Node) -> Result<Faults> {
    let mut faults = control.existing_state::<Stated>().map(|stated| stated.faults.get()).unwrap_or_default();
    let kind = InputType::of_element(control);
    let has_text = kind.is_some() || control.is_html(&local_name!("textarea"));
    let value = if has_text { value_of(control) } else { String::new() };
    let mut add = |fault, is_there| faults |= if is_there { fault } else { Faults::empty() };
    add(Faults::VALUE_MISSING, with_tree(|tree| is_missing(tree, control, &value)));
    let is_typed = control.existing_state::<Text>().is_some_and(|text| text.is_typed.get());
    if value.is_empty() {
        add(
            Faults::BAD_INPUT,
            is_typed && kind.is_some_and(InputType::is_numeric) && !shown_text(control).is_empty(),
        );
        return Ok(faults);
    }
    if is_typed && kind.is_none_or(InputType::is_textual) {
        let length = utf16::len(&value);
        add(
            Faults::TOO_LONG,
            length_limit(control, &local_name!("maxlength")).is_some_and(|most| length > most),
        );
        add(
            Faults::TOO_SHORT,
            length_limit(control, &local_name!("minlength")).is_some_and(|least| length < least),
        );
    }
    let Some(kind) = kind else { return Ok(faults) };
    let values = values_in(control, &value);
    add(
        Faults::TYPE_MISMATCH,
        kind == InputType::Email && !values.iter().all(|value| is_email_address(value)),
    );
    add(Faults::TYPE_MISMATCH, kind == InputType::Url && Url::parse(&value).is_err());
    add(Faults::PATTERN_MISMATCH, kind.is_textual() && breaks_pattern(control, &values)?);
    if let Some(number) = kind.to_number(&value) {
        let bounds = input::bounds_of(control);
        let (is_low, is_high) = bounds.violations(number);
        add(Faults::RANGE_UNDERFLOW, is_low);
        add(Faults::RANGE_OVERFLOW, is_high);
        add(Faults::STEP_MISMATCH, bounds.neighbours(number).0 != number);
    }
    Ok(faults)
}

pub fn is_invalid(control: &Node) -> Result<bool> {
    Ok(with_tree(|tree| will_validate(tree, control.id)) && !faults_of(control)?.is_empty())
}
