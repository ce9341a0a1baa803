use loopglass_source::Language::{self, Jsx, Tsx, TypeScript};
use loopglass_source::{SyntaxError, needs_module, transform};
use proptest::prelude::*;

/// Calls both entry points with little more stack than the crate asks for.
fn compile(text: String, language: Language) -> Result<(), SyntaxError> {
    let work = move || {
        needs_module(&text, language);
        transform(&text, language).map(drop)
    };
    std::thread::Builder::new().stack_size(65 << 20).spawn(work).unwrap().join().unwrap()
}

#[test]
fn a_million_open_parentheses_are_refused() {
    let error = compile(format!("await {}", "(".repeat(1_000_000)), TypeScript).unwrap_err();
    assert!(error.message.starts_with("Nested too deeply"), "{error}");
    assert_eq!(error.position.column, 5_007);
}

#[test]
fn a_huge_file_is_refused() {
    let error = compile("a;".repeat(1_000_001), TypeScript).unwrap_err();
    assert!(error.message.starts_with("File too large"), "{error}");
}

#[test]
fn a_large_file_compiles() {
    compile("f(a as B, [1, 2], { c: `${d}` });\n".repeat(20_000), TypeScript).unwrap();
}

#[test]
fn nesting_that_the_bracket_limit_misses_fits_the_stack() {
    for (language, start, open, middle, close) in [
        (TypeScript, "", "!", "a", ""),
        (TypeScript, "", "", "a", "!"),
        (TypeScript, "", "a=", "a", ""),
        (TypeScript, "", "a+", "a", ""),
        (TypeScript, "", "a=>", "a", ""),
        (TypeScript, "", "a?a:", "a", ""),
        (TypeScript, "", "new ", "a", ""),
        (TypeScript, "namespace a", ".a", "{ let b }", ""),
        (TypeScript, "", "", "a", ".a"),
        (TypeScript, "", "", "a", "()"),
        (TypeScript, "", "", "a", "``"),
        (TypeScript, "type A=", "keyof ", "a", ""),
        (TypeScript, "type A=", "A<", "a", ">"),
        (TypeScript, "type A=", "A<", "", ""),
        (Jsx, "", "<>", "a", "</>"),
        (Jsx, "", "<>", "", ""),
    ] {
        for depth in [5_000, 60_000] {
            let text = format!("await a; {start}{}{middle}{}", open.repeat(depth), close.repeat(depth));
            let _ = compile(text, language);
        }
    }
}

#[test]
fn brackets_hidden_from_the_limit_fit_the_stack() {
    for (start, open) in [("", "("), ("", "["), ("", "{"), ("", "`${"), ("", "({a:"), ("type A=", "[")] {
        let level = format!(
            "{}/*{}*/",
            open.repeat(1_000),
            ")".repeat(1_000 * open.matches(['(', '[', '{']).count())
        );
        assert!(compile(format!("await a; {start}{}", level.repeat(60)), TypeScript).is_err());
    }
}

const TOKENS: &str = "a b 1 'é' `${ ` ( ) [ ] { } < > </ /> , ; : ? . ... = => ! @a # /* */ \n \\ class enum namespace \
    declare import export default from type interface const let function async await using constructor private \
    static accessor abstract extends as this super new @jsx";

proptest! {
    #![proptest_config(ProptestConfig::with_cases(5_000))]

    #[test]
    fn no_text_panics(
        tokens in prop::collection::vec(prop::sample::select(TOKENS.split(' ').collect::<Vec<_>>()), 0..10),
        (before, after) in prop::sample::select(&[("", ""), ("class A {", "}"), ("namespace N {", "}")][..]),
        language in prop::sample::select(&[TypeScript, Jsx, Tsx][..]),
    ) {
        let _ = transform(&format!("{before}{}{after}", tokens.join(" ")), language);
    }
}
