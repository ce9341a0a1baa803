//! A site's folder as its bundler sees it. This answers the renderers' [`Query`]s.

mod access;
mod builtins;
mod cache;
mod config;
mod css;
mod environment;
mod files;
mod glob;
mod helper;
mod resolve;
mod vue;

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

pub use access::route;
pub(crate) use access::{Access, climb};
pub(crate) use cache::Tickets;
pub use cache::cache_folder;
pub use config::Config;
use protocol::{
    Target,
    modules::{Found, Query, Rules, Syntax},
};
use url::Url;

use crate::Site;

/// What the site's runs are for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Page,
    Tests,
    /// Running a config or a compiler, which are Node programs.
    Helper {
        is_for_tests: bool,
    },
}

/// Each part is made on first need, so a page that imports nothing pays for none.
pub(crate) struct Project {
    purpose: Purpose,
    pub access: Access,
    /// With the reason, if the project's own could not be read.
    config: OnceCell<(Config, Option<String>)>,
    resolvers: OnceCell<resolve::Resolvers>,
    cache: OnceCell<Option<cache::Cache>>,
    vue: Cell<Option<helper::Helper>>,
    is_vite_page: OnceCell<bool>,
    /// Whether the `package.json` in a folder, if there is one, says that its scripts are modules.
    module_folders: RefCell<BTreeMap<PathBuf, Option<bool>>>,
    /// What each file has asked for, in any run.
    imports: RefCell<BTreeMap<PathBuf, BTreeSet<PathBuf>>>,
}

impl Project {
    pub fn new(root: PathBuf) -> Self {
        Self::made_for(Purpose::Page, root, None)
    }

    fn made_for(purpose: Purpose, root: PathBuf, config: Option<Config>) -> Self {
        let is_wide = matches!(purpose, Purpose::Tests | Purpose::Helper { is_for_tests: true });
        Self {
            purpose,
            access: Access::new(root, is_wide),
            config: config.map_or_else(OnceCell::new, |config| (config, None).into()),
            resolvers: OnceCell::new(),
            cache: OnceCell::new(),
            vue: Cell::new(None),
            is_vite_page: OnceCell::new(),
            module_folders: RefCell::default(),
            imports: RefCell::default(),
        }
    }

    fn root(&self) -> &Path {
        &self.access.root
    }

    fn config(&self) -> &Config {
        &self.config.get_or_init(|| Config::for_page(self.root())).0
    }

    /// Whether the root is the folder that Vite would serve.
    fn is_vite_page(&self) -> bool {
        *self.is_vite_page.get_or_init(|| config::uses_vite(self.root()))
    }

    /// Vite also serves this folder's files at `/`.
    pub fn public_folder(&self) -> Option<PathBuf> {
        self.is_vite_page().then(|| self.root().join("public"))
    }

    fn rules(&self, target: &Target) -> Rules {
        match (self.purpose, target) {
            (Purpose::Page, Target::Page(_)) if !self.is_vite_page() => Rules::Standard,
            (Purpose::Page, _) => Rules::Bundler,
            _ => Rules::Tests,
        }
    }
}

impl Site {
    /// Whoever has called the helper answers that, and not the site.
    pub(crate) fn is_helpers_input(&self, query: &Query) -> bool {
        let is_helper = |project: &Project| matches!(project.purpose, Purpose::Helper { .. });
        matches!(query, Query::Work(_)) && self.project.as_ref().is_some_and(is_helper)
    }

    /// `tickets` are those of the renderer that asks.
    pub(crate) fn answer(&self, query: Query, tickets: &mut Tickets) -> Found {
        let Some(project) = &self.project else { return Found::Nothing };
        let found = match query {
            Query::Rules => Ok(Found::Rules(project.rules(&self.target))),
            Query::Resolve { referrer, specifier, by } => {
                project.resolve(&referrer, &specifier, by).map(|url| url.map_or(Found::Nothing, Found::Url))
            }
            Query::Module(url) => project.module(self, &url).map(|file| {
                file.map_or(Found::Nothing, |mut file| {
                    file.compiled = project.compiled(url, &file, tickets);
                    Found::Module(file.into())
                })
            }),
            Query::Glob { referrer, patterns } => project.glob(&referrer, &patterns).map(Found::Specifiers),
            Query::Work(_) => Ok(Found::Nothing),
            Query::Bytes(path) => project.bytes(Path::new(&path)),
        };
        found.unwrap_or_else(Found::Error)
    }

    /// Makes the site's runs load code as Vitest does. Only before the first of them.
    pub fn use_for_tests(&mut self, config: &Config) {
        self.project =
            self.root.clone().map(|root| Project::made_for(Purpose::Tests, root, Some(config.clone())));
    }

    /// `None` if the file is missing, or is not the site's to read.
    pub fn url_of(&self, path: &Path) -> Option<Url> {
        let access = &self.project.as_ref()?.access;
        access.admit(path).map(|path| access.url_of(&path))
    }

    pub fn path_of(&self, url: &Url) -> Option<PathBuf> {
        self.project.as_ref()?.access.path_of(url)
    }

    /// What a file in the root would get for this specifier.
    pub fn resolve(&self, specifier: &str) -> Option<Url> {
        self.project.as_ref()?.resolve(&crate::site::origin(), specifier, Syntax::Import).ok()?
    }

    /// The file, and all that it has imported in the runs so far, directly or not.
    pub fn files_loaded_by(&self, file: &Path) -> Vec<PathBuf> {
        let (mut found, mut waiting) =
            (BTreeSet::new(), vec![file.canonicalize().unwrap_or_else(|_| file.into())]);
        while let (Some(file), Some(project)) = (waiting.pop(), &self.project) {
            if found.insert(file.clone()) {
                waiting.extend(project.imports.borrow().get(&file).into_iter().flatten().cloned());
            }
        }
        found.into_iter().collect()
    }
}
