//! Which URL an `img` loads. <https://html.spec.whatwg.org/#select-an-image-source>

use dom::{NodeId, Tree, local_name, style::matches_media};
use url::Url;

use crate::{
    cssom_view::viewport,
    dom::nodes::{Node, with_tree},
};

/// A `source` of any other type is passed over.
const TYPES: [&str; 6] = ["", "image/gif", "image/jpeg", "image/png", "image/svg+xml", "image/webp"];

/// The `1x` candidate of `srcset`, or else `src`, or else the first candidate.
fn choose(srcset: &str, src: Option<&str>) -> Option<String> {
    let mut candidates = srcset.split(", ").filter_map(|candidate| {
        let mut words = candidate.split_ascii_whitespace();
        Some((words.next()?, words.next().unwrap_or("1x")))
    });
    let exact = candidates.clone().find(|(_, descriptor)| *descriptor == "1x").map(|(url, _)| url);
    exact.or(src).or_else(|| Some(candidates.next()?.0)).map(String::from)
}

pub fn picture_of(tree: &Tree, image: NodeId) -> Option<NodeId> {
    tree.parent(image).filter(|&parent| tree.is_html(parent, &local_name!("picture")))
}

/// That of the first `source` before the image that suits.
fn offered_by_picture(image: NodeId) -> Option<String> {
    let offers = with_tree(|tree| {
        let before = tree.children(picture_of(tree, image)?).take_while(|&child| child != image);
        let offer = |source| {
            let read = |name| tree.attribute(source, &name).unwrap_or_default();
            let essence = read(local_name!("type")).split(';').next()?.trim_ascii().to_ascii_lowercase();
            let url = choose(read(local_name!("srcset")), None).filter(|_| TYPES.contains(&&*essence))?;
            Some((url, read(local_name!("media")).to_owned()))
        };
        Some(Vec::from_iter(
            before.filter(|&child| tree.is_html(child, &local_name!("source"))).filter_map(offer),
        ))
    });
    offers?
        .into_iter()
        .find(|(_, media)| matches_media(media, viewport::for_media_queries()))
        .map(|(url, _)| url)
}

pub fn select_source(image: &Node) -> Option<String> {
    offered_by_picture(image.id).or_else(|| {
        let srcset = image.attribute(&local_name!("srcset")).unwrap_or_default();
        choose(&srcset, image.attribute(&local_name!("src")).as_deref())
    })
}

pub fn source_url(image: &Node) -> Option<Url> {
    image.base_url().join(&select_source(image).filter(|text| !text.trim_ascii().is_empty())?).ok()
}
