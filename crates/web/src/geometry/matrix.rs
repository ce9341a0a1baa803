//! <https://drafts.csswg.org/geometry/#DOMMatrix>

use std::cell::Cell;

use engine::{
    Dictionary, IntoJs, Members, New, Obj, Opt, Realm, Rest, Result, This, Thrown, Value, interface, native,
};

use super::{Numbers, Transform, point, to_json, transform_list};

const NAMES: [&str; 16] = [
    "m11", "m12", "m13", "m14", "m21", "m22", "m23", "m24", "m31", "m32", "m33", "m34", "m41", "m42", "m43",
    "m44",
];
/// The elements of a 2D matrix, and where they are among the sixteen.
const ALIASES: [(&str, usize); 6] = [("a", 0), ("b", 1), ("c", 4), ("d", 5), ("e", 12), ("f", 13)];

#[derive(Clone, Copy)]
pub(super) struct Matrix {
    pub transform: Transform,
    pub is_2d: bool,
}

/// Exact at right angles.
fn sin_cos(degrees: f64) -> (f64, f64) {
    match degrees.rem_euclid(360.0) {
        90.0 => (1.0, 0.0),
        180.0 => (0.0, -1.0),
        270.0 => (-1.0, 0.0),
        _ => (degrees % 360.0).to_radians().sin_cos(),
    }
}

impl Matrix {
    pub const IDENTITY: Self = Self {
        transform: Transform::new(1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.),
        is_2d: true,
    };

    fn of(transform: Transform) -> Self {
        Self { transform, is_2d: transform.is_2d() }
    }

    pub fn from_values(values: &[f64]) -> Option<Self> {
        match *values {
            [a, b, c, d, e, f] => Some(Self::of(Transform::new_2d(a, b, c, d, e, f))),
            _ => Some(Self { transform: Transform::from_array(values.try_into().ok()?), is_2d: false }),
        }
    }

    pub fn translation(x: f64, y: f64, z: f64) -> Self {
        Self::of(Transform::translation(x, y, z))
    }

    pub fn scale(x: f64, y: f64, z: f64) -> Self {
        Self::of(Transform::scale(x, y, z))
    }

    pub fn skew(x: f64, y: f64) -> Self {
        Self::of(Transform::new_2d(1.0, y.to_radians().tan(), x.to_radians().tan(), 1.0, 0.0, 0.0))
    }

    pub fn perspective(distance: f64) -> Self {
        Self::of(Transform::perspective(distance))
    }

    pub fn rotation(x: f64, y: f64, z: f64, degrees: f64) -> Self {
        let (length, (sin, cos)) = (x.hypot(y).hypot(z), sin_cos(degrees));
        if length == 0.0 || degrees == 0.0 {
            Self::IDENTITY
        } else if x == 0.0 && y == 0.0 {
            Self::of(Transform::new_2d(cos, sin * z.signum(), -sin * z.signum(), cos, 0.0, 0.0))
        } else {
            let angle = euclid::Angle::degrees(degrees);
            Self { transform: Transform::rotation(x / length, y / length, z / length, angle), is_2d: false }
        }
    }

    pub fn times(self, other: Self) -> Self {
        Self { transform: other.transform.then(&self.transform), is_2d: self.is_2d && other.is_2d }
    }

    fn around(self, [x, y, z]: [f64; 3]) -> Self {
        Self::translation(x, y, z).times(self).times(Self::translation(-x, -y, -z))
    }

    fn inverse(self) -> Self {
        let singular = Self { transform: Transform::from_array([f64::NAN; 16]), is_2d: false };
        let without_negative_zero =
            |inverse: Transform| Transform::from_array(inverse.to_array().map(|value| value + 0.0));
        self.transform
            .inverse()
            .map_or(singular, |inverse| Self { transform: without_negative_zero(inverse), ..self })
    }

    pub fn apply(self, point: [f64; 4]) -> [f64; 4] {
        let columns = self.transform.to_arrays();
        std::array::from_fn(|row| columns.iter().zip(point).map(|(column, value)| column[row] * value).sum())
    }

    /// <https://drafts.csswg.org/geometry/#matrix-validate-and-fixup>
    pub fn read(init: &Dictionary) -> Result<Self> {
        let (mut given, identity) = ([None::<f64>; 16], Transform::identity().to_array());
        for (alias, index) in ALIASES {
            given[index] = init.get(alias)?;
        }
        for (slot, name) in given.iter_mut().zip(NAMES) {
            match (*slot, init.get::<f64>(name)?) {
                (Some(alias), Some(value)) if alias != value && !(alias.is_nan() && value.is_nan()) => {
                    return Err(Thrown::type_error("Property mismatch on matrix initialization."));
                }
                (alias, value) => *slot = value.or(alias),
            }
        }
        let matrix =
            Self::of(Transform::from_array(std::array::from_fn(|at| given[at].unwrap_or(identity[at]))));
        match init.get("is2D")? {
            Some(true) if !matrix.is_2d => {
                Err(Thrown::type_error("The is2D member is set to true but the input matrix is a 3d matrix."))
            }
            is_2d => Ok(Self { is_2d: is_2d.unwrap_or(matrix.is_2d), ..matrix }),
        }
    }

    fn parse(text: &str) -> Result<Self> {
        transform_list::parse(text)
            .ok_or_else(|| Thrown::dom("SyntaxError", format!("Failed to parse '{text}'.")))
    }

    fn from_sequence(values: &Value) -> Result<Self> {
        Self::from_values(&values.to::<Vec<f64>>()?).ok_or_else(|| {
            Thrown::type_error(
                "The sequence must contain 6 elements for a 2D matrix or 16 elements for a 3D matrix.",
            )
        })
    }

    fn serialize(self) -> Result<String> {
        let all = self.transform.to_array();
        if !all.iter().all(|value| value.is_finite()) {
            return Err(Thrown::dom(
                "InvalidStateError",
                "DOMMatrix cannot be serialized with NaN or Infinity values.",
            ));
        }
        let (name, values) =
            if self.is_2d { ("matrix", &ALIASES.map(|(_, at)| all[at])[..]) } else { ("matrix3d", &all[..]) };
        let texts = values.iter().map(|&value| Value::from(value).to_text()).collect::<Result<Vec<_>>>()?;
        Ok(format!("{name}({})", texts.join(", ")))
    }
}

/// What a method multiplies the matrix by, given its arguments.
type Operation = fn(&dyn Fn(usize) -> Option<f64>) -> Matrix;

fn three(argument: &dyn Fn(usize) -> Option<f64>, first: usize) -> [f64; 3] {
    [0, 1, 2].map(|index| argument(first + index).unwrap_or(0.0))
}

/// The method that makes a new matrix, the one that changes this one, and what both do.
const OPERATIONS: [(&str, &str, Operation); 8] = [
    ("translate", "translateSelf", |argument| {
        let [x, y, z] = three(argument, 0);
        Matrix::translation(x, y, z)
    }),
    ("scale", "scaleSelf", |argument| {
        let x = argument(0).unwrap_or(1.0);
        Matrix::scale(x, argument(1).unwrap_or(x), argument(2).unwrap_or(1.0)).around(three(argument, 3))
    }),
    ("scale3d", "scale3dSelf", |argument| {
        let scale = argument(0).unwrap_or(1.0);
        Matrix::scale(scale, scale, scale).around(three(argument, 1))
    }),
    ("rotate", "rotateSelf", |argument| {
        let [x, y, z] = three(argument, 0);
        let [x, y, z] = if argument(1).or(argument(2)).is_none() { [0.0, 0.0, x] } else { [x, y, z] };
        Matrix::rotation(0.0, 0.0, 1.0, z)
            .times(Matrix::rotation(0.0, 1.0, 0.0, y))
            .times(Matrix::rotation(1.0, 0.0, 0.0, x))
    }),
    ("rotateFromVector", "rotateFromVectorSelf", |argument| {
        let [x, y, _] = three(argument, 0);
        Matrix::rotation(0.0, 0.0, 1.0, (y + 0.0).atan2(x + 0.0).to_degrees())
    }),
    ("rotateAxisAngle", "rotateAxisAngleSelf", |argument| {
        let [x, y, z] = three(argument, 0);
        Matrix::rotation(x, y, z, argument(3).unwrap_or(0.0))
    }),
    ("skewX", "skewXSelf", |argument| Matrix::skew(argument(0).unwrap_or(0.0), 0.0)),
    ("skewY", "skewYSelf", |argument| Matrix::skew(0.0, argument(0).unwrap_or(0.0))),
];

fn operand(operation: Operation, arguments: &[Value]) -> Result<Matrix> {
    let number = |value: &Value| (!value.is_undefined()).then(|| value.to::<f64>()).transpose();
    let numbers = arguments.iter().take(6).map(number).collect::<Result<Vec<_>>>()?;
    Ok(operation(&|index| *numbers.get(index)?))
}

pub struct DomMatrix {
    pub(super) numbers: Numbers<16>,
    is_2d: Cell<bool>,
}

native!(DomMatrix: DOM_MATRIX_READ_ONLY);

impl DomMatrix {
    fn new(matrix: Matrix, is_mutable: bool) -> Self {
        Self {
            numbers: Numbers::new(matrix.transform.to_array(), is_mutable),
            is_2d: Cell::new(matrix.is_2d),
        }
    }

    pub(super) fn get(&self) -> Matrix {
        Matrix { transform: Transform::from_array(self.numbers.get()), is_2d: self.is_2d.get() }
    }
}

pub(super) fn create(matrix: Matrix, is_mutable: bool) -> Result<Obj<DomMatrix>> {
    let interface = if is_mutable { &DOM_MATRIX } else { &DOM_MATRIX_READ_ONLY };
    Obj::with_interface(DomMatrix::new(matrix, is_mutable), interface)
}

fn assign(This(this): This<DomMatrix>, change: impl FnOnce(Matrix) -> Matrix) -> Result<Obj<DomMatrix>> {
    let matrix = change(this.get());
    this.numbers.change(|values| *values = matrix.transform.to_array())?;
    this.is_2d.set(matrix.is_2d);
    Ok(this)
}

fn elements() -> impl Iterator<Item = (&'static str, usize)> {
    ALIASES.into_iter().chain(NAMES.into_iter().zip(0..))
}

fn define(members: &mut Members, is_mutable: bool) {
    members.constructor(move |new: New<DomMatrix>, Opt(init): Opt<Value>| {
        let matrix = match init {
            None => Matrix::IDENTITY,
            Some(values) if values.is_object() && values.is_iterable()? => Matrix::from_sequence(&values)?,
            Some(text) => Matrix::parse(&text.to_text()?)?,
        };
        new.create(DomMatrix::new(matrix, is_mutable))
    });
    members.static_method("fromMatrix", move |init: Dictionary| create(Matrix::read(&init)?, is_mutable));
    for name in ["fromFloat32Array", "fromFloat64Array"] {
        members.static_method(name, move |values: Value| create(Matrix::from_sequence(&values)?, is_mutable));
    }
    for (name, index) in elements() {
        let get = move |this: This<DomMatrix>| this.numbers.get()[index];
        let set = move |this: This<DomMatrix>, value: f64| {
            this.numbers.change(|values| values[index] = value)?;
            this.is_2d.update(|is_2d| is_2d && this.get().transform.is_2d());
            Ok(())
        };
        if is_mutable { members.attribute(name, get, set) } else { members.getter(name, get) }
    }
}

interface!(pub(super) DOM_MATRIX_READ_ONLY: "DOMMatrixReadOnly", |members| {
    define(members, false);
    let is_identity = |matrix: &DomMatrix| matrix.get().transform == Transform::identity();
    let times = |this: This<DomMatrix>, other| create(this.get().times(other), true);
    members.getter("is2D", |this: This<DomMatrix>| this.is_2d.get());
    members.getter("isIdentity", move |this: This<DomMatrix>| is_identity(&this));
    for (name, _, operation) in OPERATIONS {
        members.method(name, move |this, Rest(arguments)| times(this, operand(operation, &arguments)?));
    }
    members.method("scaleNonUniform", move |this, Opt(x): Opt<f64>, Opt(y): Opt<f64>| {
        times(this, Matrix::scale(x.unwrap_or(1.0), y.unwrap_or(1.0), 1.0))
    });
    members.method("multiply", move |this, other: Dictionary| times(this, Matrix::read(&other)?));
    members.method("flipX", move |this| times(this, Matrix::scale(-1.0, 1.0, 1.0)));
    members.method("flipY", move |this| times(this, Matrix::scale(1.0, -1.0, 1.0)));
    members.method("inverse", |this: This<DomMatrix>| create(this.get().inverse(), true));
    members.method("transformPoint", |this: This<DomMatrix>, init: Dictionary| {
        point::create(this.get().apply(point::read(&init)?), true)
    });
    for (name, array) in [("toFloat32Array", "Float32Array"), ("toFloat64Array", "Float64Array")] {
        members.method(name, move |this: This<DomMatrix>| {
            Realm::current_global().get(array)?.construct(&[this.numbers.get().to_vec().into_js()?])
        });
    }
    members.method("toString", |this: This<DomMatrix>| this.get().serialize());
    members.method("toJSON", move |this: This<DomMatrix>| {
        let object = to_json(elements().map(|(name, index)| (name, this.numbers.get()[index])))?;
        object.set("is2D", this.is_2d.get())?;
        object.set("isIdentity", is_identity(&this)).map(|()| object)
    });
});

interface!(pub(super) DOM_MATRIX: "DOMMatrix" extends DOM_MATRIX_READ_ONLY, |members| {
    define(members, true);
    let times = |this, other| assign(this, |matrix| matrix.times(other));
    for (_, name, operation) in OPERATIONS {
        members.method(name, move |this, Rest(arguments)| times(this, operand(operation, &arguments)?));
    }
    members.method("multiplySelf", move |this, other: Dictionary| times(this, Matrix::read(&other)?));
    members.method("preMultiplySelf", |this, other: Dictionary| {
        Matrix::read(&other).and_then(|other| assign(this, |matrix| other.times(matrix)))
    });
    members.method("invertSelf", |this| assign(this, Matrix::inverse));
    members.method("setMatrixValue", |this, text: String| Matrix::parse(&text).and_then(|new| assign(this, |_| new)));
});
