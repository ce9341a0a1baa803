//! Starting a navigation. <https://html.spec.whatwg.org/#navigate>

use std::{rc::Rc, sync::Arc, time::Duration};

use dom::local_name;
use engine::{Obj, Result, Script, Site};
use event_loop::TaskSource;
use protocol::{Destination, Diagnostic, DiagnosticKind, Request, Response};
use url::{Position, Url};

use super::{Navigable, transition::Arrival};
use crate::{
    agent::{Label, Origin, Task, agent},
    dom::nodes::{Node, with_tree},
    fetch::loader,
    html::{
        GlobalScope, Window,
        loading::{Loading, target},
        scripting::{self, point_at},
    },
};

/// Even a document that needs no server comes by way of Chromium's browser process.
const LOCAL_LATENCY: Duration = Duration::from_millis(1);

/// <https://html.spec.whatwg.org/#history-handling-behavior>
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Handling {
    Push,
    Replace,
    /// To the entry with this step, for a reload too.
    Revisit(u32),
}

pub(super) struct Navigation {
    pub request: Request,
    pub srcdoc: Option<Arc<str>>,
    pub handling: Handling,
    /// The window that asked for it.
    pub source: Obj<GlobalScope>,
}

impl Navigation {
    pub fn to(url: Url, handling: Handling, source: &Obj<GlobalScope>) -> Self {
        Self {
            request: Request::get(url, Destination::Document),
            srcdoc: None,
            handling,
            source: source.clone(),
        }
    }
}

pub fn note_not_followed(url: &str, reason: &str) {
    let mut note = Diagnostic::new(DiagnosticKind::Note, format!("{url} was not opened: {reason}"));
    point_at(&mut note, &Site::here());
    agent().diagnose(note);
}

/// Sends the request of a link or a form to the frame that `target` names, or else that the document's `base` does.
pub fn navigate(element: &Obj<Node>, target: Option<String>, request: Request) -> Result<()> {
    let from_base = |tree: &dom::Tree| {
        let mut bases = tree
            .descendants(tree.node_document(element.id))
            .filter(|&node| tree.is_html(node, &local_name!("base")));
        bases.find_map(|base| tree.attribute(base, &local_name!("target"))).map(String::from)
    };
    let has_base = element.info(|info| info.has_had_base.get());
    let target = target.or_else(|| has_base.then(|| with_tree(from_base)).flatten()).unwrap_or_default();
    element.window().map_or(Ok(()), |window| navigate_by_name(&window, &target, Some(request)).map(drop))
}

/// <https://html.spec.whatwg.org/#the-rules-for-choosing-a-navigable>
pub fn navigate_by_name(
    source: &Obj<GlobalScope>,
    name: &str,
    request: Option<Request>,
) -> Result<Option<Rc<Navigable>>> {
    let Some(current) = Navigable::showing(source) else { return Ok(None) };
    let chosen = match name.to_ascii_lowercase().as_str() {
        "" | "_self" => Some(current),
        "_parent" => current.parent().or(Some(current)),
        "_top" => Navigable::top(),
        _ => current.tree().into_iter().chain(Navigable::all()).find(|other| *other.name.borrow() == name),
    };
    match (&chosen, request) {
        (Some(chosen), Some(request)) => {
            chosen.navigate(Navigation {
                request,
                srcdoc: None,
                handling: Handling::Push,
                source: source.clone(),
            })?;
        }
        (Some(_), None) => {}
        (None, request) => {
            let url = request.as_ref().map_or("about:blank", |request| request.url.as_str());
            note_not_followed(url, "it asks for a new window, and a run has only one");
        }
    }
    Ok(chosen)
}

pub(super) fn is_about(url: &Url, name: &str) -> bool {
    url.scheme() == "about" && url.path() == name
}

impl Navigable {
    /// Starts the run's first navigation.
    pub fn open(url: Url) -> Result<()> {
        let window = Window::install(url.clone(), url.origin())?.upcast();
        Self::create(&window, None).request(Navigation::to(url, Handling::Replace, &window));
        Ok(())
    }

    pub(super) fn navigate(self: &Rc<Self>, mut navigation: Navigation) -> Result<()> {
        let (window, url) = (self.window(), &navigation.request.url);
        let Some(loading) = Loading::in_window(&window).filter(|loading| !loading.is_unloading.get()) else {
            return Ok(());
        };
        let current = window.url.borrow().clone();
        if navigation.handling == Handling::Push && (self.is_initial.get() || *url == current) {
            navigation.handling = Handling::Replace;
        }
        let is_fragment = url.fragment().is_some()
            && url[..Position::AfterQuery] == current[..Position::AfterQuery]
            && navigation.request.method == "GET"
            && !matches!(navigation.handling, Handling::Revisit(_));
        match url.scheme() {
            _ if is_fragment => self.navigate_to_fragment(navigation.request.url, navigation.handling),
            "javascript" => {
                self.queue_javascript_url(navigation);
                Ok(())
            }
            _ if crate::testing::is_on() && self.container.is_none() => {
                note_not_followed(url.as_str(), "a test cannot leave its page");
                Ok(())
            }
            "about" | "blob" | "data" | "http" | "https" => {
                self.warn_of_unloading()?;
                if !window.is_discarded.get() {
                    loading.abort();
                    self.request(navigation);
                }
                Ok(())
            }
            _ => {
                note_not_followed(url.as_str(), "it is for another program");
                Ok(())
            }
        }
    }

    /// Replaces any navigation that is under way.
    fn go_on_in(self: &Rc<Self>, url: &Url, steps: impl FnOnce(&Rc<Self>) -> Result<()> + 'static) -> Task {
        self.stop_navigating();
        self.delay_parent();
        let navigable = self.clone();
        Task::new(&self.window(), Label::detailed("navigation", url), move || {
            navigable.ongoing.take();
            steps(&navigable)
        })
    }

    fn request(self: &Rc<Self>, navigation: Navigation) {
        let url = navigation.request.url.clone();
        let (reply, latency) =
            if url.scheme() == "about" || (self.container.is_none() && target::script_of(&url).is_some()) {
                let markup = navigation.srcdoc.as_deref().unwrap_or_default().to_owned();
                (Ok(Response::new(url.clone(), 200, "text/html;charset=utf-8", markup.into())), LOCAL_LATENCY)
            } else {
                loader::obtain(navigation.request.clone())
            };
        let arrival = Arrival::new(navigation, reply, Origin::here());
        let task = self.go_on_in(&url, move |navigable| navigable.commit(arrival));
        self.ongoing.set(Some(task.arrive_after(
            latency,
            agent().tab.new_id(),
            TaskSource::NavigationAndTraversal,
        )));
    }

    /// <https://html.spec.whatwg.org/#navigate-to-a-javascript:-url>
    fn queue_javascript_url(self: &Rc<Self>, navigation: Navigation) {
        let (url, window, navigable) = (navigation.request.url.clone(), self.window(), self.clone());
        if navigation.source.origin != window.origin {
            return;
        }
        let awaits_first_document = self.is_initial.get() && self.ongoing.get().is_none();
        if awaits_first_document {
            self.delay_parent();
        }
        let run = move || {
            let (window, text) = (navigable.window(), &navigation.request.url[Position::BeforePath..]);
            let code = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
            let result = scripting::as_script(|| {
                let result = Script::compile(&code, &format!("{}#evaluated", window.base_url()), 1)
                    .and_then(Script::run);
                result.map_err(|thrown| scripting::report_exception(&window, &thrown)).ok()
            });
            if window.is_discarded.get() || navigable.ongoing.get().is_some() {
                return Ok(());
            }
            if let Some(markup) = result.filter(|result| result.is_string()) {
                let url = window.url.borrow().clone();
                let response =
                    Response::new(url.clone(), 200, "text/html;charset=utf-8", markup.to_text()?.into());
                return navigable.commit(Arrival::new(
                    Navigation::to(url, Handling::Replace, &window),
                    Ok(response),
                    Origin::default(),
                ));
            }
            if awaits_first_document && navigable.is_initial.get() {
                navigable.fire_load_at_container()?;
                navigable.finish_loading()?;
            }
            Ok(())
        };
        Task::new(&window, Label::detailed("link", &url), run).queue(TaskSource::NavigationAndTraversal);
    }

    /// For `document.open`, which was called from the document at `caller`, if that is another.
    pub fn reopen(&self, caller: Option<Url>) {
        self.stop_navigating();
        self.is_initial.set(false);
        if let Some(mut url) = caller {
            url.set_fragment(None);
            self.window().url.replace(url);
        }
    }

    /// `window.stop()` <https://html.spec.whatwg.org/#nav-stop>
    pub fn stop(self: &Rc<Self>) {
        self.stop_navigating();
        Loading::in_window(&self.window()).inspect(|loading| loading.abort());
        let navigable = self.clone();
        Task::new(&self.window(), "stop", move || navigable.finish_loading())
            .queue(TaskSource::DomManipulation);
    }
}
