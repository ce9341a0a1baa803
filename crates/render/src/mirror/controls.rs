//! What each form control shows, and what decides its size.

use blitz_dom::flow::control::{Control, ICON_SIZE, Kind};
use dom::{NodeId, Tree, local_name};
use style::context::QuirksMode;

use super::{Host, hints::integer};

/// Only so much of a value is laid out.
const MAX_TEXT_CHARS: usize = 100_000;

pub(super) fn of(tree: &Tree, host: &dyn Host, element: NodeId) -> Option<Control> {
    let attribute = |name| tree.attribute(element, &name);
    let count =
        |name, default| attribute(name).and_then(integer).filter(|&count| count > 0).unwrap_or(default);
    let plain = |kind, text: &str| Control::new(kind, text.into(), false);
    let widget = |width, height| plain(Kind::Widget { width, height, descent: 0.0 }, "");
    let editable = |kind, empty: &str| match host.shown_text(element) {
        text if text.is_empty() => Control::new(
            kind,
            attribute(local_name!("placeholder")).unwrap_or(empty).into(),
            empty.is_empty(),
        ),
        text if tree.input_type(element) == Some("password") => {
            plain(kind, &"•".repeat(text.chars().take(MAX_TEXT_CHARS).count()))
        }
        text => plain(kind, &text.chars().take(MAX_TEXT_CHARS).collect::<String>()),
    };
    // A field has room for its widest value.
    let picker = |empty, sample, extra| editable(Kind::Picker { sample, extra }, empty);
    let button = |label| plain(Kind::Button, attribute(local_name!("value")).unwrap_or(label));
    Some(match (&**tree.html_name(element)?, tree.input_type(element).unwrap_or_default()) {
        ("input", "checkbox" | "radio") => widget(13.0, 13.0),
        ("input", "range") => widget(129.0, 16.0),
        ("input", "color") => plain(Kind::Widget { width: 44.0, height: 23.0, descent: 4.0 }, ""),
        ("input", "button" | "image") => button(""),
        ("input", "submit") => button("Submit"),
        ("input", "reset") => button("Reset"),
        ("input", "file") => plain(Kind::File, "Choose File   No file chosen"),
        ("input", "date") => picker("mm/dd/yyyy", "mm/dd/yyyy", (40.33, 17.33)),
        ("input", "datetime-local") => picker("mm/dd/yyyy, --:-- --", "mm/dd/yyyy, 00:00 AM", (41.33, 17.33)),
        ("input", "month") => picker("--------- ----", "September 0000", (37.33, 17.33)),
        ("input", "time") => picker("--:-- --", "00:00 AM", (30.0, 20.0)),
        ("input", "week") => picker("Week --, ----", "Week 00, 0000", (37.33, 17.33)),
        ("input", "number") => {
            let digits = |name| {
                attribute(name).filter(|bound| bound.parse::<f64>().is_ok()).map(|bound| bound.len() as u32)
            };
            let columns =
                digits(local_name!("min")).zip(digits(local_name!("max"))).map(|(min, max)| min.max(max));
            editable(Kind::Field { columns: columns.unwrap_or(20), has_spinner: columns.is_some() }, "")
        }
        ("input", _) => {
            editable(Kind::Field { columns: count(local_name!("size"), 20), has_spinner: false }, "")
        }
        ("textarea", _) => editable(
            Kind::Area { columns: count(local_name!("cols"), 20), rows: count(local_name!("rows"), 2) },
            "",
        ),
        // <https://html.spec.whatwg.org/#images-3>
        ("img", _) if host.is_broken(element) => {
            let has_size = attribute(local_name!("width")).and(attribute(local_name!("height"))).is_some();
            match attribute(local_name!("alt")) {
                Some("") => return None,
                Some(_) if has_size && crate::css::quirks_mode(tree, element) == QuirksMode::Quirks => {
                    return None;
                }
                Some(alt) => plain(Kind::AltText, &alt.chars().take(MAX_TEXT_CHARS).collect::<String>()),
                None => attribute(local_name!("src")).map(|_| widget(ICON_SIZE, ICON_SIZE))?,
            }
        }
        ("meter" | "progress", _) => widget(0.0, 0.0),
        ("select", _) => {
            let is_multiple = attribute(local_name!("multiple")).is_some();
            match count(local_name!("size"), if is_multiple { 4 } else { 1 }) {
                1 if !is_multiple => menu(tree, element),
                rows => plain(Kind::ListBox { rows }, ""),
            }
        }
        _ => return None,
    })
}

fn menu(tree: &Tree, select: NodeId) -> Control {
    let (mut labels, mut shown) = (String::new(), String::new());
    for option in tree.descendants(select).filter(|&node| tree.is_html(node, &local_name!("option"))) {
        let stated = tree.attribute(option, &local_name!("label")).filter(|label| !label.is_empty());
        let text = stated.map_or_else(|| tree.descendant_text_content(option), String::from);
        let label = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        let indent = if tree.parent(option) == Some(select) { "" } else { "    " };
        labels.extend([indent, &label, "\n"]);
        if tree.is_checked(option) {
            shown = label;
        }
    }
    Control::new(Kind::Menu { labels }, shown, false)
}

/// The control that takes its text from this node, which is at most a text in an option in a group.
pub(super) fn showing(tree: &Tree, node: NodeId) -> Option<NodeId> {
    let is_control = |&node: &NodeId| {
        tree.is_html(node, &local_name!("select")) || tree.is_html(node, &local_name!("textarea"))
    };
    tree.inclusive_ancestors(node).take(4).find(is_control)
}
