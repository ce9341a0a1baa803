//! Actions that fail, and files that are hard to read. `tests/order/cases/input` has the events that actions send.

use crate::support::{Folder, Outcome};

const FORM: &str = r#"<!doctype html><meta charset=utf-8>
<input id=name oninput="out.textContent = this.value"><p id=out>empty</p><input id=box type=checkbox onclick="return false">
<button id=go onclick="console.log(out.textContent)">Go</button><button id=off disabled>Off</button>
<button id=gone hidden>Gone</button><select id=size><option>S</select><dialog><button id=shut>Shut</button></dialog>"#;

fn act_with(page: &str, actions: impl AsRef<[u8]>, options: &str) -> Outcome {
    let folder = Folder::with(&[("page.html", page.as_bytes()), ("user.actions", actions.as_ref())]);
    folder.loopglass(format!("run page.html --actions user.actions {options}").trim_end())
}

fn act(page: &str, actions: impl AsRef<[u8]>) -> Outcome {
    act_with(page, actions, "")
}

#[test]
fn a_mistake_is_refused_before_the_page_runs() {
    for (line, message) in [
        ("clik #go", "`clik` is not an action"),
        ("click", "expected `click SELECTOR`"),
        ("click p button", "put double quotes around"),
        ("click ##go", "`##go` is not a valid CSS selector"),
        ("click \"\"", "is not a valid CSS selector"),
        ("type #name \"open", "the closing quote is missing"),
        ("press Entre", "`Entre` is not a key"),
        ("press a+b", "`a` cannot be held"),
        ("select #size", "expected `select SELECTOR OPTION...`"),
        ("at 5", "expected `at MS ACTION`"),
        ("at -5 click #go", "`-5` is not a duration"),
        ("at 5 wait 5", "`wait` cannot follow `at`"),
    ] {
        act(FORM, format!("click #go\n\n{line}\n")).exits(2).prints("").says("user.actions:3").says(message);
    }
}

#[test]
fn a_target_that_never_comes_names_the_line_and_the_reason() {
    for (line, message) in [
        ("click #missing", "nothing matches `#missing`"),
        ("at 5 click #missing", "nothing matches `#missing`"),
        ("click #off", "`#off` is disabled"),
        ("hover #gone", "`#gone` is not visible"),
        ("click #shut", "`#shut` is not visible"),
        ("type #out a", "`#out` cannot be focused"),
        ("select #size XL", "has no option \"XL\""),
        ("check #go", "is not a checkbox"),
        ("check #box", "clicking `#box` left it unchecked"),
    ] {
        act(FORM, format!("# first\n{line}\nclick #go\n"))
            .exits(1)
            .prints("")
            .says("user.actions:2")
            .says(message);
    }
}

#[test]
fn a_failed_expectation_shows_the_text_and_is_not_a_failed_action() {
    let kind_of =
        |line: &str| act_with(FORM, line, "--json").exits(1).json()["diagnostics"][0]["kind"].clone();
    assert_eq!(kind_of("expect #out full"), "failed-assertion");
    assert_eq!(kind_of("click #missing"), "failed-action");
    act(FORM, "expect #out full").says("user.actions:1").says("shows \"empty\", not \"full\"");
    act(FORM, "expect #out \"\"").exits(1);
    act(FORM, "expect #gone Gone").exits(1).says("is not visible");
    act(FORM, "expect #name \"\"\ntype #name ab\nexpect #name ab\nexpect #size S").exits(0);
}

#[test]
fn waiting_lasts_as_long_as_the_page_has_work_and_no_longer() {
    let late = "<p id=out></p><script>setTimeout(() => out.textContent = 'done', 2 * 3600e3)</script>";
    act(late, "expect #out done").exits(0);
    act_with(late, "expect #out done", "--until 1s").exits(1).says("until --until stopped the run");
    let report = act_with(FORM, "at 5 click #missing\nclick #other", "--json").exits(1).json();
    assert!(report["page_time_ms"].as_f64().unwrap() < 100.0);
    act("<script>setInterval(() => {}, 50)</script>", "click #missing").exits(1).says("nothing matches");
}

#[test]
fn the_user_outlasts_work_that_repeats_for_ever() {
    let page = "<button id=go onclick='goal = count + 60'>Go</button><p id=out></p><script>
        let count = 0, goal;
        (function tick() { if (++count === goal) out.textContent = 'reached'; requestAnimationFrame(tick) })()</script>";
    act(page, "wait 2m\nclick #go\nexpect #out reached").exits(0);
}

#[test]
fn a_long_file_is_not_endless_work() {
    let page = "<script>let keys = 0; onkeyup = () => ++keys % 1200 || console.log(keys)</script>";
    act(page, "press a\nwait 100\n".repeat(1200)).exits(0).prints("1200\n");
}

#[test]
fn an_untidy_file_gives_the_tidy_result() {
    let tidy =
        "type #name \"Привет \\\"世界\\\" 👩\\\\\"\npress Shift+ArrowLeft\npress Backspace\nclick #go\n";
    let result = act(FORM, tidy).exits(0).prints("Привет \"世界\" 👩\n");
    let utf16: Vec<_> = format!("\u{feff}{tidy}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(act(FORM, utf16), result);
    for untidy in [
        format!("\u{feff}{tidy}"),
        tidy.replace('\n', "\r\n"),
        tidy.replace('\n', " \n\n\t# note\n\t"),
        tidy.replace("type ", "TYPE\t")
            .replace("press Shift+ArrowLeft", "Press shift+ARROWLEFT")
            .replace("click ", "Click\u{3000}"),
    ] {
        assert_eq!(act(FORM, &untidy), result, "{untidy:?}");
    }
}

#[test]
fn a_deep_page_can_be_clicked_and_typed_into() {
    let page = "<body><script>let parent = document.body;
        for (let depth = 0; depth < 50000; depth++) parent = parent.appendChild(document.createElement('div'));
        parent.innerHTML = '<input id=deep onmouseenter=console.log(1) onchange=console.log(value)>'</script>";
    act(page, "click #deep\ntype #deep x\npress Tab").exits(0).prints("1\nx\n");
}
