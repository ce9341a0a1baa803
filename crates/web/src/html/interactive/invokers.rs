//! Buttons that act on another element, through `commandfor` or `popovertarget`.
//! <https://html.spec.whatwg.org/#attr-button-commandfor>

use dom::{NodeId, local_name};
use engine::{Interface, JsString, Members, Obj, Result};

use super::{dialog, popover};
use crate::{
    dom::{
        events::{EVENT, Event, event_kind},
        nodes::{Node, attributes, find, receiver, with_tree},
    },
    html::elements::{
        element_references::{referenced_element, reflect_elements},
        reactions::CeReactions,
        reflection::{enumerated, keyword, reflect},
    },
};

event_kind!(pub COMMAND_EVENT: "CommandEvent" extends EVENT { command: JsString, source: Option<Obj<Node>> });

receiver!(ThisButton: html "button");

const POPOVER_COMMANDS: &[&str] = &["toggle-popover", "show-popover", "hide-popover"];
const DIALOG_COMMANDS: &[&str] = &["show-modal", "close", "request-close"];

/// For `button` and `input`.
pub fn define_popover_target(members: &mut Members, interface: &'static Interface) {
    reflect_elements(members, interface, "popoverTargetElement", "popovertarget");
    reflect(members, interface, &[enumerated("popoverTargetAction", &["show", "hide"], "toggle", "toggle")]);
}

/// For `button`.
pub fn define_command(members: &mut Members, interface: &'static Interface) {
    reflect_elements(members, interface, "commandForElement", "commandfor");
    members.attribute(
        "command",
        |this: ThisButton| command_of(&this).unwrap_or_default(),
        |this: ThisButton, command: String, _: CeReactions| {
            attributes::set(this.id, "command".into(), &command)
        },
    );
}

fn command_of(button: &Node) -> Option<String> {
    let command = button.attribute(&"command".into())?;
    let known = keyword(POPOVER_COMMANDS, &command).or_else(|| keyword(DIALOG_COMMANDS, &command));
    known.map(String::from).or(command.starts_with("--").then_some(command))
}

fn target_of(button: &Node, attribute: &str) -> Option<Obj<Node>> {
    referenced_element(button, &attribute.into()).ok()?
}

/// The popover of the button that the node is in.
pub(super) fn popover_invoked_from(node: &Node) -> Option<Obj<Node>> {
    let button = find(|tree| {
        let is_button = |&node: &NodeId| {
            matches!(tree.html_name(node), Some(&local_name!("button") | &local_name!("input")))
        };
        std::iter::successors(Some(node.id), |&node| tree.flat_parent(node)).find(is_button)
    });
    let button = button.ok()??;
    target_of(&button, "commandfor").or_else(|| target_of(&button, "popovertarget"))
}

/// The activation behaviour of a button that submits and resets no form.
pub fn activate(button: &Obj<Node>) -> Result<()> {
    if with_tree(|tree| tree.disabled(button.id)) == Some(true) {
        return Ok(());
    }
    if let Some(target) = target_of(button, "commandfor").filter(|_| button.is_html(&local_name!("button"))) {
        return command_of(button).map_or(Ok(()), |command| send(button, &target, &command));
    }
    let action = button
        .attribute(&"popovertargetaction".into())
        .and_then(|action| keyword(&["show", "hide"], &action));
    target_of(button, "popovertarget")
        .map_or(Ok(()), |target| act_on_popover(button, &target, action.unwrap_or("toggle")))
}

fn act_on_popover(button: &Obj<Node>, target: &Obj<Node>, action: &str) -> Result<()> {
    let opens = action == "show" || (action == "toggle" && !popover::is_showing(target));
    match popover::can_toggle(target, opens) {
        Ok(true) if opens => popover::show(target, Some(button)),
        Ok(true) => popover::hide(target, Some(button)),
        _ => Ok(()),
    }
}

fn send(button: &Obj<Node>, target: &Obj<Node>, command: &str) -> Result<()> {
    if DIALOG_COMMANDS.contains(&command) && !target.is_html(&local_name!("dialog")) {
        return Ok(());
    }
    let event = Event::trusted(&COMMAND_EVENT, "command")
        .cancelable()
        .with("command", command)?
        .with("source", button.clone())?;
    if !event.fire_at(&target.upcast())? || !target.is_connected() || command.starts_with("--") {
        return Ok(());
    }
    let value = button.attribute(&local_name!("value"));
    match command {
        _ if POPOVER_COMMANDS.contains(&command) => {
            act_on_popover(button, target, command.trim_end_matches("-popover"))
        }
        _ if popover::is_showing(target) => Ok(()),
        "close" => dialog::close(target, value, Some(button)),
        "request-close" => dialog::request_close_with(target, value, Some(button)),
        _ if dialog::is_open(target) => Ok(()),
        _ => dialog::show(target, true, Some(button)),
    }
}
