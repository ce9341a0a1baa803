//! The manual's links lead somewhere, and its options are the program's.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use crate::support::{Outcome, loopglass, repository};

const COMMANDS: [&str; 5] = ["run", "why", "view", "explore", "test"];

pub fn manual_pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain([repository().join("README.md")]).collect()
}

fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// As GitHub makes them.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn long_options(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_ascii_alphabetic() && c != '-');
    words.filter(|word| word.starts_with("--") && !word.ends_with('-')).map(String::from).collect()
}

fn options_of(command: &str) -> BTreeSet<String> {
    let help = Outcome::of(loopglass().args([command, "--help"])).exits(0).stdout;
    let lines = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
    lines
        .flat_map(|line| long_options(line.split("  ").next().unwrap()))
        .filter(|name| name != "--help")
        .collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let others = ["ARCHITECTURE.md", "CHANGELOG.md", "tests/order/README.md", "tests/layout/README.md"];
    for page in manual_pages().into_iter().chain(others.map(|name| repository().join(name))) {
        let text = prose(&page);
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(
                target.exists() && (anchor.is_empty() || anchors(&target).contains(&anchor.into())),
                "{} links to {link}",
                page.display()
            );
        }
    }
}

#[test]
fn the_reference_lists_each_commands_options() {
    let text = prose(&repository().join("docs/reference.md"));
    let rows: Vec<Vec<_>> =
        text.lines().filter(|line| line.starts_with("| `--")).map(|row| row.split(" | ").collect()).collect();
    for command in COMMANDS {
        let own = rows.iter().filter(|cells| cells[1].split(' ').any(|name| name == command));
        assert_eq!(
            own.flat_map(|cells| long_options(cells[0])).collect::<BTreeSet<_>>(),
            options_of(command)
        );
    }
}

/// Those that are shown without their output need a server or files of the reader's own, so they can't be run.
#[test]
fn the_manuals_command_lines_have_only_their_commands_options() {
    let manual: String = manual_pages().iter().map(|page| fs::read_to_string(page).unwrap()).collect();
    for command in COMMANDS {
        let (known, start) = (options_of(command), format!("loopglass {command} "));
        assert!(manual.contains(&start));
        for line in manual.split(&start).skip(1).filter_map(|rest| rest.split(['\n', '`', '#']).next()) {
            assert!(long_options(line).is_subset(&known), "{start}{line}");
        }
    }
}
