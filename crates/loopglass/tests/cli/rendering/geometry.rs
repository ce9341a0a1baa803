//! The viewport, the user on a page with CSS, and what `why` and `explore` make of observers.
//! `tests/order/cases/geometry` has the values and orders that Chromium gives.

use crate::support::{Folder, Outcome, eval};

fn with_actions(command: &str, page: &str, actions: &str, options: &str) -> Outcome {
    let folder = Folder::with(&[("page.html", page), ("user.actions", actions)]);
    folder.loopglass(format!("{command} page.html --actions user.actions {options}").trim_end())
}

#[test]
fn the_viewport_sizes_the_window_the_screen_and_the_layout() {
    let code = "console.log(innerWidth, screen.height, document.body.offsetWidth, matchMedia('(width < 400px)').matches)";
    eval(code, &[]).exits(0).prints("800 600 784 false\n");
    eval(code, &["--viewport", "390x844"]).exits(0).prints("390 844 374 true\n");
    for size in ["0x5", "8193x5", "99999999999999999999x1"] {
        eval(code, &["--viewport", size]).exits(2).says("from 1 to 8192 pixels");
    }
    for size in ["800", "x", "1.5x2", "1x2x3"] {
        eval(code, &["--viewport", size]).exits(2).says("is not a size in pixels");
    }
}

#[test]
fn a_mistake_in_scroll_or_resize_is_refused() {
    for (line, message) in [
        ("scroll", "expected `scroll [SELECTOR] [[DX] DY]`"),
        ("scroll 1 2 3", "expected `scroll"),
        ("scroll #a down", "`down` is not a whole number of pixels"),
        ("scroll 1e99", "`1e99` is not a whole number of pixels"),
        ("resize wide", "is not a size in pixels"),
        ("resize 9000x1", "from 1 to 8192 pixels"),
    ] {
        with_actions("run", "", line, "").exits(2).says("user.actions:1").says(message);
    }
}

#[test]
fn what_keeps_the_mouse_from_its_target_is_named() {
    let page = "<!doctype html><style>p { width: 50px; height: 50px; margin: 0 } .gone { display: none }
        @keyframes drift { to { margin-left: 500px } }</style>
        <p id=under></p><p id=veil class='modal open' style='position: absolute; top: 8px'></p><p class=gone></p>
        <p id=ghost style='pointer-events: none'></p><p id=flat style='height: 0'></p>
        <p id=away style='position: fixed; top: -99px'></p><p id=moving style='animation: drift 3s linear infinite'></p>
        <div id=box style='height: 0; overflow: clip'><p id=cut></p></div>";
    for (target, message) in [
        ("#under", "is covered by `p#veil.modal.open`"),
        (".gone", "is not visible"),
        ("#ghost", "has `pointer-events: none`"),
        ("#flat", "has no size"),
        ("#away", "is outside the viewport"),
        ("#moving", "keeps moving"),
        ("#cut", "is clipped or covered"),
    ] {
        with_actions("run", page, &format!("click {target}"), "")
            .exits(1)
            .says(&format!("`{target}` {message}"));
    }
}

#[test]
fn a_target_is_brought_out_from_under_a_fixed_header() {
    let page = "<!doctype html><body style='margin: 0; height: 3000px' onload='scrollTo(0, 990)'>
        <header style='position: fixed; top: 0; width: 100%; height: 100px; z-index: 1'></header>
        <button style='position: absolute; top: 1000px; height: 20px' onclick='console.log(scrollY)'>Go</button>";
    with_actions("run", page, "click button", "").exits(0).prints("420\n");
}

#[test]
fn visible_text_follows_style_sheets() {
    let page = "<style>.gone { display: none } b { text-transform: uppercase } i { display: block !important }</style>
        <p>one <span class=gone>two</span> <b>three</b></p><input class=gone value=four>";
    with_actions("run", page, "expect p \"one THREE\"", "--print text").exits(0).prints("one THREE\n");
}

#[test]
fn a_page_that_does_not_ask_is_not_laid_out() {
    let layouts = |page: &str, actions: &str| {
        let folder = Folder::with(&[("page.html", page), ("user.actions", actions)]);
        let report = folder.loopglass("why page.html --actions user.actions --json --reruns 0").exits(0);
        report.stdout.matches("forced-layout").count()
    };
    let page = "<input id=field><button onclick=\"this.append('!'); scrollTo(0, 0); console.log(scrollY, this.innerText); field.focus()\">Go</button>";
    assert_eq!(layouts(page, "click button\nexpect button Go!"), 0);
    assert_eq!(layouts(&page.replace("scrollY", "this.offsetTop"), "click button"), 1);
}

const OBSERVED: &str =
    "<!doctype html><div id=pane style='height: 50px; overflow: auto'><p id=box style='height: 500px'></div>
<script>
const log = (text) => () => console.log(text);
";

fn why(script: &str) -> Vec<(String, String)> {
    let report = with_actions("why", &format!("{OBSERVED}{script}</script>"), "", "--json").exits(0).json();
    let text = |line: &serde_json::Value, name: &str| line[name].as_str().unwrap_or("-").to_owned();
    report["lines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| (text(line, "reason"), text(line, "order")))
        .collect()
}

#[test]
fn why_names_what_made_a_frame_s_steps_necessary_and_proves_their_order() {
    let lines = why("pane.onscroll = log('scroll');
        setTimeout(() => {
          new IntersectionObserver(log('seen')).observe(box);
          new ResizeObserver(log('sized')).observe(box);
          requestAnimationFrame(log('frame'));
          pane.scrollTop = 5;
        }, 100);
        setTimeout(() => box.style.height = '400px', 500);");
    let (reasons, orders): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
    assert_eq!(orders[1..4], ["guaranteed"; 3], "{reasons:#?}");
    for (line, words) in [
        (0, "for the frame after the `setTimeout` callback from line 5"),
        (
            2,
            "`ResizeObserver` callback from line 7, for the frame that measured the page after the `setTimeout` callback from line 5",
        ),
        (3, "`IntersectionObserver` callback from line 6, for the task queued by the frame that measured"),
        (4, "after the `setTimeout` callback from line 11"),
    ] {
        assert!(reasons[line].contains(words), "{reasons:#?}");
    }
}

#[test]
fn steps_that_only_happen_to_share_a_frame_can_flip() {
    let lines = why("pane.onscroll = log('scroll');
        setTimeout(() => new ResizeObserver(log('sized')).observe(box), 103);
        setTimeout(() => pane.scrollTop = 5, 105);");
    assert_eq!(lines[1].1, "timing", "{lines:#?}");
}

#[test]
fn explore_races_an_intersection_against_a_reply_and_saves_the_viewport() {
    let page = "<!doctype html><p id=more>More</p><script>
        let settings;
        fetch('page.html?settings').then(() => settings = { size: 5 });
        setTimeout(() => new IntersectionObserver(() => console.log(innerWidth, settings.size)).observe(more), 100);</script>";
    let folder = Folder::with(&[("page.html", page)]);
    let report = folder.loopglass("explore page.html --viewport 500x400 --json").exits(1).json();
    let schedule = report["findings"][0]["schedule"].as_str().unwrap();
    let fixed = page.replace("settings.size", "settings?.size");
    std::fs::write(folder.0.path().join("page.html"), fixed).unwrap();
    folder.loopglass(&format!("run page.html --schedule {schedule}")).exits(0).prints("500 undefined\n");
}

#[test]
fn a_click_s_own_hover_and_focus_do_not_hide_its_listener_from_why() {
    let script =
        "new ResizeObserver(log('sized')).observe(box);\nbox.onclick = () => box.style.height = '400px';";
    let report =
        with_actions("why", &format!("{OBSERVED}{script}</script>"), "click #box", "--json").exits(0).json();
    assert!(
        report["lines"][1]["reason"].as_str().unwrap().contains("after the `click` listener from line 5"),
        "{report}"
    );
}
