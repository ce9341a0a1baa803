//! <https://html.spec.whatwg.org/#form-submission-algorithm>

use std::cell::Cell;

use dom::local_name;
use engine::{Obj, Result, Thrown};
use event_loop::{TaskId, TaskSource};
use protocol::{Destination, Request};

use super::{
    button, entry_list,
    form::{Locks, locked, wrapped_controls},
    form_owner,
    text_control::normalize_newlines,
    validation::{constraints, pseudo_classes},
};
use crate::{
    agent::{Label, Task, cancel},
    dom::{
        events::{EVENT, Event, event_kind},
        nodes::{Node, find, with_tree},
    },
    fetch::Payload,
    html::{elements::reflection::keyword, interactive::dialog, navigation},
    ui_events::{self, Flags},
    xhr::{EntryList, EntryValue, FormData},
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
        let finish = |event: Event| event.with("submitter", submitter.cloned());
        Ok((setting(form, submitter, "novalidate").is_some() || constraints::validate(controls, true)?)
            && ui_events::fire(form, &SUBMIT_EVENT, "submit", Flags::BUBBLES | Flags::CANCELABLE, finish)?)
    })?;
    if goes_ahead == Some(true) { submit(form, submitter) } else { Ok(()) }
}

pub fn submit(form: &Obj<Node>, submitter: Option<&Obj<Node>>) -> Result<()> {
    if !can_submit(form) {
        return Ok(());
    }
    let choice = |name, keywords: &[&'static str]| {
        setting(form, submitter, name).and_then(|value| keyword(keywords, &value))
    };
    if choice("method", METHODS) == Some("dialog") {
        let around = find(|tree| {
            tree.inclusive_ancestors(form.id).find(|&node| tree.is_html(node, &local_name!("dialog")))
        })?;
        let result = submitter.and_then(|submitter| submitter.attribute(&local_name!("value")));
        return around.map_or(Ok(()), |subject| dialog::close(&subject, result, None));
    }
    // HTML would do this for a dialog too.
    let Some(entries) = entry_list::construct(form, submitter)?.filter(|_| can_submit(form)) else {
        return Ok(());
    };
    let action = setting(form, submitter, "action").filter(|action| !action.is_empty());
    let Ok(url) =
        action.map_or_else(|| Ok(form.info(|info| info.url())), |action| form.base_url().join(&action))
    else {
        return Ok(());
    };
    let mut request = Request::get(url, Destination::Document);
    match choice("method", METHODS) {
        _ if request.url.scheme() == "javascript" => {}
        Some("post") => {
            let body = encode(entries, choice("enctype", ENCODINGS).unwrap_or(ENCODINGS[0]))?;
            request.headers.extend(body.content_type.map(|value| ("content-type".into(), value)));
            (request.method, request.body) = ("POST".into(), body.bytes);
        }
        _ => request.url.set_query(Some(&url_encode(&entries))),
    }
    plan_to_navigate(form, setting(form, submitter, "target"), request);
    Ok(())
}

/// <https://html.spec.whatwg.org/#convert-to-a-list-of-name-value-pairs>
fn pairs(entries: &EntryList) -> impl Iterator<Item = (String, String)> {
    let with_crlf = |text: &str| normalize_newlines(text).replace('\n', "\r\n");
    entries.iter().map(move |(name, value)| match value {
        EntryValue::Text(text) => (with_crlf(name), with_crlf(text)),
        EntryValue::File(file) => (with_crlf(name), with_crlf(&file.name)),
    })
}

fn url_encode(entries: &EntryList) -> String {
    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs(entries)).finish()
}

fn encode(entries: EntryList, encoding: &str) -> Result<Payload> {
    let text = match encoding {
        "multipart/form-data" => return FormData { entries: entries.into() }.to_multipart(),
        "text/plain" => pairs(&entries).map(|(name, value)| format!("{name}={value}\r\n")).collect(),
        _ => url_encode(&entries),
    };
    Ok(Payload::new(text, Some(encoding)))
}

/// <https://html.spec.whatwg.org/#planned-navigation>
#[derive(Default)]
struct Planned(Cell<Option<TaskId>>);

engine::trace!(Planned {});

/// <https://html.spec.whatwg.org/#plan-to-navigate>
fn plan_to_navigate(form: &Obj<Node>, target: Option<String>, request: Request) {
    let (source, label) = (form.clone(), Label::detailed("form submission", &request.url));
    let task = Task::new(&form.global(), label, move || navigation::navigate(&source, target, request));
    form.state::<Planned>()
        .0
        .replace(Some(task.queue(TaskSource::DomManipulation)))
        .into_iter()
        .for_each(cancel);
}
