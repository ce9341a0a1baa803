use loopglass_source::{Language, Position, transform};
use proptest::prelude::*;

fn position_of(needle: &str, text: &str) -> Position {
    let before = text[..text.find(needle).unwrap()].replace("\r\n", "\n");
    let lines: Vec<_> = before.split(['\n', '\r']).collect();
    Position { line: lines.len() as u32, column: lines.last().unwrap().len() as u32 + 1 }
}

const FILLERS: &[&str] = &[
    "\n",
    "\r\n",
    "\r",
    "\t",
    "\u{feff}",
    "/* é😀\r\n\u{2028} */",
    "type_ as 'é';",
    "`😀\u{2029}\r\n${é}`;",
    "<p a='é'>日本\r\n語</p>;",
    "(class { constructor(public é: 1) {} });",
    "{ @d class A {} }",
];

proptest! {
    #[test]
    fn a_name_maps_to_its_line_and_byte_column(
        fillers in prop::collection::vec(prop::sample::select(FILLERS), 0..8),
        argument in prop::sample::select(&["1", "'é😀' as A", "`\u{2028}é`", "`a\r\né`"][..]),
    ) {
        let text = format!("{}f<A>({argument}, needle);", fillers.concat());
        let output = transform(&text, Language::Tsx).unwrap();
        let start = position_of("needle", &output.code);
        for position in [start, Position { column: start.column + 3, ..start }] {
            prop_assert_eq!(output.map.original(position), Some(position_of("needle", &text)));
        }
    }
}

#[test]
fn lines_that_the_user_did_not_write_have_no_original() {
    let output = transform("@d class A {}", Language::TypeScript).unwrap();
    for position in [
        position_of("reduceRight", &output.code),
        Position { line: 0, column: 0 },
        Position { line: u32::MAX, column: u32::MAX },
    ] {
        assert_eq!(output.map.original(position), None);
    }
}

#[test]
fn errors_point_at_the_fault() {
    for (text, fault, message) in [
        ("let a: 1;\r\nf('é😀', ]);", "]", "Unexpected token"),
        ("let a;\nlet a = 2;", "a = 2", "already been declared"),
        ("f(1,\n  2;", ";", "Expected"),
        ("namespace N { export let n = 1 }", "n = 1", "non-const"),
    ] {
        let error = transform(text, Language::TypeScript).unwrap_err();
        assert_eq!(error.position, position_of(fault, text), "{text}");
        assert!(error.message.contains(message), "{error}");
    }
}
