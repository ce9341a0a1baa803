//! `vite.config.*` and `vitest.config.*`. A config is a program, so it runs in a renderer, with stand-ins for Vite.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use oxc_resolver::PathUtil;
use protocol::{Diagnostic, Place};
use regex_lite::{Regex, RegexBuilder};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    access::{is_in_package, read_manifest, route},
    helper::Helper,
};
use crate::InputError;

const EXTENSIONS: [&str; 6] = ["ts", "mts", "cts", "js", "mjs", "cjs"];

#[derive(Clone, Default)]
pub struct Config {
    pub file: Option<PathBuf>,
    /// Absolute, after `root` and `test.root`.
    pub root: PathBuf,
    /// Vitest's options. A regular expression is `{"$regexp", "flags"}`, and a function is `{"$function"}`.
    pub test: Value,
    /// The plugins whose work is left undone.
    pub plugins: Vec<String>,
    /// The config, and the user's files that it imports.
    pub files: Vec<PathBuf>,
    pub(super) settings: Settings,
}

/// What `config.cjs` makes of Vite's many ways to say each thing.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Settings {
    root: Option<String>,
    aliases: Vec<(Pattern, String)>,
    pub conditions: Vec<String>,
    pub main_fields: Option<Vec<String>>,
    pub extensions: Option<Vec<String>>,
    pub dedupe: Vec<String>,
    /// Each name with the code of its value.
    pub define: BTreeMap<String, String>,
    pub has_no_env_files: bool,
    pub env_dir: Option<String>,
    pub env_prefixes: Option<Vec<String>>,
    pub base: Option<String>,
    pub jsx: Jsx,
    /// The packages that tests treat as the user's own code.
    pub inline: Value,
    styles: Vec<Pattern>,
    styles_left_out: Vec<Pattern>,
    pub keeps_class_names: bool,
    pub has_camel_case_classes: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Jsx {
    pub is_automatic: Option<bool>,
    pub import_source: Option<String>,
    pub factory: Option<String>,
    pub fragment: Option<String>,
}

/// A JavaScript regular expression, as its source and flags.
#[derive(Clone, Deserialize)]
#[serde(try_from = "(String, String)")]
struct Pattern(Regex);

impl TryFrom<(String, String)> for Pattern {
    type Error = String;

    fn try_from((source, flags): (String, String)) -> Result<Self, String> {
        let built = RegexBuilder::new(&source).case_insensitive(flags.contains('i')).build();
        built.map(Self).map_err(|error| format!("/{source}/ is not supported: {error}"))
    }
}

#[derive(Deserialize)]
struct Printed {
    test: Value,
    plugins: Vec<String>,
    settings: Settings,
}

fn find(folder: &Path, tools: &[&str]) -> Option<PathBuf> {
    let names =
        tools.iter().flat_map(|tool| EXTENSIONS.map(|extension| format!("{tool}.config.{extension}")));
    names.map(|name| folder.join(name)).find(|path| path.is_file())
}

pub(super) fn uses_vite(folder: &Path) -> bool {
    let lists_it = |manifest: Value| {
        ["dependencies", "devDependencies"].iter().any(|list| manifest[list].get("vite").is_some())
    };
    read_manifest(folder).is_some_and(lists_it) || find(folder, &["vite"]).is_some()
}

impl Config {
    /// For tests: `file`, or else the config in `root`. Having none is no error.
    pub fn read(root: &Path, file: Option<&Path>) -> Result<Self, InputError> {
        Self::read_project(root, file, None)
    }

    /// The config of the entry at this position of `test.projects`, which must be an object or a function.
    pub fn inline_project(&self, index: usize) -> Result<Self, InputError> {
        Self::read_project(&self.root, self.file.as_deref(), Some(index))
    }

    fn read_project(root: &Path, file: Option<&Path>, project: Option<usize>) -> Result<Self, InputError> {
        let real =
            |path: &Path| Path::new(".").join(path).canonicalize().map_err(InputError::unreadable(path));
        let root = real(root)?;
        match file.map(real).transpose()?.or_else(|| find(&root, &["vitest", "vite"])) {
            Some(file) => Self::evaluate(root, file, true, project),
            None => Ok(Self::empty(root)),
        }
    }

    /// That of the package that the folder is in. A page can often do without, so a failure is only a warning.
    pub(super) fn for_page(served: &Path) -> (Self, Option<String>) {
        let package =
            served.ancestors().find(|folder| folder.join("package.json").is_file()).unwrap_or(served);
        let mut folders = served.ancestors().take_while(|folder| folder.starts_with(package));
        let Some((folder, file)) = folders.find_map(|folder| Some((folder, find(folder, &["vite"])?))) else {
            return (Self::empty(served.into()), None);
        };
        match Self::evaluate(folder.into(), file, false, None) {
            Ok(config) => (config, None),
            Err(error) => {
                let at = if let InputError::Malformed { place, .. } = &error {
                    format!(" (at {place})")
                } else {
                    String::new()
                };
                (Self::empty(served.into()), Some(format!("Vite's config is left out: {error}{at}")))
            }
        }
    }

    fn empty(root: PathBuf) -> Self {
        Self { root, test: json!({}), ..Self::default() }
    }

    pub(super) fn without_env_files(root: &Path) -> Self {
        Self {
            settings: Settings { has_no_env_files: true, ..Settings::default() },
            ..Self::empty(root.into())
        }
    }

    fn evaluate(
        root: PathBuf,
        file: PathBuf,
        is_for_tests: bool,
        project: Option<usize>,
    ) -> Result<Self, InputError> {
        let folder = if file.starts_with(&root) { &root } else { file.parent().unwrap_or(&root) };
        let mut helper = Helper::start("config", folder, is_for_tests, Self::empty(root.clone()))?;
        let (outcome, site) = (helper.call(&json!([file, project])), &helper.site);
        let Printed { test, plugins, settings } = outcome.map_err(|failure| {
            let Diagnostic { message, place, source_line, stack, .. } = *failure;
            let problem =
                site.localize(message.trim_start_matches("Uncaught ").trim_start_matches("(in promise) "));
            match place.filter(|place| place.file.starts_with("http")).zip(source_line) {
                Some((place, line)) => InputError::Malformed {
                    message: format!("cannot read the config: {problem}"),
                    place: Place { file: site.localize(&place.file), ..place },
                    line,
                },
                None => {
                    let frame = stack.iter().find(|frame| {
                        frame.place.file.starts_with("http") && !frame.place.file.contains("[eval]")
                    });
                    let name = frame.map_or_else(
                        || file.display().to_string(),
                        |frame| site.localize(&frame.place.to_string()),
                    );
                    InputError::Unusable(format!("cannot use {name}: {problem}"))
                }
            }
        })?;
        let root = root.join(settings.root.as_deref().unwrap_or_default()).normalize();
        let mut files = site.files_loaded_by(&file);
        files.retain(|path| !is_in_package(path));
        Ok(Self {
            root: root.canonicalize().map_err(InputError::unreadable(&root))?,
            file: Some(file),
            test,
            plugins,
            files,
            settings,
        })
    }

    /// The folder that the config is in, whatever it says of the root.
    pub(super) fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(&self.root)
    }

    /// The path from the root.
    pub(super) fn name_of(&self, path: &Path) -> String {
        let (steps, rest) = route(&self.root, path);
        format!("{}{}", "../".repeat(steps), rest.display())
    }

    /// What the first alias that matches makes of the specifier.
    pub(super) fn alias(&self, specifier: &str) -> Option<String> {
        let (Pattern(pattern), replacement) =
            self.settings.aliases.iter().find(|(pattern, _)| pattern.0.is_match(specifier))?;
        Some(pattern.replace(specifier, replacement).into_owned())
    }

    /// Vitest empties every style sheet that `test.css` does not ask for.
    pub(super) fn processes_style(&self, path: &str) -> bool {
        let has_it = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.0.is_match(path));
        has_it(&self.settings.styles) && !has_it(&self.settings.styles_left_out)
    }
}
