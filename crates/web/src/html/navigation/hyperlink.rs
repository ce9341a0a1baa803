//! `a` and `area` elements. <https://html.spec.whatwg.org/#links-created-by-a-and-area-elements>

use dom::local_name;
use engine::{JsString, Members, Obj, Result};
use protocol::{Destination, Request};
use url::{Url, quirks};

use super::{navigate, navigate::note_not_followed};
use crate::{
    dom::collections::TokenList,
    dom::nodes::{Node, attributes, mutation, receiver, with_tree},
    html::elements::{reactions::CeReactions, steps::Steps},
    url::PARTS,
};

pub static STEPS: Steps = Steps { activate: Some(|link, _| follow(link)), ..Steps::NONE };

fn url_of(link: &Node) -> Option<Url> {
    link.base_url().join(&link.attribute(&local_name!("href"))?).ok()
}

/// <https://html.spec.whatwg.org/#following-hyperlinks-2>
fn follow(link: &Obj<Node>) -> Result<()> {
    let Some(url) = url_of(link).filter(|_| link.is_connected() || link.is_html(&local_name!("a"))) else {
        return Ok(());
    };
    if let Some(name) = link.attribute(&local_name!("download")) {
        note_not_followed(if name.is_empty() { url.as_str() } else { &name }, "a browser would download it");
        return Ok(());
    }
    navigate(link, link.attribute(&local_name!("target")), Request::get(url, Destination::Document))
}

receiver!(ThisLink: html "a" | "area");

/// <https://html.spec.whatwg.org/#htmlhyperlinkelementutils>
pub fn define(members: &mut Members) {
    let href = |this: ThisLink| {
        url_of(&this).map(String::from).or_else(|| this.attribute(&local_name!("href"))).unwrap_or_default()
    };
    members.attribute("href", href, |this: ThisLink, text: String, _: CeReactions| {
        attributes::set(this.id, local_name!("href"), &text)
    });
    members.method("toString", href);
    members.forwarding("relList", "value", |this: ThisLink| {
        TokenList::of(&this, "rel", Some(&["noopener", "noreferrer", "opener"]))
    });
    members.getter("origin", |this: ThisLink| url_of(&this).as_ref().map(quirks::origin).unwrap_or_default());
    for (name, get, set) in PARTS {
        let missing = if name == "protocol" { ":" } else { "" };
        members.attribute(
            name,
            move |this: ThisLink| url_of(&this).as_ref().map_or(missing, get).to_owned(),
            move |this: ThisLink, text: String, _: CeReactions| {
                let Some(mut url) = url_of(&this) else { return Ok(()) };
                set(&mut url, &text);
                attributes::set(this.id, local_name!("href"), url.as_str())
            },
        );
    }
}

pub fn define_anchor(members: &mut Members) {
    define(members);
    members.attribute(
        "text",
        |this: ThisLink| with_tree(|tree| tree.descendant_text_content(this.id)),
        |this: ThisLink, text: JsString, _: CeReactions| {
            mutation::replace_all_with_text(this.id, &text.text())
        },
    );
}
