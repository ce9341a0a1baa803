//! Rewrites an ES module as a function, as Vitest does, so that its imports can be replaced while it runs.
//!
//! The function's argument has `export`, `exportAll`, `import`, `importLater`, `glob` and `meta`. Each use of an
//! imported name reads a property of what `import` gave, so a spy on that object is seen by every importer.

mod body;

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    Declaration, ExportDefaultDeclaration, ExportDefaultDeclarationKind, ImportDeclaration,
    ImportDeclarationSpecifier, Statement, StringLiteral, WithClause,
};
use oxc_ast_visit::Visit;
use oxc_parser::Parser;
use oxc_semantic::{SemanticBuilder, SymbolId};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use crate::{
    Language, SyntaxError,
    edits::{Edits, Writer, quote},
    error,
    recipe::WRAPPER,
};

const SELF: &str = "__module__";
const DEFAULT: &str = "__default__";

/// A statement that loads another module.
struct Import {
    offset: u32,
    code: String,
    /// It comes before the mocks, which need it.
    is_first: bool,
}

/// What the import and export declarations come to.
#[derive(Default)]
struct Header {
    imports: Vec<Import>,
    /// Each name with the expression that gives its value.
    exports: Vec<(String, String)>,
    /// The expression that takes the place of each imported name.
    bindings: FxHashMap<SymbolId, String>,
    edits: Edits,
}

fn member(object: &str, name: &str) -> String {
    let is_word = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '$'));
    if is_word { format!("{object}.{name}") } else { format!("{object}[{}]", quote(name)) }
}

impl Header {
    /// Returns the variable that holds the module.
    fn load(
        &mut self,
        statement: Span,
        source: &StringLiteral,
        with: Option<&WithClause>,
        text: &str,
    ) -> String {
        let variable = format!("__import_{}__", self.imports.len());
        let with = with.map_or("", |with| with.span.source_text(text));
        let options =
            with.find('{').map(|start| format!(", {{ with: {} }}", &with[start..])).unwrap_or_default();
        let code = format!("const {variable} = await {SELF}.import({}{options});", quote(&source.value));
        self.imports.push(Import { offset: source.span.start, code, is_first: source.value == "vitest" });
        self.edits.replace(
            statement,
            format!(";{}", "\n".repeat(statement.source_text(text).matches('\n').count())),
        );
        variable
    }

    fn add_import(&mut self, import: &ImportDeclaration, text: &str) {
        let module = self.load(import.span, &import.source, import.with_clause.as_deref(), text);
        for specifier in import.specifiers.iter().flatten() {
            let value = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => member(&module, &named.imported.name()),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => member(&module, "default"),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module.clone(),
            };
            self.bindings.insert(specifier.local().symbol_id(), value);
            if let Some(import) = self.imports.last_mut().filter(|_| body::is_vi(&specifier.local().name)) {
                import.is_first = true;
            }
        }
    }

    fn add_declaration(&mut self, statement: Span, declaration: &Declaration) {
        let names = match declaration {
            Declaration::VariableDeclaration(variables) => {
                variables.declarations.iter().flat_map(|one| one.id.get_binding_identifiers()).collect()
            }
            other => Vec::from_iter(other.id()),
        };
        self.exports.extend(names.iter().map(|id| (id.name.to_string(), id.name.to_string())));
        self.edits.replace(Span::new(statement.start, declaration.span().start), "");
    }

    fn add_default(&mut self, export: &ExportDefaultDeclaration, text: &str) {
        let (id, is_declaration) = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => (function.id.as_ref(), true),
            ExportDefaultDeclarationKind::ClassDeclaration(class) => (class.id.as_ref(), true),
            _ => (None, false),
        };
        let start = if id.is_some() { String::new() } else { format!("const {DEFAULT} = ") };
        self.edits.replace(Span::new(export.span.start, export.declaration.span().start), start);
        if is_declaration && id.is_none() {
            let brace = Span::new(export.span.end - 1, export.span.end);
            self.edits.replace(brace, format!("{};", brace.source_text(text)));
        }
        self.exports.push(("default".into(), id.map_or(DEFAULT, |id| id.name.as_str()).into()));
    }
}

pub(crate) fn rewrite(text: &str) -> Result<Writer<'_>, SyntaxError> {
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, text, Language::JavaScript.as_module()).parse();
    error::check(text, &parsed.diagnostics)?;
    let program = parsed.program;
    let analysed = SemanticBuilder::new().with_check_syntax_error(true).build(&program);
    error::check(text, &analysed.diagnostics)?;
    let scoping = analysed.semantic.into_scoping();

    let (mut header, mut locals) = (Header::default(), Vec::new());
    header.edits.remove_hashbang(text);
    for statement in &program.body {
        match statement {
            Statement::ImportDeclaration(import) => header.add_import(import, text),
            Statement::ExportDeclaration(export) => header.add_declaration(export.span, &export.declaration),
            Statement::ExportDefaultDeclaration(export) => header.add_default(export, text),
            Statement::ExportNamedDeclaration(export) => {
                header.edits.replace(export.span, ";");
                locals.extend(&export.specifiers);
            }
            Statement::ExportFromDeclaration(export) => {
                let module = header.load(export.span, &export.source, export.with_clause.as_deref(), text);
                let names = export.specifiers.iter().map(|one| (one.exported.name(), one.local.name()));
                header.exports.extend(names.map(|(name, local)| (name.to_string(), member(&module, &local))));
            }
            Statement::ExportAllDeclaration(export) => {
                let module = header.load(export.span, &export.source, export.with_clause.as_deref(), text);
                match (&export.exported, header.imports.last_mut()) {
                    (None, Some(import)) => import.code += &format!("{SELF}.exportAll({module});"),
                    (name, _) => {
                        header.exports.extend(name.as_ref().map(|name| (name.name().to_string(), module)))
                    }
                }
            }
            _ => {}
        }
    }
    for specifier in locals {
        let local = specifier.local.name();
        let imported =
            scoping.get_root_binding(local.as_str().into()).and_then(|id| header.bindings.get(&id));
        let value = imported.map_or_else(|| local.to_string(), String::clone);
        header.exports.push((specifier.exported.name().to_string(), value));
    }

    let mut body = body::Body::new(&scoping, &header.bindings, header.edits);
    body.visit_program(&program);
    let mut writer = Writer::new(text, body.edits);

    // In a cycle, an export may be read before it has a value.
    let getter = |(name, value): &(String, String)| {
        format!("[{}, () => {{ try {{ return {value} }} catch {{}} }}],", quote(name))
    };
    let getters: String = header.exports.iter().map(getter).collect();
    writer.write(
        0,
        &format!("{WRAPPER} return async function ({SELF}) {{ \"use strict\"; {SELF}.export([{getters}]);"),
    );
    let (first, others): (Vec<_>, Vec<_>) =
        header.imports.iter().partition(|import| import.is_first && !body.hoisted.is_empty());
    first.iter().for_each(|import| writer.write(import.offset, &import.code));
    for &statement in &body.hoisted {
        writer.copy(statement);
        writer.write(statement.start, ";");
    }
    others.iter().for_each(|import| writer.write(import.offset, &import.code));
    for (index, &(call, arguments)) in body.eager_globs.iter().enumerate() {
        writer.write(call, &format!("const {} = await {SELF}.glob(", body::glob_variable(index)));
        writer.write(call, arguments.source_text(text));
        writer.write(call, ");");
    }
    let mut from = 0;
    for statement in &body.hoisted {
        writer.copy(Span::new(from, statement.start));
        writer.write(statement.start, ";");
        from = statement.end;
    }
    writer.copy(Span::new(from, text.len() as u32));
    writer.write(text.len() as u32, "\n}})");
    Ok(writer)
}
