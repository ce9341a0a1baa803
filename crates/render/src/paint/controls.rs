//! The parts of form controls that CSS does not draw, in Chromium's colours.

use anyrender::{PaintScene, Scene};
use blitz_dom::{LocalName, Node, local_name};
use kurbo::{Affine, BezPath, Circle, Point, Rect, Shape, Stroke};
use peniko::{Color, Fill, color::parse_color};
use style::values::computed::Appearance;
use style_dom::ElementState;

use crate::boxes::content_box;

const ACCENT: Color = Color::from_rgb8(0, 117, 255);
const BORDER: Color = Color::from_rgb8(118, 118, 118);
const DISABLED: Color = Color::from_rgb8(203, 203, 203);
const TRACK: Color = Color::from_rgb8(239, 239, 239);
const TRACK_BORDER: Color = Color::from_rgb8(178, 178, 178);
const METER: Color = Color::from_rgb8(16, 124, 16);

/// A round shape takes more pieces the larger it is, and without end if its size is infinite.
const LARGEST: f64 = 1e9;

/// Draws from the corner of the content box.
struct Pen<'a> {
    node: &'a Node,
    value: &'a str,
    area: Rect,
    scene: Scene,
}

impl Pen<'_> {
    fn fill(&mut self, shape: &impl Shape, color: Color) {
        self.scene.fill(Fill::NonZero, Affine::IDENTITY, color, None, shape);
    }

    fn stroke(&mut self, shape: &impl Shape, width: f64, color: Color) {
        self.scene.stroke(&Stroke::new(width), Affine::IDENTITY, color, None, shape);
    }

    /// The points are fractions of `area`.
    fn line(&mut self, area: Rect, points: &[(f64, f64)], width: f64, color: Color) {
        let mut points =
            points.iter().map(|(x, y)| Point::new(area.x0 + x * area.width(), area.y0 + y * area.height()));
        let mut path = BezPath::from_iter(points.next().map(kurbo::PathEl::MoveTo));
        points.for_each(|point| path.line_to(point));
        self.stroke(&path, width, color);
    }

    fn is(&self, state: ElementState) -> bool {
        self.node.element_state().intersects(state)
    }

    fn enabled(&self, color: Color) -> Color {
        if self.is(ElementState::DISABLED) { DISABLED } else { color }
    }

    fn number(&self, name: LocalName) -> Option<f64> {
        self.node.attr(name)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn square(&self) -> Rect {
        let side = self.area.size().min_side();
        Rect::from_center_size(self.area.center(), (side, side))
    }

    fn checkbox(&mut self) {
        let square = self.square();
        if !self.is(ElementState::CHECKED | ElementState::INDETERMINATE) {
            self.fill(&square.to_rounded_rect(2.0), Color::WHITE);
            return self.stroke(&square.inset(-0.5).to_rounded_rect(2.0), 1.0, self.enabled(BORDER));
        }
        self.fill(&square.to_rounded_rect(2.0), self.enabled(ACCENT));
        let mark: &[_] = if self.is(ElementState::INDETERMINATE) {
            &[(0.25, 0.5), (0.75, 0.5)]
        } else {
            &[(0.2, 0.5), (0.4, 0.7), (0.8, 0.25)]
        };
        self.line(square, mark, square.width() * 0.16, Color::WHITE);
    }

    fn radio(&mut self) {
        let (center, radius, is_checked) =
            (self.area.center(), self.square().width() / 2.0, self.is(ElementState::CHECKED));
        self.fill(&Circle::new(center, radius), Color::WHITE);
        self.stroke(
            &Circle::new(center, radius - 0.5),
            1.0,
            self.enabled(if is_checked { ACCENT } else { BORDER }),
        );
        if is_checked {
            self.fill(&Circle::new(center, radius * 0.6), self.enabled(ACCENT));
        }
    }

    /// Returns how much of the way it is filled.
    fn bar(&mut self, value: f64, (least, most): (f64, f64), height: f64, color: Color) -> f64 {
        let part = if most > least { ((value - least) / (most - least)).clamp(0.0, 1.0) } else { 0.0 };
        let track = Rect::from_center_size(self.area.center(), (self.area.width(), height));
        self.fill(&track.to_rounded_rect(height / 2.0), TRACK);
        self.stroke(&track.inset(-0.5).to_rounded_rect(height / 2.0), 1.0, TRACK_BORDER);
        self.fill(
            &Rect { x1: track.width() * part, ..track }.to_rounded_rect(height / 2.0),
            self.enabled(color),
        );
        part
    }

    fn gauge(&mut self, least: Option<f64>, color: Color) {
        let bounds = (least.unwrap_or(0.0), self.number(local_name!("max")).unwrap_or(1.0));
        self.bar(self.number(local_name!("value")).unwrap_or(0.0), bounds, self.area.height() / 2.0, color);
    }

    fn slider(&mut self) {
        let (least, most) = (
            self.number(local_name!("min")).unwrap_or(0.0),
            self.number(local_name!("max")).unwrap_or(100.0),
        );
        let part =
            self.bar(self.value.parse().ok().unwrap_or(least.midpoint(most)), (least, most), 8.0, ACCENT);
        let center = (8.0 + (self.area.width() - 16.0) * part, self.area.center().y);
        self.fill(&Circle::new(center, 7.5), self.enabled(ACCENT));
    }

    fn swatch(&mut self) {
        let color = parse_color(self.value).ok();
        let swatch = self.area.inset((-2.0, -4.0));
        self.fill(&swatch, color.map_or(Color::BLACK, |color| color.to_alpha_color()));
        self.stroke(&swatch.inset(-0.5), 1.0, BORDER);
    }

    fn arrow(&mut self) {
        let right = self.area.x1 + f64::from(self.node.final_layout().padding.right);
        let area = Rect::from_center_size((right - 8.0, self.area.center().y), (8.0, 4.0));
        self.line(area, &[(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)], 2.0, self.enabled(Color::BLACK));
    }
}

/// `None` if there is nothing to add.
pub(super) fn draw(node: &Node, value: &str) -> Option<Scene> {
    let name = &*node.element_data()?.name.local;
    let is_list = || {
        node.attr(local_name!("multiple")).is_some()
            || node.attr(local_name!("size")).is_some_and(|size| !matches!(size, "0" | "1"))
    };
    // A page that styles a slider or a gauge does so through pseudo-elements that we lack, so those are always drawn.
    let is_native =
        || node.primary_styles().is_some_and(|style| style.clone_appearance() != Appearance::None);
    let draw: fn(&mut Pen) = match name {
        "input" => match &*node.attr(local_name!("type"))?.to_ascii_lowercase() {
            "checkbox" if is_native() => |pen| pen.checkbox(),
            "radio" if is_native() => |pen| pen.radio(),
            "range" => |pen| pen.slider(),
            "color" => |pen| pen.swatch(),
            _ => return None,
        },
        "select" if is_native() && !is_list() => |pen| pen.arrow(),
        "progress" => |pen| pen.gauge(None, ACCENT),
        "meter" => |pen| pen.gauge(pen.number(local_name!("min")), METER),
        _ => return None,
    };
    let size =
        Some(content_box(node).size()).filter(|size| size.width.abs() + size.height.abs() < LARGEST)?;
    let mut pen = Pen { node, value, area: size.to_rect(), scene: Scene::new() };
    draw(&mut pen);
    Some(pen.scene)
}
