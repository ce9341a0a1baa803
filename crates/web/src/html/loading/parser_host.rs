//! What the parser of a window's document does to the tree, with every side effect.

use std::{cell::Cell, rc::Rc, sync::Arc, time::Duration};

use dom::{
    NodeId, QualName, Tree, local_name,
    parser::{NewElement, ParserHost},
};
use engine::{Obj, Result};
use url::Url;

use super::{Hold, resources, script_element, style_sheets};
use crate::{
    agent::{agent, spend},
    dom::nodes::{Node, Pinned, attributes, mutation, with_tree, with_tree_mut, wrap},
    html::{
        custom_elements::{CeReactions, association::registry_of, definition_for},
        elements::{reactions, steps},
        scripting::{self, SourceText, report_exception},
    },
};

const TIME_PER_NODE: Duration = Duration::from_nanos(400);
/// Further along a line than this, an inline script's columns count from its own start.
const WIDEST_INDENT: usize = 4096;

/// The markup that came from the network.
pub(super) struct Source {
    pub url: Url,
    pub text: Arc<str>,
    /// The number and offset of the line of the latest inline script, and where to look for the next.
    cursor: Cell<(u32, usize, usize)>,
}

impl Source {
    pub fn new(mut url: Url, text: Arc<str>) -> Self {
        url.set_fragment(None);
        Self { url, text, cursor: Cell::new((1, 0, 0)) }
    }

    /// One whose lines diagnostics can show.
    pub fn remembered(url: Url, text: Arc<str>) -> Self {
        let source = Self::new(url, text);
        scripting::remember(source.url.as_str(), source.text.clone());
        source
    }

    /// Indents the code to where it is in the page, so that the columns in its errors are the page's.
    pub fn inline_script(&self, code: &str, line: u32) -> SourceText {
        let (mut number, mut start, mut from) = self.cursor.get();
        while let Some(length) = (number < line).then(|| self.text[from..].find('\n')).flatten() {
            (number, start, from) = (number + 1, from + length + 1, from + length + 1);
        }
        let window = &self.text[from..self.text.floor_char_boundary(start + WIDEST_INDENT).max(from)];
        let opening = &code[..code.floor_char_boundary(40)].lines().next().unwrap_or_default();
        let found = window.lines().next().and_then(|rest| rest.find(&format!(">{opening}")));
        from += found.map_or(0, |offset| offset + 1);
        self.cursor.set((number, start, from));
        let indent = " ".repeat(if found.is_some() && !code.starts_with("#!") { from - start } else { 0 });
        SourceText { url: self.url.clone(), text: (indent + code).into(), inline_at_line: Some(line) }
    }
}

/// What the host and its parser both know.
pub(super) struct Shared {
    pub source: Source,
    /// Chromium parses no further until such a sheet has come.
    pub sheet_in_body: Hold,
    /// <https://html.spec.whatwg.org/#throw-on-dynamic-markup-insertion-counter>
    pub custom_element: Hold,
}

pub(super) struct DocumentHost {
    pub document: Obj<Node>,
    pub shared: Rc<Shared>,
    pub open_svgs: crate::svg::load_event::OpenSvgs,
}

impl DocumentHost {
    /// The parser has nobody to throw to.
    fn report(&self, outcome: Result<()>) {
        outcome.unwrap_or_else(|thrown| report_exception(&self.document.global(), &thrown));
    }

    /// `None` unless it has a definition. <https://html.spec.whatwg.org/#create-an-element-for-the-token>
    fn create_custom(
        &self,
        NewElement { document, name, attributes, .. }: &NewElement,
    ) -> Result<Option<Pinned>> {
        let is =
            attributes.iter().find(|(name, _)| &*name.local == "is").map(|(_, value)| value.as_str().into());
        let registry = (is.is_some() || name.local.contains('-')).then(|| registry_of(*document)).flatten();
        if definition_for(registry.as_ref(), name, is.as_ref()).is_none() {
            return Ok(None);
        }
        let _constructing = self.shared.custom_element.clone();
        scripting::perform_microtask_checkpoint(&agent());
        let _reactions = CeReactions::enter();
        let element = reactions::create_element(&wrap(*document)?, name.clone(), is)?;
        attributes
            .iter()
            .try_for_each(|(name, value)| attributes::set_qualified(element.id, name.clone(), value))?;
        Ok(Some(Pinned::wrapped(element)))
    }

    fn introduce(&self, id: NodeId, name: &QualName, line: u64) -> Result<()> {
        if matches!(&*name.local, "script" | "style" | "link" | "img" | "iframe") {
            let element = wrap(id)?;
            resources::note_tag(&element, &self.shared.source.url, line as u32);
            match &*name.local {
                "script" => script_element::created_by_parser(&element, &self.document),
                "style" | "link" => style_sheets::created_by_parser(&element, &self.shared.sheet_in_body),
                _ => {}
            }
        }
        attributes::announce_initial(id)
    }
}

impl ParserHost for DocumentHost {
    type Handle = Pinned;

    fn with_tree<R>(&self, action: impl FnOnce(&mut Tree) -> R) -> R {
        with_tree_mut(action)
    }

    fn handle(&self, node: NodeId) -> Pinned {
        Pinned::new(node)
    }

    fn node(&self, handle: &Pinned) -> NodeId {
        handle.id()
    }

    fn create_element(&self, element: NewElement) -> Pinned {
        if let Some(custom) = self.create_custom(&element).transpose() {
            match custom {
                Ok(pinned) => return pinned,
                Err(thrown) => self.report(Err(thrown)),
            }
        }
        let (name, line, form) = (element.name.clone(), element.line, element.form);
        let pinned = Pinned::new(with_tree_mut(|tree| element.create(tree)));
        self.report(form.map_or(Ok(()), |form| crate::html::forms::associate_by_parser(pinned.id(), form)));
        self.report(self.introduce(pinned.id(), &name, line));
        pinned
    }

    fn insert(&self, parent: NodeId, node: NodeId, before: Option<NodeId>) {
        spend(TIME_PER_NODE);
        let _reactions = CeReactions::enter();
        self.report(mutation::insert(parent, node, before).and_then(|()| self.open_svgs.inserted(node)));
    }

    fn remove(&self, node: NodeId) {
        let _reactions = CeReactions::enter();
        self.report(mutation::remove(node));
    }

    fn add_attribute(&self, element: NodeId, name: QualName, value: String) {
        self.report(attributes::set_qualified(element, name, &value));
    }

    fn finish_element(&self, element: NodeId) {
        match with_tree(|tree| tree.element(element).map(|element| element.name.local.clone())) {
            Some(local_name!("style")) => {
                self.report(wrap(element).and_then(|style| style_sheets::finished_parsing(&style)))
            }
            // Chromium makes a text node in one piece, so `append_data` has told nobody of the later ones.
            Some(local_name!("textarea")) => self.report(steps::children_changed(element)),
            Some(local_name!("html")) => self.report(self.open_svgs.close_outside(element)),
            _ => {}
        }
    }

    fn must_pause(&self) -> bool {
        self.shared.sheet_in_body.is_held()
    }
}
