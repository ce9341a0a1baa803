//! The manual shows what its examples and commands really print.

use std::fs;

use crate::{
    reference::manual_pages,
    support::{Case, Folder, Outcome, loopglass, repository},
};

#[test]
fn the_guide_holds_each_example_and_its_output() {
    let guide = fs::read_to_string(repository().join("docs/event-loop.md")).unwrap();
    let examples = Case::examples();
    assert_eq!(guide.matches("](../examples/").count(), examples.len());
    for example in examples {
        let (source, language) =
            (fs::read_to_string(&example.path).unwrap(), example.path.extension().unwrap().display());
        let (_title, code) = source.split_once('\n').unwrap();
        assert!(
            guide.contains(&format!("```{language}\n{code}```\n\n```text\n{}```", example.expected)),
            "{}",
            example.name
        );
        example.run("run", &[]).exits(0).prints(&example.expected);
    }
}

/// A block of the manual that has a `$ loopglass` command, after an optional `$ cd`.
struct Transcript<'a> {
    folder: Option<&'a str>,
    arguments: Vec<&'a str>,
    /// A part of the output, in which `...` stands for some lines.
    shown: &'a str,
    /// The block before it, which is the command's script if it names no folder.
    script: Option<&'a str>,
}

impl<'a> Transcript<'a> {
    fn read(before: &'a str, block: &'a str) -> Option<Self> {
        let (start, rest) = block.split_once("\n$ loopglass ")?;
        let (command, shown) = rest.split_once('\n')?;
        Some(Self {
            folder: start.split_once("$ cd ").map(|(_, folder)| folder),
            arguments: command.split(' ').collect(),
            shown,
            script: before.strip_prefix("js\n"),
        })
    }

    fn output(&self, seed: u32) -> String {
        let script = self.script.filter(|_| self.folder.is_none()).map(|code| (self.arguments[1], code));
        let scratch = Folder::with(script.as_slice());
        let (scratch, mut command) = (scratch.0.path(), loopglass());
        command.current_dir(self.folder.map_or(scratch.into(), |folder| repository().join(folder)));
        command.args(&self.arguments).args(["--seed", &seed.to_string(), "--date", "2027-01-01"]);
        if self.arguments[0] == "explore" {
            command.args(["--runs", "60"]);
        }
        if matches!(self.arguments[0], "explore" | "test") {
            command.arg("--save").arg(scratch);
        }
        Outcome::of(&mut command).stdout.replace(scratch.to_str().unwrap(), "loopglass-schedules")
    }

    /// A schedule's name ends in a checksum of its seed and date, among other things.
    fn is_in(&self, output: &str) -> bool {
        let mut parts = self.shown.split("  ...\n");
        parts.all(|part| {
            let named = part.strip_suffix(".json\n").and_then(|part| part.rsplit_once('-'));
            output.contains(named.map_or(part, |(start, _checksum)| start))
        })
    }
}

/// Which order a search finds first depends on its seed, so it is enough that one of a few prints what is shown.
fn check_transcripts(is_wanted: fn(&str) -> bool) {
    let mut checked = 0;
    for page in manual_pages() {
        let text = fs::read_to_string(&page).unwrap();
        let blocks: Vec<_> = [""].into_iter().chain(text.split("```").skip(1).step_by(2)).collect();
        let transcripts = blocks.windows(2).filter_map(|pair| Transcript::read(pair[0], pair[1]));
        for transcript in transcripts.filter(|transcript| is_wanted(transcript.arguments[0])) {
            assert!(
                (1..=8).any(|seed| transcript.is_in(&transcript.output(seed))),
                "{} shows:\n{}\nThe output is:\n{}",
                page.display(),
                transcript.shown,
                transcript.output(1)
            );
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn the_manuals_commands_print_what_it_shows() {
    check_transcripts(|command| command != "test");
}

#[test]
#[ignore = "needs `npm ci`"]
fn the_manuals_test_commands_print_what_it_shows() {
    check_transcripts(|command| command == "test");
}
