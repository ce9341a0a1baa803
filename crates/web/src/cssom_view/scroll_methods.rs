//! `scrollTo`, `scrollBy` and the scroll positions of elements and windows.

use dom::QuirksMode;
use engine::{Dictionary, Members, Obj, Rest, Result, This, Value};
use render::Vec2;

use super::{
    measure,
    metrics::scrolling_node,
    scrolling::{Completion, ScrollBehavior, is_unscrolled, perform_scroll, position_of},
};
use crate::{
    dom::nodes::{Node, ThisElement, document_of, find, with_tree},
    html::GlobalScope,
    layout::Reason,
    webidl::Rejecting,
};

const METHODS: [(&str, bool); 3] = [("scroll", false), ("scrollTo", false), ("scrollBy", true)];

/// <https://drafts.csswg.org/cssom-view/#dictdef-scrolltooptions>
#[derive(Default)]
struct Request {
    behavior: ScrollBehavior,
    /// Left and top.
    position: [Option<f64>; 2],
    is_relative: bool,
}

impl Request {
    fn read(arguments: &[Value], is_relative: bool) -> Result<Self> {
        if let [left, top, ..] = arguments {
            return Ok(Self {
                position: [Some(left.to()?), Some(top.to()?)],
                is_relative,
                ..Self::default()
            });
        }
        let options = arguments.first().map_or(Ok(Dictionary::default()), Dictionary::new)?;
        let behavior = options.get_or_default("behavior")?;
        Ok(Self { behavior, position: [options.get("left")?, options.get("top")?], is_relative })
    }

    fn target(&self, from: Vec2) -> Vec2 {
        let along = |given: Option<f64>, from: f64| {
            let given = given.map(|value| if value.is_finite() { value } else { 0.0 });
            given.map_or(from, |value| if self.is_relative { from + value } else { value })
        };
        Vec2::new(along(self.position[0], from.x), along(self.position[1], from.y))
    }

    fn apply(
        &self,
        scroller: Option<&Obj<Node>>,
        api: &'static str,
        completion: Option<&std::rc::Rc<Completion>>,
    ) {
        // Routers go to the top of every page, which need not cost a layout.
        let stays =
            |scroller: &Node| self.target(Vec2::ZERO) == Vec2::ZERO && is_unscrolled(&scroller.global());
        let Some(scroller) = scroller.filter(|scroller| !stays(scroller)) else { return };
        if let Some(from) = measure(scroller, api, |mirror| Some(Some(mirror.scroll_offset(scroller.id)))) {
            perform_scroll(scroller, self.target(from), self.behavior, completion);
        }
    }

    fn start(&self, scroller: Option<&Obj<Node>>, api: &'static str) -> Result<Value> {
        Completion::after(|completion| {
            self.apply(scroller, api, Some(completion));
            Ok(())
        })
    }
}

/// In quirks mode, the root element scrolls nothing.
fn scroller_of(element: &Node) -> Result<Option<Obj<Node>>> {
    let is_quirky_root = with_tree(|tree| {
        tree.parent(element.id)
            .and_then(|parent| tree.document(parent))
            .is_some_and(|document| document.mode == QuirksMode::Quirks)
    });
    find(|_| (!is_quirky_root).then(|| scrolling_node(element.id)))
}

fn along(offset: Vec2, axis: usize) -> f64 {
    [offset.x, offset.y][axis]
}

pub(super) fn extend_element(members: &mut Members) {
    for (name, is_relative) in METHODS {
        members.method(
            name,
            Rejecting(move |this: ThisElement, Rest(arguments)| {
                Request::read(&arguments, is_relative)?.start(scroller_of(&this)?.as_ref(), name)
            }),
        );
    }
    for (axis, name) in ["scrollLeft", "scrollTop"].into_iter().enumerate() {
        let get = move |this: ThisElement| {
            let offset = scroller_of(&this)?
                .map(|scroller| measure(&this, name, |mirror| Some(mirror.scroll_offset(scroller.id))));
            Ok(along(offset.unwrap_or_default(), axis))
        };
        members.attribute(name, get, move |this: ThisElement, value: f64| {
            let mut request = Request::default();
            request.position[axis] = Some(value);
            scroller_of(&this).map(|scroller| request.apply(scroller.as_ref(), name, None))
        });
    }
}

pub(super) fn extend_window(members: &mut Members) {
    for (name, is_relative) in METHODS {
        members.method(
            name,
            Rejecting(move |this: This<GlobalScope>, Rest(arguments)| {
                Request::read(&arguments, is_relative)?.start(Some(&document_of(&this)?), name)
            }),
        );
    }
    for (name, axis) in [("scrollX", 0), ("pageXOffset", 0), ("scrollY", 1), ("pageYOffset", 1)] {
        members.replaceable(name, move |this: This<GlobalScope>| {
            along(position_of(&this, Reason::Forced(name)), axis)
        });
    }
}
