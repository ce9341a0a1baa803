//! Single-file components, compiled by the project's own `@vue/compiler-sfc`. <https://vuejs.org/api/sfc-spec>
//!
//! It runs apart from the page, whose clock must not show whether the result was in the cache.

use std::path::Path;

use protocol::modules::Syntax;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use super::{Config, Project, Purpose, cache::hexadecimal, helper::Helper};

/// This build needs nothing of Node.
const COMPILER: &str = "vue > @vue/compiler-sfc/dist/compiler-sfc.esm-browser.js";

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Component {
    pub code: String,
    /// Of its script.
    pub extension: String,
    /// It takes types from other files, so its text alone does not say what it compiles to.
    has_dependencies: bool,
}

impl Project {
    pub(super) fn compile_vue(&self, path: &Path, url: &Url, text: &str) -> Result<Component, String> {
        let compiler = self
            .resolve(url, COMPILER, Syntax::Import)?
            .ok_or("a .vue file needs a compiler, and `vue` 3 is not installed")?;
        let compiler_file = self.access.path_of(&compiler).and_then(|file| file.metadata().ok());
        let input = json!({
            "compiler": compiler,
            "version": format!("{:?}", compiler_file.map(|file| (file.len(), file.modified().ok()))),
            "path": path,
            "text": text,
            // Vite's own, so that snapshots match.
            "id": hexadecimal(&digest(&SHA256, self.config().name_of(path).as_bytes()).as_ref()[..4]),
            "hasStyles": self.purpose == Purpose::Page || self.config().processes_style(&format!("{}.css", path.display())),
        });
        let key = self.cache().map(|cache| (cache, cache.key(&[input.to_string().as_bytes()])));
        if let Some(component) = key.and_then(|(cache, key)| serde_json::from_slice(&cache.read(&key)?).ok())
        {
            return Ok(component);
        }

        let start = || {
            Helper::start(
                "vue",
                self.root(),
                self.purpose != Purpose::Page,
                Config::without_env_files(self.root()),
            )
        };
        let mut helper = self.vue.take().map_or_else(start, Ok).map_err(|error| error.to_string())?;
        let outcome: Result<Component, String> = helper.call(&input).map_err(|failure| failure.message)?;
        self.vue.set(Some(helper));
        let component = outcome?;
        if let Some((cache, key)) = key.filter(|_| !component.has_dependencies) {
            let _ = cache.write(&key, json!(component).to_string().as_bytes());
        }
        Ok(component)
    }
}
