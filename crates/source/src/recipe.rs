//! Preparing a file that a bundler's rules have reached.

use oxc_allocator::Allocator;
use oxc_ast::ast::{AssignmentTarget, Expression, IdentifierReference, UnaryExpression};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::Parser;
use oxc_semantic::SemanticBuilder;
use oxc_span::{GetSpan, Span};
use protocol::modules::Dialect;

use crate::{
    Language, SourceMap, SyntaxError, Transformed,
    edits::{Edits, Writer, quote},
    limits, mockable, module_syntax, transform,
};

/// The start of a function with what Node gives a CommonJS module.
pub(crate) const WRAPPER: &str = "(function (exports, require, module, __filename, __dirname) {";
const NODE_ENV: &str = "process.env.NODE_ENV";

/// What the engine is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Module,
    /// A script whose value is the module's function.
    CommonJs,
    /// The same, but that function returns an async one, which imports and exports through its argument.
    Mockable,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub form: Form,
    pub language: Language,
    pub dialect: Dialect,
    /// Takes the place of `process.env.NODE_ENV`, where there is no `process`.
    pub node_env: Option<&'static str>,
}

impl Recipe {
    /// `None` if the text can run as it is.
    pub fn apply(&self, text: &str) -> Result<Option<Transformed>, SyntaxError> {
        let stripped = (self.language != Language::JavaScript)
            .then(|| {
                let is_module = self.form != Form::CommonJs;
                limits::guard(text, || transform::compile(text, self.language, is_module, &self.dialect))?
            })
            .transpose()?;
        let code = stripped.as_ref().map_or(text, |stripped| &stripped.code);
        let (code, moves) = if self.form == Form::Mockable {
            let place = |error: SyntaxError| {
                let original = stripped.as_ref().and_then(|stripped| stripped.map.original(error.position));
                SyntaxError { position: original.unwrap_or(error.position), ..error }
            };
            limits::guard(code, || mockable::rewrite(code)).flatten().map_err(place)?.finish()
        } else {
            let node_env = self.node_env.filter(|_| code.contains(NODE_ENV));
            if self.form == Form::Module && node_env.is_none() {
                return Ok(stripped);
            }
            let mut edits =
                node_env.map(|value| replace_node_env(code, self.form, value)).unwrap_or_default();
            edits.remove_hashbang(code);
            let (start, end) = if self.form == Form::CommonJs { (WRAPPER, "\n})") } else { ("", "") };
            let mut writer = Writer::new(code, edits);
            writer.write(0, start);
            writer.copy(Span::new(0, code.len() as u32));
            writer.write(code.len() as u32, end);
            writer.finish()
        };
        Ok(Some(Transformed { code, map: SourceMap::after(stripped.map(|stripped| stripped.map), moves) }))
    }
}

/// Text that does not parse is left for the engine to refuse.
fn replace_node_env(code: &str, form: Form, value: &str) -> Edits {
    struct Search<'a>(Edits, &'a str, String);

    impl<'a> Visit<'a> for Search<'_> {
        fn visit_expression(&mut self, expression: &Expression<'a>) {
            if expression.span().source_text(self.1) == NODE_ENV {
                self.0.replace(expression.span(), &self.2);
            } else {
                walk::walk_expression(self, expression);
            }
        }

        fn visit_assignment_target(&mut self, _: &AssignmentTarget<'a>) {}
    }

    let search = || {
        let (allocator, language) = (Allocator::default(), Language::JavaScript);
        let source_type = if form == Form::Module {
            language.as_module()
        } else {
            language.as_script().with_commonjs(true)
        };
        let mut search = Search(Edits::default(), code, quote(value));
        search.visit_program(&Parser::new(&allocator, code, source_type).parse().program);
        search.0
    };
    limits::guard(code, search).unwrap_or_default()
}

/// Whether one of the user's files is written for CommonJS alone: it has no module syntax, and uses `require`, `module`
/// or `exports` without asking whether they exist.
pub fn needs_common_js(text: &str, language: Language) -> bool {
    const NAMES: [&str; 3] = ["require", "module", "exports"];

    struct Asks(bool);

    impl<'a> Visit<'a> for Asks {
        fn visit_unary_expression(&mut self, unary: &UnaryExpression<'a>) {
            let is_ours = |name: &IdentifierReference| NAMES.contains(&name.name.as_str());
            self.0 |=
                unary.operator.is_typeof() && unary.argument.get_identifier_reference().is_some_and(is_ours);
            walk::walk_unary_expression(self, unary);
        }
    }

    let examine = || {
        if module_syntax::is_module(text, language) {
            return false;
        }
        let allocator = Allocator::default();
        let program = Parser::new(&allocator, text, language.as_script()).parse().program;
        let (scoping, mut asks) =
            (SemanticBuilder::new().build(&program).semantic.into_scoping(), Asks(false));
        asks.visit_program(&program);
        !asks.0 && scoping.root_unresolved_references().keys().any(|name| NAMES.contains(&name.as_str()))
    };
    (text.contains("require") || text.contains("exports")) && limits::guard(text, examine).unwrap_or(false)
}
