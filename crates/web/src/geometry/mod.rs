//! Points, rectangles, quadrilaterals and matrices. <https://drafts.csswg.org/geometry/>
//!
//! One type stands behind each read-only interface and the one that inherits from it.

mod matrix;
mod point;
mod quad;
mod rect;
mod transform_list;

use std::cell::Cell;

use engine::{Dictionary, Interface, IntoJs, Members, Native, Obj, Result, This, Thrown, Value};
pub use rect::{new_read_only_rect, new_rect, new_rect_list};

type Transform = euclid::default::Transform3D<f64>;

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

/// One of these objects, on its way to another realm.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub enum Shape {
    Rect { values: [f64; 4], is_mutable: bool },
    Point { values: [f64; 4], is_mutable: bool },
    Matrix { values: [f64; 16], is_2d: bool, is_mutable: bool },
    Quad([[f64; 4]; 4]),
}

impl Shape {
    pub fn of(object: &Value) -> Option<Self> {
        Some(if let Some(rect::DomRect(numbers)) = object.downcast_ref() {
            Self::Rect { values: numbers.get(), is_mutable: numbers.is_mutable }
        } else if let Some(point::DomPoint(numbers)) = object.downcast_ref() {
            Self::Point { values: numbers.get(), is_mutable: numbers.is_mutable }
        } else if let Some(object) = object.downcast_ref::<matrix::DomMatrix>() {
            let matrix::Matrix { transform, is_2d } = object.get();
            Self::Matrix { values: transform.to_array(), is_2d, is_mutable: object.numbers.is_mutable }
        } else {
            Self::Quad(object.downcast_ref::<quad::DomQuad>()?.corners())
        })
    }

    pub fn make(&self) -> Result<Value> {
        match *self {
            Self::Rect { values, is_mutable } => rect::create(values, is_mutable).into_js(),
            Self::Point { values, is_mutable } => point::create(values, is_mutable).into_js(),
            Self::Matrix { values, is_2d, is_mutable } => {
                matrix::create(matrix::Matrix { transform: Transform::from_array(values), is_2d }, is_mutable)
                    .into_js()
            }
            Self::Quad(corners) => Obj::new(quad::DomQuad::new(corners)?).into_js(),
        }
    }
}
