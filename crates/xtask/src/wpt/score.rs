//! Counts subtests, and prints the table.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};

use super::outcome::Outcome;
use super::suite::Test;
use crate::markdown;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    passed: usize,
    total: usize,
}

/// Each line of `chromium.txt` is `PASSED TOTAL URL`.
pub fn read_chromium(text: &str) -> Result<HashMap<String, Score>> {
    let parse = |line: &str| {
        let mut words = line.splitn(3, ' ');
        let score = Score { passed: words.next()?.parse().ok()?, total: words.next()?.parse().ok()? };
        Some((words.next()?.to_owned(), score))
    };
    text.lines()
        .map(|line| parse(line).with_context(|| format!("bad line in chromium.txt: {line}")))
        .collect()
}

/// Subtests that Chromium reached and we did not have failed, and a file that ends badly never has full marks.
fn score(outcome: &Outcome, chromium: Option<&Score>) -> Score {
    let reached = outcome.passed + outcome.failed.len().max(outcome.fault.iter().len());
    Score { passed: outcome.passed, total: reached.max(chromium.map_or(1, |score| score.total)) }
}

/// The files in `second_host` count in one column only.
pub fn table(
    groups: &[&str],
    results: &[(&Test, Outcome)],
    chromium: &HashMap<String, Score>,
    second_host: &HashSet<&str>,
) -> String {
    let row = |group: &str| {
        let every_file = || results.iter().filter(|(test, _)| test.group == group);
        let files = || every_file().filter(|(test, _)| !second_host.contains(&*test.url));
        let ours = |(test, outcome): &(&Test, Outcome)| score(outcome, chromium.get(&test.url));
        let all = sum(files().map(ours));
        let standard = sum(files().filter(|(test, _)| !test.url.contains("tentative")).map(ours));
        let widest = sum(every_file().map(ours));
        let theirs: Option<usize> = files().map(|(test, _)| Some(chromium.get(&test.url)?.passed)).sum();
        let faults = |name| {
            files()
                .filter(|(_, outcome)| outcome.fault.as_ref().is_some_and(|fault| fault.name == name))
                .count()
        };
        vec![
            files().count().to_string(),
            format!("{} / {}", all.passed, all.total),
            percent(all),
            percent(standard),
            if widest == all { String::new() } else { format!("{} of {}", percent(widest), widest.total) },
            theirs.map_or("not recorded".into(), |passed| percent(Score { passed, ..all })),
            format!("{} / {} / {}", faults("[crash]"), faults("[timeout]"), faults("[error]")),
        ]
    };
    let columns = [
        "files",
        "subtests",
        "passed",
        "without tentative",
        "with second-host files",
        "Chromium, same site",
        "crashes / timeouts / errors",
    ];
    markdown::table("tests", &columns, groups.iter().map(|&group| (group, row(group))))
}

fn sum(scores: impl Iterator<Item = Score>) -> Score {
    let add = |a: Score, b: Score| Score { passed: a.passed + b.passed, total: a.total + b.total };
    scores.fold(Score { passed: 0, total: 0 }, add)
}

/// Rounded down.
fn percent(Score { passed, total }: Score) -> String {
    (passed * 1000)
        .checked_div(total)
        .map_or_else(String::new, |share| format!("{}.{}%", share / 10, share % 10))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_ends_badly_keeps_its_subtests_in_the_total() {
        let count = |exit_code, status: u8, in_chromium: Option<usize>| {
            let outcome = Outcome::read(exit_code, &format!(r#"wpt-report [{status},"",[["a",0,""]]]"#), "");
            let score = score(&outcome, in_chromium.map(|total| Score { passed: total, total }).as_ref());
            (score.passed, score.total)
        };
        assert_eq!(count(Some(1), 0, Some(1)), (1, 1));
        assert_eq!(count(Some(0), 1, Some(1)), (1, 2), "a harness error");
        assert_eq!(count(Some(0), 2, Some(9)), (1, 9), "a timeout");
        assert_eq!(count(Some(3), 0, Some(9)), (0, 9), "a crash after the report");
        assert_eq!(count(None, 0, None), (0, 1), "a signal");
    }
}
