//! Keeps from the rasterizer what would overflow it, or keep it busy for minutes.

use anyrender::{
    Paint,
    recording::{ClipCommand, LayerCommand, RenderCommand, StrokeCommand},
};
use kurbo::{Affine, BezPath, PathEl, Rect, Shape};
use peniko::{Extend, GradientKind, ImageBrush};

/// A line of more is drawn solid.
const MOST_DASHES: f64 = 100_000.0;
/// Once one picture's dashes have cost this much, its other lines are solid. One on a straight line costs 1.
const MOST_DASH_COST: f64 = 4e6;
/// Each end of a dash on a curve is found by solving for an arc length.
const CURVED_DASH_COST: f64 = 25.0;
const LARGEST_IN_A_BRUSH: f64 = 1e12;
/// In an image's own pixels.
const FARTHEST_REPEAT: f64 = 8e6;
/// In pixels. Several times any viewport.
const VAST: f64 = 32_768.0;
const MANY_DASHES: f64 = 1000.0;
/// How many straight pieces one picture's vast curves and long dashed lines may come to.
const MOST_PIECES: f64 = 2e7;

/// Vello works out a pixel's place in a gradient or an image in `f32`, and takes the result for an index even if it has
/// overflowed.
fn is_absurd(brush: &Paint, transform: Affine) -> bool {
    let is_sane = |number: f64| number.abs() < LARGEST_IN_A_BRUSH;
    let is_in_scale = [transform, transform.inverse()].into_iter().flat_map(Affine::as_coeffs).all(is_sane);
    let Paint::Gradient(gradient) = brush else { return matches!(brush, Paint::Image(_)) && !is_in_scale };
    let shape = match gradient.kind {
        GradientKind::Linear(line) => [line.start.x, line.start.y, line.end.x, line.end.y],
        GradientKind::Radial(rings) => {
            [rings.end_center.x, rings.end_center.y, rings.start_radius.into(), rings.end_radius.into()]
        }
        GradientKind::Sweep(fan) => {
            [fan.center.x, fan.center.y, fan.start_angle.into(), fan.end_angle.into()]
        }
    };
    let offsets = gradient.stops.iter().map(|stop| f64::from(stop.offset));
    !(is_in_scale && offsets.chain(shape).all(is_sane))
}

fn is_curve(element: &PathEl) -> bool {
    matches!(element, PathEl::QuadTo(..) | PathEl::CurveTo(..))
}

/// One picture's.
pub(super) struct Budget {
    viewport: Rect,
    pieces: f64,
    dash_cost: f64,
}

impl Budget {
    pub fn new((width, height): (u32, u32)) -> Self {
        Self { viewport: Rect::new(0.0, 0.0, width.into(), height.into()), pieces: 0.0, dash_cost: 0.0 }
    }

    /// A repeated image's pixel is found by a remainder, which is out of range once `f32` skips whole numbers.
    fn repeats_too_far(&self, brush: &Paint, transform: Affine) -> bool {
        let Paint::Image(ImageBrush { sampler, .. }) = brush else { return false };
        // Pixels are worked out in tiles of four.
        let seen = transform.inverse().transform_rect_bbox(self.viewport.inflate(4.0, 4.0));
        [(sampler.x_extend, [seen.x0, seen.x1]), (sampler.y_extend, [seen.y0, seen.y1])].iter().any(
            |(extend, ends)| *extend != Extend::Pad && ends.iter().any(|end| end.abs() > FARTHEST_REPEAT),
        )
    }

    /// `width` is 0 for a fill. A curve takes as many pieces as the root of its size, and so does a stroke's join.
    fn affords(&mut self, shape: &BezPath, transform: Affine, width: f64, dashes: f64) -> bool {
        let [a, b, c, d, ..] = transform.as_coeffs();
        let scale = a.hypot(b).max(c.hypot(d));
        let (size, width) = (shape.control_box().size().max_side() * scale, width * scale);
        if size + width < VAST && dashes < MANY_DASHES {
            return true;
        }
        let curves = shape.iter().filter(is_curve).count() as f64;
        let joins = shape.elements().len() as f64 + dashes;
        let outline = if width > 0.0 { (joins + 256.0 * curves) * (2.0 + width.sqrt()) } else { 0.0 };
        let spent = self.pieces + curves * size.sqrt() + outline;
        (spent < MOST_PIECES).then(|| self.pieces = spent).is_some()
    }

    /// Short lines count too, as a tiled drawing repeats them.
    fn affords_dashes(&mut self, shape: &BezPath, dashes: f64) -> bool {
        let each = if shape.iter().any(|element| is_curve(&element)) { CURVED_DASH_COST } else { 1.0 };
        let spent = self.dash_cost + dashes * each;
        (dashes < MOST_DASHES && spent < MOST_DASH_COST).then(|| self.dash_cost = spent).is_some()
    }

    /// Makes the command harmless. Returns false if it must be left out.
    pub fn admits(&mut self, command: &mut RenderCommand) -> bool {
        match command {
            RenderCommand::Fill(fill) => {
                let transform = fill.transform * fill.brush_transform.unwrap_or_default();
                !is_absurd(&fill.brush, transform)
                    && !self.repeats_too_far(&fill.brush, transform)
                    && self.affords(&fill.shape, fill.transform, 0.0, 0.0)
            }
            RenderCommand::Stroke(StrokeCommand { style, shape, brush, transform, brush_transform }) => {
                let period = (!style.dash_pattern.is_empty()).then(|| style.dash_pattern.iter().sum::<f64>());
                let dashes = period
                    .map(|period| {
                        shape.perimeter(period.max(1.0)) / period * (style.dash_pattern.len() as f64 / 2.0)
                    })
                    .filter(|&dashes| self.affords_dashes(shape, dashes));
                style.dash_pattern.retain(|_| dashes.is_some());
                !is_absurd(brush, *transform * brush_transform.unwrap_or_default())
                    && self.affords(shape, *transform, style.width, dashes.unwrap_or(0.0))
            }
            RenderCommand::PushLayer(LayerCommand { clip, transform, .. })
            | RenderCommand::PushClipLayer(ClipCommand { clip, transform, .. }) => {
                if !self.affords(clip, *transform, 0.0, 0.0) {
                    *clip = clip.control_box().to_path(1.0);
                }
                true
            }
            _ => true,
        }
    }
}
