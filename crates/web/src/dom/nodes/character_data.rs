//! <https://dom.spec.whatwg.org/#interface-characterdata>

use dom::{NodeId, utf16};
use engine::{IntoJs, Result, interface};

use super::{NODE, NullAsEmpty, OrThrow, receiver, with_tree, with_tree_mut};
use crate::html::elements::steps;

receiver!(ThisData: |tree, id| tree.character_data(id).is_some());

/// <https://dom.spec.whatwg.org/#concept-cd-replace>
pub fn replace_data(node: NodeId, offset: usize, count: usize, data: &str) -> Result<()> {
    with_tree_mut(|tree| tree.character_data_mut(node).map(|text| utf16::replace(text, offset, count, data)))
        .transpose()
        .or_throw()?;
    with_tree(|tree| tree.parent(node)).map_or(Ok(()), steps::children_changed)
}

pub fn set_data(node: NodeId, data: &str) -> Result<()> {
    replace_data(node, 0, usize::MAX, data)
}

/// As a parser does it, in time that does not depend on what the node holds.
pub fn append_data(node: NodeId, data: &str) -> Result<()> {
    with_tree_mut(|tree| tree.character_data_mut(node).map(|text| text.push_str(data)));
    with_tree(|tree| tree.parent(node)).map_or(Ok(()), steps::children_changed)
}

interface!(pub CHARACTER_DATA: "CharacterData" extends NODE, |members| {
    members.attribute(
        "data",
        |this: ThisData| with_tree(|tree| tree.character_data(this.id).into_js()),
        |this: ThisData, NullAsEmpty(data)| set_data(this.id, &data.text()),
    );
});

interface!(pub TEXT: "Text" extends CHARACTER_DATA, |_| {});
interface!(pub CDATA_SECTION: "CDATASection" extends TEXT, |_| {});
interface!(pub COMMENT: "Comment" extends CHARACTER_DATA, |_| {});
interface!(pub PROCESSING_INSTRUCTION: "ProcessingInstruction" extends CHARACTER_DATA, |_| {});
