//! Which files Vitest's patterns and filters give.

use std::{fs, os::unix::fs::symlink, path::Path};

use loopglass_test_runner::{Effect, Settings, find, is_selected};
use serde_json::{Value, json};

const FILES: [&str; 9] = [
    ".hidden/a.test.js",
    "dist/b.test.js",
    "node_modules/p/c.test.js",
    "src/d.spec.tsx",
    "src/deep/e.test.mts",
    "src/f.test.jsxx",
    "src/g.ts",
    "test/h.js",
    "vite.config.test.js",
];

fn settings(test: Value, root: &Path, version: u32) -> Settings {
    Settings::read(test.as_object().unwrap().clone(), root, version).unwrap()
}

/// The first letters of the files' names.
fn found(test: Value, version: u32) -> String {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("dist/[odd] (name)");
    for path in FILES.map(|name| root.join(name)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    symlink("..", root.join("src/loop")).unwrap();
    symlink("nowhere", root.join("src/z.test.js")).unwrap();
    let test = test.to_string().replace("ROOT", root.to_str().unwrap()).parse().unwrap();
    let Settings { folder, include, exclude, .. } = settings(test, &root, version);
    let files = find(&folder, &include, &exclude).unwrap().files;
    files.iter().map(|file| &file.file_name().unwrap().to_str().unwrap()[..1]).collect()
}

#[test]
fn defaults_depend_on_the_version() {
    assert_eq!(found(json!({}), 3), "ade");
    assert_eq!(found(json!({}), 4), "abdev");
}

#[test]
fn patterns() {
    for (test, expected) in [
        (json!({"include": ["./src/*.{ts,tsx}"]}), "dg"),
        (json!({"include": "test/h.js"}), "h"),
        (json!({"include": ["ROOT/test/**"]}), "h"),
        (json!({"include": ["**/*.+(spec|test).(tsx|mts)", "!**/deep/**"]}), "d"),
        (json!({"exclude": ["node_modules", ".*", "src/deep/*", "*.js"]}), "bd"),
        (json!({"dir": "test", "include": ["../src/g.ts", "*.js"]}), "gh"),
        (json!({"dir": "missing"}), ""),
    ] {
        assert_eq!(found(test.clone(), 3), expected, "{test}");
    }
}

#[test]
fn a_pattern_that_cannot_be_used_is_named() {
    for pattern in ["!(a).js", "a/{b", "[z-a]"] {
        let error = find(Path::new("/"), &[pattern.into()], &[]).err().unwrap();
        assert!(error.to_string().contains(pattern), "{error}");
    }
}

#[test]
fn a_filter_is_a_part_of_the_name_or_a_path() {
    let picks = |filter: &str| {
        is_selected(Path::new("/p/src/Cart.test.js"), Path::new("/p"), Path::new("/p/src"), &[filter.into()])
    };
    for filter in ["cart", "src/", ".", "./Cart", "../src/Cart.test.js", "/p/src"] {
        assert!(picks(filter), "{filter}");
    }
    for filter in ["p", "cart/", "../lib"] {
        assert!(!picks(filter), "{filter}");
    }
}

#[test]
fn every_option_is_used_or_named() {
    let test = json!({
        "globals": true, "isolate": true, "browser": {"enabled": false}, "environment": "jsdom",
        "environmentOptions": {"jsdom": {"url": "https://a.test/"}},
        "coverage": {"provider": "v8"}, "globalSetup": "a.js", "madeUp": 1,
    });
    let settings = settings(test, Path::new("/"), 4);
    let mut named: Vec<_> =
        settings.unsupported.iter().map(|option| (option.effect, &*option.name)).collect();
    named.sort();
    let expected = [
        (Effect::None, "test.coverage"),
        (Effect::MayChangeResults, "test.madeUp"),
        (Effect::LeavesOutChecks, "test.globalSetup"),
    ];
    assert_eq!(named, expected);
    assert_eq!(settings.page_url.as_deref(), Some("https://a.test/"));
}
