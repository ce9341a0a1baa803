//! Where the mouse goes for an element, if it can reach it. On a page without CSS nothing can be in the way, so that
//! takes no layout.

use std::rc::Rc;

use dom::{NodeId, Tree, local_name};
use engine::{Obj, Result};
use render::{Mirror, Point, Rect};

use super::top_document;
use crate::{
    cssom_view::{
        Alignment, Reveal, client_rects, has_scroll_audience,
        scrolling::{ScrollBehavior, perform_scroll},
    },
    dom::nodes::{Node, find, with_tree, wrap},
    html::{forms, rendering},
    layout::{self, Reason, with_existing, with_layout},
    svg,
    ui_events::{flat_ancestors, mouse},
};

/// As in Playwright: the others get an element out from under a fixed header or footer.
const ALIGNMENTS: [Alignment; 4] = [Alignment::IfNeeded, Alignment::End, Alignment::Center, Alignment::Start];

/// Where the mouse is.
#[derive(Clone)]
pub struct Spot {
    element: Obj<Node>,
    place: Place,
}

#[derive(Clone, PartialEq)]
enum Place {
    /// In the viewport, with the box that it is the middle of.
    At(Point, Rect),
    /// The way down to the element from the document: its place, and each ancestor's, among the elements beside it.
    Down(Rc<[usize]>),
}

fn shown_children(tree: &Tree, parent: NodeId) -> impl Iterator<Item = NodeId> {
    tree.flat_children(parent).into_iter().filter(|&child| tree.is_element(child))
}

/// A selector that a user would recognise it by.
fn describe(tree: &Tree, element: NodeId) -> String {
    let words = |name, sign: &str, most| -> String {
        let words = tree.attribute(element, &name).unwrap_or_default().split_ascii_whitespace().take(most);
        words.map(|word| format!("{sign}{}", &word[..word.floor_char_boundary(40)])).collect()
    };
    tree.node_name(element).to_ascii_lowercase()
        + &words(local_name!("id"), "#", 1)
        + &words(local_name!("class"), ".", 3)
}

/// Whether a click on `hit` is as good as one on `element`.
fn reaches(tree: &Tree, hit: NodeId, element: NodeId) -> bool {
    let is_pressable = |&node: &NodeId| {
        tree.is_html(node, &local_name!("button"))
            || tree.is_link(node)
            || matches!(tree.attribute(node, &local_name!("role")), Some("button" | "link"))
    };
    let whole = flat_ancestors(tree, element).into_iter().find(is_pressable).unwrap_or(element);
    svg::svg_ancestors(tree, element).last() == Some(hit)
        || flat_ancestors(tree, hit)
            .into_iter()
            .any(|node| node == whole || forms::labeled_control(tree, node) == Some(element))
}

/// The element, or the first thing in it that has a box if it has none.
fn with_box(mirror: &Mirror, tree: &Tree, element: NodeId) -> Option<NodeId> {
    tree.shadow_including_inclusive_descendants(element)
        .find(|&node| tree.is_element(node) && mirror.has_box(node))
}

fn try_as_it_is(
    mirror: &Mirror,
    tree: &Tree,
    element: NodeId,
    boxed: NodeId,
) -> std::result::Result<Place, String> {
    let viewport = mirror.scrollport(mirror.document()).unwrap_or_default().to_rect();
    let rects: Vec<_> = client_rects(mirror, boxed).into_iter().filter(|rect| !rect.is_zero_area()).collect();
    let in_sight = rects.iter().find(|rect| !rect.intersect(viewport).is_zero_area());
    let rect = *in_sight.ok_or(if rects.is_empty() {
        "has no size"
    } else {
        "is outside the viewport, and scrolling does not bring it in"
    })?;
    let point = rect.intersect(viewport).center();
    match mirror.elements_at(point).first() {
        Some(&hit) if reaches(tree, hit, element) => Ok(Place::At(point, rect)),
        _ if mirror.value_of(element, "pointer-events") == "none" => Err("has `pointer-events: none`".into()),
        Some(&hit) if !flat_ancestors(tree, element).contains(&hit) => {
            Err(format!("is covered by `{}`", describe(tree, hit)))
        }
        hit => Err(format!(
            "is clipped or covered, so the mouse would be on `{}`",
            describe(tree, *hit.unwrap_or(&element))
        )),
    }
}

pub fn scroll_into_view(element: &Obj<Node>, alignment: Alignment) {
    for (scroller, offset) in Reveal::new(alignment, alignment).plan(element, Reason::Outside) {
        // A scroller that stays where it is goes on with any smooth scroll.
        if with_existing(&scroller, |mirror| mirror.scroll_offset(scroller.id)) != Some(offset) {
            perform_scroll(&scroller, offset, ScrollBehavior::Instant, None);
        }
    }
}

impl Spot {
    /// Scrolls as far as it takes. The error says what is in the way.
    pub fn on(element: &Obj<Node>, needs_layout: bool) -> Result<std::result::Result<Self, String>> {
        if !(needs_layout
            || layout::has_css(element)
            || rendering::is_watching()
            || has_scroll_audience(element))
        {
            return Self::without_layout(element).map(Ok);
        }
        let boxed = with_layout(element, Reason::Outside, |mirror| {
            with_tree(|tree| with_box(mirror, tree, element.id))
        });
        let Some(boxed) = boxed.flatten().map(wrap).transpose()? else {
            return Ok(Err("has no size".into()));
        };
        let attempt = |alignment| {
            let moves = Reveal::new(alignment, alignment).plan(&boxed, Reason::Outside);
            let outcome = with_existing(element, |mirror| {
                let before: Vec<_> = moves
                    .iter()
                    .map(|(scroller, _)| (scroller.id, mirror.scroll_offset(scroller.id)))
                    .collect();
                moves
                    .iter()
                    .for_each(|(scroller, offset)| _ = mirror.set_scroll_offset(scroller.id, *offset));
                let outcome = with_tree(|tree| try_as_it_is(mirror, tree, element.id, boxed.id));
                before
                    .into_iter()
                    .for_each(|(scroller, offset)| _ = mirror.set_scroll_offset(scroller, offset));
                outcome
            });
            (alignment, outcome.unwrap_or_else(|| Err("is not visible".into())))
        };
        let mut attempts = ALIGNMENTS.into_iter().map(attempt).peekable();
        let first = attempts.peek().cloned();
        let Some((alignment, outcome)) = attempts.find(|(_, outcome)| outcome.is_ok()).or(first) else {
            unreachable!("there are alignments")
        };
        scroll_into_view(&boxed, alignment);
        Ok(outcome.map(|place| Self { element: element.clone(), place }))
    }

    fn without_layout(element: &Node) -> Result<Self> {
        with_tree(|tree| {
            let centre = tree.element_at_centre(element.id);
            let place = |pair: &[NodeId]| shown_children(tree, pair[1]).position(|child| child == pair[0]);
            let way = flat_ancestors(tree, centre).windows(2).rev().filter_map(place).collect();
            Ok(Self { element: wrap(centre)?, place: Place::Down(way) })
        })
    }

    pub fn point(&self) -> Option<Point> {
        if let Place::At(point, _) = self.place { Some(point) } else { None }
    }

    /// Of the element, if it was laid out.
    pub fn rect(&self) -> Option<Rect> {
        if let Place::At(_, rect) = self.place { Some(rect) } else { None }
    }

    /// What is there now. If the page has removed the element, that is whatever has taken its place.
    pub fn element(&self) -> Result<Option<Obj<Node>>> {
        let way = match &self.place {
            Place::At(point, _) => return mouse::element_at(*point, Some(&self.element)),
            Place::Down(_) if self.element.is_connected() => {
                return Ok(Some(self.element.clone()).filter(|element| element.window().is_some()));
            }
            Place::Down(way) => way,
        };
        let Some(document) = top_document()? else { return Ok(None) };
        find(|tree| {
            let descend = |node: &mut NodeId, &place| {
                shown_children(tree, *node).nth(place).inspect(|&child| *node = child)
            };
            way.iter().scan(document.id, descend).last()
        })
    }
}
