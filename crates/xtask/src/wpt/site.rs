//! Turns the suite into a folder that needs no more than a static server.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex_lite::{Captures, Regex};
use walkdir::WalkDir;

/// Fills `site` with the files of `suite`, and then with those of `overlay`.
pub fn build(suite: &Path, overlay: &Path, site: &Path) -> Result<()> {
    if site.exists() {
        fs::remove_dir_all(site)?;
    }
    for tree in [suite, overlay] {
        let is_served = |path: &Path| path != tree.join("tools") && path != tree.join(".git");
        for entry in WalkDir::new(tree).into_iter().filter_entry(|entry| is_served(entry.path())) {
            let entry = entry?;
            let path = entry.path().strip_prefix(tree)?;
            let copy = site.join(path);
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy)?;
            } else if tree == overlay {
                write(&copy, &fs::read_to_string(entry.path())?)?;
            } else if entry.file_name().to_string_lossy().contains(".sub.")
                && let Ok(template) = fs::read_to_string(entry.path())
            {
                write(&copy, &fill_in(&template, &path.to_string_lossy()))?;
            } else {
                // Not a symbolic link, since loopglass follows none out of its root.
                fs::hard_link(entry.path(), &copy).or_else(|_| fs::copy(entry.path(), &copy).map(drop))?;
            }
        }
    }
    // The suite's own server has this alias.
    fs::copy(site.join("resources/webidl2/lib/webidl2.js"), site.join("resources/WebIDLParser.js"))
        .with_context(|| format!("{} does not hold the web-platform-tests", suite.display()))?;
    Ok(())
}

/// Replaces a file without writing through a link to the suite's copy.
pub fn write(path: &Path, text: &str) -> Result<()> {
    if path.exists() {
        fs::remove_file(path)?;
    }
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

/// <https://web-platform-tests.org/writing-tests/server-pipes.html#sub>
///
/// Other hosts and ports get names of their own, where nothing answers. What depends on the request stays as it is.
fn fill_in(template: &str, path: &str) -> String {
    static FIELD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{\{(\w+)(?:\[([^\]]*)\])?(?:\[([^\]]*)\])?\}\}").expect("a valid pattern")
    });
    let host = |labels: &[&str]| {
        labels.iter().filter(|label| !label.is_empty()).map(|label| format!("{label}.")).collect::<String>()
            + "localhost"
    };
    let value = |field: &Captures| {
        let part = |index| field.get(index).map_or("", |part| part.as_str());
        match (part(1), part(2), part(3)) {
            ("host", ..) | ("location", "host" | "hostname", _) => host(&[]),
            ("domains", subdomain, _) => host(&[subdomain]),
            ("hosts", domain, subdomain) => host(&[subdomain, domain]),
            ("ports", "http", "0") | ("location", "port", _) => "80".into(),
            ("ports", "https", "0") => "443".into(),
            ("ports", _, index) => format!("800{index}"),
            ("location", "scheme", _) => "http".into(),
            ("location", "server", _) => "http://localhost".into(),
            ("location", "path" | "pathname", _) => format!("/{path}"),
            _ => part(0).into(),
        }
    };
    FIELD.replace_all(template, value).into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn templates_name_our_origin_and_keep_others_apart() {
        let template =
            "{{host}}:{{ports[http][0]}}{{location[path]}} {{hosts[alt][www]}}:{{ports[http][1]}} {{GET[a]}}";
        assert_eq!(
            super::fill_in(template, "a/b.js"),
            "localhost:80/a/b.js www.alt.localhost:8001 {{GET[a]}}"
        );
    }
}
