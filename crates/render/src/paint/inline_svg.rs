//! An `svg` element is drawn from its markup. This writes that markup with what the page around it adds: the styles
//! that CSS gives its parts, and the symbols that it uses from elsewhere.

use std::fmt::Write;

use blitz_dom::{
    BaseDocument, Node, NodeId, local_name,
    node::{ImageData, SpecialElementData},
    ns,
};
use rustc_hash::FxHashMap;
use style::properties::{ComputedValues, LonghandId, LonghandId::*, PropertyDeclarationId};
use style::values::generics::svg::SVGPaintKind;
use style_traits::ToCss;

use crate::svg;

const INHERITED: &[LonghandId] = &[
    Color,
    Fill,
    FillOpacity,
    FontFamily,
    FontSize,
    FontStyle,
    FontWeight,
    Stroke,
    StrokeDasharray,
    StrokeDashoffset,
    StrokeLinecap,
    StrokeLinejoin,
    StrokeOpacity,
    StrokeWidth,
    Visibility,
];

/// Those of the latest picture, by their markup.
#[derive(Default)]
pub(super) struct Drawings(FxHashMap<String, ImageData>);

#[derive(Default)]
struct Markup<'a> {
    text: String,
    ids: Vec<&'a str>,
    used: Vec<&'a str>,
}

fn is_svg(node: &Node) -> bool {
    node.element_data().is_some_and(|element| element.name.ns == ns!(svg))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

/// Colours are given in sRGB, since the SVG parser knows no other space.
fn value(style: &ComputedValues, id: LonghandId) -> String {
    let (svg, current) = (style.get_inherited_svg(), style.clone_color());
    let color = match (id, &svg.fill.kind, &svg.stroke.kind) {
        (Color, ..) => current,
        (Fill, SVGPaintKind::Color(color), _) | (Stroke, _, SVGPaintKind::Color(color)) => {
            color.resolve_to_absolute(&current)
        }
        _ => return style.computed_value_to_string(PropertyDeclarationId::Longhand(id)),
    };
    color.into_srgb_legacy().to_css_string()
}

/// What differs from the parent's style was set by CSS, and so beats the element's attributes.
fn declarations(style: &ComputedValues, parent: &ComputedValues, is_root: bool) -> String {
    let changed =
        INHERITED.iter().map(|&id| (id, value(style, id))).filter(|(id, own)| *own != value(parent, *id));
    let mut text: String = changed.map(|(id, own)| format!("{}:{own};", id.name())).collect();
    if style.clone_display().is_none() {
        text += "display:none;";
    } else if style.clone_opacity() < 1.0 && !is_root {
        let _ = write!(text, "opacity:{};", style.clone_opacity());
    }
    text
}

impl<'a> Markup<'a> {
    /// The mirror is no deeper than layout can bear, which bounds this too. Without `parent`, styles are left out.
    fn write(&mut self, node: &'a Node, parent: Option<&ComputedValues>) {
        let Some(element) = node.element_data().filter(|element| is_plain_name(&element.name.local)) else {
            return self.text.extend(node.text_data().map(|text| escape(&text.content)));
        };
        let (is_root, style) = (self.text.is_empty(), node.primary_styles().filter(|_| parent.is_some()));
        let _ = write!(
            self.text,
            "<{}{}",
            element.name.local,
            if is_root { " xmlns='http://www.w3.org/2000/svg'" } else { "" }
        );
        let mut names = vec!["xmlns", "style"];
        for attribute in element.attrs.iter().filter(|attribute| is_plain_name(&attribute.name.local)) {
            let (name, value) = (&*attribute.name.local, &*attribute.value);
            match name {
                _ if names.contains(&name) => continue,
                "id" => self.ids.push(value),
                "href" => self.used.extend(value.strip_prefix('#')),
                _ => self.used.extend(value.strip_prefix("url(#").and_then(|rest| rest.strip_suffix(')'))),
            }
            names.push(name);
            let _ = write!(self.text, " {name}=\"{}\"", escape(value));
        }
        // The root's own transform and opacity are applied to its box.
        let own = node.attr(local_name!("style")).filter(|_| !is_root).unwrap_or_default();
        let computed = style.as_ref().zip(parent).map(|(style, parent)| declarations(style, parent, is_root));
        let _ = write!(self.text, " style=\"{}{}\">", escape(&computed.unwrap_or_default()), escape(own));
        node.children
            .iter()
            .for_each(|&child| self.write(&node.tree()[child], style.as_deref().map(|style| &**style)));
        let _ = write!(self.text, "</{}>", element.name.local);
    }
}

fn markup_of(root: &Node, by_id: &FxHashMap<&str, NodeId>, initial: &ComputedValues) -> String {
    let mut markup = Markup::default();
    markup.write(root, Some(initial));
    markup.text.truncate(markup.text.len() - "</svg>".len());
    markup.text += "<defs>";
    let mut present = rustc_hash::FxHashSet::default();
    while let Some(id) = markup.used.pop() {
        present.extend(markup.ids.drain(..));
        by_id.get(id).filter(|_| present.insert(id)).inspect(|&&node| markup.write(&root.tree()[node], None));
    }
    markup.text + "</defs></svg>"
}

impl Drawings {
    pub fn update(&mut self, blitz: &mut BaseDocument) {
        let parts = || blitz.nodes.iter().map(|(_, node)| node).filter(|node| is_svg(node));
        let by_id = parts().filter_map(|node| Some((node.attr(local_name!("id"))?, node.id))).collect();
        let is_root = |node: &&Node| {
            node.data.is_element_with_tag_name(&local_name!("svg"))
                && !node.parent.is_some_and(|parent| is_svg(&blitz.nodes[parent]))
        };
        let initial = blitz.stylist.device().default_computed_values();
        let roots = parts().filter(is_root).filter(|node| crate::boxes::has_box(node));
        let roots: Vec<_> = roots.map(|root| (root.id, markup_of(root, &by_id, initial))).collect();
        let mut earlier = std::mem::take(&mut self.0);
        for (id, markup) in roots {
            let parse = |markup: &String| {
                earlier
                    .remove(markup)
                    .unwrap_or_else(|| svg::parse(markup.as_bytes()).map_or(ImageData::None, ImageData::Svg))
            };
            let drawing = self.0.entry(markup).or_insert_with_key(parse).clone();
            blitz.nodes[id]
                .element_data_mut()
                .into_iter()
                .for_each(|element| element.special_data = SpecialElementData::Image(drawing.clone().into()));
        }
    }
}
