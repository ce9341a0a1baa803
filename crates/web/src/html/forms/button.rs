//! <https://html.spec.whatwg.org/#the-button-element>

use dom::{LocalName, NodeId, Tree, local_name};
use engine::{Interface, Members, Obj, Result};

use super::{
    InputType, association, form, form_owner, is_disabled, label, submission, tag, validation::constraints,
};
use crate::{
    dom::{
        events::Event,
        nodes::{Node, attributes, find, receiver, with_tree},
    },
    html::{
        elements::{
            html_interface,
            reactions::CeReactions,
            reflection::{Unchecked, boolean, enumerated, keyword, reflect, string},
            steps::{self, Steps},
        },
        interactive::invokers,
    },
    ui_events::flat_ancestors,
};

receiver!(ThisButton: html "button");

pub static STEPS: Steps = Steps { activate: Some(activate), ..Steps::NONE };

/// What a `button` or an `input` does to its form: `submit`, `reset` or else `button`.
pub fn role(tree: &Tree, control: NodeId) -> &'static str {
    match InputType::of(tree, control) {
        Some(InputType::Submit | InputType::Image) => "submit",
        Some(InputType::Reset) => "reset",
        None if tag(tree, control) == "button" => {
            let stated = tree
                .attribute(control, &local_name!("type"))
                .and_then(|value| keyword(&["submit", "reset", "button"], value));
            let has_command =
                || ["command", "commandfor"].iter().any(|name| tree.find_attribute(control, name).is_some());
            stated.unwrap_or_else(|| if has_command() { "button" } else { "submit" })
        }
        _ => "button",
    }
}

pub fn activate(button: &Obj<Node>, click: &Obj<Event>) -> Result<()> {
    let form = find(|tree| form_owner(tree, button.id).filter(|_| !is_disabled(tree, button.id)))?;
    match (form, with_tree(|tree| role(tree, button.id))) {
        (Some(form), "submit") => submission::request_submit(&form, Some(button)),
        (Some(form), "reset") => form::reset(&form),
        _ => {
            if InputType::of_element(button).is_none_or(InputType::is_button) {
                invokers::activate(button)?;
            }
            pass_on_to_link(button, click)
        }
    }
}

/// The DOM Standard activates one element only. In Chromium, a link gets the clicks that a control in it has no use for.
fn pass_on_to_link(control: &Node, click: &Obj<Event>) -> Result<()> {
    let link =
        with_tree(|tree| flat_ancestors(tree, control.id).into_iter().find(|&node| tree.is_link(node)));
    link.filter(|_| click.bubbles.get())
        .map_or(Ok(()), |link| steps::run(link, |steps| steps.activate, |step, link| step(link, click)))
}

/// An `action` or `formaction`, which is the document's URL if it is empty.
pub fn define_action(members: &mut Members, interface: &'static Interface, property: &'static str) {
    let name = move || LocalName::from(property.to_ascii_lowercase());
    members.attribute(
        property,
        move |this: Unchecked| {
            this.check(interface).map(|element| {
                match element.attribute(&name()).filter(|action| !action.is_empty()) {
                    Some(action) => element.base_url().join(&action).map_or(action, String::from),
                    None => element.info(|info| info.url().into()),
                }
            })
        },
        move |this: Unchecked, action: String, _: CeReactions| {
            attributes::set(this.check(interface)?.id, name(), &action)
        },
    );
}

/// What a submit button can say in place of its form. <https://html.spec.whatwg.org/#attributes-for-form-submission>
pub fn define_overrides(members: &mut Members, interface: &'static Interface) {
    invokers::define_popover_target(members, interface);
    define_action(members, interface, "formAction");
    reflect(
        members,
        interface,
        &[
            enumerated("formEnctype", submission::ENCODINGS, "", submission::ENCODINGS[0]),
            enumerated("formMethod", submission::METHODS, "", "get"),
            boolean("formNoValidate"),
            string("formTarget"),
        ],
    );
}

html_interface!(pub HTML_BUTTON_ELEMENT: "HTMLButtonElement", [boolean("disabled"), string("name"), string("value")], |members| {
    members.attribute(
        "type",
        |this: ThisButton| with_tree(|tree| role(tree, this.id)),
        |this: ThisButton, kind: String, _: CeReactions| attributes::set(this.id, local_name!("type"), &kind),
    );
    for define in [association::define_form, define_overrides, invokers::define_command, constraints::define, label::define_labels] {
        define(members, &HTML_BUTTON_ELEMENT);
    }
});
