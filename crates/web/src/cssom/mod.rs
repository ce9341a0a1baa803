//! <https://drafts.csswg.org/cssom/>

mod applied;
mod computed;
mod declaration;
mod media_list;
mod owners;
mod rule;
mod rule_interfaces;
mod rule_list;
mod sheet;

pub use applied::{brings_sheets, sheets_in};
pub use declaration::{inline_style, set_inline_properties};
use engine::{Interface, Members, Opt, Recipe, Value};
pub use owners::{
    STYLE_STEPS, add_import, define_document_or_shadow_root, media_changed, set_linked, sheet_of,
};
pub use rule_interfaces::RULES_EXPOSED;
pub use sheet::construct_sheet;

pub const EXPOSED: &[&Interface] = &[
    &declaration::CSS_STYLE_DECLARATION,
    &media_list::MEDIA_LIST,
    &owners::STYLE_SHEET_LIST,
    &rule_list::CSS_RULE_LIST,
    &sheet::CSS_STYLE_SHEET,
    &sheet::STYLE_SHEET,
];

static CSS: Recipe = Recipe::Value(|| {
    let namespace = Value::new_object()?;
    namespace.define_class_name("CSS")?;
    let mut members = Members::on("CSS", namespace);
    members.method("escape", |identifier: String| {
        let mut escaped = String::new();
        render::css::serialize_identifier(&identifier, &mut escaped).map(|()| escaped).ok()
    });
    members.method("supports", |first: String, Opt(value): Opt<String>| match value {
        Some(value) => {
            !value.is_empty() && render::css::DeclarationBlock::default().set(&first, &value, false)
        }
        None => render::css::supports(&first),
    });
    members.finish()
});

pub fn extend_window(members: &mut Members) {
    members.lazy_global("CSS", &CSS);
    members.method("getComputedStyle", computed::get_computed_style);
}

/// The indexed properties of a read-only list.
macro_rules! indexed {
    ($type:ty) => {
        impl ::engine::Properties for $type {
            fn get(
                &self,
                _: &::engine::Value,
                key: &::engine::Key,
            ) -> ::engine::Result<Option<::engine::Property>> {
                let item = key.as_index().map(|index| self.item(index)).transpose()?.flatten();
                let value = item.map(::engine::IntoJs::into_js).transpose()?;
                Ok(value.map(|value| ::engine::Property { value, writable: false, enumerable: true }))
            }

            fn keys(&self, _: &::engine::Value) -> ::engine::Result<Vec<::engine::Key>> {
                Ok((0..self.length() as u32).map(::engine::Key::index).collect())
            }
        }
    };
}

pub(crate) use indexed;
