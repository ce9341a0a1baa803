//! [`::first-letter`](https://drafts.csswg.org/css-pseudo/#first-letter-pseudo), as a box at the start of a block's lines.

use style::selector_parser::PseudoElement;

use super::{
    construct::create_anonymous,
    control::{Control, Kind},
};
use crate::{BaseDocument, NodeId};

/// The anonymous box, and how many bytes of the text node it stands for, with the spaces and punctuation before the letter.
pub(super) fn create(doc: &mut BaseDocument, block: NodeId, text: NodeId) -> Option<(NodeId, usize)> {
    let style = doc.nodes[block]
        .try_stylo_element_data()?
        .get()?
        .styles
        .pseudos
        .get(&PseudoElement::FirstLetter)?
        .clone();
    let text = &doc.nodes[text].text_data()?.content;
    let (start, letter) = text.char_indices().find(|(_, c)| c.is_alphanumeric())?;
    let length = start + letter.len_utf8();
    let shown = text[..length].trim_ascii_start().to_owned();
    let is_capital = style.clone_text_transform().contains(style::values::computed::TextTransform::UPPERCASE);
    let id = create_anonymous(doc, block, style);
    let shown = if is_capital { shown.to_uppercase() } else { shown };
    doc.nodes[id].extras.control = Some(Control::new(Kind::Button, shown, false).into());
    Some((id, length))
}
