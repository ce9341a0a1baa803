//! Character data and text content.

use super::NodeData::{self, CdataSection, Comment, ProcessingInstruction, Text};
use super::{Change, NodeId, Tree};
use crate::utf16;

impl Tree {
    /// The data of a text, CDATA, comment or processing instruction node.
    #[inline]
    pub fn character_data(&self, node: NodeId) -> Option<&str> {
        match self.data(node) {
            Text(data) | CdataSection(data) | Comment(data) | ProcessingInstruction { data, .. } => {
                Some(data)
            }
            _ => None,
        }
    }

    pub fn character_data_mut(&mut self, node: NodeId) -> Option<&mut String> {
        self.note(node, Change::DATA);
        match &mut self.node_mut(node).data {
            Text(data) | CdataSection(data) | Comment(data) | ProcessingInstruction { data, .. } => {
                Some(data)
            }
            _ => None,
        }
    }

    /// The data of a text or CDATA node.
    #[inline]
    pub fn text(&self, node: NodeId) -> Option<&str> {
        self.character_data(node).filter(|_| self.data(node).is_text())
    }

    /// <https://dom.spec.whatwg.org/#concept-node-length>
    pub fn length(&self, node: NodeId) -> usize {
        self.character_data(node).map_or_else(|| self.children(node).count(), utf16::len)
    }

    /// <https://dom.spec.whatwg.org/#concept-child-text-content>
    pub fn child_text_content(&self, node: NodeId) -> String {
        self.children(node).filter_map(|child| self.text(child)).collect()
    }

    /// <https://dom.spec.whatwg.org/#concept-descendant-text-content>
    pub fn descendant_text_content(&self, node: NodeId) -> String {
        self.descendants(node).filter_map(|descendant| self.text(descendant)).collect()
    }

    /// <https://dom.spec.whatwg.org/#get-text-content>
    pub fn text_content(&self, node: NodeId) -> Option<String> {
        match self.data(node) {
            NodeData::Document(_) | NodeData::Doctype(_) => None,
            NodeData::Attr(attr) => Some(attr.value.clone()),
            _ => {
                Some(self.character_data(node).map_or_else(|| self.descendant_text_content(node), Into::into))
            }
        }
    }
}
