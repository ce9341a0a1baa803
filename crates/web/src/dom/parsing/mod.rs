//! Markup to nodes and back, for script. <https://html.spec.whatwg.org/#dom-parsing-and-serialization>

mod documents;
mod fragments;

pub use documents::show_xml_error;
pub use documents::{define_parse_html_unsafe, parse_document};
use engine::Interface;
pub use fragments::{Purpose, define_inner_markup, define_on_element, parse_fragment};

pub const EXPOSED: &[&Interface] = &[&documents::DOM_PARSER, &documents::XML_SERIALIZER];

use std::time::Duration;

use dom::NodeId;
use engine::Result;

use crate::{
    agent::spend,
    dom::nodes::{attributes, with_tree},
    html::elements::{reactions, steps},
};

const PARSE_TIME_PER_BYTE: Duration = Duration::from_nanos(15);
const SERIALIZE_TIME_PER_BYTE: Duration = Duration::from_nanos(3);

/// Gives the elements that were parsed into `root`, with no side effects, their steps.
fn announce(root: NodeId, markup: &str, scripts_may_run: bool) -> Result<()> {
    spend(PARSE_TIME_PER_BYTE * markup.len() as u32);
    for element in
        with_tree(|tree| Vec::from_iter(tree.owned_nodes(root).filter(|&node| tree.is_element(node))))
    {
        if !scripts_may_run {
            steps::parsed_inertly(element)?;
        }
        attributes::announce_initial(element)?;
        steps::children_changed(element)?;
        reactions::created(element)?;
    }
    Ok(())
}

fn serialize(write: impl FnOnce(&dom::Tree) -> String) -> String {
    let markup = with_tree(write);
    spend(SERIALIZE_TIME_PER_BYTE * markup.len() as u32);
    markup
}
