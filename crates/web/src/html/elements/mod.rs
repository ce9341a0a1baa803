//! <https://html.spec.whatwg.org/#elements>
//!
//! | to | use |
//! | --- | --- |
//! | declare an element's interface | [`html_interface!`], and a row or a table in [`interfaces`] |
//! | mirror an attribute | a row from [`reflection`] |
//! | react to a change or a click | a row in [`steps`] |

pub mod aria;
mod dataset;
mod document_structure;
pub mod element_references;
pub mod embedded;
mod foreign;
pub mod html_element;
mod inner_text;
pub mod interfaces;
pub mod numbers;
pub mod plain;
pub mod reactions;
pub mod reflection;
pub mod steps;
mod tables;

/// Declares an HTML element's interface from its reflected attributes and any other members. Custom elements can
/// extend it. `html_interface!(pub HTML_MAP_ELEMENT: "HTMLMapElement", [string("name")], |members| { .. })`
macro_rules! html_interface {
    ($vis:vis $id:ident: $name:literal, $($rest:tt)*) => {
        $crate::html::elements::html_interface!(
            $vis $id: $name extends $crate::html::elements::html_element::HTML_ELEMENT, $($rest)*
        );
    };
    ($vis:vis $id:ident: $name:literal extends $parent:path, [$($row:expr),* $(,)?] $(, $define:expr)?) => {
        ::engine::interface!($vis $id: $name extends $parent, |members| {
            $crate::html::custom_elements::define_constructor(members, &$id);
            $crate::html::elements::reflection::reflect(members, &$id, &[$($row),*]);
            $(let define: fn(&mut ::engine::Members) = $define; define(members);)?
        });
    };
}

pub(crate) use html_interface;
