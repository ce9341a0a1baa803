use loopglass_source::Language::{self, Jsx, Tsx, TypeScript};
use loopglass_source::transform;

/// The generated code on one line.
#[track_caller]
fn compile(language: Language, text: &str) -> String {
    transform(text, language).unwrap().code.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(language: Language, text: &str, parts: &[&str]) {
    let code = compile(language, text);
    for part in parts {
        assert!(code.contains(part), "no `{part}` in `{code}`");
    }
}

#[test]
fn a_script_stays_a_sloppy_script() {
    assert_eq!(compile(TypeScript, "interface A {} type B = A; declare const c: B; x = <B>c!"), "x = c;");
    assert_eq!(compile(TypeScript, "'use strict'; let a: 1"), "\"use strict\"; let a;");
    let code = compile(TypeScript, "namespace N { export type A = 1; export const a = 1 }");
    assert!(code.contains(".a = 1") && !code.contains("export") && !code.contains("strict"), "{code}");
}

#[test]
fn a_module_stays_a_module_without_its_type_imports() {
    assert_eq!(
        compile(TypeScript, "import type A from 'a'; import { B } from 'b'; let b: B"),
        "let b; export {};"
    );
}

#[test]
fn modern_javascript_is_not_lowered() {
    for text in [
        "async function* f() { await using a = b; using c = d; for await (const e of f) yield* await e; }",
        "class A extends B { #a = 1; b; static { c ??= d?.e ** 2; } }",
        "const { a, ...b } = await c;",
    ] {
        assert_eq!(compile(Tsx, text), text);
    }
}

#[test]
fn typescript_with_a_run_time_meaning_is_compiled() {
    check(TypeScript, "enum E { A, B = 'b', C = B }", &["E[E[\"A\"] = 0] = \"A\"", "E[\"C\"] = \"b\""]);
    check(TypeScript, "const enum E { A = 2 }", &["E[\"A\"] = 2"]);
    check(TypeScript, "class A { constructor(private a: 1) {} }", &["this.a = a"]);
}

#[test]
fn decorators_bring_their_runtime() {
    let text = "'use strict'; @a class A { @b m(@c p) {} }";
    check(TypeScript, text, &["\"use strict\"; var babelHelpers = {", "babelHelpers.decorate([a], A)"]);
}

#[test]
fn the_jsx_runtime_suits_the_file() {
    check(Jsx, "<><a/></>", &["React.createElement(React.Fragment, null, React.createElement(\"a\""]);
    check(Tsx, "import React from 'r'; <a/>", &["import React from \"r\"", "React.createElement("]);
    check(Jsx, "const { React } = await x; <a/>", &["React.createElement("]);
    check(Tsx, "export default <a/>", &["from \"react/jsx-runtime\""]);
    check(Tsx, "import type React from 'react'; <a/>", &["from \"react/jsx-runtime\""]);
}

#[test]
fn pragmas_override_the_jsx_runtime() {
    check(
        Tsx,
        "/** @jsx h @jsxFrag F */ import { h, F } from 'p'; <></>",
        &["import { h, F }", "h(F, null)"],
    );
    check(Jsx, "// @jsxImportSource preact\n<a/>", &["from \"preact/jsx-runtime\""]);
    check(Jsx, "/* @jsxRuntime classic */ export default <a/>", &["React.createElement("]);
    check(Jsx, "/* @jsxRuntime automatic */ import React from 'r'; <a/>", &["from \"react/jsx-runtime\""]);
}
