//! Remembers what each box has measured during one layout.
//!
//! Taffy's cache has nine entries, and drops them all when a box is asked in another mode. Flex rows and columns that
//! alternate do that at every level.

use std::collections::HashMap;

use taffy::{AvailableSpace, LayoutInput, Size};

use crate::NodeId;

/// It is never iterated, so its order can't show.
pub(crate) type Measures = HashMap<Question, Size<f32>>;

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Question {
    node: NodeId,
    lengths: [Option<u32>; 6],
    modes: [u8; 4],
}

impl Question {
    pub(super) fn new(node: NodeId, inputs: LayoutInput) -> Self {
        let (known, parent, definite) =
            (inputs.known_dimensions, inputs.parent_size, inputs.known_dimensions_are_definite);
        let space = inputs.available_space.zip_map(known, |space, known| match space {
            _ if known.is_some() => None,
            AvailableSpace::Definite(length) => Some(length),
            AvailableSpace::MinContent => Some(f32::NEG_INFINITY),
            AvailableSpace::MaxContent => Some(f32::INFINITY),
        });
        let lengths = [known.width, known.height, space.width, space.height, parent.width, parent.height];
        Self {
            node,
            lengths: lengths.map(|length| length.map(f32::to_bits)),
            modes: [
                inputs.sizing_mode as u8,
                inputs.axis as u8,
                definite.width.into(),
                definite.height.into(),
            ],
        }
    }
}
