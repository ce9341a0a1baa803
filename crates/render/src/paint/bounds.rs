//! Keeps from the rasterizer what would overflow it, or keep it busy for minutes.

use anyrender::{
    Paint,
    recording::{ClipCommand, LayerCommand, RenderCommand, StrokeCommand},
};
use kurbo::{Affine, BezPath, PathEl, Shape};
use peniko::GradientKind;

/// A line of more is drawn solid.
const MOST_DASHES: f64 = 100_000.0;
const LARGEST_IN_A_GRADIENT: f64 = 1e12;
/// In pixels. Several times any viewport.
const VAST: f64 = 32_768.0;
const MANY_DASHES: f64 = 1000.0;
/// How many straight pieces one picture's vast curves and long dashed lines may come to.
const MOST_PIECES: f64 = 2e7;

/// Vello works out a pixel's place in a gradient in `f32`, and takes the result for an index even if it has overflowed.
fn is_absurd_gradient(brush: &Paint, transform: Affine) -> bool {
    let Paint::Gradient(gradient) = brush else { return false };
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
    let numbers = [transform, transform.inverse()].into_iter().flat_map(Affine::as_coeffs);
    !numbers.chain(shape).chain(offsets).all(|number| number.abs() < LARGEST_IN_A_GRADIENT)
}

/// The pieces that have been spent on one picture.
#[derive(Default)]
pub(super) struct Budget(f64);

impl Budget {
    /// `width` is 0 for a fill. A curve takes as many pieces as the root of its size, and so does a stroke's join.
    fn affords(&mut self, shape: &BezPath, transform: Affine, width: f64, dashes: f64) -> bool {
        let [a, b, c, d, ..] = transform.as_coeffs();
        let scale = a.hypot(b).max(c.hypot(d));
        let (size, width) = (shape.control_box().size().max_side() * scale, width * scale);
        if size + width < VAST && dashes < MANY_DASHES {
            return true;
        }
        let is_curve = |element: &&PathEl| matches!(element, PathEl::QuadTo(..) | PathEl::CurveTo(..));
        let curves = shape.elements().iter().filter(is_curve).count() as f64;
        let joins = shape.elements().len() as f64 + dashes;
        let outline = if width > 0.0 { (joins + 256.0 * curves) * (2.0 + width.sqrt()) } else { 0.0 };
        let spent = self.0 + curves * size.sqrt() + outline;
        (spent < MOST_PIECES).then(|| self.0 = spent).is_some()
    }

    /// Makes the command harmless. Returns false if it must be left out.
    pub fn admits(&mut self, command: &mut RenderCommand) -> bool {
        match command {
            RenderCommand::Fill(fill) => {
                !is_absurd_gradient(&fill.brush, fill.transform * fill.brush_transform.unwrap_or_default())
                    && self.affords(&fill.shape, fill.transform, 0.0, 0.0)
            }
            RenderCommand::Stroke(StrokeCommand { style, shape, brush, transform, brush_transform }) => {
                let period = (!style.dash_pattern.is_empty()).then(|| style.dash_pattern.iter().sum::<f64>());
                let dashes = period
                    .map(|period| shape.perimeter(period.max(1.0)) / period)
                    .filter(|&dashes| dashes < MOST_DASHES);
                style.dash_pattern.retain(|_| dashes.is_some());
                !is_absurd_gradient(brush, *transform * brush_transform.unwrap_or_default())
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
