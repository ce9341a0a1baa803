//! What animations mean for the commands. Their order is in `tests/order/cases/animations`.

use std::fs;

use serde_json::Value;

use crate::support::Folder;

const SPINNER: &str =
    "<style>@keyframes spin { to { rotate: 1turn } } p { animation: spin 1s infinite }</style><p>Wait</p>";

fn page(html: &str) -> Folder {
    Folder::with(&[("index.html", html)])
}

fn end_of(html: &str) -> f64 {
    let report = page(html).loopglass("run index.html --json").exits(0).json();
    report["page_time_ms"].as_f64().unwrap()
}

#[test]
fn a_run_waits_for_animations_that_end() {
    let once = |duration| SPINNER.replace("1s infinite", duration);
    assert!((5000.0..5100.0).contains(&end_of(&once("5s"))));
    assert!(end_of(&once("5000s")) < 100.0);
    assert!(end_of(&format!("{}<script>onanimationend = () => {{}}</script>", once("5000s"))) > 5e6);
}

#[test]
fn a_spinner_does_not_keep_a_run_going() {
    assert!(end_of(SPINNER) < 100.0);
    let heard = format!("{SPINNER}<script>onanimationiteration = () => {{}}</script>");
    page(&heard).loopglass("run index.html").exits(0).says("the next iteration of the `spin` animation on p");
}

#[test]
fn a_late_listener_hears_only_later_iterations() {
    let script = "setTimeout(() => addEventListener('animationiteration', (event) => console.log(event.elapsedTime), { once: true }), 3500)";
    page(&format!("{SPINNER}<script>{script}</script>")).loopglass("run index.html --until 6s").prints("4\n");
}

#[test]
fn why_names_the_animation_and_its_line() {
    let html = "<div id=box style='width: 0; transition: width 300ms'></div><script>
        box.ontransitionstart = box.ontransitionend = ({ type }) => console.log(type);
        setTimeout(() => console.log('timer'), 500);
        setTimeout(() => {
          box.style.width = '9px';
          box.style.color = 'red';
          box.getAnimations()[0].finished.then(() => console.log('finished'));
          requestAnimationFrame(() => console.log('frame'));
        }, 100);
        </script>";
    let report = page(html).loopglass("why index.html --json").json();
    let lines = report["lines"].as_array().unwrap();
    let column =
        |name| lines.iter().map(|line: &Value| line[name].as_str().unwrap_or("-")).collect::<Vec<_>>();
    assert_eq!(column("text"), ["transitionstart", "frame", "finished", "transitionend", "timer"]);
    assert_eq!(column("order"), ["-", "guaranteed", "timing", "guaranteed", "timing"]);
    let end = "the frame with the end of the `width` transition on div#box (started on line 5)";
    assert!(column("reason")[2..4].iter().all(|reason| reason.contains(end)), "{report:#}");
}

#[test]
fn pictures_show_animations() {
    let square = |style: &str| {
        format!(
            "<style>@keyframes grow {{ to {{ width: 90px }} }}</style><p style='width: 10px; height: 9px; background: red; {style}'>"
        )
    };
    let screenshot = |style| {
        let folder = page(&square(style));
        folder.loopglass("run index.html --screenshot page.png").exits(0);
        fs::read(folder.0.path().join("page.png")).unwrap()
    };
    assert!(screenshot("animation: grow 1s forwards") == screenshot("width: 90px"));
    assert!(screenshot("animation: grow 1s linear -0.5s paused") == screenshot("width: 50px"));
    assert!(screenshot("animation: grow 1s") == screenshot(""));

    let folder = page(&square("animation: grow 1s steps(4) forwards"));
    folder.loopglass("run index.html --frames frames").exits(0);
    let files = fs::read_dir(folder.0.path().join("frames")).unwrap().map(|file| file.unwrap().path());
    assert_eq!(files.filter(|path| path.extension().is_some_and(|kind| kind == "png")).count(), 5);
}
