//! XPath's grammar, by recursive descent straight over the text.

use super::axes::{Axis, NodeTest};
use super::{Value, functions};
use crate::{DomError, names};

/// Parsing and evaluation recurse only on brackets, so this bounds their stack.
const MAX_NESTING: usize = 32;

const INVALID: DomError = DomError::Syntax("The string is not a valid XPath expression.");

/// The binary operators, loosest first. Of two with the same start, the longer is listed first.
const OPERATORS: [&[&str]; 7] =
    [&["or"], &["and"], &["=", "!="], &["<=", "<", ">=", ">"], &["+", "-"], &["*", "div", "mod"], &["|"]];

#[derive(Debug)]
pub(super) enum Expr {
    Literal(Value),
    Root,
    Context,
    /// Operators of one precedence, as a list so that a long chain is not a deep tree.
    Chain(Box<Expr>, Vec<(&'static str, Expr)>),
    Scale(f64, Box<Expr>),
    Call(String, Vec<Expr>),
    Path {
        start: Box<Expr>,
        predicates: Vec<Expr>,
        steps: Vec<Step>,
    },
}

#[derive(Debug)]
pub(super) struct Step {
    pub axis: Axis,
    pub test: NodeTest,
    pub predicates: Vec<Expr>,
}

impl Step {
    fn any_node(axis: Axis) -> Self {
        Self { axis, test: NodeTest::Node, predicates: Vec::new() }
    }
}

type Resolver<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

pub(super) fn parse<'a>(text: &'a str, resolve: Resolver<'a>) -> Result<Expr, DomError> {
    let mut parser = Parser { rest: text.trim_ascii_start(), nesting: 0, resolve };
    let expr = parser.chain(0)?;
    if parser.rest.is_empty() { Ok(expr) } else { Err(INVALID) }
}

struct Parser<'a> {
    /// Never starts with white space.
    rest: &'a str,
    nesting: usize,
    resolve: Resolver<'a>,
}

/// Splits off a leading name without a colon, which may be empty.
fn split_name(text: &str) -> (&str, &str) {
    let end = text.find(|c| c == ':' || !names::is_xml_name_char(c)).unwrap_or(text.len());
    text.split_at(if text.starts_with(names::is_xml_name_start) { end } else { 0 })
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_ascii_start();
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest.starts_with(token) && split_name(self.rest).0.len() <= token.len();
        if found {
            self.take(token.len());
        }
        found
    }

    fn expect(&mut self, token: &str) -> Result<(), DomError> {
        if self.eat(token) { Ok(()) } else { Err(INVALID) }
    }

    /// Consumes a name and the `token` after it, if both are there and the name is `wanted`.
    fn name_before(&mut self, token: &str, wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        let (name, rest) = split_name(self.rest);
        let rest = rest.trim_ascii_start().strip_prefix(token).filter(|_| wanted(name))?;
        self.rest = rest.trim_ascii_start();
        Some(name)
    }

    fn nested(&mut self) -> Result<Expr, DomError> {
        if self.nesting == MAX_NESTING {
            return Err(DomError::Syntax("The XPath expression is nested too deeply."));
        }
        self.nesting += 1;
        let expr = self.chain(0);
        self.nesting -= 1;
        expr
    }

    fn chain(&mut self, level: usize) -> Result<Expr, DomError> {
        let Some(operators) = OPERATORS.get(level) else { return self.path() };
        // Unary minus binds just looser than a union.
        let mut sign = None;
        while *operators == ["|"] && self.eat("-") {
            sign = Some(-sign.unwrap_or(1.0));
        }
        let mut expr = self.chain(level + 1)?;
        let mut rest = Vec::new();
        while let Some(&operator) = operators.iter().find(|operator| self.eat(operator)) {
            rest.push((operator, self.chain(level + 1)?));
        }
        if !rest.is_empty() {
            expr = Expr::Chain(expr.into(), rest);
        }
        Ok(if let Some(sign) = sign { Expr::Scale(sign, expr.into()) } else { expr })
    }

    fn path(&mut self) -> Result<Expr, DomError> {
        let (mut predicates, mut steps) = (Vec::new(), Vec::new());
        let start = if let Some(primary) = self.primary()? {
            predicates = self.predicates()?;
            if predicates.is_empty() && !self.rest.starts_with('/') {
                return Ok(primary);
            }
            primary
        } else if let Some(after) = self.rest.strip_prefix('/') {
            if !after.trim_ascii_start().starts_with(|c| "/.@*".contains(c) || names::is_xml_name_start(c)) {
                self.take(1);
                return Ok(Expr::Root);
            }
            Expr::Root
        } else {
            steps.push(self.step()?);
            Expr::Context
        };
        loop {
            if self.eat("//") {
                steps.push(Step::any_node(Axis::DescendantOrSelf));
            } else if !self.eat("/") {
                return Ok(Expr::Path { start: start.into(), predicates, steps });
            }
            steps.push(self.step()?);
        }
    }

    fn primary(&mut self) -> Result<Option<Expr>, DomError> {
        let digits = self.rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(self.rest.len());
        Ok(Some(if let Ok(number) = self.rest[..digits].parse() {
            self.take(digits);
            Expr::Literal(Value::Number(number))
        } else if let Some(text) = self.literal() {
            Expr::Literal(Value::String(text))
        } else if self.eat("(") {
            let expr = self.nested()?;
            self.expect(")")?;
            expr
        } else if let Some(name) = self.name_before("(", |name| functions::arity(name).is_some()) {
            let mut arguments = Vec::new();
            while !self.eat(")") {
                if !arguments.is_empty() {
                    self.expect(",")?;
                }
                arguments.push(self.nested()?);
            }
            functions::arity(name).filter(|arity| arity.contains(&arguments.len())).ok_or(INVALID)?;
            Expr::Call(name.into(), arguments)
        } else {
            return Ok(None);
        }))
    }

    fn literal(&mut self) -> Option<String> {
        let quote = self.rest.chars().next().filter(|c| matches!(c, '"' | '\''))?;
        let length = self.rest[1..].find(quote)?;
        Some(self.take(length + 2)[1..=length].into())
    }

    fn predicates(&mut self) -> Result<Vec<Expr>, DomError> {
        let mut predicates = Vec::new();
        while self.eat("[") {
            predicates.push(self.nested()?);
            self.expect("]")?;
        }
        Ok(predicates)
    }

    fn step(&mut self) -> Result<Step, DomError> {
        if self.eat("..") {
            return Ok(Step::any_node(Axis::Parent));
        }
        if self.eat(".") {
            return Ok(Step::any_node(Axis::Itself));
        }
        let axis = match self.name_before("::", |_| true) {
            Some(name) => Axis::named(name).ok_or(INVALID)?,
            None if self.eat("@") => Axis::Attribute,
            None => Axis::Child,
        };
        Ok(Step { axis, test: self.node_test()?, predicates: self.predicates()? })
    }

    fn node_test(&mut self) -> Result<NodeTest, DomError> {
        if let Some(kind) = self.name_before("(", |_| true) {
            let test = match kind {
                "node" => NodeTest::Node,
                "text" => NodeTest::Text,
                "comment" => NodeTest::Comment,
                "processing-instruction" => NodeTest::ProcessingInstruction(self.literal()),
                _ => return Err(INVALID),
            };
            return self.expect(")").map(|()| test);
        }
        let unresolved = DomError::Namespace("The XPath expression contains an unresolvable namespace.");
        let prefix = self.name_before(":", |name| !name.is_empty());
        let namespace =
            prefix.map(|prefix| (self.resolve)(prefix).map(Into::into).ok_or(unresolved)).transpose()?;
        let local = match split_name(self.rest).0.len() {
            0 => self.expect("*").map(|()| None)?,
            length => Some(self.take(length).into()),
        };
        Ok(NodeTest::Name { namespace, local })
    }
}
