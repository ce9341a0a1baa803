//! XPath's four types and the conversions between them.

use crate::{NodeId, QualName, Tree};

/// A node, or one of its attributes; [`Tree::attribute_node`] turns that into an `Attr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub node: NodeId,
    pub attribute: Option<usize>,
}

impl From<NodeId> for Item {
    fn from(node: NodeId) -> Self {
        Self { node, attribute: None }
    }
}

impl Item {
    pub(super) fn name(self, tree: &Tree) -> Option<&QualName> {
        match self.attribute {
            Some(index) => tree.attributes(self.node).get(index).map(|attribute| &attribute.name),
            None => tree.element(self.node).map(|element| &element.name),
        }
    }

    pub(super) fn string_value(self, tree: &Tree) -> String {
        match self.attribute.and_then(|index| tree.attributes(self.node).get(index)) {
            Some(attribute) => attribute.value.clone(),
            None => tree.text_content(self.node).unwrap_or_else(|| tree.descendant_text_content(self.node)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// In document order.
    Nodes(Vec<Item>),
    Boolean(bool),
    Number(f64),
    String(String),
}

impl Value {
    pub fn boolean(&self) -> bool {
        match self {
            Self::Nodes(items) => !items.is_empty(),
            Self::Boolean(value) => *value,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::String(text) => !text.is_empty(),
        }
    }

    pub fn number(&self, tree: &Tree) -> f64 {
        match self {
            Self::Boolean(value) => f64::from(*value),
            Self::Number(number) => *number,
            _ => {
                let text = self.string(tree);
                let text = text.trim_ascii();
                let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b'-'));
                text.parse().ok().filter(|_| is_plain).unwrap_or(f64::NAN)
            }
        }
    }

    pub fn string(&self, tree: &Tree) -> String {
        match self {
            Self::Nodes(items) => items.first().map(|item| item.string_value(tree)).unwrap_or_default(),
            Self::Boolean(value) => value.to_string(),
            // Adding zero turns -0 into 0.
            Self::Number(number) => (number + 0.0).to_string().replace("inf", "Infinity"),
            Self::String(text) => text.clone(),
        }
    }

    pub(super) fn into_nodes(self) -> Result<Vec<Item>, crate::DomError> {
        if let Self::Nodes(items) = self {
            Ok(items)
        } else {
            Err(crate::DomError::Type("The value is not a node set."))
        }
    }
}
