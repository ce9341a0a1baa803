//! The rewrites inside a module's statements, and the statements that have to run before its imports.

use oxc_ast::ast::{
    Argument, CallExpression, Expression, ExpressionStatement, IdentifierReference, ImportExpression,
    ImportMeta, ObjectProperty, ObjectPropertyKind, Statement, TaggedTemplateExpression,
};
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::{Scoping, SymbolId};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use super::SELF;
use crate::edits::Edits;

/// These take `import("./path")` for a path, which lets TypeScript know the module.
const TAKE_PATHS: [&str; 4] = ["mock", "unmock", "doMock", "doUnmock"];

pub(super) struct Body<'s> {
    scoping: &'s Scoping,
    bindings: &'s FxHashMap<SymbolId, String>,
    pub edits: Edits,
    /// In source order. None is inside another.
    pub hoisted: Vec<Span>,
    /// Where each eager `import.meta.glob` is, and its arguments, which are literals.
    pub eager_globs: Vec<(u32, Span)>,
    statement_start: Option<u32>,
}

pub(super) fn is_vi(name: &str) -> bool {
    matches!(name, "vi" | "vitest")
}

pub(super) fn glob_variable(index: usize) -> String {
    format!("__glob_{index}__")
}

fn method_of_vi<'a>(call: &CallExpression<'a>) -> Option<&'a str> {
    let Expression::StaticMemberExpression(member) = &call.callee else { return None };
    is_vi(&member.object.get_identifier_reference()?.name).then_some(member.property.name.as_str())
}

fn without_await<'e, 'a>(expression: &'e Expression<'a>) -> &'e Expression<'a> {
    match expression.without_parentheses() {
        Expression::AwaitExpression(awaited) => awaited.argument.without_parentheses(),
        other => other,
    }
}

fn calls_vi(expression: &Expression, methods: &[&str]) -> bool {
    let Expression::CallExpression(call) = without_await(expression) else { return false };
    method_of_vi(call).is_some_and(|method| methods.contains(&method))
}

fn is_hoisted(statement: &Statement) -> bool {
    match statement {
        Statement::ExpressionStatement(statement) => {
            calls_vi(&statement.expression, &["mock", "unmock", "hoisted"])
        }
        Statement::VariableDeclaration(variables) => variables
            .declarations
            .iter()
            .filter_map(|one| one.init.as_ref())
            .any(|init| calls_vi(init, &["hoisted"])),
        _ => false,
    }
}

fn is_eager_glob(call: &CallExpression) -> bool {
    let (Expression::StaticMemberExpression(member), Some(Argument::ObjectExpression(options))) =
        (&call.callee, call.arguments.get(1))
    else {
        return false;
    };
    let is_eager = |property: &ObjectPropertyKind| {
        property.as_property().is_some_and(|property| {
            property.key.is_specific_static_name("eager")
                && matches!(&property.value, Expression::BooleanLiteral(flag) if flag.value)
        })
    };
    matches!(member.object, Expression::ImportMeta(_))
        && member.property.name == "glob"
        && options.properties.iter().any(is_eager)
}

impl<'s> Body<'s> {
    pub fn new(scoping: &'s Scoping, bindings: &'s FxHashMap<SymbolId, String>, edits: Edits) -> Self {
        Self { scoping, bindings, edits, hoisted: Vec::new(), eager_globs: Vec::new(), statement_start: None }
    }

    fn imported(&self, name: &IdentifierReference) -> Option<&'s String> {
        self.bindings.get(&self.scoping.get_reference(name.reference_id.get()?).symbol_id()?)
    }

    /// An imported function is called without a `this`.
    fn visit_callee(&mut self, callee: &Expression) {
        let Some((span, value)) =
            callee.get_identifier_reference().and_then(|name| Some((name.span, self.imported(name)?)))
        else {
            return self.visit_expression(callee);
        };
        // A bracket at the start of a statement would continue one that has no semicolon.
        let start = if self.statement_start == Some(span.start) { "0, " } else { "" };
        self.edits.replace(span, format!("{start}(0, {value})"));
    }
}

impl<'a> Visit<'a> for Body<'_> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        let is_inside_hoisted = self.hoisted.last().is_some_and(|last| last.end > statement.span().start);
        match statement {
            Statement::ExportNamedDeclaration(_) => return,
            _ if is_hoisted(statement) && !is_inside_hoisted => self.hoisted.push(statement.span()),
            _ => {}
        }
        walk::walk_statement(self, statement);
    }

    fn visit_expression_statement(&mut self, statement: &ExpressionStatement<'a>) {
        self.statement_start = Some(statement.span.start);
        walk::walk_expression_statement(self, statement);
    }

    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        if let Some(value) = self.imported(name) {
            self.edits.replace(name.span, value);
        }
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        let name = property.value.get_identifier_reference().filter(|_| property.shorthand);
        match name.and_then(|name| Some((name, self.imported(name)?))) {
            Some((name, value)) => self.edits.replace(name.span, format!("{}: {value}", name.name)),
            None => walk::walk_object_property(self, property),
        }
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        if let [first, .., last] = &call.arguments[..]
            && is_eager_glob(call)
        {
            self.edits.replace(call.span, glob_variable(self.eager_globs.len()));
            return self.eager_globs.push((call.span.start, first.span().merge(last.span())));
        }
        self.visit_callee(&call.callee);
        let mut arguments = &call.arguments[..];
        if method_of_vi(call).is_some_and(|method| TAKE_PATHS.contains(&method))
            && let Some(path) = arguments.first().and_then(Argument::as_expression)
            && let Expression::ImportExpression(import) = without_await(path)
        {
            let (outer, inner) = (path.span(), import.source.span());
            self.edits.replace(Span::new(outer.start, inner.start), "");
            self.visit_expression(&import.source);
            self.edits.replace(Span::new(inner.end, outer.end), "");
            arguments = &arguments[1..];
        }
        arguments.iter().for_each(|argument| self.visit_argument(argument));
    }

    fn visit_tagged_template_expression(&mut self, tagged: &TaggedTemplateExpression<'a>) {
        self.visit_callee(&tagged.tag);
        self.visit_template_literal(&tagged.quasi);
    }

    fn visit_import_expression(&mut self, import: &ImportExpression<'a>) {
        self.edits
            .replace(Span::sized(import.span.start, "import".len() as u32), format!("{SELF}.importLater"));
        walk::walk_import_expression(self, import);
    }

    fn visit_import_meta(&mut self, meta: &ImportMeta) {
        self.edits.replace(meta.span, format!("{SELF}.meta"));
    }
}
