//! <https://html.spec.whatwg.org/#the-innertext-idl-attribute>

use std::time::Duration;

use dom::{NodeData, local_name, names};
use engine::{Members, Obj, Result, Thrown};

use super::{html_element::ThisHtml, reactions::CeReactions};
use crate::{
    agent::spend,
    dom::nodes::{Node, NullAsEmpty, character_data, find, mutation, with_tree, with_tree_mut},
    html::shown,
    layout::Reason,
};

/// For each byte that is read.
const READ_COST: Duration = Duration::from_nanos(10);

pub fn define(members: &mut Members) {
    members.attribute("innerText", rendered_text, |this: ThisHtml, NullAsEmpty(text), _: CeReactions| {
        mutation::replace_all(this.id, Some(fragment_of(&this, &text.text())?.id))
    });
    members.attribute("outerText", rendered_text, set_outer_text);
}

fn rendered_text(this: ThisHtml) -> String {
    if this.is_connected() {
        shown::update(&this, Reason::Forced("innerText"));
    }
    let text = with_tree(|tree| shown::text(tree, this.id));
    spend(READ_COST.saturating_mul(text.len() as u32));
    text
}

/// <https://html.spec.whatwg.org/#rendered-text-fragment>
fn fragment_of(element: &Node, text: &str) -> Result<Obj<Node>> {
    let document = element.document()?.id;
    let fragment = mutation::create(document, NodeData::DocumentFragment)?;
    with_tree_mut(|tree| {
        for (index, line) in text.replace("\r\n", "\n").split(['\r', '\n']).enumerate() {
            let br = (index > 0).then(|| tree.create_element(document, names::html(local_name!("br"))));
            let line = (!line.is_empty()).then(|| tree.create(document, NodeData::Text(line.into())));
            br.into_iter().chain(line).for_each(|node| tree.link(fragment.id, node, None));
        }
    });
    Ok(fragment)
}

fn set_outer_text(this: ThisHtml, NullAsEmpty(text): NullAsEmpty, _: CeReactions) -> Result<()> {
    let parent = find(|tree| tree.parent(this.id))?;
    let parent =
        parent.ok_or_else(|| Thrown::dom("NoModificationAllowedError", "The element has no parent."))?;
    let replacement = match &*text.text() {
        "" => mutation::create(this.document()?.id, NodeData::Text(String::new()))?,
        text => fragment_of(&this, text)?,
    };
    character_data::replace_joining_text(parent.id, replacement.id, this.id)
}
