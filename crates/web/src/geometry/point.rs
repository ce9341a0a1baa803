//! <https://drafts.csswg.org/geometry/#DOMPoint>

use engine::{Dictionary, Members, New, Obj, Opt, Result, This, interface, native};

use super::{Numbers, define_numbers, matrix::Matrix, read_numbers, to_json};

const NAMES: [&str; 4] = ["x", "y", "z", "w"];

pub struct DomPoint(pub(super) Numbers<4>);

native!(DomPoint: DOM_POINT_READ_ONLY);

pub(super) fn create(values: [f64; 4], is_mutable: bool) -> Result<Obj<DomPoint>> {
    let interface = if is_mutable { &DOM_POINT } else { &DOM_POINT_READ_ONLY };
    Obj::with_interface(DomPoint(Numbers::new(values, is_mutable)), interface)
}

pub(super) fn read(init: &Dictionary) -> Result<[f64; 4]> {
    read_numbers(init, NAMES, [0.0, 0.0, 0.0, 1.0])
}

fn define(members: &mut Members, is_mutable: bool) {
    members.constructor(move |new: New<DomPoint>, Opt(x), Opt(y), Opt(z), Opt(w): Opt<f64>| {
        let values = [x, y, z, w.or(Some(1.0))].map(Option::unwrap_or_default);
        new.create(DomPoint(Numbers::new(values, is_mutable)))
    });
    members.static_method("fromPoint", move |init: Dictionary| create(read(&init)?, is_mutable));
    define_numbers(members, NAMES, is_mutable, |point: &DomPoint| &point.0);
}

interface!(pub(super) DOM_POINT_READ_ONLY: "DOMPointReadOnly", |members| {
    define(members, false);
    members.method("matrixTransform", |This(point): This<DomPoint>, init: Dictionary| {
        create(Matrix::read(&init)?.apply(point.0.get()), true)
    });
    members.method("toJSON", |This(point): This<DomPoint>| to_json(NAMES.into_iter().zip(point.0.get())));
});

interface!(pub(super) DOM_POINT: "DOMPoint" extends DOM_POINT_READ_ONLY, |members| define(members, true));
