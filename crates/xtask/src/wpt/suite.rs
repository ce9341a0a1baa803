//! Finds the tests, and writes the pages that the suite's own server would make for its scripts.
//!
//! <https://web-platform-tests.org/writing-tests/testharness.html>

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex_lite::Regex;
use walkdir::{DirEntry, WalkDir};

use super::site;

const HELPER_FOLDERS: &[&str] = &["resources", "support", "tools"];
const PAGE_EXTENSIONS: &[&str] = &[".html", ".htm", ".xhtml", ".xht", ".svg", ".xml"];
/// A subtest for each character of each Asian encoding: too slow to run unless asked for by name.
const BULK_FOLDERS: &str = "legacy-mb-";

pub struct Test {
    /// Relative to the site, with the variant's query.
    pub url: String,
    /// The path by which it was asked for.
    pub group: String,
    pub is_long: bool,
}

/// A file's `<meta>` elements or `// META:` lines.
struct Metadata<'a>(Vec<(&'a str, &'a str)>);

pub fn prepare(site: &Path, paths: &[&str]) -> Result<Vec<Test>> {
    let mut tests = BTreeMap::new();
    for group in paths {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_skipped = HELPER_FOLDERS.contains(&&*name) || name.starts_with(BULK_FOLDERS);
            entry.depth() == 0 || !(is_skipped || name.contains("-manual."))
        };
        let entries = WalkDir::new(site.join(source_of(group))).into_iter().filter_entry(is_wanted);
        let entries: Vec<_> = entries.collect::<Result<_, _>>()?;
        let mut found = Vec::new();
        for entry in entries.iter().filter(|entry| entry.file_type().is_file()) {
            let path = entry.path().strip_prefix(site)?.to_string_lossy();
            if is_generated(site, &path) {
                continue;
            }
            let text = String::from_utf8_lossy(&fs::read(entry.path())?).into_owned();
            if is_for_other_workers(&path, &text) {
                continue;
            }
            let (pages, metadata) = pages_of(site, &path, &text)?;
            let mut variants: Vec<_> = metadata.all("variant").collect();
            if variants.is_empty() {
                variants.push("");
            }
            let is_long = metadata.all("timeout").any(|timeout| timeout == "long");
            for page in pages {
                let urls = variants.iter().map(|variant| format!("{page}{variant}"));
                found.extend(urls.map(|url| Test { url, group: group.to_string(), is_long }));
            }
        }
        found.retain(|test| source_of(group) == *group || test.url.starts_with(group));
        ensure!(!found.is_empty(), "{group} holds no test");
        tests.extend(found.into_iter().map(|test| (test.url.clone(), test)));
    }
    Ok(tests.into_values().collect())
}

/// The file behind a URL, so that a test can be asked for by the name that the results give it.
fn source_of(url: &str) -> String {
    static WRAPPER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\.(any|window|worker)(\.worker(-module)?)?\.html$"));
    WRAPPER.replace(url.split(['?', '#']).next().unwrap_or(url), ".$1.js").into_owned()
}

/// Whether a file of `workers` is about shared workers, and makes no dedicated one.
fn is_for_other_workers(path: &str, text: &str) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)shared-?worker"));
    static DEDICATED: LazyLock<Regex> = LazyLock::new(|| pattern(r"new Worker\b"));
    path.starts_with("workers/")
        && (NAME.is_match(path) || text.contains("new SharedWorker"))
        && !DEDICATED.is_match(text)
}

fn is_generated(site: &Path, path: &str) -> bool {
    let source = source_of(&path.replace(".any.worker.js", ".any.worker.html"));
    source != path && site.join(source).exists()
}

/// The pages that run a file's tests: none, if it has none.
fn pages_of<'a>(site: &Path, path: &str, text: &'a str) -> Result<(Vec<String>, Metadata<'a>)> {
    let Some(stem) = path.strip_suffix(".js") else {
        let is_test = PAGE_EXTENSIONS.iter().any(|extension| path.ends_with(extension))
            && ["/testharness.js", "/testharnessreport.js"].iter().all(|script| text.contains(script));
        return Ok(if is_test {
            (vec![path.into()], Metadata::of_page(text))
        } else {
            (vec![], Metadata(vec![]))
        });
    };
    let metadata = Metadata::of_script(text);
    let own_url = format!("/{path}");
    let scripts = || metadata.all("script").chain([own_url.as_str()]);
    let in_window = || scripts().map(|url| format!("<script src=\"{url}\"></script>\n")).collect::<String>();
    let in_worker = |url: &str, kind: &str| {
        format!(
            "<script>fetch_tests_from_worker(new Worker({url:?} + location.search, {{ type: {kind:?} }}))</script>\n"
        )
    };
    let mut pages = Vec::new();
    let mut add_page = |suffix: &str, body: String| {
        pages.push(format!("{stem}{suffix}.html"));
        site::write(&site.join(format!("{stem}{suffix}.html")), &metadata.page(&body))
    };
    match stem.rsplit_once('.').map(|(_, kind)| kind) {
        Some("window") => add_page("", in_window())?,
        Some("worker") => add_page("", in_worker(&own_url, "classic"))?,
        Some("any") => {
            if metadata.runs_in(&["window", "default"]) {
                add_page("", format!("<script>{}</script>\n{}", metadata.prelude(true), in_window()))?;
            }
            let worker_scripts = || ["/resources/testharness.js"].into_iter().chain(scripts());
            let mut add_worker = |suffix: &str, kind: &str, imports: String| {
                let script = format!("{stem}{suffix}.js");
                site::write(
                    &site.join(&script),
                    &format!("{}\n{imports}done();\n", metadata.prelude(false)),
                )?;
                add_page(suffix, in_worker(&format!("/{script}"), kind))
            };
            if metadata.runs_in(&["dedicatedworker", "worker", "default"]) {
                add_worker(
                    ".worker",
                    "classic",
                    worker_scripts().map(|url| format!("importScripts({url:?});\n")).collect(),
                )?;
            }
            if metadata.runs_in(&["dedicatedworker-module", "worker-module"]) {
                add_worker(
                    ".worker-module",
                    "module",
                    worker_scripts().map(|url| format!("import {url:?};\n")).collect(),
                )?;
            }
        }
        _ => {}
    }
    Ok((pages, metadata))
}

impl<'a> Metadata<'a> {
    fn of_script(text: &'a str) -> Self {
        static LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^//\s*META:\s*(\w+)=(.*)"));
        let lines = text.lines().map_while(|line| Some(LINE.captures(line)?.extract().1));
        Self(lines.map(|[key, value]| (key, value.trim())).collect())
    }

    fn of_page(text: &'a str) -> Self {
        static ATTRIBUTE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"(\w+)=(?:"([^"]*)"|'([^']*)'|([^\s>]*))"#));
        let pairs = text.split("meta ").skip(1).filter_map(|rest| {
            let attributes = || ATTRIBUTE.captures_iter(rest.split('>').next().unwrap_or(rest));
            let value = |name| attributes().find(|found| &found[1] == name)?.iter().skip(2).flatten().next();
            Some((value("name")?.as_str(), value("content")?.as_str()))
        });
        Self(pairs.collect())
    }

    fn all(&self, key: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(name, _)| *name == key).map(|(_, value)| *value)
    }

    fn runs_in(&self, globals: &[&str]) -> bool {
        self.all("global")
            .next()
            .unwrap_or("default")
            .split(',')
            .any(|global| globals.contains(&global.trim()))
    }

    /// What an `.any.js` test may ask about where it runs.
    fn prelude(&self, is_window: bool) -> String {
        let title =
            self.all("title").map(|title| format!(" self.META_TITLE = {title:?};").replace('<', "\\x3c"));
        format!(
            "self.GLOBAL = {{ isWindow: () => {is_window}, isWorker: () => {}, isShadowRealm: () => false }};{}",
            !is_window,
            title.collect::<String>()
        )
    }

    fn page(&self, body: &str) -> String {
        let title = self.all("title").map(|title| format!("<title>{title}</title>\n"));
        let timeout = self.all("timeout").map(|timeout| format!("<meta name=timeout content={timeout}>\n"));
        let head: String = title.chain(timeout).collect();
        format!(
            "<!doctype html>\n<meta charset=utf-8>\n{head}<script src=/resources/testharness.js></script>\n\
             <script src=/resources/testharnessreport.js></script>\n<div id=log></div>\n{body}"
        )
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_gives_a_test_for_each_global_and_variant() -> Result<()> {
        let shell = xshell::Shell::new()?;
        let site = shell.create_temp_dir()?;
        shell.change_dir(site.path());
        let harness =
            "<script src=/resources/testharness.js></script><script src=/resources/testharnessreport.js>";
        shell.write_file("d/a.any.js", "// META: variant=?1\n// META: variant=?2\n")?;
        shell.write_file("d/b.any.js", "// META: global=sharedworker,window\n")?;
        shell.write_file("d/c.html", format!("<meta content='?x' name=\"variant\">{harness}"))?;
        shell.write_file("d/resources/frame.html", harness)?;
        shell.write_file("d/helper.js", "")?;
        let urls = |paths| {
            Ok::<Vec<_>, anyhow::Error>(
                prepare(site.path(), paths)?.into_iter().map(|test| test.url).collect(),
            )
        };
        let all = [
            "d/a.any.html?1",
            "d/a.any.html?2",
            "d/a.any.worker.html?1",
            "d/a.any.worker.html?2",
            "d/b.any.html",
            "d/c.html?x",
        ];
        assert_eq!(urls(&["d"])?, all);
        assert_eq!(urls(&["d/b.any.js", "d"])?, all);
        assert_eq!(urls(&["d/a.any.worker.html?2"])?, ["d/a.any.worker.html?2"]);
        Ok(())
    }

    #[test]
    fn a_file_with_any_dedicated_worker_counts() {
        assert!(is_for_other_workers("workers/shared-worker-a.html", ""));
        assert!(is_for_other_workers("workers/a.html", "new SharedWorker('a')"));
        assert!(!is_for_other_workers("workers/SharedWorker-a.html", "new Worker('a')"));
        assert!(!is_for_other_workers("workers/a.worker.js", "'SharedWorker' in self"));
    }
}
