//! <https://html.spec.whatwg.org/#the-link-element>

use dom::local_name;
use engine::{Members, Obj, Result};
use protocol::Destination;
use url::Url;

use super::{
    Loading, encodings, resources,
    style_sheets::{Update, is_css, keyword, take_parser},
};
use crate::{
    agent::{Label, Origin},
    cssom,
    dom::{
        collections::TokenList,
        nodes::{Node, receiver},
    },
    fetch::loader,
    html::{
        elements::steps::Steps,
        scripting::{self, LoadFailure, ModuleType},
    },
};

/// What `relList.supports` knows.
const LINK_TYPES: &[&str] = &[
    "alternate",
    "apple-touch-icon",
    "apple-touch-icon-precomposed",
    "canonical",
    "compression-dictionary",
    "dns-prefetch",
    "icon",
    "manifest",
    "modulepreload",
    "next",
    "preconnect",
    "prefetch",
    "preload",
    "prerender",
    "stylesheet",
];

pub static LINK_STEPS: Steps = Steps {
    inserted: Some(update_link),
    removed: Some(|link, _| update_link(link)),
    attribute_changed: Some(|link, change| {
        let names = [
            local_name!("href"),
            local_name!("rel"),
            local_name!("disabled"),
            local_name!("type"),
            local_name!("as"),
        ];
        if change.is(&local_name!("media")) {
            cssom::media_changed(link);
        }
        let matters = change.old != change.new && names.iter().any(|name| change.is(name));
        if matters && link.is_connected() { update_link(link) } else { Ok(()) }
    }),
    ..Steps::NONE
};

/// <https://html.spec.whatwg.org/#fetch-and-process-the-linked-resource>
fn update_link(link: &Obj<Node>) -> Result<()> {
    let parser = take_parser(link);
    cssom::set_linked(link, None);
    let href = link.attribute(&local_name!("href")).filter(|href| !href.trim_ascii().is_empty());
    let Some((update, url)) = Update::begin(link).zip(href.and_then(|href| link.base_url().join(&href).ok()))
    else {
        return Ok(());
    };
    let rel = keyword(link, local_name!("rel"));
    let has = |wanted| rel.split_ascii_whitespace().any(|token| token == wanted);
    if has("stylesheet") && is_css(link) && !link.has_attribute(&local_name!("disabled")) {
        update.block(parser.filter(|_| !has("alternate")));
        update.fetch(url, encodings::for_element(link));
    } else if has("modulepreload") {
        preload_module(link.clone(), &update.loading, url);
    } else if has("preload") || has("prefetch") {
        let destination = match keyword(link, local_name!("as")).as_str() {
            "script" => Destination::Script,
            "style" => Destination::Style,
            "image" => Destination::Image,
            other if matches!(other, "fetch" | "font" | "track") || has("prefetch") => Destination::Empty,
            _ => return Ok(()),
        };
        preload(link.clone(), &update.loading, url, destination);
    }
    Ok(())
}

fn announce_preload(link: &Obj<Node>, origin: &Origin, failure: Option<LoadFailure>) -> Result<()> {
    failure.iter().for_each(|failure| resources::warn(link, origin, failure));
    resources::fire(link, if failure.is_some() { "error" } else { "load" })
}

/// <https://html.spec.whatwg.org/#link-type-modulepreload>
fn preload_module(link: Obj<Node>, loading: &Loading, url: Url) {
    let origin = Origin::here();
    let announce = move |module: scripting::Fetched| announce_preload(&link, &origin, module.err());
    scripting::fetch_single(&loading.global, (url, ModuleType::JavaScript), Box::new(announce));
}

/// <https://html.spec.whatwg.org/#link-type-preload>
fn preload(link: Obj<Node>, loading: &Loading, url: Url, destination: Destination) {
    let (origin, label) = (Origin::here(), Label::detailed("preload", &url));
    resources::fetch(&loading.global, label, url.clone(), destination, move |reply| {
        resources::keep_for_later(&link.global(), url.clone(), destination, reply.clone());
        announce_preload(
            &link,
            &origin,
            loader::successful(reply).err().map(|reason| LoadFailure { url, reason }),
        )
    });
}

receiver!(ThisLink: html "link");

/// What `HTMLLinkElement` has beyond reflection.
pub fn define_link(members: &mut Members) {
    members.forwarding("relList", "value", |this: ThisLink| TokenList::of(&this, "rel", Some(LINK_TYPES)));
    members.forwarding("sizes", "value", |this: ThisLink| TokenList::of(&this, "sizes", None));
    members.getter("sheet", |this: ThisLink| cssom::sheet_of(&this));
}
