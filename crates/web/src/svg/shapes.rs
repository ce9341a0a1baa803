//! The outlines of shapes, from their attributes. <https://svgwg.org/svg2-draft/coords.html#BoundingBoxes>

use dom::{NodeId, Tree, ns};
use kurbo::{Affine, BezPath, Rect, Shape, Size};
use svgtypes::{
    Align, AspectRatio, Length, LengthUnit, PointsParser, SimplePathSegment, SimplifyingPathParser, ViewBox,
};

/// The name of an SVG element, or else the empty string.
pub fn svg_tag(tree: &Tree, node: NodeId) -> &str {
    tree.element(node).filter(|element| element.name.ns == ns!(svg)).map_or("", |element| &element.name.local)
}

fn parsed<T: std::str::FromStr>(tree: &Tree, element: NodeId, name: &str) -> Option<T> {
    tree.attribute(element, &name.into())?.trim().parse().ok()
}

/// An element, with the size that its percentages are of.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub tree: &'a Tree,
    pub element: NodeId,
    pub viewport: Size,
}

impl Placed<'_> {
    fn length(self, name: &str) -> Option<f64> {
        let Length { number, unit } = parsed(self.tree, self.element, name)?;
        let Size { width, height } = self.viewport;
        let scale = match unit {
            LengthUnit::None | LengthUnit::Px => 1.0,
            LengthUnit::Em | LengthUnit::Pc => 16.0,
            LengthUnit::Ex => 8.0,
            LengthUnit::In => 96.0,
            LengthUnit::Cm => 96.0 / 2.54,
            LengthUnit::Mm => 96.0 / 25.4,
            LengthUnit::Pt => 96.0 / 72.0,
            LengthUnit::Percent if name == "r" => width.hypot(height) / 2f64.sqrt() / 100.0,
            LengthUnit::Percent if name == "width" || name.contains('x') => width / 100.0,
            LengthUnit::Percent => height / 100.0,
        };
        Some(number * scale)
    }

    fn pair(self, x: &str, y: &str) -> (f64, f64) {
        (self.length(x).unwrap_or(0.0), self.length(y).unwrap_or(0.0))
    }

    fn frame(self, default: Size) -> Rect {
        let side = |name, default: f64| self.length(name).unwrap_or(default).max(0.0);
        Rect::from_origin_size(
            self.pair("x", "y"),
            (side("width", default.width), side("height", default.height)),
        )
    }

    /// `None` for a container, and for what has no outline.
    fn own_box(self) -> Option<Rect> {
        let text = |name: &str| self.tree.attribute(self.element, &name.into()).unwrap_or_default();
        let around = |(x, y): (f64, f64)| {
            Rect::from_center_size(self.pair("cx", "cy"), (2.0 * x.max(0.0), 2.0 * y.max(0.0)))
        };
        match svg_tag(self.tree, self.element) {
            "rect" | "image" | "foreignObject" => Some(self.frame(Size::ZERO)),
            "circle" => Some(around(self.pair("r", "r"))),
            "ellipse" => {
                let (x, y) = (self.length("rx"), self.length("ry"));
                Some(around((x.or(y).unwrap_or(0.0), y.or(x).unwrap_or(0.0))))
            }
            "line" => Some(Rect::from_points(self.pair("x1", "y1"), self.pair("x2", "y2"))),
            "polygon" | "polyline" => PointsParser::from(text("points"))
                .map(|point| Rect::from_points(point, point))
                .reduce(|a, b| a.union(b)),
            "path" => {
                Some(outline(text("d"))).filter(|path| !path.is_empty()).map(|path| path.bounding_box())
            }
            _ => None,
        }
    }

    /// From its own units to its parent's.
    pub fn transform(self) -> Affine {
        let transform = parsed(self.tree, self.element, "transform").unwrap_or_default();
        let svgtypes::Transform { a, b, c, d, e, f } = transform;
        Affine::new([a, b, c, d, e, f])
    }

    /// From its children's units to its parent's, and the size that their percentages are of.
    pub fn inside(self) -> (Affine, Size) {
        match svg_tag(self.tree, self.element) {
            "svg" => self.fit(self.frame(self.viewport)),
            _ => (self.transform(), self.viewport),
        }
    }

    /// <https://svgwg.org/svg2-draft/coords.html#ComputingAViewportsTransform>
    pub fn fit(self, frame: Rect) -> (Affine, Size) {
        let corner = Affine::translate(frame.origin().to_vec2());
        let Some(ViewBox { x, y, w, h }) = parsed(self.tree, self.element, "viewBox") else {
            return (corner, frame.size());
        };
        let AspectRatio { align, slice, .. } =
            parsed(self.tree, self.element, "preserveAspectRatio").unwrap_or_default();
        let (across, down) = (frame.width() / w, frame.height() / h);
        let uniform = if slice { across.max(down) } else { across.min(down) };
        let (across, down) = if align == Align::None { (across, down) } else { (uniform, uniform) };
        // The alignments are declared row by row, after `None`.
        let cell = (align as u8).saturating_sub(1);
        let left = (frame.width() - w * across) * f64::from(cell % 3) / 2.0 - x * across;
        let top = (frame.height() - h * down) * f64::from(cell / 3) / 2.0 - y * down;
        (corner * Affine::new([across, 0.0, 0.0, down, left, top]), Size::new(w, h))
    }

    /// In the units of its content. Text and `use` add nothing to it.
    pub fn bounding_box(self, is_displayed: &dyn Fn(NodeId) -> bool) -> Option<Rect> {
        engine::check_stack().ok()?;
        if !matches!(svg_tag(self.tree, self.element), "svg" | "g" | "a" | "switch") {
            return self.own_box();
        }
        let children = self
            .tree
            .children(self.element)
            .filter(|&child| self.tree.is_element(child) && is_displayed(child));
        let boxes = children.filter_map(|element| {
            let (transform, viewport) = Self { element, ..self }.inside();
            Some(
                transform.transform_rect_bbox(Self { element, viewport, ..self }.bounding_box(is_displayed)?),
            )
        });
        boxes.reduce(|a, b| a.union(b))
    }
}

/// As far as the data is valid.
fn outline(data: &str) -> BezPath {
    let mut path = BezPath::new();
    for segment in SimplifyingPathParser::from(data).map_while(Result::ok) {
        match segment {
            SimplePathSegment::MoveTo { x, y } => path.move_to((x, y)),
            _ if path.elements().is_empty() => break,
            SimplePathSegment::LineTo { x, y } => path.line_to((x, y)),
            SimplePathSegment::Quadratic { x1, y1, x, y } => path.quad_to((x1, y1), (x, y)),
            SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => path.curve_to((x1, y1), (x2, y2), (x, y)),
            SimplePathSegment::ClosePath => path.close_path(),
        }
    }
    path
}
