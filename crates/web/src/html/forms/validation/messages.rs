//! `validationMessage`, as Chromium words it in American English.

use dom::{local_name, utf16};
use engine::Result;

use super::validity::{self, Faults, Stated};
use crate::{
    dom::nodes::Node,
    html::forms::{InputType, input, length_limit, value_of},
};

fn for_missing(control: &Node) -> &'static str {
    match InputType::of_element(control) {
        Some(InputType::Checkbox) => "Please check this box if you want to proceed.",
        Some(InputType::Radio) => "Please select one of these options.",
        Some(InputType::File) => "Please select a file.",
        None if control.is_html(&local_name!("select")) => "Please select an item in the list.",
        _ => "Please fill out this field.",
    }
}

fn for_address(address: &str) -> String {
    let Some((local, domain)) = address.split_once('@') else {
        return format!("Please include an '@' in the email address. '{address}' is missing an '@'.");
    };
    let in_local = local.chars().find(|&character| !validity::is_local_part_character(character));
    let in_domain =
        domain.chars().find(|&character| !character.is_ascii_alphanumeric() && !".-".contains(character));
    match (in_local, in_domain) {
        _ if local.is_empty() => format!("Please enter a part followed by '@'. '{address}' is incomplete."),
        _ if domain.is_empty() => format!("Please enter a part following '@'. '{address}' is incomplete."),
        (Some(symbol), _) => format!("A part followed by '@' should not contain the symbol '{symbol}'."),
        (_, Some(symbol)) => format!("A part following '@' should not contain the symbol '{symbol}'."),
        _ if domain.split('.').any(str::is_empty) => {
            format!("'.' is used at a wrong position in '{domain}'.")
        }
        _ => "Please enter an email address.".into(),
    }
}

fn for_length(control: &Node, value: &str, is_long: bool) -> String {
    let (verb, name, side) =
        if is_long { ("shorten", "maxlength", "less") } else { ("lengthen", "minlength", "more") };
    let (limit, length) = (length_limit(control, &name.into()).unwrap_or_default(), utf16::len(value));
    let plural = if length == 1 { "" } else { "s" };
    format!(
        "Please {verb} this text to {limit} characters or {side} (you are currently using {length} character{plural})."
    )
}

fn for_number(input: &Node, kind: InputType, number: f64) -> String {
    let bounds = input::bounds_of(input);
    let show = |bound: Option<f64>| kind.display(bound.unwrap_or_default());
    let (min, max) = (show(bounds.min), show(bounds.max));
    let (below, above) = bounds.neighbours(number);
    match bounds.violations(number) {
        (false, false) if bounds.violations(above).1 => {
            format!("Please enter a valid value. The nearest valid value is {}.", kind.display(below))
        }
        (false, false) => {
            let (below, above) = (kind.display(below), kind.display(above));
            format!("Please enter a valid value. The two nearest valid values are {below} and {above}.")
        }
        _ if bounds.min == bounds.max => format!("Value must be {min}."),
        (true, _) if kind.is_temporal() => format!("Value must be {min} or later."),
        (true, _) => format!("Value must be greater than or equal to {min}."),
        _ if kind.is_temporal() => format!("Value must be {max} or earlier."),
        _ => format!("Value must be less than or equal to {max}."),
    }
}

pub fn validation_message(control: &Node) -> Result<String> {
    if !validity::is_invalid(control)? {
        return Ok(String::new());
    }
    let (faults, value, kind) =
        (validity::faults_of(control)?, value_of(control), InputType::of_element(control));
    let (stated, has) =
        (control.state::<Stated>().message.borrow().clone(), |fault| faults.intersects(fault));
    Ok(match kind {
        _ if !stated.is_empty() => stated,
        Some(InputType::Number) if has(Faults::BAD_INPUT) => "Please enter a number.".into(),
        _ if has(Faults::BAD_INPUT) => {
            "Please enter a valid value. The field is incomplete or has an invalid date.".into()
        }
        _ if has(Faults::VALUE_MISSING) => for_missing(control).into(),
        Some(InputType::Url) if has(Faults::TYPE_MISMATCH) => "Please enter a URL.".into(),
        _ if has(Faults::TYPE_MISMATCH) => {
            let mut addresses = validity::values_in(control, &value).into_iter();
            for_address(addresses.find(|address| !validity::is_email_address(address)).unwrap_or_default())
        }
        _ if has(Faults::PATTERN_MISMATCH) => "Please match the requested format.".into(),
        Some(kind) if kind.is_numeric() => {
            for_number(control, kind, kind.to_number(&value).unwrap_or_default())
        }
        _ => for_length(control, &value, has(Faults::TOO_LONG)),
    })
}
