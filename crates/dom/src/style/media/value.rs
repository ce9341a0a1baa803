//! The numbers in media queries. Departure: `calc()` is serialised as written.

use cssparser::{ParseError, Parser, Token};

use super::{Parsed, Viewport};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dimension {
    Number,
    Length,
    Ratio,
    Resolution,
}

pub(super) struct Quantity {
    pub text: String,
    /// In pixels, or dots per pixel.
    pub amount: f32,
    dimension: Dimension,
}

impl Quantity {
    pub fn parse(input: &mut Parser, viewport: Viewport) -> Parsed<Self> {
        let first = term(input, viewport)?;
        if input.try_parse(|input| input.expect_delim('/')).is_err() {
            return Ok(first);
        }
        let (first, second) = (first.of(Dimension::Number)?, term(input, viewport)?.of(Dimension::Number)?);
        let text = format!("{} / {}", first.text, second.text);
        Ok(Self { text, amount: first.amount / second.amount, dimension: Dimension::Ratio })
    }

    /// Fails unless this can stand for a value of that dimension.
    pub fn of(self, dimension: Dimension) -> Parsed<Self> {
        match (self.dimension, dimension) {
            (Dimension::Number, Dimension::Ratio) => Ok(Self { text: self.text + " / 1", ..self }),
            (Dimension::Number, Dimension::Length) if self.amount == 0.0 => Ok(self),
            _ if self.dimension == dimension => Ok(self),
            _ => Err(ParseError::unexpected_token()),
        }
    }
}

fn unit(name: &str, Viewport { width, height, .. }: Viewport) -> Parsed<(Dimension, f32)> {
    let pixels = match name {
        "dppx" | "x" => return Ok((Dimension::Resolution, 1.0)),
        "dpi" => return Ok((Dimension::Resolution, 1.0 / 96.0)),
        "dpcm" => return Ok((Dimension::Resolution, 2.54 / 96.0)),
        "px" => 1.0,
        "em" | "rem" | "pc" => 16.0,
        "ex" | "ch" => 8.0,
        "in" => 96.0,
        "cm" => 96.0 / 2.54,
        "mm" => 96.0 / 25.4,
        "q" => 96.0 / 101.6,
        "pt" => 96.0 / 72.0,
        _ => match name.strip_prefix(['d', 's', 'l']).unwrap_or(name) {
            "vw" | "vi" => width / 100.0,
            "vh" | "vb" => height / 100.0,
            "vmin" => width.min(height) / 100.0,
            "vmax" => width.max(height) / 100.0,
            _ => return Err(ParseError::unexpected_token()),
        },
    };
    Ok((Dimension::Length, pixels))
}

fn term(input: &mut Parser, viewport: Viewport) -> Parsed<Quantity> {
    input.skip_whitespace();
    let start = input.position();
    match input.next()?.clone() {
        Token::Number { value, .. } => {
            Ok(Quantity { text: value.to_string(), amount: value, dimension: Dimension::Number })
        }
        Token::Dimension { value, unit: name, .. } => {
            let name = name.to_ascii_lowercase();
            let (dimension, scale) = unit(&name, viewport)?;
            Ok(Quantity { text: format!("{value}{name}"), amount: value * scale, dimension })
        }
        Token::Function(name) if name.eq_ignore_ascii_case("calc") => {
            let total = input.parse_nested_block(|input| sum(input, viewport))?;
            Ok(Quantity { text: input.slice_from(start).into(), ..total })
        }
        _ => Err(ParseError::unexpected_token()),
    }
}

fn sign(input: &mut Parser, signs: [char; 2]) -> Option<char> {
    signs.into_iter().find(|&sign| input.try_parse(|input| input.expect_delim(sign)).is_ok())
}

fn sum(input: &mut Parser, viewport: Viewport) -> Parsed<Quantity> {
    let mut total = product(input, viewport)?;
    while let Some(sign) = sign(input, ['+', '-']) {
        let next = product(input, viewport)?.of(total.dimension)?;
        total.amount += if sign == '+' { next.amount } else { -next.amount };
    }
    Ok(total)
}

fn product(input: &mut Parser, viewport: Viewport) -> Parsed<Quantity> {
    let factor = |input: &mut Parser| match input.try_parse(Parser::expect_parenthesis_block) {
        Ok(()) => input.parse_nested_block(|input| sum(input, viewport)),
        Err(_) => term(input, viewport),
    };
    let mut total = factor(input)?;
    while let Some(sign) = sign(input, ['*', '/']) {
        let mut next = factor(input)?;
        if sign == '*' && total.dimension == Dimension::Number {
            std::mem::swap(&mut total, &mut next);
        }
        let next = next.of(Dimension::Number)?;
        total.amount *= if sign == '*' { next.amount } else { next.amount.recip() };
    }
    Ok(total)
}
