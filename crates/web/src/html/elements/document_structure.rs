//! The elements that stand for something in their document, and the document's lists of elements.

use dom::{NodeId, Tree, local_name};
use engine::Members;

use super::{
    html_interface,
    interfaces::ElementTable,
    reactions::CeReactions,
    reflection::{boolean, enumerated, null_as_empty, string},
};
use crate::cssom::sheet_of;
use crate::dom::{
    collections::Collection,
    events::define_body_handlers,
    nodes::{ThisDocument, attributes, find, mutation, receiver, with_tree},
};

pub const ELEMENTS: ElementTable = &[
    (&BASE, "base"),
    (&BODY, "body"),
    (&FRAME_SET, "frameset"),
    (&MAP, "map"),
    (&SLOT, "slot"),
    (&STYLE, "style"),
    (&TEMPLATE, "template"),
    (&TITLE, "title"),
];

receiver!(ThisBase: html "base");
receiver!(ThisMap: html "map");
receiver!(ThisStyle: html "style");
receiver!(ThisTemplate: html "template");
receiver!(ThisTitle: html "title");

html_interface!(BASE: "HTMLBaseElement", [string("target")], |members| {
    members.attribute(
        "href",
        |this: ThisBase| {
            let href = this.attribute(&local_name!("href")).unwrap_or_default();
            this.info(|info| info.fallback_base_url()).join(&href).map_or(href, String::from)
        },
        |this: ThisBase, href: String, _: CeReactions| attributes::set(this.id, local_name!("href"), &href),
    );
});

html_interface!(BODY: "HTMLBodyElement", [
    null_as_empty("text"), null_as_empty("link"), null_as_empty("vLink"), null_as_empty("aLink"), null_as_empty("bgColor"),
    string("background"),
], define_body_handlers);

html_interface!(FRAME_SET: "HTMLFrameSetElement", [string("cols"), string("rows")], define_body_handlers);

html_interface!(MAP: "HTMLMapElement", [string("name")], |members| {
    members.getter("areas", |this: ThisMap| {
        let areas = || Collection::descendants(&this, |tree, node| tree.is_html(node, &local_name!("area")));
        this.same_object("areas", || areas().into_html_collection())
    });
});

html_interface!(SLOT: "HTMLSlotElement", [string("name")], crate::dom::shadow::slots::define);

html_interface!(STYLE: "HTMLStyleElement", [string("media"), string("type")], |members| {
    members.attribute(
        "disabled",
        |this: ThisStyle| sheet_of(&this).map(|sheet| sheet.is_some_and(|sheet| sheet.is_disabled.get())),
        |this: ThisStyle, on: bool| sheet_of(&this).map(|sheet| sheet.iter().for_each(|sheet| sheet.set_disabled(on))),
    );
    members.getter("sheet", |this: ThisStyle| sheet_of(&this));
});

html_interface!(TEMPLATE: "HTMLTemplateElement", [
    enumerated("shadowRootMode", &["open", "closed"], "", ""), boolean("shadowRootDelegatesFocus"),
    boolean("shadowRootClonable"), boolean("shadowRootSerializable"), string("shadowRootCustomElementRegistry"),
    enumerated("shadowRootSlotAssignment", &["manual"], "named", "named"),
], |members| members.getter("content", |this: ThisTemplate| find(|tree| tree.template_contents(this.id))));

html_interface!(TITLE: "HTMLTitleElement", [], |members| {
    members.attribute(
        "text",
        |this: ThisTitle| with_tree(|tree| tree.child_text_content(this.id)),
        |this: ThisTitle, text: String, _: CeReactions| mutation::replace_all_with_text(this.id, &text),
    );
});

/// Each list's name, its tags, and any attribute that they must have. <https://html.spec.whatwg.org/#dom-tree-accessors>
const LISTS: &[(&str, &[&str], Option<&str>)] = &[
    ("anchors", &["a"], Some("name")),
    ("applets", &[], None),
    ("embeds", &["embed"], None),
    ("forms", &["form"], None),
    ("images", &["img"], None),
    ("links", &["a", "area"], Some("href")),
    ("plugins", &["embed"], None),
    ("scripts", &["script"], None),
];

/// <https://html.spec.whatwg.org/#the-html-element-2>
fn html_element(tree: &Tree, document: NodeId) -> Option<NodeId> {
    tree.element_children(document).next().filter(|&root| tree.is_html(root, &local_name!("html")))
}

pub fn extend_document(members: &mut Members) {
    members.method("getElementsByName", |this: ThisDocument, name: String| {
        let is_named = move |tree: &Tree, node| {
            tree.html_name(node).is_some() && tree.attribute(node, &local_name!("name")) == Some(&name)
        };
        Collection::descendants(&this, is_named).into_node_list(&crate::dom::collections::NODE_LIST)
    });
    members.attribute(
        "dir",
        |this: ThisDocument| {
            with_tree(|tree| {
                let value = tree.attribute(html_element(tree, this.id)?, &local_name!("dir"))?;
                ["ltr", "rtl", "auto"].into_iter().find(|known| known.eq_ignore_ascii_case(value))
            })
            .unwrap_or_default()
        },
        |this: ThisDocument, value: String, _: CeReactions| {
            let root = with_tree(|tree| html_element(tree, this.id));
            root.map_or(Ok(()), |root| attributes::set(root, local_name!("dir"), &value))
        },
    );
    for &(name, tags, attribute) in LISTS {
        let is_listed = move |tree: &Tree, node: NodeId| {
            tree.html_name(node).is_some_and(|tag| tags.contains(&&**tag))
                && attribute.is_none_or(|attribute| tree.find_attribute_ns(node, "", attribute).is_some())
        };
        let key = if name == "plugins" { "embeds" } else { name };
        members.getter(name, move |this: ThisDocument| {
            this.same_object(key, || Collection::descendants(&this, is_listed).into_html_collection())
        });
    }
}
