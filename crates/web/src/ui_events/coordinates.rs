//! Where a mouse event happened. <https://drafts.csswg.org/cssom-view/#extensions-to-the-mouseevent-interface>

use engine::{Members, Obj, Result, This};
use render::{Mirror, Point, Vec2};

use super::{MOUSE_EVENT, POINTER_EVENT, flat_ancestors};
use crate::{
    cssom_view::{bounding_rect, is_positioned, measure, scrolling::position_of},
    dom::{
        events::Event,
        nodes::{Node, with_tree},
    },
    html::GlobalScope,
    layout::{Reason, with_layout},
};

/// Holds the element that the mouse is in the middle of, until a listener asks where that is.
const OVER: &str = "over";

/// Without a point, the page is laid out only if it reads the coordinates.
pub(super) fn place(event: Event, point: Option<Point>, over: &Obj<Node>) -> Result<Event> {
    match point {
        Some(point) => set_point(&event, point, over).map(|()| event),
        None => event.with(OVER, over.clone()),
    }
}

fn set_point(event: &Event, point: Point, over: &Node) -> Result<()> {
    let page = point + position_of(&over.global(), Reason::Outside);
    for ([x, y], point) in
        [(["clientX", "clientY"], point), (["screenX", "screenY"], point), (["pageX", "pageY"], page)]
    {
        event.set(x, point.x.into());
        event.set(y, point.y.into());
    }
    event.set(OVER, engine::Value::UNDEFINED);
    Ok(())
}

fn stored(event: &Event, [x, y]: [&'static str; 2]) -> Result<Option<Point>> {
    if let Some(over) = event.get(OVER)?.downcast::<Node>() {
        let rect = with_layout(&over, Reason::Outside, |mirror| bounding_rect(mirror, over.id));
        set_point(event, rect.flatten().unwrap_or_default().center(), &over)?;
    }
    Ok(event.get(x)?.as_number().zip(event.get(y)?.as_number()).map(Point::from))
}

fn client(event: &Event) -> Result<Point> {
    stored(event, ["clientX", "clientY"]).map(Option::unwrap_or_default)
}

fn screen(event: &Event) -> Result<Point> {
    stored(event, ["screenX", "screenY"]).map(Option::unwrap_or_default)
}

fn page(event: &Event) -> Result<Point> {
    let view = event.get("view")?.downcast::<GlobalScope>();
    let scroll = || view.map_or(Vec2::ZERO, |view| position_of(&view, Reason::Outside));
    stored(event, ["pageX", "pageY"])?.map_or_else(|| Ok(client(event)? + scroll()), Ok)
}

/// `find` is given the target and the point in the viewport. Without a box to measure from, it is the page's point.
fn relative(
    event: &Event,
    api: &'static str,
    find: fn(&Mirror, &Node, Point) -> Option<Point>,
) -> Result<Point> {
    let (point, target) = (client(event)?, event.target.borrow().as_ref().and_then(Obj::downcast::<Node>));
    let found = target.and_then(|target| measure(&target, api, |mirror| Some(find(mirror, &target, point))));
    found.filter(|point| point.is_finite()).map_or_else(|| page(event), Ok)
}

fn offset(event: &Event) -> Result<Point> {
    let point = relative(event, "offsetX", |mirror, target, point| {
        let ancestors = with_tree(|tree| flat_ancestors(tree, target.id));
        let boxes =
            ancestors.into_iter().filter_map(|node| mirror.boxes(node)).find(|boxes| !boxes.is_inline)?;
        Some(boxes.to_viewport.inverse() * point - boxes.padding.origin().to_vec2())
    })?;
    Ok(if has_fractions(event) { point } else { (point + Vec2::new(0.5, 0.5)).floor() })
}

fn layer(event: &Event) -> Result<Point> {
    let point = relative(event, "layerX", |mirror, target, point| {
        let layer = with_tree(|tree| flat_ancestors(tree, target.id))
            .into_iter()
            .find(|&node| is_positioned(mirror, node))?;
        Some(point - mirror.bounding_client_rect(layer)?.origin().to_vec2())
    });
    point.map(Point::floor)
}

fn has_fractions(event: &Event) -> bool {
    event.kind.inherits_from(&POINTER_EVENT) && !event.event_type.borrow().is("click")
}

pub(super) fn define(members: &mut Members) {
    type Locate = fn(&Event) -> Result<Point>;
    let pairs: [([&'static str; 2], Locate); 6] = [
        (["clientX", "clientY"], client),
        (["x", "y"], client),
        (["screenX", "screenY"], screen),
        (["pageX", "pageY"], page),
        (["offsetX", "offsetY"], offset),
        (["layerX", "layerY"], layer),
    ];
    for (names, locate) in pairs {
        for (axis, name) in names.into_iter().enumerate() {
            members.getter(name, move |this: This<Event>| {
                MOUSE_EVENT.check(&this)?;
                let point =
                    locate(&this).map(|point| if has_fractions(&this) { point } else { point.floor() })?;
                Ok([point.x, point.y][axis])
            });
        }
    }
}
