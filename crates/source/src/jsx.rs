//! Chooses the JSX runtime. oxc reads the pragmas' values, but does not let them imply a runtime.

use oxc_ast::ast::Program;
use oxc_semantic::Scoping;
use oxc_span::GetSpan;
use oxc_transformer::{JsxOptions, JsxRuntime};
use protocol::modules::Dialect;

pub(crate) fn options(program: &Program, scoping: &Scoping, dialect: &Dialect) -> JsxOptions {
    let react = scoping.get_root_binding("React".into());
    let binds_react = react.is_some_and(|symbol| !scoping.symbol_flags(symbol).is_type_import());
    let can_import = program.source_type.is_module();
    let is_automatic = can_import
        && dialect.has_automatic_jsx.unwrap_or(!binds_react || dialect.jsx_import_source.is_some());
    let default = if is_automatic { JsxRuntime::Automatic } else { JsxRuntime::Classic };
    let runtime = requested_runtime(program).unwrap_or(default);
    let only_for = |wanted, option: &Option<String>| option.clone().filter(|_| runtime == wanted);
    JsxOptions {
        runtime,
        import_source: only_for(JsxRuntime::Automatic, &dialect.jsx_import_source),
        pragma: only_for(JsxRuntime::Classic, &dialect.jsx_factory),
        pragma_frag: only_for(JsxRuntime::Classic, &dialect.jsx_fragment),
        display_name_plugin: false,
        throw_if_namespace: false,
        pure: false,
        ..JsxOptions::enable()
    }
}

/// The runtime that the comments above the first statement name or imply.
pub(crate) fn requested_runtime(program: &Program) -> Option<JsxRuntime> {
    let header_end = program.body.first()?.span().start;
    let header = program.comments.iter().take_while(|comment| comment.span.start < header_end);
    let mut words = header
        .map(|comment| comment.content_span().source_text(program.source_text))
        .flat_map(|comment| comment.split(|c: char| c.is_whitespace() || c == '*'))
        .filter(|word| !word.is_empty())
        .peekable();
    let mut implied = None;
    while let Some(word) = words.next() {
        match (word, words.peek().copied()) {
            ("@jsxRuntime", Some("classic")) => return Some(JsxRuntime::Classic),
            ("@jsxRuntime", Some("automatic")) => return Some(JsxRuntime::Automatic),
            ("@jsxImportSource", Some(_)) => implied = Some(JsxRuntime::Automatic),
            ("@jsx" | "@jsxFrag", Some(_)) => implied = implied.or(Some(JsxRuntime::Classic)),
            _ => {}
        }
    }
    implied
}
