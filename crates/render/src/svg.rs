//! Parsing an SVG. usvg follows its references without end if they form a ring, and panics on some odd lengths.

use std::{
    cell::RefCell,
    hash::BuildHasher,
    sync::{Arc, LazyLock},
};

use blitz_dom::node::SvgImageData;
use imagesize::ImageType::{Gif, Jpeg, Png, Webp};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use usvg::{
    ImageHrefResolver, ImageKind, fontdb,
    roxmltree::{Document, Node, ParsingOptions},
};

use crate::{fonts, quarantine};

/// None of this is painted, but for markers on markers.
const UNFOLLOWED: &str = "* { mask: none !important; filter: none !important }
    clipPath, clipPath * { clip-path: none !important } marker * { marker: none !important }";
/// Of gradients that each take after the next.
const LONGEST_CHAIN: usize = 100;
/// usvg's own limit, which it does not apply inside text.
const DEEPEST: usize = 1024;

/// The elements that could lead back to themselves despite [`UNFOLLOWED`]. Of these too, hardly any would be painted.
fn could_form_rings<'a>(document: &'a Document) -> impl Iterator<Item = Node<'a, 'a>> {
    let mut by_id = FxHashMap::<_, Vec<_>>::default();
    for node in document.descendants() {
        node.attribute("id").into_iter().for_each(|id| by_id.entry(id).or_default().push(node));
    }
    let templates = move |node: &Node| {
        let links = node.attributes().filter(|attribute| attribute.name() == "href");
        let targets = links.filter_map(|link| by_id.get(link.value().trim().strip_prefix('#')?));
        targets.flatten().take(LONGEST_CHAIN).copied().collect::<Vec<_>>()
    };
    let sheets =
        document.descendants().filter(|node| node.has_tag_name("style")).filter_map(|node| node.text());
    let is_overruled =
        sheets.into_iter().any(|text| text.contains("important") && text.contains("clip-path"));
    document.descendants().filter(move |node| match node.tag_name().name() {
        "pattern" => true,
        "marker" => node.descendants().any(|part| part.has_tag_name("use")),
        "clipPath" => is_overruled || node.children().any(|child| child.has_tag_name("use")),
        "linearGradient" | "radialGradient" => {
            let mut chain = vec![*node];
            (0..LONGEST_CHAIN).all(|_| chain.pop().inspect(|link| chain.extend(templates(link))).is_some())
        }
        _ => false,
    })
}

/// An SVG in an SVG is parsed with the same care.
fn inner_image(mime: &str, file: Arc<Vec<u8>>, options: &usvg::Options) -> Option<ImageKind> {
    let kind = imagesize::image_type(&file).ok().filter(|_| mime != "image/svg+xml");
    if matches!(kind, Some(Gif | Jpeg | Png | Webp)) {
        return ImageHrefResolver::default_data_resolver()(mime, file, options);
    }
    Some(ImageKind::SVG(Arc::unwrap_or_clone(parse_here(String::from_utf8(file.to_vec()).ok()?)?.tree)))
}

fn parse_here(text: String) -> Option<SvgImageData> {
    static FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| fonts::for_svg().into());
    let options = usvg::Options {
        fontdb: if text.contains("<text") { FONTS.clone() } else { Arc::default() },
        font_family: "Liberation Serif".into(),
        font_size: 16.0,
        style_sheet: Some(UNFOLLOWED.into()),
        image_href_resolver: ImageHrefResolver {
            resolve_data: Box::new(inner_image),
            resolve_string: Box::new(|_, _| None),
        },
        ..Default::default()
    };
    let document =
        Document::parse_with_options(&text, ParsingOptions { allow_dtd: true, ..Default::default() }).ok()?;
    if document.descendants().any(|node| node.ancestors().nth(DEEPEST).is_some()) {
        return None;
    }
    let mut file = text.clone().into_bytes();
    for element in could_form_rings(&document) {
        // One that is inside another has gone already.
        let bytes = file.get_mut(element.range()).filter(|bytes| bytes.starts_with(b"<"));
        bytes.into_iter().for_each(|bytes| bytes.fill(b' '));
    }
    SvgImageData::from_data(&file, &options).ok()
}

pub(crate) fn parse(file: &[u8]) -> Option<SvgImageData> {
    thread_local!(static HAS_PANICKED: RefCell<FxHashSet<u64>> = RefCell::default());
    // A compressed one could be of any length.
    let (text, hash) = (str::from_utf8(file).ok()?.to_owned(), FxBuildHasher.hash_one(file));
    HAS_PANICKED.with_borrow_mut(|files| {
        let outcome = (!files.contains(&hash)).then(|| quarantine::run(|| parse_here(text)))?;
        files.extend(outcome.is_none().then_some(hash));
        outcome?
    })
}
