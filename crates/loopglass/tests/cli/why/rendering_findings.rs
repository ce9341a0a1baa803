//! What `why` finds about rendering, and what it must not.

use crate::support::Folder;

const PAGE: &str = "<!doctype html><p id=note>Ready</p><p id=spinner hidden>Wait</p><ul id=list><li>a<li>b</ul><script src=a.js></script>";
const HELPERS: &str = "const busy = (ms) => { for (const end = Date.now() + ms; Date.now() < end; ); }; setTimeout(async () => {";

/// Each as `kind line: message`. The code runs after the first frame, and starts on line 2.
fn findings(code: &str) -> Vec<String> {
    let folder = Folder::with(&[("index.html", PAGE), ("a.js", &format!("{HELPERS}\n{code}\n}}, 100)"))]);
    let report = folder.loopglass("why index.html --json --reruns 0").exits(0).json();
    let describe = |finding: &serde_json::Value| {
        format!(
            "{} {}: {}",
            finding["kind"].as_str().unwrap(),
            finding["place"]["line"],
            finding["message"].as_str().unwrap()
        )
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .filter(|text| !text.starts_with("long-task"))
        .collect()
}

#[test]
fn each_finding_names_its_lines() {
    for (code, expected) in [
        (
            "note.style.width = '9px';\nnote.offsetWidth",
            "forced-layout 3: the page is measured on a.js:3 after a change on a.js:2",
        ),
        (
            "for (let n = 1; n <= 20; n++) {\nnote.style.width = n + 'px';\nnote.offsetWidth }",
            "layout-thrashing 4: the task of the 100 ms timer from a.js:1 forced 20 layouts: the page is changed on a.js:3",
        ),
        (
            "let n = 0; (function step() { if (n++ < 9) requestAnimationFrame(step) })();\nsetTimeout(() => busy(110), 20)",
            "dropped-frames 1: 5 frames were dropped",
        ),
        (
            "let n = 0; (function step() { if (n) busy(40); if (n++ < 2) requestAnimationFrame(step) })()",
            "dropped-frames 1: 2 frames were dropped",
        ),
        (
            "note.textContent = 'Working'; busy(200);\nnote.textContent = 'Done'",
            "unseen-change 2: the user never saw the text \"Working\" in p#note: it was replaced on a.js:3 after",
        ),
        (
            "spinner.hidden = false; await null;\nspinner.hidden = true",
            "unseen-change 2: the user never saw p#spinner without `hidden`: it was undone on a.js:3",
        ),
        (
            "note.classList.add('flash');\nnote.classList.remove('flash')",
            "unseen-change 2: the user never saw p#note with the class `flash`",
        ),
        (
            "note.style.color = 'red';\nsetTimeout(() => (note.style.color = ''))",
            "unseen-change 2: the user never saw p#note with `color: red`",
        ),
        (
            "note.firstChild.data = 'Oh';\nnote.firstChild.data = 'Ready'",
            "unseen-change 2: the user never saw the text \"Oh\" in p#note: it was undone",
        ),
        (
            "const item = list.appendChild(document.createElement('li')); busy(60);\nitem.remove()",
            "unseen-change 2: the user never saw li in ul#list: it was undone",
        ),
        (
            "for (let n = 0; n < 50; n++) { note.textContent = n; busy(3) }",
            "unseen-change 2: the user never saw the text",
        ),
    ] {
        let found = findings(code);
        assert!(matches!(&found[..], [only] if only.starts_with(expected)), "{code}\n{found:#?}");
    }
}

#[test]
fn ordinary_code_has_none() {
    for code in [
        "const width = note.offsetWidth; for (const item of list.children) item.style.width = width + 'px'",
        "note.style.width = '9px'; setTimeout(() => note.offsetWidth, 50)",
        "for (const item of list.children) item.dataset.top = item.offsetTop",
        "let n = 0; (function step() { note.textContent = n; busy(5); if (n++ < 30) requestAnimationFrame(step) })()",
        "note.textContent = 'Loading'; await fetch('a.js'); note.textContent = 'Loaded'",
        "note.textContent = 'Working'; requestAnimationFrame(() => setTimeout(() => { busy(90); note.textContent = 'Done' }))",
        "note.textContent = ''; note.textContent = 'Ready'; note.hidden = true; note.hidden = false",
        "const draw = (items) => { list.innerHTML = ''; for (const item of items) list.insertAdjacentHTML('beforeend', `<li>${item}`) };\ndraw('xy');\ndraw('xyz')",
        "for (const item of list.children) item.classList.add('dim');\nlist.firstChild.classList.remove('dim')",
        "const link = document.body.appendChild(document.createElement('a')); link.remove()",
        "const loose = document.createElement('p'); loose.textContent = 'a'; loose.textContent = 'b'; spinner.textContent = 'c';\nspinner.textContent = 'd'",
    ] {
        assert_eq!(findings(code), [""; 0], "{code}");
    }
}
