//! The table of locale data that `build.rs` packs. It holds no pointers, so it costs nothing until it is read.

use std::fmt::{Display, Write};

use engine::Thrown;
use zerotrie::ZeroTrieSimpleAscii;

const INDEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/index"));
const VALUES: &str = include_str!(concat!(env!("OUT_DIR"), "/values"));

fn own(tag: &str, key: &dyn Display) -> Option<&'static str> {
    let mut cursor = ZeroTrieSimpleAscii::from_store(INDEX).into_cursor();
    write!(cursor, "{tag}/{key}").ok()?;
    VALUES.get(cursor.take_value()?..)?.lines().next()
}

/// The tag, and then the tag with ever fewer subtags.
fn ancestors(tag: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(tag), |tag| Some(tag.rsplit_once('-')?.0))
}

/// <https://tc39.es/ecma402/#sec-lookupmatchinglocalebyprefix>
pub fn available_prefix(tag: &str) -> Option<&str> {
    ancestors(tag).find(|tag| own(tag, &"").is_some())
}

pub fn get(tag: &str, key: impl Display) -> Option<&'static str> {
    ancestors(tag).chain(["und"]).find_map(|tag| own(tag, &key)).filter(|value| !value.is_empty())
}

/// Picks from a value of the form `other|category:form|...`.
pub fn plural_form(forms: &'static str, category: &str) -> &'static str {
    let mut forms = forms.split('|');
    let other = forms.next().unwrap_or_default();
    forms.find_map(|form| form.strip_prefix(category)?.strip_prefix(':')).unwrap_or(other)
}

/// For what Chromium can do and we have no data for. An error is better than other words than Chromium's.
pub fn unsupported(what: impl Display) -> Thrown {
    Thrown::range_error(format!("Not supported by loopglass: {what}"))
}
