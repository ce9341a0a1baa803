//! Style and layout on random and absurd pages. `tests/layout/compare.mjs` checks ordinary ones against Chromium.

use crate::support::eval;

#[test]
fn the_children_of_a_line_break_keep_no_stale_box() {
    let script = ["SEEDS = [430, 431];", include_str!("../../../../../tests/layout/random.js")].concat();
    assert_eq!(eval(&script, &[]).stdout, "1 seeds, and 0 boxes beyond the limit on depth\n");
}

#[test]
fn flex_rows_and_columns_can_alternate_to_the_limit_on_depth() {
    let script = "let box = document.body;
        for (let depth = 0; depth < 590; depth++) {
            box = box.appendChild(document.createElement('div'));
            box.style.cssText = `display: flex; padding: 1px; flex-direction: ${depth % 2 ? 'row' : 'column'}`;
        }
        console.log(document.body.lastChild.offsetHeight)";
    assert_eq!(eval(script, &[]).stdout, "1180\n");
}

#[test]
fn a_page_that_changes_at_random_is_laid_out_as_a_fresh_one_is() {
    let outcome = eval(include_str!("../../../../../tests/layout/random.js"), &[]);
    assert_eq!(outcome.stdout, "60 seeds, and 0 boxes beyond the limit on depth\n", "{outcome:#?}");
    assert_eq!(outcome.code, Some(0), "{outcome:#?}");
}
