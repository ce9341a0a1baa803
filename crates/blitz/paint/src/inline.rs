//! The backgrounds and borders of inline elements, and how far underlines reach.

use anyrender::PaintScene;
use blitz_dom::Node;
use kurbo::{Affine, Rect, Stroke};
use peniko::Fill;
use style::values::{computed::Length, specified::box_::DisplayOutside};

use crate::color::ToColorColor;

/// `transform` is from the block's border box. Corners share one radius, and images are not drawn.
pub(crate) fn draw_elements(scene: &mut impl PaintScene, block: &Node, transform: Affine) {
    for node in block.extras.flow.inline_elements.iter().filter_map(|&id| block.tree().get(id)) {
        let Some(style) = node
            .primary_styles()
            .filter(|style| style.clone_visibility() == style::computed_values::visibility::T::Visible)
        else {
            continue;
        };
        let color = |color: &style::values::computed::Color| {
            color.resolve_to_absolute(&style.clone_color()).as_srgb_color()
        };
        let (border, widths, fragments) =
            (style.get_border(), node.unrounded_layout().border.map(f64::from), &node.extras.flow.fragments);
        for (index, fragment) in fragments.iter().enumerate() {
            let rect = Rect::new(
                fragment.left.into(),
                fragment.top.into(),
                fragment.right.into(),
                fragment.bottom.into(),
            )
            .round();
            let radius = f64::from(
                border.border_top_left_radius.0.width.0.resolve(Length::new(rect.height() as f32)).px(),
            );
            scene.fill(
                Fill::NonZero,
                transform,
                color(&style.get_background().background_color),
                None,
                &rect.to_rounded_rect(radius),
            );
            let sides = [
                (widths.top, &border.border_top_color, Rect { y1: rect.y0 + widths.top, ..rect }),
                (widths.bottom, &border.border_bottom_color, Rect { y0: rect.y1 - widths.bottom, ..rect }),
                (
                    if index == 0 { widths.left } else { 0.0 },
                    &border.border_left_color,
                    Rect { x1: rect.x0 + widths.left, ..rect },
                ),
                (
                    if index + 1 == fragments.len() { widths.right } else { 0.0 },
                    &border.border_right_color,
                    Rect { x0: rect.x1 - widths.right, ..rect },
                ),
            ];
            if widths.top > 0.0 && sides.iter().all(|side| (side.0, side.1) == (sides[0].0, sides[0].1)) {
                let outline = rect.inset(-widths.top / 2.0).to_rounded_rect(radius);
                scene.stroke(&Stroke::new(widths.top), transform, color(sides[0].1), None, &outline);
            } else {
                sides
                    .iter()
                    .filter(|side| side.0 > 0.0)
                    .for_each(|side| scene.fill(Fill::NonZero, transform, color(side.1), None, &side.2));
            }
        }
    }
}

/// <https://drafts.csswg.org/css-text-decor/#line-decoration>
pub(crate) fn keeps_decorations_out(node: &Node) -> bool {
    node.is_out_of_flow()
        || node.primary_styles().is_some_and(|style| {
            let display = style.clone_display();
            style.clone_float().is_floating()
                || (display.outside() == DisplayOutside::Inline && !display.is_inline_flow())
        })
}
