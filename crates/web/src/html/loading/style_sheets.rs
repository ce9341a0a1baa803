//! When the sheets of `link` and `style` elements load, and what waits for them.
//! <https://html.spec.whatwg.org/#interactions-of-styling-and-scripting>

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use dom::{LocalName, QuirksMode, local_name, style::matches_media};
use encoding_rs::Encoding;
use engine::{Obj, Result};
use event_loop::TaskSource;
use protocol::{Destination, Reply, Request, labels};
use render::css::leading_imports;
use url::Url;

use super::{Hold, Loading, encodings, resources};
use crate::{
    agent::{Label, Origin, Task},
    cssom,
    dom::nodes::{Node, with_tree},
    fetch::loader,
    html::{elements::steps::Steps, scripting::LoadFailure},
};

#[derive(Default)]
struct SheetState {
    /// Until the parser is done with the element: what keeps the parser from going on.
    parser: RefCell<Option<std::rc::Weak<()>>>,
    /// Counts updates, so that an earlier one can tell that it is out of date.
    update: Cell<u32>,
    /// What the latest update holds up, besides `load`.
    holds: RefCell<Vec<Hold>>,
}

engine::trace!(SheetState {});

pub static STYLE_STEPS: Steps = Steps {
    inserted: Some(update_style),
    removed: Some(|style, _| update_style(style)),
    children_changed: Some(update_style),
    ..Steps::NONE
};

pub(super) fn created_by_parser(element: &Node, parser: &Hold) {
    element.state::<SheetState>().parser.replace(Some(parser.downgrade()));
}

/// One element's attempt to load its sheet and all that it imports.
pub(super) struct Update {
    element: Obj<Node>,
    pub loading: Rc<Loading>,
    number: u32,
    origin: Origin,
    missing: Cell<usize>,
    has_failed: Cell<bool>,
    imported: RefCell<Vec<Url>>,
    load_event: RefCell<Option<Hold>>,
}

/// Lets go of whatever waited for the element's sheet.
fn release(element: &Node) {
    let had_holds = !element.state::<SheetState>().holds.take().is_empty();
    let Some(loading) = Loading::of(element).filter(|loading| had_holds && !loading.scripts.is_held()) else {
        return;
    };
    loading.make_up_for_missed_frame();
    let global = loading.global.clone();
    let go_on =
        move || loading.parser().map_or_else(|| loading.run_deferred_scripts(), |parser| parser.wake());
    Task::new(&global, "scripts that waited for a stylesheet", go_on).queue(TaskSource::Networking);
}

impl Update {
    /// Ends any earlier one. `None` if the element is in no window.
    pub(super) fn begin(element: &Obj<Node>) -> Option<Rc<Self>> {
        release(element);
        let state = element.state::<SheetState>();
        state.update.update(|number| number.wrapping_add(1));
        let loading = Loading::of(element).filter(|_| element.is_connected())?;
        Some(Rc::new(Self {
            element: element.clone(),
            number: state.update.get(),
            origin: Origin::here(),
            missing: Cell::new(0),
            has_failed: Cell::new(false),
            imported: RefCell::default(),
            load_event: RefCell::new(Some(loading.load_event.clone())),
            loading,
        }))
    }

    fn is_current(&self) -> bool {
        self.element.state::<SheetState>().update.get() == self.number
    }

    /// <https://html.spec.whatwg.org/#contributes-a-script-blocking-style-sheet>
    pub(super) fn block(&self, parser: Option<Hold>) {
        let applies = self
            .element
            .attribute(&local_name!("media"))
            .is_none_or(|media| matches_media(&media, crate::cssom_view::viewport::for_media_queries()));
        let in_document = with_tree(|tree| tree.containing_shadow_root(self.element.id).is_none());
        if let Some(parser) = parser.filter(|_| applies && in_document) {
            let more = if self.loading.has_body() { parser } else { self.loading.rendering.clone() };
            self.element.state::<SheetState>().holds.replace(vec![self.loading.scripts.clone(), more]);
        }
    }

    /// `environment` is the encoding of what refers to the sheet.
    pub(super) fn fetch(self: &Rc<Self>, url: Url, environment: &'static Encoding) {
        if self.imported.borrow().contains(&url) {
            return;
        }
        self.imported.borrow_mut().push(url.clone());
        // Chromium has a `link`'s data URL at once.
        if url.scheme() == "data"
            && self.imported.borrow().len() == 1
            && self.element.is_html(&local_name!("link"))
        {
            self.read(url.clone(), loader::obtain(Request::get(url, Destination::Style)).0, environment);
            return self.finish_unless_waiting();
        }
        self.missing.update(|missing| missing + 1);
        let (update, label) = (self.clone(), Label::detailed(labels::STYLESHEET, &url));
        resources::fetch(&self.loading.global, label, url.clone(), Destination::Style, move |reply| {
            if update.is_current() {
                update.read(url, reply, environment);
            }
            update.missing.update(|missing| missing - 1);
            update.finish_unless_waiting();
            Ok(())
        });
    }

    fn read(self: &Rc<Self>, url: Url, reply: Reply, environment: &'static Encoding) {
        let mode = with_tree(|tree| {
            tree.document(tree.node_document(self.element.id)).map(|document| document.mode)
        });
        let response = loader::successful(reply).and_then(|response| match loader::mime_essence(&response) {
            essence if essence == "text/css" || mode == Some(QuirksMode::Quirks) => Ok(response),
            essence => Err(format!("its MIME type, \"{essence}\", is not text/css")),
        });
        match response {
            Ok(response) => {
                let encoding = encodings::of_sheet(&response, environment);
                let css = encoding.decode(&response.body).0;
                if self.element.is_html(&local_name!("link")) && self.imported.borrow().len() == 1 {
                    cssom::set_linked(&self.element, Some((url.clone(), (*css).into())));
                } else {
                    cssom::add_import(&self.element, url.clone(), (*css).into());
                }
                self.fetch_imports(&css, &url, encoding);
            }
            Err(reason) => {
                self.has_failed.set(true);
                resources::warn(&self.element, &self.origin, &LoadFailure { url, reason });
            }
        }
    }

    fn fetch_imports(self: &Rc<Self>, css: &str, base: &Url, encoding: &'static Encoding) {
        leading_imports(css)
            .iter()
            .filter_map(|import| base.join(&import.url).ok())
            .for_each(|url| self.fetch(url, encoding));
    }

    fn finish_unless_waiting(self: &Rc<Self>) {
        if self.missing.get() > 0 {
            return;
        }
        let (update, is_current) = (self.clone(), self.is_current());
        if is_current {
            release(&self.element);
        }
        let announce = move || {
            if is_current {
                resources::fire(&update.element, if update.has_failed.get() { "error" } else { "load" })?;
            }
            update.load_event.take();
            update.loading.check_completion()
        };
        let task = Task::new(&self.loading.global, "stylesheet load", announce);
        task.asked_for_at(&self.origin).queue(TaskSource::Networking);
    }
}

pub(super) fn keyword(element: &Node, name: LocalName) -> String {
    element.attribute(&name).unwrap_or_default().to_ascii_lowercase()
}

pub(super) fn is_css(element: &Node) -> bool {
    matches!(
        keyword(element, local_name!("type")).split(';').next().map(str::trim_ascii),
        Some("" | "text/css")
    )
}

pub(super) fn take_parser(element: &Node) -> Option<Hold> {
    Hold::upgrade(&element.state::<SheetState>().parser.take()?)
}

/// <https://html.spec.whatwg.org/#update-a-style-block>
fn update_style(style: &Obj<Node>) -> Result<()> {
    let is_being_parsed = style.state::<SheetState>().parser.borrow().is_some();
    if is_being_parsed { Ok(()) } else { finished_parsing(style) }
}

pub(super) fn finished_parsing(style: &Obj<Node>) -> Result<()> {
    let parser = take_parser(style);
    crate::layout::style_sheets_changed();
    crate::agent::agent().style_log.note_style_element(style);
    let Some(update) = Update::begin(style).filter(|_| is_css(style)) else { return Ok(()) };
    // Libraries add a text node for each rule, and imports come first.
    let start = with_tree(|tree| {
        tree.text(tree.first_child(style.id)?).filter(|css| css.contains('@')).map(String::from)
    });
    start.inspect(|css| update.fetch_imports(css, &style.base_url(), encodings::of_document(style)));
    update.block(parser.filter(|_| update.missing.get() > 0));
    update.finish_unless_waiting();
    Ok(())
}
