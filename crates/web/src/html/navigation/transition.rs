//! Leaving one document for the next. <https://html.spec.whatwg.org/#unloading-documents>

use std::{rc::Rc, time::Duration};

use dom::{local_name, parser::decode_html};
use engine::{JsString, Obj, Realm, Result, This, Thrown};
use protocol::{DiagnosticKind, Reply, Response};
use url::Url;

use super::{
    Navigable,
    navigate::{Navigation, is_about, note_not_followed},
};
use crate::{
    agent::{Origin, agent, spend, stop_at_limit},
    dom::{
        events::{EVENT, Event, event_kind},
        nodes::with_tree_mut,
    },
    fetch::loader,
    html::{
        GlobalScope, Window,
        loading::{Content, Loading, fire_page_transition, load_document, resources, target},
        scripting::LoadFailure,
        workers,
    },
};

/// What ends a page or a frame that reloads itself for ever.
const MOST_DOCUMENTS: u32 = 1000;
const WINDOW_CREATION_TIME: Duration = Duration::from_micros(500);

event_kind!(pub BEFORE_UNLOAD_EVENT: "BeforeUnloadEvent" extends EVENT {}, |members| {
    members.attribute(
        "returnValue",
        |this: This<Event>| this.get("returnValue"),
        |this: This<Event>, text: JsString| this.set("returnValue", text.into_value()),
    );
});

/// A navigation with its reply.
pub(super) struct Arrival {
    navigation: Navigation,
    reply: Reply,
    origin: Origin,
    /// The source's, from when it asked.
    base_url: Url,
}

impl Arrival {
    pub fn new(navigation: Navigation, reply: Reply, origin: Origin) -> Self {
        Self { base_url: navigation.source.base_url(), navigation, reply, origin }
    }
}

/// A window in a realm of its own.
pub(super) fn create_window(url: Url, origin: url::Origin) -> Result<Obj<GlobalScope>> {
    spend(WINDOW_CREATION_TIME);
    let realm = Realm::create().ok_or_else(|| Thrown::range_error("Out of memory"))?;
    let _entered = realm.enter();
    Ok(Window::install(url, origin)?.upcast())
}

/// `None` for what a browser would download. <https://html.spec.whatwg.org/#loading-a-document>
fn content_of(response: &Response) -> Option<Content> {
    let content_type = loader::mime_essence(response);
    let charset =
        loader::mime_type(response).and_then(|mime| mime.get_parameter("charset").map(String::from));
    let (text, encoding) = decode_html(&response.body, charset.as_deref());
    let markup = match content_type.split_once('/')? {
        ("text", "html") | (_, "xml") => text.into(),
        (_, subtype) if subtype.ends_with("+xml") => text.into(),
        ("image", _) => format!("<img src=\"{}\">", response.url.as_str().replace('"', "%22")).into(),
        ("text", _) | ("application", "json" | "javascript") => {
            format!("<pre>\n{}", text.replace('&', "&amp;").replace('<', "&lt;")).into()
        }
        _ => return None,
    };
    Some(Content { markup, content_type, encoding: encoding.name() })
}

impl Navigable {
    /// The user always agrees to leave. <https://html.spec.whatwg.org/#checking-if-unloading-is-canceled>
    pub(super) fn warn_of_unloading(self: &Rc<Self>) -> Result<()> {
        for window in self.tree().iter().map(|navigable| navigable.window()) {
            let loading = Loading::in_window(&window).filter(|_| window.target.has_listener("beforeunload"));
            let Some(loading) = loading.filter(|loading| !loading.is_unloading.replace(true)) else {
                continue;
            };
            let _entered = window.realm.enter();
            let event =
                Event::trusted(&BEFORE_UNLOAD_EVENT, "beforeunload").cancelable().with("returnValue", "");
            let outcome = event.and_then(|event| event.fire_at(&window.upcast()));
            loading.is_unloading.set(false);
            outcome?;
        }
        Ok(())
    }

    /// Parents first, as in Chromium. <https://html.spec.whatwg.org/#unload-a-document-and-its-descendants>
    pub(super) fn unload(self: &Rc<Self>) -> Result<()> {
        for window in self.tree().iter().map(|navigable| navigable.window()) {
            let Some(loading) = Loading::in_window(&window) else { continue };
            if loading.is_unloading.replace(true) {
                continue;
            }
            loading.abort();
            let _entered = window.realm.enter();
            fire_page_transition(&window, "pagehide")?;
            loading.hide()?;
            if window.target.has_listener("unload") {
                Event::trusted(&EVENT, "unload").fire_with_target_override(&window)?;
            }
        }
        Ok(())
    }

    /// Ends all that goes on in its window and its frames. <https://html.spec.whatwg.org/#destroy-a-document>
    pub(super) fn discard_windows(self: &Rc<Self>) {
        self.tree().iter().rev().for_each(|navigable| agent().discard_global(&navigable.window()));
        workers::terminate_orphans();
    }

    /// Whether the `iframe` has a `sandbox` that lacks this keyword.
    pub(super) fn is_denied(&self, keyword: &str) -> bool {
        let sandbox =
            self.container.as_ref().and_then(|(container, _)| container.attribute(&local_name!("sandbox")));
        sandbox.is_some_and(|allowed| {
            !allowed.split_ascii_whitespace().any(|token| token.eq_ignore_ascii_case(keyword))
        })
    }

    fn report(&self, origin: &Origin, failure: &LoadFailure) {
        match &self.container {
            Some((container, _)) => resources::warn(container, origin, failure),
            None if self.is_initial.get() => failure.report(),
            None => agent().diagnose(failure.diagnostic(DiagnosticKind::Warning, origin)),
        }
    }

    /// <https://html.spec.whatwg.org/#initialise-the-document-object>
    pub(super) fn commit(
        self: &Rc<Self>,
        Arrival { navigation, reply, origin, base_url }: Arrival,
    ) -> Result<()> {
        let url = reply.as_ref().map_or(&navigation.request.url, |response| &response.url).clone();
        if let Err(reason) = loader::successful(reply.clone()) {
            self.report(&origin, &LoadFailure { url: url.clone(), reason });
        }
        let security_origin = match &reply {
            Ok(_) if self.is_denied("allow-same-origin") => url::Origin::new_opaque(),
            Ok(_) if url.scheme() == "about" => navigation.source.origin.clone(),
            Ok(_) => url.origin(),
            Err(_) => url::Origin::new_opaque(),
        };
        let response =
            reply.unwrap_or_else(|_| Response::new(url.clone(), 200, "text/html", Default::default()));
        let Some(content) = content_of(&response) else {
            note_not_followed(url.as_str(), "a browser would download it");
            return self.finish_loading();
        };
        if self.documents_loaded.replace(self.documents_loaded.get() + 1) >= MOST_DOCUMENTS {
            stop_at_limit(format!(
                "a page or frame was stopped after {MOST_DOCUMENTS} navigations, the last to {url}"
            ));
            return Ok(());
        }
        let referrer = navigation.source.url.borrow().clone();
        let is_referred =
            referrer.scheme().starts_with("http") && !(self.container.is_none() && self.is_initial.get());
        let Some(window) = self.next_window(&url, security_origin)? else { return Ok(()) };
        let _entered = window.realm.enter();
        self.entries.commit(url.clone(), navigation.srcdoc, navigation.handling);
        let referrer = if is_referred { &referrer[..url::Position::AfterQuery] } else { "" };
        let loading = Loading::begin(&window, referrer.into());
        if let Some(script) = target::script_of(&url).filter(|_| self.container.is_none()) {
            target::load_script(loading, script);
            return Ok(());
        }
        let document = load_document(&loading, content)?;
        if is_about(&url, "blank") || is_about(&url, "srcdoc") {
            document.info(|info| info.about_base_url.replace(Some(base_url)));
        }
        if self.is_denied("allow-scripts") {
            with_tree_mut(|tree| tree.document_mut(document.id).map(|data| data.scripting = false));
        }
        Ok(())
    }

    /// `None` if a listener removed the frame meanwhile.
    fn next_window(self: &Rc<Self>, url: &Url, origin: url::Origin) -> Result<Option<Obj<GlobalScope>>> {
        let old = self.window();
        if self.is_initial.take() && old.origin == origin {
            for child in Self::children_of(&old) {
                child.detach();
                child.discard_windows();
            }
            old.url.replace(url.clone());
            return Ok(Some(old));
        }
        self.unload()?;
        if old.is_discarded.get() {
            return Ok(None);
        }
        self.discard_windows();
        let new = create_window(url.clone(), origin)?;
        self.window.replace(new.clone());
        self.claim(&old);
        self.claim(&new);
        Ok(Some(new))
    }
}
