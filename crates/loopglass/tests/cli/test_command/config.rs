//! Which files run, and what is said of a config that we cannot follow.

use super::{CONFIG, PASSES, project, shows, statuses};
use crate::support::Folder;

fn config(test: &str) -> String {
    format!("export default {{ test: {{ environment: 'jsdom', globals: true, {test} }} }}")
}

#[test]
fn files_are_found_by_the_config_and_the_filters() {
    let config = config("dir: 'src', exclude: ['**/old/**']");
    let names = ["a.test.js", "src/Cart.test.tsx", "src/b.spec.js", "src/c.js", "src/old/d.test.js"];
    let folder =
        Folder::with(&[&names.map(|name| (name, ""))[..], &[("vitest.config.js", &config)]].concat());
    folder.loopglass("test --list").exits(0).prints("src/Cart.test.tsx\nsrc/b.spec.js\n");
    folder.loopglass("test --list cart").exits(0).prints("src/Cart.test.tsx\n");
    folder.loopglass("test nothing").exits(1).says("no test file was found").says("filters: nothing");
    assert_eq!(folder.loopglass("test nothing --json").exits(1).json()["exit_code"], 1);
    folder.loopglass("test").exits(2).says("Vitest is not installed");
}

#[test]
fn bad_configs_are_refused() {
    for (text, complaint) in [
        ("export default {".into(), "vitest.config.js"),
        ("throw new Error('oh no')".into(), "oh no"),
        (config("include: 5"), "test.include"),
        (config("include: ['a/{b']"), "a/{b"),
        (config("projects: ['nowhere/*']"), "test.projects"),
    ] {
        let folder = Folder::with(&[("vitest.config.js", text), ("a.test.js", PASSES.into())]);
        folder.loopglass("test").exits(2).says(complaint);
    }
    let folder = Folder::with(&[("vitest.config.js", CONFIG)]);
    folder.loopglass("test --root nowhere").exits(2).says("nowhere");
    folder.loopglass("test --config nowhere.js").exits(2).says("nowhere.js");
    folder.loopglass("test --explore 0").exits(2);
}

#[test]
#[ignore = "needs `npm ci`"]
fn what_is_not_supported_is_named() {
    let config = "export default { plugins: [{ name: 'magic', transform() {} }], test: {
        environment: 'jsdom', globals: true, pool: 'forks', madeUp: 1, typecheck: { enabled: true } } }";
    let folder = project(&[("vitest.config.js", config), ("a.test.js", PASSES)]);
    let outcome = folder.loopglass("test").exits(2).says("test.pool").says("--without test.typecheck");
    shows(&outcome, &["1 passed", "Without magic, test.madeUp, test.typecheck"]);
    shows(&folder.loopglass("test --without test.typecheck").exits(0), &["Without magic, test.madeUp,"]);
}

#[test]
#[ignore = "needs `npm ci`"]
fn projects_have_their_own_options() {
    let top =
        config("projects: ['packages/*', { extends: true, test: { name: 'top', include: ['*.test.js'] } }]");
    let inner = config("setupFiles: './setup', env: { WHO: 'inner' }");
    let folder = project(&[
        ("vitest.config.js", &top),
        ("a.test.js", "test('top', () => expect(globalThis.isSetUp).toBe(undefined))"),
        ("packages/p/vitest.config.js", &inner),
        ("packages/p/setup.ts", "globalThis.isSetUp = true"),
        (
            "packages/p/b.test.js",
            "test('inner', () => expect([isSetUp, process.env.WHO]).toEqual([true, 'inner']))",
        ),
    ]);
    let outcome = folder.loopglass("test").exits(0);
    shows(&outcome, &["[top] a.test.js 1 passed", "[packages/p] packages/p/b.test.js 1 passed"]);
}

#[test]
#[ignore = "needs `npm ci`"]
fn a_run_in_which_no_test_runs_fails() {
    let tests =
        "describe('cart', () => { test('adds', () => {}); test('removes', () => {}); test.skip('later') })";
    let folder = project(&[("a.test.js", tests), ("empty.test.js", "")]);
    let report = folder.loopglass("test a.test -t cart.*add --json").exits(0).json();
    assert_eq!(
        statuses(&report)[..2],
        ["a.test.js cart > adds: passed", "a.test.js cart > removes: skipped"]
    );
    folder.loopglass("test a.test -t nothing").exits(1).says("no test ran");
    folder.loopglass("test empty").exits(1);
    shows(&folder.loopglass("test a.test -t (").exits(1), &["name filter is not a regular expression"]);
}
