//! Which files a page may load, and their URLs.
//!
//! The answer depends only on where a file really is, never on how it was asked for. So no alias, `tsconfig.json`,
//! `exports` or symbolic link leads anywhere new.

use std::{
    cell::OnceCell,
    env, fs,
    path::{Path, PathBuf},
};

use oxc_resolver::PathUtil;
use url::Url;

use super::files::{is_module_type, is_script};
use crate::{
    input::read_file,
    site::{origin, relative_path},
};

/// `/@up/2/a.js` is `../../a.js`, which a URL cannot say. Unlike a whole path, it is the same on every machine.
const UP: &str = "@up";
const STORE: &str = "node_modules";

pub(crate) struct Access {
    pub root: PathBuf,
    /// Tests may load any visible file of the workspace.
    is_wide: bool,
    workspace: OnceCell<PathBuf>,
    /// The `node_modules` folders in and above the root.
    stores: OnceCell<Vec<PathBuf>>,
    linked: OnceCell<Linked>,
}

/// Where the symbolic links in those folders lead.
#[derive(Default)]
struct Linked {
    stores: Vec<PathBuf>,
    /// Packages of the workspace.
    packages: Vec<PathBuf>,
}

/// Turns the path of a URL that leads above the root into a relative one.
pub(crate) fn climb(path: &str) -> Option<PathBuf> {
    let (steps, rest) = path.strip_prefix(UP)?.strip_prefix('/')?.split_once('/')?;
    Some(format!("{}{rest}", "../".repeat(steps.parse::<u8>().ok()?.into())).into())
}

pub(super) fn is_in_package(path: &Path) -> bool {
    path.iter().any(|name| name == STORE)
}

fn is_visible(relative: &Path) -> bool {
    relative.iter().all(|name| !name.as_encoded_bytes().starts_with(b"."))
}

fn is_visible_in(folder: &Path, path: &Path) -> bool {
    path.strip_prefix(folder).is_ok_and(is_visible)
}

/// How many steps up from `folder`, and then which way down.
pub fn route<'a>(folder: &Path, path: &'a Path) -> (usize, &'a Path) {
    let mut ways = folder.ancestors().enumerate();
    ways.find_map(|(steps, above)| Some((steps, path.strip_prefix(above).ok()?))).unwrap_or((0, path))
}

pub(super) fn read_manifest(folder: &Path) -> Option<serde_json::Value> {
    let path = Some(folder.join("package.json")).filter(|path| path.is_file())?;
    serde_json::from_slice(&read_file(&path).ok()?).ok()
}

fn store_in(folder: &Path) -> Option<PathBuf> {
    folder.join(STORE).canonicalize().ok().filter(|store| store.ends_with(STORE))
}

fn links_in(folder: &Path) -> Vec<PathBuf> {
    let follow = |entry: fs::DirEntry| match entry.file_type() {
        Ok(kind) if kind.is_symlink() => Vec::from_iter(entry.path().canonicalize()),
        _ if entry.file_name().as_encoded_bytes().starts_with(b"@") => links_in(&entry.path()),
        _ => Vec::new(),
    };
    fs::read_dir(folder).into_iter().flatten().flatten().flat_map(follow).collect()
}

impl Access {
    pub(super) fn new(root: PathBuf, is_wide: bool) -> Self {
        Self { root, is_wide, workspace: OnceCell::new(), stores: OnceCell::new(), linked: OnceCell::new() }
    }

    /// The monorepo that the root is in, or else its repository, or else its package. Never the user's whole home.
    pub(super) fn workspace(&self) -> &Path {
        self.workspace.get_or_init(|| {
            let home =
                env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_else(|| "/".into());
            let nearest = |is_it: &dyn Fn(&Path) -> bool| {
                self.root
                    .ancestors()
                    .take_while(|folder| !home.starts_with(folder))
                    .find(|folder| is_it(folder))
            };
            let lists_packages = |folder: &Path| {
                ["pnpm-workspace.yaml", "lerna.json"].iter().any(|name| folder.join(name).exists())
                    || read_manifest(folder).is_some_and(|manifest| manifest.get("workspaces").is_some())
            };
            nearest(&lists_packages)
                .or_else(|| nearest(&|folder| folder.join(".git").exists()))
                .or_else(|| nearest(&|folder| folder.join("package.json").exists()))
                .unwrap_or(&self.root)
                .into()
        })
    }

    fn stores(&self) -> &[PathBuf] {
        self.stores.get_or_init(|| self.root.ancestors().filter_map(store_in).collect())
    }

    fn linked(&self) -> &Linked {
        self.linked.get_or_init(|| {
            let (mut linked, mut waiting) = (Linked::default(), self.stores().to_vec());
            while let Some(store) = waiting.pop() {
                if linked.stores.contains(&store) {
                    continue;
                }
                for target in
                    links_in(&store).into_iter().filter(|target| target.join("package.json").is_file())
                {
                    if let Some(store) = target.ancestors().find(|folder| folder.ends_with(STORE)) {
                        waiting.push(store.into());
                    } else if is_visible_in(self.workspace(), &target) && !self.root.starts_with(&target) {
                        waiting.extend(store_in(&target));
                        linked.packages.push(target);
                    }
                }
                linked.stores.push(store);
            }
            linked
        })
    }

    fn allows(&self, path: &Path) -> bool {
        // Setup files are often in a folder such as `.storybook`.
        let is_for_tests = |inside: &Path| {
            is_visible(inside)
                || is_script(path) && path.file_name().is_some_and(|name| is_visible(name.as_ref()))
        };
        if is_visible_in(&self.root, path)
            || self.is_wide && path.strip_prefix(self.workspace()).is_ok_and(is_for_tests)
        {
            return true;
        }
        let is_in = |folders: &[PathBuf]| folders.iter().any(|folder| path.starts_with(folder));
        match path.ancestors().find(|folder| folder.ends_with(STORE)) {
            // pnpm's folder is hidden, but each package in it has a `node_modules` around it.
            Some(store) => {
                is_visible_in(store, path) && (is_in(self.stores()) || is_in(&self.linked().stores))
            }
            None => {
                is_module_type(path)
                    && self.linked().packages.iter().any(|package| is_visible_in(package, path))
            }
        }
    }

    /// Where the file or folder really is, if it exists and may be read.
    pub(super) fn admit(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok().filter(|path| self.allows(path))
    }

    /// For a path that the resolver has already freed of links.
    pub(super) fn admit_real(&self, path: &Path) -> Option<Url> {
        self.allows(path).then(|| self.url_of(path))
    }

    pub(super) fn url_of(&self, path: &Path) -> Url {
        let ((steps, rest), mut url) = (route(&self.root, path), origin());
        let up = (steps > 0).then(|| [UP.to_owned(), steps.to_string()]).into_iter().flatten();
        let segments = up.chain(rest.iter().map(|name| name.to_string_lossy().into_owned()));
        url.path_segments_mut().expect("an HTTP URL has a path").clear().extend(segments);
        url
    }

    /// Whether or not there is such a file, and whether or not it may be read.
    pub(super) fn path_of(&self, url: &Url) -> Option<PathBuf> {
        let is_ours = url.scheme() == "http" && url.host_str() == Some("localhost") && url.port().is_none();
        is_ours.then(|| self.root.join(relative_path(url.path())).normalize())
    }

    /// The file that [`Access::url_of`] gives this URL to.
    pub fn file_at(&self, url: &Url) -> Option<PathBuf> {
        self.admit(&self.path_of(url)?)
            .filter(|path| path.is_file() && self.url_of(path).path() == url.path())
    }
}
