//! `<meta http-equiv=refresh>` <https://html.spec.whatwg.org/#shared-declarative-refresh-steps>

use std::{cell::RefCell, time::Duration};

use dom::local_name;
use engine::{Obj, Result};
use event_loop::TaskSource;
use url::Url;

use super::{
    Navigable,
    navigate::{Handling, Navigation},
};
use crate::{
    agent::{Label, Task},
    dom::nodes::Node,
    html::{GlobalScope, elements::steps::Steps, loading::Loading},
};

pub static STEPS: Steps = Steps { inserted: Some(inserted), ..Steps::NONE };

/// It waits for the document to load. Without a URL it reloads.
#[derive(Default)]
struct Declared(RefCell<Option<(Duration, Option<Url>)>>);

/// Reads `5` or `5; url='next.html'`.
fn parse(content: &str) -> Option<(Duration, Option<&str>)> {
    let content = content.trim_ascii();
    let (time, rest) = content.split_once([';', ',', ' ']).unwrap_or((content, ""));
    let seconds: u32 = time.split('.').next()?.parse().ok()?;
    let rest = rest.trim_start_matches([';', ',', ' ']);
    let named = rest.split_once('=').filter(|(name, _)| name.trim_ascii().eq_ignore_ascii_case("url"));
    let url = named.map_or(rest, |(_, url)| url.trim_ascii()).trim_matches(['\'', '"']);
    Some((Duration::from_secs(seconds.into()), Some(url).filter(|url| !url.is_empty())))
}

fn inserted(meta: &Obj<Node>) -> Result<()> {
    let is_refresh =
        meta.attribute(&local_name!("http-equiv")).is_some_and(|name| name.eq_ignore_ascii_case("refresh"));
    let content = meta.attribute(&local_name!("content")).filter(|_| is_refresh && meta.is_connected());
    let Some(((delay, text), loading)) = content.as_deref().and_then(parse).zip(Loading::of(meta)) else {
        return Ok(());
    };
    let Ok(url) = text.map(|text| meta.base_url().join(text)).transpose() else { return Ok(()) };
    loading.global.state::<Declared>().0.borrow_mut().get_or_insert((delay, url));
    if loading.is_completely_loaded() {
        start(&loading.global);
    }
    Ok(())
}

pub(super) fn start(window: &Obj<GlobalScope>) {
    let declared = window.states.existing::<Declared>().and_then(|declared| declared.0.take());
    let Some(((delay, url), navigable)) = declared.zip(Navigable::showing(window)) else { return };
    let label = url.as_ref().map_or("refresh".into(), |url| Label::detailed("refresh", url));
    let refresh = move || {
        let window = GlobalScope::current();
        let to = |url| Navigation::to(url, Handling::Replace, &window);
        navigable.navigate(url.map_or_else(|| navigable.entries.reload(&window), to))
    };
    Task::new(window, label, refresh).queue_after(delay, TaskSource::NavigationAndTraversal);
}
