//! The names of CSS properties.

use std::sync::LazyLock;

/// Each name, and any note that was recorded with it: `=name` for an alias, or `length`.
static TABLE: LazyLock<(Vec<&str>, Vec<&str>)> = LazyLock::new(|| {
    include_str!("properties.txt").lines().map(|line| line.split_once(' ').unwrap_or((line, ""))).unzip()
});

/// The properties that Chromium 156 has on `CSSStyleDeclaration` and accepts in `CSS.supports`, sorted.
pub fn properties() -> &'static [&'static str] {
    &TABLE.0
}

fn note_on(name: &str) -> Option<&'static str> {
    properties().binary_search(&name).ok().map(|index| TABLE.1[index])
}

pub(super) fn alias_target(name: &str) -> Option<&'static str> {
    note_on(name)?.strip_prefix('=')
}

/// Whether a number in the property's value can only be a length. `None` if there is no such property.
pub(super) fn takes_lengths(name: &str) -> Option<bool> {
    note_on(name).map(|note| note == "length")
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
