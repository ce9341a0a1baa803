//! What we make of [the `test` object](https://vitest.dev/config/) of a config file.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use oxc_resolver::PathUtil;
use protocol::testing::TestFile;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{Error, Unsupported};

const INCLUDE: &str = "**/*.{test,spec}.?(c|m)[jt]s?(x)";
const EXCLUDE: [&str; 2] = ["**/node_modules/**", "**/.git/**"];
const ALSO_EXCLUDED_BEFORE_4: [&str; 4] = [
    "**/dist/**",
    "**/cypress/**",
    "**/.{idea,cache,output,temp}/**",
    "**/{karma,rollup,webpack,vite,vitest,jest,ava,babel,nyc,cypress,tsup,build,eslint,prettier}.config.*",
];
/// These are applied where the config is read and modules are served.
const FOR_THE_SITE: [&str; 5] = ["alias", "css", "deps", "root", "server"];

pub struct Settings {
    pub name: Option<String>,
    /// Where tests are looked for.
    pub folder: PathBuf,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Paths from the root, or the names of packages.
    pub setup_files: Vec<String>,
    pub snapshot_serializers: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub environment: String,
    pub page_url: Option<String>,
    pub name_pattern: Option<String>,
    pub is_silent: bool,
    /// Patterns of folders and config files, or whole configs. With any, the others here are not used.
    pub projects: Vec<Value>,
    /// For [`TestFile::options`].
    pub page_options: String,
    pub unsupported: Vec<Unsupported>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Strings {
    One(String),
    Many(Vec<String>),
}

/// The options that nothing has used yet.
struct Options(Map<String, Value>);

impl Options {
    fn take<T: DeserializeOwned>(&mut self, name: &'static str) -> Result<Option<T>, Error> {
        serde_json::from_value(self.0.remove(name).unwrap_or_default())
            .map_err(|error| Error::Option { name, reason: error.to_string() })
    }

    fn strings(&mut self, name: &'static str) -> Result<Option<Vec<String>>, Error> {
        Ok(self.take(name)?.map(|strings| match strings {
            Strings::One(one) => vec![one],
            Strings::Many(many) => many,
        }))
    }

    /// Takes the one option of an environment that we use.
    fn page_url(&mut self, environment: &str) -> Option<String> {
        let all = self.0.get_mut("environmentOptions")?.as_object_mut()?;
        let name = if environment == "happy-dom" { "happyDOM" } else { environment };
        let url = all.get_mut(name)?.as_object_mut()?.remove("url");
        all.retain(|_, options| options.as_object().is_none_or(|options| !options.is_empty()));
        url?.as_str().map(Into::into)
    }
}

impl Settings {
    /// `version` is the major version of the project's Vitest, on which the defaults depend.
    pub fn read(test: Map<String, Value>, root: &Path, version: u32) -> Result<Self, Error> {
        let (for_page, others): (Map<_, _>, Map<_, _>) =
            test.into_iter().partition(|(name, _)| TestFile::OPTIONS.contains(&name.as_str()));
        let name = for_page.get("name").and_then(|name| name.get("label").unwrap_or(name).as_str());
        let mut options = Options(others);
        FOR_THE_SITE.iter().for_each(|name| drop(options.0.remove(*name)));
        let default_exclude = || {
            let older = ALSO_EXCLUDED_BEFORE_4.into_iter().filter(|_| version < 4);
            EXCLUDE.into_iter().chain(older).map(Into::into).collect()
        };
        let as_text = |(name, value): (String, Value)| {
            (name, value.as_str().map_or_else(|| value.to_string(), Into::into))
        };
        let environment = options.take("environment")?.unwrap_or_else(|| "node".to_owned());
        Ok(Self {
            name: name.map(Into::into),
            folder: root.join(options.take::<String>("dir")?.unwrap_or_default()).normalize(),
            include: options.strings("include")?.unwrap_or_else(|| vec![INCLUDE.into()]),
            exclude: options.strings("exclude")?.unwrap_or_else(default_exclude),
            setup_files: options.strings("setupFiles")?.unwrap_or_default(),
            snapshot_serializers: options.strings("snapshotSerializers")?.unwrap_or_default(),
            env: options.take::<Map<_, _>>("env")?.into_iter().flatten().map(as_text).collect(),
            page_url: options.page_url(&environment),
            name_pattern: options
                .take::<Value>("testNamePattern")?
                .and_then(|pattern| pattern.get("$regexp").unwrap_or(&pattern).as_str().map(Into::into)),
            is_silent: options.take::<Value>("silent")?.is_some_and(|value| value != false),
            projects: options.take("projects")?.or(options.take("workspace")?).unwrap_or_default(),
            unsupported: Unsupported::among(&options.0, &environment),
            environment,
            page_options: Value::Object(for_page).to_string(),
        })
    }
}

/// The environment that a test file's own comment asks for.
pub fn environment_of(source: &str) -> Option<&str> {
    let (_, rest) =
        ["@vitest-environment ", "@jest-environment "].iter().find_map(|tag| source.split_once(tag))?;
    rest.trim_start().split(|character: char| !character.is_alphanumeric() && character != '-').next()
}
