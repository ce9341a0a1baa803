//! The types that bindings take nodes as.

use dom::{DomError, NodeId, Tree};
use engine::{Call, FromJs, JsString, Obj, Result, Thrown, Value};

use super::{Node, with_tree};

/// `this`, if it is a node that passes the test.
#[inline]
pub fn receive(call: &Call, accepts: impl FnOnce(&Tree, NodeId) -> bool) -> Result<Obj<Node>> {
    let node = call.this.downcast::<Node>().filter(|node| with_tree(|tree| accepts(tree, node.id)));
    node.ok_or_else(|| Thrown::type_error("Illegal invocation"))
}

/// Declares a type for `this`, which dereferences to `Obj<Node>`:
/// `receiver!(pub ThisCell: html "td" | "th")`, or `receiver!(ThisText: |tree, id| tree.data(id).is_text())`.
macro_rules! receiver {
    ($vis:vis $name:ident: html $($local:tt)|+) => {
        $crate::dom::nodes::receiver!($vis $name: |tree, id| {
            tree.html_name(id).is_some_and(|name| $(*name == ::dom::local_name!($local))||+)
        });
    };
    ($vis:vis $name:ident: $accepts:expr) => {
        $vis struct $name(pub ::engine::Obj<$crate::dom::nodes::Node>);

        impl ::engine::Param for $name {
            #[inline]
            fn take(call: &::engine::Call, _: &mut usize) -> ::engine::Result<Self> {
                $crate::dom::nodes::receive(call, $accepts).map(Self)
            }
        }

        impl ::std::ops::Deref for $name {
            type Target = ::engine::Obj<$crate::dom::nodes::Node>;

            #[inline]
            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    };
}

pub(crate) use receiver;

receiver!(pub ThisElement: |tree, id| tree.is_element(id));
receiver!(pub ThisDocument: |tree, id| tree.document(id).is_some());

/// An argument of a type that inherits from `Node`.
pub(super) fn node_of_type(
    value: &Value,
    name: &str,
    accepts: impl FnOnce(&Tree, NodeId) -> bool,
) -> Result<Obj<Node>> {
    let node = value.downcast::<Node>().filter(|node| with_tree(|tree| accepts(tree, node.id)));
    node.ok_or_else(|| Thrown::type_error(format!("The provided value is not of type '{name}'.")))
}

pub struct ElementArgument(pub Obj<Node>);

impl FromJs for ElementArgument {
    fn from_js(value: &Value) -> Result<Self> {
        node_of_type(value, "Element", Tree::is_element).map(Self)
    }
}

/// <https://webidl.spec.whatwg.org/#LegacyNullToEmptyString>
pub struct NullAsEmpty(pub JsString);

impl FromJs for NullAsEmpty {
    #[inline]
    fn from_js(value: &Value) -> Result<Self> {
        if value.is_null() { Ok(Self(JsString::default())) } else { value.to().map(Self) }
    }
}

pub trait OrThrow<T> {
    fn or_throw(self) -> Result<T>;
}

impl<T> OrThrow<T> for std::result::Result<T, DomError> {
    #[inline]
    fn or_throw(self) -> Result<T> {
        self.map_err(|error| match error {
            DomError::Type(message) => Thrown::type_error(message),
            _ => Thrown::dom(error.name(), error.to_string()),
        })
    }
}
