//! From a specifier to a file, as Vite goes.

use std::path::{Path, PathBuf};

use oxc_resolver::{ResolveError, ResolveOptions, Resolver, TsconfigDiscovery};
use protocol::modules::Syntax;
use url::Url;

use super::{Config, Project, Purpose, access::is_in_package, builtins};

const EXTENSIONS: [&str; 8] = [".mjs", ".js", ".mts", ".ts", ".jsx", ".tsx", ".json", ".cjs"];
/// TypeScript has imports name the file that it would emit.
const SOURCES: [(&str, &[&str]); 4] = [
    (".js", &[".js", ".ts", ".tsx"]),
    (".jsx", &[".jsx", ".tsx"]),
    (".mjs", &[".mjs", ".mts"]),
    (".cjs", &[".cjs", ".cts"]),
];

/// They share one cache of the file system.
pub(super) struct Resolvers {
    pub import: Resolver,
    require: Resolver,
    /// For what a package offers only to Node.
    node: [Resolver; 2],
    is_for_page: bool,
}

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| word.to_string()).collect()
}

impl Resolvers {
    fn new(config: &Config, purpose: Purpose) -> Self {
        let (settings, is_page) = (&config.settings, purpose == Purpose::Page);
        let options = |platform: &str, syntax: &str| {
            let is_browser = platform == "browser";
            // Vitest leaves packages to Node, which knows no `module`.
            let (fields, conditions): (&[_], &[_]) = match (is_page, is_browser) {
                (true, _) => (&["browser", "module", "jsnext:main", "main"], &["module", "development"]),
                (false, true) => (&["browser", "main", "module"], &["development"]),
                (false, false) => (&["main", "module"], &["development"]),
            };
            let stated = settings.conditions.iter().filter(|name| !name.contains('|')).cloned();
            ResolveOptions {
                tsconfig: Some(TsconfigDiscovery::Auto),
                condition_names: strings(&[&[platform, syntax], conditions].concat())
                    .into_iter()
                    .chain(stated)
                    .collect(),
                main_fields: settings.main_fields.iter().flatten().cloned().chain(strings(fields)).collect(),
                alias_fields: Vec::from_iter(is_browser.then(|| strings(&["browser"]))),
                extensions: (settings
                    .extensions
                    .iter()
                    .flatten()
                    .filter(|name| name.starts_with('.'))
                    .cloned())
                .chain(strings(if syntax == "require" { &[".js", ".json"] } else { &[] }))
                .chain(strings(&EXTENSIONS))
                .collect(),
                extension_alias: SOURCES
                    .iter()
                    .map(|(name, sources)| (name.to_string(), strings(sources)))
                    .collect(),
                node_path: false,
                ..ResolveOptions::default()
            }
        };
        let platform = if matches!(purpose, Purpose::Helper { .. }) { "node" } else { "browser" };
        let import = Resolver::new(options(platform, "import"));
        Self {
            require: import.clone_with_options(options(platform, "require")),
            node: ["import", "require"].map(|syntax| import.clone_with_options(options("node", syntax))),
            import,
            is_for_page: is_page,
        }
    }

    fn find(&self, importer: &Path, specifier: &str, by: Syntax) -> Result<PathBuf, ResolveError> {
        let (first, second) = match by {
            Syntax::Import => (&self.import, &self.node[0]),
            Syntax::Require => (&self.require, &self.node[1]),
        };
        // Only Vue's build for Node compiles templates, and gives `import` and `require` the same copy.
        let needs_node =
            !self.is_for_page && (package_name(specifier) == "vue" || specifier.starts_with("@vue/"));
        let first = if needs_node { second } else { first };
        let found = first.resolve_file(importer, specifier).or_else(|error| match error {
            ResolveError::PackagePathNotExported { .. } => {
                second.resolve_file(importer, specifier).map_err(|_| error)
            }
            _ => Err(error),
        });
        found.map(oxc_resolver::Resolution::into_path_buf)
    }
}

pub(super) fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

fn package_name(specifier: &str) -> &str {
    let end = specifier.match_indices('/').nth(specifier.starts_with('@').into());
    &specifier[..end.map_or(specifier.len(), |(index, _)| index)]
}

pub(super) fn describe(error: &ResolveError) -> String {
    match error {
        ResolveError::Json(error) => {
            format!("{} is not valid JSON: {}", error.path.display(), error.message)
        }
        ResolveError::TsconfigLoadFailed { source, .. } if matches!(**source, ResolveError::Json(_)) => {
            describe(source)
        }
        other => other.to_string(),
    }
}

impl Project {
    pub(super) fn resolvers(&self) -> &Resolvers {
        self.resolvers.get_or_init(|| Resolvers::new(self.config(), self.purpose))
    }

    /// The file that imports are relative to. Code that is in no file counts as being in the root.
    pub(super) fn importer(&self, referrer: &Url) -> PathBuf {
        match self.access.path_of(referrer) {
            Some(file) if !referrer.path().ends_with('/') => file,
            folder => folder.unwrap_or_else(|| self.root().into()).join("index.html"),
        }
    }

    /// `None` if there is no such module.
    pub(super) fn resolve(&self, referrer: &Url, specifier: &str, by: Syntax) -> Result<Option<Url>, String> {
        let importer = self.importer(referrer);
        let url = match self.as_the_standard_has_it(referrer, &importer, specifier, by) {
            Some(url) => Some(url),
            None => self.search(&importer, specifier, by)?,
        };
        if let Some(file) = url.as_ref().and_then(|url| self.access.path_of(url)) {
            self.imports.borrow_mut().entry(importer).or_default().insert(file);
        }
        Ok(url)
    }

    /// In a page's own code, an import that works in a browser keeps its meaning.
    fn as_the_standard_has_it(
        &self,
        referrer: &Url,
        importer: &Path,
        specifier: &str,
        by: Syntax,
    ) -> Option<Url> {
        let inside = importer.strip_prefix(self.root()).ok()?;
        let applies = self.purpose == Purpose::Page && by == Syntax::Import && !is_in_package(inside);
        let url = (applies && (is_relative(specifier) || specifier.starts_with('/')))
            .then(|| referrer.join(specifier).ok())??;
        self.access.admit(&self.access.path_of(&url)?)?.is_file().then_some(url)
    }

    fn search(&self, importer: &Path, specifier: &str, by: Syntax) -> Result<Option<Url>, String> {
        if specifier.starts_with(builtins::OURS) {
            return Ok(Url::parse(specifier).ok());
        }
        let (specifier, query) =
            specifier.split_once('?').map_or((specifier, None), |(path, query)| (path, Some(query)));
        // Vitest leaves what packages import to Node, which knows no aliases.
        let takes_aliases = self.purpose == Purpose::Page || !is_in_package(importer) && by == Syntax::Import;
        let aliased = takes_aliases.then(|| self.config().alias(specifier)).flatten();
        let specifier = aliased.as_deref().unwrap_or(specifier);
        let is_node =
            specifier.starts_with("node:") || nodejs_built_in_modules::BUILTINS.contains(&specifier);
        let node = || Url::parse(&format!("node:{}", specifier.trim_start_matches("node:"))).ok();
        if specifier.starts_with("node:")
            || is_node && self.purpose != Purpose::Page && builtins::has_node(specifier)
        {
            return Ok(node());
        }
        if let Some(url) =
            builtins::stand_in(specifier).filter(|_| matches!(self.purpose, Purpose::Helper { .. }))
        {
            return Ok(Some(url));
        }
        match self.find(importer, specifier, by) {
            Ok(path) => {
                let mut url = self
                    .access
                    .admit_real(&path)
                    .ok_or("it is hidden, or is outside both the served folder and the installed packages")?;
                url.set_query(query);
                Ok(Some(url))
            }
            Err(ResolveError::Ignored(_)) => Ok(Url::parse(builtins::EMPTY).ok()),
            Err(ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..)) => {
                Ok(is_node.then(node).flatten())
            }
            Err(error) => Err(describe(&error)),
        }
    }

    fn find(&self, importer: &Path, specifier: &str, by: Syntax) -> Result<PathBuf, ResolveError> {
        let find = |importer: &Path, specifier: &str| self.resolvers().find(importer, specifier, by);
        let file_url = Url::parse(specifier).ok().filter(|url| url.scheme() == "file");
        if let Some(path) = file_url.and_then(|url| url.to_file_path().ok()) {
            return find(importer, &path.to_string_lossy());
        }
        if let Some(rest) = specifier.strip_prefix('/') {
            let in_root = self.config().root.join(rest);
            let in_public = self.config().root.join("public").join(rest);
            return (find(importer, &in_root.to_string_lossy()))
                .or_else(|_| find(importer, specifier))
                .or_else(|error| find(importer, &in_public.to_string_lossy()).map_err(|_| error));
        }
        // As in Vite's `optimizeDeps`, `a > b` is the package `b` that `a` would get.
        if let Some((outer, inner)) = specifier.split_once(" > ") {
            return find(&find(importer, &format!("{outer}/package.json"))?, inner);
        }
        if self.config().settings.dedupe.iter().any(|name| name == package_name(specifier)) {
            return find(&self.config().root.join("index.html"), specifier);
        }
        find(importer, specifier)
    }
}
