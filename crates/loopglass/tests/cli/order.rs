//! The order of callbacks, against what Chromium printed.

use crate::support::{Case, eval, generated_programs};

/// On the real clock a busy machine makes timers late, as it does in Chromium, so a case gets several tries.
fn failures(options: &[&str], tries: usize) -> Vec<String> {
    let failure = |case: &Case| {
        let outcome = case.run("run", options);
        let passes = outcome.stdout == case.expected && matches!(outcome.code, Some(0 | 1));
        (!passes).then(|| format!("{}: {outcome:#?}\nexpected:\n{}", case.name, case.expected))
    };
    Case::all()
        .iter()
        .filter_map(|case| (0..tries).map(|_| failure(case)).collect::<Option<Vec<_>>>()?.pop())
        .collect()
}

#[test]
fn cases_print_what_chromium_prints_on_the_virtual_clock() {
    let failures = failures(&[], 1);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn cases_print_what_chromium_prints_on_the_real_clock() {
    let failures = failures(&["--clock", "real"], 5);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn generated_programs_print_what_chromium_prints() {
    let programs = generated_programs();
    assert!(programs.len() >= 100);
    for (program, expected) in programs {
        assert_eq!(eval(&program, &[]).stdout, expected, "{program}");
    }
}
