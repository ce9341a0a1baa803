//! The repository's `examples` folder, and the editor's three texts as files to run.

use std::{fs, io, path::Path};

use serde::{Deserialize, Serialize};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// What the editor holds.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Draft {
    script: String,
    html: String,
    actions: String,
}

#[derive(Serialize)]
pub(crate) struct Example {
    name: &'static str,
    title: &'static str,
    draft: Draft,
}

/// Those named `NN-name.js` or `NN-name.html`. The other files are for them to load.
pub(crate) fn examples() -> Vec<Example> {
    let example = |&(file, text): &(&'static str, &'static str)| {
        let (name, extension) =
            file.split_once('.').filter(|_| file.starts_with(|first: char| first.is_ascii_digit()))?;
        let actions = FILES.iter().find(|(other, _)| other.strip_suffix(".actions") == Some(name));
        let mut draft = Draft { actions: actions.map_or("", |(_, text)| text).into(), ..Draft::default() };
        match extension {
            "js" => draft.script = text.into(),
            "html" => draft.html = text.into(),
            _ => return None,
        }
        let comment = text.lines().find_map(|line| {
            line.trim().strip_prefix("//").or(line.split_once("<!--").map(|(_, rest)| rest))
        });
        Some(Example { name, title: comment.map_or(name, |line| line.trim_end_matches("-->").trim()), draft })
    };
    FILES.iter().filter_map(example).collect()
}

/// So that an example finds what it loads.
pub(crate) fn unpack(folder: &Path) -> io::Result<()> {
    FILES.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, text)
    })
}

impl Draft {
    /// Returns the arguments that run it from that folder.
    pub fn write(&self, folder: &Path) -> io::Result<Vec<&'static str>> {
        let (has_script, has_html) = (!self.script.trim().is_empty(), !self.html.trim().is_empty());
        let tag = if has_script { "\n<script src=\"script.js\"></script>" } else { "" };
        fs::write(folder.join("script.js"), &self.script)?;
        fs::write(folder.join("index.html"), format!("{}{tag}", self.html))?;
        fs::write(folder.join("actions"), &self.actions)?;
        let (target, home) = (
            if has_html { "index.html" } else { "script.js" },
            if has_script { "script.js" } else { "index.html" },
        );
        Ok(vec![target, "--actions", "actions", "--home", home])
    }
}
