//! What a page can reach: a folder, served as a static site with no socket involved, and the network.

pub mod network;
mod paths;
mod system_fonts;

use std::{
    cell::RefCell,
    collections::BTreeSet,
    fs,
    hash::Hasher,
    io,
    os::unix::net::UnixStream,
    path::{Component, Path, PathBuf},
};

use bytes::Bytes;
use network::Network;
pub(crate) use paths::relative_path;
use paths::{content_type, file_path, join, split_off_query, with_index};
use protocol::{Answer, Ask, Destination, NetworkError, Reply, Request, Response, Target};
use url::Url;

use crate::{
    InputError, Routes,
    input::{read_file, read_to_limit},
    project::Project,
};

const ORIGIN: &str = "http://localhost/";

/// Where the page or script comes from.
pub enum Source {
    Path(PathBuf),
    Url(Url),
    StandardInput,
    Code(String),
}

pub struct Site {
    /// The first tab's serves them all.
    pub network: RefCell<Network>,
    /// Those of the second tab and the rest.
    further_tabs: Vec<Site>,
    pub routes: Option<Routes>,
    /// With no symbolic link in it. A target that is on a server has no folder.
    pub root: Option<PathBuf>,
    pub(crate) project: Option<Project>,
    /// The root as the user would write it.
    shown_root: PathBuf,
    pub target: Target,
    /// The user named it, so it is served even if it is hidden, a link or no file at all.
    target_body: Bytes,
    /// The paths of the documents and scripts that have been asked for.
    code_served: RefCell<BTreeSet<String>>,
    /// The paths of all that has been asked for, found or not.
    requested: RefCell<BTreeSet<String>>,
}

impl Site {
    pub fn open(source: Source, root: Option<&Path>) -> Result<Self, InputError> {
        // Relative to the file's URL.
        let mut reference = String::new();
        let (path, body) = match source {
            Source::Url(url) => return Ok(Self::on_server(url)),
            Source::Code(code) => (root.unwrap_or(Path::new("")).join("[eval]"), code.into_bytes()),
            Source::StandardInput => {
                let body = read_to_limit(io::stdin(), 0)
                    .map_err(InputError::unreadable(Path::new("standard input")))?;
                (root.unwrap_or(Path::new("")).join("[stdin]"), body)
            }
            Source::Path(path) => {
                refuse_mistaken_target(&path)?;
                let (path, suffix) = split_off_query(path);
                // A folder keeps its own URL, since an app's router knows `/` and not `/index.html`.
                reference = if path.is_dir() { format!("./{suffix}") } else { suffix };
                let path = with_index(path);
                let body = read_file(&path).map_err(InputError::unreadable(&path))?;
                (path, body)
            }
        };
        let folder = path.parent().unwrap_or(Path::new(""));
        let resolve =
            |path: &Path| fs::canonicalize(Path::new(".").join(path)).map_err(InputError::unreadable(path));
        let shown_root = root.unwrap_or(folder);
        let (root, file) =
            (resolve(shown_root)?, resolve(folder)?.join(path.file_name().unwrap_or_default()));
        let outside = |_| {
            InputError::Unusable(format!(
                "{} is not inside the root, {}",
                path.display(),
                shown_root.display()
            ))
        };
        let mut url = origin();
        let segments = file.strip_prefix(&root).map_err(outside)?.iter().map(|name| name.to_string_lossy());
        url.path_segments_mut().expect("an HTTP URL has a path").clear().extend(segments);
        let url = url.join(&reference).expect("a query or fragment is always valid");
        let target = if matches!(content_type(&file), "text/html" | "application/xhtml+xml" | "image/svg+xml")
        {
            Target::Page(url)
        } else {
            Target::Script(url)
        };
        Ok(Self {
            network: RefCell::default(),
            further_tabs: Vec::new(),
            routes: None,
            project: Some(Project::new(root.clone())),
            root: Some(root),
            shown_root: shown_root.into(),
            target,
            target_body: body.into(),
            code_served: RefCell::default(),
            requested: RefCell::default(),
        })
    }

    fn on_server(url: Url) -> Self {
        let mut network = Network::default();
        network.policy.home = Some(url.clone());
        Self {
            network: network.into(),
            further_tabs: Vec::new(),
            routes: None,
            root: None,
            project: None,
            shown_root: PathBuf::new(),
            target: if content_type(Path::new(url.path())) == "text/javascript" {
                Target::Script(url)
            } else {
                Target::Page(url)
            },
            target_body: Bytes::new(),
            code_served: RefCell::default(),
            requested: RefCell::default(),
        }
    }

    pub fn add_tab(&mut self, site: Self) {
        self.further_tabs.push(site);
    }

    /// This one first.
    pub fn tabs(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.further_tabs)
    }

    /// Counting from 0.
    pub fn tab(&self, index: usize) -> &Self {
        self.tabs().nth(index).unwrap_or(self)
    }

    /// Tabs of different folders or hosts share nothing.
    pub(crate) fn is_same_site(&self, other: &Self) -> bool {
        self.root == other.root && self.target.url().host() == other.target.url().host()
    }

    /// Waiting for a server ends when `alarm` has something to read.
    pub(crate) fn ask(&self, ask: Ask, alarm: &UnixStream) -> Answer {
        self.ask_through(&self.network, ask, alarm)
    }

    pub(crate) fn ask_through(&self, network: &RefCell<Network>, ask: Ask, alarm: &UnixStream) -> Answer {
        match ask {
            Ask::Open { request, .. } if self.root.is_some() && request.url.origin() == origin().origin() => {
                Answer { is_constant: true, sender: protocol::Sender::Folder, ..self.fetch(request).into() }
            }
            ask => {
                let mut network = network.borrow_mut();
                network.policy.home = self.root.is_none().then(|| self.target.url().clone());
                network.ask(ask, alarm)
            }
        }
    }

    /// A file of the folder. The query is ignored, and every method is answered with the file.
    pub fn fetch(&self, Request { url, destination, .. }: Request) -> Reply {
        self.requested.borrow_mut().insert(url.path().into());
        if matches!(destination, Destination::Document | Destination::Script) && !url.path().ends_with(".map")
        {
            self.code_served.borrow_mut().insert(url.path().into());
        }
        if url.path() == self.target.url().path() {
            let is_page = matches!(self.target, Target::Page(_));
            return Ok(Response::new(
                url,
                200,
                if is_page { content_type(&file_path(self.target.url().path())) } else { "text/javascript" },
                self.target_body.clone(),
            ));
        }
        let Some(path) = self.find(&url) else {
            return Ok(Response::new(url, 404, "text/plain", "not found".into()));
        };
        let body = read_file(&path).map_err(|error| NetworkError(error.to_string()))?;
        Ok(Response::new(url, 200, content_type(&path), body.into()))
    }

    /// `None` if there is no such file.
    pub(crate) fn read_module(&self, url: &Url) -> io::Result<Option<Bytes>> {
        self.requested.borrow_mut().insert(url.path().into());
        if !url.path().contains("/node_modules/") {
            self.code_served.borrow_mut().insert(url.path().into());
        }
        if url.path() == self.target.url().path() {
            return Ok(Some(self.target_body.clone()));
        }
        self.find(url).map(|path| read_file(&path).map(Bytes::from)).transpose()
    }

    /// The files that runs have asked for so far, whether or not they exist.
    pub fn files_requested(&self) -> Vec<PathBuf> {
        let file = |path: &String| Some(with_index(self.root.as_ref()?.join(relative_path(path))));
        let theirs = self.further_tabs.iter().flat_map(Self::files_requested);
        self.requested.borrow().iter().filter_map(file).chain(theirs).collect()
    }

    pub(crate) fn code_served(&self) -> Vec<String> {
        self.code_served.borrow().iter().cloned().collect()
    }

    /// Of what is served at that path. Line endings do not count, since version control changes them.
    pub(crate) fn checksum(&self, path: &str) -> String {
        let response =
            origin().join(path).ok().and_then(|url| self.fetch(Request::get(url, Destination::Empty)).ok());
        checksum(
            &response
                .iter()
                .flat_map(|response| &response.body)
                .copied()
                .filter(|&byte| byte != b'\r')
                .collect::<Vec<_>>(),
        )
    }

    /// `None` for what is missing, hidden, or outside the root by any route, unless it is in a package.
    fn find(&self, url: &Url) -> Option<PathBuf> {
        let is_visible = |path: &Path| {
            path.components().all(
                |part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b".")),
            )
        };
        let (root, project) = (self.root.as_ref()?, self.project.as_ref()?);
        let find_in = |folder: &Path| {
            let path = folder.join(Some(relative_path(url.path())).filter(|path| is_visible(path))?);
            let path = fs::canonicalize(with_index(path)).ok()?;
            (path.strip_prefix(root).is_ok_and(is_visible) && path.is_file()).then_some(path)
        };
        find_in(root).or_else(|| project.access.file_at(url)).or_else(|| find_in(&project.public_folder()?))
    }

    /// Rewrites the site's URLs in a message of ours as the paths that the user knows.
    pub fn localize(&self, text: &str) -> String {
        if self.root.is_none() {
            return text.into();
        }
        let mut pieces = text.split(ORIGIN);
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |text, piece| {
            let (path, rest) = piece.split_at(piece.find([' ', '\n']).unwrap_or(piece.len()));
            let root = if path.starts_with('[') { Path::new("") } else { &self.shown_root };
            format!("{text}{}{rest}", join(root, &file_path(path)).display())
        })
    }
}

/// 64-bit FNV-1a, in hexadecimal.
pub fn checksum(bytes: &[u8]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

pub(crate) fn origin() -> Url {
    Url::parse(ORIGIN).expect("the constant is a URL")
}

/// Says what was meant, where the usual error would not.
fn refuse_mistaken_target(path: &Path) -> Result<(), InputError> {
    let name = path.to_string_lossy();
    let is_address = ["localhost:", "127.0.0.1:", "www."].iter().any(|start| name.starts_with(start));
    let (what, meant) = match path.extension().and_then(|extension| extension.to_str()) {
        _ if is_address && !path.exists() => ("no file here", "http://"),
        Some("actions") => ("not a target", "--actions "),
        Some("har") => ("not a target", "--replay "),
        _ => return Ok(()),
    };
    Err(InputError::Unusable(format!("{name} is {what}; did you mean `{meant}{name}`?")))
}
