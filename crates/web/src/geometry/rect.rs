//! <https://drafts.csswg.org/geometry/#DOMRect>

use engine::{Dictionary, Members, New, Obj, Opt, Result, This, WellKnown, interface, native};

use render::Rect;

use super::{Numbers, define_numbers, read_numbers, to_json};

pub(super) const NAMES: [&str; 4] = ["x", "y", "width", "height"];
const EDGES: [&str; 4] = ["top", "right", "bottom", "left"];

pub struct DomRect(pub(super) Numbers<4>);

native!(DomRect: DOM_RECT_READ_ONLY);

pub(super) fn create(values: [f64; 4], is_mutable: bool) -> Result<Obj<DomRect>> {
    let interface = if is_mutable { &DOM_RECT } else { &DOM_RECT_READ_ONLY };
    Obj::with_interface(DomRect(Numbers::new(values, is_mutable)), interface)
}

/// Layout gives no negative zero.
fn values_of(rect: Rect) -> [f64; 4] {
    [rect.x0, rect.y0, rect.width(), rect.height()].map(|value| value + 0.0)
}

pub fn new_rect(rect: Rect) -> Result<Obj<DomRect>> {
    create(values_of(rect), true)
}

pub fn new_read_only_rect(rect: Rect) -> Result<Obj<DomRect>> {
    create(values_of(rect), false)
}

/// The least and the greatest, or NaN if any is.
pub(super) fn extremes(values: &[f64]) -> (f64, f64) {
    if values.iter().any(|value| value.is_nan()) {
        return (f64::NAN, f64::NAN);
    }
    values
        .iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), &value| (least.min(value), most.max(value)))
}

impl DomRect {
    fn edges(&self) -> [f64; 4] {
        let [x, y, width, height] = self.0.get();
        let ((left, right), (top, bottom)) = (extremes(&[x, x + width]), extremes(&[y, y + height]));
        [top, right, bottom, left]
    }
}

fn define(members: &mut Members, is_mutable: bool) {
    members.constructor(move |new: New<DomRect>, Opt(x), Opt(y), Opt(width), Opt(height)| {
        new.create(DomRect(Numbers::new([x, y, width, height].map(Option::unwrap_or_default), is_mutable)))
    });
    members.static_method("fromRect", move |init: Dictionary| {
        create(read_numbers(&init, NAMES, [0.0; 4])?, is_mutable)
    });
    define_numbers(members, NAMES, is_mutable, |rect: &DomRect| &rect.0);
}

interface!(pub(super) DOM_RECT_READ_ONLY: "DOMRectReadOnly", |members| {
    define(members, false);
    for (index, name) in EDGES.into_iter().enumerate() {
        members.getter(name, move |this: This<DomRect>| this.edges()[index]);
    }
    members.method("toJSON", |This(rect): This<DomRect>| {
        to_json(NAMES.into_iter().zip(rect.0.get()).chain(EDGES.into_iter().zip(rect.edges())))
    });
});

interface!(pub(super) DOM_RECT: "DOMRect" extends DOM_RECT_READ_ONLY, |members| define(members, true));

/// <https://drafts.csswg.org/geometry/#DOMRectList>
pub struct DomRectList {
    rects: Vec<Obj<DomRect>>,
}

native!(DomRectList: DOM_RECT_LIST, trace { rects }, properties);
crate::cssom::indexed!(DomRectList);

impl DomRectList {
    fn length(&self) -> usize {
        self.rects.len()
    }

    fn item(&self, index: u32) -> Result<Option<Obj<DomRect>>> {
        Ok(self.rects.get(index as usize).cloned())
    }
}

pub fn new_rect_list(rects: Vec<Rect>) -> Result<Obj<DomRectList>> {
    Obj::new(DomRectList { rects: rects.into_iter().map(new_rect).collect::<Result<_>>()? })
}

interface!(pub(super) DOM_RECT_LIST: "DOMRectList", |members| {
    members.getter("length", |this: This<DomRectList>| this.length());
    members.method("item", |this: This<DomRectList>, index: u32| this.item(index));
    members.customize(|prototype| {
        prototype.define_hidden(&WellKnown::Iterator.into(), engine::Value::array_prototype().get("values")?)
    });
});
