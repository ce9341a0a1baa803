//! Tells modules from classic scripts.

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    ArrowFunctionExpression, AwaitExpression, ForOfStatement, Function, Program, VariableDeclaration,
    VariableDeclarationKind,
};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::Parser;
use oxc_semantic::ScopeFlags;
use oxc_transformer::JsxRuntime;

use crate::{Language, error, jsx, limits};

/// Whether `text` has to run as a module: it has an `import` or `export` declaration, `import.meta`, a top-level
/// `await` of any kind, or a pragma for the automatic JSX runtime, which is imported.
///
/// A top-level `await (x)` counts, although a script could read it as a call. Text with a syntax error is judged by
/// what comes before the error, and text past the [limits](crate#limits) is a script.
pub fn needs_module(text: &str, language: Language) -> bool {
    may_be_module(text, language) && limits::guard(text, || parses_as_module(text, language)).unwrap_or(false)
}

/// [`needs_module`], for a caller that is already inside [`limits::guard`].
pub(crate) fn is_module(text: &str, language: Language) -> bool {
    may_be_module(text, language) && parses_as_module(text, language)
}

fn may_be_module(text: &str, language: Language) -> bool {
    ["import", "export", "await"].iter().any(|word| text.contains(word))
        || language.has_jsx() && text.contains("@jsx")
}

fn parses_as_module(text: &str, language: Language) -> bool {
    let allocator = Allocator::default();
    let module = Parser::new(&allocator, text, language.as_module()).parse();
    if module.module_record.has_module_syntax {
        return true;
    }
    let Err(module_error) = error::check(text, &module.diagnostics) else {
        return awaits_at_top_level(&module.program)
            || language.has_jsx() && jsx::requested_runtime(&module.program) == Some(JsxRuntime::Automatic);
    };
    // The reading that gets further is the one whose error will make sense to the author.
    let script = Parser::new(&allocator, text, language.as_script()).parse();
    error::check(text, &script.diagnostics).is_err_and(|error| error.position < module_error.position)
}

fn awaits_at_top_level(program: &Program) -> bool {
    let mut search = TopLevelAwait { found: false };
    search.visit_program(program);
    search.found
}

struct TopLevelAwait {
    found: bool,
}

impl<'a> Visit<'a> for TopLevelAwait {
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}

    fn visit_await_expression(&mut self, _: &AwaitExpression<'a>) {
        self.found = true;
    }

    fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
        self.found |= statement.r#await;
        walk::walk_for_of_statement(self, statement);
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        self.found |= declaration.kind == VariableDeclarationKind::AwaitUsing;
        walk::walk_variable_declaration(self, declaration);
    }
}
