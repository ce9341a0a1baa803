//! What is kept from usvg.

use usvg::roxmltree::Document;

use crate::ElementData;

const LARGEST_IN_A_CURVE: f64 = 1e15;
const WIDEST_STROKE: f64 = 1e5;
/// At least what an inch is in pixels, or an `em` of any usual size.
const LARGEST_UNIT: f64 = 100.0;

/// Looks in the text, since a width may be in an attribute, a `style` or a sheet.
fn has_vast_strokes(text: &str) -> bool {
    text.split("stroke-width").skip(1).any(|rest| {
        let value = rest.trim_start_matches(|next: char| next.is_whitespace() || "=:'\"".contains(next));
        let length = value.split(|next: char| !next.is_ascii_alphanumeric() && !".+%".contains(next)).next();
        let length = length.unwrap_or_default().trim_end_matches("px");
        let number = length.trim_end_matches(|next: char| !next.is_ascii_digit());
        let unit = if number.len() < length.len() { LARGEST_UNIT } else { 1.0 };
        number.parse().is_ok_and(|number: f64| number * unit > WIDEST_STROKE)
    })
}

/// usvg makes millions of pieces of each such curve, and of a curve's outline under such a stroke.
pub(crate) fn has_vast_curves(document: &Document) -> bool {
    if has_vast_strokes(document.input_text()) {
        return true;
    }
    let attributes = document.descendants().flat_map(|node| node.attributes());
    attributes
        .filter(|attribute| matches!(attribute.name(), "r" | "rx" | "ry" | "d"))
        .flat_map(|attribute| {
            attribute.value().split(|next| !matches!(next, '0'..='9' | '.' | 'e' | 'E' | '+'))
        })
        .any(|number| {
            number.trim_end_matches('e').parse().is_ok_and(|number: f64| number > LARGEST_IN_A_CURVE)
        })
}

/// An inline `svg` with only what gives it a size. Its content is parsed when it is painted.
pub(crate) fn root_alone(svg: &ElementData) -> String {
    let attributes = ["width", "height", "viewBox", "font-size"].map(|name| {
        let found = svg.attrs.iter().find(|attribute| &*attribute.name.local == name);
        found
            .map(|found| format!(" {name}='{}'", found.value.replace(['&', '<', '\''], "?")))
            .unwrap_or_default()
    });
    format!("<svg xmlns='http://www.w3.org/2000/svg'{}/>", attributes.concat())
}
