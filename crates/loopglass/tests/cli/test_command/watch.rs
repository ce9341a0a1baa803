//! `--watch` runs what a change affects, and nothing else.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use super::{PASSES, project};
use crate::support::loopglass;

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs `npm ci`"]
fn only_affected_files_run_again() {
    let imports = "import { value } from './lib/middle.js'; test('t', () => expect(value).toBe(1))";
    let folder = project(&[
        ("a.test.js", imports),
        ("b.test.js", PASSES),
        ("c.test.js", imports),
        ("lib/middle.js", "export * from './value.js'"),
        ("lib/value.js", "export const value = 1"),
    ]);
    let mut command = loopglass();
    command.args(["test", "--watch", "--jobs", "1"]).current_dir(folder.0.path()).stdout(Stdio::piped());
    let mut child = Watching(command.spawn().unwrap());
    let (stdout, (sender, lines)) = (BufReader::new(child.0.stdout.take().unwrap()), mpsc::channel());
    thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
    let next_round = || {
        let lines = std::iter::repeat_with(|| lines.recv_timeout(Duration::from_secs(120)).unwrap());
        let round: Vec<_> = lines.take_while(|line| !line.contains("Watching")).collect();
        let files = round.iter().skip_while(|line| line.is_empty()).take_while(|line| !line.is_empty());
        files.map(|line| &line[..7]).collect::<Vec<_>>().join(", ")
    };
    let write = |name: &str, text: &str| fs::write(folder.0.path().join(name), text).unwrap();

    assert_eq!(next_round(), "pass  a, pass  b, pass  c");
    write("lib/value.js", "export const value = 2");
    assert_eq!(next_round(), "FAIL  a, FAIL  c");
    write("d.test.js", &format!("import './lib/new.js'; {PASSES}"));
    assert_eq!(next_round(), "FAIL  d");
    write("lib/new.js", "");
    assert_eq!(next_round(), "pass  d");
    write("vitest.config.js", &format!("{}\n", super::CONFIG));
    assert_eq!(next_round(), "FAIL  a, pass  b, FAIL  c, pass  d");
}
