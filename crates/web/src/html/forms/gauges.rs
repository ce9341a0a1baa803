//! <https://html.spec.whatwg.org/#the-progress-element> and <https://html.spec.whatwg.org/#the-meter-element>

use dom::local_name;
use engine::{Interface, Members, Thrown};

use super::{
    input::microsyntaxes::{format_number, parse_number},
    label,
};
use crate::{
    dom::nodes::{Node, attributes, receiver},
    html::elements::{html_interface, reactions::CeReactions, reflection::Unchecked},
};

receiver!(ThisProgress: html "progress");

fn number(gauge: &Node, name: &str) -> Option<f64> {
    parse_number(gauge.attribute(&name.into())?.trim_ascii())
}

fn define_numbers(
    members: &mut Members,
    interface: &'static Interface,
    names: &[&'static str],
    get: fn(&Node, &str) -> f64,
) {
    for &name in names {
        members.attribute(
            name,
            move |this: Unchecked| this.check(interface).map(|gauge| get(&gauge, name)),
            move |this: Unchecked, value: f64, _: CeReactions| match this.check(interface)? {
                _ if !value.is_finite() => {
                    Err(Thrown::type_error("The provided double value is non-finite."))
                }
                gauge if gauge.is_html(&local_name!("progress")) && name == "max" && value <= 0.0 => Ok(()),
                gauge => attributes::set(gauge.id, name.into(), &format_number(value)),
            },
        );
    }
    label::define_labels(members, interface);
}

fn progress_point(progress: &Node, name: &str) -> f64 {
    let max = number(progress, "max").filter(|&max| max > 0.0).unwrap_or(1.0);
    if name == "max" { max } else { number(progress, "value").unwrap_or(0.0).clamp(0.0, max) }
}

fn meter_point(meter: &Node, name: &str) -> f64 {
    let min = number(meter, "min").unwrap_or(0.0);
    let max = number(meter, "max").unwrap_or(1.0).max(min);
    let (default, least) = match name {
        "min" | "low" => (min, min),
        "max" => (max, min),
        "high" => (max, meter_point(meter, "low")),
        "optimum" => (min.midpoint(max), min),
        _ => (0.0, min),
    };
    number(meter, name).unwrap_or(default).clamp(least, max)
}

html_interface!(pub HTML_PROGRESS_ELEMENT: "HTMLProgressElement", [], |members| {
    define_numbers(members, &HTML_PROGRESS_ELEMENT, &["value", "max"], progress_point);
    members.getter("position", |this: ThisProgress| match this.has_attribute(&local_name!("value")) {
        true => progress_point(&this, "value") / progress_point(&this, "max"),
        false => -1.0,
    });
});

html_interface!(pub HTML_METER_ELEMENT: "HTMLMeterElement", [], |members| {
    define_numbers(members, &HTML_METER_ELEMENT, &["value", "min", "max", "low", "high", "optimum"], meter_point);
});
