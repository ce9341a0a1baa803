//! Fetching what elements ask for: sharing replies with preloads, and saying what is missing.

use std::{cell::RefCell, rc::Rc};

use dom::parser::{Resource, scan_for_resources};
use engine::{Obj, Result};
use event_loop::TaskSource;
use protocol::{Destination, DiagnosticKind, Place, Reply, Request, labels};
use rustc_hash::FxHashMap;
use url::Url;

use super::{Loading, script_element::ScriptType};
use crate::{
    agent::{Label, Origin, Task, agent},
    dom::{
        events,
        nodes::{Node, with_tree},
    },
    fetch::loader,
    html::{
        GlobalScope,
        scripting::{LoadFailure, point_at_tag},
    },
};

type Client = Box<dyn FnOnce(Reply) -> Result<()>>;

enum Entry {
    Fetching(Vec<Client>),
    Arrived { reply: Reply, is_unused: bool },
}

/// Chromium's memory cache, as it treats a server that forbids caching.
#[derive(Default)]
struct Cache(RefCell<FxHashMap<(Url, Destination), Entry>>);

/// A reply that is there already: a preload's, an image's, or any while the document is loading.
pub fn cached(global: &GlobalScope, url: &Url, destination: Destination) -> Option<Reply> {
    let cache = global.states.existing::<Cache>()?;
    let mut entries = cache.0.borrow_mut();
    let Entry::Arrived { reply, is_unused } = entries.get_mut(&(url.clone(), destination))? else {
        return None;
    };
    let is_kept = reply.as_ref().is_ok_and(|response| response.is_ok())
        && (destination == Destination::Image
            || Loading::in_window(global).is_some_and(|loading| !loading.is_completely_loaded()));
    (std::mem::take(is_unused) || is_kept).then(|| reply.clone())
}

/// Whether each image was last asked for with credentials, if it was with CORS.
#[derive(Default)]
struct CorsModes(RefCell<FxHashMap<Url, Option<bool>>>);

/// An image is fetched again for another `crossorigin`. <https://html.spec.whatwg.org/#list-of-available-images>
pub(super) fn cached_image(global: &GlobalScope, url: &Url, image: &Node) -> Option<Reply> {
    let mode = image
        .attribute(&dom::local_name!("crossorigin"))
        .map(|mode| mode.eq_ignore_ascii_case("use-credentials"));
    if global.state::<CorsModes>().0.borrow_mut().insert(url.clone(), mode).is_some_and(|last| last != mode) {
        let (cache, key) = (global.state::<Cache>(), (url.clone(), Destination::Image));
        let mut entries = cache.0.borrow_mut();
        if let Some(Entry::Arrived { .. }) = entries.get(&key) {
            entries.remove(&key);
        }
    }
    cached(global, url, Destination::Image)
}

fn request(global: &Obj<GlobalScope>, label: Label, key: (Url, Destination), client: Option<Client>) {
    let cache = global.state::<Cache>();
    if let Some(Entry::Fetching(clients)) = cache.0.borrow_mut().get_mut(&key) {
        return clients.extend(client);
    }
    cache.0.borrow_mut().insert(key.clone(), Entry::Fetching(client.into_iter().collect()));
    loader::load(global, label, Request::get(key.0.clone(), key.1), move |reply| {
        let Some(Entry::Fetching(clients)) = cache.0.borrow_mut().remove(&key) else { return Ok(()) };
        // An object URL can be revoked.
        if key.0.scheme() != "blob" || clients.is_empty() {
            cache
                .0
                .borrow_mut()
                .insert(key, Entry::Arrived { reply: reply.clone(), is_unused: clients.is_empty() });
        }
        clients.into_iter().try_for_each(|client| client(reply.clone()))
    });
}

/// Gives the reply to `client` in a later task.
pub fn fetch(
    global: &Obj<GlobalScope>,
    label: Label,
    url: Url,
    destination: Destination,
    client: impl FnOnce(Reply) -> Result<()> + 'static,
) {
    // Under jsdom an element never loads its resource, and tests count on getting neither `load` nor `error`.
    let is_for_element =
        matches!(destination, Destination::Image | Destination::Style) || label.name == labels::SCRIPT;
    if is_for_element && crate::testing::is_on() {
        return;
    }
    match cached(global, &url, destination) {
        Some(reply) => _ = Task::new(global, label, move || client(reply)).queue(TaskSource::Networking),
        None => request(global, label, (url, destination), Some(Box::new(client))),
    }
}

/// Keeps a reply for the next request that wants it. <https://html.spec.whatwg.org/#map-of-preloaded-resources>
pub(super) fn keep_for_later(global: &GlobalScope, url: Url, destination: Destination, reply: Reply) {
    let cache = global.state::<Cache>();
    if let Some(entry @ Entry::Arrived { .. }) = cache.0.borrow_mut().get_mut(&(url, destination)) {
        *entry = Entry::Arrived { reply, is_unused: true };
    }
}

/// Starts the requests that the parser is going to make. <https://html.spec.whatwg.org/#speculative-html-parsing>
pub(super) fn preload_from_markup(global: &Obj<GlobalScope>, markup: &str) {
    let (mut base, mut has_base) = (global.base_url(), false);
    for resource in scan_for_resources(markup) {
        let (name, text, destination) = match resource {
            Resource::Base(href) => {
                let document =
                    global.document.borrow().clone().filter(|_| !std::mem::replace(&mut has_base, true));
                let fallback = document.map(|document| document.info(|info| info.fallback_base_url()));
                base = fallback.and_then(|fallback| fallback.join(&href).ok()).unwrap_or(base);
                continue;
            }
            Resource::Script { src, kind } => match ScriptType::named(kind.as_deref(), None) {
                Some(ScriptType::Classic) => (labels::SCRIPT, src, Destination::Script),
                Some(ScriptType::Module) => (labels::MODULE, src, Destination::Script),
                _ => continue,
            },
            Resource::Sheet(href) => (labels::STYLESHEET, href, Destination::Style),
            Resource::Image(src) => ("image", src, Destination::Image),
        };
        let Some(url) = base.join(&text).ok().filter(|url| url.scheme().starts_with("http")) else {
            continue;
        };
        let key = (url, destination);
        if !global.state::<Cache>().0.borrow().contains_key(&key) {
            request(global, Label::detailed(name, &key.0), key, None);
        }
    }
}

/// Where the parser found an element.
#[derive(Default)]
struct Tag(RefCell<Option<(Rc<str>, u32)>>);

engine::trace!(Tag {});

pub(super) fn note_tag(element: &Node, url: &Url, line: u32) {
    element.state::<Tag>().0.replace(Some((url.as_str().into(), line)));
}

/// Names the line of script that asked for the resource, or else the element's tag.
pub fn warn(element: &Node, origin: &Origin, failure: &LoadFailure) {
    let mut warning = failure.diagnostic(DiagnosticKind::Warning, origin);
    if let Some((file, line)) = element.state::<Tag>().0.borrow().as_ref().filter(|_| warning.place.is_none())
    {
        let name = with_tree(|tree| tree.node_name(element.id).into_owned());
        point_at_tag(&mut warning, Place { file: file.to_string(), line: *line, column: 1 }, &name);
    }
    agent().diagnose(warning);
}

/// Fires `load` or `error` in the element's own realm.
pub fn fire(element: &Obj<Node>, event_type: &'static str) -> Result<()> {
    let global = element.global();
    let _entered = global.realm.enter();
    events::fire(&element.upcast(), event_type)
}
