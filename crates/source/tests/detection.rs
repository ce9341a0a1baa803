use loopglass_source::Language::{self, JavaScript, Jsx, Tsx, TypeScript};
use loopglass_source::needs_module;

#[test]
fn the_extension_names_the_language() {
    for (language, paths) in [
        (TypeScript, &["a.ts", "/x/a.MTS", "a.test.cts"][..]),
        (Tsx, &["a.Tsx"]),
        (Jsx, &["é.jsx"]),
        (JavaScript, &["a.js", "a.mjs", "ts", "a.ts/b", "a.ts.txt", "-", ""]),
    ] {
        for path in paths {
            assert_eq!(Language::of_path(path), language, "{path}");
        }
    }
}

#[test]
fn module_syntax_needs_a_module() {
    for (language, text) in [
        (JavaScript, "import 'a'"),
        (JavaScript, "export {}"),
        (JavaScript, "function f() { return import.meta.url }"),
        (JavaScript, "await x"),
        (JavaScript, "await (x)"),
        (JavaScript, "await [x]"),
        (JavaScript, "await\nx"),
        (JavaScript, "if (a) { log(`${await `x`}`) }"),
        (JavaScript, "class A { [await (key)]() {} }"),
        (JavaScript, "for await (const x of y);"),
        (JavaScript, "{ await using x = y }"),
        (JavaScript, "import a from 'a'; let = = 1"),
        (JavaScript, "await x; let = = 1"),
        (TypeScript, "import type { A } from 'a'"),
        (TypeScript, "export interface A {}"),
        (Jsx, "/** @jsxImportSource preact */ <a/>"),
        (Tsx, "<a>{await (x as B)}</a>"),
    ] {
        assert!(needs_module(text, language), "{text}");
    }
}

#[test]
fn anything_else_is_a_script() {
    for (language, text) in [
        (JavaScript, ""),
        (JavaScript, "import('a')"),
        (JavaScript, "// import a from 'a'\n'export {}'; /await x/; a.import; ({ await: 1 })"),
        (JavaScript, "async function f() { await x; for await (x of y); await using z = x }"),
        (JavaScript, "async () => await x; ({ async f() { await x } })"),
        (JavaScript, "var await = 1; await + 1"),
        (JavaScript, "function await() {} await (1)"),
        (JavaScript, "function f() { await x }"),
        (JavaScript, "exports.a = = 1"),
        (TypeScript, "namespace N { export const a = 1 }"),
        (TypeScript, "declare module 'a' { import b from 'b'; export default b }"),
        (TypeScript, "let a: import('a').A"),
        (Jsx, "/** @jsx h */ <p>import a from 'a'</p>"),
    ] {
        assert!(!needs_module(text, language), "{text}");
    }
}
