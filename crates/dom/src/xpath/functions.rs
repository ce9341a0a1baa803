//! The [core function library](https://www.w3.org/TR/1999/REC-xpath-19991116/#corelib).

use std::ops::RangeInclusive;

use super::Value;
use super::evaluate::{Evaluator, Focus};
use crate::{DomError, NodeData, names};

/// How many arguments a function takes; `None` if there is no such function.
pub(super) fn arity(name: &str) -> Option<RangeInclusive<usize>> {
    Some(match name {
        "last" | "position" | "true" | "false" => 0..=0,
        "local-name" | "namespace-uri" | "name" | "string" | "string-length" | "normalize-space"
        | "number" => 0..=1,
        "count" | "id" | "boolean" | "not" | "lang" | "sum" | "floor" | "ceiling" | "round" => 1..=1,
        "starts-with" | "contains" | "substring-before" | "substring-after" => 2..=2,
        "substring" => 2..=3,
        "translate" => 3..=3,
        "concat" => 2..=usize::MAX,
        _ => return None,
    })
}

fn round(number: f64) -> f64 {
    (number + 0.5).floor().copysign(number)
}

impl Evaluator<'_> {
    /// Calls a function whose arity the parser has checked.
    pub(super) fn call(
        &self,
        name: &str,
        mut arguments: Vec<Value>,
        focus: Focus,
    ) -> Result<Value, DomError> {
        if arguments.is_empty() {
            arguments.push(Value::Nodes(vec![focus.item]));
        }
        let tree = self.tree;
        let string = |index: usize| arguments[index].string(tree);
        let number = |index: usize| arguments[index].number(tree);
        let nodes = || arguments[0].clone().into_nodes();
        let strings =
            || nodes().map(|items| items.into_iter().map(|item| item.string_value(tree)).collect::<Vec<_>>());
        Ok(match name {
            "last" => Value::Number(focus.size as f64),
            "position" => Value::Number(focus.position as f64),
            "count" => Value::Number(nodes()?.len() as f64),
            "id" => {
                let ids = strings().map_or_else(|_| string(0), |strings| strings.join(" "));
                let found = ids.split_ascii_whitespace().filter_map(|id| tree.element_by_id(self.root, id));
                Value::Nodes(self.in_document_order(found.map(Into::into).collect()))
            }
            "local-name" | "namespace-uri" | "name" => {
                let part = nodes()?.first().map(|item| match (name, item.name(tree), tree.data(item.node)) {
                    ("local-name", Some(own), _) => own.local.to_string(),
                    ("namespace-uri", Some(own), _) => own.ns.to_string(),
                    (_, Some(own), _) => names::qualified(own).into(),
                    ("local-name" | "name", _, NodeData::ProcessingInstruction { target, .. }) => {
                        target.clone()
                    }
                    _ => String::new(),
                });
                Value::String(part.unwrap_or_default())
            }
            "string" | "concat" => Value::String((0..arguments.len()).map(string).collect()),
            "starts-with" => Value::Boolean(string(0).starts_with(&string(1))),
            "contains" => Value::Boolean(string(0).contains(&string(1))),
            "substring-before" => {
                Value::String(string(0).split_once(&string(1)).unwrap_or_default().0.into())
            }
            "substring-after" => Value::String(string(0).split_once(&string(1)).unwrap_or_default().1.into()),
            "substring" => {
                let start = round(number(1));
                let range = start..if arguments.len() > 2 { start + round(number(2)) } else { f64::INFINITY };
                let kept = |(c, position): (char, u32)| range.contains(&f64::from(position)).then_some(c);
                Value::String(string(0).chars().zip(1..).filter_map(kept).collect())
            }
            "string-length" => Value::Number(string(0).chars().count() as f64),
            "normalize-space" => {
                Value::String(string(0).split_ascii_whitespace().collect::<Vec<_>>().join(" "))
            }
            "translate" => {
                let (from, to) = (string(1), string(2));
                let translate =
                    |c| from.chars().position(|f| f == c).map_or(Some(c), |index| to.chars().nth(index));
                Value::String(string(0).chars().filter_map(translate).collect())
            }
            "boolean" | "not" => Value::Boolean(arguments[0].boolean() == (name == "boolean")),
            "true" | "false" => Value::Boolean(name == "true"),
            "lang" => Value::Boolean(tree.has_language(focus.item.node, &string(0))),
            "sum" => Value::Number(strings()?.into_iter().map(|text| Value::String(text).number(tree)).sum()),
            "floor" => Value::Number(number(0).floor()),
            "ceiling" => Value::Number(number(0).ceil()),
            "round" => Value::Number(round(number(0))),
            _ => Value::Number(number(0)),
        })
    }
}
