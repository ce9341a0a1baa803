//! The SVG and MathML elements. Lengths and transforms are absent.
//! <https://svgwg.org/svg2-draft/types.html#DOMInterfacesForSVGElements>

use dom::{LocalName, NodeId, QualName, Tree, local_name, names, ns};
use engine::{Interface, JsString, Members, Obj, Result, This, interface, native};

use super::{
    html_element::define_mixins,
    reactions::CeReactions,
    reflection::{Unchecked, reflect, string},
};
use crate::dom::nodes::{ELEMENT, Node, attributes, find, with_tree};

/// Declares interfaces that have no members here, and a table with the tag of each.
macro_rules! svg_elements {
    ($table:ident; $($parent:ident { $($id:ident $name:literal $tag:literal $($define:path)?),* $(,)? })*) => {
        $($(interface!($id: $name extends $parent, |_members| { $($define(_members, &$id);)? });)*)*
        pub const $table: &[(&Interface, &str)] = &[(&SVG_ELEMENT, ""), $($((&$id, $tag),)*)*];
    };
}

svg_elements! {
    SVG_ELEMENTS;
    SVG_ELEMENT {
        GRAPHICS "SVGGraphicsElement" "" crate::svg::define_for_graphics_element,
        GRADIENT "SVGGradientElement" "" define_href,
        ANIMATION "SVGAnimationElement" "",
        CLIP_PATH "SVGClipPathElement" "clipPath",
        DESC "SVGDescElement" "desc",
        FILTER "SVGFilterElement" "filter" define_href,
        MARKER "SVGMarkerElement" "marker",
        MASK "SVGMaskElement" "mask",
        METADATA "SVGMetadataElement" "metadata",
        MPATH "SVGMPathElement" "mpath" define_href,
        PATTERN "SVGPatternElement" "pattern" define_href,
        SCRIPT "SVGScriptElement" "script" define_href,
        STOP "SVGStopElement" "stop",
        STYLE "SVGStyleElement" "style" define_style,
        TITLE "SVGTitleElement" "title",
        VIEW "SVGViewElement" "view",
        FE_BLEND "SVGFEBlendElement" "feBlend",
        FE_COLOR_MATRIX "SVGFEColorMatrixElement" "feColorMatrix",
        FE_COMPONENT_TRANSFER "SVGFEComponentTransferElement" "feComponentTransfer",
        FE_COMPOSITE "SVGFECompositeElement" "feComposite",
        FE_DROP_SHADOW "SVGFEDropShadowElement" "feDropShadow",
        FE_FLOOD "SVGFEFloodElement" "feFlood",
        FE_GAUSSIAN_BLUR "SVGFEGaussianBlurElement" "feGaussianBlur",
        FE_MERGE "SVGFEMergeElement" "feMerge",
        FE_MERGE_NODE "SVGFEMergeNodeElement" "feMergeNode",
        FE_MORPHOLOGY "SVGFEMorphologyElement" "feMorphology",
        FE_OFFSET "SVGFEOffsetElement" "feOffset",
        FE_TURBULENCE "SVGFETurbulenceElement" "feTurbulence",
    }
    GRAPHICS {
        GEOMETRY "SVGGeometryElement" "",
        TEXT_CONTENT "SVGTextContentElement" "",
        A "SVGAElement" "a" define_href,
        DEFS "SVGDefsElement" "defs",
        FOREIGN_OBJECT "SVGForeignObjectElement" "foreignObject",
        G "SVGGElement" "g",
        IMAGE "SVGImageElement" "image" define_href,
        SVG "SVGSVGElement" "svg" define_root,
        SWITCH "SVGSwitchElement" "switch",
        SYMBOL "SVGSymbolElement" "symbol",
        USE "SVGUseElement" "use" define_href,
    }
    GEOMETRY {
        CIRCLE "SVGCircleElement" "circle",
        ELLIPSE "SVGEllipseElement" "ellipse",
        LINE "SVGLineElement" "line",
        PATH "SVGPathElement" "path",
        POLYGON "SVGPolygonElement" "polygon",
        POLYLINE "SVGPolylineElement" "polyline",
        RECT "SVGRectElement" "rect",
    }
    TEXT_CONTENT {
        TEXT_POSITIONING "SVGTextPositioningElement" "",
        TEXT_PATH "SVGTextPathElement" "textPath" define_href,
    }
    TEXT_POSITIONING {
        TEXT "SVGTextElement" "text",
        TSPAN "SVGTSpanElement" "tspan",
    }
    GRADIENT {
        LINEAR_GRADIENT "SVGLinearGradientElement" "linearGradient",
        RADIAL_GRADIENT "SVGRadialGradientElement" "radialGradient",
    }
    ANIMATION {
        ANIMATE "SVGAnimateElement" "animate",
        ANIMATE_MOTION "SVGAnimateMotionElement" "animateMotion",
        ANIMATE_TRANSFORM "SVGAnimateTransformElement" "animateTransform",
        SET "SVGSetElement" "set",
    }
}

interface!(pub MATHML_ELEMENT: "MathMLElement" extends ELEMENT, |members| define_mixins(members, &MATHML_ELEMENT));

interface!(pub SVG_ELEMENT: "SVGElement" extends ELEMENT, |members| {
    define_animated_string(members, &SVG_ELEMENT, "className", "class");
    for name in ["ownerSVGElement", "viewportElement"] {
        members.getter(name, |this: Unchecked| {
            let element = this.check(&SVG_ELEMENT)?;
            find(|tree| tree.shadow_including_inclusive_ancestors(element.id).skip(1).find(|&node| is_svg(tree, node)))
        });
    }
    define_mixins(members, &SVG_ELEMENT);
});

fn is_svg(tree: &Tree, node: NodeId) -> bool {
    tree.element(node)
        .is_some_and(|element| element.name.ns == ns!(svg) && element.name.local == local_name!("svg"))
}

fn define_root(members: &mut Members, interface: &'static Interface) {
    members.method("getElementById", move |this: Unchecked, id: JsString| {
        let (root, id) = (this.check(interface)?, id.text());
        find(|tree| {
            tree.descendants(root.id).find(|&node| tree.element(node).and_then(dom::Element::id) == Some(&id))
        })
    });
}

fn define_style(members: &mut Members, interface: &'static Interface) {
    reflect(members, interface, &[string("type"), string("media"), string("title")]);
}

fn define_href(members: &mut Members, interface: &'static Interface) {
    define_animated_string(members, interface, "href", "href");
}

fn define_animated_string(
    members: &mut Members,
    interface: &'static Interface,
    property: &'static str,
    attribute: &'static str,
) {
    members.getter(property, move |this: Unchecked| {
        let element = this.check(interface)?;
        element.same_object(property, || {
            Obj::new(AnimatedString { element: element.clone(), attribute: attribute.into() })
        })
    });
}

/// Nothing is animated. <https://svgwg.org/svg2-draft/types.html#InterfaceSVGAnimatedString>
struct AnimatedString {
    element: Obj<Node>,
    attribute: LocalName,
}

native!(AnimatedString: SVG_ANIMATED_STRING, trace { element });

impl AnimatedString {
    /// The attribute, or else the `xlink:href` that it replaces.
    fn current(&self) -> Option<(QualName, String)> {
        with_tree(|tree| {
            let find = |namespace: &str| tree.find_attribute_ns(self.element.id, namespace, &self.attribute);
            let attribute = &tree.attributes(self.element.id)[find("").or_else(|| find(&ns!(xlink)))?];
            Some((attribute.name.clone(), attribute.value.clone()))
        })
    }

    fn set(&self, value: &str) -> Result<()> {
        let name = self.current().map_or_else(|| names::plain(self.attribute.clone()), |(name, _)| name);
        attributes::set_qualified(self.element.id, name, value)
    }
}

interface!(pub SVG_ANIMATED_STRING: "SVGAnimatedString", |members| {
    let get = |this: This<AnimatedString>| this.current().map(|(_, value)| value).unwrap_or_default();
    members.attribute("baseVal", get, |this: This<AnimatedString>, value: String, _: CeReactions| this.set(&value));
    members.getter("animVal", get);
});
