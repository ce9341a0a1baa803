//! <https://html.spec.whatwg.org/#htmlelement>

use std::cell::RefCell;

use dom::{LocalName, NodeId, Tree, local_name};
use engine::{Interface, IntoJs, JsString, Members, Result, Thrown, Value};

use super::{
    dataset, html_interface, inner_text, numbers,
    reactions::CeReactions,
    reflection::{Unchecked, boolean, enumerated, keyword, reflect, set_or_remove, string},
};
use crate::{
    cssom,
    dom::nodes::{ELEMENT, Node, attributes, receiver, with_tree},
    html::interactive::{is_summary_for_its_details, popover},
};

receiver!(pub ThisHtml: |tree, id| tree.html_name(id).is_some());

html_interface!(pub HTML_ELEMENT: "HTMLElement" extends ELEMENT, [
    string("title"), string("lang"), enumerated("dir", &["ltr", "rtl", "auto"], "", ""), boolean("inert"), string("accessKey"),
    enumerated("autocapitalize", &["none", "off=none", "words", "characters", "="], "", "sentences"),
    enumerated("enterKeyHint", &["enter", "done", "go", "next", "previous", "search", "send"], "", ""),
    enumerated("inputMode", &["none", "text", "tel", "url", "email", "numeric", "decimal", "search"], "", ""),
    popover::ATTRIBUTE,
], |members| {
    SWITCHES.iter().for_each(|switch| switch.define(members));
    members.attribute("hidden", hidden, set_hidden);
    members.attribute("contentEditable", content_editable, set_content_editable);
    members.getter("isContentEditable", |this: ThisHtml| with_tree(|tree| tree.is_content_editable(this.id)));
    members.attribute(
        "writingSuggestions",
        |this: ThisHtml| with_tree(|tree| WRITING_SUGGESTIONS.is_on(tree, this.id)).to_string(),
        |this: ThisHtml, value: String, _: CeReactions| attributes::set(this.id, WRITING_SUGGESTIONS.attribute(), &value),
    );
    members.method("click", |this: ThisHtml| crate::ui_events::mouse::synthetic_click(&this, false));
    inner_text::define(members);
    crate::cssom_view::extend_html_element(members);
    popover::define(members);
    crate::html::custom_elements::extend_html_element(members);
    define_mixins(members, &HTML_ELEMENT);
});

/// A boolean property whose attribute has a keyword for each state.
struct Switch {
    property: &'static str,
    on: &'static str,
    off: &'static str,
    /// It is on unless the element or its nearest ancestor that says otherwise says so.
    is_inherited: bool,
}

static SWITCHES: [Switch; 4] = [
    Switch { property: "translate", on: "yes", off: "no", is_inherited: true },
    Switch { property: "spellcheck", on: "true", off: "false", is_inherited: true },
    Switch { property: "draggable", on: "true", off: "false", is_inherited: false },
    Switch { property: "autocorrect", on: "on", off: "off", is_inherited: false },
];

static WRITING_SUGGESTIONS: Switch =
    Switch { property: "writingSuggestions", on: "true", off: "false", is_inherited: true };

impl Switch {
    fn attribute(&self) -> LocalName {
        self.property.to_ascii_lowercase().into()
    }

    fn is_on(&self, tree: &Tree, element: NodeId) -> bool {
        let name = self.attribute();
        let stated = |node| match tree.attribute(node, &name)? {
            "" => self.is_inherited.then_some(true),
            value => keyword(&[self.on, self.off], value).map(|state| state == self.on),
        };
        let mut nodes =
            tree.inclusive_ancestors(element).take(if self.is_inherited { usize::MAX } else { 1 });
        nodes.find_map(stated).unwrap_or_else(|| {
            self.property != "draggable"
                || tree.is_html(element, &local_name!("img"))
                || tree.is_link(element)
        })
    }

    fn define(&'static self, members: &mut Members) {
        members.attribute(
            self.property,
            move |this: ThisHtml| with_tree(|tree| self.is_on(tree, this.id)),
            move |this: ThisHtml, on: bool, _: CeReactions| {
                attributes::set(this.id, self.attribute(), if on { self.on } else { self.off })
            },
        );
    }
}

fn hidden(this: ThisHtml) -> Result<Value> {
    let value = this.attribute(&local_name!("hidden"));
    match value.as_ref().and_then(|value| keyword(&["until-found"], value)) {
        Some(state) => state.into_js(),
        None => value.is_some().into_js(),
    }
}

fn set_hidden(this: ThisHtml, value: Value) -> Result<()> {
    let value = if value.is_object() { JsString::coerce(&value)?.into_value() } else { value };
    let until_found = if value.is_string() { keyword(&["until-found"], &value.to_text()?) } else { None };
    let _reactions = CeReactions::enter();
    set_or_remove(this.id, local_name!("hidden"), until_found.or(value.is_truthy().then_some("")))
}

const EDITABLE: &[&str] = &["true", "false", "plaintext-only", "inherit", "=true"];

fn content_editable(this: ThisHtml) -> &'static str {
    this.attribute(&local_name!("contenteditable"))
        .and_then(|value| keyword(EDITABLE, &value))
        .unwrap_or("inherit")
}

fn set_content_editable(this: ThisHtml, value: String, _: CeReactions) -> Result<()> {
    let state = keyword(EDITABLE, &value).filter(|_| !value.is_empty()).ok_or_else(|| {
        let options = "'true', 'false', 'plaintext-only', or 'inherit'";
        Thrown::dom("SyntaxError", format!("The value provided ('{value}') is not one of {options}."))
    })?;
    set_or_remove(this.id, local_name!("contenteditable"), (state != "inherit").then_some(state))
}

/// <https://html.spec.whatwg.org/#dom-tabindex>
fn tab_index(tree: &Tree, element: NodeId) -> i32 {
    let stated = tree.attribute(element, &local_name!("tabindex")).and_then(numbers::parse_integer);
    stated.and_then(|index| index.try_into().ok()).unwrap_or_else(|| {
        let name = tree.element(element).map_or("", |element| &element.name.local);
        let is_control = matches!(
            name,
            "a" | "area" | "button" | "frame" | "iframe" | "input" | "object" | "select" | "textarea"
        );
        if is_control || is_summary_for_its_details(tree, element) { 0 } else { -1 }
    })
}

/// A nonce that was set as a property, and the attribute that it overrides for as long as that stays the same.
#[derive(Default)]
struct Nonce(RefCell<Option<(String, Option<String>)>>);

engine::trace!(Nonce {});

fn nonce(element: &Node) -> String {
    let attribute = element.attribute(&local_name!("nonce"));
    match element.existing_state::<Nonce>().and_then(|nonce| nonce.0.borrow().clone()) {
        Some((nonce, overridden)) if overridden == attribute => nonce,
        _ => attribute.unwrap_or_default(),
    }
}

/// What HTML, SVG and MathML elements have in common. <https://html.spec.whatwg.org/#htmlorsvgelement>
pub(super) fn define_mixins(members: &mut Members, interface: &'static Interface) {
    members.getter("dataset", move |this: Unchecked| dataset::of(&this.check(interface)?));
    members.attribute(
        "nonce",
        move |this: Unchecked| this.check(interface).map(|element| nonce(&element)),
        move |this: Unchecked, nonce: String| {
            let element = this.check(interface)?;
            element.state::<Nonce>().0.replace(Some((nonce, element.attribute(&local_name!("nonce")))));
            Ok(())
        },
    );
    reflect(members, interface, &[boolean("autofocus")]);
    crate::html::focus::define_for_element(members);
    members.attribute(
        "tabIndex",
        move |this: Unchecked| {
            this.check(interface).map(|element| with_tree(|tree| tab_index(tree, element.id)))
        },
        move |this: Unchecked, index: i32, _: CeReactions| {
            attributes::set(this.check(interface)?.id, local_name!("tabindex"), &index.to_string())
        },
    );
    crate::dom::events::define_global_handlers(members);
    members
        .forwarding("style", "cssText", move |this: Unchecked| cssom::inline_style(&this.check(interface)?));
}
