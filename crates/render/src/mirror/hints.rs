//! [Presentational hints](https://html.spec.whatwg.org/#presentational-hints): attributes that stand for declarations.

use std::fmt::Write;

use dom::{NodeId, Tree, local_name, ns};

type Convert = fn(&str) -> Option<String>;

const EMBEDDED: &str = "embed iframe img input marquee object video";
const TABLE_PARTS: &str = "col colgroup tbody td tfoot th thead tr";

/// The attribute, the elements that take it, the properties that it sets and their value.
const HINTS: &[(&str, &str, &str, Convert)] = &[
    ("align", "div p h1 h2 h3 h4 h5 h6 legend", "text-align", text_alignment),
    ("align", TABLE_PARTS, "text-align", text_alignment),
    ("align", "embed iframe img input object table", "float", |value| one_of(value, &["left", "right"])),
    ("align", EMBEDDED, "vertical-align", |value| one_of(value, &["top", "middle"])),
    ("align", "hr table", "margin-inline", |value| one_of(value, &["center"]).map(|_| "auto".into())),
    ("bgcolor", "body marquee table tbody td tfoot th thead tr", "background-color", color),
    ("border", "img input object table", "border-width", |value| pixels(value).or(Some("1px".into()))),
    ("border", "img input object", "border-style", |_| Some("solid".into())),
    ("border", "table", "border-style", |value| (integer(value) != Some(0)).then(|| "outset".into())),
    ("cellspacing", "table", "border-spacing", pixels),
    ("clear", "br", "clear", |value| one_of(value, &["left", "right"]).or(Some("both".into()))),
    ("color", "font hr", "color", color),
    ("face", "font", "font-family", |value| (!value.contains([';', '!'])).then(|| value.into())),
    ("frameborder", "iframe", "border-width", |value| (integer(value).unwrap_or(0) == 0).then(|| "0".into())),
    ("height", EMBEDDED, "height", dimension),
    ("height", "table tbody td tfoot th thead tr", "height", dimension),
    ("hspace", EMBEDDED, "margin-inline", dimension),
    ("leftmargin", "body", "margin-inline", pixels),
    ("marginheight", "body", "margin-block", pixels),
    ("marginwidth", "body", "margin-inline", pixels),
    ("nowrap", "td th", "white-space", |_| Some("nowrap".into())),
    ("size", "font", "font-size", font_size),
    ("text", "body", "color", color),
    ("topmargin", "body", "margin-block", pixels),
    ("valign", TABLE_PARTS, "vertical-align", |value| {
        one_of(value, &["top", "middle", "bottom", "baseline"])
    }),
    ("vspace", EMBEDDED, "margin-block", dimension),
    ("width", EMBEDDED, "width", dimension),
    ("width", "col colgroup hr table td th", "width", |value| dimension(value).filter(|size| size != "0px")),
];

/// As the text of a declaration block.
pub(super) fn of(tree: &Tree, element: NodeId) -> String {
    let mut css = String::new();
    let mut add =
        |property: &str, value: Option<String>| _ = value.map(|value| write!(css, "{property}:{value};"));
    let Some(name) = tree.element(element).map(|element| &element.name) else { return String::new() };
    let (tag, attribute) = (&*name.local, |name| tree.attribute(element, &name));
    let size = [("width", attribute(local_name!("width"))), ("height", attribute(local_name!("height")))];
    if name.ns == ns!(svg) && tag == "svg" {
        let has_ratio = attribute(local_name!("viewBox")).is_some();
        for ((property, value), default) in size.into_iter().zip(["300", "150"]) {
            let value = value.or((!has_ratio).then_some(default));
            let value = value.filter(|value| !value.contains([';', '!']));
            add(
                property,
                value.map(|value| value.trim().parse().map_or(value.into(), |n: f32| format!("{n}px"))),
            );
        }
    }
    if name.ns == ns!(html) && tree.input_type(element).is_none_or(|kind| kind == "image") {
        for present in tree.attributes(element) {
            for (_, tags, property, convert) in HINTS.iter().filter(|hint| *hint.0 == *present.name.local) {
                add(property, convert(&present.value).filter(|_| tags.split(' ').any(|taker| taker == tag)));
            }
        }
        if let ("img" | "video", [Some(width), Some(height)]) = (tag, size.map(|(_, value)| integer(value?)))
        {
            add("aspect-ratio", Some(format!("auto {width} / {height}")));
        }
        if matches!(tag, "td" | "th")
            && let Some(table) = tree
                .inclusive_ancestors(element)
                .take(4)
                .find(|&node| tree.is_html(node, &local_name!("table")))
        {
            add("padding", tree.attribute(table, &local_name!("cellpadding")).and_then(pixels));
            let border =
                tree.attribute(table, &local_name!("border")).filter(|value| integer(value) != Some(0));
            add("border", border.map(|_| "1px inset gray".into()));
        }
    }
    css
}

fn one_of(value: &str, keywords: &[&str]) -> Option<String> {
    keywords.iter().find(|keyword| keyword.eq_ignore_ascii_case(value)).map(|&keyword| keyword.into())
}

/// These align blocks too.
fn text_alignment(value: &str) -> Option<String> {
    let side = one_of(value, &["left", "right", "center"]).map(|side| format!("-moz-{side}"));
    side.or_else(|| one_of(value, &["justify"]))
}

pub(super) fn integer(value: &str) -> Option<u32> {
    style::servo::attr::parse_unsigned_integer(value.chars()).ok()
}

fn pixels(value: &str) -> Option<String> {
    integer(value).map(|pixels| format!("{pixels}px"))
}

fn dimension(value: &str) -> Option<String> {
    let value = value.trim_ascii_start();
    let (number, unit) =
        value.split_at(value.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(value.len()));
    Some(format!("{}{}", number.parse::<f32>().ok()?, if unit.starts_with('%') { "%" } else { "px" }))
}

fn color(value: &str) -> Option<String> {
    let word = value.trim_ascii().trim_start_matches('#');
    let hash = if word.bytes().all(|byte| byte.is_ascii_hexdigit()) { "#" } else { "" };
    word.bytes().all(|byte| byte.is_ascii_alphanumeric()).then(|| format!("{hash}{word}"))
}

fn font_size(value: &str) -> Option<String> {
    const SIZES: [&str; 7] = ["x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"];
    let size = i32::from(value.trim().parse::<i8>().ok()?)
        + if value.trim().starts_with(['+', '-']) { 3 } else { 0 };
    Some(SIZES[size.clamp(1, 7) as usize - 1].into())
}
