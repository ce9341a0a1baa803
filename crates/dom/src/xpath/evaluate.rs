//! Evaluating a parsed expression.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Expr, Step};
use super::{Item, Value};
use crate::{DomError, NodeId, Tree};

#[derive(Clone, Copy)]
pub(super) struct Focus {
    pub item: Item,
    pub position: usize,
    pub size: usize,
}

pub(super) struct Evaluator<'a> {
    pub tree: &'a Tree,
    pub root: NodeId,
    /// Each node's place in document order, worked out when a node set first needs sorting.
    order: OnceCell<FxHashMap<NodeId, usize>>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(tree: &'a Tree, context: Item) -> Self {
        Self { tree, root: tree.root(context.node), order: OnceCell::new() }
    }

    pub(super) fn evaluate(&self, expr: &Expr, focus: Focus) -> Result<Value, DomError> {
        Ok(match expr {
            Expr::Literal(value) => value.clone(),
            Expr::Root => Value::Nodes(vec![self.root.into()]),
            Expr::Context => Value::Nodes(vec![focus.item]),
            Expr::Scale(sign, operand) => {
                Value::Number(sign * self.evaluate(operand, focus)?.number(self.tree))
            }
            Expr::Chain(first, rest) => rest.iter().try_fold(
                self.evaluate(first, focus)?,
                |left, (operator, right)| match *operator {
                    "or" | "and" if left.boolean() == (*operator == "or") => {
                        Ok(Value::Boolean(left.boolean()))
                    }
                    _ => self.apply(operator, left, self.evaluate(right, focus)?),
                },
            )?,
            Expr::Call(name, arguments) => {
                let arguments = arguments.iter().map(|argument| self.evaluate(argument, focus));
                self.call(name, arguments.collect::<Result<_, _>>()?, focus)?
            }
            Expr::Path { start, predicates, steps } => {
                let items = self.filter(self.evaluate(start, focus)?.into_nodes()?, predicates)?;
                Value::Nodes(steps.iter().try_fold(items, |items, step| self.step(&items, step))?)
            }
        })
    }

    fn step(&self, from: &[Item], Step { axis, test, predicates }: &Step) -> Result<Vec<Item>, DomError> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        for &item in from {
            let candidates =
                axis.walk(self.tree, item, self.root).filter(|&item| test.matches(self.tree, item, *axis));
            let kept = self.filter(candidates.collect(), predicates)?;
            found.extend(kept.into_iter().filter(|&item| from.len() == 1 || seen.insert(item)));
        }
        if from.len() > 1 {
            return Ok(self.in_document_order(found));
        }
        if axis.is_reverse() {
            found.reverse();
        }
        Ok(found)
    }

    fn filter(&self, mut items: Vec<Item>, predicates: &[Expr]) -> Result<Vec<Item>, DomError> {
        for predicate in predicates {
            let size = items.len();
            for (item, position) in std::mem::take(&mut items).into_iter().zip(1..) {
                let keep = match self.evaluate(predicate, Focus { item, position, size })? {
                    Value::Number(number) => number == position as f64,
                    value => value.boolean(),
                };
                items.extend(keep.then_some(item));
            }
        }
        Ok(items)
    }

    pub(super) fn in_document_order(&self, mut items: Vec<Item>) -> Vec<Item> {
        let order =
            || self.order.get_or_init(|| self.tree.inclusive_descendants(self.root).zip(0..).collect());
        items.sort_by_cached_key(|item| (order().get(&item.node), item.attribute));
        items.dedup();
        items
    }

    fn apply(&self, operator: &str, left: Value, right: Value) -> Result<Value, DomError> {
        let arithmetic = |apply: fn(f64, f64) -> f64| {
            Value::Number(apply(left.number(self.tree), right.number(self.tree)))
        };
        Ok(match operator {
            "or" | "and" => Value::Boolean(right.boolean()),
            "+" => arithmetic(|a, b| a + b),
            "-" => arithmetic(|a, b| a - b),
            "*" => arithmetic(|a, b| a * b),
            "div" => arithmetic(|a, b| a / b),
            "mod" => arithmetic(|a, b| a % b),
            "|" => Value::Nodes(self.in_document_order([left.into_nodes()?, right.into_nodes()?].concat())),
            _ => {
                let (lefts, rights) = (self.comparands(&left, &right), self.comparands(&right, &left));
                Value::Boolean(lefts.iter().any(|a| rights.iter().any(|b| self.compare(operator, a, b))))
            }
        })
    }

    /// A node set compares as any of its nodes' strings, except with a boolean.
    fn comparands(&self, value: &Value, other: &Value) -> Vec<Value> {
        match (value, other) {
            (Value::Nodes(_), Value::Boolean(_)) => vec![Value::Boolean(value.boolean())],
            (Value::Nodes(items), _) => {
                items.iter().map(|item| Value::String(item.string_value(self.tree))).collect()
            }
            _ => vec![value.clone()],
        }
    }

    fn compare(&self, operator: &str, a: &Value, b: &Value) -> bool {
        let number = |value: &Value| value.number(self.tree);
        let equal = || match (a, b) {
            (Value::Boolean(_), _) | (_, Value::Boolean(_)) => a.boolean() == b.boolean(),
            (Value::Number(_), _) | (_, Value::Number(_)) => number(a) == number(b),
            _ => a == b,
        };
        match operator {
            "=" => equal(),
            "!=" => !equal(),
            "<" => number(a) < number(b),
            "<=" => number(a) <= number(b),
            ">" => number(a) > number(b),
            _ => number(a) >= number(b),
        }
    }
}
