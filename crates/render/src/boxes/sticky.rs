//! [Sticky positioning](https://drafts.csswg.org/css-position/#stickypos-insets), which follows layout and scrolling.

use blitz_dom::{Node, NodeId as BlitzId};
use kurbo::{Rect, Size, Vec2};
use style::{
    computed_values::position::T as Position,
    values::{
        computed::{Inset, Length},
        specified::box_::DisplayInside,
    },
};

use super::{
    border_box, container, containing_blocks, content_box, has_box, insets, is_fixed, location,
    scroll_offset, scrolling::is_scroll_container,
};
use crate::Mirror;

/// A sticky box, and how far it has been moved from where layout put it.
pub(crate) struct Stuck {
    id: BlitzId,
    depth: usize,
    shift: Vec2,
}

impl Stuck {
    pub(super) fn of(node: &Node) -> Option<Self> {
        let is_sticky = node.primary_styles()?.clone_position() == Position::Sticky && has_box(node);
        is_sticky.then(|| Self { id: node.id, depth: containing_blocks(node).count(), shift: Vec2::ZERO })
    }
}

impl Mirror {
    /// Puts them back, since layout leaves alone what has not changed.
    pub(crate) fn release_sticky_boxes(&mut self) {
        let mut blitz = self.blitz.borrow_mut();
        for stuck in &mut self.stuck {
            blitz.nodes.get_mut(stuck.id).into_iter().for_each(|node| translate(node, -stuck.shift));
            stuck.shift = Vec2::ZERO;
        }
    }

    pub(super) fn place_sticky_boxes(&mut self) {
        let viewport = Size::new(self.viewport().width.into(), self.viewport().height.into());
        let viewport = viewport.to_rect() + self.scroll_offset(self.document);
        let mut blitz = self.blitz.borrow_mut();
        self.stuck.sort_by_key(|stuck| stuck.depth);
        for stuck in &mut self.stuck {
            let Some(node) = blitz.nodes.get_mut(stuck.id) else { continue };
            stuck.shift = shift(node, viewport).filter(|shift| shift.is_finite()).unwrap_or_default();
            translate(node, stuck.shift);
        }
        blitz.nodes.bump_geometry_generation();
    }
}

fn translate(node: &mut Node, by: Vec2) {
    let data = node.layout_data_mut();
    for (layout, by) in [(&mut data.unrounded_layout, by), (&mut data.final_layout, by.round())] {
        layout.location.x += by.x as f32;
        layout.location.y += by.y as f32;
    }
}

fn shift(node: &Node, viewport: Rect) -> Option<Vec2> {
    let scroller =
        containing_blocks(node).skip(1).find(|block| is_scroll_container(block) || is_fixed(block));
    // All in the unscrolled space of the scroller.
    let corner = |from: &Node| {
        containing_blocks(from)
            .take_while(|&block| Some(block) != scroller)
            .map(location)
            .fold(Vec2::ZERO, |a, b| a + b)
    };
    let port = match scroller {
        Some(scroller) if is_scroll_container(scroller) => content_box(scroller) + scroll_offset(scroller),
        Some(_) => return None,
        None => viewport,
    };
    let is_row_or_group = |block: &&Node| {
        use DisplayInside::*;
        let display = block.primary_styles().map(|style| style.clone_display().inside());
        matches!(display, Some(TableRow | TableRowGroup | TableHeaderGroup | TableFooterGroup))
    };
    let block = containing_blocks(container(node)?).find(|block| !is_row_or_group(block))?;
    let mut limits = content_box(block) + corner(block);
    if Some(block) == scroller {
        let layout = block.unrounded_layout();
        limits.x1 = limits
            .x1
            .max((layout.scrollable_overflow_rect.right + layout.border.left - layout.padding.right).into());
        limits.y1 = limits
            .y1
            .max((layout.scrollable_overflow_rect.bottom + layout.border.top - layout.padding.bottom).into());
    }
    let (own, limits) = (border_box(node) + corner(node), limits - insets(node.unrounded_layout().margin));
    let style = node.primary_styles()?;
    let sides = style.get_position();
    Some(Vec2::new(
        along([&sides.left, &sides.right], [own, port, limits].map(|rect| (rect.x0, rect.x1))),
        along([&sides.top, &sides.bottom], [own, port, limits].map(|rect| (rect.y0, rect.y1))),
    ))
}

fn along(insets: [&Inset; 2], [own, port, limits]: [(f64, f64); 3]) -> f64 {
    let [start, end] = insets.map(|inset| match inset {
        Inset::LengthPercentage(inset) => {
            Some(f64::from(inset.resolve(Length::new((port.1 - port.0) as f32)).px()))
        }
        _ => None,
    });
    let forward = start.map_or(0.0, |start| (port.0 + start - own.0).min(limits.1 - own.1).max(0.0));
    let back = end.map_or(0.0, |end| (port.1 - end - own.1).max(limits.0 - own.0).min(0.0));
    if forward > 0.0 { forward } else { back }
}
