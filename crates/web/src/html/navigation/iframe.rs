//! <https://html.spec.whatwg.org/#the-iframe-element>

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
    time::Duration,
};

use dom::{
    local_name,
    parser::{HtmlParser, PlainHost},
};
use engine::{Members, Obj, Result};
use url::{Position, Url};

use super::{
    Navigable,
    navigate::{Handling, Navigation, is_about},
    transition::create_window,
};
use crate::{
    agent::{agent, spend, warn_of_limit},
    dom::collections::TokenList,
    dom::nodes::{Node, create_window_document, document_of, receiver, with_tree_mut},
    html::{GlobalScope, elements::steps::Steps, loading::Loading},
};

/// Chromium leaves further `iframe` elements empty.
const MOST_FRAMES: usize = 1000;
const CONNECTION_TIME: Duration = Duration::from_micros(50);

pub static STEPS: Steps = Steps {
    post_connection: Some(connect),
    removed: Some(|iframe, _| {
        if let Some(navigable) = Navigable::inside(iframe) {
            navigable.detach();
            agent().state::<Removed>().0.borrow_mut().push_back(navigable);
            HAS_REMOVED.set(true);
        }
        Ok(())
    }),
    attribute_changed: Some(|iframe, change| {
        let Some(navigable) = Navigable::inside(iframe) else { return Ok(()) };
        if change.is(&local_name!("name")) {
            navigable.name.replace(change.new.unwrap_or_default().into());
        }
        let is_source = change.is(&local_name!("srcdoc"))
            || (change.is(&local_name!("src")) && !iframe.has_attribute(&local_name!("srcdoc")));
        if is_source { process_attributes(iframe, &navigable, false) } else { Ok(()) }
    }),
    ..Steps::NONE
};

/// Frames whose elements have just left the tree.
#[derive(Default)]
struct Removed(RefCell<VecDeque<Rc<Navigable>>>);

thread_local! {
    /// Keeps the check cheap, as every change to the tree makes it.
    static HAS_REMOVED: Cell<bool> = const { Cell::new(false) };
}

/// HTML destroys a removed frame silently, but Chromium unloads it. Departure: Chromium does so before the removal.
#[inline]
pub fn unload_removed() -> Result<()> {
    while let Some(navigable) =
        HAS_REMOVED.get().then(|| agent().state::<Removed>().0.borrow_mut().pop_front()).flatten()
    {
        let outcome = navigable.unload();
        navigable.discard_windows();
        outcome?;
    }
    HAS_REMOVED.set(false);
    Ok(())
}

fn about(name: &str) -> Url {
    Url::parse(&format!("about:{name}")).expect("it is a URL")
}

/// <https://html.spec.whatwg.org/#create-a-new-child-navigable>
fn connect(iframe: &Obj<Node>) -> Result<()> {
    spend(CONNECTION_TIME);
    let Some(parent) = iframe.window().filter(|_| Navigable::inside(iframe).is_none()) else { return Ok(()) };
    if agent().globals().len() > MOST_FRAMES {
        warn_of_limit(format!(
            "a page may have {MOST_FRAMES} frames, so further `iframe` elements stay empty"
        ));
        return Ok(());
    }
    let window = create_window(about("blank"), parent.origin.clone())?;
    let document = create_window_document(&window, "text/html")?;
    with_tree_mut(|tree| HtmlParser::new(PlainHost::new(tree), document.id, false).finish());
    document.info(|info| info.about_base_url.replace(Some(iframe.base_url())));
    Loading::begin_complete(&window, parent.url.borrow()[..Position::AfterQuery].into());
    let navigable = Navigable::create(&window, Some((iframe.clone(), parent)));
    navigable.name.replace(iframe.attribute(&local_name!("name")).unwrap_or_default());
    process_attributes(iframe, &navigable, true)
}

/// As in Chromium, a page may contain itself once.
fn is_recursive(navigable: &Navigable, url: &Url) -> bool {
    let ancestors = std::iter::successors(navigable.parent(), |ancestor| ancestor.parent());
    let shows_it = |ancestor: &Rc<Navigable>| {
        ancestor.window().url.borrow()[..Position::AfterQuery] == url[..Position::AfterQuery]
    };
    url.scheme() != "about" && ancestors.filter(shows_it).count() > 1
}

/// <https://html.spec.whatwg.org/#process-the-iframe-attributes>
fn process_attributes(iframe: &Obj<Node>, navigable: &Rc<Navigable>, is_insertion: bool) -> Result<()> {
    let srcdoc = iframe.attribute(&local_name!("srcdoc"));
    let src = iframe.attribute(&local_name!("src")).filter(|src| !src.trim_ascii().is_empty());
    let url = src.and_then(|src| iframe.base_url().join(&src).ok()).unwrap_or_else(|| about("blank"));
    let url = if srcdoc.is_some() { about("srcdoc") } else { url };
    if is_insertion && is_about(&url, "blank") {
        navigable.update_url(url, None, Handling::Replace);
        return navigable.fire_load_at_container();
    }
    if is_recursive(navigable, &url) {
        return Ok(());
    }
    let has_loaded =
        Loading::in_window(&navigable.window()).is_some_and(|loading| loading.is_completely_loaded());
    let navigation =
        Navigation::to(url, if has_loaded { Handling::Push } else { Handling::Replace }, &iframe.global());
    navigable.navigate(Navigation { srcdoc: srcdoc.map(Into::into), ..navigation })
}

fn content_window(iframe: &Node) -> Option<Obj<GlobalScope>> {
    Navigable::inside(iframe).map(|navigable| navigable.window())
}

receiver!(ThisIframe: html "iframe");

/// What `HTMLIFrameElement` has beyond reflection.
pub fn define(members: &mut Members) {
    members.forwarding("sandbox", "value", |this: ThisIframe| {
        TokenList::of(&this, "sandbox", Some(&["allow-same-origin", "allow-scripts"]))
    });
    members.getter("contentWindow", |this: ThisIframe| content_window(&this));
    members.getter("contentDocument", |this: ThisIframe| {
        content_window(&this)
            .filter(|window| window.origin == this.global().origin)
            .map(|window| document_of(&window))
    });
}
