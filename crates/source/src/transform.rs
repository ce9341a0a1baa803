use std::path::{Path, PathBuf};

use oxc_allocator::Allocator;
use oxc_codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc_parser::Parser;
use oxc_semantic::SemanticBuilder;
use oxc_transformer::{
    CompilerAssumptions, DecoratorOptions, HelperLoaderMode, HelperLoaderOptions, JsxOptions,
    TransformOptions, Transformer, TypeScriptOptions,
};
use protocol::modules::Dialect;

use crate::{Language, SourceMap, SyntaxError, decorators, error, jsx, limits, module_syntax};

/// Plain JavaScript, and the way back to the text that it came from.
#[derive(Clone, Debug)]
pub struct Transformed {
    pub code: String,
    pub map: SourceMap,
}

/// Strips types and compiles JSX. Nothing is lowered to older JavaScript, so the order of ticks is kept, and a
/// script stays a sloppy script.
///
/// JSX follows the `@jsx`, `@jsxFrag`, `@jsxImportSource` and `@jsxRuntime` pragmas above the first statement.
/// Without one, a script or a module that binds `React` calls `React.createElement`, and any other module imports
/// `react/jsx-runtime`. Decorators follow TypeScript's `experimentalDecorators`, the only kind that oxc compiles.
pub fn transform(text: &str, language: Language) -> Result<Transformed, SyntaxError> {
    limits::guard(text, || {
        compile(text, language, module_syntax::is_module(text, language), &Dialect::default())
    })?
}

pub(crate) fn compile(
    text: &str,
    language: Language,
    is_module: bool,
    dialect: &Dialect,
) -> Result<Transformed, SyntaxError> {
    let source_type = if is_module { language.as_module() } else { language.as_script() };
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, text, source_type).parse();
    error::check(text, &parsed.diagnostics)?;
    let mut program = parsed.program;

    let analysed = SemanticBuilder::new().with_check_syntax_error(true).with_enum_eval(true).build(&program);
    error::check(text, &analysed.diagnostics)?;
    let scoping = analysed.semantic.into_scoping();

    let usual = TypeScriptOptions::default();
    let options = TransformOptions {
        jsx: if language.has_jsx() {
            jsx::options(&program, &scoping, dialect)
        } else {
            JsxOptions::disable()
        },
        decorator: DecoratorOptions {
            legacy: true,
            emit_decorator_metadata: dialect.emits_decorator_metadata,
            ..Default::default()
        },
        typescript: TypeScriptOptions {
            only_remove_type_imports: dialect.keeps_unused_imports,
            remove_class_fields_without_initializer: dialect.assigns_fields,
            jsx_pragma: dialect.jsx_factory.clone().map_or(usual.jsx_pragma.clone(), Into::into),
            jsx_pragma_frag: dialect.jsx_fragment.clone().map_or(usual.jsx_pragma_frag.clone(), Into::into),
            ..usual
        },
        assumptions: CompilerAssumptions {
            set_public_class_fields: dialect.assigns_fields,
            ..Default::default()
        },
        helper_loader: HelperLoaderOptions { mode: HelperLoaderMode::External, ..Default::default() },
        ..Default::default()
    };
    let lowered =
        Transformer::new(&allocator, Path::new(""), &options).build_with_scoping(scoping, &mut program);
    error::check(text, &lowered.diagnostics)?;
    #[expect(deprecated, reason = "oxc has no other way to tell that its output calls helpers")]
    if !lowered.helpers_used.is_empty() {
        decorators::prepend_runtime(&allocator, &mut program);
    }

    let options = CodegenOptions {
        comments: CommentOptions::disabled(),
        // Indentation grows with the square of the nesting, and only the engine reads this code.
        indent_width: 0,
        source_map_path: Some(PathBuf::new()),
        ..Default::default()
    };
    let printed = Codegen::new().with_options(options).build(&program);
    let tokens = printed.map.iter().flat_map(|map| map.get_tokens()).map(|token| {
        ((token.get_dst_line(), token.get_dst_col()), (token.get_src_line(), token.get_src_col()))
    });
    let map = SourceMap::new(&printed.code, text, tokens);
    Ok(Transformed { code: printed.code, map })
}
