//! Drawings that are refused before usvg sees them.

use usvg::roxmltree::Document;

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
