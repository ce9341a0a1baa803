//! The crate through its public interface.

mod depth;
mod parser;
mod properties;
mod selectors;
mod text;
mod tree;
mod xpath;

use loopglass_dom::parser::{HtmlParser, PlainHost};
use loopglass_dom::{NodeId, Selectors, Tree};

/// A parsed document, with declarative shadow roots.
struct Page {
    tree: Tree,
    document: NodeId,
}

impl Page {
    fn new(html: &str) -> Self {
        let mut tree = Tree::default();
        let document = tree.create_document("text/html");
        let parser = HtmlParser::new(PlainHost::new(&mut tree), document, true);
        parser.push(html);
        parser.finish();
        drop(parser);
        Self { tree, document }
    }

    fn all(&self, selector: &str) -> Vec<NodeId> {
        self.tree.query_selector_all(self.document, &Selectors::parse(selector).expect(selector)).collect()
    }

    fn one(&self, selector: &str) -> NodeId {
        self.all(selector)[0]
    }

    fn body_html(&self) -> String {
        self.tree.inner_html(self.one("body"))
    }
}
