//! <https://drafts.csswg.org/geometry/#parse-a-string-into-an-abstract-matrix>

use std::f64::consts::PI;

use cssparser::{Parser, Token};

use super::matrix::Matrix;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Length,
    Angle,
}

/// In pixels or degrees. Lengths that depend on an element have no meaning here.
fn argument(input: &mut Parser, kind: Kind) -> Option<f64> {
    input.skip_whitespace();
    let start = input.position();
    let (unit, scale) = match (input.next().ok()?, kind) {
        (Token::Number { value, .. }, _) if kind == Kind::Number || *value == 0.0 => (0, 1.0),
        (Token::Percentage { .. }, Kind::Number) => (1, 0.01),
        (Token::Dimension { unit, .. }, _) => {
            let scale = match (kind, &*unit.to_ascii_lowercase()) {
                (Kind::Length, "px") | (Kind::Angle, "deg") => 1.0,
                (Kind::Length, "in") => 96.0,
                (Kind::Length, "cm") => 96.0 / 2.54,
                (Kind::Length, "mm") => 96.0 / 25.4,
                (Kind::Length, "q") => 96.0 / 101.6,
                (Kind::Length, "pt") => 96.0 / 72.0,
                (Kind::Length, "pc") => 16.0,
                (Kind::Angle, "rad") => 180.0 / PI,
                (Kind::Angle, "grad") => 0.9,
                (Kind::Angle, "turn") => 360.0,
                _ => return None,
            };
            (unit.len(), scale)
        }
        _ => return None,
    };
    // The token's own value has only single precision.
    let text = input.slice_from(start);
    Some(text.get(..text.len().checked_sub(unit)?)?.parse::<f64>().ok()? * scale)
}

fn function(name: &str, input: &mut Parser) -> Option<Matrix> {
    let mut values = Vec::new();
    loop {
        let kind = match name {
            "rotate3d" if values.len() < 3 => Kind::Number,
            _ if name.starts_with("rotate") || name.starts_with("skew") => Kind::Angle,
            _ if name.starts_with("translate") || name == "perspective" => Kind::Length,
            _ => Kind::Number,
        };
        values.push(argument(input, kind)?);
        if input.is_exhausted() {
            break;
        }
        input.expect_comma().ok()?;
    }
    let matrix = match (name, &values[..]) {
        ("matrix", [_, _, _, _, _, _]) => Matrix::from_values(&values)?,
        ("matrix3d", _) if values.len() == 16 => Matrix::from_values(&values)?,
        ("translate" | "translatex", &[x]) => Matrix::translation(x, 0.0, 0.0),
        ("translate", &[x, y]) => Matrix::translation(x, y, 0.0),
        ("translatey", &[y]) => Matrix::translation(0.0, y, 0.0),
        ("translatez", &[z]) => Matrix::translation(0.0, 0.0, z),
        ("translate3d", &[x, y, z]) => Matrix::translation(x, y, z),
        ("scale", &[both]) => Matrix::scale(both, both, 1.0),
        ("scale", &[x, y]) => Matrix::scale(x, y, 1.0),
        ("scalex", &[x]) => Matrix::scale(x, 1.0, 1.0),
        ("scaley", &[y]) => Matrix::scale(1.0, y, 1.0),
        ("scalez", &[z]) => Matrix::scale(1.0, 1.0, z),
        ("scale3d", &[x, y, z]) => Matrix::scale(x, y, z),
        ("rotate" | "rotatez", &[angle]) => Matrix::rotation(0.0, 0.0, 1.0, angle),
        ("rotatex", &[angle]) => Matrix::rotation(1.0, 0.0, 0.0, angle),
        ("rotatey", &[angle]) => Matrix::rotation(0.0, 1.0, 0.0, angle),
        ("rotate3d", &[x, y, z, angle]) => Matrix::rotation(x, y, z, angle),
        ("skew" | "skewx", &[x]) => Matrix::skew(x, 0.0),
        ("skew", &[x, y]) => Matrix::skew(x, y),
        ("skewy", &[y]) => Matrix::skew(0.0, y),
        ("perspective", &[distance]) if distance >= 0.0 => Matrix::perspective(distance.max(1.0)),
        _ => return None,
    };
    let is_3d = name.ends_with("3d") || name.ends_with('z') || matches!(name, "rotatex" | "rotatey");
    Some(Matrix { is_2d: matrix.is_2d && !is_3d, ..matrix })
}

pub(super) fn parse(text: &str) -> Option<Matrix> {
    let (mut input, mut whole) = (Parser::new(text), Matrix::IDENTITY);
    if text.is_empty() || input.try_parse(|input| input.expect_ident_matching("none")).is_ok() {
        return input.is_exhausted().then_some(whole);
    }
    loop {
        let name = input.expect_function().ok()?.to_ascii_lowercase();
        let next =
            input.parse_nested_block(|input| Ok::<_, cssparser::ParseError<()>>(function(&name, input)));
        whole = whole.times(next.ok()??);
        if input.is_exhausted() {
            return Some(whole);
        }
    }
}
