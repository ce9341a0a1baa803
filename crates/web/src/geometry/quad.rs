//! <https://drafts.csswg.org/geometry/#DOMQuad>

use engine::{Dictionary, New, Obj, Result, This, Value, interface, native};

use super::{
    point::{self, DomPoint},
    read_numbers,
    rect::{self, extremes},
};

const NAMES: [&str; 4] = ["p1", "p2", "p3", "p4"];

pub struct DomQuad {
    points: Vec<Obj<DomPoint>>,
}

native!(DomQuad: DOM_QUAD, trace { points });

impl DomQuad {
    pub(super) fn new(corners: [[f64; 4]; 4]) -> Result<Self> {
        Ok(Self {
            points: corners.into_iter().map(|corner| point::create(corner, true)).collect::<Result<_>>()?,
        })
    }

    pub(super) fn corners(&self) -> [[f64; 4]; 4] {
        std::array::from_fn(|index| self.points[index].0.get())
    }
}

interface!(pub(super) DOM_QUAD: "DOMQuad", |members| {
    members.constructor(|new: New<DomQuad>, a: Dictionary, b: Dictionary, c: Dictionary, d: Dictionary| {
        new.create(DomQuad::new([point::read(&a)?, point::read(&b)?, point::read(&c)?, point::read(&d)?])?)
    });
    members.static_method("fromRect", |init: Dictionary| {
        let [x, y, width, height] = read_numbers(&init, rect::NAMES, [0.0; 4])?;
        let corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)];
        Obj::new(DomQuad::new(corners.map(|(x, y)| [x, y, 0.0, 1.0]))?)
    });
    members.static_method("fromQuad", |init: Dictionary| {
        let [a, b, c, d] = NAMES.map(|name| point::read(&Dictionary::new(&init.get_or_default::<Value>(name)?)?));
        Obj::new(DomQuad::new([a?, b?, c?, d?])?)
    });
    for (index, name) in NAMES.into_iter().enumerate() {
        members.getter(name, move |this: This<DomQuad>| this.points[index].clone());
    }
    members.method("getBounds", |this: This<DomQuad>| {
        let [(left, right), (top, bottom)] = [0, 1].map(|axis| extremes(&this.corners().map(|corner| corner[axis])));
        rect::create([left, top, right - left, bottom - top], true)
    });
    members.method("toJSON", |this: This<DomQuad>| {
        Value::from_entries::<4>(std::array::from_fn(|index| (NAMES[index], Ok(this.points[index].as_value().clone()))))
    });
});
