//! Style and layout on random and absurd pages. `tests/layout/compare.mjs` checks ordinary ones against Chromium.

use crate::support::eval;

#[test]
fn a_page_that_changes_at_random_is_laid_out_as_a_fresh_one_is() {
    let outcome = eval(include_str!("../../../../tests/layout/random.js"), &[]);
    assert_eq!(outcome.stdout, "60 seeds, and 0 boxes beyond the limit on depth\n", "{outcome:#?}");
    assert_eq!(outcome.code, Some(0), "{outcome:#?}");
}
