//! What an element's style makes of its box, for those who measure, scroll and read the page.

use dom::{Case, Display, NodeId, TextStyle, WhiteSpace};
use kurbo::{Insets, Rect};
use style::{
    computed_values::{
        position::T as Position, visibility::T as Visibility, white_space_collapse::T as WhiteSpaceCollapse,
    },
    values::{
        computed::{
            Length, LengthPercentage, Overflow, TextTransform,
            basic_shape::{BasicShape, ClipPath},
        },
        specified::box_::{DisplayInside, DisplayOutside, WillChangeBits},
    },
};

use super::{border_box, padding_box, scrolling::used_overflow};
use crate::{
    Mirror,
    css::{Resolved, Subject},
};

/// Further than layout reaches.
const ENDLESS: f64 = 1e9;

impl Mirror {
    /// The computed value of a property that needs no layout.
    pub fn value_of(&self, element: NodeId, property: &str) -> String {
        match self.resolved_value(Subject { element, pseudo: None }, property) {
            Resolved::Value(value) => value,
            Resolved::NeedsLayout => String::new(),
        }
    }

    pub fn position(&self, element: NodeId) -> Option<Position> {
        self.with_element(element, |node| Some(node.primary_styles()?.clone_position()))
    }

    /// <https://drafts.csswg.org/css-position/#fixed-positioning-containing-block>
    pub fn contains_fixed_boxes(&self, element: NodeId) -> bool {
        self.style(element).is_some_and(|style| {
            let own = style.get_box();
            own.has_transform_or_perspective()
                || !style.get_effects().filter.0.is_empty()
                || own.will_change.bits.intersects(WillChangeBits::TRANSFORM | WillChangeBits::PERSPECTIVE)
        })
    }

    /// What `overflow` clips its content to, in its own space.
    pub fn overflow_clip(&self, element: NodeId) -> Option<Rect> {
        self.with_element(element, |node| {
            let [across, down] =
                used_overflow(node).map(|axis| if axis == Overflow::Visible { ENDLESS } else { 0.0 });
            (across.min(down) == 0.0).then(|| padding_box(node).inflate(across, down))
        })
    }

    /// Of a `clip-path` that is a rectangle, in its own space.
    pub fn clip_path_bounds(&self, element: NodeId) -> Option<Rect> {
        self.with_element(element, |node| {
            let ClipPath::Shape(shape, _) = node.primary_styles()?.clone_clip_path() else { return None };
            let (BasicShape::Rect(inset), border) = (*shape, border_box(node)) else { return None };
            let pixels =
                |side: &LengthPercentage, whole: f64| f64::from(side.resolve(Length::new(whole as f32)).px());
            let (sides, width, height) = (inset.rect, border.width(), border.height());
            Some(
                border
                    - Insets::new(
                        pixels(&sides.3, width),
                        pixels(&sides.0, height),
                        pixels(&sides.1, width),
                        pixels(&sides.2, height),
                    ),
            )
        })
    }

    /// `None` under `display: none`. Needs only style.
    pub fn text_style(&self, element: NodeId) -> Option<TextStyle> {
        self.with_element(element, |node| {
            let style = node.primary_styles()?;
            let (display, transform) = (style.clone_display(), style.clone_text_transform());
            let cases = [
                (TextTransform::CAPITALIZE, Case::Capitalize),
                (TextTransform::UPPERCASE, Case::Upper),
                (TextTransform::LOWERCASE, Case::Lower),
            ];
            Some(TextStyle {
                display: match (display.outside(), display.inside()) {
                    _ if display.is_none() => Display::None,
                    (_, DisplayInside::TableCell) => Display::Cell,
                    (DisplayOutside::Block | DisplayOutside::TableCaption, _)
                    | (_, DisplayInside::TableRow) => Display::Block,
                    _ => Display::Inline,
                },
                is_visible: Some(style.clone_visibility() == Visibility::Visible),
                white_space: Some(match style.clone_white_space_collapse() {
                    WhiteSpaceCollapse::Collapse => WhiteSpace::Collapse,
                    WhiteSpaceCollapse::PreserveBreaks => WhiteSpace::PreserveBreaks,
                    _ => WhiteSpace::Preserve,
                }),
                case: Some(
                    cases
                        .into_iter()
                        .find(|(flag, _)| transform.case() == flag.case())
                        .map_or(Case::AsWritten, |(_, case)| case),
                ),
            })
        })
    }
}
