//! What all of our layouts share: a box's own sizes, and placing its children.

use taffy::{
    AvailableSpace, AxisStaticEdge, AxisStaticPosition, BoxSizing, CoreStyle, Layout, LayoutInput,
    LayoutOutput, LayoutPartialTree, Line, MaybeMath, MaybeResolve, OofCandidate, OofCandidates,
    OofPositioningArea, Overflow, Point, Position, Rect, RequestedAxis, ResolveOrZero, RunMode, Size,
    SizingMode,
};

use super::control::Kind;
use crate::{
    NodeId,
    layout::{LayoutPassState, resolve_calc_value as calc},
    taffy_node_id,
};

/// The largest length in Chromium.
pub(super) const MAX_LENGTH: f32 = 33_554_428.0;

/// A length that is neither negative, nor huge, nor `NaN`.
pub(super) fn sane(length: f32) -> f32 {
    if length > 0.0 { length.min(MAX_LENGTH) } else { 0.0 }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Sides {
    pub margin: Rect<f32>,
    pub border: Rect<f32>,
    pub padding: Rect<f32>,
}

impl Sides {
    /// From the border box to the content box.
    pub fn inset(&self) -> Rect<f32> {
        self.border + self.padding
    }
}

/// All sizes are of the border box.
pub(super) struct Frame {
    pub sides: Sides,
    /// What the parent or the style has fixed.
    pub size: Size<Option<f32>>,
    pub min: Size<Option<f32>>,
    pub max: Size<Option<f32>>,
    pub ratio: Option<f32>,
    pub is_scroll_container: bool,
}

impl Frame {
    pub fn size_asked_for(&self, inputs: LayoutInput) -> Option<Size<f32>> {
        let height = self.size.height.or((inputs.axis == RequestedAxis::Horizontal).then_some(0.0));
        Some(Size { width: self.size.width?, height: height? })
    }

    /// Given the least and the most that the content box could use.
    pub fn width(&self, available: AvailableSpace, min: f32, max: f32) -> f32 {
        let inset = self.sides.inset().horizontal_axis_sum();
        let content = match available {
            AvailableSpace::MinContent => min,
            AvailableSpace::MaxContent => max,
            AvailableSpace::Definite(space) => (space - inset).min(max).max(min),
        };
        let width =
            ((sane(content) * 64.0 - 0.01).ceil() / 64.0 + inset).maybe_clamp(self.min.width, self.max.width);
        sane(self.size.width.unwrap_or(width).max(inset))
    }

    pub fn height(&self, width: f32, content: f32) -> f32 {
        let inset = self.sides.inset().vertical_axis_sum();
        let natural = content + inset;
        let height = self.ratio.map_or(natural, |ratio| {
            (width / ratio).max(if self.is_scroll_container { 0.0 } else { natural })
        });
        sane(self.size.height.unwrap_or(height.maybe_clamp(self.min.height, self.max.height)).max(inset))
    }
}

/// What a box has gathered from the children that it has placed.
pub(super) struct Contents {
    pub positioned: OofCandidates,
    /// How far they reach from the corner of its border box.
    pub reach: Size<f32>,
}

impl Contents {
    pub fn new() -> Self {
        Self { positioned: OofCandidates::new(), reach: Size::ZERO }
    }

    pub fn extend_to(&mut self, right: f32, bottom: f32) {
        self.reach = self.reach.f32_max(Size { width: right, height: bottom });
    }

    pub fn into_output(self, size: Size<f32>, border: Rect<f32>) -> LayoutOutput {
        let (right, bottom) = (sane(self.reach.width - border.left), sane(self.reach.height - border.top));
        LayoutOutput {
            oof_candidates: self.positioned,
            oof_positioning_area: Some(OofPositioningArea {
                size: size - border.sum_axes(),
                offset: Point { x: border.left, y: border.top },
            }),
            ..LayoutOutput::from_sizes(size, Rect { left: 0.0, top: 0.0, right, bottom })
        }
    }
}

/// For a child that is sized by its own style and content.
pub(super) fn child_inputs(width: AvailableSpace, parent_size: Size<Option<f32>>) -> LayoutInput {
    LayoutInput {
        run_mode: RunMode::PerformLayout,
        sizing_mode: SizingMode::InherentSize,
        axis: RequestedAxis::Both,
        known_dimensions: Size::NONE,
        known_dimensions_are_definite: Size { width: true, height: true },
        parent_size,
        available_space: Size { width, height: AvailableSpace::MaxContent },
        vertical_margins_are_collapsible: Line::FALSE,
    }
}

impl LayoutPassState<'_> {
    pub(super) fn sides(&self, id: NodeId, parent_width: Option<f32>) -> Sides {
        let style = self.nodes[id].layout_style();
        Sides {
            margin: style.margin().resolve_or_zero(parent_width, calc),
            border: style.border().resolve_or_zero(parent_width, calc),
            padding: style.padding().resolve_or_zero(parent_width, calc),
        }
    }

    pub(super) fn frame(&self, id: NodeId, inputs: LayoutInput) -> Frame {
        self.frame_with(id, inputs, self.sides(id, inputs.parent_size.width))
    }

    pub(super) fn frame_with(&self, id: NodeId, inputs: LayoutInput, sides: Sides) -> Frame {
        let (style, parent, inset) =
            (self.nodes[id].layout_style(), inputs.parent_size, sides.inset().sum_axes());
        let is_scroll_container = style.overflow().y.is_scroll_container();
        let (known, ratio) = (inputs.known_dimensions, style.aspect_ratio().filter(|&ratio| ratio > 0.0));
        let node = &self.nodes[id];
        let is_inline_text =
            node.extras.control.as_ref().is_some_and(|control| control.kind == Kind::AltText)
                && super::display(node).is_inline_flow();
        let ratio = ratio.filter(|_| !is_inline_text);
        if inputs.sizing_mode == SizingMode::ContentSize || is_inline_text {
            return Frame {
                sides,
                size: known,
                min: Size::NONE,
                max: Size::NONE,
                ratio,
                is_scroll_container,
            };
        }
        let extra = if style.box_sizing() == BoxSizing::ContentBox { inset } else { Size::ZERO };
        let min = style.min_size().maybe_resolve(parent, calc).maybe_add(extra);
        let max = style.max_size().maybe_resolve(parent, calc).maybe_add(extra);
        let mut own = style.size().maybe_resolve(parent, calc);
        own.width = own.width.or(own.height.zip(ratio).map(|(height, ratio)| height * ratio));
        let size = known.or(own.maybe_add(extra).maybe_clamp(min, max)).maybe_max(inset);
        Frame { sides, size, min, max, ratio, is_scroll_container }
    }

    /// The width of a child's border box in `MinContent` or `MaxContent` space.
    pub(super) fn measure_width(
        &mut self,
        id: NodeId,
        space: AvailableSpace,
        parent_height: Option<f32>,
    ) -> f32 {
        let inputs = child_inputs(space, Size { width: None, height: parent_height });
        let inputs =
            LayoutInput { run_mode: RunMode::ComputeSize, axis: RequestedAxis::Horizontal, ..inputs };
        sane(self.compute_child_layout(taffy_node_id(id), inputs).size.width)
    }

    /// How far `position: relative` moves a box.
    pub(super) fn relative_offset(&self, id: NodeId, parent: Size<Option<f32>>) -> Point<f32> {
        let style = self.nodes[id].layout_style();
        let inset = style.inset();
        let along =
            |start: taffy::LengthPercentageAuto, end: taffy::LengthPercentageAuto, basis: Option<f32>| {
                start
                    .maybe_resolve(basis, calc)
                    .or(end.maybe_resolve(basis, calc).map(|end: f32| -end))
                    .unwrap_or(0.0)
            };
        match style.position() {
            Position::Relative => Point {
                x: along(inset.left, inset.right, parent.width),
                y: along(inset.top, inset.bottom, parent.height),
            },
            _ => Point::ZERO,
        }
    }

    /// Puts the border box of a child that has been laid out at `location`.
    pub(super) fn place(
        &mut self,
        contents: &mut Contents,
        id: NodeId,
        mut output: LayoutOutput,
        sides: Sides,
        location: Point<f32>,
    ) {
        let (size, content) = (output.size, output.scrollable_overflow_rect);
        let Sides { margin, border, padding } = sides;
        self.set_layout(
            id,
            Layout {
                location,
                size,
                scrollable_overflow_rect: content,
                margin,
                border,
                padding,
                ..Layout::new()
            },
        );
        output.oof_candidates.translate(location);
        contents.positioned.append(&mut output.oof_candidates);
        contents.extend_to(location.x + size.width, location.y + size.height);
        if self.nodes[id].layout_style().overflow().y == Overflow::Visible {
            contents.extend_to(
                location.x + border.left + content.right,
                location.y + border.top + content.bottom,
            );
        }
    }

    /// Leaves a positioned child to its containing block, with where it would have been.
    pub(super) fn defer(&self, contents: &mut Contents, id: NodeId, at: Point<f32>) {
        contents.positioned.push(OofCandidate {
            node: taffy_node_id(id),
            order: contents.positioned.as_slice().len() as u32,
            position: self.nodes[id].taffy_position(),
            static_position: at.map(|at| AxisStaticPosition::from_edge(at, AxisStaticEdge::Start)),
        });
    }
}
