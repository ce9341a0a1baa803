//! The kinds of source that a target can be.

use std::{fs::File, io::Write};

use crate::support::{Folder, Outcome, eval, loopglass};

#[test]
fn a_script_is_classic_unless_its_syntax_needs_a_module() {
    eval("var x = 1; console.log(globalThis.x, this === window)", &[]).exits(0).prints("1 true\n");
    eval("var x = await 1; console.log(globalThis.x, this)", &[]).exits(0).prints("undefined undefined\n");
}

#[test]
fn modules_import_modules_and_json() {
    let folder = Folder::with(&[
        ("app/main.js", "import { b } from './b.js'; import data from '../data.json' with { type: 'json' };
            export const a = 'a'; import('./b.js').then((again) => console.log(b(), data.n, import.meta.url, again.b === b))"),
        ("app/b.js", "import { a } from './main.js'; export const b = () => a + 'b'"),
        ("data.json", r#"{"n": 1}"#),
    ]);
    folder.loopglass("run app/main.js --root .").exits(0).prints("ab 1 http://localhost/app/main.js true\n");
}

#[test]
fn an_error_in_typescript_or_jsx_shows_the_users_own_line() {
    let folder = Folder::with(&[
        (
            "a.ts",
            "interface Shape {\n  sides: number;\n}\nenum Kind { A }\nconst fail = (n: number): never => { throw new Error(`at ${n}`) };\nfail(Kind.A);",
        ),
        ("b.tsx", "/** @jsx h */\nconst h = (tag: string) => tag;\n\n\nconsole.log(<p>hi</p>);\nnull!.x;"),
        ("c.ts", "\nlet x: = 1;"),
    ]);
    folder.loopglass("run a.ts").exits(1).says("a.ts:5:").says("(n: number): never").says("at a.ts:6:");
    folder.loopglass("run b.tsx").exits(1).prints("p\n").says("b.tsx:6:");
    folder.loopglass("run c.ts").exits(1).says("SyntaxError").says("c.ts:2:");
}

#[test]
fn standard_input_is_a_script() {
    let mut input = tempfile::NamedTempFile::new().unwrap();
    input.write_all(b"console.log('piped');\nnope()").unwrap();
    Outcome::of(loopglass().args(["run", "-"]).stdin(File::open(input.path()).unwrap()))
        .exits(1)
        .prints("piped\n")
        .says("[stdin]:2:");
}

#[test]
fn a_file_runs_however_it_was_saved() {
    let code = "#!/usr/bin/env loopglass\nconsole.log('héllo 世界');\n\nthrow 1";
    let utf16: Vec<u8> = format!("\u{feff}{code}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [code.into(), format!("\u{feff}{code}").into_bytes(), code.replace('\n', "\r\n").into_bytes(), utf16]
    {
        Folder::with(&[("my-脚本#1.JS", bytes)])
            .loopglass("run my-脚本#1.JS")
            .exits(1)
            .prints("héllo 世界\n")
            .says("my-脚本#1.JS:4:");
    }
}
