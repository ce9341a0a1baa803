//! <https://html.spec.whatwg.org/#form-submission-algorithm>

use dom::local_name;
use engine::{Obj, Result, Thrown};

use super::{
    button, constraints,
    form::{Locks, locked, wrapped_controls},
    form_owner, pseudo_classes,
};
use crate::{
    dom::{
        events::{EVENT, event_kind},
        nodes::{Node, with_tree},
    },
    html::{elements::reflection::keyword, interactive::dialog},
    ui_events::{self, Flags},
};

pub const METHODS: &[&str] = &["get", "post", "dialog"];
pub const ENCODINGS: &[&str] = &["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"];

event_kind!(pub SUBMIT_EVENT: "SubmitEvent" extends EVENT { submitter: Option<Obj<Node>> });

pub fn check_submitter(form: &Node, submitter: &Node) -> Result<()> {
    with_tree(|tree| match (button::role(tree, submitter.id), form_owner(tree, submitter.id)) {
        ("submit", Some(owner)) if owner == form.id => Ok(()),
        ("submit", _) => {
            Err(Thrown::dom("NotFoundError", "The specified element is not owned by this form element."))
        }
        _ => Err(Thrown::type_error("The specified element is not a submit button.")),
    })
}

/// The submitter's `formaction` and its kin, or else the form's `action`.
fn setting(form: &Node, submitter: Option<&Obj<Node>>, name: &str) -> Option<String> {
    submitter
        .and_then(|submitter| submitter.attribute(&format!("form{name}").into()))
        .or_else(|| form.attribute(&name.into()))
}

fn can_submit(form: &Node) -> bool {
    form.is_connected() && form.window().is_some() && !form.state::<Locks>().constructing_entry_list.get()
}

/// Validates the form and lets the page cancel, as every way but `submit()` does.
pub fn request_submit(form: &Obj<Node>, submitter: Option<&Obj<Node>>) -> Result<()> {
    if !can_submit(form) {
        return Ok(());
    }
    let goes_ahead = locked(&form.state::<Locks>().firing_submission_events, || {
        let controls = wrapped_controls(form)?;
        controls.iter().for_each(|control| pseudo_classes::set_interacted(control, true));
        let finish = |event: crate::dom::events::Event| event.with("submitter", submitter.cloned());
        Ok((setting(form, submitter, "novalidate").is_some() || constraints::validate(controls, true)?)
            && ui_events::fire(form, &SUBMIT_EVENT, "submit", Flags::BUBBLES | Flags::CANCELABLE, finish)?)
    })?;
    if goes_ahead == Some(true) { submit(form, submitter) } else { Ok(()) }
}

pub fn submit(form: &Obj<Node>, submitter: Option<&Obj<Node>>) -> Result<()> {
    if !can_submit(form) {
        return Ok(());
    }
    let method = setting(form, submitter, "method").and_then(|method| keyword(METHODS, &method));
    if method == Some("dialog") {
        let is_dialog = |tree: &dom::Tree| {
            tree.inclusive_ancestors(form.id).find(|&node| tree.is_html(node, &local_name!("dialog")))
        };
        let result = submitter.and_then(|submitter| submitter.attribute(&local_name!("value")));
        return crate::dom::nodes::find(is_dialog)?
            .map_or(Ok(()), |subject| dialog::close(&subject, result, None));
    }
    Err(Thrown::dom("NotSupportedError", "loopglass cannot send a form yet."))
}
