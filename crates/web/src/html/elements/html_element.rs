//! <https://html.spec.whatwg.org/#htmlelement>

use engine::{Interface, Members};

use super::{
    html_interface,
    reflection::{boolean, enumerated, reflect, string},
};
use crate::dom::nodes::{ELEMENT, receiver};

receiver!(pub ThisHtml: |tree, id| tree.html_name(id).is_some());

html_interface!(pub HTML_ELEMENT: "HTMLElement" extends ELEMENT, [
    string("title"), string("lang"), enumerated("dir", &["ltr", "rtl", "auto"], "", ""), boolean("inert"), string("accessKey"),
    enumerated("enterKeyHint", &["enter", "done", "go", "next", "previous", "search", "send"], "", ""),
    enumerated("inputMode", &["none", "text", "tel", "url", "email", "numeric", "decimal", "search"], "", ""),
], |members| {
    define_mixins(members, &HTML_ELEMENT);
});

/// What HTML, SVG and MathML elements have in common. <https://html.spec.whatwg.org/#htmlorsvgelement>
pub(super) fn define_mixins(members: &mut Members, interface: &'static Interface) {
    reflect(members, interface, &[boolean("autofocus")]);
}
