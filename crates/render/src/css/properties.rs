//! The names of CSS properties.

use std::{borrow::Cow, sync::LazyLock};

use style::properties::PropertyId;

/// A property that Stylo lacks is kept in a custom property: this, and then its name.
pub(crate) const STAND_IN: &str = "--\u{e000}";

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

/// What Stylo is to call a property. `None` if Chromium has no such property.
pub(crate) fn stylo_name(name: &str) -> Option<Cow<'_, str>> {
    super::enable_features();
    if name.starts_with("--") {
        return Some(name.into());
    }
    let find = |name: &str| properties().binary_search(&name).ok();
    let index = find(name).or_else(|| find(&name.to_ascii_lowercase()))?;
    let name = TABLE.1[index].strip_prefix('=').unwrap_or(TABLE.0[index]);
    let is_known = PropertyId::parse_enabled_for_all_content(name).is_ok();
    Some(if is_known { name.into() } else { format!("{STAND_IN}{name}").into() })
}

/// Whether a number in the property's value can only be a length.
pub(super) fn takes_lengths(name: &str) -> bool {
    note_on(name) == Some("length")
}

/// The name, the flags and the initial value of each property, as `tests/layout/properties.mjs` records them.
static COMPUTED: LazyLock<Vec<[&str; 3]>> = LazyLock::new(|| {
    let columns = include_str!("computed.txt").lines().map(|line| line.splitn(3, ' '));
    columns.map(|mut columns| [(); 3].map(|()| columns.next().unwrap_or_default())).collect()
});

/// The properties that a computed style lists, in its order.
pub fn computed_properties() -> &'static [&'static str] {
    static LISTED: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let mut names: Vec<_> =
            COMPUTED.iter().filter(|[_, flags, _]| flags.contains('l')).map(|row| row[0]).collect();
        names.sort_by_key(|name| name.starts_with('-'));
        names
    });
    &LISTED
}

pub(super) fn initial_value(name: &str) -> Option<&'static str> {
    COMPUTED.binary_search_by_key(&name, |row| row[0]).ok().map(|index| COMPUTED[index][2])
}

/// The rules that stop the stand-ins from being inherited, where their properties are not.
pub(super) fn stand_in_rules() -> String {
    let names =
        COMPUTED.iter().filter(|[_, flags, _]| !flags.contains('i')).filter_map(|row| stylo_name(row[0]));
    let stand_ins = names.filter(|name| name.starts_with(STAND_IN));
    stand_ins.map(|name| format!("@property {name} {{ syntax: '*'; inherits: false }}")).collect()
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
