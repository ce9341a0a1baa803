//! What is kept from usvg.

use usvg::roxmltree::Document;

use crate::ElementData;

const LARGEST_IN_A_CURVE: f64 = 1e15;

/// usvg makes millions of pieces of each such curve.
pub(crate) fn has_vast_curves(document: &Document) -> bool {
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
