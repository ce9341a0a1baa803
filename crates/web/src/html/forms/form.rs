//! <https://html.spec.whatwg.org/#the-form-element>, and the elements that group its controls.

use std::cell::Cell;

use dom::local_name;
use engine::{Obj, Opt, Result};

use super::{
    association::{self, controls_of, is_listed},
    button, collections, form_owner, input, output,
    select::selectedness,
    submission::{self, ENCODINGS, METHODS},
    tag, text_control,
    validation::{constraints, pseudo_classes},
};
use crate::{
    dom::{
        collections::{Collection, TokenList, define_iteration},
        events::{Event, EventTarget},
        nodes::{Node, find, receiver, with_tree, wrap_all},
    },
    html::{
        custom_elements::{Lifecycle, enqueue_callback},
        elements::{
            html_interface,
            reactions::CeReactions,
            reflection::{boolean, enumerated, string},
        },
    },
    ui_events::{Flags, fire_plain},
};

receiver!(ThisForm: html "form");
receiver!(ThisFieldSet: html "fieldset");
receiver!(ThisLegend: html "legend");

/// Each keeps a listener from starting again what fired it.
#[derive(Default)]
pub struct Locks {
    pub resetting: Cell<bool>,
    pub firing_submission_events: Cell<bool>,
    pub constructing_entry_list: Cell<bool>,
}

engine::trace!(Locks {});

/// Runs `steps` with the lock held; `None` if it already was.
pub fn locked<R>(lock: &Cell<bool>, steps: impl FnOnce() -> Result<R>) -> Result<Option<R>> {
    if lock.replace(true) {
        return Ok(None);
    }
    let outcome = steps();
    lock.set(false);
    outcome.map(Some)
}

pub fn wrapped_controls(form: &Node) -> Result<Vec<Obj<Node>>> {
    wrap_all(with_tree(|tree| controls_of(tree, form.id)))
}

/// In Chromium, the `submit` and `reset` of a form inside another do not bubble to the outer one or beyond.
#[inline]
pub fn stops_at(event: &Event, current: &Obj<EventTarget>) -> bool {
    let event_type = event.event_type.borrow();
    (event_type.is("submit") || event_type.is("reset"))
        && current.downcast::<Node>().is_some_and(|node| node.is_html(&local_name!("form")))
}

fn reset_control(control: &Obj<Node>) -> Result<()> {
    pseudo_classes::set_interacted(control, false);
    match with_tree(|tree| tree.html_name(control.id).cloned()) {
        Some(local_name!("input")) => input::reset(control),
        Some(local_name!("textarea")) => {
            text_control::set_value(control, None);
            Ok(())
        }
        Some(local_name!("select")) => {
            selectedness::reset(control.id);
            Ok(())
        }
        Some(local_name!("output")) => output::reset(control),
        _ => enqueue_callback(control, Lifecycle::FormReset, Vec::new()),
    }
}

/// <https://html.spec.whatwg.org/#concept-form-reset>
pub fn reset(form: &Obj<Node>) -> Result<()> {
    let steps = || {
        let goes_ahead = fire_plain(form, "reset", Flags::BUBBLES | Flags::CANCELABLE)?;
        if goes_ahead { wrapped_controls(form)?.iter().try_for_each(reset_control) } else { Ok(()) }
    };
    locked(&form.state::<Locks>().resetting, steps).map(drop)
}

html_interface!(pub HTML_FORM_ELEMENT: "HTMLFormElement", [
    string("acceptCharset").of("accept-charset"), enumerated("autocomplete", &["on", "off"], "on", "on"),
    enumerated("enctype", ENCODINGS, ENCODINGS[0], ENCODINGS[0]), enumerated("encoding", ENCODINGS, ENCODINGS[0], ENCODINGS[0]).of("enctype"),
    enumerated("method", METHODS, "get", "get"), string("name"), boolean("noValidate"), string("rel"), string("target"),
], |members| {
    button::define_action(members, &HTML_FORM_ELEMENT, "action");
    members.forwarding("relList", "value", |this: ThisForm| TokenList::of(&this, "rel", Some(&["noopener", "noreferrer", "opener"])));
    members.getter("elements", |this: ThisForm| collections::controls(&this));
    members.getter("length", |this: ThisForm| collections::controls(&this).map(|controls| controls.list.length()));
    for (name, reports) in [("checkValidity", false), ("reportValidity", true)] {
        members.method(name, move |this: ThisForm| constraints::validate(wrapped_controls(&this)?, reports));
    }
    members.method("reset", |this: ThisForm, _: CeReactions| reset(&this));
    members.method("submit", |this: ThisForm| submission::submit(&this, None));
    members.method("requestSubmit", |this: ThisForm, Opt::<Option<Obj<Node>>>(submitter)| {
        let submitter = submitter.flatten();
        submitter.iter().try_for_each(|submitter| submission::check_submitter(&this, submitter))?;
        submission::request_submit(&this, submitter.as_ref())
    });
    define_iteration(members, false);
});

html_interface!(pub HTML_FIELD_SET_ELEMENT: "HTMLFieldSetElement", [boolean("disabled"), string("name")], |members| {
    members.getter("type", |_: ThisFieldSet| "fieldset");
    members.getter("elements", |this: ThisFieldSet| {
        this.same_object("elements", || Collection::descendants(&this, is_listed).into_html_collection())
    });
    association::define_form(members, &HTML_FIELD_SET_ELEMENT);
    constraints::define(members, &HTML_FIELD_SET_ELEMENT);
});

html_interface!(pub HTML_LEGEND_ELEMENT: "HTMLLegendElement", [string("align")], |members| {
    members.getter("form", |this: ThisLegend| {
        find(|tree| form_owner(tree, tree.parent(this.id).filter(|&parent| tag(tree, parent) == "fieldset")?))
    });
});
