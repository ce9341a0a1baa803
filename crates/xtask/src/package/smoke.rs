//! Tries every command of an installed loopglass, in the shell's folder, which is outside the checkout.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::workspace::Workspace;

/// The stock engine prints something else for many of these.
const PATCHED_GROUPS: [&str; 2] = ["ticks", "language"];
const SUITE: &str = "import { expect, test } from 'vitest';
test('an hour', async () => {
  const start = Date.now();
  await new Promise((done) => setTimeout(done, 3600e3));
  expect(Date.now() - start).toBeGreaterThanOrEqual(3600e3);
});";

pub fn prepare(Workspace { shell, root, .. }: &Workspace) -> Result<()> {
    let tools: serde_json::Value = serde_json::from_str(&shell.read_file(root.join("package.json"))?)?;
    let manifest = serde_json::json!({ "type": "module", "devDependencies": { "vitest": tools["devDependencies"]["vitest"] } });
    shell.write_file("package.json", manifest.to_string())?;
    shell.write_file("clock.test.js", SUITE)?;
    let race = root.join("tests/races/cases/search-stale-reply");
    let groups = PATCHED_GROUPS.map(|group| root.join("tests/order/cases").join(group));
    cmd!(shell, "cp -R {race} {groups...} .").run()?;
    Ok(cmd!(shell, "npm install --no-audit --no-fund --loglevel=error").run()?)
}

/// `command` is the program, and any arguments that come before ours.
pub fn check(Workspace { shell, .. }: &Workspace, command: &[OsString]) -> Result<()> {
    let loopglass = |arguments: &[&str], code: i32| {
        let output = shell.cmd(&command[0]).args(&command[1..]).args(arguments).ignore_status().output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.code() == Some(code),
            "{command:?} {arguments:?} gave {}:\n{stderr}",
            output.status
        );
        Ok(String::from_utf8(output.stdout)?)
    };
    let mut cases = 0;
    for path in
        PATCHED_GROUPS.iter().map(|group| shell.read_dir(group)).collect::<Result<Vec<_>, _>>()?.concat()
    {
        if path.extension().is_some_and(|extension| extension == "js") {
            let output = shell.cmd(&command[0]).args(&command[1..]).arg("run").arg(&path).env("TZ", "UTC");
            let output = output.ignore_status().output()?.stdout;
            ensure!(
                output == shell.read_binary_file(path.with_extension("expected"))?,
                "{} differs",
                path.display()
            );
            cases += 1;
        }
    }
    ensure!(cases > 0, "no case was found");

    let race = ["search-stale-reply/buggy.html", "--actions", "search-stale-reply/user.actions"];
    let code = "setTimeout(() => console.log('timer')); queueMicrotask(() => console.log('microtask'))";
    for (arguments, exit_code, expected) in [
        (&["why", "-e", code][..], 0, "guaranteed"),
        (&[&["explore", "--first"][..], &race].concat(), 1, "Race 1"),
        (&["test", "clock.test.js"], 0, "1 passed"),
        (&["view", "-e", code, "--out", "view.html"], 0, ""),
        (&[&["run", "--screenshot", "page.png"][..], &race].concat(), 0, ""),
    ] {
        let output = loopglass(arguments, exit_code)?;
        ensure!(output.contains(expected), "{arguments:?} did not say {expected:?}:\n{output}");
    }
    ensure!(shell.read_file("view.html")?.contains("microtask"), "the exported view lacks the program");
    ensure!(shell.read_binary_file("page.png")?.starts_with(b"\x89PNG"), "the screenshot is no PNG");
    ["view.html", "page.png"].iter().try_for_each(|file| shell.remove_path(file))?;
    println!("{command:?}: {cases} cases of the engine's patches and all five commands pass");
    Ok(())
}
