//! `--screenshot` and `--frames`, by their pixels.

use std::{fs, io::Cursor};

use crate::support::{Case, Folder, Outcome, repository};

type Color = [u8; 3];

const WHITE: Color = [255; 3];
const BLACK: Color = [0; 3];
const RED: Color = [255, 0, 0];
const LIME: Color = [0, 255, 0];
const BLUE: Color = [0, 0, 255];

const START: &str = "<!doctype html><meta charset=utf-8><body style='margin: 0'>";
const BOX: &str = "<div id=box style='width: 50px; height: 50px; background: red'></div>";

struct Picture {
    width: usize,
    pixels: Vec<u8>,
}

impl Picture {
    fn read(folder: &Folder, name: &str) -> Self {
        let file = Cursor::new(fs::read(folder.0.path().join(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        Self { width: reader.next_frame(&mut pixels).unwrap().width as usize, pixels }
    }

    fn at(&self, x: usize, y: usize) -> Color {
        *self.pixels[4 * (y * self.width + x)..].first_chunk().unwrap()
    }
}

fn png_of(width: u32, height: u32, color: Color) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&color.repeat((width * height) as usize)).unwrap();
    file
}

fn site(body: &str) -> Folder {
    let font = fs::read(repository().join("tests/order/cases/fonts/assets/squares.ttf")).unwrap();
    let lime = png_of(40, 40, LIME);
    let claiming = |side: u32| [&lime[..16], &side.to_be_bytes(), &side.to_be_bytes(), &lime[24..]].concat();
    Folder::with(&[
        ("index.html", format!("{START}{body}").into_bytes()),
        ("cut.png", lime[..50].into()),
        ("huge.png", claiming(20_000)),
        ("lime.png", lime),
        // Each outline claims 30,000 contours.
        (
            "corrupt.ttf",
            font.iter()
                .zip(0..)
                .map(|(&byte, at)| if font[at..].starts_with(&[0, 1, 0, 0, 255, 56]) { 117 } else { byte })
                .collect(),
        ),
        ("cut.ttf", font[..200].into()),
        ("squares.ttf", font),
    ])
}

fn shoot(body: &str, options: &str) -> (Outcome, Picture) {
    let folder = site(body);
    let outcome = folder
        .loopglass(format!("run index.html --viewport 200x100 --screenshot a.png {options}").trim_end());
    (outcome, Picture::read(&folder, "a.png"))
}

fn frames_in(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.0.path().join("out")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn each_kind_of_content_is_painted() {
    let square = "width: 40px; height: 40px";
    for (body, color) in [
        (BOX.into(), RED),
        (
            format!("<div style='height: 500px'></div><div style='position: fixed; top: 0; z-index: 1'>{BOX}</div><script>scrollTo(0, 90)</script>"),
            RED,
        ),
        (
            "<style>@font-face { font-family: A; src: url(squares.ttf) }</style>
            <div id=a style='height: 40px; overflow: auto; font: 40px/40px A'>A<br><font color=lime>A</font><br>A</div>
            <script>a.scrollTop = 40</script>".into(),
            LIME,
        ),
        ("<input id=a type=color style='width: 60px; height: 60px'><script>setTimeout(() => (a.value = '#0000ff'), 50)</script>".into(), BLUE),
        (
            format!("<style>.on p b {{ display: block; {square}; background: lime }}</style><div id=a></div><script>setTimeout(() => {{ a.className = 'on'; a.innerHTML = '<p style=margin:0><b>' }}, 50)</script>"),
            LIME,
        ),
        (format!("<div style='{square}; box-shadow: inset 0 0 0 9999px lime'></div>"), LIME),
        (format!("<div style='{square}; background: linear-gradient(90deg, blue 50%, red 0) 0 0 / 10px'></div>"), BLUE),
        ("<img src=lime.png>".into(), LIME),
        ("<script>onload = () => document.body.append(Object.assign(new Image(), { src: 'lime.png' }))</script>".into(), LIME),
        (format!("<div style='{square}; background: url(lime.png) 0 0 / 5px'></div>"), LIME),
        ("<img src=\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='40' height='40'><rect width='40' height='40' fill='blue'/></svg>\">".into(), BLUE),
        ("<svg style='display: none'><symbol id=a><rect width=40 height=40 /></symbol></svg><svg style='color: blue; fill: currentColor'><use href=#a /></svg>".into(), BLUE),
        ("<style>@font-face { font-family: A; src: url(squares.ttf) }</style><div style='font: 40px A; color: blue'>A</div>".into(), BLUE),
        ("<iframe style='border: 0' srcdoc='<body style=\"background: lime\">'></iframe>".into(), LIME),
        ("<input type=checkbox checked style='margin: 0; width: 200px; height: 100px; margin-left: -50px'>".into(), [0, 117, 255]),
        (format!("<div id=a style='{square}; overflow: auto'>{BOX}<div style='{square}; background: lime'></div></div><script>a.scrollTop = 50</script>"), LIME),
        (format!("{BOX}<div style='height: 500px; background: lime'></div><script>scrollTo(0, 50)</script>"), LIME),
        (format!("<div style='visibility: hidden; background: red'><p style='{square}; margin: 0; visibility: visible; background: lime'></div>"), LIME),
        (format!("<div style='opacity: 0.4; height: 1px'><div style='{square}; background: black'></div></div>"), [153; 3]),
        (format!("<div style='overflow: hidden; height: 5px'><div style='position: relative; z-index: 1'>{BOX}</div></div>"), WHITE),
        (format!("<div style='position: absolute'>{BOX}</div><div><div style='position: relative; {square}; background: lime'></div></div>"), LIME),
        ("<style>::backdrop { background: blue }</style><dialog id=a></dialog><script>a.showModal()</script>".into(), BLUE),
        ("<style>body { height: 1px; background: linear-gradient(blue, blue) }</style>".into(), BLUE),
    ] {
        let (outcome, picture) = shoot(&body, "");
        assert_eq!((picture.at(20, 20), &*outcome.exits(0).stderr), (color, ""), "{body}");
    }
}

#[test]
fn bold_and_italic_have_faces_of_their_own() {
    let styles = ["", "bold", "italic", "italic bold"];
    let fonts = ["serif", "sans-serif", "monospace"]
        .map(|family| styles.map(|style| format!("{style} 40px {family}")));
    let mut pictures: Vec<_> = fonts
        .as_flattened()
        .iter()
        .map(|font| shoot(&format!("<div style='font: {font}'>Hag"), "").1.pixels)
        .collect();
    assert!(pictures.iter().all(|pixels| pixels.chunks(4).any(|pixel| pixel[..3] == BLACK)));
    pictures.sort();
    pictures.dedup();
    assert_eq!(pictures.len(), 12);
}

#[test]
fn frames_show_only_what_outlasts_a_task_and_its_microtasks() {
    let folder = site(&format!(
        "{BOX}<script>
        setTimeout(() => {{
          box.style.background = 'black';
          for (const end = Date.now() + 100; Date.now() < end; );
          box.style.background = 'yellow';
          queueMicrotask(() => (box.style.background = 'lime'));
        }}, 100);
        setTimeout(() => (box.title = 'nothing to see'), 300);
        setTimeout(() => requestAnimationFrame(() => (box.style.background = 'blue')), 510);
        </script>"
    ));
    fs::create_dir(folder.0.path().join("out")).unwrap();
    ["frame-0009-1ms.png", "mine.png"]
        .iter()
        .for_each(|name| fs::write(folder.0.path().join("out").join(name), "").unwrap());
    folder.loopglass("run index.html --frames out --screenshot a.png --date 2020-01-01").exits(0);
    let names = frames_in(&folder);
    assert_eq!(names, ["frame-0001-17ms.png", "frame-0002-200ms.png", "frame-0003-517ms.png", "mine.png"]);
    let colors: Vec<_> =
        names[..3].iter().map(|name| Picture::read(&folder, &format!("out/{name}")).at(9, 9)).collect();
    assert_eq!(colors, [RED, LIME, BLUE]);
    let read = |name| fs::read(folder.0.path().join(name)).unwrap();
    folder.loopglass("run index.html --screenshot b.png").exits(0);
    assert!(read("a.png") == read("b.png") && read("a.png") == read("out/frame-0003-517ms.png"));
}

#[test]
fn a_transition_is_painted_as_it_goes() {
    let body = format!(
        "{BOX}<script>setTimeout(() => (box.style.cssText += 'transition: 1s linear; background: blue'), 100)</script>"
    );
    let [red, _, blue] = shoot(&body, "--until 600ms").1.at(9, 9);
    assert!((115..140).contains(&red) && (115..140).contains(&blue), "{red} {blue}");
    assert_eq!(shoot(&body, "").1.at(9, 9), BLUE);
}

#[test]
fn frames_end_at_their_limit_with_the_last() {
    let folder = site(&format!(
        "{BOX}<script>let n = 0; (function step() {{ box.style.background = n++ % 2 ? 'red' : 'lime';
        n < 1100 ? requestAnimationFrame(step) : (box.style.background = 'blue') }})()</script>"
    ));
    folder
        .loopglass("run index.html --viewport 16x16 --frames out")
        .exits(0)
        .says("the first 1,000 frames and the last");
    let names = frames_in(&folder);
    assert_eq!((names.len(), Picture::read(&folder, &format!("out/{}", names[1000])).at(9, 9)), (1001, BLUE));
}

#[test]
fn a_run_that_fails_keeps_its_screenshot() {
    let then = |code: &str| {
        format!(
            "{BOX}<script>setTimeout(() => {{ box.style.background = 'lime'; box.offsetTop; {code} }}, 100)</script>"
        )
    };
    for (code, options, exit_code, color) in [
        ("throw 1", "", 1, LIME),
        ("for (;;);", "--task-limit 60ms", 3, RED),
        ("for (const end = Date.now() + 500; Date.now() < end; );", "--until 300ms", 0, RED),
    ] {
        let (outcome, picture) = shoot(&then(code), options);
        assert_eq!((outcome.code, picture.at(9, 9)), (Some(exit_code), color), "{code}");
    }
}

#[test]
fn pictures_change_no_line_and_no_time() {
    let is_about_rendering = |case: &Case| {
        ["animations", "fonts", "geometry", "layout", "observers", "rendering", "scroll"]
            .iter()
            .any(|group| case.name.starts_with(group))
    };
    let (folder, mut count) = (site(""), 0);
    let path = |name| folder.0.path().join(name).display().to_string();
    for case in Case::all().into_iter().filter(is_about_rendering) {
        let report = |options: &[&str]| {
            let report = case
                .run("run", &[&["--json", "--seed", "1", "--date", "2020-01-01"], options].concat())
                .json();
            (report["lines"].clone(), report["page_time_ms"].clone())
        };
        assert_eq!(
            report(&[]),
            report(&["--screenshot", &path("a.png"), "--trace", &path("a.pftrace")]),
            "{}",
            case.name
        );
        count += 1;
    }
    assert!(count > 10);
}

#[test]
fn bad_images_and_fonts_are_left_out() {
    let with_font = |file| {
        format!("<style>@font-face {{ font-family: A; src: url({file}) }}</style><p style='font: 9px A'>A")
    };
    for (body, warning) in [
        ("<img src=cut.png>".into(), ""),
        ("<img src=huge.png>".into(), "20000 × 20000 pixels, and the limit is"),
        ("<img src=squares.ttf>".into(), "it is not an image"),
        ("<img src='data:image/svg+xml,<svg><g'>".into(), ""),
        ("<p style='height: 50px; background: url(none.png)'>".into(), "none.png: not found"),
        ("<p style='height: 50px; background: url(huge.png)'>".into(), "the limit is"),
        (with_font("lime.png"), "it is not a TrueType"),
        (with_font("cut.ttf"), "it is not a TrueType"),
        (with_font("corrupt.ttf"), ""),
        (with_font("none.ttf"), "none.ttf: not found"),
    ] {
        let (outcome, picture) = shoot(&body, "");
        outcome.exits(0).says(warning);
        assert_eq!(picture.at(30, 30), WHITE, "{body}");
    }
}

#[test]
fn absurd_sizes_are_painted_in_bounded_time() {
    for style in [
        "width: 1e9px; height: 1e9px; border: 1px dotted; border-radius: 1e8px",
        "width: 1e9px; height: 1e9px; border: 1px dashed; outline: 1px dotted",
        "width: 1e9px; height: 1e9px; background: url(lime.png) 0 0 / 0.01px space",
        "width: 1e9px; height: 1e9px; background: linear-gradient(red, blue) 0 0 / 1px 1px",
        "height: 50px; background: repeating-linear-gradient(red, blue 0.00001px)",
        "height: 50px; box-shadow: 0 0 1e9px 1e9px red, inset 0 0 1e9px blue",
        "font-size: 1e9px; text-decoration: underline wavy",
        "letter-spacing: 1e9px; text-decoration: underline dotted",
        "transform: scale(1e30); border-radius: 50%; background: red",
    ] {
        shoot(&format!("<div style='{style}'>Text</div>"), "").0.exits(0);
    }
}

#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_run() {
    let folder = site("<script>console.log('ran')</script>");
    folder
        .loopglass("run index.html --screenshot none/a.png")
        .exits(2)
        .prints("")
        .says("cannot write none/a.png");
    folder.loopglass("run index.html --screenshot index.html").exits(2).says("must end in .png");
    folder.loopglass("run index.html --frames lime.png").exits(2).prints("").says("cannot write lime.png");
}
