//! Imports under a bundler's rules. Those of tests, with their mocks, are in `tests/vitest/same/modules`.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use crate::support::{Folder, Outcome, loopglass, repository};

fn link(folder: &Folder, name: &str, target: &str) {
    let path = folder.0.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    symlink(folder.0.path().join(target), path).unwrap();
}

#[test]
fn packages_are_found_above_the_root_by_their_exports_and_fields() {
    let exports = r##"{ "type": "module", "imports": { "#own": "./own.js" },
        "exports": { ".": { "node": "./no.js", "browser": "./yes.js" }, "./x/*": "./lib/*.js" } }"##;
    let folder = Folder::with(&[
        ("node_modules/new/package.json", exports),
        ("node_modules/new/yes.js", "export { default } from '#own'"),
        ("node_modules/new/own.js", "export default process.env.NODE_ENV + ' process.env.NODE_ENV'"),
        ("node_modules/new/lib/b.js", "export default 'b'"),
        ("node_modules/@s/old/package.json", r#"{ "main": "lib", "browser": { "fs": false } }"#),
        ("node_modules/@s/old/lib/index.js", "module.exports = require('fs')"),
        (
            "src/a.js",
            "import a from 'new'; import b from 'new/x/b'; import c from '@s/old'; console.log(a, b, c)",
        ),
        ("src/private.js", "import 'new/own.js'"),
        ("src/missing.js", "\nimport 'absent'"),
    ]);
    folder.loopglass("run src/a.js").exits(0).prints("development process.env.NODE_ENV b {}\n");
    folder.loopglass("run src/private.js").exits(1).says("is not exported");
    folder.loopglass("run src/missing.js").exits(1).says("src/missing.js:2:8").says("no installed package");
}

#[test]
fn pnpm_and_workspace_links_give_one_copy_of_each_package() {
    let folder = Folder::with(&[
        ("pnpm-workspace.yaml", ""),
        ("node_modules/.pnpm/n@1/node_modules/n/package.json", "{}"),
        ("node_modules/.pnpm/n@1/node_modules/n/index.js", "let n = 0; module.exports = () => ++n"),
        ("ui/package.json", r#"{ "main": "src/index.ts" }"#),
        ("ui/src/index.ts", "export * from './first.js'"),
        ("ui/src/first.ts", "import next from 'n'; export const first: number = next()"),
        ("app/a.js", "import { first } from 'ui'; import next from 'n'; console.log(first, next())"),
    ]);
    link(&folder, "app/node_modules/ui", "ui");
    link(&folder, "app/node_modules/n", "node_modules/.pnpm/n@1/node_modules/n");
    link(&folder, "ui/node_modules/n", "node_modules/.pnpm/n@1/node_modules/n");
    folder.loopglass("run app/a.js").exits(0).prints("1 2\n");
}

#[test]
fn common_js_runs_in_its_turn_and_meets_modules_both_ways() {
    let main = "import './first.js'; import all, { a, late } from './a.cjs'; import * as star from './a.cjs';
        import built from './built.cjs'; import { a as again } from './barrel.js';
        console.log(a, late, all === star.default, star.a, again, built, (await import('./a.cjs')) === star)";
    let folder = Folder::with(&[
        ("main.js", main),
        ("barrel.js", "export { a } from './a.cjs'"),
        ("first.js", "console.log('first')"),
        (
            "a.cjs",
            "#!node\nconsole.log('a'); exports.a = 1; require('./b'); exports['la' + 'te'] = 2; return",
        ),
        ("b.js", "console.log(require('./a.cjs'), require('./esm.mjs'))"),
        ("esm.mjs", "export default 3"),
        (
            "built.cjs",
            "Object.defineProperty(exports, '__esModule', { value: true }); exports.default = 'inner'",
        ),
        ("star.js", "import { x } from './passes.js'; console.log(x)"),
        ("passes.js", "export * from './x.cjs'"),
        ("x.cjs", "module.exports = { x: 4 }"),
    ]);
    folder
        .loopglass("run main.js")
        .exits(0)
        .prints("first\na\n{a: 1} {default: 3}\n1 2 true 1 1 inner true\n");
    folder.loopglass("run star.js").exits(0).prints("4\n");
}

#[test]
fn what_require_cannot_do_is_an_error_at_its_place() {
    let folder = Folder::with(&[
        ("cycle.js", "import './back.cjs'"),
        ("back.cjs", "require('./cycle.js')"),
        ("waits.cjs", "require('./await.mjs')"),
        ("await.mjs", "await 0"),
        ("node.cjs", "require('fs')"),
        ("throws.cjs", "null.x"),
        ("broken.cjs", "\nlet = = 1"),
    ]);
    folder.loopglass("run cycle.js").exits(1).says("in a cycle").says("back.cjs:1:1");
    folder.loopglass("run waits.cjs").exits(1).says("top-level `await`");
    folder.loopglass("run node.cjs").exits(1).says("node:fs: it belongs to Node");
    folder.loopglass("run throws.cjs").exits(1).says("throws.cjs:1:6");
    folder.loopglass("run broken.cjs").exits(1).says("SyntaxError").says("broken.cjs:2:");
}

#[test]
fn tsconfig_gives_paths_jsx_and_the_meaning_of_fields() {
    let tsconfig = r#"{ "compilerOptions": { // Comments are allowed.
        "paths": { "~/*": ["./lib/*"] }, "jsx": "react", "jsxFactory": "h", "target": "es2020" } }"#;
    let folder = Folder::with(&[
        ("tsconfig.json", r#"{ "extends": "./base.json" }"#),
        ("base.json", tsconfig),
        ("lib/h/index.ts", "export const h = (tag: string) => tag"),
        ("a.tsx", "import { h } from '~/h'; console.log(<b />); import './fields'"),
        (
            "fields.ts",
            "class A { set a(a) { console.log('set', a) } } console.log(new (class extends A { a = 1; b })())",
        ),
    ]);
    folder.loopglass("run a.tsx").exits(0).prints("set 1\n{}\nb\n");
}

const VITE_CONFIG: &str = "
    import { defineConfig, loadEnv, mergeConfig } from 'vite';
    import react from '@vitejs/plugin-react';
    import { fileURLToPath } from 'node:url';
    const alias = [{ find: /^#(\\w+)$/, replacement: fileURLToPath(new URL('./src/$1.json', import.meta.url)) }];
    export default defineConfig(({ mode }: { mode: string }) => mergeConfig(
        { plugins: [react()], resolve: { alias: { '@': `${__dirname}/src` } } },
        { resolve: { alias }, define: { NAME: JSON.stringify(loadEnv(mode, process.cwd(), '').NAME) } },
    ));";

#[test]
fn a_vite_project_runs_from_its_page() {
    let main = "import { n } from '#data'; import logo from '@/logo.svg'; import raw from './note.md?raw';
        import styles from './a.module.css';
        const { VITE_A, SECRET } = import.meta.env, icon = await (await fetch('/icon.txt')).text();
        console.log(n, logo, raw, NAME, VITE_A, SECRET, icon, Object.keys(import.meta.glob('./*.json')));
        const sheet = document.querySelector('style').textContent;
        console.log(sheet.replaceAll(styles.a, 'A'), styles.b.endsWith(` ${styles.a}`));";
    let folder = Folder::with(&[
        ("vite.config.ts", VITE_CONFIG),
        (".env", "NAME=n # comment\nVITE_A=\"${NAME} a\"\nSECRET=s"),
        ("index.html", "<script type=module src=/src/main.js></script>"),
        ("public/icon.txt", "icon"),
        ("src/main.js", main),
        ("src/data.json", r#"{ "n": 1 }"#),
        ("src/logo.svg", ""),
        ("src/note.md", "note"),
        ("src/a.module.css", ".a :global(.g){color:#abc;background:url(logo.svg)}.b{composes:a}"),
    ]);
    let outcome = folder.loopglass("run .").exits(0);
    let lines: Vec<_> = outcome.stdout.lines().collect();
    assert_eq!(lines[0], "1 /src/logo.svg note n n a undefined icon ['./data.json']");
    assert!(lines[1].starts_with(r#".A .g{color:#abc;background:url("/src/logo.svg")}"#), "{}", lines[1]);
    assert!(lines[1].ends_with("{} true"), "{}", lines[1]);
}

#[test]
fn a_config_that_fails_is_named_and_the_page_goes_on() {
    let folder = Folder::with(&[
        ("vite.config.js", "import 'node:http'"),
        ("a.js", "import './b'"),
        ("b.js", "console.log('ran')"),
    ]);
    folder
        .loopglass("run a.js")
        .exits(0)
        .prints("ran\n")
        .says("config is left out")
        .says("vite.config.js:1:8")
        .says("node:http");
}

#[test]
fn a_file_that_needs_a_plugin_is_named() {
    for name in ["a.vue", "a.svelte", "a.scss"] {
        let folder = Folder::with(&[("main.js", &*format!("import './{name}'")), (name, "")]);
        folder.loopglass("run main.js").exits(1).says(&format!("a {} file needs a", &name[1..]));
    }
}

#[test]
fn a_plain_page_keeps_the_standard_and_its_import_map_wins() {
    let page = r#"<script type=importmap>{ "imports": { "p": "./mapped.js" } }</script><script type=module>
        for (const name of ['p', './mapped', './a.json', 'q']) console.log(await import(name).then((m) => m.default, (e) => e.name));
        </script>"#;
    let folder = Folder::with(&[
        ("index.html", page),
        ("mapped.js", "export default 'mapped'"),
        ("a.json", "1"),
        ("node_modules/p/index.js", "module.exports = 'package'"),
        ("node_modules/q/index.js", "module.exports = 'package'"),
    ]);
    folder.loopglass("run .").exits(0).prints("mapped\nTypeError\nTypeError\npackage\n");
}

#[test]
fn no_import_reads_a_hidden_file_or_one_outside() {
    let specifiers =
        "['./.env?raw', '../secret.json', '/@up/1/secret.json', 'p/../../secret.json', 'p/.npmrc?raw',
        'p/link.json', 'out/secret.json', 'path/secret.json', 'alias/secret.json', 'ABSOLUTE/secret.json',
        'file://ABSOLUTE/secret.json', '../other/index.js', 'p']";
    let folder = Folder::with(&[
        ("package.json", r#"{ "workspaces": ["*"] }"#),
        ("secret.json", r#""secret""#),
        (".env", "VITE_KEY=secret"),
        ("other/package.json", "{}"),
        ("other/index.js", "export default 'secret'"),
        ("node_modules/p/index.js", "module.exports = 'package'"),
        ("node_modules/p/.npmrc", "secret"),
        ("site/.env", "KEY=secret"),
        ("site/tsconfig.json", r#"{ "compilerOptions": { "paths": { "path/*": ["../*"] } } }"#),
        (
            "site/vite.config.js",
            "export default { envDir: '..', resolve: { alias: { alias: `${__dirname}/..` } } }",
        ),
    ]);
    link(&folder, "node_modules/p/link.json", "secret.json");
    link(&folder, "site/node_modules/out", "");
    let code = format!(
        "for (const name of {}) await import(name).then((m) => console.log(m.default), () => {{}});
        console.log(import.meta.env.VITE_KEY, import.meta.glob('../*.json'), (await fetch('/@up/1/secret.json')).status)",
        specifiers.replace("ABSOLUTE", folder.0.path().to_str().unwrap())
    );
    fs::write(folder.0.path().join("site/a.ts"), code).unwrap();
    folder
        .loopglass("run site/a.ts")
        .exits(0)
        .prints("package\nundefined {} 404\n")
        .says("it is hidden, or is outside");
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn the_cache_changes_nothing_and_a_damaged_entry_is_replaced() {
    let folder = Folder::with(&[
        ("a.js", "import p from 'p'; console.log(p, performance.now())"),
        ("node_modules/p/index.js", "module.exports = 1 + new Error().stack"),
    ]);
    let cache = folder.0.path().join(".cache");
    let run = || {
        let mut command = loopglass();
        Outcome::of(command.current_dir(folder.0.path()).env("XDG_CACHE_HOME", &cache).args(["run", "a.js"]))
            .exits(0)
    };
    let cold = run();
    let [entry] = &files_in(&cache)[..] else { panic!("{:?}", files_in(&cache)) };
    let (whole, written) = (fs::read(entry).unwrap(), fs::metadata(entry).unwrap().modified().unwrap());
    assert_eq!(run(), cold);
    assert_eq!(fs::metadata(entry).unwrap().modified().unwrap(), written, "it was compiled again");

    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped[..], &whole[..whole.len() - 1], &[]] {
        fs::write(entry, damaged).unwrap();
        assert_eq!(run(), cold);
        assert_eq!(fs::read(entry).unwrap(), whole);
    }
    fs::write(folder.0.path().join("node_modules/p/index.js"), "module.exports = 2 + new Error().stack")
        .unwrap();
    assert!(run().stdout.starts_with('2'));
}

#[test]
#[ignore = "needs `npm ci`"]
fn a_vue_component_is_compiled_and_its_errors_are_at_its_own_lines() {
    let component = r#"<script setup lang="ts">
import type { Props } from "./props";
const { user } = defineProps<Props>();
</script>
<template><b>{{ user.name.first }}</b></template>
<style scoped>b { color: red }</style>"#;
    let main = "import { createApp } from 'vue'; import Name from './Name.vue';
        createApp(Name, { user: { name: { first: 'Ada' } } }).mount(document.body);
        console.log(document.body.textContent, getComputedStyle(document.querySelector('b')).color);
        createApp(Name, { user: {} }).mount(document.createElement('p'));";
    let folder = Folder::with(&[
        ("Name.vue", component),
        ("props.ts", "export interface Props { user: object }"),
        ("main.js", main),
        ("Broken.vue", "\n<template><b></template>"),
        ("broken.js", "import './Broken.vue'"),
    ]);
    link(&folder, "node_modules", repository().join("node_modules").to_str().unwrap());
    folder.loopglass("run main.js").exits(1).prints("Ada rgb(255, 0, 0)\n").says("--> Name.vue:5:");
    folder.loopglass("run broken.js").exits(1).says("Broken.vue: Element is missing end tag. (line 2)");
}

#[test]
fn a_sheet_that_would_grow_without_end_is_refused() {
    for (sheet, reason) in
        [(".a{composes:a}".repeat(99), "`composes` gives"), ("{".repeat(9999), "nest too deeply")]
    {
        let folder = Folder::with(&[("a.module.css", &*sheet), ("a.js", "import './a.module.css'")]);
        folder.loopglass("run a.js").exits(1).says(reason);
    }
}

#[test]
#[ignore = "needs `npm ci`"]
fn a_test_reads_scripts_in_hidden_folders_but_no_secrets_and_is_told_what_node_lacks() {
    let test = "import { expect, test } from 'vitest'; import fs, { writeFileSync } from 'node:fs';
        test('a', async () => {
            expect((await import('./.storybook/preview')).default).toBe(1);
            for (const name of ['./.env', './.storybook/key.json', '../outside.js']) {
                await expect(import(`${name}?raw`)).rejects.toThrow('it is hidden, or is outside');
                expect(fs.existsSync(name)).toBe(false);
            }
            expect([process.env.KEY, process.env.HOME, import.meta.env.VITE_A]).toEqual([undefined, undefined, 'a']);
            await expect(import('node:http')).rejects.toThrow('node:http');
            expect(writeFileSync).toThrow('node:fs.writeFileSync is a part of Node');
        })";
    let folder = Folder::with(&[
        ("outside.js", ""),
        ("app/vitest.config.js", "export default { test: { environment: 'jsdom' } }"),
        ("app/.env", "KEY=secret\rVITE_A=a"),
        ("app/.storybook/preview.ts", "export default 1"),
        ("app/.storybook/key.json", "1"),
        ("app/a.test.js", test),
    ]);
    link(&folder, "node_modules", repository().join("node_modules").to_str().unwrap());
    Outcome::of(loopglass().current_dir(folder.0.path().join("app")).arg("test")).exits(0);
}

#[test]
fn why_names_the_lines_of_a_package() {
    let folder = Folder::with(&[
        ("node_modules/p/index.js", "\nexports.later = (f) => setTimeout(f, 5)"),
        ("a.ts", "import { later } from 'p'; later(() => console.log('a'))"),
    ]);
    let outcome = folder.loopglass("why a.ts").exits(0);
    assert!(outcome.stdout.contains("5 ms timer from index.js:2"), "{}", outcome.stdout);
}
