//! Points, rectangles, quadrilaterals and matrices. <https://drafts.csswg.org/geometry/>
//!
//! One type stands behind each read-only interface and the one that inherits from it.

mod matrix;
mod point;
mod quad;
mod rect;
mod transform_list;

use std::{cell::Cell, sync::Arc};

use engine::{Dictionary, Interface, IntoJs, Members, Native, Obj, Result, This, Thrown, Value};
pub use rect::{new_read_only_rect, new_rect, new_rect_list};

/// In CSS pixels.
pub type Rect = euclid::default::Rect<f64>;
pub type Point = euclid::default::Point2D<f64>;
pub type Size = euclid::default::Size2D<f64>;
pub type Vector = euclid::default::Vector2D<f64>;
pub type Sides = euclid::default::SideOffsets2D<f64>;
pub type Transform = euclid::default::Transform3D<f64>;

pub const EXPOSED: &[&Interface] = &[
    &matrix::DOM_MATRIX,
    &matrix::DOM_MATRIX_READ_ONLY,
    &point::DOM_POINT,
    &point::DOM_POINT_READ_ONLY,
    &quad::DOM_QUAD,
    &rect::DOM_RECT,
    &rect::DOM_RECT_READ_ONLY,
];

pub const EXPOSED_IN_WINDOWS: &[&Interface] = &[&rect::DOM_RECT_LIST];

/// The numbers behind one of these objects.
struct Numbers<const N: usize> {
    values: Cell<[f64; N]>,
    is_mutable: bool,
}

impl<const N: usize> Numbers<N> {
    fn new(values: [f64; N], is_mutable: bool) -> Self {
        Self { values: Cell::new(values), is_mutable }
    }

    fn get(&self) -> [f64; N] {
        self.values.get()
    }

    fn change(&self, change: impl FnOnce(&mut [f64; N])) -> Result<()> {
        if !self.is_mutable {
            return Err(Thrown::type_error("Illegal invocation"));
        }
        let mut values = self.get();
        change(&mut values);
        self.values.set(values);
        Ok(())
    }
}

/// An attribute for each of four numbers.
fn define_numbers<T: Native>(
    members: &mut Members,
    names: [&'static str; 4],
    is_mutable: bool,
    numbers: fn(&T) -> &Numbers<4>,
) {
    for (index, name) in names.into_iter().enumerate() {
        let get = move |this: This<T>| numbers(&this).get()[index];
        let set = move |this: This<T>, value: f64| numbers(&this).change(|values| values[index] = value);
        if is_mutable { members.attribute(name, get, set) } else { members.getter(name, get) }
    }
}

/// The members of a dictionary, which are read in alphabetical order.
fn read_numbers(init: &Dictionary, names: [&'static str; 4], mut values: [f64; 4]) -> Result<[f64; 4]> {
    let mut order = [0, 1, 2, 3];
    order.sort_by_key(|&index| names[index]);
    for index in order {
        values[index] = init.get(names[index])?.unwrap_or(values[index]);
    }
    Ok(values)
}

fn to_json(entries: impl IntoIterator<Item = (&'static str, f64)>) -> Result<Value> {
    let object = Value::new_object()?;
    entries.into_iter().try_for_each(|(name, value)| object.set(name, value))?;
    Ok(object)
}

/// How to copy the object into another realm, if it is one of these.
pub fn copy_recipe(object: &Value) -> Option<Arc<dyn Fn() -> Result<Value> + Send + Sync>> {
    fn recipe<T: Native>(
        make: impl Fn() -> Result<Obj<T>> + Send + Sync + 'static,
    ) -> Option<Arc<dyn Fn() -> Result<Value> + Send + Sync>> {
        Some(Arc::new(move || make().into_js()))
    }
    if let Some(rect::DomRect(numbers)) = object.downcast_ref() {
        let (values, is_mutable) = (numbers.get(), numbers.is_mutable);
        recipe(move || rect::create(values, is_mutable))
    } else if let Some(point::DomPoint(numbers)) = object.downcast_ref() {
        let (values, is_mutable) = (numbers.get(), numbers.is_mutable);
        recipe(move || point::create(values, is_mutable))
    } else if let Some(matrix) = object.downcast_ref::<matrix::DomMatrix>() {
        let (value, is_mutable) = (matrix.get(), matrix.numbers.is_mutable);
        recipe(move || matrix::create(value, is_mutable))
    } else {
        let corners = object.downcast_ref::<quad::DomQuad>()?.corners();
        recipe(move || Obj::new(quad::DomQuad::new(corners)?))
    }
}
