//! Snapshots change only on request.

use std::{fs, os::unix::fs::PermissionsExt};

use super::{project, shows};

const TESTS: &str = "import { value } from './value.js';
test('in a file', () => expect(value).toMatchSnapshot());
test('inline', () => expect(value).toMatchInlineSnapshot());
";

#[test]
#[ignore = "needs `npm ci`"]
fn they_are_written_only_with_update() {
    let folder = project(&[("a.test.js", TESTS), ("value.js", "export const value = 'one'")]);
    let path = |name: &str| folder.0.path().join(name);
    let both =
        || ["a.test.js", "__snapshots__/a.test.js.snap"].map(|name| fs::read_to_string(path(name)).ok());
    fs::set_permissions(path("a.test.js"), PermissionsExt::from_mode(0o640)).unwrap();

    shows(&folder.loopglass("test").exits(1), &["2 failed"]);
    assert_eq!(both(), [Some(TESTS.into()), None]);
    shows(&folder.loopglass("test --update").exits(0), &["2 written"]);
    let written = both();
    assert!(written.iter().all(|text| text.as_ref().unwrap().contains("`\"one\"`")), "{written:?}");
    assert_eq!(fs::metadata(path("a.test.js")).unwrap().permissions().mode() & 0o777, 0o640);
    shows(&folder.loopglass("test").exits(0), &["2 matched"]);

    fs::write(path("value.js"), "export const value = 'two'").unwrap();
    shows(&folder.loopglass("test").exits(1), &["mismatched", "\"two\"", "--update"]);
    assert_eq!(both(), written);
    folder.loopglass("test --update -t inline").exits(0);
    assert_eq!(both()[1], written[1], "a test that was filtered out keeps its snapshot");
    assert_eq!(fs::read_dir(path("__snapshots__")).unwrap().count(), 1);
}

#[test]
#[ignore = "needs `npm ci`"]
fn only_the_projects_own_files_are_written() {
    let test = "test('hidden', () => expect('x').toMatchFileSnapshot('./.hidden/x.txt'))";
    let folder = project(&[("a.test.js", test)]);
    shows(&folder.loopglass("test --update").exits(2), &["cannot update .hidden/x.txt"]);
    assert!(!folder.0.path().join(".hidden").exists());
}
