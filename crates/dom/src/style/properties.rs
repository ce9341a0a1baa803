//! The names of CSS properties.

use std::sync::LazyLock;

/// The properties that Chromium 156 has on `CSSStyleDeclaration` and accepts in `CSS.supports`, sorted.
pub fn properties() -> &'static [&'static str] {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("properties.txt").lines().collect());
    &NAMES
}

/// Whether a lower-case name is a known property or a custom one.
pub fn is_supported(name: &str) -> bool {
    (name.len() > 2 && name.starts_with("--")) || properties().binary_search(&name).is_ok()
}

/// <https://drafts.csswg.org/cssom/#css-property-to-idl-attribute>
pub fn idl_attribute(property: &str, lowercase_first: bool) -> String {
    let mut words = property.split('-').skip(usize::from(lowercase_first));
    let mut attribute = String::from(words.next().unwrap_or_default());
    for mut letters in words.map(str::chars) {
        attribute.extend(letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters));
    }
    attribute
}

/// The property that an attribute such as `zIndex`, `z-index` or `webkitMask` stands for.
pub fn property_for_idl_attribute(attribute: &str) -> Option<&'static str> {
    let mut name = String::with_capacity(attribute.len() + 4);
    if attribute.contains('-') {
        name.push_str(attribute);
    } else {
        name.push_str(if attribute.starts_with("webkit") { "-" } else { "" });
        for c in attribute.chars() {
            name.extend(c.is_ascii_uppercase().then_some('-').into_iter().chain([c.to_ascii_lowercase()]));
        }
    }
    properties().binary_search(&&*name).ok().map(|index| properties()[index])
}
