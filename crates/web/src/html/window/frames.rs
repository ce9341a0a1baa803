//! A window's place among the frames. <https://html.spec.whatwg.org/#navigating-related-apis>

use engine::{Members, Obj, Opt, Result, This, Thrown, Value};
use protocol::{Destination, Request};

use crate::{
    dom::nodes::document_of,
    html::{
        GlobalScope, focus,
        navigation::{Navigable, history, location, navigate_by_name},
    },
};

type ThisWindow = This<GlobalScope>;

/// A new window is refused, as a popup blocker would. <https://html.spec.whatwg.org/#window-open-steps>
fn open(
    this: ThisWindow,
    Opt(text): Opt<String>,
    Opt(target): Opt<String>,
) -> Result<Option<Obj<GlobalScope>>> {
    let parse = |text: String| {
        let message = format!(
            "Failed to execute 'open' on 'Window': Unable to open a window with invalid URL '{text}'."
        );
        this.parse_url(&text).ok_or_else(|| Thrown::dom("SyntaxError", message))
    };
    let url = text.filter(|text| !text.is_empty()).map(parse).transpose()?;
    let target = target.filter(|target| !target.is_empty()).unwrap_or_else(|| "_blank".into());
    let chosen = navigate_by_name(&this, &target, url.map(|url| Request::get(url, Destination::Document)))?;
    Ok(chosen.map(|navigable| navigable.window()))
}

pub(super) fn define(members: &mut Members) {
    let itself = |this: ThisWindow| this.0;
    members.getter("window", itself);
    members.replaceable("self", itself);
    members.replaceable("frames", itself);
    members.getter("document", |this: ThisWindow| document_of(&Navigable::successor_of(&this)));
    members.forwarding("location", "href", |this: ThisWindow| location::of_window(&this));
    members.getter("history", |this: ThisWindow| history::of_window(&Navigable::successor_of(&this)));
    members
        .getter("top", |this: ThisWindow| Navigable::of(&this).and(Navigable::top()).map(|top| top.window()));
    members.replaceable("parent", |this: ThisWindow| {
        Navigable::of(&this).map(|navigable| navigable.parent_window().unwrap_or_else(|| navigable.window()))
    });
    members.getter("frameElement", |this: ThisWindow| {
        let container = Navigable::of(&this)?.container.clone();
        container
            .filter(|(_, parent)| parent.origin == GlobalScope::current().origin)
            .map(|(element, _)| element)
    });
    members.replaceable("length", |this: ThisWindow| {
        Navigable::children_of(&Navigable::successor_of(&this)).len()
    });
    members.attribute(
        "name",
        |this: ThisWindow| {
            Navigable::of(&this).map(|navigable| navigable.name.borrow().clone()).unwrap_or_default()
        },
        |this: ThisWindow, name: String| {
            _ = Navigable::of(&this).map(|navigable| navigable.name.replace(name))
        },
    );
    members.getter("closed", |this: ThisWindow| Navigable::of(&this).is_none());
    members.replaceable("opener", || Value::NULL);
    members.method("open", open);
    // A script may close only a window that a script has opened.
    members.method("close", || ());
    // The tab always has the focus, and no script can take it away.
    members.method("focus", |this: ThisWindow| {
        Navigable::of(&this)
            .and_then(|navigable| navigable.container.clone())
            .map_or(Ok(()), |(iframe, _)| focus::focus(&iframe))
    });
    members.method("blur", || ());
    members.method("stop", |this: ThisWindow| Navigable::showing(&this).iter().for_each(Navigable::stop));
}
