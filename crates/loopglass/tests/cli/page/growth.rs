//! Ten times the size takes about ten times as much. Page time counts each node that is visited, on any machine.

use crate::support::eval;

/// `work` runs after the container has been filled with copies of `markup`, which are numbered by `i`.
#[track_caller]
fn is_linear(container: &str, markup: &str, work: &str) {
    let page_time = |size: usize| {
        let code = format!(
            "document.body.innerHTML = '<{container} id=all>' + Array.from({{ length: {size} }}, (_, i) => `{markup}`).join('');
            {work}"
        );
        eval(&code, &["--json"]).exits(0).json()["page_time_ms"].as_f64().unwrap()
    };
    let (small, large) = (page_time(400), page_time(4000));
    assert!(large < 12.0 * small, "{small} ms and {large} ms");
}

#[test]
fn changing_each_item_of_a_live_list() {
    is_linear(
        "table",
        "<tr><td>",
        "for (const row of all.rows) { row.className = 'a'; row.cells[0].textContent = 1 }",
    );
    is_linear("table", "<tr><td>", "for (const row of all.rows) row.cells[0].innerHTML = '<b></b>'");
    is_linear("select", "<option>", "for (const option of all.options) option.hidden = true");
    is_linear("form", "<input>", "for (const field of all.elements) field.disabled = true");
}

#[test]
fn validating_many_groups_of_radio_buttons() {
    is_linear("form", "<input type=radio required name=q${i >> 2}>", "console.assert(!all.checkValidity())");
}
