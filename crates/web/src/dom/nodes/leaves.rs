//! The interfaces of nodes that have no children. <https://dom.spec.whatwg.org/#interface-characterdata>

use dom::{Doctype, NodeData, NodeId, Tree};
use engine::{IntoJs, New, Opt, interface};

use super::{
    NODE, Node, NullAsEmpty,
    character_data::{append_data, replace_data, set_data, split, substring},
    child_node, construct, define_unscopables, receiver, with_tree,
};
use crate::dom::shadow;

receiver!(ThisData: |tree, id| tree.character_data(id).is_some());
receiver!(ThisText: |tree, id| tree.data(id).is_text());
receiver!(ThisInstruction: |tree, id| matches!(tree.data(id), NodeData::ProcessingInstruction { .. }));
receiver!(ThisDoctype: |tree, id| tree.data(id).is_doctype());

fn whole_text(tree: &Tree, node: NodeId) -> String {
    let first =
        tree.preceding_siblings(node).take_while(|&node| tree.data(node).is_text()).last().unwrap_or(node);
    [first].into_iter().chain(tree.following_siblings(first)).map_while(|node| tree.text(node)).collect()
}

interface!(pub CHARACTER_DATA: "CharacterData" extends NODE, |members| {
    members.attribute(
        "data",
        |this: ThisData| with_tree(|tree| tree.character_data(this.id).into_js()),
        |this: ThisData, NullAsEmpty(data)| set_data(this.id, &data.text()),
    );
    members.getter("length", |this: ThisData| with_tree(|tree| tree.length(this.id)));
    members.method("substringData", |this: ThisData, offset: u32, count: u32| substring(this.id, offset as usize, count as usize));
    members.method("appendData", |this: ThisData, data: String| append_data(this.id, &data));
    members.method("insertData", |this: ThisData, offset: u32, data: String| replace_data(this.id, offset as usize, 0, &data));
    members.method("deleteData", |this: ThisData, offset: u32, count: u32| replace_data(this.id, offset as usize, count as usize, ""));
    members.method("replaceData", |this: ThisData, offset: u32, count: u32, data: String| {
        replace_data(this.id, offset as usize, count as usize, &data)
    });
    child_node::define(members);
    child_node::define_element_siblings(members);
    define_unscopables(members, &[child_node::UNSCOPABLE]);
});

interface!(pub TEXT: "Text" extends CHARACTER_DATA, |members| {
    members.constructor(|new: New<Node>, Opt(data): Opt<String>| construct(&new, NodeData::Text(data.unwrap_or_default())));
    members.method("splitText", |this: ThisText, offset: u32| split(&this, offset as usize));
    members.getter("wholeText", |this: ThisText| with_tree(|tree| whole_text(tree, this.id)));
    shadow::define_assigned_slot(members);
});

interface!(pub CDATA_SECTION: "CDATASection" extends TEXT, |_| {});

interface!(pub COMMENT: "Comment" extends CHARACTER_DATA, |members| {
    members.constructor(|new: New<Node>, Opt(data): Opt<String>| construct(&new, NodeData::Comment(data.unwrap_or_default())));
});

interface!(pub PROCESSING_INSTRUCTION: "ProcessingInstruction" extends CHARACTER_DATA, |members| {
    members.getter("target", |this: ThisInstruction| with_tree(|tree| tree.node_name(this.id).into_js()));
});

interface!(pub DOCUMENT_TYPE: "DocumentType" extends NODE, |members| {
    type Part = fn(&Doctype) -> &str;
    let parts: [(_, Part); 3] = [("name", |d| &d.name), ("publicId", |d| &d.public_id), ("systemId", |d| &d.system_id)];
    for (name, part) in parts {
        members.getter(name, move |this: ThisDoctype| {
            with_tree(|tree| if let NodeData::Doctype(data) = tree.data(this.id) { part(data) } else { "" }.into_js())
        });
    }
    child_node::define(members);
    define_unscopables(members, &[child_node::UNSCOPABLE]);
});
