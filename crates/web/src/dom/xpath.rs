//! <https://dom.spec.whatwg.org/#xpath>

use std::cell::Cell;

use dom::{DomError, xpath};
use engine::{
    Interface, IntoJs, Members, New, Obj, Object, Opt, Result, This, Thrown, Value, interface, native,
};

use super::nodes::{Node, OrThrow, with_tree, with_tree_mut, wrap};
use crate::html::scripting::{Callback, call_user_operation};

pub const EXPOSED: &[&Interface] = &[&XPATH_EVALUATOR, &XPATH_EXPRESSION, &XPATH_RESULT];

/// In the order of their values.
const TYPES: [&str; 10] = [
    "ANY_TYPE",
    "NUMBER_TYPE",
    "STRING_TYPE",
    "BOOLEAN_TYPE",
    "UNORDERED_NODE_ITERATOR_TYPE",
    "ORDERED_NODE_ITERATOR_TYPE",
    "UNORDERED_NODE_SNAPSHOT_TYPE",
    "ORDERED_NODE_SNAPSHOT_TYPE",
    "ANY_UNORDERED_NODE_TYPE",
    "FIRST_ORDERED_NODE_TYPE",
];
const ANY: u16 = 0;
const NUMBER: u16 = 1;
const STRING: u16 = 2;
const BOOLEAN: u16 = 3;
const ITERATORS: &[u16] = &[4, 5];
const SNAPSHOTS: &[u16] = &[6, 7];
const SINGLES: &[u16] = &[8, 9];

struct Evaluator {}

struct Expression {
    parsed: xpath::Expression,
}

struct XPathResult {
    result_type: u16,
    scalar: Value,
    nodes: Vec<Obj<Node>>,
    position: Cell<usize>,
    tree_version: u64,
}

native!(Evaluator: XPATH_EVALUATOR);
native!(Expression: XPATH_EXPRESSION);
native!(XPathResult: XPATH_RESULT, trace { scalar, nodes });

impl Expression {
    fn parse(text: &str, resolver: Option<Option<Object>>) -> Result<Self> {
        let resolver = resolver.flatten().map(|Object(resolver)| Callback::new(resolver));
        let resolve = |prefix: &str| {
            resolver.as_ref()?.invoke_with("XPathNSResolver", |resolver| {
                call_user_operation(resolver, "lookupNamespaceURI", &Value::UNDEFINED, &[prefix.into_js()?])?
                    .to()
            })?
        };
        Ok(Self { parsed: xpath::Expression::parse(text, resolve).or_throw()? })
    }

    fn evaluate(&self, context: &Node, wanted: Option<u16>) -> Result<Obj<XPathResult>> {
        if with_tree(|tree| tree.data(context.id).is_fragment() || tree.data(context.id).is_doctype()) {
            return Err(DomError::NotSupported("The node provided is not a valid context node.")).or_throw();
        }
        let value = with_tree(|tree| self.parsed.evaluate(tree, context.id)).or_throw()?;
        let result_type = match (wanted.unwrap_or(ANY), &value) {
            (ANY, xpath::Value::Number(_)) => NUMBER,
            (ANY, xpath::Value::String(_)) => STRING,
            (ANY, xpath::Value::Boolean(_)) => BOOLEAN,
            (ANY, xpath::Value::Nodes(_)) => ITERATORS[0],
            (wanted, _) => wanted,
        };
        let (scalar, items) = match (result_type, &value) {
            (NUMBER, _) => (with_tree(|tree| value.number(tree)).into_js()?, &[][..]),
            (STRING, _) => (with_tree(|tree| value.string(tree)).into_js()?, &[][..]),
            (BOOLEAN, _) => (value.boolean().into(), &[][..]),
            (_, xpath::Value::Nodes(items)) => (Value::NULL, &items[..]),
            _ => return Err(Thrown::type_error("The result is not a node set.")),
        };
        let node_of = |item: &xpath::Item| {
            wrap(with_tree_mut(|tree| tree.attribute_node(item.node, item.attribute?)).unwrap_or(item.node))
        };
        let count = if SINGLES.contains(&result_type) { 1 } else { items.len() };
        let nodes = items.iter().take(count).map(node_of).collect::<Result<_>>()?;
        let tree_version = with_tree(dom::Tree::version);
        Obj::new(XPathResult { result_type, scalar, nodes, position: Cell::new(0), tree_version })
    }
}

impl XPathResult {
    fn expect(&self, types: &[u16]) -> Result<&Self> {
        let is_it = types.contains(&self.result_type).then_some(self);
        is_it.ok_or_else(|| Thrown::type_error("The result is of another type."))
    }

    fn is_invalid(&self) -> bool {
        ITERATORS.contains(&self.result_type) && self.tree_version != with_tree(dom::Tree::version)
    }
}

/// <https://dom.spec.whatwg.org/#mixin-xpathevaluatorbase>
pub(super) fn define_evaluator(members: &mut Members) {
    members.method("createExpression", |text: String, Opt(resolver)| {
        Obj::new(Expression::parse(&text, resolver)?)
    });
    members.method("createNSResolver", |node: Obj<Node>| node);
    members.method("evaluate", |text: String, context: Obj<Node>, Opt(resolver), Opt(wanted)| {
        Expression::parse(&text, resolver)?.evaluate(&context, wanted)
    });
}

interface!(XPATH_EVALUATOR: "XPathEvaluator", |members| {
    members.constructor(|new: New<Evaluator>| new.create(Evaluator {}));
    define_evaluator(members);
});

interface!(XPATH_EXPRESSION: "XPathExpression", |members| {
    members.method("evaluate", |this: This<Expression>, context: Obj<Node>, Opt(wanted)| this.evaluate(&context, wanted));
});

interface!(XPATH_RESULT: "XPathResult", |members| {
    type Receiver = This<XPathResult>;
    TYPES.into_iter().enumerate().for_each(|(value, name)| members.constant(name, value));
    members.getter("resultType", |this: Receiver| this.result_type);
    for (name, wanted) in [("numberValue", NUMBER), ("stringValue", STRING), ("booleanValue", BOOLEAN)] {
        members.getter(name, move |this: Receiver| Ok(this.expect(&[wanted])?.scalar.clone()));
    }
    members.getter("singleNodeValue", |this: Receiver| Ok(this.expect(SINGLES)?.nodes.first().cloned()));
    members.getter("invalidIteratorState", |this: Receiver| this.is_invalid());
    members.getter("snapshotLength", |this: Receiver| Ok(this.expect(SNAPSHOTS)?.nodes.len()));
    members.method("snapshotItem", |this: Receiver, index: u32| Ok(this.expect(SNAPSHOTS)?.nodes.get(index as usize).cloned()));
    members.method("iterateNext", |this: Receiver| {
        if this.expect(ITERATORS)?.is_invalid() {
            return Err(DomError::InvalidState("The document has mutated since the result was returned.")).or_throw();
        }
        Ok(this.nodes.get(this.position.replace(this.position.get() + 1)).cloned())
    });
});
