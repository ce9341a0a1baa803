//! What a run says of a page: its problems, and how it ended.

use crate::support::{Folder, eval};

#[test]
fn an_error_in_an_inline_script_points_into_the_page() {
    let page = "<!doctype html>\n<script>document.write('\\n\\n')</script>\n<p>text</p><script>let a;</script><script>a(); </script>";
    Folder::with(&[("index.html", page)])
        .loopglass("run .")
        .exits(1)
        .says("index.html:3:43")
        .says("<p>text</p><script>");
}

#[test]
fn a_missing_resource_is_a_warning_at_its_tag() {
    let page = "<link rel=stylesheet href=a.css>\n<script src=b.js></script>\n  <img src=c.png>\n<iframe src=d.html></iframe>
        <script>new Image().src = 'e.png'</script>";
    let mut outcome = Folder::with(&[("p.html", page)]).loopglass("run p.html").exits(0);
    for (name, place) in
        [("a.css", "1:1"), ("b.js", "2:1"), ("c.png", "3:3"), ("d.html", "4:1"), ("e.png", "5:")]
    {
        outcome = outcome.says(&format!("cannot load {name}: not found (404)\n --> p.html:{place}"));
    }
}

#[test]
fn a_dialog_is_dismissed_with_a_note() {
    eval("console.log(confirm('Delete?'))", &[])
        .exits(0)
        .prints("false\n")
        .says("confirm(\"Delete?\") was dismissed");
}

#[test]
fn a_link_to_a_new_window_is_not_followed() {
    let page = "<a id=link href=next.html target=_blank>stays</a><script>link.click()</script>";
    let folder = Folder::with(&[("p.html", page), ("next.html", "next")]);
    folder.loopglass("run p.html --print text").exits(0).prints("stays\n").says("next.html was not opened");
}

#[test]
fn a_reload_loop_ends_at_its_limit() {
    eval("location.reload()", &[]).exits(3).says("after 1000 navigations");
}

#[test]
fn a_page_that_frames_itself_ends() {
    let folder =
        Folder::with(&[("p.html", "<script>console.log(top === self)</script><iframe src=p.html></iframe>")]);
    folder.loopglass("run p.html").exits(0).prints("true\nfalse\n");
}

#[test]
fn print_shows_the_page_as_it_ended() {
    let page = "<h1>Old</h1><p hidden>secret</p><iframe id=card srcdoc=inner></iframe><iframe hidden srcdoc=unseen></iframe>\
        <script>console.log('first'); setTimeout(() => document.querySelector('h1').textContent = 'New', 500)</script>";
    let folder = Folder::with(&[("p.html", page), ("short.html", "<!doctype html><p>a &amp; b")]);
    folder.loopglass("run p.html --print text").exits(0).prints("first\nNew\n--- iframe#card\ninner\n");
    folder.loopglass("run p.html --print text --until 100ms").prints("first\nOld\n--- iframe#card\ninner\n");
    assert_eq!(folder.loopglass("run p.html --print text --json").json()["page"][1]["content"], "inner");
    folder
        .loopglass("run short.html --print html")
        .prints("<!DOCTYPE html><html><head></head><body><p>a &amp; b</p></body></html>\n");
}

#[test]
fn print_shows_what_controls_hold_even_after_a_limit() {
    let page = "<input id=a value=old><input name=b type=checkbox checked><input type=submit><input hidden><input type=hidden value=h>\
        <textarea>text</textarea><select hidden></select><script>a.value = 'new'; for (;;);</script>";
    let values = "input#a = \"new\"\ninput[name=b] = \"checked\"\ninput = \"h\"\ntextarea = \"text\"\n";
    Folder::with(&[("p.html", page)])
        .loopglass("run p.html --print text --task-limit 10ms")
        .exits(3)
        .prints(values);
}

#[test]
fn leaving_a_page_ends_its_workers() {
    let folder = Folder::with(&[
        ("p.html", "<meta http-equiv=refresh content='1; url=next.html'><script>new Worker('w.js')</script>"),
        ("w.js", "setInterval(() => console.log('tick'), 400)"),
        ("next.html", "<script>console.log('next')</script>"),
    ]);
    folder.loopglass("run p.html --until 3s").exits(0).prints("tick\ntick\nnext\n");
}

#[test]
fn an_xhtml_page_runs_its_scripts_up_to_the_first_error() {
    let page = "<html xmlns='http://www.w3.org/1999/xhtml'><body><script src='a.js'/><p/>
        <script><![CDATA[ console.log(1 < 2, document.contentType) ]]></script></wrong><script>console.log('never')</script>";
    let folder = Folder::with(&[("p.xhtml", page), ("a.js", "console.log(document.querySelector('p'))")]);
    folder.loopglass("run p.xhtml").exits(0).prints("null\ntrue application/xhtml+xml\n");
}

#[test]
fn a_folder_keeps_its_url_and_a_target_its_query_and_fragment() {
    let page = "<script>console.log(location.href)</script>";
    let folder = Folder::with(&[("index.html", page), ("app/index.html", page), ("a#b.html", page)]);
    for (target, path) in [
        (".", ""),
        ("app --root .", "app/"),
        ("app/#/route?x", "#/route?x"),
        ("index.html?a=/b#c", "index.html?a=/b#c"),
        ("a#b.html?c", "a%23b.html?c"),
    ] {
        folder.loopglass(&format!("run {target}")).exits(0).prints(&format!("http://localhost/{path}\n"));
    }
}
