//! A finding as a Playwright test. All that comes from the page or the user goes into it as JSON, and so stays data.

use std::{io, path::Path};

use explore::{Event, Finding, Kind, Symptom, Turn};
use protocol::{Action, Verb};
use serde_json::{Value, json};

/// The part that is the same in every test. It follows the constants that it reads.
const DRIVER: &str = include_str!("playwright.mjs.in");

fn describe(Turn { pause, event }: &Turn) -> Value {
    let (verb, words) = match event {
        Event::Reply { url, nth } => ("reply", json!([url, nth])),
        Event::Request { url, nth } => ("request", json!([url, nth])),
        Event::Load => ("load", json!([])),
        Event::End | Event::Input(Action::Wait(_) | Action::Hide | Action::Show { .. }) => {
            ("wait", json!([]))
        }
        Event::Input(Action::Press(keys)) => ("press", keys.iter().map(|key| json!(key.key)).collect()),
        Event::Input(Action::Wheel(x, y)) => ("wheel", json!([x, y])),
        Event::Input(Action::Resize(size)) => ("resize", json!([size.width, size.height])),
        Event::Input(Action::On { selector, verb }) => match verb {
            Verb::Hover => ("hover", json!([selector])),
            Verb::Wheel(x, y) => ("wheel", json!([x, y, selector])),
            Verb::ScrollIntoView => ("scroll", json!([selector])),
            Verb::Click => ("click", json!([selector])),
            Verb::DoubleClick => ("dblclick", json!([selector])),
            Verb::Check(is_checked) => ("check", json!([selector, is_checked])),
            Verb::Type(text) if text.is_empty() => ("focus", json!([selector])),
            Verb::Type(text) => ("type", json!([text])),
            Verb::Select(options) => ("select", json!([selector, options])),
            Verb::Expect(text) => ("expect", json!([selector, text])),
        },
    };
    let head = [json!(pause.as_millis() as u64), json!(verb)];
    head.into_iter().chain(words.as_array().into_iter().flatten().cloned()).collect()
}

fn list(items: impl IntoIterator<Item = Value>) -> String {
    format!("[\n{}]", items.into_iter().map(|item| format!("  {item},\n")).collect::<String>())
}

/// The way from one folder to another, so that the test still works in another checkout.
pub fn relative(from: &Path, to: &Path) -> io::Result<String> {
    let (from, to) = (from.canonicalize()?, to.canonicalize()?);
    let (steps, down) = browser::route(&from, &to);
    Ok(down.iter().fold("../".repeat(steps), |way, name| way + &name.to_string_lossy() + "/"))
}

/// The test, or why there can be none. `usual` is the undisturbed run, and `root` leads from the test to the site's folder.
pub fn test(
    finding: &Finding,
    usual: &[Turn],
    story: &[String],
    root: Option<&str>,
) -> Result<String, String> {
    if finding.symptom.kind() == Kind::Limit {
        return Err(
            "the page hangs or runs out of memory, which a test cannot tell from a slow machine".into()
        );
    }
    let (found, url) = (explore::turns(&finding.graph, &finding.job)?, finding.job.target.url());
    let path = url.as_str().strip_prefix(&url.origin().ascii_serialization());
    let page = path.filter(|_| root.is_some()).unwrap_or(url.as_str());
    let (usual, words) = match &finding.symptom {
        Symptom::Text(difference) => (list(usual.iter().map(describe)), json!(difference.words)),
        Symptom::Failure(_) => ("null".into(), json!([])),
    };
    Ok(format!(
        "// Written by `loopglass explore`. It fails for as long as the page has this race.
import {{ statSync }} from \"node:fs\";
import {{ join, resolve }} from \"node:path\";
import {{ setTimeout as sleep }} from \"node:timers/promises\";
import {{ fileURLToPath }} from \"node:url\";
import {{ expect, test }} from \"@playwright/test\";

const STORY = {story};
/** A path in ROOT, which the test serves itself, or the whole URL of a page on a server of yours. */
const PAGE = process.env.LOOPGLASS_PAGE ?? {page};
const ROOT = resolve(fileURLToPath(import.meta.url), \"..\", {root});
const VIEWPORT = {{ width: {width}, height: {height} }};
/** The order that breaks the page. Each turn is a pause in ms, and then a request, a reply or what the user does. */
const FOUND = {found};
/** If the race shows as wrong text: the usual order, the words that differed, and the parts that do not count. */
const USUAL = {usual};
const WORDS = {words};
const IGNORED = {ignored};

{DRIVER}",
        story = list(story.iter().map(|sentence| json!(sentence))),
        page = json!(page),
        width = finding.job.viewport.width,
        height = finding.job.viewport.height,
        root = json!(root.unwrap_or_default()),
        found = list(found.iter().map(describe)),
        ignored = json!(finding.job.ignored),
    ))
}
