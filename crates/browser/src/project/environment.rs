//! `import.meta.env`, `process.env` and `define`. <https://vite.dev/guide/env-and-mode>

use std::{collections::BTreeMap, env, fs, path::Path};

use serde_json::{Value, json};

use super::{Project, Purpose};
use crate::input::read_text;

type Variables = BTreeMap<String, String>;

/// All that tests see of our own environment, apart from what Vite would put in a page.
const PASSED_ON: [&str; 3] = ["CI", "TZ", "LANG"];

/// A `.env` file. `${NAME}` stands for an earlier variable.
fn parse(text: &str, variables: &mut Variables) {
    let entry = regex_lite::Regex::new(
        r#"(?mR)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:'([^']*)'|"((?:\\.|[^"\\])*)"|([^#\r\n]*))"#,
    );
    let reference = regex_lite::Regex::new(r"\\\$|\$\{(\w+)\}|\$(\w+)");
    let (Ok(entry), Ok(reference)) = (entry, reference) else { return };
    // Each line could otherwise double the last.
    let mut room = 1_usize << 20;
    for found in entry.captures_iter(text) {
        let quoted = found.get(3).map(|value| value.as_str().replace("\\n", "\n"));
        let value = quoted
            .or_else(|| Some(found.get(2).or(found.get(4))?.as_str().trim().into()))
            .unwrap_or_default();
        let value = reference.replace_all(&value, |name: &regex_lite::Captures| {
            let Some(name) = name.get(1).or(name.get(2)) else { return "$".into() };
            let known =
                variables.get(name.as_str()).filter(|known| known.len() <= room).cloned().unwrap_or_default();
            room -= known.len();
            known
        });
        variables.insert(found[1].into(), value.into_owned());
    }
}

impl Project {
    /// A config may name any folder, and a file may be a link. Neither leads out of the project.
    fn read_env_file(&self, path: &Path, variables: &mut Variables) {
        let is_for_tests = matches!(self.purpose, Purpose::Tests | Purpose::Helper { is_for_tests: true });
        let limit = if is_for_tests { self.access.workspace() } else { self.config().folder() };
        let is_env =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".env"));
        let path = fs::canonicalize(path)
            .ok()
            .filter(|path| path.starts_with(limit) && is_env(path) && path.is_file());
        path.and_then(|path| read_text(&path).ok()).inspect(|text| parse(text, variables));
    }

    /// The text of `loopglass:environment`.
    pub(super) fn environment(&self) -> String {
        let (config, is_page) = (self.config(), self.purpose == Purpose::Page);
        let settings = &config.settings;
        let mode = if matches!(self.purpose, Purpose::Page | Purpose::Helper { is_for_tests: false }) {
            "development"
        } else {
            "test"
        };
        let (folder, mut in_files) =
            (config.root.join(settings.env_dir.as_deref().unwrap_or_default()), Variables::new());
        let endings = [String::new(), ".local".into(), format!(".{mode}"), format!(".{mode}.local")];
        for ending in endings.iter().filter(|_| !settings.has_no_env_files) {
            self.read_env_file(&folder.join(format!(".env{ending}")), &mut in_files);
        }
        let is_public = |name: &str| match &settings.env_prefixes {
            Some(prefixes) => prefixes.iter().any(|prefix| !prefix.is_empty() && name.starts_with(prefix)),
            None => name.starts_with("VITE_"),
        };
        // A config does not get to choose which of our own variables are public.
        let ours = env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        let ours =
            ours.filter(|(name, _)| name.starts_with("VITE_") || !is_page && PASSED_ON.contains(&&**name));
        let public = in_files.clone().into_iter().filter(|(name, _)| is_public(name)).chain(ours);
        let mut variables: serde_json::Map<_, _> =
            public.map(|(name, value)| (name, Value::from(value))).collect();
        let base = settings.base.as_deref().filter(|base| base.starts_with('/')).unwrap_or("/");
        let built_in = json!({ "MODE": mode, "BASE_URL": base, "DEV": true, "PROD": false, "SSR": false });
        variables.extend(
            built_in.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), value.clone())),
        );

        let mut values = json!({ "env": variables, "define": settings.define });
        if !is_page {
            values["root"] = json!(config.root);
            values["mode"] = json!(mode);
            values["testEnv"] = config.test["env"].clone();
            values["inline"] = settings.inline.clone();
            values["system"] = json!([env::consts::OS, env::consts::ARCH]);
        }
        if matches!(self.purpose, Purpose::Helper { .. }) {
            values["inFiles"] = json!(in_files);
        }
        format!("Object.assign(exports, {values});\n{}", include_str!("builtins/loopglass/define.cjs"))
    }
}
