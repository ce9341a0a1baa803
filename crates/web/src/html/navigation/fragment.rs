//! <https://html.spec.whatwg.org/#scroll-to-the-fragment-identifier>

use dom::{ElementState, NodeId, Tree, local_name};
use engine::Result;
use percent_encoding::percent_decode_str;
use render::Vec2;

use crate::{
    cssom_view::{Reveal, scrolling::scroll_viewport_to},
    dom::nodes::find,
    html::{GlobalScope, focus},
    layout::Reason,
    ui_events::Marked,
};

/// The element that is `:target`.
#[derive(Default)]
struct Target(Marked);

/// <https://html.spec.whatwg.org/#find-a-potential-indicated-element>
fn indicated(tree: &Tree, document: NodeId, name: &str) -> Option<NodeId> {
    let is_anchor = |&node: &NodeId| {
        tree.is_html(node, &local_name!("a")) && tree.attribute(node, &local_name!("name")) == Some(name)
    };
    tree.element_by_id(document, name).or_else(|| tree.descendants(document).find(is_anchor))
}

/// Updates `:target`. With `scrolls`, it also goes there.
pub fn follow_fragment(window: &GlobalScope, scrolls: bool) -> Result<()> {
    let (fragment, document) =
        (window.url.borrow().fragment().map(String::from), window.document.borrow().clone());
    let Some(document) =
        document.filter(|_| fragment.is_some() || window.states.existing::<Target>().is_some())
    else {
        return Ok(());
    };
    let decoded = fragment.as_deref().map(|fragment| percent_decode_str(fragment).decode_utf8_lossy());
    let names =
        [fragment.as_deref(), decoded.as_deref()].into_iter().flatten().filter(|name| !name.is_empty());
    let target = find(|tree| names.into_iter().find_map(|name| indicated(tree, document.id, name)))?;
    window.state::<Target>().0.set(ElementState::TARGET, target.iter().map(|target| target.id).collect())?;
    match target {
        Some(target) if scrolls => {
            Reveal::FRAGMENT.perform_lazily(&target, "a fragment");
            focus::focus_by_fragment(&target)?;
        }
        None if scrolls
            && decoded.is_some_and(|name| name.is_empty() || name.eq_ignore_ascii_case("top")) =>
        {
            scroll_viewport_to(window, Vec2::ZERO, Reason::Forced("a fragment"));
        }
        _ => {}
    }
    Ok(())
}
