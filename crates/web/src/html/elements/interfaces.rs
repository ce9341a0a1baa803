//! Which interface an element has, and what HTML adds to the DOM's interfaces.

use std::sync::LazyLock;

use dom::{LocalName, NodeId, QualName, Tree, names, ns};
use engine::{Interface, Members, Properties, Result};
use rustc_hash::FxHashMap;

use super::{
    aria, dataset, document_structure,
    foreign::{MATHML_ELEMENT, SVG_ANIMATED_STRING, SVG_ELEMENTS},
    plain, tables,
};
pub use super::{foreign::SVG_ELEMENT, html_element::HTML_ELEMENT};
use crate::html::custom_elements::association;
use crate::{cssom, dom::nodes::ELEMENT, html::interactive};

/// Interfaces, each with the tags that have it.
pub type ElementTable = &'static [(&'static Interface, &'static str)];

const HTML_ELEMENTS: ElementTable = &[
    (
        &HTML_ELEMENT,
        "abbr acronym address article aside b basefont bdi bdo big center cite code dd dfn dt em \
        figcaption figure footer header hgroup i kbd layer main mark nav nobr noembed noframes nolayer noscript \
        plaintext rb rp rt rtc ruby s samp search section small strike strong sub summary sup tt u var wbr",
    ),
    (&plain::HTML_AUDIO_ELEMENT, "audio"),
    (&plain::HTML_BR_ELEMENT, "br"),
    (&plain::HTML_CANVAS_ELEMENT, "canvas"),
    (&plain::HTML_DATA_ELEMENT, "data"),
    (&plain::HTML_DIRECTORY_ELEMENT, "dir"),
    (&plain::HTML_DIV_ELEMENT, "div"),
    (&plain::HTML_DLIST_ELEMENT, "dl"),
    (&plain::HTML_EMBED_ELEMENT, "embed"),
    (&plain::HTML_FONT_ELEMENT, "font"),
    (&plain::HTML_FRAME_ELEMENT, "frame"),
    (&plain::HTML_HEAD_ELEMENT, "head"),
    (&plain::HTML_HEADING_ELEMENT, "h1 h2 h3 h4 h5 h6"),
    (&plain::HTML_HR_ELEMENT, "hr"),
    (&plain::HTML_HTML_ELEMENT, "html"),
    (&plain::HTML_LI_ELEMENT, "li"),
    (&plain::HTML_MARQUEE_ELEMENT, "marquee"),
    (&plain::HTML_MEDIA_ELEMENT, ""),
    (&plain::HTML_MENU_ELEMENT, "menu"),
    (&plain::HTML_META_ELEMENT, "meta"),
    (&plain::HTML_MOD_ELEMENT, "del ins"),
    (&plain::HTML_OBJECT_ELEMENT, "object"),
    (&plain::HTML_OLIST_ELEMENT, "ol"),
    (&plain::HTML_PARAGRAPH_ELEMENT, "p"),
    (&plain::HTML_PARAM_ELEMENT, "param"),
    (&plain::HTML_PICTURE_ELEMENT, "picture"),
    (&plain::HTML_PRE_ELEMENT, "listing pre xmp"),
    (&plain::HTML_QUOTE_ELEMENT, "blockquote q"),
    (&plain::HTML_SELECTED_CONTENT_ELEMENT, "selectedcontent"),
    (&plain::HTML_SOURCE_ELEMENT, "source"),
    (&plain::HTML_SPAN_ELEMENT, "span"),
    (&plain::HTML_TIME_ELEMENT, "time"),
    (&plain::HTML_TRACK_ELEMENT, "track"),
    (&plain::HTML_ULIST_ELEMENT, "ul"),
    (&plain::HTML_UNKNOWN_ELEMENT, ""),
    (&plain::HTML_VIDEO_ELEMENT, "video"),
];

const HTML_TABLES: &[ElementTable] = &[
    HTML_ELEMENTS,
    crate::html::forms::ELEMENTS,
    super::embedded::ELEMENTS,
    document_structure::ELEMENTS,
    interactive::ELEMENTS,
    tables::ELEMENTS,
];

/// Those that the tables don't name.
pub const EXPOSED: &[&Interface] = &[&dataset::DOM_STRING_MAP, &MATHML_ELEMENT, &SVG_ANIMATED_STRING];

/// Names the tables' interfaces on the current global object.
pub fn expose() -> Result<()> {
    HTML_TABLES.iter().chain([&SVG_ELEMENTS]).copied().flatten().try_for_each(|row| row.0.expose())
}

type Index = FxHashMap<LocalName, &'static Interface>;

fn index(tables: &[ElementTable]) -> Index {
    let rows = tables.iter().copied().flatten();
    rows.flat_map(|&(interface, tags)| tags.split_whitespace().map(move |tag| (tag.into(), interface)))
        .collect()
}

/// <https://dom.spec.whatwg.org/#concept-element-interface>
#[inline]
pub fn interface_of(name: &QualName) -> &'static Interface {
    static HTML: LazyLock<Index> = LazyLock::new(|| index(HTML_TABLES));
    static SVG: LazyLock<Index> = LazyLock::new(|| index(&[SVG_ELEMENTS]));
    match name.ns {
        ns!(html) => match HTML.get(&name.local) {
            Some(interface) => interface,
            None if names::is_valid_custom_element_name(&name.local) => &HTML_ELEMENT,
            None => &plain::HTML_UNKNOWN_ELEMENT,
        },
        ns!(svg) => SVG.get(&name.local).copied().unwrap_or(&SVG_ELEMENT),
        ns!(mathml) => &MATHML_ELEMENT,
        _ => &ELEMENT,
    }
}

/// Whether the node is an element with this interface, or one that inherits from it.
#[inline]
pub fn implements(tree: &Tree, node: NodeId, interface: &Interface) -> bool {
    tree.element(node).is_some_and(|element| interface_of(&element.name).inherits_from(interface))
}

/// The indexed and named properties of a node such as a `form`. They find the node in `this`.
pub fn properties_of(tree: &Tree, node: NodeId) -> Option<&'static dyn Properties> {
    if tree.document(node).is_some() {
        return Some(&crate::html::window::named_access::DocumentProperties);
    }
    crate::html::forms::properties_of(tree, node)
}

/// The members that other standards give `Document`.
pub fn extend_document(members: &mut Members) {
    association::define_attribute(members);
    crate::html::loading::document::define(members);
    cssom::define_document_or_shadow_root(members);
    crate::fonts::define_on_document(members);
    document_structure::extend_document(members);
    crate::animations::extend_document(members);
    crate::html::focus::define_for_document(members);
    crate::cssom_view::extend_document(members);
}

/// The members that other standards give `Element`.
pub fn extend_element(members: &mut Members) {
    association::define_attribute(members);
    aria::extend_element(members);
    crate::animations::extend_element(members);
    crate::cssom_view::extend_element(members);
    crate::ui_events::pointer_capture::extend_element(members);
}

/// The members that other standards give `ShadowRoot`.
pub fn extend_shadow_root(members: &mut Members) {
    crate::animations::define_document_or_shadow_root(members);
    association::define_attribute(members);
    members.getter("activeElement", |this: engine::This<crate::dom::nodes::Node>| {
        crate::html::focus::active_element(&this)
    });
    cssom::define_document_or_shadow_root(members);
    crate::cssom_view::define_for_document_or_shadow_root(members);
}
