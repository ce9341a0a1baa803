//! [XPath 1.0](https://www.w3.org/TR/1999/REC-xpath-19991116/), with
//! [HTML's changes](https://html.spec.whatwg.org/#interactions-with-xpath-and-xslt). As in browsers, there
//! are no variables and the namespace axis is empty.

mod axes;
mod evaluate;
mod functions;
mod syntax;
mod value;

pub use value::{Item, Value};

use crate::{DomError, NodeId, Tree};

/// A parsed expression.
#[derive(Debug)]
pub struct Expression(syntax::Expr);

impl Expression {
    /// Parses `text`, asking `resolve` for the namespace of each prefix.
    pub fn parse(text: &str, mut resolve: impl FnMut(&str) -> Option<String>) -> Result<Self, DomError> {
        syntax::parse(text, &mut resolve).map(Self)
    }

    pub fn evaluate(&self, tree: &Tree, context: NodeId) -> Result<Value, DomError> {
        let attribute = tree.owner_element(context).and_then(|element| {
            let index = tree.attributes(element).iter().position(|attribute| attribute.node == Some(context));
            index.map(|index| Item { node: element, attribute: Some(index) })
        });
        let item = attribute.unwrap_or(context.into());
        evaluate::Evaluator::new(tree, item).evaluate(&self.0, evaluate::Focus { item, position: 1, size: 1 })
    }
}
